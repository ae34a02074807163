"""Timers, announcements, lists, calendars, forecasts and music, each in one call."""

from unittest.mock import AsyncMock

import pytest

from homeassistant.core import SupportsResponse
from tests.harness import until

from .conftest import Speaker


@pytest.mark.parametrize("room", ["kitchen", "bedroom"], ids=["handler", "timer list"])
async def test_a_timer_from_start_to_cancel(house, room):
    speaker = Speaker(house, room)

    async def timer(action, **more):
        reply = await speaker.call("ha_timer", action=action, **more)
        assert reply["status"] == "applied", reply
        return reply["result"]

    assert (
        await timer("start", name="Pasta", minutes=10) == "Started the Pasta timer for 10 minutes"
    )
    assert await timer("start", hours=1.5) == "Started the timer for 1 hour 30 minutes"
    assert (await timer("pause", name="the pasta")).startswith("Paused the Pasta timer")
    assert "for 10 minutes, 1" in await timer("add", name="pasta", minutes=5)
    assert (await timer("subtract", start_minutes=10, minutes=12)).startswith("Shortened the Pasta")
    (pasta, _) = (await speaker.call("ha_timer", action="status"))["timers"]
    assert pasta["paused"]
    assert pasta["left"].startswith(("3 minutes", "2 minutes 5"))
    assert pasta["left"] in await speaker.prompt()
    assert (await timer("resume")).startswith("Resumed the Pasta")
    assert "Multiple timers" in (await speaker.call("ha_timer", action="cancel"))["error"]
    assert (await speaker.call("ha_timer", action="cancel", name="rice"))["code"] == "not_found"
    assert await timer("cancel", minutes=90) == "Cancelled the timer for 1 hour 30 minutes"
    assert await timer("cancel_all") == "Cancelled the Pasta timer for 10 minutes"
    assert (await speaker.prompt()).endswith("Timers: none")


async def test_a_timer_rings_on_its_satellite_and_runs_no_command(house, kitchen):
    smuggled = await kitchen.call("ha_timer", action="start", seconds=1, conversation_command="x")
    assert smuggled["code"] == "invalid"
    assert (await kitchen.call("ha_timer", action="start"))["code"] == "invalid"
    await kitchen.call("ha_timer", action="start", seconds=1)
    await until(lambda: house.voice.timer_events[-1][0] == "finished")
    timer = house.voice.timer_events[-1][1]
    assert (timer.device_id, timer.conversation_command) == (
        house.voice.satellites["kitchen"],
        None,
    )


async def test_timers_need_a_device_that_has_them(house):
    assert "ha_timer" not in await Speaker(house, "office").tools()
    error = await (await house.client()).fail("ha_timer", action="start", minutes=1)
    assert error["code"] == "denied"


async def test_a_hidden_timer_list_stays_hidden(house, kitchen, setting):
    bedroom = Speaker(house, "bedroom")
    await bedroom.call("ha_timer", action="start", name="Nap", minutes=20)
    assert "Nap" in await kitchen.prompt()
    await setting(visibility=({"hide": {"entities": ["timer_list.bedroom_timers"]}}, {}))
    assert "Nap" not in await kitchen.prompt()
    assert (await kitchen.call("ha_timer", action="cancel_all"))["code"] == "not_found"
    assert house.hass.states.get("timer_list.bedroom_timers").state == "1"


async def test_an_announcement_reaches_the_other_satellites(house, kitchen, setting):
    await kitchen.call("ha_announce", message="Dinner")
    await kitchen.call("ha_announce", message="Phone", area="study")
    await setting(visibility=({"hide": {"entities": ["assist_satellite.office_satellite"]}}, {}))
    await kitchen.call("ha_announce", message="Bed")
    assert sorted((text, it.split(".")[1]) for it, text in house.voice.announced) == [
        ("Bed", "bedroom_satellite"),
        ("Dinner", "bedroom_satellite"),
        ("Dinner", "office_satellite"),
        ("Phone", "office_satellite"),
    ]


async def test_a_list_by_spoken_names(kitchen):
    async def result(service, **data):
        return (await kitchen.do(f"todo.{service}", "shopping list", **data))["result"]

    assert await result("add_item", item="bread") == "Shopping: added bread"
    assert (
        await result("update_item", item="milk", status="completed") == "Shopping: completed Milk"
    )
    assert await result("remove_item", item=["the apple"]) == "Shopping: removed Apples"
    await result("add_item", item="Milk")
    await result("update_item", item="milk", status="completed")
    assert (await kitchen.do("todo.remove_item", item="cheese"))["code"] == "not_found"
    (row,) = (await kitchen.call("ha_get_state", entity_ids="shopping list"))["states"]
    assert (row["items"], row["completed"]) == ([{"summary": "bread"}], ["Milk", "Milk"])


