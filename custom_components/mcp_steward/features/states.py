"""ha_get_state, and entities as every reply shows them."""

import asyncio
from collections.abc import Mapping, Sequence
import re
from typing import Any

from homeassistant.util import dt as dt_util

from ..helpers.thread_bridge import yield_periodically
from ..model.arguments import Arg, entities, texts
from ..model.errors import StewardError, raise_all
from ..model.replies import Page
from ..model.times import Span
from ..model.values import drop_empty
from ..policy.scope import CallerScope
from .base import Call, Tool
from .reads import CONTENTS, contents, read_span

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)")
# Shown as a field of their own, or of use to the frontend alone.
_NOT_SHOWN = frozenset(
    {"friendly_name", "unit_of_measurement", "icon", "supported_features", "attribution"}
)
_CLIMATE = ("current_temperature", "temperature", "target_temp_low", "target_temp_high")
_MAIN_ATTRIBUTES = {
    "climate": (*_CLIMATE, "hvac_action", "current_humidity"),
    "cover": ("current_position",),
    "fan": ("percentage",),
    "humidifier": ("current_humidity", "humidity"),
    "light": ("brightness",),
    "media_player": ("volume_level", "is_volume_muted", "media_title", "media_artist"),
    "valve": ("current_position",),
    "water_heater": _CLIMATE,
    "weather": ("temperature", "humidity", "wind_speed"),
}
CAMERAS_OFF = (
    "You get no pictures: cameras are off until the owner turns them on for an MCP client."
)
_MOST_CONTENTS = 10
_PATIENCE_SECONDS = 8


def main_attributes(domain: str, attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the attributes that people ask about, such as a thermostat's temperatures."""
    names = _MAIN_ATTRIBUTES.get(domain, ())
    return {name: attributes[name] for name in names if attributes.get(name) is not None}


def local_time(value: Any) -> Any:
    """Read a time that is held as text, so that it is written in the home's zone."""
    return (
        (dt_util.parse_datetime(value) or value)
        if isinstance(value, str) and _MOMENT.fullmatch(value)
        else value
    )


def entity_line(scope: CallerScope, entity_id: str) -> dict[str, Any]:
    """Return an entity's name, state and room."""
    info = scope.registries.entities[entity_id]
    state = scope.registries.hass.states.get(entity_id)
    line = {"entity_id": entity_id, "name": info.name}
    if state is None:
        return line | drop_empty(
            state="disabled" if info.disabled else "not loaded", area=info.area_id
        )
    shown = local_time(scope.state_of(state))
    return (
        line
        | {"state": shown}
        | drop_empty(unit=state.attributes.get("unit_of_measurement"), area=info.area_id)
    )


def entity_in_full(
    scope: CallerScope, entity_id: str, wanted: Sequence[str] | None
) -> dict[str, Any]:
    """Return an entity with the attributes that are wanted: by default those that say something."""
    line = entity_line(scope, entity_id)
    if (state := scope.registries.hass.states.get(entity_id)) is None:
        return line
    attributes = {
        key: local_time(value)
        for key, value in scope.redactor.mask_attributes(entity_id, state.attributes).items()
        if (
            key in wanted or "all" in wanted
            if wanted
            else key not in _NOT_SHOWN and value is not None
        )
    }
    absent = [
        key for key in wanted or () if key not in (*attributes, "all", CONTENTS.get(state.domain))
    ]
    return line | drop_empty(
        last_changed=state.last_changed,
        attributes=attributes,
        no_such_attributes=scope.echo(absent) if absent else None,
    )


async def _add_contents(call: Call, row: dict[str, Any], span: Span | None) -> None:
    """Add a list's items, a calendar's events or a forecast to a row.

    A failure is noted there, and spoils nothing else.
    """
    state = call.scope.registries.hass.states.get(row["entity_id"])
    if state is None or state.state == "unavailable":
        return
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            row |= await contents(call, state, span)
    except (StewardError, TimeoutError) as err:
        row[f"no_{CONTENTS[state.domain]}"] = str(err) or "It did not answer in time."


async def _run(call: Call) -> Page:
    wanted = list(dict.fromkeys(call.arguments["entity_ids"]))
    span = read_span(call.arguments.get("start"), call.arguments.get("end"))
    attributes = call.arguments.get("attributes")
    states, errors, holders = [], [], []
    async for text in yield_periodically(wanted[call.window]):
        try:
            entity_id = await call.names.entity(text)
            states.append(entity_in_full(call.scope, entity_id, attributes))
            if entity_id.startswith("camera.") and not call.caller.cameras:
                states[-1]["picture"] = CAMERAS_OFF
            held = CONTENTS.get(entity_id.partition(".")[0])
            if held and not {held, "all"}.isdisjoint(attributes or [held]):
                holders.append(states[-1])
        except StewardError as err:
            errors.append(err)
            states.append({"error": call.scope.echo(str(err)), **err.details})
    if len(errors) == len(states):
        raise_all(errors)
    await asyncio.gather(*(_add_contents(call, it, span) for it in holders[:_MOST_CONTENTS]))
    for row in holders[_MOST_CONTENTS:]:
        row["next"] = f"Ask again for what it holds. One call reads {_MOST_CONTENTS} such entities."
    return Page("states", states, len(wanted), drop_empty(not_found=len(errors) or None))


TOOL = Tool(
    name="ha_get_state",
    title="Read states",
    description="Current state and attributes, with a list's items, a calendar's events or the forecast.",
    arguments={
        "entity_ids": entities(
            "Ids or names",
            required=True,
            example=["light.kitchen"],
            aliases=("entities", "entity", "id", "ids", "name"),
        ),
        "attributes": texts("Only these, or 'all'"),
        "start": Arg("string", "For events or the forecast: tomorrow, next week, ISO"),
        "end": Arg("string"),
        "limit": Arg("integer", default=200, bounds=(1, 1000), listed=False),
    },
    run=_run,
)
