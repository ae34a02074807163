"""How a room loses and gains heat, and the TPI coefficients that follow from it."""

from datetime import timedelta
from typing import Any

from ....model.times import Span
from ...history.redactor import HistoryRedactor
from .grid import find_parts

_MOST_READ = timedelta(days=14)


async def analyze(redactor: HistoryRedactor, entity_ids: list[str], span: Span) -> dict[str, Any]:
    """Estimate one room's constants from the last two weeks of the span."""
    parts = find_parts(redactor, entity_ids)
    # Most homes never ask, and need not hold numpy in memory.
    from .estimate import estimate  # noqa: PLC0415

    return await estimate(redactor, parts, Span(max(span.start, span.end - _MOST_READ), span.end))
