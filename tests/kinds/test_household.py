"""Calendars, lists, preferences, snapshots and notes."""

from datetime import date, timedelta
import json
from unittest.mock import AsyncMock

import pytest

from custom_components.mcp_steward.helpers.json_store import async_remove_stores
from custom_components.mcp_steward.kinds.note import overview_notes
from homeassistant.components.conversation import ConversationEntity
from homeassistant.helpers.entity_component import DATA_INSTANCES
from tests.editing import approve, automation
from tests.harness import boot

from .specimens.household import SOON, add_calendar, add_list, add_meter, events, stored, todos

EVENT, TODO = {"kind": "calendar_event"}, {"kind": "todo_item"}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    components = ["assist_pipeline", "energy"]
    async with boot(tmp_path_factory.mktemp("h"), components=components, recorder=True) as house:
        yield house, await house.client()


def day(offset):
    return str(date.fromisoformat(SOON) + timedelta(days=offset))


async def new_event(home, name, **config):
    house, client = home
    await add_calendar(house, name)
    config = {"calendar": f"calendar.{name}", "summary": "Fair"} | config
    return (await client.call("ha_set", **EVENT, config=config))["id"]


async def starts(house, name):
    return [it["start"][:16] for it in await events(house, f"calendar.{name}")]


async def test_an_all_day_event_is_on_its_day_only(home):
    house, client = home
    key = await new_event(home, "july", start="2026-07-05", end="2026-07-06")
    read = await client.call("ha_get", **EVENT, id="calendar.july/2026-07-05/fair")
    assert (read["id"], read["all_day"], "last_day" in read) == (key, "2026-07-05", False)
    error = await client.fail("ha_get", **EVENT, id="calendar.july/2026-07-06/fair")
    assert error["code"] == "not_found"
    assert await starts(house, "july") == ["2026-07-05"]
    await client.call("ha_set", **EVENT, id=key, config={"start": SOON, "end": day(3)})
    (line,) = (await client.call("ha_list", **EVENT, filter="calendar.july"))["objects"]
    assert (line["all_day"], line["last_day"]) == (SOON, day(2))
    error = await client.fail("ha_delete", **EVENT, id="calendar.july")
    assert "names an entity" in error["error"]
    await client.call("ha_undo")
    assert await starts(house, "july") == ["2026-07-05"]


@pytest.mark.parametrize("ending", ["COUNT=3", f"UNTIL={day(15).replace('-', '')}T000000Z"])
async def test_a_series_and_its_occurrences(home, ending):
    house, client = home
    name = ending[:5].lower()
    rule = f"RRULE:{ending};INTERVAL=1;FREQ=WEEKLY"
    await new_event(home, name, start=f"{SOON} 09:00", rrule=rule)
    weekly = [f"{day(it)}T09:00" for it in (0, 7, 14)]
    assert await starts(house, name) == weekly
    undone = await client.call("ha_undo")
    assert await starts(house, name) == []
    await client.call("ha_undo", change_id=undone["change_id"])

    second = f"calendar.{name}/{day(7)}/Fair"
    later = {"start": f"{day(8)}T10:00", "end": f"{day(8)}T11:00"}
    await client.call("ha_set", **EVENT, id=second, config=later)
    assert await starts(house, name) == [weekly[0], later["start"], weekly[2]]
    await client.call("ha_undo")
    await client.call("ha_delete", **EVENT, id=second)
    assert await starts(house, name) == weekly[::2]
    await client.call("ha_undo")
    assert await starts(house, name) == weekly

    last = f"calendar.{name}/{day(14)}/Fair/series"
    reply = await client.call("ha_set", **EVENT, id=last, config={"location": "Green"})
    assert (await approve(house, reply))["status"] == "applied"
    found = await events(house, f"calendar.{name}")
    assert [it.get("location") for it in found] == [None, None, "Green"]
    await approve(house, await client.call("ha_delete", **EVENT, id=last))
    assert await starts(house, name) == weekly[:2]
    assert "cannot be undone" in (await client.fail("ha_undo"))["error"]


