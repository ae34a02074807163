"""Scenes."""

from typing import override

from ..automation.parser import parse_scene
from .base import Edit, Workspace
from .common import operations
from .common.capture import CAPTURE, captured
from .common.yaml_object import YamlObject


class Scene(YamlObject):
    """The kind `scene`, in scenes.yaml, a package or an included file."""

    name = "scene"
    description = "States to bring entities to. Scenes of a hub, such as Hue's, are entities only."
    fields = {
        "name": "",
        "icon": "",
        "entities": "By entity id: a state, or {state, ...attributes}",
        "capture": CAPTURE,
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

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        return await super().stage(workspace, await captured(workspace, edit))
