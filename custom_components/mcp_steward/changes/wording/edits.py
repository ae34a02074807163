"""Words for edits of any kind of object."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
import logging
from textwrap import shorten
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.util import slugify

from ...automation.behavior import Behavior
from ...automation.parser import parse_automation, parse_call, parse_scene, parse_script
from ...kinds.base import Edit, Item
from ...kinds.files.file import File
from ...kinds.files.texts import TEXT
from ...model.story import How, Line, Story
from ...model.text import ENGLISH, Text
from ...model.values import REGISTRY_ID, encode
from ...policy.scope import CallerScope
from ...policy.shown import redacted
from ...yamledit import differences, same
from ..edits.diff import abridged, edit_diff, is_text, title_of
from ..edits.effects import verb
from .behaviors import behavior_lines
from .calls import call_words
from .diff import diff_lines
from .names import Names, first_few, spaced, word

_LOGGER = logging.getLogger(__name__)
_PARSERS = {"automation": parse_automation, "script": parse_script, "scene": parse_scene}
_BEHAVIOR_KEYS = frozenset(
    {"trigger", "triggers", "condition", "conditions", "action", "actions", "sequence", "entities"}
)
_NAME_KEYS = ("alias", "name", "title", "summary", "heading")
_LARGE_BYTES = 50_000
_SWITCH = "automation_switch"


def edit_story(
    scope: CallerScope,
    edits: Sequence[Edit],
    comments: Sequence[str] = (),
    undoes: str | None = None,
    carried: Container[tuple[str, str]] = (),
) -> Story:
    """Describe edits for the owner.

    `comments` are those that they remove from files, and `carried` the objects that only follow an
    entity to its new id.
    """
    told = [_tell_or_name(scope, it) for it in edits]
    for at, (edit, own) in enumerate(zip(edits, told, strict=True)):
        if (edit.kind, edit.id) in carried:
            told[at] = replace(
                own, lines=[Line(How.DOES, Text("line.follows"), own.lines[0].about)]
            )
    about = {edit.id: own.lines[0].about for edit, own in zip(edits, told, strict=True)}
    title: str = Text("list.and", items=first_few([it.title for it in told], 2))
    lines = [line for it in told for line in it.lines]
    diffs = [it.diff for it in told]
    if comments:
        lines.append(Line(How.REMOVED, Text("line.comments", count=len(comments))))
        diffs += ["=== #", *(f"- {it}" for it in comments)]
    return Story(
        Text("title.undo", title=title) if undoes else title,
        lines,
        "\n".join(diffs),
        {title_of(edit): it.title for edit, it in zip(edits, told, strict=True)},
        about | {slugify(it): it for it in about.values()},
    )


def operation_story(
    scope: CallerScope, operation: str, kind: str, item: Item | None, data: Mapping[str, Any]
) -> Story:
    """Describe an operation that is neither an edit nor a service call."""
    names, sort = Names(scope.registries), word("kind", kind)
    subject = (
        Text("title.object", kind=sort, name=item.name) if item else Text("title.kind", kind=sort)
    )
    if ENGLISH.knows(f"operation.{operation}"):
        title = Text(f"operation.{operation}", object=subject)
    else:
        title = Text("operation.other", operation=spaced(operation), object=subject)
    return Story(title, _given(names, redacted(scope, dict(data))))


def answers_story(
    names: Names, sort: str, domain: str, entry: ConfigEntry | None, answers: Mapping[str, Any]
) -> Story:
    """Describe a step in an integration's dialog. Its answers must be redacted."""
    name = entry.title if entry else names.domain(domain)
    key = "title.repair" if sort == "repair" else "title.options" if entry else "title.set_up"
    return Story(Text(key, name=name), _given(names, answers))


def _given(names: Names, values: Mapping[str, Any]) -> list[Line]:
    pairs = (names.pair(word("field", key), it, key) for key, it in values.items())
    return [Line(How.DOES, it) for it in pairs]


