"""Service calls that are made later."""

import asyncio
from contextlib import closing
from datetime import datetime, timedelta
import json
import sqlite3
import time
from zoneinfo import ZoneInfo

from aiohttp import ClientSession
import pytest

from custom_components.mcp_steward.model.times import parse_due
from homeassistant.helpers import area_registry as ar, entity_registry as er
from homeassistant.util import dt as dt_util
from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import HouseProcess
from tests.changes.test_crashes import call
from tests.editing import approve
from tests.harness import until

LAMP, LOCK, GARAGE = "light.kitchen_lamp", "lock.front_door", "cover.garage_door"
TOGGLE = {"service": "light.toggle", "target": {"entity_id": LAMP}}
UNLOCK = {"service": "lock.unlock", "target": {"entity_id": LOCK}}


@pytest.fixture
async def home(shared_house):
    shared_house.entity(LOCK).report(is_locked=True)
    await configure(shared_house, rules=[], read_only=False)
    shared_house.calls.clear()
    return shared_house


async def configure(house, **settings):
    await house.ws("mcp_steward/settings/update", settings=settings)


def move_to_the_past(folder, change_id, seconds):
    with closing(sqlite3.connect(folder / ".storage/mcp_steward.db")) as sql, sql:
        (body,) = sql.execute("SELECT body FROM changes WHERE id = ?", (change_id,)).fetchone()
        body = json.dumps(json.loads(body) | {"due": time.time() - seconds}).encode()
        sql.execute("UPDATE changes SET body = ? WHERE id = ?", (body, change_id))


async def fall_due(house, reply, *, late=0):
    """Let the call's time pass while the integration is stopped, and return what became of it."""
    entries, change_id = house.hass.config_entries, reply["change_id"]
    await entries.async_unload(house.entry.entry_id)
    await asyncio.to_thread(move_to_the_past, house.config_dir, change_id, late)
    await entries.async_setup(house.entry.entry_id)
    async with asyncio.timeout(20):
        while True:
            change = await house.ws("mcp_steward/changes/get", change_id=change_id)
            if change["status"] not in ("scheduled", "running"):
                return change
            await asyncio.sleep(0.01)


async def test_a_call_runs_at_its_time_and_is_read_back(home):
    client = await home.client("control")
    was = home.hass.states.get(LAMP).state
    reply = await client.call("ha_call_service", **TOGGLE, at="in 1s")
    assert (reply["status"], reply["entities"]) == ("scheduled", [LAMP])
    await until(lambda: home.hass.states.get(LAMP).state != was)
    assert home.hass.states.get(LAMP).last_changed >= datetime.fromisoformat(reply["at"])
    change = await client.call("ha_get_changes", change_id=reply["change_id"], wait=10)
    assert change["status"] == "applied"
    assert len(home.calls) == 1


async def test_it_is_listed_read_and_cancelled(home):
    client = await home.client()
    dry = await client.call("ha_call_service", **TOGGLE, at="in 2h", dry_run=True)
    assert dry["status"] == "dry_run"
    reply = await client.call(
        "ha_call_service", service="light.toggle", target="Kitchen Lamp", at="in 2h"
    )
    address = {"kind": "scheduled_call", "id": reply["change_id"]}
    (listed,) = (await client.call("ha_list", kind="scheduled_call"))["objects"]
    assert (listed["id"], listed["at"]) == (reply["change_id"], reply["at"])
    assert (await client.call("ha_get", **address))["config"]["target"] == {"entity_id": [LAMP]}

    assert (await client.call("ha_delete", **address))["status"] == "applied"

    assert (await client.fail("ha_get", **address))["code"] == "not_found"
    assert (await fall_due(home, reply))["status"] == "cancelled"
    assert home.calls == []


