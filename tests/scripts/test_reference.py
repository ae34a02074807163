"""The reference pages and the manifest follow the code."""

import ast
from dataclasses import fields
import json
from pathlib import Path
import subprocess
import sys
import tomllib

from custom_components.mcp_steward.policy.settings import CLIENT_OPTIONS, Settings
from homeassistant.const import Platform
from scripts import reference

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "custom_components/mcp_steward"
MANIFEST = json.loads((PACKAGE / "manifest.json").read_text())
# hassfest lets any integration import these without naming them.
FREE = {*Platform, "automation", "homeassistant", "persistent_notification", "script", "sun"}


def test_the_tool_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.render(), "Run scripts/reference"


def test_every_setting_and_client_option_is_described():
    page = (ROOT / "docs/settings.md").read_text("utf-8")
    names = [*(it.name for it in fields(Settings)), *CLIENT_OPTIONS]
    assert [name for name in names if f"| `{name}` |" not in page] == []


def test_the_wheel_and_the_manifest_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["version"] == MANIFEST["version"]
    assert project["dependencies"] == [it.partition(";")[0] for it in MANIFEST["requirements"]]


def imported_modules():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (it.name for it in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{it.name}" for it in node.names)


def test_the_manifest_names_each_integration_that_is_imported():
    used = {
        it.split(".")[2] for it in imported_modules() if it.startswith("homeassistant.components.")
    }
    assert "recorder" in used
    assert used - FREE - {*MANIFEST["dependencies"], *MANIFEST["after_dependencies"]} == set()


def test_the_requirements_wait_for_the_server_thread():
    loaded_by_core = ", ".join(
        f"custom_components.mcp_steward.{it.stem}" for it in PACKAGE.glob("[a-z]*.py")
    )
    program = f"import sys, {loaded_by_core}; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    heavy = {"mcp", "numpy", "rapidfuzz", "custom_components.mcp_steward.kinds"}
    assert heavy.intersection(modules) == set()
