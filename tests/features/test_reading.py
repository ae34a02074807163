"""Search, states, the overview and descriptions."""

import json
import unicodedata

import pytest

from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    label_registry as lr,
)
from tests.harness import boot


async def hits(client, query=None, **filters):
    reply = await client.call("ha_search", query=query, **filters)
    return [next(iter(hit.values())) for hit in reply["results"]]


@pytest.fixture(scope="module")
async def client(shared_house):
    shared_house.hass.states.async_set("light.a1", "on", {"friendly_name": "Büro Decke"})
    shared_house.hass.states.async_set("light.a2", "on", {"friendly_name": "客厅灯"})
    shared_house.hass.states.async_set("light.a3", "on", {"friendly_name": "Свет в спальне"})
    shared_house.hass.states.async_set("light.a4", "on", {"friendly_name": "Küchendeckenleuchte"})
    shared_house.hass.states.async_set("light.a5", "on", {"friendly_name": "Store Lamp"})
    shared_house.hass.states.async_set("light.a6", "on", {"friendly_name": "Street Sign"})
    return await shared_house.client("read")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("buro", "light.a1"),
        (unicodedata.normalize("NFD", "büro"), "light.a1"),
        ("客厅", "light.a2"),
        ("Свет", "light.a3"),
        ("leuchte", "light.a4"),
        ("cosy light", "light.living_room_floor_lamp"),
        ("kitchen lmap", "light.kitchen_lamp"),
        ("the lamp in the study", "light.office_desk_lamp"),
        ("turn kitchen lamp", "light.kitchen_lamp"),
        ("bathroom temprature", "sensor.bathroom_temperature"),
        ("front door", "lock.front_door"),
        ("sensor.kitchen_humidity", "sensor.kitchen_humidity"),
        ("lounge", "living_room"),
        ("kitchen batt", "sensor.pantry_door_battery"),
        ("stre lamp", "light.a5"),
    ],
)
async def test_search_finds(client, query, first):
    assert (await hits(client, query))[0] == first


@pytest.mark.parametrize("query", ["xqzvw", "zorp blat frobnicate", "???", "火山"])
async def test_nonsense_finds_nothing(client, query):
    assert await hits(client, query) == []


async def test_filters(client):
    assert await hits(client, domain="light", state="ON", floor="upstairs") == [
        "light.office_desk_lamp"
    ]
    assert await hits(client, device_class="garage") == ["cover.garage_door"]
    assert await hits(client, "lamp", label="Night Lights") == ["light.bedroom_bedside_lamp"]
    assert set(await hits(client, kinds="areas", floor="basement")) == {"laundry_room", "workshop"}
    (device,) = (await client.call("ha_search", query="coffee", kinds=["device"]))["results"]
    assert "switch.coffee_maker" in device["entities"]
    assert (await client.fail("ha_search", domain="lihgt"))["did_you_mean"] == ["light"]
    assert (await client.fail("ha_search"))["example"]


async def test_pages_join_up(client, shared_house):
    registered = er.async_get(shared_house.hass).entities
    sensors = {it for it in registered if it.startswith("sensor.")}
    seen, cursor = [], None
    while True:
        page = await client.call("ha_search", domain="sensor", limit="7", cursor=cursor)
        seen += [hit["entity_id"] for hit in page["results"]]
        if not (cursor := page.get("cursor")):
            break
        assert len(seen) + page["remaining"] == len(sensors)
    assert sorted(seen) == sorted(sensors)


async def test_the_index_follows_the_home(house):
    client, hass = await house.client(), house.hass
    entities = er.async_get(hass)
    entry = entities.async_update_entity(
        "light.porch_light", new_entity_id="light.veranda", aliases=["Stoep"]
    )
    await hass.async_block_till_done()
    assert await hits(client, "stoep") == ["light.veranda"]
    assert "light.porch_light" not in await hits(client, "porch")

    dr.async_get(hass).async_update_device(entry.device_id, area_id="workshop")
    ar.async_get(hass).async_update("workshop", name="Atelier")
    assert "light.veranda" in await hits(client, "atelier light")
    assert "light.veranda" not in await hits(client, area="garden")

    entities.async_remove("light.veranda")
    await hass.async_block_till_done()
    assert await hits(client, "stoep") == []


async def test_states(client):
    reply = await client.call(
        "ha_get_state",
        entity_ids='["Kitchen Lamp", "light.porch_ligt"]',
        attributes=["brightness", "x"],
    )
    lamp, miss = reply["states"]
    assert (lamp["state"], lamp["attributes"], lamp["no_such_attributes"]) == (
        "on",
        {"brightness": 180},
        ["x"],
    )
    assert miss["did_you_mean"][0] == "light.porch_light"
    assert (await client.fail("ha_get_state", entity_id="light.nope"))["code"] == "not_found"
    assert "客厅灯" in (await client.raw("ha_get_state", entity_id="light.a2")).content[0].text


async def test_namesakes_are_not_guessed(house):
    await house.add("switch", "Kitchen Lamp")
    client = await house.client()
    error = await client.fail(
        "ha_call_service", service="homeassistant.turn_off", target="kitchen lamp"
    )
    assert error["candidates"] == ["light.kitchen_lamp", "switch.kitchen_lamp"]
    assert house.calls == []


async def test_times_are_in_the_homes_zone(house):
    await house.hass.config.async_set_time_zone("America/Chicago")
    moment = "2026-06-12T00:06:00+00:00"
    house.hass.states.async_set("sensor.when", moment, {"next": moment}, timestamp=1781222760)
    client = await house.client()
    (shown,) = (await client.call("ha_get_state", entity_ids="sensor.when"))["states"]
    assert (
        shown["state"]
        == shown["last_changed"]
        == shown["attributes"]["next"]
        == "2026-06-11T19:06:00-05:00"
    )


