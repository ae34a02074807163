"""Jobs that are large by what they touch, or by how many come at once."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from custom_components.mcp_steward.model.limits import SAVED_TEMPLATE_CHARACTERS
from scripts.house.process import HouseProcess

from .arguments import CARD

_LAMP = "light.kitchen_lamp"
_CARD_BYTES = 100
_CARDS_PER_VIEW = 200
_BURST = 60
_OFTEN = {
    "triggers": [{"trigger": "time_pattern", "minutes": "/5"}],
    "conditions": [{"condition": "state", "entity_id": _LAMP, "state": "on"}],
}


@dataclass(frozen=True)
class LargeJob:
    """A call that can be made at any size."""

    name: str
    size: int
    tool: str
    call: Callable[[int], dict[str, Any]]
    prepare: Callable[[HouseProcess, int], Awaitable[None]] | None = None
    is_burst: bool = False
    """Its size is the number of calls at once."""


def _steps(kind: str, config: Callable[[str], Any]) -> Callable[[int], dict[str, Any]]:
    return lambda size: {
        "changes": [{"kind": kind, "config": config(f"Bulk {size} {it}")} for it in range(size)]
    }


def _automation(name: str) -> dict[str, Any]:
    return {
        "alias": name,
        "triggers": [{"trigger": "event", "event_type": name}],
        "actions": [{"action": "light.turn_on", "target": {"entity_id": _LAMP}}],
    }


async def _save_dashboard(house: HouseProcess, size: int) -> None:
    views = [
        {"path": f"view-{number}", "cards": [CARD] * _CARDS_PER_VIEW}
        for number in range(size // _CARD_BYTES // _CARDS_PER_VIEW)
    ]
    await house.ws("lovelace/dashboards/create", url_path=f"large-{size}", title="Large")
    await house.ws("lovelace/config/save", url_path=f"large-{size}", config={"views": views})


def _add_card(size: int) -> dict[str, Any]:
    patch = [{"op": "add", "path": "/views/3/cards/-", "value": CARD | {"name": "New"}}]
    return {"kind": "dashboard", "id": f"large-{size}", "patch": patch}


def _file(size: int) -> dict[str, Any]:
    entry = "- {type: tile, entity: light.kitchen_lamp}  # Lamp\n"
    text = "cards:\n" + entry * (size // len(entry) - 1)
    return {
        "kind": "file",
        "id": f"dashboards/cards_{size}.yaml",
        "create": True,
        "config": {"text": text},
    }


def _long_template(size: int) -> dict[str, Any]:
    part = f"{{{{ states('{_LAMP}') }}}} "
    variables = {"text": part * (size // len(part))}
    return {"kind": "automation", "config": _automation(f"Long {size}") | {"variables": variables}}


def _burst(name: str, tool: str, **arguments: Any) -> LargeJob:
    return LargeJob(f"{name} at once", _BURST, tool, lambda _: arguments, is_burst=True)


def large_jobs() -> list[LargeJob]:
    """Return them, with those last that leave the house larger."""
    return [
        _burst("configuration checks", "ha_get", kind="system", id="core", path="config_check"),
        _burst("audits", "ha_audit", checks=["all"]),
        _burst("histories", "ha_get_history", entity_ids="sensor.outdoor_temperature", start="14d"),
        _burst("logbooks", "ha_get_logbook", start="14d", limit=100),
        _burst("logs", "ha_get_logs", source="file"),
        _burst("habits", "ha_analyze", analysis="habits"),
        _burst("searches", "ha_search", query="turn on", limit=1000),
        _burst("lists", "ha_list", kind="automation", filter="lamp"),
        LargeJob(
            "days of a backtest",
            170,
            "ha_backtest",
            lambda size: {"config": _OFTEN, "start": f"{size}d"},
        ),
        LargeJob("bytes of a saved YAML file", 1_000_000, "ha_set", _file),
        LargeJob("bytes of a saved template", SAVED_TEMPLATE_CHARACTERS, "ha_set", _long_template),
        LargeJob("bytes of an edited dashboard", 2_000_000, "ha_set", _add_card, _save_dashboard),
        LargeJob(
            "labels in one change", 2000, "ha_apply", _steps("label", lambda it: {"name": it})
        ),
        LargeJob("automations in one change", 2000, "ha_apply", _steps("automation", _automation)),
    ]
