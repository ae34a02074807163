"""Finding what a piece of configuration names."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from homeassistant.const import Platform
from homeassistant.helpers.template import is_template_string

from ..model.trees import Path, along
from ..model.values import ENTITY_ID, REGISTRY_ID
from .parser import is_disabled
from .templates import names_in

ENTITY_DOMAINS = frozenset(
    {
        *Platform,
        "automation",
        "counter",
        "group",
        "person",
        "schedule",
        "script",
        "sun",
        "tag",
        "timer",
        "zone",
    }
    | {f"input_{name}" for name in ("boolean", "button", "datetime", "number", "select", "text")}
)
ENTITY_KEYS = frozenset({"entity_id", "entity", "entities", "scene", "snapshot_entities"})
SERVICE_KEYS = frozenset({"action", "service", "perform_action"})
OWN_ID_KEY = "default_entity_id"
"""Has the id that a template or MQTT entity asks for when it is first loaded."""
_PLACE_KEYS = {f"{name}_id": name for name in ("area", "floor", "label")}
# Free text, or dotted names of other things, such as `light.turned_on` or `image.jpg`.
OTHER_KEYS = frozenset(
    {"alias", "description", "name", "title", "message", "note", "example", "id", "value", "option"}
    | {
        "trigger",
        "platform",
        "condition",
        "event",
        "event_type",
        "filename",
        "url",
        "topic",
        "media_content_id",
        OWN_ID_KEY,
    }
)
# Custom cards fill in such as `this.entity_id`.
_PLACEHOLDERS = ("this.", "config.", "entity.", "variables.")
_PROSE_KEYS = frozenset({"alias", "description", "note", "example", "selector", "metadata"})


@dataclass(frozen=True, slots=True)
class Reference:
    """One mention. `maybe` is text shaped like an entity id, which could be a service too."""

    kind: str
    id: str
    path: Path


def is_switched_off(config: Any, path: Path) -> bool:
    """Tell whether a path leads into a disabled trigger, condition or step."""
    return any(map(is_disabled, along(config, path)))


def references(config: Any, path: Path = (), key: Any = None) -> Iterator[Reference]:
    """Yield the entities, devices, areas, floors, labels, services and blueprints in a config."""
    if isinstance(config, dict):
        for name, item in config.items():
            if key == "entities" and ENTITY_ID.fullmatch(str(name).lower()):
                yield Reference("entity", str(name).lower(), (*path, name))
            if name not in _PROSE_KEYS or "data" in path:
                yield from references(item, (*path, name), name)
    elif isinstance(config, list):
        for index, item in enumerate(config):
            yield from references(item, (*path, index), key)
    elif isinstance(config, str):
        for kind, name in (
            _in_template(config) if is_template_string(config) else _in_text(config, key, path)
        ):
            yield Reference(kind, name, path)


def _is_stored_attribute(path: Path) -> bool:
    """Tell whether a value is among an entity's attributes, as a scene or a snapshot keeps them."""
    return any(
        key == "entities" and ENTITY_ID.fullmatch(str(it).lower()) for key, it in pairwise(path)
    )


def _in_template(text: str) -> Iterator[tuple[str, str]]:
    return (
        it for it in names_in(text) if it[0] != "maybe" or it[1].partition(".")[0] in ENTITY_DOMAINS
    )


def _in_text(text: str, key: Any, path: Path) -> Iterator[tuple[str, str]]:
    lower = text.strip().lower()
    if key in ENTITY_KEYS:
        parts = (part.strip() for part in lower.split(","))
        yield from (
            ("entity", it)
            for it in parts
            if (ENTITY_ID.fullmatch(it) and not it.startswith(_PLACEHOLDERS))
            or REGISTRY_ID.fullmatch(it)
        )
    elif (
        key in SERVICE_KEYS
        and ENTITY_ID.fullmatch(lower)
        and not {"data", "event_data"}.intersection(path[-2:])
    ):
        yield "service", lower
    elif (key == "device_id" or key in _PLACE_KEYS) and _is_stored_attribute(path):
        # These are the integration's own ids, and the scene commands nothing by them.
        return
    elif key in _PLACE_KEYS and lower != "none":
        yield _PLACE_KEYS[key], text
    elif key == "device_id" and lower != "none":
        # In service data, some integrations mean an id of their own by it.
        if REGISTRY_ID.fullmatch(text) or not {"data", "event_data"}.intersection(path):
            yield "device", text
    elif path == ("use_blueprint", "path"):
        yield "blueprint", text
    elif (
        key not in OTHER_KEYS
        and ENTITY_ID.fullmatch(text)
        and text.partition(".")[0] in ENTITY_DOMAINS
    ):
        yield "maybe", text
