"""ha_refactor."""

import json
import re
from unittest.mock import patch

import pytest

from custom_components.mcp_steward.kinds.script import Script
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from tests.editing import approve, automation, running, script

from .conftest import LAMP, METER, applied, users


async def everything(house):
    """Return the text of each file, and of what is stored."""
    await house.hass.async_block_till_done()
    folder = house.config_dir
    paths = [*folder.rglob("*.yaml"), *folder.rglob("*.jinja")]
    stored = {
        "helpers": [dict(it.options) for it in house.hass.config_entries.async_entries()],
        "energy": await house.ws("energy/get_prefs"),
        "dashboard": await house.ws("lovelace/config", url_path="dashboard-porch"),
    }
    texts = {str(it.relative_to(folder)): it.read_bytes().decode() for it in paths}
    return texts | {key: json.dumps(it, sort_keys=True) for key, it in stored.items()}


def renamed(texts, old, new):
    return {key: re.sub(rf"{re.escape(old)}\b", new, it) for key, it in texts.items()}


async def switch(house, entity_id, state):
    data = {"entity_id": entity_id}
    await house.hass.services.async_call("light", f"turn_{state}", data, blocking=True)
    await house.hass.async_block_till_done()


async def history(house, entity_id):
    reply = await house.builder.call("ha_get_history", entity_ids=entity_id, view="changes")
    return reply["rows"]


async def test_a_rename_changes_only_the_id_and_one_undo_restores_every_byte(porch):
    client, state = porch.builder, lambda it: porch.hass.states.get(it).state
    await switch(porch, LAMP, "on")
    await client.call("ha_set", kind="entity", id=LAMP, config={"exposed_to": []})
    settings = (await client.call("ha_get", kind="entity", id=LAMP))["config"]
    before, past, runs = (
        await everything(porch),
        await history(porch, LAMP),
        state("counter.coffees"),
    )

    reply = await client.call("ha_refactor", old=LAMP, new="light.stoop")
    # One of the scripts unlocks a door, as it did before.
    assert reply["status"] == "applied"
    assert await everything(porch) == renamed(before, LAMP, "light.stoop")
    assert [it["id"] for it in reply["not_rewritten"]] == ["porch_built"]
    assert (await client.fail("ha_find_references", id=LAMP))["code"] == "not_found"
    assert (await client.call("ha_get", kind="entity", id="light.stoop"))["config"] == settings
    later = await history(porch, "light.stoop")
    assert past
    assert all(it in later for it in past)
    assert state("counter.coffees") == runs
    assert porch.hass.states.get("light.stoop").attributes["icon"] == "mdi:coach-lamp"

    followers = ("sensor.seen", "light.both", "group.outside", "group.bare")
    await porch.hass.services.async_call("script", "porch_off", blocking=True)
    await porch.hass.async_block_till_done()
    assert {state(it) for it in ("light.stoop", *followers)} == {"off"}
    await porch.hass.services.async_call("scene", "turn_on", {"entity_id": "scene.porch"}, True)
    await porch.hass.async_block_till_done()
    assert {state(it) for it in ("light.stoop", *followers)} == {"on"}
    assert state("sensor.porch_mood") == "off and on"
    assert int(runs := state("counter.coffees")) > 1

    assert (await client.call("ha_undo"))["status"] == "applied"
    assert await everything(porch) == before
    assert state("counter.coffees") == runs
    later = await history(porch, LAMP)
    assert all(it in later for it in past)
    await switch(porch, LAMP, "off")
    assert {state(it) for it in followers} == {"off"}


async def test_energy_and_a_helper_that_follows_by_itself(porch):
    before = await everything(porch)
    reply = await porch.builder.call("ha_refactor", old=METER, new="espresso")
    assert {"energy", "helper", "dashboard"} <= reply["rewritten"].keys()
    assert "warnings" not in reply
    assert await everything(porch) == renamed(before, METER, "sensor.espresso")
    await porch.builder.call("ha_undo")
    assert await everything(porch) == before


@pytest.mark.parametrize("old", ["input_boolean.guest_mode", "scene.movie_night", "sensor.seen"])
async def test_renaming_what_is_an_object_itself(porch, old):
    before = await everything(porch)
    assert (await porch.builder.call("ha_refactor", old=old, new=f"{old}_x"))["status"] == "applied"
    assert await everything(porch) == renamed(before, old, f"{old}_x")
    assert porch.hass.states.get(f"{old}_x")
    assert (await porch.builder.call("ha_undo"))["status"] == "applied"
    assert await everything(porch) == before


