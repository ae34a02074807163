"""Scenes."""

from ..automation.parser import parse_scene
from .common import operations
from .common.yaml_object import YamlObject


class Scene(YamlObject):
    """The kind `scene`, in scenes.yaml, a package or an included file."""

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
    parse = parse_scene
    operations = {
        "run": operations.service("Activate it; data may have transition", "scene.turn_on"),
        "enable": operations.switch(on=True),
        "disable": operations.switch(on=False),
        "category": operations.category("scene"),
        "reload": operations.reload("scene"),
    }
