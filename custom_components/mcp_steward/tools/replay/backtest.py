"""ha_backtest."""

from dataclasses import replace
from typing import Any

from ...insight.backtest import backtest, draft, invent, period, saved
from ...model.arguments import Arg, limit
from ...model.errors import Code, StewardError
from ..base import Call, Tool
from ..objects import ID

_DRAFT = {"triggers": [{"trigger": "sun", "event": "sunset"}]}


async def _run(call: Call) -> Any:
    arguments, view, sandbox = call.arguments, call.view, call.box.sandbox
    if ("id" in arguments) == ("config" in arguments):
        raise StewardError(
            Code.INVALID, "Give either an automation's id or a config.", example={"config": _DRAFT}
        )
    span = period(arguments.get("start"), arguments.get("end"))
    invented = invent(view, span, arguments.get("states", ()))
    subject = await (
        saved(call.workspace(), view, arguments["id"])
        if "id" in arguments
        else draft(call.workspace(), view, sandbox, arguments["config"], invented.entity_ids)
    )
    return await backtest(
        sandbox,
        view,
        subject,
        span=span,
        invented=invented,
        limit=arguments["limit"],
        report=lambda share: call.progress(round(share * 100), 100, "Replaying"),
    )


TOOL = Tool(
    name="ha_backtest",
    title="Backtest an automation",
    description=(
        "When a saved or draft automation would have run, and which condition stopped it. "
        "Runs no actions."
    ),
    arguments={
        "id": replace(ID, description=""),
        "config": Arg("object", "A draft", example=_DRAFT, aliases=("automation", "yaml")),
        "start": Arg("string", "Default 7d"),
        "end": Arg("string"),
        "states": Arg(
            "array",
            "Invented, in place of recorded. at: ISO or 10m after start; omit for the first",
            items=Arg(
                "object",
                fields={
                    "entity_id": Arg("string", required=True),
                    "state": Arg("string", required=True),
                    "at": Arg("string", aliases=("time", "when")),
                    # As much as the recorder keeps of a real state.
                    "attributes": Arg("object", max_size=16 * 1024),
                },
            ),
            max_size=2000,
        ),
        "limit": limit(10),
    },
    run=_run,
    for_guests=False,
)
