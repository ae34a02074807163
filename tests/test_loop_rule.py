"""The source keeps the rule of `helpers/thread_bridge.py`, also in branches that no test takes."""

import ast
import asyncio
from contextlib import nullcontext
from pathlib import Path

import probatio
import pytest

from custom_components.mcp_steward.compat import lookups
from homeassistant.helpers import entity_registry as er
from tests.harness.watchdog import watchdog

SOURCE = Path(__file__).parents[1] / "custom_components/mcp_steward"
# The API lives on Home Assistant's loop, like the top level, and the child process has its own.
_ELSEWHERE = ("api/", "sandbox/steward_child/", "compat/lookups.py")
_BRIDGES = ("run_on", "call_on")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def _name(node):
    return getattr(node, "attr", None) or getattr(node, "id", None) or getattr(node, "name", "")


def _is_loop_only(node):
    decorators = getattr(node, "decorator_list", ())
    return _name(node).lstrip("_").startswith("async_") or "callback" in map(_name, decorators)


def _handed_over(function):
    """Return the nodes that a function gives to `run_on` or `call_on`."""
    return [
        argument
        for call in ast.walk(function)
        if isinstance(call, ast.Call) and _name(call.func).lstrip("_").startswith(_BRIDGES)
        for argument in call.args[:2]
    ]


def _is_for_the_loop(node, names):
    """Tell whether a value is given to an `async_` keyword, or to a name that is handed over."""
    if isinstance(node, ast.keyword):
        return (node.arg or "").startswith("async_")
    return isinstance(node, ast.Assign) and _name(node.targets[0]) in names


def breaches(node, handed=()):
    """Yield each call of an `async_` name in code that is not known to run on the loop."""
    names = {_name(getattr(it, "func", it)) for it in handed} - {""}
    if isinstance(node, _FUNCTIONS):
        if _is_loop_only(node) or node in handed or _name(node) in names:
            return
        handed = [*handed, *_handed_over(node)]
    elif _is_for_the_loop(node, names):
        handed = [*handed, node.value]
    elif isinstance(node, ast.Call) and _is_loop_only(node.func) and node not in handed:
        yield node
    for child in ast.iter_child_nodes(node):
        yield from breaches(child, handed)


def test_the_source_keeps_the_rule():
    found = [
        f"{path.relative_to(SOURCE)}:{call.lineno}: {ast.unparse(call.func)}"
        for path in sorted(SOURCE.glob("*/**/*.py"))
        if not str(path.relative_to(SOURCE)).startswith(_ELSEWHERE)
        for call in breaches(ast.parse(path.read_text()))
    ]
    assert not found, "Use run_on, call_on or compat/lookups.py:\n" + "\n".join(found)


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("hass.states.async_all()", 1),
        ("await hass.auth.async_get_users()", 1),
        ("await call_on(hass.loop, er.async_get(hass).async_remove, key)", 1),
        ("await run_on(hass.loop, load(er.async_get(hass)))", 1),
        ("await run_on(hass.loop, hass.auth.async_get_users())", 0),
        ("await call_on(hass.loop, lambda: er.async_get(hass).async_remove(key))", 0),
        ("work = hass.auth.async_get_users(); await run_on(hass.loop, work)", 0),
    ],
)
def test_a_breach_is_found_in_source(body, count):
    assert len(list(breaches(ast.parse(f"async def read(hass): {body}")))) == count
    assert not list(breaches(ast.parse(f"async def async_read(hass): {body}")))


@pytest.mark.parametrize(
    ("expression", "reported"),
    [
        ("hass.states.async_entity_ids()", "StateMachine.async_entity_ids"),
        ("registry.async_is_registered('a.b')", "EntityRegistry.async_is_registered"),
        ("hass.config_entries.async_domains()", "ConfigEntries.async_domains"),
        ("hass.config_entries._data_to_save()", "ConfigEntries._data_to_save"),
        ("list(registry.entities.values())", "BaseRegistryItems.values"),
        ("list(registry.entities)", "UserDict.__iter__"),
        ("service.schema({'entity_id': 'all'})", "Schema.__call__"),
        ("probatio.Schema({str: int})({'one': 1})", None),
        ("hass.states.get('light.kitchen_lamp')", None),
        ("lookups.entity(hass, 'light.kitchen_lamp')", None),
    ],
)
async def test_a_breach_is_noticed_in_a_run(shared_house, expression, reported):
    hass = shared_house.hass
    as_ours = {
        "__name__": "custom_components.mcp_steward.example",
        "hass": hass,
        "registry": er.async_get(hass),
        "service": hass.services.async_services_for_domain("light")["turn_off"],
        "lookups": lookups,
        "probatio": probatio,
    }
    eval(expression, as_ours)
    watchdog.check()

    await asyncio.to_thread(eval, expression, as_ours)
    with pytest.raises(AssertionError, match=reported) if reported else nullcontext():
        watchdog.check()
