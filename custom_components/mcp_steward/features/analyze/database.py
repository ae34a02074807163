"""What fills the recorder's database."""

from typing import Any

from ...compat.recorder import recorder, unreadable
from ...compat.websocket_commands import Command
from ...model.errors import StewardError
from ...model.times import Span
from ...model.values import drop_empty
from ..history.redactor import HistoryRedactor

_USAGE = Command("recorder/database_usage")
_MOST_SHOWN = 15


async def analyze(redactor: HistoryRedactor, entity_ids: list[str], _: Span) -> dict[str, Any]:
    """Rank entities by their rows. Shares are of what the caller can see."""
    hass, scope = redactor.hass, redactor.scope
    keep_days = recorder(hass).keep_days
    try:
        usage = await _USAGE(hass, {"refresh": True})
    except StewardError as err:
        raise unreadable(str(err)) from err
    entities = [it for it in usage["entities"] if it["entity_id"] and scope.sees(it["entity_id"])]
    rows = sum(it["states"] for it in entities)
    chosen = [it for it in entities if not entity_ids or it["entity_id"] in entity_ids]
    chosen.sort(key=lambda it: (-_size(it), -it["states"], it["entity_id"]))
    tables = sorted(usage["tables"] or (), key=lambda it: -it["bytes"])[:5]
    return drop_empty(
        megabytes=_megabytes(usage["total_bytes"]),
        free_megabytes=_megabytes(usage["free_bytes"]),
        keeps_days=keep_days,
        table_megabytes={it["table"]: _megabytes(it["bytes"]) for it in tables},
        state_rows=rows,
        largest=[
            drop_empty(
                entity_id=it["entity_id"],
                rows=it["states"],
                share_of_rows=f"{it['states'] / (rows or 1):.0%}",
                megabytes=_megabytes(_size(it)),
                removed=it["entity_id"] not in scope.registries.entities or None,
            )
            for it in chosen[:_MOST_SHOWN]
        ],
        next="To record less, add entities to recorder: exclude: in the configuration.",
    )


def _size(entity: dict[str, Any]) -> int:
    return (entity["states_bytes"] or 0) + (entity["attributes_bytes"] or 0)


def _megabytes(size: int | None) -> float | None:
    return round(size / 1e6, 2) if size else None
