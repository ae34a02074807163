"""What the tests of edits share."""

from homeassistant.helpers.entity_component import DATA_INSTANCES


def automation(alias="New one", service="light.turn_on", entity="light.porch_light", **more):
    return {
        "alias": alias,
        "triggers": [{"trigger": "event", "event_type": "go"}],
        "actions": [{"action": service, "target": {"entity_id": entity}}],
        **more,
    }


def script(alias="New script", service="light.turn_on", entity="light.porch_light"):
    return {"alias": alias, "sequence": [{"action": service, "target": {"entity_id": entity}}]}


def yaml_files(house):
    """Return the bytes of every YAML file, by its path."""
    folder = house.config_dir
    return {str(it.relative_to(folder)): it.read_bytes() for it in sorted(folder.rglob("*.yaml"))}


def running(house):
    """Return what Home Assistant has loaded, by entity."""
    components = house.hass.data[DATA_INSTANCES]
    found = {
        it.entity_id: (it.state, it.raw_config)
        for name in ("automation", "script")
        for it in components[name].entities
    }
    scenes = {
        it.entity_id: {key: state.state for key, state in it.scene_config.states.items()}
        for it in components["scene"].entities
    }
    states = house.hass.states.async_entity_ids(("automation", "script", "scene"))
    return found | scenes | {"states": sorted(states)}


def replace(path, value):
    return [{"op": "replace", "path": path, "value": value}]


async def approve(house, reply):
    assert reply["status"] == "pending_approval", reply
    return await house.ws("mcp_steward/changes/decide", change_id=reply["change_id"], approve=True)
