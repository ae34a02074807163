"""One entity's recorded values, as a caller may see them."""

from collections.abc import AsyncIterator
from functools import lru_cache
import math

import orjson

from ...home.hop import paced
from ...home.recorder import Rows, state_rows
from ...model.const import MASK
from ...model.errors import Code, StewardError
from ...model.times import Span
from ...model.values import encode
from .sight import NO_VALUE, Sight

MOST_READINGS = 1_000_000

type Reading = tuple[float, str | None]


async def readings(
    sight: Sight, entity_id: str, span: Span, attribute: str | None = None
) -> AsyncIterator[list[Reading]]:
    """Yield the changes of a state or an attribute in pieces, from the value that held at first."""
    masked = sight.masks(entity_id)

    @lru_cache(maxsize=4096)
    def shown(state: str | None) -> str | None:
        # A number can only be a secret as a whole, which is much quicker to tell.
        if not masked and number(state) is not None:
            return MASK if sight.view.redactor.is_secret(state) else state
        return sight.state(entity_id, state)

    count = 0
    last: object = object()
    async for rows in state_rows(sight.hass, entity_id, span, attributes=attribute is not None):
        if (count := count + len(rows)) > MOST_READINGS:
            raise StewardError(
                Code.LIMIT,
                f"{entity_id} has over {MOST_READINGS:,} readings in that time.",
                next="Ask for less time, or for view: statistics.",
            )
        piece = []
        for at, value in await _attribute(sight, rows, attribute) if attribute else rows:
            if value != last:
                piece.append((at, value if attribute else shown(value)))
                last = value
        if piece:
            yield piece


async def _attribute(sight: Sight, rows: Rows, name: str) -> list[Reading]:
    found: list[Reading] = []
    async for at, state, text in paced(rows):
        value = sight.view.scrub({name: orjson.loads(text or "{}").get(name)}).get(name)
        if value is None:
            found.append((at, state if state in NO_VALUE else "unknown"))
        else:
            found.append((at, value if isinstance(value, str) else encode(value).decode()))
    return found


def number(state: str | None) -> float | None:
    """Read a state as a finite number."""
    try:
        value = float(state or "")
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def tidy(value: float | None) -> float | None:
    """Round for a reply. A whole number loses its `.0`, or a PIN would not be known for one."""
    if value is None:
        return None
    value = round(value, 3) if abs(value) >= 1 else float(f"{value:.3g}")
    return int(value) if float(value).is_integer() else value
