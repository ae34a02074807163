"""Registry edits: names for ids, what an undo gives back, and what survives a crash."""

import asyncio
import json
from types import SimpleNamespace
from unittest.mock import AsyncMock, patch

from aiohttp import ClientSession
import pytest

from custom_components.mcp_steward.kinds import KINDS
from custom_components.mcp_steward.kinds.base import Operation
from custom_components.mcp_steward.kinds.registries.entity import renaming
from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.components.recorder import get_instance, history
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
)
from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import HouseProcess
from tests.changes.test_crashes import call
from tests.editing import approve, yaml_files
from tests.harness import boot

from .specimens.registries import GROUPS, device_of

YAML_ZONE = {"packages/zones.yaml": "zone:\n  - {name: Lake, latitude: 1, longitude: 2}\n"}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("registries")
    async with boot(folder, files=GROUPS | YAML_ZONE, components=["group"]) as house:
        house.editor = await house.client()
        yield house


async def done(house, tool, **arguments):
    reply = await house.editor.call(tool, **arguments)
    if reply["status"] == "pending_approval":
        reply = await approve(house, reply)
    assert reply["status"] == "applied", reply
    await house.hass.async_block_till_done()
    return reply


def entry(house, entity_id):
    return er.async_get(house.hass).async_get(entity_id)


def layout(house):
    hass = house.hass
    return (
        {
            it.entity_id: (it.area_id, it.labels, it.categories)
            for it in er.async_get(hass).entities.values()
        },
        {it.id: (it.area_id, it.labels) for it in dr.async_get(hass).devices},
        [(it.id, it.name, it.floor_id, it.labels) for it in ar.async_get(hass).areas.values()],
        list(fr.async_get(hass).floors),
    )


async def test_undoing_a_delete_gives_back_the_id_the_members_and_the_order(home):
    lamp = device_of(home, "light.kitchen_lamp")
    await done(
        home,
        "ha_apply",
        changes=[
            {"kind": "category", "config": {"name": "Lights", "scope": "automation"}},
            {"kind": "label", "id": "energy", "config": {"name": "Power"}},
            {"kind": "area", "id": "kitchen", "config": {"name": "Galley", "labels": "Power"}},
            {"kind": "device", "id": lamp, "config": {"labels": ["power"]}},
            {"kind": "entity", "id": "sensor.shed_humidity", "config": {"area": "galley"}},
            {
                "kind": "entity",
                "id": "automation.pantry_light",
                "config": {"categories": {"automation": "Lights"}},
            },
        ],
    )
    assert entry(home, "sensor.shed_humidity").area_id == "kitchen"
    whole = layout(home)
    places = {"area": "kitchen", "label": "energy", "floor": "ground_floor", "category": "Lights"}
    deletes = [{"op": "delete", "kind": k, "id": it, "force": True} for k, it in places.items()]
    for changes in (*([it] for it in deletes), deletes, deletes[::-1]):
        await done(home, "ha_apply", changes=changes)
        assert layout(home) != whole
        await done(home, "ha_undo")
        assert layout(home) == whole


async def test_a_member_that_moved_meanwhile_stays_where_it_is(home):
    lamp = device_of(home, "light.workshop_light")
    deleted = await done(home, "ha_delete", kind="area", id="workshop")
    dr.async_get(home.hass).async_update_device(lamp, area_id="garden")
    await done(home, "ha_undo", change_id=deleted["change_id"])
    devices = dr.async_get(home.hass)
    assert devices.async_get(lamp).area_id == "garden"
    assert devices.async_get(device_of(home, "binary_sensor.workshop_smoke")).area_id == "workshop"


@pytest.mark.parametrize(
    ("kind", "key", "config", "cause"),
    [
        ("entity", "light.porch_light", {"labels": ["Nite lights"]}, "night_lights"),
        ("entity", "light.porch_light", {"entity_id": "light.porch"}, "ha_refactor"),
        ("entity", "light.porch_light", {"new_entity_id": "light.porch"}, "ha_refactor"),
        ("entity", "light.porch_light", {"area_id": "office"}, "on the device"),
        ("entity", "light.porch_light", {"precision": 1}, "Only a sensor"),
        ("entity", "light.porch_light", {"exposed_to": ["siri"]}, "conversation"),
        ("entity", "light.porch_light", {"categories": {"scene": "x"}}, "no scene category"),
        ("entity", "cover.bedroom_blind", {"device_class": "blnd"}, "blind"),
        ("entity", "sun.sun", {"name": "Star"}, "no unique id"),
        ("entity", None, {"name": "New"}, "helper"),
        ("area", None, {"name": "living room"}, "living_room"),
        ("area", None, {"icon": "mdi:x"}, "name is required"),
        ("zone", "zone.home", {"radius": 5}, "core_config"),
        ("zone", "Lake", {"radius": 5}, "YAML"),
        ("person", None, {"name": "Eve", "user_id": "nobody"}, "no user"),
        ("group", "upstairs", {"entities": ["light.nowhere"]}, "No entity"),
    ],
)
async def test_a_refusal_names_its_cause(home, kind, key, config, cause):
    assert cause in str(await home.editor.fail("ha_set", kind=kind, id=key, config=config))


