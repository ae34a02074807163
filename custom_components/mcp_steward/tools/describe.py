"""ha_describe."""

from typing import Any

from ..insight.describe import describe
from ..model.arguments import Arg
from .base import Call, Tool


async def _run(call: Call) -> Any:
    return await describe(call.workspace(), call.view, call.arguments.get("topic", ""))


TOOL = Tool(
    name="ha_describe",
    title="Describe",
    description=(
        "Fields and an example of a kind ('automation'), a service ('light.turn_on'), 'trigger:state', "
        "'condition:time', 'actions' or 'guides'; or the services of an entity or of 'service:light'."
    ),
    arguments={"topic": Arg("string", aliases=("service", "domain", "name", "kind"))},
    run=_run,
)
