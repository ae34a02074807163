"""A YAML helper's config as a caller has it, and as Home Assistant's YAML has it."""

from typing import Any

from ...config_files import Draft
from ...config_files.definitions import KEYED, TREND, Definition
from ...model.trees import Path
from ..integrations.flow_helpers import SORT_KEYS, TYPE

BLOCK = "block"
"""The key under which a template entity shows what it shares with the others in its block."""


def config_of(definition: Definition) -> dict[str, Any]:
    """Return a helper's own keys, followed by those of its block."""
    shared = definition.shared
    return definition.options | {BLOCK: shared} if shared else definition.options


def without_type(config: dict[str, Any]) -> dict[str, Any]:
    """Leave out the keys by which a caller names a helper's type, which YAML does not have."""
    return {key: it for key, it in config.items() if key != TYPE and key not in SORT_KEYS.values()}


def split(config: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """Return a config's own keys, and those of its block."""
    return {key: it for key, it in config.items() if key != BLOCK}, config.get(BLOCK) or {}


def block_for(domain: str, slug: str | None, config: dict[str, Any]) -> dict[str, Any]:
    """Return a block that holds just one template entity, or with a slug just one trend."""
    if slug is not None:
        return {"platform": TREND, "sensors": {slug: config}}
    own, shared = split(config)
    return {**shared, domain: [own]}


def alone(definition: Definition, config: dict[str, Any]) -> Any:
    """Return the value of the helper's top-level key, if it held only this config."""
    if definition.top_key in KEYED:
        return {definition.slug: config}
    return [block_for(definition.inner[0], definition.slug, config) if definition.inner else config]


def resolved(files: Draft, definition: Definition) -> dict[str, Any]:
    """Return the helper's config with the tags of each part resolved from that part's file."""
    own: dict[str, Any] = files.resolve(definition.own.spot.file, definition.own.spot.value)
    shared = files.resolve(definition.block.spot.file, definition.shared)
    return own | {BLOCK: shared} if shared else own


def written_path(definition: Definition, path: Path) -> tuple[str, Path]:
    """Return the file, and the path in it, of a part of a helper's config."""
    if definition.shared and path[:1] == (BLOCK,):
        return definition.block.spot.file, (*definition.block.spot.path, *path[1:])
    return definition.own.spot.file, (*definition.own.spot.path, *path)
