"""Service calls: targets, values and the truth of what is reported."""

import asyncio
import random
from unittest.mock import AsyncMock

import probatio
import pytest

from custom_components.mcp_steward.changes import engine
from custom_components.mcp_steward.changes.calls import run
from custom_components.mcp_steward.index.targets import indirect
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import (
    area_registry as ar,
    config_validation as cv,
    device_registry as dr,
    entity_registry as er,
)
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids
from tests.harness import boot

LAMP = "light.kitchen_lamp"


def state(house, entity_id):
    return house.hass.states.get(entity_id).state


@pytest.mark.parametrize("era", ["modern", "handshake"])
async def test_find_then_turn_off_a_floor_except_a_room(house, era):
    client = await house.client("control", era=era)
    found = await client.call("ha_search", query="kichen lamp")
    assert found["results"][0]["entity_id"] == LAMP

    reply = await client.call(
        "ha_call_service",
        service="light.turn_off",
        target={"floor_id": "Ground floor"},
        exclude={"area_id": found["results"][0]["area"]},
    )
    assert (reply["status"], reply["result"]) == ("applied", "4 off")
    assert {state(house, it) for it in reply["entities"]["off"]} == {"off"}
    assert state(house, LAMP) == state(house, "light.office_desk_lamp") == "on"
    user = await house.hass.auth.async_get_user(
        house.hass.states.get("light.hallway_ceiling").context.user_id
    )
    assert user.name == "Client 1 (MCP Steward)"


async def test_an_exclusion_holds_through_a_group(tmp_path):
    group = "light: [{platform: group, name: Both, entities: [light.kitchen_lamp, light.hallway_ceiling]}]"
    async with boot(tmp_path, files={"packages/group.yaml": group}) as house:
        client = await house.client()
        await client.call(
            "ha_call_service", service="light.turn_off", target="all", exclude={"area": "kitchen"}
        )
        assert (state(house, LAMP), state(house, "light.hallway_ceiling")) == ("on", "off")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"service": "light.turn_off"}, "needs a target"),
        ({"service": "light.turn_off", "target": {"area_id": "", "name": " "}}, "needs a target"),
        ({"service": "light.turn_off", "target": {"entity_id": []}}, "needs a target"),
        ({"service": "light.turn_off", "data": {"entity_id": ""}}, "needs a target"),
        ({"service": "light.turn_off", "exclude": {"area": "kitchen"}}, "needs a target"),
        ({"service": "light.turn_off", "target": "light.kitchen_lmp"}, LAMP),
        ({"service": "light.turn_off", "target": {"area": "kichen"}}, "Kitchen"),
        ({"service": "light.turn_off", "target": "all", "exclude": {"area": "ktchen"}}, "Kitchen"),
        ({"service": "light.turn_of", "target": LAMP}, "light.turn_off"),
        ({"service": "fan.turn_on", "target": {"area": "kitchen"}}, "holds no entity"),
        ({"service": "switch.turn_on", "target": LAMP}, "does not support"),
        ({"service": "light.turn_on", "target": LAMP, "data": {"brightnes": 1}}, "'brightness'"),
        ({"service": "light.turn_on", "target": LAMP, "data": {"color_temp_kelvin": 9}}, "2000 to"),
        ({"service": "light.turn_on", "target": LAMP, "data": {"effect": "[redacted]"}}, "secret"),
        ({"service": "scene.apply", "data": {"entities": {"light.nope": "on"}}}, "light.nope"),
        (
            {
                "service": "select.select_option",
                "target": "select.washing_machine_power_on_behaviour",
                "data": {"option": "x"},
            },
            "previous",
        ),
        (
            {
                "service": "climate.set_temperature",
                "target": {"area": "bedroom"},
                "data": {"temperature": 99},
            },
            "not 99",
        ),
    ],
)
async def test_a_bad_call_names_its_cause_and_does_nothing(shared_house, arguments, says):
    client = await shared_house.client()
    assert says in str(await client.fail("ha_call_service", **arguments))
    assert shared_house.calls == []


