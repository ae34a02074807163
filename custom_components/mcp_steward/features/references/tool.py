"""ha_find_references: what uses a thing, or what an object uses."""

from dataclasses import replace

from ...automation.references import Reference
from ...changes.edits.missing import Existence
from ...helpers.thread_bridge import yield_periodically
from ...model.arguments import Arg, limit
from ...model.errors import Code, StewardError
from ...model.replies import Page
from ...model.values import drop_empty
from ..base import Call, Tool
from ..objects.arguments import ID
from .subjects import KINDS, entry_of, subject
from .uses import Uses


async def current_uses(call: Call) -> Uses:
    """Return the references as they are at this moment."""
    config_index = call.context.config_index
    await call.context.behaviors.refresh()
    return Uses(
        config_index,
        await config_index.catch_up(call.workspace()),
        call.scope,
        call.context.behaviors,
    )


async def _run(call: Call) -> Page:
    uses, arguments = await current_uses(call), call.arguments
    kind, name = await subject(uses, call.names, arguments["id"], arguments.get("kind"))
    existence = Existence(call.workspace(), call.scope)
    gone = kind in KINDS[:6] and not existence.has(Reference(kind, name, ()))
    facts = drop_empty(kind=kind, id=name, missing=gone or None, skipped=uses.skipped())
    if arguments["direction"] == "used_by":
        found = uses.of(kind, name)
        lines = [uses.user(it) async for it in yield_periodically(found[call.window])]
        return Page("used_by", lines, len(found), facts)
    if (entry := entry_of(uses, kind, name)) is None:
        raise StewardError(
            Code.INVALID,
            f"The {kind} {name} is not an object that names others, as an automation or helper is.",
            next="Leave out direction for what uses it.",
        )
    found = uses.within(entry)
    lines = [uses.used(it, existence) async for it in yield_periodically(found[call.window])]
    return Page("uses", lines, len(found), facts)


TOOL = Tool(
    name="ha_find_references",
    title="Find references",
    description=(
        "What uses an entity, device, area, floor, label, service or blueprint, or what an object "
        "uses, with file and line. `via` marks an indirect use."
    ),
    arguments={
        "id": replace(ID, required=True),
        "direction": Arg("string", choices=("used_by", "uses"), default="used_by"),
        "kind": Arg("string", choices=KINDS, listed=False),
        "limit": limit(30, 500),
    },
    run=_run,
    for_guests=False,
)
