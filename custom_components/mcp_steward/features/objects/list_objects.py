"""ha_list: listing the objects of a kind."""

from typing import Any

from ...changes.edits.requests import is_visible
from ...helpers.thread_bridge import yield_periodically
from ...kinds import kind_named
from ...kinds.base import Item
from ...model.arguments import Arg, limit
from ...model.errors import Code, StewardError
from ...model.near import words
from ...model.replies import Page
from ...model.values import drop_empty, encode
from ..base import Call, Tool
from ..exposure import EXPOSURE_ARGUMENTS, by_exposure
from ..unlisted import UNLISTED_ARGUMENTS, left_out, unlisted
from .arguments import KIND, KINDS_IN_WORDS


def _line(item: Item) -> dict[str, Any]:
    entity_id = item.entity_id if item.entity_id != item.id else None
    return drop_empty(id=item.id, name=item.name, entity_id=entity_id, **item.facts, file=item.file)


def _has_words(line: dict[str, Any], wanted: set[str]) -> bool:
    have = words(encode(line).decode())
    return all(
        any(it == word or (len(word) > 2 and it.startswith(word)) for it in have) for word in wanted
    )


async def _run(call: Call) -> Page:
    kind, workspace, scope = kind_named(call.arguments["kind"]), call.workspace(), call.scope
    if call.arguments.keys() & {"start", "end"}:
        raise StewardError(
            Code.INVALID,
            "ha_list takes no times.",
            next="ha_get_state takes start and end for a calendar's events, and ha_get_changes for edits.",
        )
    items = [it for it in await kind.items(workspace) if is_visible(scope, it)]
    if wanted := set(words(call.arguments.get("filter", ""))):
        # Only what is shown may match. Redacting costs the most, so it is left for the few.
        items = [
            it
            async for it in yield_periodically(items)
            if _has_words(line := _line(it), wanted) and _has_words(scope.scrub(line), wanted)
        ]
    entity_ids = (it.entity_id for it in items if it.entity_id)
    if (passing := await by_exposure(workspace.hass, entity_ids, call.arguments)) is not None:
        items = [it for it in items if it.entity_id in passing]
    clutter = unlisted(call)
    listed = [it for it in items if it.entity_id not in clutter]
    return Page(
        "objects",
        [_line(it) for it in listed[call.window]],
        len(listed),
        drop_empty(unreadable=kind.problems(workspace)[:10]) | left_out(len(items) - len(listed)),
    )


TOOL = Tool(
    name="ha_list",
    title="List objects",
    description=f"List the objects of a kind, one line each. Kinds: {KINDS_IN_WORDS}.",
    arguments={
        "kind": KIND,
        "filter": Arg("string", "Words that the line must have", aliases=("query",)),
        **EXPOSURE_ARGUMENTS,
        **UNLISTED_ARGUMENTS,
        "start": Arg("string", listed=False),
        "end": Arg("string", listed=False),
        "limit": limit(50),
    },
    run=_run,
    for_guests=False,
)
