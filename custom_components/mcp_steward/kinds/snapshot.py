"""Device states, captured to be restored later."""

from collections.abc import Mapping
from typing import Any, override

import probatio

from homeassistant.helpers import config_validation as cv

from ..helpers.json_store import SNAPSHOTS
from ..model.arguments import entities
from ..model.errors import Code, StewardError, raise_all
from ..model.near import unknown
from .base import Edit, Item, Operation, ServiceCall, Workspace
from .common.capture import CAPTURE, RESTORED, captured
from .common.stored import StoredKind

_MOST_ENTITIES = 500


async def _plan_restore(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> ServiceCall:
    states = {key: it for key, it in item.config["entities"].items() if key not in workspace.hidden}
    left_out = data.get("exclude", ())
    raise_all([unknown("captured entity", it, states) for it in left_out if it not in states])
    if not (states := {key: it for key, it in states.items() if key not in left_out}):
        raise StewardError(Code.INVALID, "That leaves nothing to restore.")
    return ServiceCall("scene.apply", data={"entities": states})


class Snapshot(StoredKind):
    """The kind `snapshot`. Restoring one is a service call, judged and read back like any other."""

    name = "snapshot"
    description = (
        "The states of some devices, kept across restarts. Capturing changes no device. "
        "Set capture again to take it anew."
    )
    fields = {
        "name": "",
        "capture": CAPTURE,
        "entities": "What was captured: {entity id: {state, attributes...}}",
    }
    example = {"name": "Before the film", "capture": {"area_id": "living_room"}}
    operations = {
        "restore": Operation(
            "Put the devices back",
            _plan_restore,
            {"exclude": entities("Entity ids to leave alone")},
        )
    }
    has_body = True
    store = SNAPSHOTS
    most = 50
    schema = probatio.Schema(
        {
            probatio.Optional("name"): probatio.All(str, probatio.Length(max=100)),
            probatio.Required("entities", msg="give capture, or entities"): probatio.All(
                {
                    cv.entity_domain(list(RESTORED)): {
                        probatio.Required("state"): str,
                        str: probatio.Any(str, bool, int, float, [probatio.Any(int, float)]),
                    }
                },
                probatio.Length(min=1, max=_MOST_ENTITIES),
            ),
        }
    )

    @override
    def item(self, key: str, config: dict[str, Any]) -> Item:
        return Item(id=key, name=config.get("name", key), config=config)

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        return await super().stage(workspace, await captured(workspace, edit))
