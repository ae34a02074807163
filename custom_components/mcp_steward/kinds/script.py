"""Scripts."""

from collections.abc import Iterable, Mapping
from typing import Any, override

from ..automation.parser import parse_script
from ..config_files import unnumbered
from .base import Edit, Item, Operation, ServiceCall, Workspace
from .common import operations
from .common.yaml_object import YamlObject


class Script(YamlObject):
    """The kind `script`, in scripts.yaml, a package or an included file."""

    name = "script"
    load_order = 2
    compiles_templates = True
    takes_variables = True
    description = "Its id is its key in the YAML file, and makes the service script.<id>."
    fields = {
        "alias": "Its name",
        "description": "",
        "icon": "",
        "sequence": "List of actions",
        "fields": "Its inputs by name, each with description, required, default and selector",
        "mode": "single (default), restart, queued or parallel",
        "variables": "",
        "use_blueprint": "{path, input}, in place of the sequence",
    }
    example = {
        "alias": "Porch off",
        "sequence": [{"action": "light.turn_off", "target": {"entity_id": "light.porch_light"}}],
    }
    synonyms = (("sequence", "actions"),)
    keyed_by_id = False
    parse = parse_script

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> Iterable[tuple[str, str]]:
        entity = list(super().provides(workspace, edit))
        return entity and [*entity, ("service", f"script.{unnumbered(edit.id)}")]


async def _plan_run(_: Workspace, item: Item, data: Mapping[str, Any]) -> ServiceCall:
    if "shared_id" in item.facts:
        operations.entity_of(item)
    return ServiceCall(
        f"script.{unnumbered(item.id)}",
        data=data["variables"] if list(data) == ["variables"] else data,
    )


Script.operations = {
    "run": Operation("Run it and wait for its end; data holds its fields", _plan_run, fields=None),
    "stop": operations.service("End its runs", "script.turn_off"),
    "enable": operations.switch(on=True),
    "disable": operations.switch(on=False),
    "category": operations.category("script"),
    "take_control": operations.take_control(Script),
    "reload": operations.reload("script"),
}