def object_title(verb_name: str, kind: str, name: str) -> str:
    """Word what is done to an object, such as "change the automation “Bedtime lamp”"."""
    return Text(f"title.{verb_name}", kind=word("kind", kind), name=name)


def name_of(names: Names, kind: str, object_id: str, *configs: Any) -> str:
    """Return an object's name: from the first config that has one, or else from the home."""
    if kind in ("entity", "device") and (name := names.find(object_id)):
        return name
    for config in (it for it in configs if isinstance(it, Mapping)):
        if kind == "note" and is_text(config):
            return shorten(config[TEXT], 50, placeholder="…")
        for key in _NAME_KEYS:
            if isinstance(config.get(key), str) and config[key]:
                return " ".join(config[key].split())[:100]
    if kind in ("area", "floor", "label"):
        return names.place(kind, object_id)
    if name := names.find(object_id) or names.find(f"{kind}.{object_id}"):
        return name
    is_code = object_id.isdecimal() or REGISTRY_ID.fullmatch(object_id)
    return Text("name.unnamed") if is_code else object_id


def _tell_or_name(scope: CallerScope, edit: Edit) -> Story:
    """Describe an edit, or only name its object if that fails.

    A hand-written config can have any shape, and must not keep an edit from running.
    """
    try:
        return _tell(scope, edit)
    except (AttributeError, LookupError, TypeError, ValueError) as err:
        _LOGGER.debug("Could not word an edit of a %s: %s", edit.kind, type(err).__name__)
        name = name_of(Names(scope.registries), edit.kind, edit.id)
        line = Line(How.CHANGED, Text("line.details"), name)
        return Story(object_title(verb(edit), edit.kind, name), [line], edit_diff(scope, edit))


def _tell(scope: CallerScope, edit: Edit) -> Story:
    names, sides = Names(scope.registries), (edit.before, edit.after)
    if edit.kind not in _PARSERS and len(encode(sides)) > _LARGE_BYTES:
        sides = abridged(*sides)
    before, after = (redacted(scope, it) for it in sides)
    name = name_of(names, edit.kind, edit.id, before, after)
    if edit.kind == _SWITCH and after:
        title = object_title("turn_on" if after["enabled"] else "turn_off", "automation", name)
        how, key = (How.ADDED, "line.on") if after["enabled"] else (How.REMOVED, "line.off")
        lines = [Line(how, Text(key))]
    else:
        title = object_title(verb(edit), edit.kind, name)
        lines = list(_lines(names, edit, before, after))
    if before is None or after is None:
        how, key = (
            (How.ADDED, "line.created") if after is not None else (How.REMOVED, "line.deleted")
        )
        lines.insert(0, Line(how, Text(key)))
    heading = f"{name} ({edit.file})" if edit.file not in (None, name) else name
    return Story(
        title,
        [replace(it, about=name) for it in lines or [Line(How.CHANGED, Text("line.details"))]],
        "\n".join([f"=== {heading}", *diff_lines(names, before, after)]),
    )


def _lines(names: Names, edit: Edit, before: Any, after: Any) -> Iterator[Line]:
    if edit.moved_from:
        yield Line(How.CHANGED, Text("line.file", old=edit.moved_from, new=edit.file))
    if is_text(before) or is_text(after):
        if after and edit.kind != File.name:
            yield Line(How.ADDED, Text("line.text", text=names.value(after[TEXT])))
        else:
            yield from _text_lines(before, after)
        return
    if edit.kind in _PARSERS:
        lines = behavior_lines(names, *(_behavior(edit.kind, it) for it in (before, after)))
        yield from lines
        parts = [_part(it, behavior=True) for it in (before, after)]
        if not lines and all(parts) and not same(*parts):
            yield Line(How.CHANGED, Text("line.details"))
        before, after = (_part(it, behavior=False) for it in (before, after))
    if isinstance(after, dict) and before is None:
        given = {key: it for key, it in after.items() if key not in ("id", *_NAME_KEYS)}
        yield from _field_lines(names, {}, given, ())
    elif isinstance(before, dict) and isinstance(after, dict):
        yield from _field_lines(names, before, after, ())


