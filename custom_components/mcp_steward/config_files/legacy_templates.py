"""The entities of `platform: template`, which no longer loads, and their options under `template:`."""

from collections.abc import Mapping
from typing import Any

from .definitions import TEMPLATE
from .includes import Spot
from .written import Block, Written

_LISTS = {
    "alarm_control_panel": "panels",
    "binary_sensor": "sensors",
    "cover": "covers",
    "fan": "fans",
    "light": "lights",
    "sensor": "sensors",
    "switch": "switches",
    "vacuum": "vacuums",
}
"""The key that holds a block's entities by slug. A lock or a weather is a block of its own."""
_NAMES = {
    "attribute_templates": "attributes",
    "color_template": "hs",
    "entity_picture_template": "picture",
    "friendly_name": "name",
    "friendly_name_template": "name",
    "set_color": "set_hs",
    "value_template": "state",
}
"""The options whose new name is not just the old one without `_template`."""
_UNUSED = ("platform", "entity_id", "scan_interval")


def legacy_entities(written: Written, block: Block) -> list[tuple[str | None, Spot]]:
    """Return the slug and the options of each entity in a block of the template platform."""
    if block.platform != TEMPLATE:
        return []
    if (key := _LISTS.get(block.domain)) is None:
        return [(None, block.spot)]
    return list(written.named(block.spot.at(key))) if key in block.spot.value else []


def renamed_options(options: Mapping[Any, Any]) -> dict[str, str]:
    """Return the new name of each option that has one."""
    names = {key: _NAMES.get(key, str(key).removesuffix("_template")) for key in _used(options)}
    return {key: new for key, new in names.items() if new != key}


def _used(options: Mapping[Any, Any]) -> list[Any]:
    overridden = ("friendly_name",) if "friendly_name_template" in options else ()
    return [it for it in options if it not in (*_UNUSED, *overridden)]


def modern_options(domain: str, slug: str | None, options: Mapping[Any, Any]) -> dict[str, Any]:
    """Return an entity as `template:` has it. The slug gave it its id, and its name if it had no other."""
    renames = renamed_options(options)
    config = {renames.get(key, key): options[key] for key in _used(options)}
    if slug is None:
        return config
    return (
        {"default_entity_id": f"{domain}.{slug}"}
        | ({} if "name" in config else {"name": slug})
        | config
    )
