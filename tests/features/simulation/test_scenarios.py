"""Scenarios: saved, run, captured, locked, and tried before each edit that touches them."""

import asyncio
from datetime import timedelta

import pytest

from custom_components.mcp_steward.sandbox.simulations import Simulations
from homeassistant.util import dt as dt_util
from tests.editing import approve, automation, replace, yaml_files
from tests.features.history.support import settle
from tests.harness import boot

LAMP, DOOR, GUESTS = "light.porch_light", "input_boolean.door", "input_boolean.guests"
PACKAGE = """
input_boolean: {door: , guests: , bell: }
template: [{binary_sensor: [{name: Alone, state: "{{ is_state('input_boolean.guests', 'off') }}"}]}]
script:
  light_porch: {sequence: [{action: light.turn_on, entity_id: light.porch_light}]}
"""
AUTOMATIONS = """
- id: porch
  alias: Porch
  triggers: [{trigger: state, entity_id: input_boolean.door, to: "on"}]
  conditions: [{condition: state, entity_id: binary_sensor.alone, state: "on"}]
  actions:
    - {action: script.light_porch}
    - {delay: 300}
    - {action: light.turn_off, entity_id: light.porch_light}
- id: bell
  alias: Bell
  triggers: [{trigger: event, event_type: ring}]
  actions: [{action: input_boolean.toggle, entity_id: input_boolean.bell}]
- id: blink
  alias: Blink
  triggers: [{trigger: state, entity_id: input_boolean.bell}]
  actions: [{action: light.turn_off, entity_id: light.porch_light}]
"""
PORCH = {
    "name": "The door lights the porch",
    "start": "tomorrow 19:00",
    "end": "tomorrow 20:00",
    "states": [{"entity_id": DOOR, "state": "on", "at": "10m"}],
    "expect": [
        {"entity_id": LAMP, "state": "on", "at": "19:14"},
        {"service": "light.turn_off", "entity_id": LAMP, "times": 1},
    ],
}
SCENARIO = {"kind": "scenario", "id": "porch"}
SHORTER = {"kind": "automation", "id": "porch", "patch": replace("/actions/1/delay", 60)}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    files = {"packages/porch.yaml": PACKAGE, "automations.yaml": AUTOMATIONS}
    async with boot(
        tmp_path_factory.mktemp("house"), files=files, faults=False, recorder=True
    ) as house:
        house.builder = await house.client()
        house.saved = await house.builder.call("ha_set", **SCENARIO, create=True, config=PORCH)
        yield house


@pytest.fixture
def runs(monkeypatch):
    """Count the simulations, which still run."""
    counted, run = [], Simulations.run
    monkeypatch.setattr(Simulations, "run", lambda *given: counted.append(1) or run(*given))
    return counted


async def turn(home, entity_id, state):
    data = {"entity_id": entity_id}
    await home.hass.services.async_call("homeassistant", f"turn_{state}", data, blocking=True)


async def lock(home, *, locked):
    return await home.ws("mcp_steward/scenarios/lock", scenario_id="porch", locked=locked)


async def test_the_outcome_does_not_depend_on_the_real_home(home):
    assert home.saved["scenarios"] == [{"id": "porch", "name": PORCH["name"], "passed": True}]
    config = (await home.builder.call("ha_get", **SCENARIO))["config"]
    assert config["start"].startswith(f"{dt_util.now().date() + timedelta(days=1)}T19:00")
    pinned = (await home.builder.call("ha_get", **SCENARIO, path="pinned"))["pinned"]
    assert pinned[GUESTS] == [{"state": "off"}]
    assert pinned.keys() == {DOOR, GUESTS, LAMP, "binary_sensor.alone"}

    for it in (GUESTS, DOOR):
        await turn(home, it, "on")
    home.calls.clear()
    reader = await home.client("read")
    reply = await reader.call("ha_operate", kind="scenario", operation="run")
    assert reply == {"passed": True, "scenarios": home.saved["scenarios"]}
    assert home.calls == []
    for it in (DOOR, GUESTS):
        await turn(home, it, "off")


