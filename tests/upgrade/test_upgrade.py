"""A home that was used with an earlier release opens whole. `record.py` made each of them."""

from contextlib import asynccontextmanager
import json

import pytest
import time_machine

from homeassistant.components.script import entities_in_script
from homeassistant.helpers import issue_registry as ir
from tests.api.test_oauth import ping
from tests.harness import boot
from tests.kinds.specimens.household import stored
from tests.small_homes import do

from .record import HOMES, unpack
from .use import NOTES, SPECIMENS, look, oauth, sign_in, write


@pytest.fixture(scope="module", params=sorted(HOMES.iterdir()), ids=lambda it: it.name)
def recording(request):
    return unpack(request.param)


@pytest.fixture(scope="module")
def notes(recording):
    return json.loads(recording[NOTES])


@asynccontextmanager
async def upgraded(folder, recording, notes):
    """Start today's code a minute after the recording, before anything in it has expired."""
    options = {"files": recording, "components": notes["components"], "recorder": True}
    with time_machine.travel(notes["time"] + 60):
        async with boot(folder, steward=False, **options) as house:
            house.laptop = await house.connect(house.url + notes["paths"]["laptop"])
            yield house


@pytest.fixture(scope="module")
async def home(tmp_path_factory, recording, notes):
    async with upgraded(tmp_path_factory.mktemp("home"), recording, notes) as house:
        yield house


def as_before(now, before):
    """Leave out the fields that later releases have added."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {key: as_before(now[key], before[key]) for key in now if key in before}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return list(map(as_before, now, before, strict=True))
    return now


async def fate(client, **call):
    reply = json.loads((await client.raw("ha_call_service", **call, dry_run=True)).content[0].text)
    return reply.get("code") or ("waits" if reply.get("needs_approval") else "runs")


async def test_nothing_is_lost_or_set_aside(home, notes):
    assert not [it for it in ir.async_get(home.hass).issues if it[0] == "mcp_steward"]
    assert not list(home.config_dir.glob(".storage/*corrupt*"))
    settings = await home.ws("mcp_steward/settings/get")
    assert as_before(settings, notes["settings"]) == notes["settings"]
    clients = [it | {"last_seen": None} for it in notes["clients"]]
    listed = [it | {"last_seen": None} for it in await home.ws("mcp_steward/clients/list")]
    assert as_before(listed, clients) == clients
    changes = (await home.laptop.call("ha_get_changes", limit=200))["changes"]
    assert as_before(changes, notes["changes"]) == notes["changes"]
    assert "ha_refactor" in str(await home.ws("mcp_steward/calls/list", limit=200))


async def test_each_client_connects_with_its_own_rights(home, notes):
    limited = await home.connect(home.url + notes["paths"]["limited"])
    assert await limited.call("ha_get_state", entity_ids=["light.porch_light"])
    assert "bathroom_mirror" not in str(await limited.call("ha_search", domain="light"))
    assert "bathroom_mirror" in str(await home.laptop.call("ha_search", domain="light"))
    assert (await do(limited, "light.turn_on", "light.porch_light"))["code"] == "denied"
    compact = await home.connect(home.url + notes["paths"]["compact"])
    assert "ha_search_tools" in [it.name for it in (await compact.session.list_tools()).tools]
    assert await ping(home, notes["key"]) == 200
    message = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    async with home.http.post(home.url + notes["paths"]["revoked"], json=message) as response:
        assert response.status == 401


async def test_apps_stay_signed_in_and_can_sign_in_again(home, notes):
    for it in notes["sign_ins"]:
        assert await ping(home, it["tokens"]["access_token"]) == 200
        form = {"grant_type": "refresh_token", "refresh_token": it["tokens"]["refresh_token"]}
        refreshed = await oauth(home, "token", data=it["app"] | form)
        assert await ping(home, refreshed["access_token"]) == 200
        assert await ping(home, (await sign_in(home, it["app"]))["access_token"]) == 200


async def test_the_rules_hold(home):
    porch = {"service": "light.turn_on", "target": "light.porch_light"}
    lamp = {"service": "light.turn_on", "target": "light.kitchen_lamp"}
    assert await fate(home.laptop, **porch) == "runs"
    assert await fate(home.laptop, **lamp, data={"brightness": 201}) == "waits"
    assert await fate(home.laptop, **porch | {"target": "light.office_desk_lamp"}) == "waits"
    assert await fate(home.laptop, service="fan.turn_on", target="all") == "denied"
    assert (await home.laptop.fail("ha_get_logs"))["code"] == "denied"


async def test_always_allow_holds_for_its_own_client(home, notes):
    other = await home.client()
    fates = [
        (await fate(home.laptop, **call), await fate(other, **call))
        for call in notes["always_allowed"]
    ]
    assert fates == [("runs", "waits")] * 3


async def test_notes_snapshots_and_snippets_work(home):
    assert "The shed is called the hut." in str(await home.laptop.call("ha_get_overview"))
    await write(home, home.laptop, "ha_operate", kind="snapshot", id="Supper", operation="restore")
    assert home.hass.states.get("light.kitchen_lamp").attributes["brightness"] == 77
    assert await home.laptop.call("ha_run_code", snippet="Double", inputs={"n": 21}) == {
        "result": 42
    }


async def test_scheduled_calls_and_locked_scenarios_are_kept(home, notes):
    if not (plans := notes.get("plans")):
        pytest.skip("That release had neither.")
    calls = (await home.laptop.call("ha_list", kind="scheduled_call"))["objects"]
    assert [it["id"] for it in calls] == [plans["scheduled"]]
    scenario = {"kind": "scenario", "id": plans["scenario"]}
    assert (await home.laptop.call("ha_get", **scenario))["locked"]
    assert (await home.laptop.call("ha_get", **scenario, path="pinned"))["pinned"]


@pytest.mark.parametrize(
    ("name", "is_done"),
    [
        ("call", lambda house: ("cover.garage_door", "open_cover") in house.calls),
        ("automation", lambda house: house.hass.states.get("automation.open")),
        (
            "script",
            lambda house: "lock.front_door" in entities_in_script(house.hass, "script.greet"),
        ),
        ("file", lambda house: (house.config_dir / "packages/side.yaml").exists()),
        ("resource", lambda house: "/local/a.js" in str(stored(house, "lovelace_resources"))),
    ],
)
async def test_a_waiting_change_can_be_approved(home, notes, name, is_done):
    assert not is_done(home)
    change_id = notes["waiting"][name]
    decided = await home.ws("mcp_steward/changes/decide", change_id=change_id, approve=True)
    assert decided["status"] == "applied", decided
    assert is_done(home)


async def test_each_old_change_is_undone(tmp_path, recording, notes):
    async with upgraded(tmp_path, recording, notes) as house:
        # What these three set up lasts only while Home Assistant runs.
        for name in ("app", "energy", "repair"):
            await SPECIMENS[name].prepare(house)
        house.supervisor.apps[SPECIMENS["app"].id] |= SPECIMENS["app"].update
        ir.async_ignore_issue(house.hass, *SPECIMENS["repair"].id.split("/"), ignore=True)
        for step in reversed(notes["steps"]):
            reply = await write(house, house.laptop, "ha_undo", change_id=step["change_id"])
            # An object that comes back from a delete may have a new id.
            now = await look(house, step | {"id": reply.get("id", step.get("id"))})
            assert now["seen"] == step["before"]["seen"], step["name"]
            assert now["files"] == step["before"]["files"], step["name"]