async def test_odd_attributes_do_not_break_a_reply(house):
    odd = {
        "big": 10**30,
        "bytes": b"\xff",
        "set": {1},
        "nan": float("nan"),
        "lone": "\ud800",
        5: {(1, 2): 3},
    }
    house.hass.states.async_set("sensor.odd", "1", odd)
    client = await house.client()
    (shown,) = (await client.call("ha_get_state", entity_ids="sensor.odd"))["states"]
    assert shown["attributes"]["set"] == [1]
    house.hass.states.async_remove("sensor.odd")


@pytest.mark.parametrize(
    "text", ['"é\\' * 40_000, "灯" * 30_000], ids=["quoted", "three bytes each"]
)
async def test_a_huge_answer_comes_in_parts(house, text):
    house.hass.states.async_set("sensor.huge", "1", {"text": text})
    client = await house.client()
    parts, cursor = [], None
    while cursor or not parts:
        result = await client.raw("ha_get_state", entity_ids="sensor.huge", cursor=cursor)
        assert len(result.content[0].text.encode()) <= 40_000
        page = json.loads(result.content[0].text)
        parts.append(page["json_part"])
        cursor = page.get("cursor")
    assert json.loads("".join(parts))["states"][0]["attributes"]["text"] == text


async def test_overview(client):
    page = await client.call("ha_get_overview")
    assert page["areas_by_floor"]["basement"] == ["laundry_room", "workshop"]
    assert page["now"]["switches_on"] == ["switch.washing_machine"]
    assert page["problems"]["low_batteries"] == ["sensor.workshop_smoke_battery"]
    assert page["problems"]["unavailable"] == ["sensor.shed_humidity", "sensor.shed_temperature"]


async def test_a_large_home_stays_within_the_caps(tmp_path):
    async with boot(tmp_path, entities=2500, automations=50) as house:
        client = await house.client()
        assert len((await client.raw("ha_get_overview")).content[0].text.encode()) <= 3072
        result = await client.raw("ha_search", kinds="entity", limit=1000)
        page = json.loads(result.content[0].text)
        assert len(result.content[0].text) <= 40_000
        assert len(page["results"]) + page["remaining"] >= 2500
        assert (await hits(client, "kichen lamp"))[0] == "light.kitchen_lamp"


async def test_describe(client):
    service = await client.call("ha_describe", topic="cover.set_cover_position")
    assert service["fields"][0].startswith("position (0..100 %, required)")
    assert service["example"]["data"] == {"position": 0}
    assert (await client.call("ha_describe", topic="services"))["service_domains"]["light"] == 3
    assert len((await client.call("ha_describe", topic="light"))["services"]) == 3
    supported = (await client.call("ha_describe", topic="cover.garage_door"))["services"]
    assert not any("tilt" in line for line in supported)
    assert (await client.fail("ha_describe", topic="light.turnon"))["did_you_mean"][
        0
    ] == "light.turn_on"


async def test_templates_and_conditions(client):
    template = "{{ states('sensor.kitchen_temperature') | float + x }}"
    assert (await client.call("ha_eval_template", template=template, variables='{"x": 1}'))[
        "result"
    ] == 22.8
    condition = "condition: state\nentity_id: lock.front_door\nstate: locked"
    assert (await client.call("ha_eval_template", condition=condition))["result"] is True
    assert (await client.call("ha_eval_template", condition="{{ 1 > 2 }}"))["result"] is False
    assert (await client.fail("ha_eval_template", template="{{ 1 +"))["code"] == "invalid"


async def test_a_typo_that_starts_another_word(house):
    client = await house.client()
    for entity_id in ("light.store_lamp", "sensor.gym_lamp_strength", "light.path_lamp"):
        house.hass.states.async_set(entity_id, "on")
    house.hass.states.async_set("light.bathtub_lamp", "on")
    assert await hits(client, "stre lamp") == ["light.store_lamp", "sensor.gym_lamp_strength"]
    found = await hits(client, "bath lamp")
    assert found.index("light.bathtub_lamp") < found.index("light.path_lamp")


async def test_the_index_follows_places(house):
    client, hass = await house.client(), house.hass
    lamp = er.async_get(hass).async_get("light.kitchen_lamp")
    areas, floors, labels = ar.async_get(hass), fr.async_get(hass), lr.async_get(hass)
    label, floor = labels.async_create("Amber"), floors.async_create("Mezzanine")
    er.async_get(hass).async_update_entity(lamp.entity_id, labels={label.label_id})
    assert set(await hits(client, "amber")) == {label.label_id, lamp.entity_id}

    async def found(query):
        return {
            it
            for kind in ("entity", "device", "area", "floor", "label")
            for it in await hits(client, query, kinds=[kind], limit=100)
        }

    in_kitchen = {"kitchen", lamp.entity_id, lamp.device_id}
    labels.async_update(label.label_id, name="Ochre")
    assert (await found("amber"), await found("ochre")) == (set(), {label.label_id, lamp.entity_id})
    areas.async_update("kitchen", aliases={"Galley"})
    assert await found("galley") >= in_kitchen
    areas.async_update("kitchen", floor_id=floor.floor_id)
    assert await found("mezzanine") >= in_kitchen | {floor.floor_id}
    floors.async_update(floor.floor_id, name="Belvedere")
    assert await found("mezzanine") == set()
    assert await found("belvedere") >= in_kitchen | {floor.floor_id}
    floors.async_delete(floor.floor_id)
    areas.async_delete("kitchen")
    labels.async_delete(label.label_id)
    await hass.async_block_till_done()
    assert [await found(it) for it in ("belvedere", "galley", "ochre")] == [set()] * 3