async def test_an_edit_that_breaks_it_is_refused(home):
    files = yaml_files(home)
    error = await home.builder.fail("ha_set", **SHORTER)
    assert (error["code"], error["scenario"]) == ("conflict", "porch")
    assert f"“{PORCH['name']}”: {LAMP} is “off” at 19:14, not “on”" in error["error"]
    assert error["differed"] == [PORCH["expect"][0] | {"found": "off"}]
    assert [it["at"][11:16] for it in error["calls"]] == ["19:10", "19:10", "19:11"]
    assert yaml_files(home) == files


AT_TWELVE_PAST = replace("/triggers", [{"trigger": "time", "at": "19:12"}])
INVERTED = PACKAGE.replace("'off'", "'on'")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("ha_set", {"kind": "automation", "id": "bell", "patch": AT_TWELVE_PAST}),
        ("ha_operate", {"kind": "automation", "id": "porch", "operation": "disable"}),
        ("ha_set", {"kind": "file", "id": "packages/porch.yaml", "config": {"text": INVERTED}}),
        (
            "ha_refactor",
            {
                "old": "binary_sensor.alone",
                "new": "binary_sensor.hallway_motion",
                "mode": "replace",
            },
        ),
    ],
    ids=["waking a chain", "turning one off", "a template in a file", "a replacement"],
)
async def test_so_is_any_other_way_to_break_it(home, tool, arguments):
    assert (await home.builder.fail(tool, **arguments))["scenario"] == "porch"


async def test_so_is_an_undo_that_would_break_it(home):
    call, lit = home.builder.call, {"kind": "scenario", "id": "lit"}
    step = {"action": "input_boolean.turn_on", "entity_id": GUESTS}
    patch = [{"op": "add", "path": "/actions/-", "value": step}]
    edit = await call("ha_set", kind="automation", id="porch", patch=patch)
    config = PORCH | {"name": "Guests", "expect": [{"entity_id": GUESTS, "state": "on"}]}
    await call("ha_set", **lit, create=True, config=config)

    files = yaml_files(home)
    assert (await home.builder.fail("ha_undo", change_id=edit["change_id"]))["scenario"] == "lit"
    assert yaml_files(home) == files

    await call("ha_delete", **lit)
    assert (await call("ha_undo", change_id=edit["change_id"]))["status"] == "applied"


async def test_an_edit_that_touches_none_simulates_nothing(home, runs):
    # It could turn the lamp off, but nothing sets it off within the scenario.
    patch = replace("/triggers", [{"trigger": "time", "at": "03:00"}])
    reply = await home.builder.call("ha_set", kind="automation", id="bell", patch=patch)
    assert (reply["status"], "scenarios" in reply, runs) == ("applied", False, [])


async def test_one_that_fails_today_does_not_block(home):
    await turn(home, "automation.porch", "off")
    reply = await home.builder.call("ha_set", **SHORTER, dry_run=True)
    await turn(home, "automation.porch", "on")
    assert reply["scenarios"][0].items() >= {"passed": False, "fails_today_too": True}.items()


async def test_a_locked_one_waits_to_be_updated_with_the_edit(home):
    assert (await lock(home, locked=True))["locked"]
    update = SCENARIO | {"patch": replace("/expect/0/at", "19:10:30")}
    reply = await home.builder.call("ha_apply", changes=[SHORTER, update])
    assert "locked" in reply["needs_approval"][0]
    assert reply["scenarios"][0]["passed"]
    await home.ws("mcp_steward/changes/decide", change_id=reply["change_id"], approve=False)

    await approve(home, await home.builder.call("ha_delete", **SCENARIO))
    assert await home.ws("mcp_steward/scenarios/list") == []
    back = await home.builder.call("ha_undo")
    assert back["status"] == "applied"
    assert (await home.builder.call("ha_get", **SCENARIO, path="pinned"))["pinned"][GUESTS]
    assert (await home.builder.call("ha_get", **SCENARIO))["locked"]
    await lock(home, locked=False)


