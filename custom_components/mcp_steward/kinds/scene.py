"""Scenes."""

from collections.abc import Mapping
from typing import Any

from ..home.bodies import Body, scene_body
from . import operations
from .yaml_object import YamlObject


def _body(config: Mapping[str, Any]) -> Body:
    entities = config.get("entities")
    return scene_body(entities if isinstance(entities, Mapping) else {})


class Scene(YamlObject):
    """In scenes.yaml, a package or an included file."""

    name = "scene"
    description = "States to bring entities to. Scenes of a hub, such as Hue's, are entities only."
    fields = {
        "name": "",
        "icon": "",
        "entities": "By entity id: a state, or {state, ...attributes}",
    }
    example = {
        "name": "Dim porch",
        "entities": {"light.porch_light": {"state": "on", "brightness": 40}},
    }
    synonyms = (("name", "alias"),)
    events = ("scene_reloaded",)
    name_key = "name"
    read_body = _body
    operations = {
        "run": operations.service("Activate it; data may have transition", "scene.turn_on"),
        "enable": operations.switch(on=True),
        "disable": operations.switch(on=False),
        "category": operations.category("scene"),
        "reload": operations.reload("scene"),
    }
