"""Words for a change that has only its English summary, as those stored by 1.0.0 do."""

import re
from typing import Any

from ...automation.behavior import Call
from ...compat import lookups
from ...model.effects import Effect, Fate
from ...model.story import How, Story
from ...model.text import Text
from ...model.values import ENTITY_ID
from ..rows import Change
from .calls import call_words
from .edits import name_of, object_title
from .names import Names
from .stored import reach

_CALL = re.compile(r"(\w+\.\w+)(?: on ([^{]+?))?(?: (\{.*))?", re.DOTALL)
_EDIT = re.compile(r"(create|change|delete|move) (\w+) (.+)")
_MORE = re.compile(r"\+(\d+) more")
_REASON = re.compile(
    rf"(?:({'|'.join(Fate)}): )?(.+?)(?: on (\w+\.\w+))?(?: \(through (.+?)\))?: (.+)", re.DOTALL
)
_UNDO = "undo: "


def story_from_summary(names: Names, change: Change) -> dict[str, Any]:
    """Return as much of a story's stored form as the summary and the reasons tell."""
    title = _title(names, change.summary.removeprefix(_UNDO))
    return {
        "title": Text("title.undo", title=title) if change.summary.startswith(_UNDO) else title,
        "reaches": [_reach(names, it, title) for it in change.asks],
        "diff": change.diff,
    }


def _title(names: Names, summary: str) -> str:
    if call := _CALL.fullmatch(summary):
        targets = {"entity_id": ENTITY_ID.findall(call[2] or "")}
        words = call_words(names, Call(call[1], targets))
        more = " ".join(filter(None, [(it := _MORE.search(call[2] or "")) and it[0], call[3]]))
        return Text("call.with", call=words, fields=more) if more else words
    parts = [_edit(names, it) for it in summary.split(", ")]
    if all(parts):
        return Text("list.and", items=parts)
    return ENTITY_ID.sub(lambda it: names.find(it[0]) or it[0], summary)


def _edit(names: Names, part: str) -> str | None:
    if more := _MORE.fullmatch(part):
        return Text("name.others", count=int(more[1]))
    if not (edit := _EDIT.fullmatch(part)):
        return None
    verb, kind, object_id = edit.groups()
    platform = "homeassistant" if kind == "scene" else kind
    entity_id = lookups.entity_id(names.registries.hass, kind, platform, object_id)
    name = (entity_id and names.find(entity_id)) or name_of(names, kind, object_id)
    return object_title("change" if verb == "move" else verb, kind, name)


def _reach(names: Names, reason: str, title: str) -> Any:
    if not (found := _REASON.fullmatch(reason)):
        return How.DOES, title, reason, ()
    fate, action, entity_id, via, why = found.groups()
    route = tuple(via.split(" > ")) if via else ()
    effect = Effect(
        action=action, entity_id=entity_id, via=route, fate=Fate(fate) if fate else None
    )
    return reach(names, effect, why, Story(title))