async def test_it_follows_a_rename_and_the_owner_sees_its_timeline(home):
    await lock(home, locked=True)
    renames = {DOOR: "input_boolean.gate", GUESTS: "input_boolean.visitors"}
    renamed = await home.builder.call("ha_refactor", renames=renames)
    assert renamed["status"] == "applied", renamed.get("needs_approval")
    await turn(home, "input_boolean.visitors", "on")
    row = await home.ws("mcp_steward/scenarios/run", scenario_id="porch", language="de")
    assert (row["stale"], row["result"]["passed"], row["result"]["notes"]) == (False, True, [])
    timeline = row["result"]["timeline"]
    assert [it["sort"] for it in timeline] == ["input", "call", "call", "passed", "call", "passed"]
    assert timeline[3]["text"] == "Porch Light ist um 19:14 „Ein“"
    assert timeline[4]["by"] == "Porch"
    await turn(home, "input_boolean.visitors", "off")
    assert (await home.builder.call("ha_undo"))["status"] == "applied"
    assert (await lock(home, locked=False))["result"] is None


async def test_what_is_hidden_stays_out_of_it(home, runs):
    client = await home.client(visibility={"hide": {"entities": [GUESTS]}})
    assert GUESTS not in (await client.call("ha_get", **SCENARIO, path="pinned"))["pinned"]
    script = {"kind": "script", "id": "light_porch", "config": {"mode": "queued"}, "dry_run": True}
    reply = await client.call("ha_set", **script)
    assert reply["scenarios"][0]["id"] == "porch"
    assert "guests" not in str(reply)
    await lock(home, locked=True)
    runs.clear()
    reply = await client.call("ha_set", **script)
    assert ("locked" in reply["needs_approval"][0], runs) == (True, [])
    await lock(home, locked=False)


async def test_a_captured_one_outlasts_the_record(home):
    await turn(home, LAMP, "off")
    start = dt_util.utcnow()
    await turn(home, DOOR, "on")
    await asyncio.sleep(0.2)
    config = {
        "name": "As it happened",
        "start": start.isoformat(),
        "end": dt_util.utcnow().isoformat(),
        "expect": [{"service": "light.turn_on", "entity_id": LAMP, "times": 1}],
    }
    saved = await home.builder.call("ha_set", kind="scenario", config=config)
    # This ends the run that waits in its delay.
    for entity_id, state in (
        (DOOR, "off"),
        ("automation.porch", "off"),
        ("automation.porch", "on"),
    ):
        await turn(home, entity_id, state)
    await home.hass.services.async_call(
        "recorder", "purge_entities", {"entity_id": [DOOR, LAMP]}, blocking=True
    )
    await settle(home)
    address = {"kind": "scenario", "id": saved["id"]}
    assert (await home.builder.call("ha_operate", **address, operation="run"))["passed"]
    await home.builder.call("ha_delete", **address)


async def test_a_dry_run_and_a_card_tell_of_last_week(home, runs):
    times = [{"trigger": "time", "at": it} for it in ("18:00", "23:30")]
    config = automation("Lamp", entity="light.kitchen_lamp", triggers=times)
    reply = await home.builder.call(
        "ha_set", kind="automation", config=config, dry_run=True, backtest=True
    )
    assert (
        reply["difference"] == "last week: 14 more turn-ons of Kitchen Lamp, 7 of them after 23:00"
    )

    runs.clear()
    config = automation("Open", "lock.unlock", "lock.front_door", triggers=times[:1])
    asked = await home.builder.call("ha_set", kind="automation", config=config)
    assert (asked["status"], runs) == ("pending_approval", [])
    (card,) = await home.ws("mcp_steward/changes/waiting")
    while card.get("simulating"):
        await asyncio.sleep(0.2)
        (card,) = await home.ws("mcp_steward/changes/waiting")
    assert card["difference"] == "Last week: 7 more unlockings of Front Door"
    assert len(runs) == 2


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"expect": []}, "expect"),
        ({"expect": [{"entity_id": "light.nowhere", "state": "on"}]}, "No entity"),
        ({"expect": [{"entity_id": LAMP, "state": "on", "at": "3h"}]}, "not between"),
        ({"start": "whenever"}, "not a time"),
        ({"events": [{"event_type": "state_changed"}]}, "Only Home Assistant"),
    ],
)
async def test_a_faulty_one_is_refused(home, config, cause):
    assert cause in str(await home.builder.fail("ha_set", kind="scenario", config=PORCH | config))
