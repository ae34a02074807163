"""ha_get: reading an object's config, or a part of it."""

from dataclasses import replace
from typing import Any

from ...changes.edits.compose import resolve
from ...changes.edits.requests import find
from ...helpers.thread_bridge import compute, yield_periodically
from ...kinds import kind_named
from ...kinds.base import Reporting, Workspace
from ...model import limits
from ...model.arguments import Arg, texts
from ...model.errors import Code, StewardError
from ...model.replies import Clean, Page
from ...model.request import Request
from ...model.trees import at
from ...model.values import as_list, digest, drop_empty, encode, truncate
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


async def _run(call: Call) -> dict[str, Any] | Page:
    workspace, arguments = call.workspace(), call.arguments
    if "ids" not in arguments:
        if "id" not in arguments:
            example = {"kind": "automation", "id": "Porch light"}
            raise StewardError(Code.INVALID, "id is required.", example=example)
        return await _read(call, workspace, arguments["id"])
    kind_named(arguments["kind"])
    ids = list(dict.fromkeys([*as_list(arguments.get("id")), *arguments["ids"]]))
    objects: list[dict[str, Any]] = []
    size = 0
    async for text in yield_periodically(ids[call.offset :]):
        try:
            # A rule that keeps one id from this tool holds here too.
            call.context.policy.check_read(
                Request(call.caller, TOOL.name, {**arguments, "id": text})
            )
            objects.append(await _read(call, workspace, text))
        except StewardError as err:
            scope = replace(call.scope, said=text.lower())
            failure = call.context.policy.explain(err, scope)
            objects.append(
                {"id": scope.echo(text)} | {key: Clean(it) for key, it in failure.items()}
            )
        if (size := size + len(encode(objects[-1]))) > limits.REPLY_BYTES:
            break
    return Page("objects", objects, len(ids))


async def _read(call: Call, workspace: Workspace, text: str) -> dict[str, Any]:
    kind, scope = kind_named(call.arguments["kind"]), call.scope
    item = await find(kind, workspace, scope, text)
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
        "id": ID,
        "ids": texts("Several at once", splits_ids=True),
        "path": Arg("string", "Such as /actions/0 or /views/[path=office]"),
    },
    run=_run,
    for_guests=False,
    # The system's reports are shared between all who wait for them, which a queue would prevent.
    expensive=lambda arguments: kind_named(arguments["kind"]).name != "system",
)