async def test_a_failure_puts_everything_back(porch):
    await switch(porch, LAMP, "on")
    before, loaded, load = await everything(porch), running(porch), Script.apply
    runs = porch.hass.states.get("counter.coffees").state

    async def failing(self, workspace, edit, context):
        if not edit.restoring:
            raise HomeAssistantError("No")
        return await load(self, workspace, edit, context)

    with patch.object(Script, "apply", failing):
        error = await porch.builder.fail("ha_refactor", old=LAMP, new="light.stoop")
    assert "Nothing was changed" in error["error"]
    assert (await everything(porch), running(porch)) == (before, loaded)
    assert porch.hass.states.get("counter.coffees").state == runs


async def test_what_waits_and_what_is_refused(porch):
    client = porch.builder
    for old, new, cause in (
        (LAMP, f"{LAMP}_2", "is taken"),
        (LAMP, "switch.porch", "must look like light."),
        ("group.bare", "group.few", "no unique id"),
    ):
        assert cause in (await client.fail("ha_refactor", old=old, new=new))["error"]
    assert (await client.call("ha_refactor", old=LAMP, new=LAMP))["status"] == "unchanged"
    reply = await client.call("ha_refactor", old="lock.front_door", new="lock.door")
    assert reply["status"] == "pending_approval"

    config = automation("Any change", "lock.unlock", "lock.front_door")
    config["triggers"] = [{"trigger": "state", "entity_id": "binary_sensor.pantry_door"}]
    await applied(porch, await client.call("ha_set", kind="automation", config=config))
    reply = await client.call("ha_refactor", old="binary_sensor.pantry_door", new="larder")
    assert (reply["status"], reply["may_trigger"]) == (
        "pending_approval",
        ["automation.any_change"],
    )


async def test_replacing_an_entity(porch):
    client, before = porch.builder, await everything(porch)
    reply = await client.call("ha_refactor", old=LAMP, new=f"{LAMP}_2", mode="replace")
    await approve(porch, reply)
    after = await everything(porch)
    # The scene sets both lamps, to different states.
    (left,) = (it for it in await users(porch, LAMP) if not {"via", "doubt"} & it.keys())
    assert left["kind"] == "scene"
    assert left["path"] in [it["path"] for it in reply["not_rewritten"]]
    text = after["packages/porch.yaml"]
    assert "entities: [light.porch_light_2]\n" in text
    assert "entity_id: light.porch_light_2  # both" in text
    assert porch.hass.states.get("light.both").attributes["entity_id"] == [f"{LAMP}_2"]
    assert porch.hass.states.get(LAMP)
    await applied(porch, await client.call("ha_undo"))
    assert await everything(porch) == before


async def test_replacing_across_domains_and_what_is_gone(porch):
    client, config = porch.builder, script("Swap", entity="switch.gone", service="switch.turn_on")
    config["sequence"].append(
        {"action": "switch.turn_off", "entity_id": ["switch.gone", "switch.coffee_maker"]}
    )
    await client.call("ha_set", kind="script", config=config, allow_missing=True)
    reply = await client.call("ha_refactor", old="switch.gone", new="Garage Light", mode="replace")
    steps = (await client.call("ha_get", kind="script", id="swap"))["config"]["sequence"]
    assert steps == [script(entity="light.garage_light")["sequence"][0], config["sequence"][1]]
    assert [it["path"] for it in reply["not_rewritten"]] == ["/sequence/1/entity_id/0"]


async def test_replacing_a_device(porch):
    client, registry = porch.builder, er.async_get(porch.hass)
    old, new = (registry.async_get(f"switch.{it}") for it in ("coffee_maker", "washing_machine"))

    def config(entry):
        step = {"device_id": entry.device_id, "entity_id": entry.id, "domain": "switch"}
        power = entry.entity_id.replace("switch", "sensor") + "_power"
        return {
            "id": "by_device",
            "triggers": [{"trigger": "device", "type": "turned_on", **step}],
            "conditions": [{"condition": "numeric_state", "entity_id": power, "above": 1}],
            "actions": [{"action": "switch.turn_off", "target": {"device_id": entry.device_id}}],
        }

    await client.call("ha_set", kind="automation", config=config(old))
    reply = await client.call("ha_refactor", old=old.device_id, new=new.device_id, mode="replace")
    await applied(porch, reply)
    assert (await client.call("ha_get", kind="automation", id="by_device"))["config"] == config(new)
    assert {it["kind"] for it in reply["not_rewritten"]} >= {"energy", "helper"}
