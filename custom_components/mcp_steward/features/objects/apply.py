"""ha_apply."""

from dataclasses import replace

from ...model import limits
from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.plan import Plan
from ..base import Call, Tool, always
from .arguments import FORCE, SET_ARGUMENTS, request

_STEP = {
    "op": Arg("string", choices=("set", "delete"), default="set"),
    **{
        name: replace(arg, description="")
        for name, arg in {**SET_ARGUMENTS, "force": FORCE}.items()
    },
}


async def _run(call: Call) -> Plan:
    planner = call.planner()
    shared = {"allow_missing": True} if call.arguments.get("allow_missing") else {}
    await planner.add([request(shared | step, step["op"]) for step in call.arguments["changes"]])
    return await planner.plan(atomic=True)


TOOL = Tool(
    name="ha_apply",
    title="Apply several changes",
    description=(
        "Several ha_set and ha_delete steps as one change: all or nothing, and one undo. A step "
        "may use what another creates."
    ),
    arguments={
        "changes": Arg(
            "array",
            required=True,
            items=Arg("object", fields=_STEP),
            aliases=("steps",),
            max_size=limits.STEPS_PER_CHANGE,
        ),
        "allow_missing": Arg("boolean", listed=False),
    },
    run=_run,
    profile=Profile.BUILD,
    idempotent=False,
    needs_edit_lock=always,
)
