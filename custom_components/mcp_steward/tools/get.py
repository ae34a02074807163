"""ha_get."""

from dataclasses import replace
from typing import Any

from ..changes.edits.lookup import find
from ..changes.edits.pointers import resolve
from ..kinds import kind_named
from ..model.arguments import Arg
from ..model.replies import Clean
from ..model.trees import at
from ..model.values import digest, present
from ..policy.shown import redacted
from .base import Call, Tool
from .objects import ID, KIND


async def _run(call: Call) -> dict[str, Any]:
    kind, view = kind_named(call.arguments["kind"]), call.view
    item = await find(kind, call.workspace(), view, call.arguments["id"])
    whole = redacted(view, item.config)
    shown = view.scrub(whole) if view.hidden else whole
    reply = present(
        id=item.id,
        entity_id=item.entity_id,
        hash=Clean(digest(whole)),
        file=item.file,
        line=item.line,
        **item.facts,
    )
    if "path" in call.arguments:
        return reply | {
            "config": Clean(at(shown, resolve(shown, call.arguments["path"], kind.synonyms)))
        }
    if (outline := kind.outline(replace(item, config=shown))) is not None:
        return reply | {
            "outline": Clean(outline),
            "next": "Read a part with path, or all of it with path '/'.",
        }
    return reply | {"config": Clean(shown)}


TOOL = Tool(
    name="ha_get",
    title="Read an object",
    description="An object's config or a part of it, with its hash, file and line.",
    arguments={
        "kind": KIND,
        "id": replace(ID, required=True),
        "path": Arg("string", "Such as /actions/0 or /views/[path=office]"),
    },
    run=_run,
    for_guests=False,
)
