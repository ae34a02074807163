"""Changing ids in YAML text letter by letter, so that quotes, anchors and comments all stay.

Each spelling of an old id gets a number. Parsing that text shows in which value each one ends up,
and the wanted data then tells whether it changes.
"""

import asyncio
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from itertools import count
import re
from typing import Any

from ...config_files import Draft
from ...config_files.access import is_yaml
from ...yamledit import Document, YamlEditError, with_repeats_marked, without_marks

_MARK = re.compile("\ue000(\\d+)\ue001([\\w.]+)\ue002")


def respelt(document: Document, wanted: Any, ids: Mapping[str, str]) -> Document:
    """Return the document with the wanted data, of which most differs only by these ids."""
    numbers, wanted = count(), _as_written(document.data, wanted, ids)
    marked = _each(document.text, ids, lambda it: f"\ue000{next(numbers)}\ue001{it}\ue002")
    votes: dict[str, bool] = {}
    for number, changes in _votes(Document.parse(marked).data, wanted, ids):
        # Through an alias, one spelling stands in several places.
        votes[number] = changes and votes.get(number, True)
    text = _MARK.sub(lambda it: ids[it[2]] if votes.get(it[1]) else it[2], marked)
    return Document.parse(text).set((), wanted)


def _each(text: str, ids: Collection[str], change: Callable[[str], str]) -> str:
    """Change each whole spelling of the ids, in a time that does not grow with their number."""
    starts = sorted({re.escape("".join(it.partition(".")[:2])) for it in ids})
    # Looking behind only after a match makes the search many times quicker.
    spelling = re.compile("|".join(rf"{it}(?<!\w{it})\w*" for it in starts))
    return spelling.sub(lambda it: change(it[0]) if it[0] in ids else it[0], text)


def _as_written(old: Any, new: Any, ids: Mapping[str, str]) -> Any:
    """Return the new data in the old data's form.

    Keys that swap their ids stay in their places, and a group that was a bare list stays one.
    """
    if old is new:
        return new
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [_as_written(*pair, ids) for pair in zip(old, new, strict=True)]
    if not isinstance(new, dict):
        return new
    if isinstance(old, dict):
        renamed = {ids.get(key, key): it for key, it in old.items()}
        if renamed.keys() == old.keys() == new.keys() and not ids.keys().isdisjoint(old):
            return {key: _as_written(it, new[key], ids) for key, it in renamed.items()}
        return {key: _as_written(old.get(key), it, ids) for key, it in new.items()}
    return new["entities"] if isinstance(old, (list, str)) and list(new) == ["entities"] else new


def _votes(marked: Any, wanted: Any, ids: Mapping[str, str]) -> Iterator[tuple[str, bool]]:
    if isinstance(marked, str):
        if "\ue000" not in marked:
            return
        parts = _MARK.split(marked)
        either = (f"(?:({re.escape(ids[it])})|{re.escape(it)})" for it in parts[2::3])
        between = zip(map(re.escape, parts[::3]), (*either, ""), strict=True)
        found = re.fullmatch("".join(map("".join, between)), str(wanted))
        for place, number in enumerate(parts[1::3], 1):
            yield number, bool(found and found[place])
    elif isinstance(marked, (dict, list)):
        own = _parts(marked)
        others = _parts(wanted) if type(wanted) is type(marked) else []
        for place, it in enumerate(own):
            yield from _votes(it, others[place] if len(others) == len(own) else None, ids)


def _parts(value: Any) -> list[Any]:
    return [*value, *value.values()] if isinstance(value, dict) else list(value)


def _without(text: str, ids: Mapping[str, str]) -> str:
    return _each(text, {*ids, *ids.values()}, lambda _: "")


async def rewrite_ids(files: Draft, ids: Mapping[str, str]) -> None:
    """Make the staged edits again in the text as it was, where they changed more than the ids."""
    for change in files.changes():
        if ids and is_yaml(change.file):
            old, new = (it.document(change.file) for it in (files.unedited(), files))
            if _without(old.text, ids) == _without(new.text, ids):
                continue
            # The staged text is right too, if less like the old one.
            with suppress(YamlEditError):
                files.write(change.file, await asyncio.to_thread(_respelt_whole, old, new, ids))


def _respelt_whole(old: Document, new: Document, ids: Mapping[str, str]) -> Document:
    """Change the ids in a whole file, including both copies of a script that it defines twice."""
    wanted = with_repeats_marked(new).data
    return without_marks(respelt(with_repeats_marked(old), wanted, ids))
