"""Names as people say them, in commands and in search."""

import pytest

from homeassistant.helpers import area_registry as ar, entity_registry as er, translation

from .conftest import Speaker


@pytest.fixture(scope="module")
async def client(house):
    areas = ar.async_get(house.hass)
    for name in ("Nursery 1", "Guest Room 1", "Guest Room 2", "Den", "Küche", "Спальня", "Entry"):
        areas.async_create(name)
    for domain, name, area in [
        ("light", "Night Glow", "nursery_1"),
        ("light", "Sconce", "den"),
        ("light", "Decke", "kuche"),
        ("light", "Люстра", "spalnia"),
        ("light", "Lampe de chevet", None),
        ("light", "Wohnzimmerlampe", None),
        ("light", "Spot", "guest_room_1"),
        ("light", "Spot", "office"),
        ("light", "Main Stair Lights", None),
        ("light", "Main Stair Main Lights", None),
        ("light", "Back Yard Flood", None),
        ("light", "Plant", None),
        ("light", "Freezer Bulb", None),
        ("switch", "Wall Clock", None),
        ("lock", "Rear Gate Lock", "garden"),
        ("lock", "Smart Lock", "entry"),
    ]:
        await house.add(domain, name, area=area)
    er.async_get(house.hass).async_update_entity(
        "fan.bathroom_fan", aliases=["Wentylator łazienka"]
    )
    return await house.client("control")


async def planned(client, service, target):
    return await client.call("ha_call_service", service=service, target=target, dry_run=True)


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("bedroom blinds", "cover.bedroom_blind"),
        ("hall light", "light.hallway_ceiling"),
        ("the kitchen lamp", "light.kitchen_lamp"),
        ("the lamp in the office", "light.office_desk_lamp"),
        ("my study lamp", "light.office_desk_lamp"),
        ("the floor lamp", "light.living_room_floor_lamp"),
        ("upstairs desk lamp", "light.office_desk_lamp"),
        ("the main stair lights", "light.main_stair_lights"),
        ("den light", "light.sconce"),
        ("guest room one spot", "light.spot"),
        ("das Licht in der Küche", "light.decke"),
        ("Küchenlicht", "light.decke"),
        ("die Wohnzimmer Lampe", "light.wohnzimmerlampe"),
        ("les lampes de chevet", "light.lampe_de_chevet"),
        ("люстру в спальне", "light.liustra"),
        ("wentylator łazienki", "fan.bathroom_fan"),
    ],
)
async def test_a_sole_clear_candidate_is_used_and_named(client, said, meant):
    domain = meant.partition(".")[0]
    service = "cover.open_cover" if domain == "cover" else f"{domain}.turn_on"
    reply = await planned(client, service, [said])
    assert (reply["entities"], reply["understood"]) == ([meant], {said: meant})


@pytest.mark.parametrize(
    ("said", "code"),
    [
        ("kitchen lights", "ambiguous"),
        ("the lamp", "ambiguous"),
        ("spot", "ambiguous"),
        ("kichen lamp", "not_found"),
        ("люстра в спаленке", "not_found"),
        ("attic lamp", "not_found"),
        ("guest room 2 spot", "not_found"),
        ("front yard flood", "not_found"),
        ("light.hall", "not_found"),
        ("the", "not_found"),
        ("plan", "not_found"),
        ("free", "not_found"),
    ],
)
async def test_a_doubt_is_not_guessed(house, client, said, code):
    house.calls.clear()
    error = await client.fail("ha_call_service", service="light.turn_on", target=[said])
    assert (error["code"], house.calls) == (code, [])


async def test_what_is_protected_needs_its_whole_name(client):
    for target in (["rear lock"], ["the lock in the entry"], {"area_id": "hall"}):
        error = await client.fail("ha_call_service", service="lock.lock", target=target)
        assert "never guessed" in error["error"]
    assert (
        "needs a target"
        in (await client.fail("ha_call_service", service="valve.close_valve"))["error"]
    )
    reply = await planned(client, "lock.lock", ["the front door lock"])
    assert reply["entities"] == ["lock.front_door"]


