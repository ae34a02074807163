"""Commands that page through the journal and the call log, newest first."""

from collections.abc import Callable, Iterable
from functools import cache
import time
from typing import TYPE_CHECKING, Any

import probatio

from ...helpers.thread_bridge import yield_periodically
from ...model.text import folded, known
from .changes import reading_command

if TYPE_CHECKING:
    from ...changes.wording.reader import Reader
    from ...server.app import App

_FILTERS: dict[Any, Any] = {
    probatio.Optional("caller", default=""): str,
    probatio.Optional("status", default=""): str,
    probatio.Optional("text", default=""): probatio.All(str, probatio.Length(max=200)),
    probatio.Optional("since", default=0): probatio.Coerce(float),
    probatio.Optional("until", default=10**12): probatio.Coerce(float),
    probatio.Optional("offset", default=0): probatio.All(int, probatio.Range(0, 10**9)),
    probatio.Optional("limit", default=100): probatio.All(int, probatio.Range(1, 1000)),
}
_UNDONE = "undone"
_CALLS = """
SELECT * FROM calls
WHERE :caller IN ('', caller) AND :status IN ('', iif(outcome = 'ok', 'ok', 'failed'))
  AND at >= :since AND at < :until
ORDER BY rowid DESC
"""
_CALLERS = """
SELECT caller, json_extract(CAST(body AS TEXT), '$.caller.name') FROM changes
WHERE rowid IN (SELECT max(rowid) FROM changes GROUP BY caller)
UNION ALL SELECT caller, name FROM calls WHERE rowid IN (SELECT max(rowid) FROM calls GROUP BY caller)
"""
_HOURS = 24
_ACTIVITY = """
SELECT CAST((at - :start) / 3600 AS INTEGER) AS hour, count(*), sum(outcome != 'ok'), avg(ms)
FROM calls WHERE at >= :start GROUP BY hour
"""


async def _page[T](
    items: Iterable[T], fields: dict[str, Any], matches: Callable[[T, list[str]], bool]
) -> list[T]:
    """Return the page of those items that have every word of the text."""
    found: list[T] = []
    wanted, end = folded(fields["text"]).split(), fields["offset"] + fields["limit"]
    async for item in yield_periodically(items):
        if not wanted or matches(item, wanted):
            found.append(item)
            if len(found) == end:
                break
    return found[fields["offset"] :]


@reading_command("changes/list", {**_FILTERS, "edits_only": bool})
async def _list_changes(app: App, fields: dict[str, Any], reader: Reader) -> Any:
    status = fields["status"]
    changes = app.engine.journal.between(
        fields["since"], fields["until"], fields["caller"], "" if status == _UNDONE else status
    )
    chosen = (
        it
        for it in changes
        if (it.is_edit or not fields.get("edits_only"))
        # A change that is undone is shown as that, and no longer as applied.
        and (not status or (status == _UNDONE) == bool(it.undone_by))
    )
    return [reader.row(it) for it in await _page(chosen, fields, reader.matches)]


@reading_command("calls/list", _FILTERS)
async def _list_calls(app: App, fields: dict[str, Any], reader: Reader) -> Any:
    app.log.flush()
    cursor = app.database.sql.execute(_CALLS, fields)
    columns, rows = [it[0] for it in cursor.description], cursor.fetchall()
    title = cache(lambda tool: reader.translator.phrase(known(f"tool.{tool}", tool)))

    def matches(call: dict[str, Any], wanted: list[str]) -> bool:
        shown = folded(f"{title(call['tool'])} {call['tool']} {call['name']} {call['arguments']}")
        return all(it in shown for it in wanted)

    calls = (dict(zip(columns, it, strict=True)) for it in rows)
    return [it | {"title": title(it["tool"])} for it in await _page(calls, fields, matches)]


@reading_command("calls/activity", {})
async def _activity(app: App, _: dict[str, Any], reader: Reader) -> Any:
    app.log.flush()
    sql = app.database.sql
    start = (time.time() // 3600 - _HOURS + 1) * 3600
    busy = {hour: rest for hour, *rest in sql.execute(_ACTIVITY, {"start": start})}
    return {
        "callers": {key: reader.caller_name(name) for key, name in sql.execute(_CALLERS)},
        "hours": [
            {"at": start + hour * 3600}
            | dict(zip(("calls", "failed", "ms"), busy.get(hour, (0, 0, 0)), strict=True))
            for hour in range(_HOURS)
        ],
    }