async def test_who_may_cancel(home):
    maker, other = await home.client("control"), await home.client("control")
    blind = await home.client(visibility={"hide": {"entities": [LAMP]}})
    first, second = [await maker.call("ha_call_service", **TOGGLE, at=it) for it in ("1h", "2h")]
    cancel = {"service": "scheduled_call.cancel", "data": {"id": first["change_id"]}}

    assert (await other.fail("ha_call_service", **cancel))["code"] == "denied"
    assert (await blind.fail("ha_call_service", **cancel))["code"] == "not_found"
    assert not (await blind.call("ha_list", kind="scheduled_call")).get("objects")
    assert (await maker.call("ha_call_service", **cancel))["status"] == "applied"
    (left,) = await home.ws("mcp_steward/changes/scheduled")
    assert left["change_id"] == second["change_id"]
    await home.ws("mcp_steward/changes/cancel", change_id=second["change_id"])
    assert await home.ws("mcp_steward/changes/scheduled") == []


@pytest.mark.parametrize(
    ("at", "cause"),
    [
        ("2020-01-01T07:30", "not in the future"),
        ("5m ago", "not in the future"),
        ("in 13 months", "over a year ahead"),
        ("tomorrow", "Give a time"),
        ("2099-02-01", "Give a time"),
        ("soonish", "not a time"),
        ("1900", "in 20m"),
    ],
)
async def test_a_bad_time_is_refused(home, at, cause):
    client = await home.client("control")
    assert cause in (await client.fail("ha_call_service", **TOGGLE, at=at))["error"]
    assert home.calls == []


async def test_a_client_has_at_most_a_hundred(house):
    client, other = await house.client("control"), await house.client("control")
    for minutes in range(100):
        await client.call("ha_call_service", **TOGGLE, at=f"in {minutes + 60}m")
    assert (await client.fail("ha_call_service", **TOGGLE, at="in 9h"))["code"] == "limit"
    assert (await other.call("ha_call_service", **TOGGLE, at="in 9h"))["status"] == "scheduled"


@pytest.mark.parametrize(("late", "status", "calls"), [(840, "applied", 1), (901, "expired", 0)])
async def test_a_call_that_was_slept_through(home, late, status, calls):
    reply = await (await home.client("control")).call("ha_call_service", **TOGGLE, at="in 1h")
    change = await fall_due(home, reply, late=late)
    assert (change["status"], len(home.calls)) == (status, calls)
    assert calls or "not running at its time" in change["error"]


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        (None, "void"),
        ({"read_only": True}, "void"),
        ({"rules": [{"decision": "deny", "entities": [LAMP]}]}, "void"),
        ({"rules": [{"decision": "ask", "entities": [LAMP]}]}, "pending_approval"),
    ],
)
async def test_it_is_judged_again_when_due(home, settings, status):
    client = await home.client("control")
    reply = await client.call("ha_call_service", **TOGGLE, at="in 1h")
    if settings:
        await configure(home, **settings)
    else:
        await home.ws("mcp_steward/clients/revoke", client_id=client.id)
    change = await fall_due(home, reply)
    assert (change["status"], home.calls) == (status, [])
    if status == "pending_approval":
        assert (await approve(home, change))["status"] == "applied"


async def test_revoking_a_client_ends_its_calls_at_once(home):
    client, other = await home.client("control"), await home.client("control")
    gone, kept = [await it.call("ha_call_service", **TOGGLE, at="in 1h") for it in (client, other)]
    await home.ws("mcp_steward/clients/revoke", client_id=client.id)
    listed = str(await home.ws("mcp_steward/changes/scheduled"))
    assert (gone["change_id"] in listed, kept["change_id"] in listed) == (False, True)
    change = await home.ws("mcp_steward/changes/get", change_id=gone["change_id"])
    assert change["status"] == "void"
    assert "revoked" in change["error"]