async def test_every_miss_is_reported_at_once(shared_house):
    client = await shared_house.client()
    target = {"entity_id": ["light.a", "light.b"], "area_id": "attic"}
    error = await client.fail("ha_call_service", service="light.turn_on", target=target)
    assert len(error["faults"]) == 3


async def test_dry_run_changes_nothing(shared_house):
    client = await shared_house.client()
    light = await client.call(
        "ha_call_service", service="light.turn_off", target=LAMP, dry_run=True
    )
    lock = await client.call("ha_call_service", service="lock.unlock", target="all", dry_run="true")
    assert light == {"status": "dry_run", "entities": [LAMP]}
    assert lock["needs_approval"] == ["lock.unlock on lock.front_door: a lock"]
    assert shared_house.calls == []
    assert await shared_house.ws("mcp_steward/changes/waiting") == []


async def test_sloppy_arguments(house):
    client = await house.client()
    reply = await client.call(
        "ha_call_service",
        Service="Light.Turn_On",
        entity_id='["light.porch_light","light.kitchen_lamp"]',
        data='{"brightness":9}',
        dry_run="false",
        name="",
        floor=None,
    )
    assert reply["status"] == "applied"
    assert house.hass.states.get(LAMP).attributes["brightness"] == 9
    assert "on, brightness 4%" in reply["entities"]

    await client.call(
        "ha_call_service",
        service="input_text.set_value",
        target="entity_id: input_text.fridge_note",
        data={"value": "{{ x }}"},
    )
    assert state(house, "input_text.fridge_note") == "{{ x }}"


async def test_a_template_in_data_never_runs_in_home_assistant(house):
    handler = AsyncMock()
    house.hass.services.async_register(
        "notify", "old", handler, probatio.Schema({"message": cv.template})
    )
    client = await house.client()
    error = await client.fail(
        "ha_call_service", service="notify.old", data={"message": "{{ 9 ** (9 ** 9) }}"}
    )
    assert "ha_eval_template" in error["error"]
    await client.call("ha_call_service", service="notify.old", data={"message": "plain"})
    assert handler.await_count == 1


async def test_unavailable_entities_are_named(house):
    await house.add("light", "Dead", area="garden", available=False)
    client = await house.client()
    reply = await client.call("ha_call_service", service="light.turn_on", target={"area": "garden"})
    assert reply["entities"] == {"unavailable": ["light.dead"], "on": ["light.porch_light"]}
    error = await client.fail("ha_call_service", service="light.turn_on", target="light.dead")
    assert error["code"] == "unavailable"


async def test_a_failure_names_its_entity_and_is_not_retried(house):
    lock = await house.add("lock", "Back Door", is_locked=False)
    lock.async_lock = AsyncMock(side_effect=HomeAssistantError("bolt is jammed"))
    house.entity("lock.front_door").report(is_locked=False)
    client = await house.client()
    error = await client.fail("ha_call_service", service="lock.lock", target="all")
    assert "bolt is jammed" in error["error"]
    assert error["entities"] == {"failed": ["lock.back_door"], "locked": ["lock.front_door"]}
    assert lock.async_lock.await_count == 1
    assert (await client.call("ha_get_changes"))["changes"][0]["status"] == "failed"


async def test_a_device_that_does_not_obey_is_no_success(house, monkeypatch):
    monkeypatch.setattr(run, "SETTLE_SECONDS", 0.05)
    house.entity(LAMP).async_turn_off = AsyncMock()
    client = await house.client()
    reply = await client.call("ha_call_service", service="light.turn_off", target=LAMP)
    assert (reply["status"], reply["unconfirmed"]) == ("outcome_unknown", [LAMP])


