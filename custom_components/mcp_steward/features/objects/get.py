"""ha_get."""

from dataclasses import replace
from typing import Any

from ...changes.edits.compose import resolve
from ...changes.edits.requests import find
from ...helpers.thread_bridge import compute
from ...kinds import kind_named
from ...kinds.base import Reporting
from ...model.arguments import Arg
from ...model.replies import Clean
from ...model.trees import at
from ...model.values import digest, drop_empty, encode, truncate
from ...policy.scope import CallerScope
from ...policy.shown import redacted_in_steps
from ..base import Call, Tool
from .arguments import ID, KIND

_WHOLE_REPORT_BYTES = 6000


async def _visible(scope: CallerScope, config: Any) -> Any:
    return await compute(scope.scrub, config) if scope.hidden else config


def _part(name: str, part: Any) -> dict[str, Any]:
    """Answer with a part of a report, or with the sizes of what is in a large one."""
    if not isinstance(part, (dict, list)) or len(encode(part)) <= _WHOLE_REPORT_BYTES:
        return {name: Clean(part)}
    inside = part.items() if isinstance(part, dict) else enumerate(part)
    sizes = [f"{key}: {len(encode(it))} bytes" for key, it in inside]
    return {"outline": Clean(truncate(sizes, 100)), "next": "Add one of these to the path."}


async def _run(call: Call) -> dict[str, Any]:
    kind, scope = kind_named(call.arguments["kind"]), call.scope
    workspace = call.workspace()
    item = await find(kind, workspace, scope, call.arguments["id"])
    name, _, rest = call.arguments.get("path", "").lstrip("/").partition("/")
    if isinstance(kind, Reporting) and name in kind.reports:
        report = await compute(scope.scrub, await kind.report(workspace, item, name))
        return {"id": item.id} | _part(name, at(report, resolve(report, rest)))
    whole = await redacted_in_steps(scope, item.config)
    shown = await _visible(scope, whole)
    reply = drop_empty(
        id=item.id,
        name=None
        if item.name == item.id or item.name in item.config.values()
        else item.name or None,
        entity_id=item.entity_id,
        hash=Clean(await compute(digest, whole)),
        file=item.file,
        line=item.line,
        **item.facts,
    )
    if "path" in call.arguments:
        if item.tree is not None and call.arguments["path"].strip("/") not in ("", "text"):
            shown = await _visible(scope, await redacted_in_steps(scope, item.tree))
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
    # The system's reports are shared between all who wait for them, which a queue would prevent.
    expensive=lambda arguments: kind_named(arguments["kind"]).name != "system",
)
