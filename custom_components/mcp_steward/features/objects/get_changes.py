"""ha_get_changes."""

from itertools import islice
from typing import Any

from ...changes.timeline import in_full, known, line, own_only
from ...model.arguments import Arg, limit
from ...model.deadline import WAIT_SECONDS
from ...model.plan import Status
from ...model.replies import Page
from ..base import Call, Tool


async def _run(call: Call) -> Page | dict[str, Any]:
    engine, caller, scope = call.context.engine, call.caller, call.scope
    engine.approvals.waiting()
    if (change_id := call.arguments.get("change_id")) is None:
        return _timeline(call)
    change = known(engine.journal, caller, scope, change_id)
    if change.status in (Status.PENDING, Status.RUNNING) and (
        seconds := call.arguments.get("wait")
    ):
        await engine.wait(change_id, min(seconds, WAIT_SECONDS))
        change = engine.journal.get(change_id) or change
    return in_full(change, scope) | engine.progress(change_id)


def _timeline(call: Call) -> Page:
    journal, caller, scope = call.context.engine.journal, call.caller, call.scope
    only = caller.id if own_only(caller, scope) else None
    changes = islice(journal.newest(only), call.window.start, call.window.stop)
    return Page("changes", [line(it) for it in changes], journal.count(only))


TOOL = Tool(
    name="ha_get_changes",
    title="Changes and approvals",
    description=(
        "The timeline of changes, newest first; or one change's status, progress, result and diff."
    ),
    arguments={
        "change_id": Arg("string", aliases=("id",)),
        "wait": Arg("number", f"Seconds to wait for an approval or outcome, up to {WAIT_SECONDS}"),
        "limit": limit(20, 200),
    },
    run=_run,
    waits=True,
)
