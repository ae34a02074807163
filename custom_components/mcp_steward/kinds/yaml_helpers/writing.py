"""Staging a YAML helper's change in the files."""

from dataclasses import replace
from itertools import count
from typing import Any

from ...compat import lookups
from ...config_files import Draft
from ...config_files.definitions import (
    BLOCK_KEYS,
    BLUEPRINT,
    KEYED,
    PLATFORMS,
    TEMPLATE,
    TREND,
    Declared,
    Definition,
    Written,
    definitions,
)
from ...model.errors import Code, StewardError
from ...model.near import unknown
from ...model.trees import at
from ...model.values import as_list
from ...yamledit import Tagged, comments_lost, same, transplanted, without_heading
from ..base import Edit, Workspace
from ..files.judging import differing
from ..integrations.flow_helpers import SORT_KEYS, TYPE
from .configs import BLOCK, block_for, config_of, split
from .identity import wanted_id

_WITHOUT_UNIQUE_ID = ("random", "threshold")
_NAMING_KEYS = (
    *("name", "friendly_name", "unique_id", "default_entity_id", "platform", "tariffs"),
    *(BLOCK, BLUEPRINT, TYPE, *SORT_KEYS.values()),
)


def has_unique_ids(integration: str) -> bool:
    """Tell whether an integration's YAML takes a `unique_id`."""
    return integration not in _WITHOUT_UNIQUE_ID


def completed(workspace: Workspace, integration: str, entity_id: str, config: Any) -> Any:
    """Add to a new helper's config what gives it the entity id, and lets it keep that id."""
    domain, _, object_id = entity_id.partition(".")
    if integration == TREND:
        config = {"friendly_name" if key == "name" else key: it for key, it in config.items()}
    elif integration in PLATFORMS:
        config = {"platform": integration} | config
    elif integration == TEMPLATE and BLUEPRINT not in config:
        by_name = wanted_id(Declared(domain=domain, name=str(config.get("name") or "")))
        if by_name != entity_id:
            config = config | {"default_entity_id": entity_id}
    is_moved = ("helper", entity_id) in workspace.planned
    if "unique_id" in config or is_moved or not has_unique_ids(integration):
        return config
    written = {str(it.own.spot.value.get("unique_id")) for it in definitions(workspace.files)}

    def is_free(unique_id: str) -> bool:
        key = domain, integration, unique_id
        known = lookups.entity_id(workspace.hass, *key) or getattr(
            lookups.deleted_entity(workspace.hass, *key), "entity_id", entity_id
        )
        return unique_id not in written and known == entity_id

    candidates = (object_id if it == 1 else f"{object_id}_{it}" for it in count(1))
    return config | {"unique_id": next(filter(is_free, candidates))}


def add(files: Draft, kept: dict[str, Any], config: dict[str, Any], file: str | None) -> Written:
    """Write a helper. `kept` has its top-level key, its domain and its slug."""
    top_key, domain, slug = kept["top_key"], str(kept.get("domain")), kept.get("slug")
    is_template = top_key == TEMPLATE and BLUEPRINT not in config
    _check_block(config, is_allowed=is_template)
    if top_key in KEYED:
        file = files.add(top_key, str(slug), config, file).file
    elif kept.get("shares_block"):
        file = _rejoin(files, domain, config, file)
    else:
        block = block_for(domain, slug, config) if is_template or slug else config
        file = files.add_block(top_key, block, file)
    return _arrived(files, file, top_key, slug, config).own


def _rejoin(files: Draft, domain: str, config: dict[str, Any], file: str | None) -> str:
    """Put a template entity back in its block, since a copy of that would run its actions twice."""
    own, shared = split(config)
    for it in definitions(files):
        block = it.block.spot
        entities = block.value.get(domain, [])
        if block.file == file and same(it.shared, shared) and not isinstance(entities, Tagged):
            files.set_value(file, (*block.path, domain), [*as_list(entities), own])
            return file
    raise StewardError(Code.CONFLICT, f"Its block in {file} has changed since.")


def changes_options_only(edit: Edit) -> bool:
    """Tell whether an edit bears neither on the helper's entity ids nor on its block."""
    if None in (edit.before, edit.after):
        return False
    # Without a name, some are named after their source.
    naming = () if "name" in edit.before else ("source", "type", "attribute")
    return set(differing(edit.before, edit.after)).isdisjoint((*_NAMING_KEYS, *naming))


