"""No registry edit unprotects or unhides an entity without a person, and others go ahead."""

import pytest

from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.helpers import (
    area_registry as ar,
    category_registry as cr,
    device_registry as dr,
    entity_registry as er,
    label_registry as lr,
)
from tests.harness import boot

from .specimens.registries import GROUPS, device_of

FLOOR_SCRIPT = """
script:
  open_cellar:
    sequence: [{action: lock.unlock, target: {floor_id: basement}}]
  open_up:
    sequence: [{action: lock.unlock, target: {entity_id: lock.front_door}}]
  open_hallway:
    sequence: [{action: lock.open, target: {area_id: hallway}}]
  open_upstairs:
    sequence: [{action: lock.unlock, target: {entity_id: group.upstairs}}]
group:
  lamps: [light.garage_light, light.porch_light]
  locks: lock.front_door
"""


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    files = GROUPS | {"packages/cellar.yaml": FLOOR_SCRIPT}
    async with boot(tmp_path_factory.mktemp("policy"), files=files, components=["group"]) as house:
        hass, entities = house.hass, er.async_get(house.hass)
        for name in ("Private", "Guests", "Unused"):
            lr.async_get(hass).async_create(name)
        secret = cr.async_get(hass).async_create(name="Secret", scope="automation").category_id
        entities.async_update_entity("automation.pantry_light", categories={"automation": secret})
        ar.async_get(hass).async_update("office", labels={"private"})
        dr.async_get(hass).async_update_device(
            device_of(house, "fan.bathroom_fan"), labels={"private"}
        )
        entities.async_update_entity("sensor.bedroom_humidity", area_id="bedroom")
        entities.async_update_entity("lock.front_door", hidden_by=er.RegistryEntryHider.USER)
        await house.add("cover", "Side", device_class="gate")
        await house.add("lock", "Shed Lock", device="Shed Lock", area="garden")
        hide = {"areas": ["bedroom"], "labels": ["private", "unused"], "categories": [secret]}
        await house.client("read", visibility={"hide": hide})
        await house.client("read", visibility={"allow": {"labels": ["guests"]}})
        protected = {"labels": ["energy"], "areas": ["workshop"]}
        rules = [{"decision": "deny", "entities": ["group.lamps"], "services": ["light.turn_off"]}]
        await house.ws(
            "mcp_steward/settings/update", settings={"protected": protected, "rules": rules}
        )
        house.editor = await house.client()
        house.limited = await house.client(visibility={"hide": hide})
        yield house


def change(kind, key, **config):
    return {"kind": kind, "id": key, "config": config}


def delete(kind, key):
    return {"op": "delete", "kind": kind, "id": key, "force": True}


WAITING = {
    "device class": change("entity", "cover.side", device_class="blind"),
    "disabling a lock": change("entity", "lock.front_door", disabled=True),
    "disabling its device": change("device", "Front Door", disabled=True),
    "disabling a script that unlocks": change("entity", "script.open_up", disabled=True),
    "a lock back in its area's target": change("entity", "lock.front_door", hidden=False),
    "a lock's code": change("entity", "lock.front_door", code="9876"),
    "exposing": change("entity", "sensor.coffee_maker_power", exposed_to=["conversation"]),
    "exposing, unregistered": change("entity", "sun.sun", exposed_to=["cloud.alexa"]),
    "a protected label": change("entity", "switch.coffee_maker", labels=[]),
    "an allowed label": change("entity", "light.porch_light", labels=["guests"]),
    "an allowed label on a device": change("device", "Porch Light", labels=["guests"]),
    "an allowed label on an area": change("area", "garden", labels=["guests"]),
    "into an area with a hidden label": change("device", "Porch Light", area_id="office"),
    "out of an area with a hidden label": change("device", "Office Speaker", area_id="garden"),
    "out of a hidden area": change("entity", "sensor.bedroom_temperature", area_id="garden"),
    "its device out of it": change("device", "Bedroom Fan", area_id="garden"),
    "out of a protected area": change("device", "Workshop Light", area_id="garden"),
    "a hidden label off a device": change("device", "Bathroom Fan", labels=[]),
    "a hidden label off an area": change("area", "office", labels=[]),
    "a hidden category": change("entity", "automation.pantry_light", categories={}),
    "a lock's area to a floor that is unlocked": change("area", "garden", floor_id="basement"),
    "a lock's device to that floor": change("device", "Shed Lock", area_id="laundry_room"),
    "deleting a hidden area": delete("area", "bedroom"),
    "deleting an area with a hidden label": delete("area", "office"),
    "deleting a hidden label": delete("label", "private"),
    "deleting one without members": delete("label", "unused"),
    "deleting an allowed label": delete("label", "guests"),
    "deleting a hidden category": delete("category", "Secret"),
    "a lock into a group": change(
        "group", "upstairs", entities=["light.bedroom_ceiling", "group.locks"]
    ),
    "a hidden entity into a group": change("group", None, name="Spy", entities=["fan.bedroom_fan"]),
    "out of a group that a rule names": change("group", "lamps", entities=["light.porch_light"]),
    "unlinking a user": {
        "kind": "person",
        "id": "person.alex",
        "patch": [{"op": "remove", "path": "/user_id"}],
    },
}
ORDINARY = {
    "a lock's name": change(
        "entity", "lock.front_door", name="Main", icon="mdi:key", aliases="Door"
    ),
    "a lock's other label": change(
        "entity", "lock.front_door", labels=["security", "night_lights"]
    ),
    "a hidden entity's label": change("entity", "fan.bedroom_fan", labels=["night_lights"]),
    "a device's name": change("device", "Garage Door", name="Big door"),
    "an ordinary move": change("device", "Kitchen Lamp", area_id="garden"),
    "an ordinary class": change("entity", "cover.living_room_blind", device_class="shade"),
    "an ordinary disabling": change("entity", "sensor.shed_humidity", disabled=True),
    "a hidden area's name": change("area", "bedroom", name="Sleep", floor_id="ground_floor"),
    "a hidden label's color": change("label", "private", color="red"),
    "deleting an ordinary label": delete("label", "night_lights"),
    "deleting an ordinary area": delete("area", "living_room"),
}


