"""ha_undo."""

from ...changes.edits.records import Record
from ...changes.edits.undo import plan_undo
from ...changes.timeline import undoable
from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.plan import Plan
from ..base import Call, Tool, always


async def _run(call: Call) -> Plan:
    journal = call.context.engine.journal
    change = undoable(journal, call.caller, call.scope, call.arguments.get("change_id"))
    return await plan_undo(
        call.planner(), call.scope, change.id, Record.from_json(journal.record(change.id))
    )


TOOL = Tool(
    name="ha_undo",
    title="Undo a change",
    description=(
        "Take back an edit, keeping later unrelated ones. Without change_id, your latest edit "
        "that is not yet undone. Undo an undo's change_id to redo."
    ),
    arguments={"change_id": Arg("string", aliases=("id",))},
    run=_run,
    profile=Profile.BUILD,
    idempotent=False,
    needs_edit_lock=always,
)
