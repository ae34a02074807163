"""ha_get_overview."""

from typing import Any

from ..insight.overview import overview
from .base import Call, Tool


async def _run(call: Call) -> dict[str, Any]:
    return await overview(call.view, guest=call.caller.guest)


TOOL = Tool(
    name="ha_get_overview",
    title="Home overview",
    description=(
        "The home on one page: time, floors and areas, what is on, what is wrong. Start here."
    ),
    arguments={},
    run=_run,
)
