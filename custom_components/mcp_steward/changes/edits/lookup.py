"""Finding the object that a caller means."""

from dataclasses import replace

from ...home.hop import paced
from ...kinds.base import Item, Kind, Workspace
from ...model.errors import Code, StewardError
from ...model.near import nearest, words
from ...model.values import digest
from ...policy.shown import redacted
from ...policy.view import View


def is_visible(view: View, item: Item) -> bool:
    """Tell whether the object exists for the caller."""
    return item.entity_id not in view.hidden and (
        item.device_id is None or view.sees_device(item.device_id)
    )


def hash_of(view: View, config: object) -> str:
    """Hash a config as it is shown. Hashing a PIN in it would let a caller work the PIN out."""
    return digest(redacted(view, config))


async def find(kind: Kind, workspace: Workspace, view: View, text: str) -> Item:
    """Resolve an id, an entity id or an unambiguous name."""
    item = await _find(kind, workspace, view, text)
    if item.entity_id and item.facts.get("editable") is False and item.file is None:
        # Such a config is made from the entity's attributes, in which no tag is left.
        return replace(item, config=view.redactor.mask_attributes(item.entity_id, item.config))
    return item


async def _find(kind: Kind, workspace: Workspace, view: View, text: str) -> Item:
    if (item := await kind.get(workspace, text)) and is_visible(view, item):
        return item
    items = [it for it in await kind.items(workspace) if is_visible(view, it)]
    wanted = words(text)
    named = [
        it
        async for it in paced(items)
        if wanted
        and wanted in (words(view.redactor.text(it.name)), words(it.id), words(it.entity_id or ""))
    ]
    if len(named) == 1:
        return await kind.get(workspace, named[0].id) or named[0]
    if named:
        raise StewardError(
            Code.AMBIGUOUS,
            f"'{text}' names more than one {kind.name}; use its id.",
            candidates=[it.id for it in named[:10]],
        )
    spellings = {
        name.lower(): it.id
        async for it in paced(items)
        for name in (view.redactor.text(it.name), it.entity_id, it.id)
        if name
    }
    near = list(dict.fromkeys(spellings[it] for it in nearest(text, spellings)))
    raise StewardError(
        Code.NOT_FOUND,
        f"No {kind.name} '{text[:200]}'.",
        did_you_mean=near,
        unreadable=kind.problems(workspace)[:5],
    )
