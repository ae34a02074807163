"""One entity's recorded values, as a caller may see them."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
import math
from typing import Any

import orjson

from ...compat.recorder import Rows, had_other_unit, state_rows, unrecorded_attributes
from ...compat.statistics import converter_of, usual_spelling
from ...const import MASK
from ...helpers.thread_bridge import yield_periodically
from ...model.errors import Code, StewardError
from ...model.near import nearest
from ...model.times import Span
from ...model.values import drop_empty, encode
from .redactor import NO_VALUE, HistoryRedactor

MOST_READINGS = 1_000_000
STATE = "state"
"""Among the names of attributes, it stands for the state."""

type Reading = tuple[float, str | None]


async def readings(
    redactor: HistoryRedactor,
    entity_id: str,
    span: Span,
    attribute: str | None = None,
    unit: str | None = None,
) -> AsyncIterator[list[Reading]]:
    """Yield the changes of a state or an attribute in pieces, from the value that held at first.

    With a `unit`, states that were recorded in another are converted to it.
    """
    masked = redactor.masks(entity_id)
    mixed = bool(
        unit and not attribute and await had_other_unit(redactor.hass, entity_id, span, unit)
    )

    @lru_cache(maxsize=4096)
    def shown(state: str | None) -> str | None:
        # A number can only be a secret as a whole, which is much quicker to tell.
        if not masked and number(state) is not None:
            return MASK if redactor.scope.redactor.values.is_secret(state) else state
        return redactor.state(entity_id, state)

    last: object = object()
    async for rows in _rows(redactor, entity_id, span, attributes=mixed or attribute is not None):
        values: Rows = (
            await _attributes(redactor, entity_id, rows, [attribute]) if attribute else rows
        )
        if mixed:
            values = [
                (at, in_unit(it, _parsed(text), unit))
                async for at, it, text in yield_periodically(rows)
            ]
        states = [it[1] for it in values]
        piece = [
            (row[0], state if attribute else shown(state))
            for row, state, before in zip(values, states, (last, *states), strict=False)
            if state != before
        ]
        last = states[-1]
        if piece:
            yield piece


async def joint_readings(
    redactor: HistoryRedactor, entity_id: str, span: Span, names: Sequence[str]
) -> AsyncIterator[Rows]:
    """Yield in pieces a row `(timestamp, *values)` for each change of any of some attributes."""
    last: Sequence[Any] = ()
    async for rows in _rows(redactor, entity_id, span, attributes=True):
        found = await _attributes(redactor, entity_id, rows, names)
        earlier = zip(found, (last, *found), strict=False)
        yield [row for row, before in earlier if row[1:] != before[1:]]
        last = found[-1]


async def _rows(
    redactor: HistoryRedactor, entity_id: str, span: Span, *, attributes: bool
) -> AsyncIterator[Rows]:
    count = 0
    async for rows in state_rows(redactor.hass, entity_id, span, attributes=attributes):
        if (count := count + len(rows)) > MOST_READINGS:
            raise StewardError(
                Code.LIMIT,
                f"{entity_id} has over {MOST_READINGS:,} readings in that time.",
                next="Ask for less time, or for view: statistics.",
            )
        yield rows


async def _attributes(
    redactor: HistoryRedactor, entity_id: str, rows: Rows, names: Sequence[str]
) -> list[tuple[Any, ...]]:
    found = []
    async for at, state, text in yield_periodically(rows):
        recorded = _parsed(text)
        shown = redactor.scope.attributes_of(
            entity_id, {it: recorded.get(it) for it in names}, past=True
        )
        if STATE in names:
            shown[STATE] = redactor.state(entity_id, state)
        found.append((at, *(_as_reading(shown.get(it), state) for it in names)))
    return found


def _as_reading(value: Any, state: str | None) -> str | None:
    if value is None:
        return state if state in NO_VALUE else "unknown"
    return value if isinstance(value, str) else encode(value).decode()


def no_attribute(redactor: HistoryRedactor, entity_id: str, name: str) -> dict[str, Any]:
    """Say why no value of an attribute was found."""
    now = redactor.hass.states.get(entity_id)
    names = redactor.scope.attributes_of(entity_id, now.attributes) if now else {}
    why = "No value of that attribute is recorded then."
    if now and name in unrecorded_attributes(now):
        why = "That attribute is never recorded. ha_get_state has its present value."
    near = None if name in names else nearest(name, names)
    return drop_empty(entity_id=entity_id, no_data=why, did_you_mean=near)


def _parsed(attributes: str | None) -> Mapping[str, Any]:
    found: Mapping[str, Any] = orjson.loads(attributes or "{}")
    return found


def in_unit(state: str | None, attributes: Mapping[str, Any], unit: str | None) -> str | None:
    """Convert a state. One that cannot be keeps its unit, and so no longer passes for a number."""
    old = attributes.get("unit_of_measurement")
    if not (isinstance(unit, str) and isinstance(old, str)) or (value := number(state)) is None:
        return state
    own, wanted = usual_spelling(old), usual_spelling(unit)
    if own in (wanted, ""):
        return state
    if (converter := converter_of(wanted)) and own in converter.VALID_UNITS:
        # Some units are each other's inverse.
        with suppress(ZeroDivisionError):
            return f"{converter.convert(value, own, wanted):.12g}"
    return f"{state} {old}"


async def cycles_total(
    redactor: HistoryRedactor, entity_id: str, span: Span, unit: str | None
) -> float:
    """Return how far a meter moved that may fall, and starts anew only when `last_reset` moves."""
    total, known, cycle = 0.0, None, None
    async for rows in state_rows(redactor.hass, entity_id, span, attributes=True):
        async for _, state, text in yield_periodically(rows):
            attributes = _parsed(text)
            if (
                value := number(redactor.state(entity_id, in_unit(state, attributes, unit)))
            ) is None:
                continue
            began = attributes.get("last_reset") or cycle
            if known is not None:
                total += value - known if began == cycle else value
            known, cycle = value, began
    return total


def number(state: str | None) -> float | None:
    """Read a state as a finite number."""
    try:
        value = float(state or "")
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def tidy(value: float | None) -> float | None:
    """Round for a reply. A whole number loses its `.0`."""
    if value is None:
        return None
    value = round(value, 3) if abs(value) >= 1 else float(f"{value:.3g}")
    return int(value) if float(value).is_integer() else value
