"""A write says what people will now see, and its dry run says the same."""

import pytest

from homeassistant.helpers import entity_registry as er
from tests.harness import boot

LAMP = "light.kitchen_lamp"
PACKAGE = """
homeassistant: {customize: {light.porch_light: {friendly_name: Lantern}}}
automation: [{id: wake, alias: Wake, triggers: [], actions: []}]
"""


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    files = {"packages/names.yaml": PACKAGE}
    async with boot(tmp_path_factory.mktemp("house"), files=files) as house:
        house.builder = await house.client()
        yield house


async def shown(house, *changes, key="shown_as"):
    dry = await house.builder.call("ha_apply", changes=changes, dry_run=True)
    done = await house.builder.call("ha_apply", changes=changes)
    assert done["status"] == "applied"
    assert dry.get(key) == done.get(key)
    for entity_id, name in done.get("shown_as", {}).items():
        assert house.hass.states.get(entity_id).name == name
    return done.get(key)


def named(kind, key, name):
    return {"kind": kind, "id": key, "config": {"alias" if kind == "automation" else "name": name}}


def cleared(entity_id, field):
    return {"kind": "entity", "id": entity_id, "patch": [{"op": "remove", "path": f"/{field}"}]}


async def test_an_entity_shows_after_its_devices_name(house):
    device = er.async_get(house.hass).async_get(LAMP).device_id
    assert await shown(house, named("entity", LAMP, "Counter lamp")) == {
        LAMP: "Kitchen Lamp Counter lamp"
    }
    both = await shown(house, named("entity", LAMP, "Bulb"), named("device", device, "Counter"))
    assert both[LAMP] == "Counter Bulb"
    assert await shown(house, cleared(LAMP, "name")) == {LAMP: "Counter"}


async def test_a_name_that_something_else_overrides_is_reported(house):
    assert await shown(house, named("entity", "light.porch_light", "Door")) == {
        "light.porch_light": "Lantern"
    }
    assert await shown(house, named("automation", "wake", "Rise")) is None
    await shown(house, named("entity", "automation.wake", "Alarm"))
    assert await shown(house, named("automation", "wake", "Shine")) == {"automation.wake": "Alarm"}


async def test_an_entity_that_ends_up_in_another_area_is_reported(house):
    await house.add("sensor", "Probe", device="Weather Station", area="garden")
    [entry] = [
        it for it in er.async_get(house.hass).entities.values() if it.original_name == "Probe"
    ]

    async def move(kind, key, area):
        change = {"kind": kind, "id": key, "config": {"area_id": area}}
        return await shown(house, change, key="shown_in")

    assert await move("entity", entry.entity_id, "kitchen") is None
    assert await move("device", entry.device_id, "office") == {entry.entity_id: "kitchen"}
    follows = await shown(house, cleared(entry.entity_id, "area_id"), key="shown_in")
    assert follows == {entry.entity_id: "office"}