def _behavior(kind: str, config: Any) -> Behavior | None:
    return _PARSERS[kind](config) if isinstance(config, Mapping) else None


def _part(config: Any, *, behavior: bool) -> dict[Any, Any] | None:
    """Return the keys that say what an automation does, or the others."""
    if not isinstance(config, Mapping):
        return None
    return {key: it for key, it in config.items() if (key in _BEHAVIOR_KEYS) == behavior}


def _text_lines(before: Any, after: Any) -> Iterator[Line]:
    if not (before and after):
        return
    spans = differences(before[TEXT].splitlines(), after[TEXT].splitlines())
    if added := sum(it[3] - it[2] for it in spans):
        yield Line(How.ADDED, Text("line.lines_added", count=added))
    if removed := sum(it[1] - it[0] for it in spans):
        yield Line(How.REMOVED, Text("line.lines_removed", count=removed))


def _is_unset(value: Any) -> bool:
    return value in (None, "", [], {})


def _field_lines(
    names: Names, old: Mapping[Any, Any], new: Mapping[Any, Any], path: tuple[str, ...]
) -> Iterator[Line]:
    """Say which fields differ, going down into those that hold others."""
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if same(was, now) or (_is_unset(was) and _is_unset(now)):
            continue
        inner = (*path, word("field", key))
        field = Text("list.path", items=inner[-3:])
        if all(isinstance(it, dict | None) for it in (was, now)):
            yield from _field_lines(names, was or {}, now or {}, inner)
        elif all(isinstance(it, list | None) for it in (was, now)):
            yield from _list_lines(names, key, was or [], now or [], inner)
        elif key == "entity_id" and not path and was and now:
            yield Line(How.CHANGED, Text("line.new_id", old_id=str(was), new_id=str(now)))
        elif _is_unset(was):
            yield Line(How.ADDED, Text("line.set", field=field, new=names.value(now, key)))
        elif _is_unset(now):
            yield Line(How.REMOVED, Text("line.unset", field=field, old=names.value(was, key)))
        elif (words := names.value(was, key)) == names.value(now, key):
            yield Line(How.CHANGED, Text("line.field_details", field=field))
        else:
            text = Text("line.field", field=field, old=words, new=names.value(now, key))
            yield Line(How.CHANGED, text)


def _list_lines(
    names: Names, key: Any, old: list[Any], new: list[Any], path: tuple[str, ...]
) -> Iterator[Line]:
    field = Text("list.path", items=path[-3:])
    marks = [list(map(encode, it)) for it in (old, new)]
    if sorted(marks[0]) == sorted(marks[1]):
        yield Line(How.CHANGED, Text("line.reordered", field=field))
        return
    for start, end, new_start, new_end in differences(*marks):
        gone, come = old[start:end], new[new_start:new_end]
        if len(gone) == len(come) and all(isinstance(it, dict) for it in (*gone, *come)):
            for was, now in zip(gone, come, strict=True):
                yield from _field_lines(names, was, now, (*path[:-1], _item(names, key, was)))
            continue
        for how, items in ((How.ADDED, come), (How.REMOVED, gone)):
            if items:
                words = [_item(names, key, it) for it in items]
                yield Line(how, Text(f"line.items_{how}", field=field, items=words))


def _item(names: Names, key: Any, item: Any) -> str:
    """Name an item of a list, such as a card, by whatever tells it from the others."""
    if not isinstance(item, dict):
        return names.value(item, key)
    if isinstance(service := item.get("action", item.get("service")), str) and "." in service:
        return call_words(names, parse_call(item))
    for own in (*_NAME_KEYS, "entity", "entity_id", "path"):
        if isinstance(item.get(own), str) and item[own]:
            return names.value(item[own], own)
    return spaced(item["type"]) if "type" in item else Text("name.item")
