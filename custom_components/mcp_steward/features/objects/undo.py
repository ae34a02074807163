"""ha_undo: taking back edits."""

from collections.abc import Callable
from dataclasses import replace

from ...changes.edits.records import Record
from ...changes.edits.since import Period, plan_undo_since
from ...changes.edits.undo import OUTSIDE, plan_undo
from ...changes.journal import Change
from ...changes.timeline import known, own_only, undoable
from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.errors import Code, StewardError
from ...model.plan import Plan
from ...model.times import moment, parse_span
from ..base import Call, Tool, always


async def _run(call: Call) -> Plan:
    if "since" in call.arguments:
        return await _undo_since(call)
    if "caller" in call.arguments:
        raise StewardError(Code.INVALID, "caller goes with since.")
    journal = call.context.engine.journal
    change = undoable(journal, call.caller, call.scope, call.arguments.get("change_id"))
    return await plan_undo(
        call.planner(), call.scope, change.id, Record.from_json(journal.record(change.id))
    )


async def _undo_since(call: Call) -> Plan:
    journal, since = call.context.engine.journal, call.arguments["since"]
    if "change_id" in call.arguments:
        raise StewardError(Code.INVALID, "Give change_id for one edit or since for many, not both.")
    if since.startswith(("ch_", OUTSIDE)):
        start = known(journal, call.caller, call.scope, since).at
    else:
        start = parse_span(since, "now").start.timestamp()
        # "2h" would mean another time when a person approves it.
        since = moment(start).isoformat()
    plan = await plan_undo_since(call.planner, call.scope, Period(journal, start, _whose(call)))
    return replace(plan, arguments={**call.arguments, "since": since})


def _whose(call: Call) -> Callable[[Change], bool]:
    """Return a filter for whose changes to undo.

    By default an assistant means its own, and the owner in the panel those of all assistants.
    """
    wanted = call.arguments.get("caller")
    if wanted is None and call.caller.in_panel:
        return lambda it: not (it.caller.in_panel or it.id.startswith(OUTSIDE))
    if wanted not in (None, call.caller.id) and own_only(call.caller, call.scope):
        raise StewardError(Code.DENIED, "You can undo only your own changes.")
    return lambda it: it.caller.id == (wanted or call.caller.id)


TOOL = Tool(
    name="ha_undo",
    title="Undo a change",
    description=(
        "Take back an edit, keeping later unrelated ones. Without change_id, your latest edit "
        "that is not yet undone. Undo an undo's change_id to redo."
    ),
    arguments={
        "change_id": Arg("string", aliases=("id",)),
        "since": Arg("string", "All your edits from then on, as one change: 3h, 14:00, today"),
        "caller": Arg("string", listed=False),
    },
    run=_run,
    profile=Profile.BUILD,
    idempotent=False,
    needs_edit_lock=always,
)
