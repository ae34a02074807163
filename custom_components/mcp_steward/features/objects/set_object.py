"""ha_set: creating or changing an object."""

from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.plan import Plan
from ..base import Call, Tool, always
from .arguments import SET_ARGUMENTS
from .bulk import plan_steps


async def _run(call: Call) -> Plan:
    return await plan_steps(call, [call.arguments], atomic=False)


TOOL = Tool(
    name="ha_set",
    title="Create or edit an object",
    description=(
        "Create or change an object, such as an automation, where it lives: validated, loaded, read back and "
        "undoable, with comments kept. Prefer a patch for a part. ha_describe with the kind gives its fields."
    ),
    arguments=SET_ARGUMENTS | {"backtest": Arg("boolean", "With dry_run: its effect on last week")},
    run=_run,
    profile=Profile.BUILD,
    idempotent=False,
    needs_edit_lock=always,
)
