"""The source keeps Home Assistant's privates in `compat`, each with a probe."""

import ast
import json
import re
import subprocess
import sys

import pytest

from custom_components.mcp_steward.compat.repairs import all_probes
from scripts.house.folder import STEWARD

CHILD = "sandbox/steward_child/"
TREES = {str(it.relative_to(STEWARD)): ast.parse(it.read_text()) for it in STEWARD.rglob("*.py")}
# Python's own, on named tuples and in `os`.
NOT_HOME_ASSISTANTS = {"_fields", "_exit", "_replace", "_asdict", "_make"}
OWN_DATA = re.compile(r"self\._key|_[A-Z_]+|f'\{DOMAIN\}.*")


def privates(tree):
    """Yield the names with an underscore that a module reaches for in other objects."""
    own = {
        it.attr
        for it in ast.walk(tree)
        if isinstance(it, ast.Attribute) and ast.unparse(it.value) in ("self", "cls", "super()")
    }
    for node in ast.walk(tree):
        names = []
        if isinstance(node, ast.Attribute):
            names = [node.attr]
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("homeassistant"):
            names = [it.name for it in node.names]
            yield from (it for it in names if re.fullmatch(r"DATA_\w+|\w+_DATA", it))
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("getattr", "hasattr"):
            names = [getattr(node.args[1], "value", "")]
        for name in names:
            if re.match(r"_[a-zA-Z]", str(name)) and name not in own | NOT_HOME_ASSISTANTS:
                yield name


def foreign_data(tree):
    """Yield the keys of `hass.data` that a module uses, unless they are constants of its own."""
    for node in ast.walk(tree):
        key, text = None, ""
        if isinstance(node, ast.Subscript):
            key, text = node.slice, ast.unparse(node.value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
            key, text = node.args[0], ast.unparse(node.func.value)
        if text.endswith("hass.data") and not OWN_DATA.fullmatch(ast.unparse(key)):
            yield ast.unparse(key)


def test_no_private_is_used_outside_compat():
    found = [
        f"{path}: {it}"
        for path, tree in TREES.items()
        if not path.startswith(("compat/", CHILD))
        for it in (*privates(tree), *foreign_data(tree))
    ]
    assert not found


def test_each_private_in_use_has_a_probe():
    names = (name for it in all_probes() for name in getattr(it, "names", ()))
    probed = {part for it in names for part in it.split(".")}
    found = [
        f"{path}: {it}"
        for path, tree in TREES.items()
        if path.startswith(("compat/", CHILD))
        for it in privates(tree)
        if it not in probed
    ]
    assert not found


@pytest.mark.parametrize(
    "source",
    [
        "registry._store",
        "getattr(entity, '_config', None)",
        "from homeassistant.helpers.entity_component import DATA_INSTANCES",
        "hass.data['trace']",
        "workspace.hass.data.get(frontend.DATA_PANELS)",
    ],
)
def test_a_breach_is_found(source):
    tree = ast.parse(source)
    assert [*privates(tree), *foreign_data(tree)]


IMPORT_TWICE = """
import contextlib, json, sys
import homeassistant

def load():
    import custom_components.mcp_steward.server.app
    from custom_components.mcp_steward.compat import parts, probes, repairs
    return repairs.all_probes(), probes.Private, parts.FAILED_PARTS

declared, Private, _ = load()
imported = [it.split(".")[2] for it in sys.modules if it.startswith("homeassistant.components.")]

from tests.compat.hiding import hidden_name
for name in [it for it in sys.modules if "mcp_steward" in it]:
    del sys.modules[name]
with contextlib.ExitStack() as stack:
    for probe in declared:
        if isinstance(probe, Private) and probe.integration != "mqtt":
            for name in probe.names:
                stack.enter_context(hidden_name(probe.name, name))
    print(json.dumps([imported, load()[2]]))
"""


def test_all_imports_without_any_private_and_declaring_imports_no_integration():
    done = subprocess.run(
        [sys.executable, "-c", IMPORT_TWICE],
        capture_output=True,
        check=False,
        text=True,
        cwd=STEWARD.parents[1],
    )
    assert not done.returncode, done.stderr
    imported, failed = json.loads(done.stdout)
    assert not failed
    assert not {"marketplace", "mqtt", "template", "bayesian", "universal", "energy"} & {*imported}
