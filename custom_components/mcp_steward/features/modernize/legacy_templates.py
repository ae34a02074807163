"""Moving the entities of `platform: template`, which no longer loads, under `template:`."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import probatio

from homeassistant.exceptions import HomeAssistantError

from ...compat import lookups
from ...compat.yaml_helpers import async_validated
from ...config_files import Draft
from ...config_files.definitions import TEMPLATE, definitions
from ...config_files.includes import Spot
from ...config_files.legacy_templates import legacy_entities, modern_options, renamed_options
from ...config_files.written import Block, Written
from ...helpers.thread_bridge import run_on
from ...kinds.base import Workspace
from ...model.errors import Code, StewardError
from ...model.text import Text
from ...yamledit import (
    Document,
    Path,
    comments_kept,
    comments_lost,
    same,
    transplanted,
    with_keys_renamed,
    without_heading,
)

_NOTHING = Document.parse("")


async def obstacle(workspace: Workspace, written: Written, block: Block) -> Text | None:
    """Say why a block cannot be moved as it is, with the same entity ids."""
    hass, domain = workspace.hass, block.domain
    entities = legacy_entities(written, block)
    for slug, own in entities:
        unique_id = own.value.get("unique_id")
        known = unique_id is not None and lookups.entity_id(hass, domain, TEMPLATE, str(unique_id))
        if entity_id := known or (slug and f"{domain}.{slug}"):
            state = hass.states.get(entity_id)
            is_live = state is not None and not state.attributes.get("restored")
            if is_live or (not known and lookups.entity(hass, entity_id)):
                return Text("finding.id_in_use", entity_id=entity_id)
    try:
        configs = [
            written.files.resolve(own.file, modern_options(domain, slug, own.value))
            for slug, own in entities
        ]
        await run_on(hass.loop, async_validated(hass, TEMPLATE, [{domain: configs}]))
    except probatio.Invalid, HomeAssistantError, StewardError:
        return Text("finding.options_changed")
    return None if entities else Text("finding.options_changed")


def convert(written: Written, block: Block) -> None:
    """Move a block's entities, with their lines and comments, and remove the block."""
    files, domain = written.files, block.domain
    entities = legacy_entities(written, block)
    sources = [files.document(own.file) for _, own in entities]
    meant = [
        files.resolve(own.file, modern_options(domain, slug, own.value)) for slug, own in entities
    ]
    comments = _take_out(files, block, [own for _, own in entities])
    staged = {domain: [own.value for _, own in entities]}
    is_package = block.package_file == block.spot.file
    file = files.add_block(TEMPLATE, staged, block.spot.file if is_package else None)
    *_, start = (
        it.block.spot.path
        for it in definitions(files)
        if it.block.spot.file == file and same(it.block.spot.value, staged)
    )
    document = files.document(file)
    for index, (slug, own) in enumerate(entities):
        place = (*start, domain, index)
        document = transplanted(sources[index], own.path, comments[index], document, place)
        document = _rewritten(document, place, own.value, modern_options(domain, slug, own.value))
    if not same(files.resolve(file, document.get((*start, domain))), meant):
        message = (
            f"In {file}, an !include or !secret of {block.spot.file} would mean something else."
        )
        raise StewardError(Code.INVALID, message)
    files.write(file, document)


def _rewritten(document: Document, place: Path, old: Mapping[Any, Any], new: Any) -> Document:
    renamed = with_keys_renamed(
        document, {(*place, key): it for key, it in renamed_options(old).items()}
    )
    return comments_kept(renamed, renamed.set(place, new), lambda _: True)


def _take_out(files: Draft, block: Block, entities: list[Spot]) -> list[list[str]]:
    """Remove a block, and return the comments that go along with each of its entities."""
    spot, holder = block.spot, block.holder
    file, source = spot.file, files.document(spot.file)
    inline = [it.path for it in entities if it.file == file]
    comments = [_comments(files.document(it.file), it.path) for it in entities]
    path = holder.path
    if len(path) > 1 and files.document(holder.file).get(path[:-1]) == [holder.value]:
        path = path[:-1]
    is_included = files.overlay.is_named_by_include(file)
    files.remove_value(file, spot.path, (holder.file, path) if path or not is_included else None)
    going = Counter(it for own in comments for it in own)
    if files.read(file) is None:
        comments[0] += (Counter(comments_lost(source, _NOTHING)) - going).elements()
        return comments
    rest = files.document(file)
    for own in inline:
        rest = without_heading(source, own, rest)

    def stays(comment: str) -> bool:
        going[comment] -= 1
        return going[comment] < 0

    files.write(file, comments_kept(source, rest, stays))
    return comments


def _comments(document: Document, path: Path) -> list[str]:
    """Return the comments in an entity, and those directly above it."""
    rest = without_heading(document, path, document.delete(path)) if path else _NOTHING
    return comments_lost(document, rest)
