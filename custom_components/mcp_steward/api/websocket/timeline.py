"""Commands that page through the journal and the call log, newest first."""

import time
from typing import TYPE_CHECKING, Any

import probatio

from ...changes.timeline import line
from ...model.values import as_plain
from .base import server_command

if TYPE_CHECKING:
    from ...server.app import App

_FILTERS: dict[Any, Any] = {
    probatio.Optional("caller", default=""): str,
    probatio.Optional("status", default=""): str,
    probatio.Optional("text", default=""): str,
    probatio.Optional("offset", default=0): probatio.All(int, probatio.Range(0, 10**9)),
    probatio.Optional("limit", default=100): probatio.All(int, probatio.Range(1, 1000)),
}
_CHANGES = """
SELECT id FROM changes
WHERE :caller IN ('', caller) AND :status IN ('', status) AND (:text = '' OR instr(
  casefold(json_extract(CAST(body AS TEXT), '$.summary') || ' '
    || ifnull(json_extract(CAST(body AS TEXT), '$.reason'), '')), casefold(:text)))
ORDER BY at DESC LIMIT :limit OFFSET :offset
"""
_CALLS = """
SELECT * FROM calls
WHERE :caller IN ('', caller) AND :status IN ('', iif(outcome = 'ok', 'ok', 'failed'))
  AND (:text = '' OR instr(casefold(tool || ' ' || arguments), casefold(:text)))
ORDER BY rowid DESC LIMIT :limit OFFSET :offset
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


@server_command("changes/list", _FILTERS)
async def _list_changes(app: App, fields: dict[str, Any]) -> Any:
    scope, journal = app.policy.owner_scope, app.engine.journal
    ids = app.database.sql.execute(_CHANGES, fields).fetchall()
    changes = filter(None, (journal.get(change_id) for (change_id,) in ids))
    return as_plain(scope.scrub([line(it) | {"is_edit": it.is_edit} for it in changes]))


@server_command("calls/list", _FILTERS)
async def _list_calls(app: App, fields: dict[str, Any]) -> Any:
    app.log.flush()
    rows = app.database.sql.execute(_CALLS, fields)
    columns = [it[0] for it in rows.description]
    return [dict(zip(columns, row, strict=True)) for row in rows]


@server_command("calls/activity", {})
async def _activity(app: App, _: dict[str, Any]) -> Any:
    app.log.flush()
    sql = app.database.sql
    start = (time.time() // 3600 - _HOURS + 1) * 3600
    busy = {hour: rest for hour, *rest in sql.execute(_ACTIVITY, {"start": start})}
    return {
        "callers": dict(sql.execute(_CALLERS)),
        "hours": [
            {"at": start + hour * 3600}
            | dict(zip(("calls", "failed", "ms"), busy.get(hour, (0, 0, 0)), strict=True))
            for hour in range(_HOURS)
        ],
    }
