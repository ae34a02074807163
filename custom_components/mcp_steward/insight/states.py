"""Entities as replies show them."""

from collections.abc import Sequence
import re
from typing import Any

from homeassistant.util import dt as dt_util

from ..model.values import present
from ..policy.view import View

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


def entity_line(view: View, entity_id: str) -> dict[str, Any]:
    """Return an entity's name, state and room."""
    card = view.mirror.cards[entity_id]
    state = view.mirror.hass.states.get(entity_id)
    line = {"entity_id": entity_id, "name": card.name}
    if state is None:
        return line | present(
            state="disabled" if card.disabled else "not loaded", area=card.area_id
        )
    shown = _local(view.state_of(state))
    return (
        line
        | {"state": shown}
        | present(unit=state.attributes.get("unit_of_measurement"), area=card.area_id)
    )


def entity_in_full(view: View, entity_id: str, wanted: Sequence[str] | None) -> dict[str, Any]:
    """Return an entity with the attributes that are wanted: by default those that say something."""
    line = entity_line(view, entity_id)
    if (state := view.mirror.hass.states.get(entity_id)) is None:
        return line
    attributes = {
        key: _local(value)
        for key, value in view.redactor.mask_attributes(entity_id, state.attributes).items()
        if (
            key in wanted or "all" in wanted
            if wanted
            else key not in _NOT_SHOWN and value is not None
        )
    }
    absent = [key for key in wanted or () if key != "all" and key not in attributes]
    return line | present(
        last_changed=state.last_changed,
        attributes=attributes,
        no_such_attributes=view.echo(absent) if absent else None,
    )
