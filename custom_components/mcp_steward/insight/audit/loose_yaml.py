"""The YAML that belongs to no kind of object, such as template sensors."""

from typing import Any

from ...graph.library import Entry
from ...graph.references import references
from ...home.hop import paced
from ...kinds.base import Item, Workspace
from ...model.errors import StewardError

_OWNED = ("automation", "script", "scene", "group")


async def loose_entries(workspace: Workspace, unread: list[str]) -> list[Entry]:
    """Return an entry for each file of the configuration, with what its loose parts name."""
    files = workspace.files
    owned = {id(it.data) for domain in _OWNED for it in files.objects(domain)}

    def rest(value: Any) -> Any:
        if id(value) in owned:
            return None
        if isinstance(value, dict):
            return {key: rest(it) for key, it in value.items()}
        return [rest(it) for it in value] if isinstance(value, list) else value

    entries = []
    async for file in paced(sorted(files.loaded())):
        try:
            data = files.document(file).data
        except StewardError as err:
            unread.append(str(err))
        else:
            found = tuple([it async for it in paced(references(rest(data)))])
            entries.append(Entry("file", Item(id=file, name=file, config=data, file=file), found))
    return entries
