"""The YAML files that Home Assistant does not load, such as a dashboard without an entry."""

import asyncio
from collections.abc import Collection

from ...graph.library import Entry, Library
from ...graph.outskirts import FILE
from ...home.hop import compute, paced
from ...home.sources.access import SOURCE_ROOT, candidates, is_under, is_yaml
from ...kinds.base import Item, Workspace
from ...kinds.files.texts import Configuration, data_of, read
from ...model.errors import StewardError
from .uses import Use


async def unloaded_uses(library: Library, workspace: Workspace, ids: Collection[str]) -> list[Use]:
    """Return where such files name some entities. Only files open to the caller are read."""
    workspace = workspace.fresh()
    files, sources, configuration = workspace.files, workspace.sources, Configuration(workspace)
    searched = files.loaded()
    for entry in library.entries.values():
        if entry.item.file and entry.kind in ("dashboard", "blueprint"):
            searched = searched | files.overlay.reached_from(entry.item.file)
    present = await asyncio.to_thread(set, candidates(sources.root, sources.access.roots()))
    uses: list[Use] = []
    async for file in paced(sorted(filter(is_yaml, (present | configuration.files) - searched))):
        if is_under(file, SOURCE_ROOT) or not configuration.is_open(file):
            continue
        try:
            text = read(workspace, file) or ""
        except StewardError:
            continue
        # `states.light['hall']` spells only the second half in one piece.
        if any(it.partition(".")[2] in text.lower() for it in ids):
            # One that does not parse is searched as a text.
            item = Item(id=file, name="", config=data_of(files, file) or text, file=file)
            entry = await compute(Entry.of, FILE, item, data=item.config)
            places = {it.path: it for it in (*entry.mentions, *entry.references) if it.id in ids}
            uses += (Use(entry, it) for it in places.values())
    return uses
