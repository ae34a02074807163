"""Calls that fill one argument up to a size, made from the declarations of tools and operations."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

from custom_components.mcp_steward.features.catalog import TOOLS
from custom_components.mcp_steward.features.compact import COMPACT_TOOLS
from custom_components.mcp_steward.kinds import KINDS
from custom_components.mcp_steward.model import limits
from custom_components.mcp_steward.model.arguments import Arg
from custom_components.mcp_steward.model.values import encode

_LAMP = "light.kitchen_lamp"
_AUTOMATION = {"kind": "automation", "id": "hallway_motion_light"}
_DASHBOARD = {"kind": "dashboard", "id": "large-one", "create": True}
_NEW_DASHBOARD = _DASHBOARD | {"config": {"title": "Large", "views": []}}
_EDIT = {**_AUTOMATION, "config": {"description": "Edited"}}
CARD = {"type": "tile", "entity": _LAMP, "name": "Lamp", "tap_action": {"action": "more-info"}}
_TRIGGERS = [{"trigger": "state", "entity_id": _LAMP}]
# What a call needs beside the argument under test, so that the tool gets as far as using it.
_USUAL: dict[str, dict[str, Any]] = {
    "ha_search": {"query": "lamp"},
    "ha_get_state": {"entity_ids": [_LAMP]},
    "ha_get": _AUTOMATION,
    "ha_get_history": {"entity_ids": [_LAMP]},
    "ha_get_traces": {"id": _AUTOMATION["id"]},
    "ha_explain": {"id": _LAMP},
    "ha_watch": {"event_type": "never", "seconds": 0.1},
    "ha_find_references": {"id": _LAMP},
    "ha_refactor": {"old": _LAMP, "new": "light.renamed"},
    "ha_call_service": {"service": "light.turn_on"},
    "ha_set": _EDIT,
    "ha_delete": _AUTOMATION,
    "ha_apply": {"changes": [_EDIT]},
    "ha_operate": {**_AUTOMATION, "operation": "run"},
    "ha_call_read_tool": {"name": "ha_search"},
    "ha_call_write_tool": {"name": "ha_set"},
}
_NEEDED_BY: dict[str, dict[str, Any]] = {
    "ha_call_service data": {"target": _LAMP},
    "ha_call_service exclude": {"target": "all"},
    "ha_call_service reason": {"target": _LAMP},
    "ha_eval_template variables": {"template": "{{ 1 }}"},
    "ha_audit config": {"kind": "automation"},
    "ha_audit kind": {"config": {"triggers": _TRIGGERS}},
    "ha_run_code inputs": {"code": "len(inputs)"},
    "ha_run_flow data": {"integration": "local_todo"},
    **{
        f"ha_backtest {name}": {"config": {"triggers": _TRIGGERS}, "start": "1h"}
        for name in ("start", "end", "states")
    },
}
_STEP = {"action": "light.turn_on", "target": {"entity_id": _LAMP}, "data": {"brightness": 1}}
_CONDITION = {"condition": "state", "entity_id": _LAMP, "state": "on"}
_ITEMS: dict[str, Any] = {
    "changes": _EDIT,
    "patch": {"op": "add", "path": "/actions/-", "value": {"delay": 1}},
    "states": {"entity_id": _LAMP, "state": "on"},
    "domain": "light",
    "area": "Kitchen",
    "area_id": "Kitchen",
}
_IDS = {"automation": _AUTOMATION["id"], "statistic": "sensor.outdoor_temperature"}
_SPARE_BYTES, _SPARE_VALUES = 300, 50
_TEXTS = {"template": "{{ states('sun.sun') }}", "code": "x = 1\n"}


@dataclass(frozen=True)
class Subject:
    """One argument with a size limit, and the call around it."""

    tool: str
    path: str
    """As a refusal names it."""
    arg: Arg
    wrap: Callable[[Any], dict[str, Any]]
    entity_ids: Sequence[str]
    operation: str = ""

    @property
    def name(self) -> str:
        """Its tool or operation, and its path."""
        return f"{self.operation or self.tool} {self.path}"

    @property
    def is_compact(self) -> bool:
        """Whether only a compact client has its tool."""
        return any(it.name == self.tool for it in COMPACT_TOOLS)

    def value(self, size: int) -> Any:
        """Return a value for it of this size."""
        name = self.path.rpartition(".")[2]
        if self.arg.type == "string":
            text = _TEXTS.get(name, "lamp kitchn ")
            return (text * (size // len(text))).ljust(size, "x" if name not in _TEXTS else " ")
        if self.arg.type == "array":
            domain = "light." if self.tool == "ha_call_service" else ""
            return _items(
                self.arg, name, size, [it for it in self.entity_ids if it.startswith(domain)]
            )
        return _body(self.arg, self.tool, name, size)

    def filled(self, size: int) -> dict[str, Any]:
        """Return the arguments of a call in which it has this size."""
        call = self.wrap(self.value(size))
        if self.arg.size_limit == limits.CONFIG_BYTES and "arguments" not in call:
            # Only a dashboard can be that large.
            step = call["changes"][0] if "changes" in call else call
            step |= _NEW_DASHBOARD if "patch" in step else _DASHBOARD
        return call


def _items(arg: Arg, name: str, size: int, entity_ids: Sequence[str]) -> list[Any]:
    if arg.splits_ids:
        return list(islice(cycle(entity_ids), size))
    if name in _ITEMS or arg.items.type != "string" or arg.items.choices:
        return [_ITEMS.get(name) or _sample(arg.items)] * size
    return [f"lamp kitchn {number}" for number in range(size)]


def _body(arg: Arg, tool: str, name: str, size: int) -> dict[str, Any]:
    """Return a body of exactly this many bytes, which its tool can use as far as possible."""
    values = arg.value_limit * size // arg.size_limit - _SPARE_VALUES
    text = {"alias": ""}

    def repeated(item: Any, weight: int) -> list[Any]:
        return [item] * min((size - _SPARE_BYTES) // (len(encode(item)) + 1), values // weight)

    if name == "condition":
        body = text = {"condition": "and", "conditions": repeated(_CONDITION, 4), "alias": ""}
    elif arg.size_limit < limits.CONFIG_BYTES:
        body = text = {"triggers": _TRIGGERS, "actions": repeated(_STEP, 6), "alias": ""}
    else:
        text = {"title": "Large", "cards": repeated(CARD, 6), "alias": ""}
        body = {"title": "Large", "views": [text]}
        if name == "patch[0]":
            body = {"op": "add", "path": "/views/-", "value": text}
        elif tool.startswith("ha_call_"):
            body = _DASHBOARD | {"config": body, "dry_run": True}
    text["alias"] = "x" * (size - len(encode(body)))
    return body


def _sample(arg: Arg) -> Any:
    if arg.example is not None and arg.fields is None:
        return arg.example
    if arg.fields is not None:
        return {name: _sample(it) for name, it in arg.fields.items() if it.required}
    if arg.items:
        return [_sample(arg.items)]
    return next(iter(arg.choices), {"string": "text", "object": {}}.get(arg.type, 1))


def _within(
    arg: Arg, path: str, usual: Any, wrap: Callable[[Any], dict[str, Any]]
) -> Iterator[tuple[str, Arg, Callable[[Any], dict[str, Any]]]]:
    """Yield each text, list and body in an argument, with the function that puts it in a call."""
    if arg.fields is not None:
        usual = _sample(arg) | (usual if isinstance(usual, Mapping) else {})
        for name, field in arg.fields.items():
            yield from _within(
                field,
                f"{path}.{name}".lstrip("."),
                usual.get(name),
                lambda value, name=name: wrap(usual | {name: value}),
            )
    elif arg.type in ("string", "array", "object") and not arg.choices:
        yield path, arg, wrap
        if arg.items:
            first = usual[0] if usual else _ITEMS.get(path)
            yield from _within(arg.items, f"{path}[0]", first, lambda value: wrap([value]))


def subjects(entity_ids: Sequence[str] = (_LAMP,)) -> Iterator[Subject]:
    """Yield every sized argument. Lists of entities are filled from these."""
    for tool in (*TOOLS, *COMPACT_TOOLS):
        for name, field in tool.schema.fields.items():
            usual = _sample(tool.schema) | _USUAL.get(tool.name, {})
            usual |= _NEEDED_BY.get(f"{tool.name} {name}", {})
            if "dry_run" in tool.schema.fields:
                usual["dry_run"] = True
            only = Arg("object", fields={name: field})
            for found in _within(only, "", usual, dict):
                yield Subject(tool.name, *found, entity_ids)
    for kind in KINDS.values():
        for name, operation in kind.operations.items():
            call = {"kind": kind.name, "id": _IDS.get(kind.name, "none"), "operation": name}
            for found in _within(
                Arg("object", fields=operation.fields or {}),
                "data",
                None,
                lambda data, call=call: call | {"data": data, "dry_run": True},
            ):
                yield Subject("ha_operate", *found, entity_ids, operation=f"{kind.name}.{name}")