def update_options(files: Draft, definition: Definition, edit: Edit) -> bool:
    """Make an edit that changes only options, unless the definition has moved.

    Tells whether it was made.
    """
    file, path = definition.own.place
    written = at(files.document(file).data, path)
    if is_there := written == split(edit.before)[0]:
        _set_own(files, definition, written, split(edit.after)[0])
    return bool(is_there)


def _set_own(files: Draft, definition: Definition, old: Any, new: dict[str, Any]) -> None:
    """Write a helper's own keys. Their order means nothing, so each stays where it is written."""
    files.set_value(*definition.own.place, {key: new[key] for key in old if key in new} | new)


def update(files: Draft, definition: Definition, config: dict[str, Any]) -> None:
    """Change a helper's own lines, and its block's where the config differs there."""
    _check_block(config, is_allowed=definition.integration == TEMPLATE and bool(definition.inner))
    own, shared = split(config)
    _set_own(files, definition, definition.own.spot.value, own)
    if not same(shared, definition.shared):
        file, path = definition.block.place
        old = files.document(file).get(path)
        stays = {key: it for key, it in old.items() if key in shared or key not in BLOCK_KEYS}
        files.set_value(file, path, stays | shared)


def remove(files: Draft, definition: Definition) -> None:
    """Remove a helper, with its block if it was the last in it."""
    mates = [it for it in definitions(files) if it.block.place == definition.block.place]
    is_inline = definition.own.spot.file == definition.block.spot.file
    if len(mates) > 1 or not is_inline:
        last = sum(it.inner[0] == definition.inner[0] for it in mates) == 1
        key = definition.block.spot.at(definition.inner[0])
        if last and is_inline and isinstance(key.value, list):
            _remove(files, replace(definition.own, spot=key, holder=key))
        else:
            _remove(files, definition.own)
    if len(mates) == 1:
        _remove(files, definition.block)


def move(files: Draft, definition: Definition, file: str) -> Written:
    """Move a helper with its comments. Those that share its triggers or variables go with it."""
    key, block, own = definition.top_key, definition.block, definition.own
    if key in KEYED:
        moved = files.move(files.find(key, definition.slug)[0], file)
        return _arrived(files, moved.file, key, definition.slug, config_of(definition)).own
    mates = [it for it in definitions(files) if it.block.place == block.place]
    is_inline = all(it.own.spot.file == block.spot.file for it in mates)
    if definition.shared and not is_inline:
        message = f"Its block in {block.spot.file} includes its entities. Move it as text."
        raise StewardError(Code.INVALID, message)
    is_whole = is_inline and bool(definition.shared or len(mates) == 1)
    if is_whole:
        source, value = block, block.spot.value
        _remove(files, block)
    else:
        source, value = own, own.spot.value
        if definition.inner:
            value = block_for(definition.inner[0], definition.slug, value)
        remove(files, definition)
    was_in, path = source.place
    file = files.add_block(key, value, file)
    if not same(files.resolve(was_in, value), files.resolve(file, value)):
        message = f"In {file}, its !include or !secret would stand for something else."
        raise StewardError(Code.INVALID, message, file=file)
    new = _arrived(files, file, key, definition.slug, config_of(definition))
    rest = without_heading(source.document, path, files.document(was_in))
    if files.read(was_in) is not None:
        files.write(was_in, rest)
    comments, place = (
        comments_lost(source.document, rest),
        (new.block if is_whole else new.own).spot.path,
    )
    files.write(file, transplanted(source.document, path, comments, files.document(file), place))
    return new.own


def _arrived(files: Draft, file: str, top_key: str, slug: str | None, config: Any) -> Definition:
    """Return the definition of the helper that was just written: the last one that matches."""
    for it in reversed(definitions(files)):
        is_there = (it.own.spot.file, it.top_key, it.slug) == (file, top_key, slug)
        if is_there and same(config_of(it), config):
            return it
    raise StewardError(Code.INVALID, f"Home Assistant would not load this helper from {file}.")


def _remove(files: Draft, written: Written) -> None:
    holder = (written.holder.file, written.holder.path) if written.holder else None
    files.remove_value(*written.place, holder)


def _check_block(config: dict[str, Any], *, is_allowed: bool) -> None:
    if BLOCK not in config:
        return
    if not is_allowed or not isinstance(config[BLOCK], dict):
        raise StewardError(
            Code.INVALID, f"`{BLOCK}` is a mapping, and only for a template without a blueprint."
        )
    for key in config[BLOCK]:
        if key not in BLOCK_KEYS:
            raise unknown(f"key of a {BLOCK}", str(key), BLOCK_KEYS)
