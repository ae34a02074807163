"""ha_run_flow: adding or configuring an integration, or fixing a repair."""

from ...changes.flows.plan import plan_flow
from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.plan import Plan
from ..base import Call, Tool, always


async def _run(call: Call) -> Plan:
    return await plan_flow(
        call.context, call.workspace(), call.scope, call.caller.id, call.arguments
    )


TOOL = Tool(
    name="ha_run_flow",
    title="Run a flow",
    description=(
        "Add or configure an integration, or fix a repair. Without data it shows the form. "
        "Omitted options stay; null clears. Never send passwords."
    ),
    arguments={
        "integration": Arg(
            "string",
            "A domain, or an entry's id",
            example="local_todo",
            aliases=("domain", "handler", "id", "entry_id"),
        ),
        "flow": Arg(
            "string",
            choices=("config", "options", "reconfigure", "subentry", "repair"),
            aliases=("type", "kind", "flow_type"),
        ),
        "flow_id": Arg("string", "To continue a flow"),
        "data": Arg(
            "object",
            "Answers for one or all steps",
            aliases=("user_input", "config"),
            max_values=2000,
        ),
        "subentry": Arg("string", "Its type or id", aliases=("subentry_type", "subentry_id")),
        "issue_id": Arg("string"),
        "abort": Arg("boolean"),
    },
    run=_run,
    profile=Profile.BUILD,
    idempotent=False,
    open_world=True,
    for_guests=False,
    needs_edit_lock=always,
)