@pytest.mark.parametrize(
    "fields",
    [
        {"start": "2030-01-01T10:00", "end": "2030-01-01T09:00"},
        {"start": "2030-01-01", "end": "2030-01-02T09:00"},
        {"start": "2030-02-31"},
        {"start": "2030-01-01", "rrule": "FREQ=SECONDLY"},
        {"start": "2030-01-01", "rrule": "often"},
        {"start": "2030-01-01", "rrule": "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"},
    ],
)
async def test_an_impossible_event_is_refused(home, fields):
    config = {"calendar": "calendar.any", "summary": "Fair"} | fields
    error = await home[1].fail("ha_set", **EVENT, config=config)
    assert (error["code"], error["path"] in ("/start", "/end", "/rrule")) == ("invalid", True)


async def test_an_event_that_would_unlock_the_door_waits(home):
    house, client = home
    await new_event(home, "guests", start=SOON)
    trigger = {"trigger": "calendar", "entity_id": "calendar.guests", "event": "start"}
    config = automation("Let in", "lock.unlock", "lock.front_door", triggers=[trigger])
    await approve(house, await client.call("ha_set", kind="automation", config=config))
    config = {"calendar": "calendar.guests", "summary": "Me", "start": day(1)}
    assert "lock.front_door" in str(
        (await client.call("ha_set", **EVENT, config=config))["needs_approval"]
    )
    assert await starts(house, "guests") == [SOON]


async def test_hidden_calendars_and_lists_do_not_exist(home):
    house, owner = home
    event = await new_event(home, "private", summary="Zebra", start=SOON)
    await add_list(house, "Private")
    item = await owner.call("ha_set", **TODO, config={"list": "todo.private", "summary": "Zebra"})
    client = await house.client(
        visibility={"hide": {"entities": ["calendar.private", "todo.private"]}}
    )
    for kind, key, field, more in (
        (EVENT, event, "calendar", {"start": SOON}),
        (TODO, item["id"], "list", {}),
    ):
        assert "Zebra" not in str(await client.call("ha_list", **kind))
        for text in (key, "Zebra", "Zebr"):
            error = await client.fail("ha_delete", **kind, id=text)
            assert error["code"] == "not_found"
            assert key.rpartition("/")[2] not in str(error.get("did_you_mean"))
        for name in ("private", "privatx"):
            config = {field: f"{key.partition('.')[0]}.{name}", "summary": "Mine"} | more
            error = await client.fail("ha_set", **kind, config=config)
            assert error["code"] == "not_found"
            assert "private" not in str(error.get("did_you_mean"))


async def test_items_are_completed_moved_and_put_back_in_their_place(home):
    house, client = home
    await add_list(house)
    await add_list(house, "Later")
    changes = [
        {"op": "set", **TODO, "config": {"list": "todo.chores", "summary": it}} for it in "ABC"
    ]
    await client.call("ha_apply", changes=changes)
    await client.call(
        "ha_set", **TODO, id="C", config={"status": "completed", "due": f"{SOON}T08:00"}
    )
    await client.call("ha_delete", **TODO, id="B")
    await client.call("ha_undo")
    assert [(it["summary"], it["status"]) for it in await todos(house)] == [
        ("A", "needs_action"),
        ("B", "needs_action"),
        ("C", "completed"),
    ]
    await client.call("ha_set", **TODO, id="C", config={"list": "todo.later"})
    assert (len(await todos(house)), len(await todos(house, "todo.later"))) == (2, 1)


async def test_a_list_that_lags_is_not_said_to_be_unchanged(home):
    house, client = home
    await add_list(house, "Slow")
    house.entity("todo.slow").async_create_todo_item = AsyncMock()
    error = await client.fail("ha_set", **TODO, config={"list": "todo.slow", "summary": "Tea"})
    assert "does not show it yet" in error["error"]
    assert "Nothing was changed" not in error["error"]


class Oracle(ConversationEntity):
    _attr_name = "Oracle"
    supported_languages = "*"


async def test_another_agent_waits_and_the_preferred_pipeline_stays(home):
    house, client = home
    await house.hass.data[DATA_INSTANCES]["conversation"].async_add_entities([Oracle()])
    kind = {"kind": "pipeline"}
    key = (await client.call("ha_set", **kind, config={"name": "Hall"}))["id"]
    await client.call("ha_operate", **kind, id="Hall", operation="set_preferred")
    assert stored(house, "assist_pipeline.pipelines")["preferred_item"] == key
    assert (await client.fail("ha_delete", **kind, id=key))["code"] == "conflict"
    await client.call("ha_undo")
    config = {"conversation_engine": "conversation.oracle"}
    await approve(house, await client.call("ha_set", **kind, id=key, config=config))
    reply = await client.call("ha_operate", **kind, id=key, operation="set_preferred")
    assert reply["status"] == "pending_approval"


