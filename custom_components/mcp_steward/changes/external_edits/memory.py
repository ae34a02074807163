"""Remembering the objects and files as they were last seen, to find what has been edited since."""

from collections.abc import Iterable, Sequence
import time
from typing import Any

import orjson

from ...compat import lookups
from ...config_files import FileChange
from ...helpers.thread_bridge import compute, yield_periodically
from ...kinds.base import Edit, Item, Kind, Workspace
from ...model.errors import StewardError
from ...model.values import encode
from ...yamledit import same
from ..edits.records import FilePatch, pack, unpack
from .pending import PendingChanges

type Seen = dict[str, Any]
"""By id: a config as JSON, which is small, or a file and a config that the file cache has anyway."""


async def _kept(config: Any, file: str | None) -> Any:
    if file:
        return file, config
    # orjson's result keeps the whole of its buffer.
    return bytes(memoryview(await compute(lambda it: encode(pack(it)), config)))


def _opened(kept: Any) -> tuple[str | None, Any]:
    return (None, unpack(orjson.loads(kept))) if isinstance(kept, bytes) else kept or (None, None)


async def seen(items: Iterable[Item]) -> Seen:
    """Return what is remembered of a kind's objects."""
    return {it.id: await _kept(it.config, it.file) async for it in yield_periodically(items)}


async def seen_again(workspace: Workspace, kind: Kind, known: Seen, ids: Iterable[str]) -> Seen:
    """Return what is remembered, with just some objects read anew."""
    now = known.copy()
    async for key in yield_periodically(ids):
        now.pop(key, None)
        if item := await kind.get(workspace, key):
            now[item.id] = await _kept(item.config, item.file)
    return now


def renames(workspace: Workspace, old: Seen, new: Seen, pending: PendingChanges) -> list[Edit]:
    """Return the entities that got another id, which would otherwise look like a deletion and a creation."""
    edits = []
    for (kind, key), former in pending.objects.items():
        if (
            former
            and former in old
            and key in new
            and (entry := lookups.entity(workspace.hass, key))
        ):
            before = _opened(old[former])[1] | {"entity_id": former}
            after = _opened(new[key])[1] | {"entity_id": key}
            edits.append(
                Edit(kind=kind, id=former, before=before, after=after, kept={"entry": entry.id})
            )
    return edits


async def edits_between(kind: str, old: Seen, new: Seen) -> list[Edit]:
    """Return the objects that came, went or changed."""
    edits = []
    differing = [key for key, it in old.items() if it != new.get(key)]
    async for key in yield_periodically(differing + [key for key in new if key not in old]):
        was_in, before = await compute(_opened, old.get(key))
        file, after = await compute(_opened, new.get(key))
        if not await compute(same, before, after):
            edits.append(Edit(kind=kind, id=key, before=before, after=after, file=file or was_in))
    return _without_shifts(edits)


def _without_shifts(edits: list[Edit]) -> list[Edit]:
    """Drop a deletion and a creation that are really one object which has moved.

    An object without an id is known by its line or its entity, and either may change by itself.
    """
    gone = {encode(it.before) for it in edits if it.file and it.after is None}
    moved = gone & {encode(it.after) for it in edits if it.file and it.before is None}
    return [
        it
        for it in edits
        if not (moved and None in (it.before, it.after) and encode(it.before or it.after) in moved)
    ]


async def absorb(known: Seen, edit: Edit) -> Edit | None:
    """Update what is remembered with our own edit.

    Returns an unnoticed edit by someone else that came before it.
    """
    file, last = await compute(_opened, known.get(edit.id))
    if edit.after is None:
        known.pop(edit.id, None)
    else:
        known[edit.id] = await _kept(edit.after, edit.file)
    if await compute(same, last, edit.before):
        return None
    return Edit(kind=edit.kind, id=edit.id, before=last, after=edit.before, file=file or edit.file)


def is_being_saved(workspace: Workspace, change: FileChange) -> bool:
    """Tell whether a file was emptied just now, as many editors do before they write."""
    path = workspace.sources.root / change.file
    return change.after == "" and abs(time.time() - path.stat().st_ctime) < 1


class Texts:
    """The last seen text of each YAML file.

    The strings are shared with the file cache, so they take no more memory.
    """

    def __init__(self) -> None:
        self.known: dict[str, str] = {}
        self.since = 0.0

    def look(
        self, workspace: Workspace, more: Iterable[str]
    ) -> tuple[dict[str, str], list[FileChange]]:
        """Return the texts as they are now, and how they differ from the known ones."""
        texts, changes = {}, []
        root = workspace.sources.root
        for file in sorted({*workspace.files.loaded(), *more, *self.known}):
            before = self.known.get(file)
            try:
                version = workspace.files.version(file)
                # One that was there all along, and is only now included, is nobody's new file.
                is_new = version and before is None and (root / file).stat().st_ctime > self.since
            except StewardError, OSError:
                if before is not None:
                    texts[file] = before
                continue
            after = version.text if version else None
            if after is not None:
                texts[file] = after
            if before != after and (before is not None or is_new):
                changes.append(FileChange(file, before, after))
        return texts, changes

    def absorb(self, workspace: Workspace, patches: Sequence[FilePatch]) -> list[FileChange]:
        """Update the texts with our own writes.

        Returns unnoticed edits by someone else that came before them.
        """
        earlier = []
        for patch in patches:
            last = self.known.pop(patch.file, None)
            now = workspace.files.read(patch.file)
            if now is not None and (last is not None or patch.file.endswith(".yaml")):
                self.known[patch.file] = now
            if last is not None and (back := patch.reverted(now)) and back.after != last:
                earlier.append(FileChange(patch.file, last, back.after))
        return earlier