async def test_a_device_that_reports_late_is_waited_for(house):
    lamp = house.entity(LAMP)

    async def later(**_):
        asyncio.get_running_loop().call_later(0.05, lambda: lamp.report(is_on=False))

    lamp.async_turn_off = later
    client = await house.client()
    reply = await client.call("ha_call_service", service="light.turn_off", target=LAMP)
    assert (reply["status"], reply["result"]) == ("applied", "Kitchen Lamp: off")


async def test_a_slow_call_is_followed_to_its_end(house, monkeypatch):
    monkeypatch.setattr(engine, "PATIENCE_SECONDS", 0.05)
    release = asyncio.Event()
    firmware = house.entity("update.bedroom_thermostat_firmware")
    firmware.async_install = AsyncMock(side_effect=lambda *_, **__: None)

    async def install(*_, **__):
        await release.wait()
        firmware.report(installed_version=firmware.latest_version)

    firmware.async_install.side_effect = install
    rules = [{"decision": "allow", "services": "update.install"}]
    await house.ws("mcp_steward/settings/update", settings={"rules": rules})
    client = await house.client()
    reply = await client.call(
        "ha_call_service", service="update.install", target=firmware.entity_id
    )
    assert reply["status"] == "outcome_unknown"
    assert (await client.call("ha_call_service", service="light.turn_off", target=LAMP))["result"]
    release.set()
    done = await client.call("ha_get_changes", change_id=reply["change_id"], wait=30)
    assert done["status"] == "applied"
    assert firmware.async_install.await_count == 1


async def test_an_automation_that_raises_is_a_failure(tmp_path):
    package = (
        "automation: [{id: x, alias: Broken, triggers: [], actions: [{action: notify.nobody}]}]"
    )
    async with boot(tmp_path, files={"packages/x.yaml": package}) as house:
        client = await house.client()
        error = await client.fail("ha_call_service", service="automation.trigger", target="Broken")
        assert "notify.nobody" in error["error"]


async def test_response_data_comes_back(tmp_path):
    package = """
    script:
      answer:
        sequence: [{variables: {out: {n: "{{ x * 2 }}"}}}, {stop: done, response_variable: out}]
    """
    async with boot(tmp_path, files={"packages/x.yaml": package}) as house:
        client = await house.client()
        reply = await client.call("ha_call_service", service="script.answer", data={"x": 21})
        assert reply["response"] == {"n": 42}


async def test_targets_expand_as_in_home_assistant(house):
    hass, rng = house.hass, random.Random(7)
    entities, devices, areas = er.async_get(hass), dr.async_get(hass), ar.async_get(hass)
    labels = ["security", "energy", "night_lights"]
    pools = {
        "area_id": sorted(areas.areas),
        "device_id": sorted(it.id for it in devices.devices),
        "floor_id": ["basement", "ground_floor", "first_floor"],
        "label_id": labels,
    }
    for _ in range(60):
        entity_id = rng.choice(
            sorted(it for it in entities.entities if it.startswith(("light", "sensor")))
        )
        hidden = rng.choice([None, None, er.RegistryEntryHider.USER])
        entities.async_update_entity(entity_id, labels={rng.choice(labels)}, hidden_by=hidden)
        devices.async_update_device(
            rng.choice(pools["device_id"]),
            area_id=rng.choice(pools["area_id"]),
            labels=set(rng.sample(labels, rng.randrange(2))),
        )
        areas.async_update(
            rng.choice(pools["area_id"]), labels=set(rng.sample(labels, rng.randrange(2)))
        )
        target = {
            key: rng.sample(pools[key], 2) for key in rng.sample(sorted(pools), rng.randint(1, 2))
        }

        async def expand(app, target=target):
            await app.registries.refresh()
            return indirect(app.registries, target)

        theirs = async_extract_referenced_entity_ids(hass, TargetSelection(target))
        enabled = {it for it in theirs.indirectly_referenced if not entities.async_get(it).disabled}
        assert await house.entry.runtime_data.thread.run(expand) == enabled