@pytest.mark.parametrize("case", WAITING)
async def test_it_waits_for_a_person(home, case):
    reply = await home.editor.call("ha_apply", changes=[WAITING[case]])
    assert reply["status"] == "pending_approval", reply


@pytest.mark.parametrize("case", ORDINARY)
async def test_it_goes_ahead(home, case):
    assert (await home.editor.call("ha_apply", changes=[ORDINARY[case]]))["status"] == "applied"
    assert (await home.editor.call("ha_undo"))["status"] == "applied"


async def test_unexposing_goes_ahead_and_its_undo_waits(home):
    step = change("entity", "light.kitchen_ceiling", exposed_to=[])
    assert (await home.editor.call("ha_apply", changes=[step]))["status"] == "applied"
    assert (await home.editor.call("ha_undo"))["status"] == "pending_approval"
    assert not async_should_expose(home.hass, "conversation", step["id"])


async def test_two_steps_that_regroup_only_together(home):
    sensor = await home.add("sensor", "Both", device="Both", area="garden")
    registry = er.async_get(home.hass)
    registry.async_update_entity(sensor.entity_id, name="Mine", area_id="garden")
    steps = [
        {"kind": "entity", "id": sensor.entity_id, "patch": [{"op": "remove", "path": "/area_id"}]},
        change("device", "Both", area_id="bedroom"),
    ]
    reply = await home.editor.call("ha_apply", changes=steps)
    assert reply["status"] == "pending_approval"


async def test_exposure_does_not_follow_a_new_device_class(home):
    step = change("entity", "sensor.washing_machine_power", device_class="temperature")
    assert (await home.editor.call("ha_apply", changes=[step]))["status"] == "applied"
    assert not async_should_expose(home.hass, "conversation", step["id"])


async def test_a_code_is_never_shown(home):
    registry = er.async_get(home.hass)
    registry.async_update_entity_options("lock.front_door", "lock", {"default_code": "4821"})
    assert "4821" not in str(await home.editor.call("ha_get", kind="entity", id="lock.front_door"))


async def test_what_is_hidden_does_not_exist(home):
    client = home.limited
    for kind in ("entity", "device"):
        listed = await client.call("ha_list", kind=kind, limit=1000)
        assert "bedroom" not in str(listed).lower()
        assert (await client.fail("ha_get", kind=kind, id="Bedroom Fan"))["code"] == "not_found"
    errors = [
        await client.fail("ha_set", **change("area", "garden", temperature_entity_id=it))
        for it in ("sensor.bedroom_temperature", "sensor.bedrooo_temperature")
    ]
    assert errors[0]["error"] == errors[1]["error"]
    assert "bedroom" not in str(errors)


async def test_our_own_entities_and_device_are_never_editable(home):
    device = dr.async_get(home.hass).async_get_or_create(
        config_entry_id=home.entry.entry_id, identifiers={("mcp_steward", "own")}, name="Own"
    )
    entity = er.async_get(home.hass).async_get_or_create("sensor", "mcp_steward", "own")
    for kind, key in (("device", device.id), ("entity", entity.entity_id)):
        for step in (change(kind, key, name="Mine"), delete(kind, key)):
            assert (await home.editor.fail("ha_apply", changes=[step]))["code"] == "denied"
