"""ha_delete: deleting an object, unless something uses it."""

from dataclasses import replace

from ...kinds import kind_named
from ...model.caller import Profile
from ...model.plan import Plan
from ..base import Call, Tool, always
from .arguments import FORCE, ID, IF_HASH, KIND, request
from .operate import plan_operation


async def _run(call: Call) -> Plan:
    if operation := kind_named(call.arguments["kind"]).delete_operation:
        return await plan_operation(call, {**call.arguments, "operation": operation})
    planner = call.planner()
    await planner.add([request(call.arguments, "delete")])
    return await planner.plan()


TOOL = Tool(
    name="ha_delete",
    title="Delete an object",
    description="Delete an object. Refused, naming its users, while something uses it.",
    arguments={"kind": KIND, "id": replace(ID, required=True), "force": FORCE, "if_hash": IF_HASH},
    run=_run,
    profile=Profile.BUILD,
    needs_edit_lock=always,
)