async def test_a_calendar_and_the_forecast_for_a_day(kitchen):
    async def read(**span):
        names = ["the family calendar", "the weather"]
        calendar, weather = (await kitchen.call("ha_get_state", entity_ids=names, **span))["states"]
        return [it["summary"] for it in calendar["events"]], [
            it["condition"] for it in weather["forecast"]
        ]

    assert await read() == (["Dentist"], ["cloudy", "rainy", "sunny"])
    assert await read(start="today") == ([], ["cloudy"])
    assert await read(start="tomorrow") == (["Dentist"], ["rainy"])


async def test_a_read_is_not_a_change(house, setting):
    owner, reader = await house.client(), await house.client("read")
    journal = await owner.call("ha_get_changes")
    await setting(read_only=(True, False), ask_always=(True, False))
    for client in (owner, reader):
        reply = await client.call("ha_call_service", service="calendar.get_events", target="family")
        assert "status" not in reply
        assert reply["response"]["calendar.family"]["events"][0]["summary"] == "Dentist"
        reply = await client.call("ha_call_service", service="weather.get_forecasts")
        assert len(reply["response"]["weather.forecast"]["forecast"]) == 3
    assert await owner.call("ha_get_changes") == journal


async def test_a_response_does_not_make_a_service_a_read(house):
    handler = AsyncMock(return_value={})
    house.hass.services.async_register(
        "pump", "get_going", handler, supports_response=SupportsResponse.ONLY
    )
    reader = await house.client("read")
    assert (await reader.fail("ha_call_service", service="pump.get_going"))["code"] == "denied"
    await reader.fail("ha_call_service", service="todo.get_items", action="pump.get_going")
    handler.assert_not_called()


async def test_the_owners_rules_hold_for_reads(house, kitchen, setting):
    await setting(rules=([{"decision": "deny", "services": ["calendar.get_events"]}], []))
    assert (await kitchen.do("calendar.get_events", "family"))["code"] == "denied"
    (row,) = (await kitchen.call("ha_get_state", entity_ids="family"))["states"]
    assert "events" not in row


async def test_reading_a_list_needs_no_tool_that_controls(house, kitchen, setting):
    await setting(voiceless_tools=(["ha_call_service", "ha_timer"], []))
    assert "ha_timer" not in await kitchen.tools()
    assert "items" in (await kitchen.call("ha_get_state", entity_ids="shopping"))["states"][0]
    assert (await kitchen.call("ha_announce", message="Hello"))["code"] == "denied"


async def test_a_speaker_hears_when_it_will_be_done(kitchen):
    reply = await kitchen.call("ha_call_service", service="vacuum.start", at="in 20m")
    assert (reply["status"], reply["entities"]) == ("scheduled", ["vacuum.dusty"])
    assert "Tell the user when" in reply["next"]


async def test_music_by_name(house, kitchen):
    reply = await kitchen.do("media_player.play_media", search_query="jazz")
    assert reply["result"] == "Jukebox: playing, title Evening Jazz"
    assert (
        house.hass.states.get("media_player.jukebox").attributes["media_content_id"]
        == "library://1"
    )
    assert (await kitchen.do("media_player.play_media", search_query="polka"))[
        "code"
    ] == "not_found"
    browsed = await kitchen.do("media_player.browse_media", "jukebox")
    assert browsed["error"] == "This device cannot do media_player.browse_media."


@pytest.mark.parametrize(
    ("service", "target", "data", "result"),
    [
        ("media_player.volume_set", "Office Speaker", {"volume_level": 0.4}, "volume 40%"),
        ("media_player.volume_mute", "Office Speaker", {"is_volume_muted": True}, "muted"),
        ("light.turn_on", "Kitchen Lamp", {"brightness_pct": 30}, "on, brightness 30%"),
        ("light.turn_on", "Kitchen Lamp", {"color_name": "red"}, "on, red"),
        ("climate.set_temperature", "Bedroom Thermostat", {"temperature": 21}, "set to 21°C"),
        ("cover.set_cover_position", "Bedroom Blind", {"position": 20}, "open, position 20%"),
        ("number.set_value", "Bedroom Thermostat Display brightness", {"value": 21}, "at 21"),
    ],
)
async def test_results_can_be_read_aloud(house, service, target, data, result):
    reply = await Speaker(house, user=house.admin).do(service, target, **data)
    assert reply["result"] == f"{target}: {result}"


async def test_a_speaker_hears_that_the_owner_was_asked(house, kitchen):
    reply = await kitchen.do("lock.unlock", "the front door")
    assert "the owner was asked" in reply["next"]
    assert "http" not in str(reply)
    assert house.hass.states.get("lock.front_door").state == "locked"