@pytest.mark.parametrize("kind", ["entity", "device", "area", "category", "tag", "person", "group"])
async def test_no_value_of_the_wrong_shape_crashes(home, kind):
    key = {"entity": "sensor.shed_temperature", "device": "Kitchen Lamp"}.get(kind)
    for field in KINDS[kind].fields:
        for value in ([[1]], {"a": {"b": 1}}, 5):
            arguments = {"kind": kind, "id": key, "config": KINDS[kind].example | {field: value}}
            reply = await call(home.http, home.editor.url, "ha_set", **arguments, dry_run=True)
            assert reply.get("code") != "internal", arguments


async def test_a_place_is_made_before_it_is_used(home):
    steps = [
        {"kind": "label", "config": {"name": "Fragile"}},
        {"kind": "entity", "id": "fan.bedroom_fan", "config": {"labels": ["Fragile"]}},
    ]
    assert "put that step first" in str(await home.editor.fail("ha_apply", changes=steps[::-1]))
    by_id = steps[1] | {"config": {"labels": ["fragile"]}}
    assert "put that step first" in str(
        await home.editor.fail("ha_apply", changes=[by_id, steps[0]])
    )
    await done(home, "ha_apply", changes=steps)
    assert entry(home, "fan.bedroom_fan").labels == {"fragile"}


async def test_a_failed_step_takes_the_earlier_ones_back(home):
    whole = layout(home)
    steps = [
        {"op": "delete", "kind": "label", "id": "night_lights", "force": True},
        {"kind": "floor", "id": "basement", "config": {"level": -3}},
    ]
    real = fr.FloorRegistry.async_update

    def update(self, key, **fields):
        if fields["level"] == -3:
            raise OSError("broken")
        return real(self, key, **fields)

    with patch.object(fr.FloorRegistry, "async_update", update):
        assert "Nothing was changed" in str(await home.editor.fail("ha_apply", changes=steps))
    assert layout(home) == whole


@pytest.mark.parametrize(("kind", "key"), [("script", "movie_time"), ("scene", "cooking")])
async def test_operations_on_the_entity_of_a_script_or_scene(home, kind, key):
    entity_id, address = f"{kind}.{key}", {"kind": kind, "id": key}
    made = await done(home, "ha_set", kind="category", config={"name": "Evening", "scope": kind})
    await done(home, "ha_operate", **address, operation="category", data={"category": "evening"})
    assert entry(home, entity_id).categories == {kind: made["id"]}
    await done(home, "ha_operate", **address, operation="category")
    assert entry(home, entity_id).categories == {}
    await done(home, "ha_operate", **address, operation="disable")
    assert home.hass.states.get(entity_id) is None
    assert not home.hass.services.has_service(kind, key)
    await done(home, "ha_operate", **address, operation="enable")
    assert home.hass.states.get(entity_id).state != "unavailable"


async def test_a_group_is_edited_where_it_lives(home):
    files = yaml_files(home)
    await done(home, "ha_set", kind="group", id="upstairs", config={"name": "Up"})
    assert home.hass.states.get("group.upstairs").name == "Up"
    assert b"# Keep me" in yaml_files(home)["packages/groups.yaml"]
    await done(home, "ha_undo")
    assert yaml_files(home) == files


async def test_a_linked_person_can_be_renamed_and_restored(home):
    user_id = home.hass.states.get("person.alex").attributes["user_id"]
    reply = await home.editor.call("ha_set", kind="person", id="Alex", config={"name": "Al"})
    assert reply["status"] == "applied"
    await done(home, "ha_delete", kind="person", id="person.alex", force=True)
    assert await home.hass.auth.async_get_user(user_id)
    await done(home, "ha_undo")
    assert home.hass.states.get("person.alex").attributes["user_id"] == user_id