async def test_an_opening_is_approved_for_its_time(home):
    client = await home.client("control")
    reply = await client.call("ha_call_service", **UNLOCK, at="in 3h")
    assert (reply["status"], reply["expires"]) == ("pending_approval", reply["at"])
    again = await client.call("ha_call_service", **UNLOCK, at="in 3h")
    at_once = await client.call("ha_call_service", **UNLOCK)
    assert again["change_id"] == reply["change_id"] != at_once["change_id"]

    assert (await approve(home, reply))["status"] == "scheduled"
    assert home.hass.states.get(LOCK).state == "locked"
    assert (await fall_due(home, reply))["status"] == "applied"
    assert home.hass.states.get(LOCK).state == "unlocked"


async def test_a_code_is_not_shown_while_it_waits(home):
    client = await home.client()
    reply = await client.call(
        "ha_call_service", service="lock.lock", target=LOCK, data={"code": "4711"}, at="in 1h"
    )
    shown = [
        await client.call("ha_get", kind="scheduled_call", id=reply["change_id"]),
        await client.call("ha_list", kind="scheduled_call"),
        await home.ws("mcp_steward/changes/scheduled"),
    ]
    assert all("code" in str(it) and '4711"' not in json.dumps(it) for it in shown)


async def test_a_password_is_not_shown_while_it_waits(home):
    client, other = await home.client(), await home.client()
    await home.ws("input_text/create", name="Safe", mode="password")
    call = {"service": "input_text.set_value", "target": "Safe", "data": {"value": "q7x1"}}
    later = await client.call("ha_call_service", **call, at="in 1h")
    await configure(home, rules=[{"decision": "ask", "entities": ["input_text.safe"]}])
    asked = await client.call("ha_call_service", **call)
    shown = [
        await other.call("ha_get", kind="scheduled_call", id=later["change_id"]),
        await home.ws("mcp_steward/changes/get", change_id=later["change_id"]),
        await home.ws("mcp_steward/changes/get", change_id=asked["change_id"]),
    ]
    assert all("value" in str(it) and "q7x1" not in str(it) for it in shown)
    await configure(home, rules=[])
    await fall_due(home, later)
    assert home.hass.states.get("input_text.safe").state == "q7x1"


async def swap_ids(house, one, other):
    spare = f"{one}_spare"
    for old, new in ((one, spare), (other, one), (spare, other)):
        er.async_get(house.hass).async_update_entity(old, new_entity_id=new)
        await house.hass.async_block_till_done()


async def test_it_stays_with_its_entity_when_the_id_passes_to_another(home):
    radio, iron = [await home.add("switch", it) for it in ("Radio", "Iron")]
    client = await home.client("control")
    reply = await client.call("ha_call_service", service="switch.turn_on", target="Radio", at="1h")
    await swap_ids(home, radio.entity_id, iron.entity_id)
    assert (await fall_due(home, reply))["status"] == "applied"
    assert (bool(radio.is_on), bool(iron.is_on)) == (True, False)


async def test_an_approval_does_not_pass_to_the_lock_that_takes_the_id(home):
    shed, vault = [await home.add("lock", it, is_locked=True) for it in ("Shed", "Vault")]
    client = await home.client("control")
    call = {"service": "lock.unlock", "target": "lock.shed"}
    later = await client.call("ha_call_service", **call, at="in 1h")
    await approve(home, later)
    waiting = await client.call("ha_call_service", **call)
    await swap_ids(home, shed.entity_id, vault.entity_id)
    assert (await approve(home, waiting))["status"] == "void"
    asked = await fall_due(home, later)
    assert (asked["status"], asked["title"], home.calls) == ("pending_approval", "Unlock Shed", [])


async def test_no_other_area_is_guessed_for_one_that_is_gone(home):
    areas = ar.async_get(home.hass)
    for name in ("Loft", "Loft nursery"):
        await home.add("light", f"Bulb {len(name)}", area=areas.async_create(name).id)
    client = await home.client("control")
    reply = await client.call("ha_call_service", service="light.turn_on", area_id="loft", at="1h")
    areas.async_delete("loft")
    assert ((await fall_due(home, reply))["status"], home.calls) == ("void", [])


