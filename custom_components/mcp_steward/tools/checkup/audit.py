"""ha_audit."""

from ...insight.audit import audit
from ...model.arguments import Arg, limit, texts
from ...model.errors import Code, StewardError
from ...model.replies import Page
from ..base import Call, Tool

_PAGE = 15
_PAGE_BYTES = 4500


async def _run(call: Call) -> Page:
    arguments = call.arguments
    if ("kind" in arguments) != ("config" in arguments):
        raise StewardError(Code.INVALID, "A draft needs both kind and config; the home, neither.")
    report = await audit(
        call.box,
        call.workspace(),
        call.view,
        arguments.get("checks", ()),
        draft=(arguments["kind"], arguments["config"]) if "kind" in arguments else None,
        fold=not arguments.get("unfold"),
    )
    room = _PAGE_BYTES if arguments["limit"] == _PAGE else float("inf")
    lines = await report.lines(call.window, room)
    return Page("findings", lines, len(report.groups), report.summary())


TOOL = Tool(
    name="ha_audit",
    title="Find what is wrong",
    description=(
        "Ranked faults of the home, or of a draft (kind + config): unknown references, broken or "
        "clashing automations, dead devices, batteries. Pass a finding's fix to ha_apply as changes."
    ),
    arguments={
        "checks": texts("Names from a reply, or all to add tidiness", aliases=("check",)),
        "kind": Arg("string"),
        "config": Arg("object"),
        "unfold": Arg("boolean", "List alike findings singly"),
        "limit": limit(_PAGE),
    },
    run=_run,
    for_guests=False,
)