async def test_disabling_a_device_and_removing_it(home):
    address = {"kind": "device", "id": device_of(home, "light.bathroom_mirror")}
    await done(home, "ha_set", **address, config={"disabled": True})
    assert home.hass.states.get("light.bathroom_mirror") is None
    enable = {"kind": "entity", "id": "light.bathroom_mirror", "config": {"disabled": False}}
    assert "with its device" in str(await home.editor.fail("ha_set", **enable))
    await done(home, "ha_undo")
    assert not entry(home, "light.bathroom_mirror").disabled

    assert "does not remove" in str(await home.editor.fail("ha_delete", **address))
    (simulation,) = home.hass.config_entries.async_entries("house_sim")
    simulation.supports_remove_device = True
    component = SimpleNamespace(async_remove_config_entry_device=AsyncMock(return_value=True))
    reply = await home.editor.call("ha_delete", **address, force=True)
    assert "cannot be undone" in str(reply)
    with patch("homeassistant.loader.Integration.async_get_component", return_value=component):
        assert (await approve(home, reply))["status"] == "applied"
    assert dr.async_get(home.hass).async_get(address["id"]) is None
    error = await home.editor.fail("ha_undo")
    assert "cannot be undone" in error["error"]


async def test_an_exact_edit_renames_with_history_and_exposure(tmp_path):
    async def plan(_, item, data):
        return [renaming(item, data["to"])]

    async def recorded(entity_id):
        recorder = get_instance(house.hass)
        await recorder.async_block_till_done()
        changes = history.get_last_state_changes
        found = await recorder.async_add_executor_job(changes, house.hass, 20, entity_id)
        return [it.state for it in found.get(entity_id, ())]

    old, new = "sensor.outdoor_temperature", "sensor.hut_temperature"
    operations = {"rename": Operation("", plan, fields=None, edits=True)}
    async with boot(tmp_path, recorder=True) as house:
        house.editor = await house.client()
        house.entity(old).report(native_value=-7)
        house.entity(old).report(native_value=3)
        await done(house, "ha_set", kind="entity", id=old, config={"exposed_to": []})
        address = {"kind": "entity", "id": old, "operation": "rename"}
        with patch.object(KINDS["entity"], "operations", operations):
            taken = {"to": "sensor.shed_humidity"}
            assert "taken" in str(await house.editor.fail("ha_operate", **address, data=taken))
            await recorded(old)
            assert (await done(house, "ha_operate", **address, data={"to": new}))["id"] == new
        for present, absent in ((new, old), (old, new), (new, old)):
            assert house.hass.states.get(absent) is None
            assert not async_should_expose(house.hass, "conversation", present)
            assert "-7" in await recorded(present)
            changes = await house.editor.call("ha_get_changes")
            await done(house, "ha_undo", change_id=changes["changes"][0]["change_id"])


async def test_relabelling_a_thousand_entities_is_one_change(tmp_path):
    async with boot(tmp_path) as house:
        registry, client = er.async_get(house.hass), await house.client()
        ids = [registry.async_get_or_create("sensor", "x", str(it)).entity_id for it in range(1000)]
        steps = [{"kind": "entity", "id": it, "config": {"labels": ["Bulk"]}} for it in ids]
        label = {"kind": "label", "config": {"name": "Bulk"}}
        reply = await client.call("ha_apply", changes=[label, *steps])
        assert reply["status"] == "applied"
        assert len(json.dumps(reply)) < 2000
        assert len(er.async_entries_for_label(registry, "bulk")) == 1000
        assert (await client.call("ha_undo"))["status"] == "applied"
        assert not er.async_entries_for_label(registry, "bulk")


async def test_a_change_survives_a_kill_right_after_its_reply(tmp_path):
    folder = tmp_path / "config"
    write_house(folder, Options(), port=free_port())
    steps = [
        {"kind": "floor", "config": {"name": "Roof"}},
        {"kind": "label", "config": {"name": "New"}},
        {"kind": "category", "config": {"name": "Mine", "scope": "script"}},
        {"kind": "area", "config": {"name": "Attic", "floor_id": "roof"}},
        {"kind": "device", "id": "Kitchen Lamp", "config": {"area_id": "attic"}},
        {"kind": "entity", "id": "light.kitchen_lamp", "config": {"labels": ["new"]}},
        {"kind": "zone", "config": {"name": "School", "latitude": 1, "longitude": 2}},
        {"kind": "person", "config": {"name": "Robin"}},
        {"kind": "tag", "id": "abc", "create": True, "config": {"name": "Washer"}},
    ]
    async with HouseProcess(folder, lean=True) as house, ClientSession() as http:
        await house.add_integration("mcp_steward")
        url = await house.create_client("Editor", "build")
        # Home Assistant saves a new config entry a moment late.
        while "mcp_steward" not in (folder / ".storage/core.config_entries").read_text():  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        reply = await call(http, url, "ha_apply", changes=steps)
        await house.kill()
        await house.start()
        assert len(reply["objects"]) == len(steps)
        for it in reply["objects"]:
            assert (await call(http, url, "ha_get", kind=it["kind"], id=it["id"]))["hash"] == it[
                "hash"
            ]