async def test_energy_is_edited_an_entry_at_a_time(home):
    house, client = home
    for name in ("one", "two", "three"):
        await add_meter(house, name)
    await add_meter(house, "wrong", "W")
    kind = {"kind": "energy"}
    for name in ("one", "two"):
        config = {"type": "device", "stat_consumption": f"sensor.{name}"}
        await client.call("ha_set", **kind, config=config)
    before = await house.ws("energy/get_prefs")
    config = {"stat_consumption": "sensor.three"}
    reply = await client.call("ha_set", **kind, id="device:sensor.one", config=config)
    assert reply["id"] == "device:sensor.three"
    await client.call("ha_undo")
    await client.call("ha_delete", **kind, id="sensor.one")
    await client.call("ha_undo")
    for meter, cause in (("wrong", "unexpected_unit"), ("tow", "sensor.two")):
        config = {"type": "solar", "stat_energy_from": f"sensor.{meter}"}
        assert cause in str(await client.fail("ha_set", **kind, config=config))
    homes = [{"type": "home", "stat_energy_to": f"sensor.{it}"} for it in ("one", "two")]
    changes = [{"op": "set", **kind, "config": it} for it in homes]
    assert "Only one home" in str(await client.fail("ha_apply", changes=changes))
    assert await house.ws("energy/get_prefs") == before == stored(house, "energy")


@pytest.mark.parametrize(
    ("config", "waits"),
    [
        ({"elevation": 321}, False),
        ({"latitude": 1}, True),
        ({"external_url": "https://a.test"}, True),
    ],
)
async def test_which_core_settings_wait(home, config, waits):
    reply = await home[1].call("ha_set", kind="core_config", id="home", config=config, dry_run=True)
    assert ("needs_approval" in reply) == waits


async def test_a_snapshot_outlives_a_restart_and_is_restored_through_the_policy(house):
    client, lamp, door = await house.client(), "light.kitchen_lamp", "lock.front_door"
    kind, call = {"kind": "snapshot"}, house.hass.services.async_call
    await call("light", "turn_on", {"entity_id": lamp, "brightness": 77}, blocking=True)
    await call("lock", "unlock", {"entity_id": door}, blocking=True)
    config = {"name": "Film", "capture": {"area_id": "kitchen", "entity_id": door}}
    await client.call("ha_set", **kind, config=config)
    await house.restart()
    client = await house.client()
    restore = {**kind, "id": "Film", "operation": "restore"}
    waiting = await client.call("ha_operate", **restore)
    assert waiting["status"] == "pending_approval"
    assert (await client.call("ha_operate", **restore, data={"exclude": door}))[
        "status"
    ] == "applied"
    states = house.hass.states
    assert (states.get(lamp).attributes["brightness"], states.get(door).state) == (77, "locked")

    limited = await house.client(visibility={"hide": {"entities": [lamp]}})
    key = (await limited.call("ha_set", **kind, config=config))["id"]
    assert lamp not in stored(house, "mcp_steward.snapshots")[key]["entities"]
    assert (await limited.fail("ha_set", **kind, config={"capture": lamp}))["code"] == "not_found"


async def test_notes_are_bounded_private_marked_and_removable(home):
    house, client = home
    changes = [
        {"op": "set", "kind": "note", "config": {"text": f"Fact {n} " * 9}} for n in range(50)
    ]
    await client.call("ha_apply", changes=changes)
    assert (await client.fail("ha_set", kind="note", config={"text": "More"}))["code"] == "limit"
    assert (await client.call("ha_list", kind="note"))["objects"][0]["untrusted"]
    shown = await overview_notes(house.hass)
    assert shown["untrusted_notes"][-1].startswith("Fact 49")
    assert shown["more_notes"]
    assert len(json.dumps(shown)) < 1000
    file = house.config_dir / ".storage/mcp_steward.notes"
    assert file.stat().st_mode & 0o777 == 0o600
    await async_remove_stores(house.hass)
    assert (file.exists(), await overview_notes(house.hass)) == (False, {})
