"""ha_get_state, and entities as every reply shows them."""

from collections.abc import Sequence
import re
from typing import Any

from homeassistant.util import dt as dt_util

from ..helpers.thread_bridge import yield_periodically
from ..model.arguments import Arg, entities, texts
from ..model.errors import StewardError, raise_all
from ..model.replies import Page
from ..model.values import drop_empty
from ..policy.scope import CallerScope
from .base import Call, Tool

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)")
# Shown as a field of their own, or of use to the frontend alone.
_NOT_SHOWN = frozenset(
    {"friendly_name", "unit_of_measurement", "icon", "supported_features", "attribution"}
)


def _local(value: Any) -> Any:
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
    shown = _local(scope.state_of(state))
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
        key: _local(value)
        for key, value in scope.redactor.mask_attributes(entity_id, state.attributes).items()
        if (
            key in wanted or "all" in wanted
            if wanted
            else key not in _NOT_SHOWN and value is not None
        )
    }
    absent = [key for key in wanted or () if key != "all" and key not in attributes]
    return line | drop_empty(
        last_changed=state.last_changed,
        attributes=attributes,
        no_such_attributes=scope.echo(absent) if absent else None,
    )


async def _run(call: Call) -> Page:
    wanted = list(dict.fromkeys(call.arguments["entity_ids"]))
    states, errors = [], []
    async for text in yield_periodically(wanted[call.window]):
        try:
            entity_id = await call.names.entity(text)
            states.append(entity_in_full(call.scope, entity_id, call.arguments.get("attributes")))
        except StewardError as err:
            errors.append(err)
            states.append({"error": call.scope.echo(str(err)), **err.details})
    if len(errors) == len(states):
        raise_all(errors)
    return Page("states", states, len(wanted), drop_empty(not_found=len(errors) or None))


TOOL = Tool(
    name="ha_get_state",
    title="Read states",
    description="Current state and attributes of entities.",
    arguments={
        "entity_ids": entities(
            "Ids or exact names",
            required=True,
            example=["light.kitchen"],
            aliases=("entities", "entity", "id", "ids", "name"),
        ),
        "attributes": texts("Only these, or 'all'"),
        "limit": Arg("integer", default=200, bounds=(1, 1000), listed=False),
    },
    run=_run,
)