async def test_a_rule_on_the_kind_holds_for_scheduling(home):
    rule = {"decision": "deny", "kinds": ["scheduled_call"], "entities": [LAMP]}
    await configure(home, rules=[rule])
    client = await home.client("control")
    assert (await client.fail("ha_call_service", **TOGGLE, at="in 1h"))["code"] == "denied"
    assert (await client.call("ha_call_service", **TOGGLE))["status"] == "applied"


async def test_an_approval_does_not_cover_what_has_joined_since(home):
    back = await home.add("lock", "Back Door", area="kitchen", is_locked=True)
    client = await home.client("control")
    reply = await client.call(
        "ha_call_service", service="lock.unlock", target={"area_id": "kitchen"}, at="in 1h"
    )
    await approve(home, reply)
    await home.add("lock", "Pantry Door", area="kitchen", is_locked=True)
    assert (await fall_due(home, reply))["status"] == "pending_approval"
    assert home.hass.states.get(back.entity_id).state == "locked"


@pytest.mark.parametrize(("is_closed", "status"), [(False, "applied"), (True, "unchanged")])
async def test_closing_goes_by_the_state_at_its_time(home, is_closed, status):
    home.entity(GARAGE).report(is_closed=True, current_cover_position=0)
    client = await home.client("control")
    reply = await client.call(
        "ha_call_service", service="cover.close_cover", target=GARAGE, at="1h"
    )
    assert (reply["status"], reply["entities"]) == ("scheduled", [GARAGE])
    home.entity(GARAGE).report(is_closed=is_closed, current_cover_position=0 if is_closed else 100)
    assert (await fall_due(home, reply))["status"] == status
    assert len(home.calls) == (not is_closed)


@pytest.mark.parametrize(
    ("now", "at", "hours"),
    [
        ("2027-03-27T23:00", "07:30", 7.5),
        ("2027-10-30T23:00", "07:30", 9.5),
        ("2027-03-27T23:00", "in 8h", 8),
        ("2027-03-27T12:00", "in 1d", 23),
        # The clocks skip the first of these times, and show the second twice.
        ("2027-03-27T23:00", "02:30", 3.5),
        ("2027-10-30T23:00", "02:30", 3.5),
    ],
)
def test_daylight_saving(now, at, hours):
    usual, zone = dt_util.get_default_time_zone(), ZoneInfo("Europe/Amsterdam")
    start = dt_util.as_utc(datetime.fromisoformat(now).replace(tzinfo=zone))
    dt_util.set_default_time_zone(zone)
    try:
        assert parse_due(at, start) - start == timedelta(hours=hours)
    finally:
        dt_util.set_default_time_zone(usual)


async def test_it_survives_a_kill_and_runs_once(tmp_path):
    folder = tmp_path / "config"
    write_house(folder, Options(), port=free_port())
    async with HouseProcess(folder, lean=True) as house, ClientSession() as http:
        await house.add_integration("mcp_steward")
        url = await house.create_client("Planner", "build")
        config = {"type": "counter", "name": "Runs", "restore": False}
        await call(http, url, "ha_set", kind="helper", config=config)
        # Home Assistant saves a new config entry a moment late.
        await house.stop()
        await house.start()
        count = {"service": "counter.increment", "target": "counter.runs"}
        change_id = (await call(http, url, "ha_call_service", **count, at="in 1h"))["change_id"]

        # The counter starts from zero at each boot.
        for runs in ("1", "0"):
            await house.kill()
            await asyncio.to_thread(move_to_the_past, folder, change_id, 0)
            await house.start()
            change = {"status": "scheduled"}
            while change["status"] in ("scheduled", "running"):
                change = await call(http, url, "ha_get_changes", change_id=change_id, wait=1)
            states = {it["entity_id"]: it["state"] for it in await house.ws("get_states")}
            assert (change["status"], states["counter.runs"]) == ("applied", runs)
