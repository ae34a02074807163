"""ha_apply: several edits as one change, all or nothing."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...model import limits
from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.plan import Plan
from ..base import Call, Tool, always
from ..modernize.steps import MODERNIZE
from .arguments import FORCE, SET_ARGUMENTS
from .bulk import plan_steps

_STEP = {
    "op": Arg("string", choices=("set", "delete", MODERNIZE), default="set"),
    **{
        name: replace(arg, description="")
        for name, arg in {**SET_ARGUMENTS, "force": FORCE}.items()
    },
}


CHANGES = Arg(
    "array",
    required=True,
    items=Arg("object", fields=_STEP),
    aliases=("steps",),
    max_size=limits.STEPS_PER_CHANGE,
)


def steps_of(arguments: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Read the steps of a change."""
    shared = {"allow_missing": True} if arguments.get("allow_missing") else {}
    return [shared | step for step in arguments["changes"]]


async def _run(call: Call) -> Plan:
    return await plan_steps(call, steps_of(call.arguments), atomic=True)


TOOL = Tool(
    name="ha_apply",
    title="Apply several changes",
    description=(
        "Several ha_set and ha_delete steps as one change: all or nothing, and one undo. A step "
        "may use what another creates."
    ),
    arguments={
        "changes": CHANGES,
        "backtest": Arg("boolean", "As for ha_set"),
        "allow_missing": Arg("boolean", listed=False),
    },
    run=_run,
    profile=Profile.BUILD,
    idempotent=False,
    needs_edit_lock=always,
)