async def test_areas_as_people_say_them(client):
    reply = await planned(client, "light.turn_on", {"area_id": "the nursery"})
    assert reply["entities"] == ["light.night_glow"]
    assert reply["understood"] == {"the nursery": "Nursery 1"}
    error = await client.fail("ha_search", area="guest room")
    assert error["candidates"] == ["guest_room_1", "guest_room_2"]


async def test_the_only_vacuum_needs_no_target(house, client):
    reply = await client.call("ha_call_service", service="vacuum.start")
    assert (reply["result"], house.hass.states.get("vacuum.dusty").state) == (
        "Dusty: cleaning",
        "cleaning",
    )


async def test_the_speakers_room_decides_among_equals(house, client):
    office = Speaker(house, "office")
    assert (await office.do("light.turn_on", "spot"))["understood"] == {"spot": "light.spot_2"}
    bedroom = Speaker(house, "bedroom")
    assert (await bedroom.do("fan.turn_on", "the fan"))["entities"] == {"on": ["fan.bedroom_fan"]}
    assert (await bedroom.do("fan.turn_on", "all fans"))["code"] == "ambiguous"


async def test_read_tools_take_the_same_names_and_a_rename_does_not(house, client):
    (row,) = (await client.call("ha_get_state", entity_ids="shopping list"))["states"]
    assert row["entity_id"] == "todo.shopping"
    owner = await house.client()
    assert (await owner.call("ha_find_references", id="hall light"))[
        "id"
    ] == "light.hallway_ceiling"
    error = await owner.fail("ha_refactor", old="hall light", new="light.hall")
    assert error["did_you_mean"][0] == "light.hallway_ceiling"


async def test_home_assistants_words_in_the_homes_language(house, client):
    await translation.async_get_translations(house.hass, "de", "entity_component", ["cover"])
    await house.hass.config.async_update(language="de")
    try:
        reply = await planned(client, "cover.open_cover", ["die Jalousie im Bedroom"])
    finally:
        await house.hass.config.async_update(language="en")
    assert reply["entities"] == ["cover.bedroom_blind"]


async def rows(client, query):
    found = (await client.call("ha_search", query=query))["results"]
    return {it.get("entity_id"): it for it in found}


async def test_search_knows_the_outside_temperature(client):
    found = await rows(client, "outside temperature")
    assert next(iter(found)) == "sensor.outdoor_temperature"
    assert found["weather.forecast"]["attributes"]["temperature"] == 8.5


async def test_search_never_offers_the_rear_for_the_front(client):
    found = await rows(client, "front gate lock")
    assert "lock.front_door" in found
    assert "lock.rear_gate_lock" not in found
    assert "light.back_yard_flood" not in await rows(client, "front yard flood")


async def test_search_ranks_by_what_a_thing_is(house, client):
    await house.add("sensor", "Kitchen Light Level", area="kitchen")
    for query in ("kitten light", "kitchen light"):
        assert set(list(await rows(client, query))[:2]) <= {
            "light.kitchen_lamp",
            "light.kitchen_ceiling",
            "light.pantry_ceiling",
        }


async def test_a_row_has_the_value_that_was_asked_about(client):
    found = await rows(client, "office speaker volume")
    assert found["media_player.office_speaker"]["attributes"]["volume_level"] == 0.3


async def test_a_word_of_a_rooms_name_is_no_article(house):
    for room in ("Barn Cafe", "Barn Den"):
        area = ar.async_get(house.hass).async_create(room)
        await house.add("switch", f"{room} Socket", area=area.id)
    found = await (await house.client()).call("ha_search", query="barn den scket")
    assert found["results"][0]["entity_id"] == "switch.barn_den_socket"


async def test_a_typo_may_look_like_another_words_ending(house):
    for name in ("Barn Study Fan", "Barn Studio Heater"):
        await house.add("switch", name)
    found = await (await house.client()).call("ha_search", query="barn studo heater")
    assert (found["results"][0]["entity_id"], found.get("ignored")) == (
        "switch.barn_studio_heater",
        None,
    )
