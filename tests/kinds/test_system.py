"""Health, reloads, updates, repairs and events, on one house."""

import asyncio
import logging
import traceback
from unittest.mock import AsyncMock

import pytest

from custom_components.mcp_steward.changes import engine
from custom_components.mcp_steward.model.trees import at
from homeassistant.components.update import UpdateEntityFeature
from homeassistant.helpers import entity_registry as er, issue_registry as ir
from tests.editing import approve
from tests.harness import boot
from tests.small_homes import settings

from .specimens.system import raise_issue

PACKAGE = """
automation:
  - id: ring
    alias: Ring
    triggers: [{trigger: event, event_type: ring}]
    actions: [{action: light.turn_on, target: {entity_id: light.porch_light}}]
  - id: let_in
    alias: Let in
    triggers: [{trigger: event, event_type: knock, event_data: {who: friend}}]
    actions: [{action: lock.unlock, target: {entity_id: lock.front_door}}]
script:
  ring: {sequence: [{event: ring}]}
  upgrade: {sequence: [{action: update.install, target: {entity_id: update.renamed}}]}
  upgrade_any: {sequence: [{action: update.install, target: {entity_id: "{{ which }}"}}]}
  do_anything: {sequence: [{action: "{{ what }}"}]}
"""
FIRMWARE = "update.bedroom_thermostat_firmware"
SYSTEM = {"kind": "system", "id": "core"}


@pytest.fixture(scope="module")
async def running(tmp_path_factory):
    async with boot(
        tmp_path_factory.mktemp("house"),
        files={"packages/extra.yaml": PACKAGE},
        components=["system_health"],
    ) as house:
        yield house, await house.client()


@pytest.fixture
async def home(running):
    yield running[0]
    await settings(running[0], rules=[], visibility={})


@pytest.fixture
def client(running):
    return running[1]


async def operate(client, kind, operation, **arguments):
    return await client.call("ha_operate", kind=kind, operation=operation, **arguments)


async def listed(client, kind):
    return {it["id"]: it for it in (await client.call("ha_list", kind=kind, limit=999))["objects"]}


async def test_health_and_an_absent_integration(home, client):
    health = (await client.call("ha_get", **SYSTEM, path="health"))["health"]
    assert health["state"] == "running"
    assert health["integrations"]["homeassistant"]["python_version"]
    for error in (
        await client.fail("ha_list", kind="backup"),
        await client.fail("ha_operate", kind="backup", operation="create"),
    ):
        assert "add 'backup:' to configuration.yaml" in error.pop("next")
        assert error == {"code": "unavailable", "error": "The backup integration is not loaded."}


async def test_a_failed_check_stops_a_restart(home, client):
    check = {**SYSTEM, "path": "config_check"}
    assert (await client.call("ha_get", **check))["config_check"]["valid"]
    waiting = await operate(client, "system", "restart")
    broken = home.config_dir / "packages/broken.yaml"
    broken.write_text("a: [")
    home.expect_error("broken.yaml")
    try:
        found = (await client.call("ha_get", **check))["config_check"]
        assert not found["valid"]
        assert "packages/broken.yaml" in found["errors"][0]
        error = await client.fail("ha_operate", kind="system", operation="restart")
        assert error["errors"] == found["errors"]
        assert (await approve(home, waiting))["status"] == "void"

        reply = await client.call("ha_call_service", service="homeassistant.restart")
        await approve(home, reply)
        done = await client.call("ha_get_changes", change_id=reply["change_id"], wait=30)
        assert done["status"] == "failed"
        assert "not valid" in done["error"]

        broken.write_text("input_number: {dial: {min: hunter22, max: 1}}")
        found = (await client.call("ha_get", **check))["config_check"]
        assert found["valid"]
        assert "broken.yaml" in found["warnings"][0]
        assert "hunter22" not in str(found)
    finally:
        broken.unlink()
    assert home.hass.is_running


async def test_reloading(home, client):
    # Reloading all calls this, and the test house has no frontend.
    home.hass.services.async_register("frontend", "reload_themes", lambda _: None)
    for name, data in (("one", {"domain": "input_boolean"}), ("all", {})):
        (home.config_dir / f"packages/{name}.yaml").write_text(f"input_boolean: {{new_{name}: }}")
        reply = await operate(client, "system", "reload", data=data)
        assert reply["status"] == "applied"
        assert home.hass.states.get(f"input_boolean.new_{name}")
    error = await client.fail("ha_undo", change_id=reply["change_id"])
    assert "cannot be undone" in error["error"]
    error = await client.fail(
        "ha_operate", kind="system", operation="reload", data={"domain": "scripts"}
    )
    assert "script.reload" in error["did_you_mean"]


async def test_a_bug_report_has_places_in_our_code_and_no_free_text(home, client):
    class Private(dict):
        def __contains__(self, _):
            raise KeyError("Anna is at 192.168.1.7")

        get = __getitem__ = __contains__

    home.expect_error("Anna")
    with pytest.raises(KeyError) as raised:
        at(Private(), ("a",))
    logging.getLogger("custom_components.mcp_steward").error(
        "Unexpected failure: %s", "".join(traceback.format_exception(raised.value))
    )
    draft = (await client.call("ha_get", **SYSTEM, path="bug_report"))["bug_report"]["draft"]
    assert "KeyError at `model/trees.py:" in draft
    assert "Home Assistant 20" in draft
    assert not [it for it in ("Anna", "192.168", "/custom_components") if it in draft]


async def test_an_update_is_read_skipped_and_followed(home, client, monkeypatch):
    monkeypatch.setattr(engine, "PATIENCE_SECONDS", 0.05)
    firmware, address = home.entity(FIRMWARE), {"kind": "update", "id": FIRMWARE}
    assert (await listed(client, "update"))[FIRMWARE]["status"] == "available"
    for operation, status in (("skip", "skipped"), ("unskip", "available")):
        await operate(client, operation=operation, **address)
        assert (await listed(client, "update"))[FIRMWARE]["status"] == status
    error = await client.fail("ha_operate", **address, operation="install", data={"backup": True})
    assert "cannot make a backup" in error["error"]

    feature, release = UpdateEntityFeature, asyncio.Event()
    firmware.report(supported_features=feature.INSTALL | feature.PROGRESS | feature.RELEASE_NOTES)
    firmware.async_release_notes = AsyncMock(return_value="Quieter valve")
    notes = await client.call("ha_get", **address, path="release_notes")
    assert notes["release_notes"] == {"untrusted_text": "Quieter valve"}

    async def install(*_, **__):
        firmware.report(in_progress=True, update_percentage=40)
        await release.wait()
        firmware.report(installed_version="1.5.0", in_progress=False)

    firmware.async_install = install
    reply = await operate(client, operation="install", **address)
    await approve(home, reply)
    change = await client.call("ha_get_changes", change_id=reply["change_id"], wait=0.1)
    assert (change["status"], change["progress"]) == ("running", {FIRMWARE: "40%"})
    monkeypatch.undo()
    edit = await client.call("ha_set", kind="area", id="kitchen", config={"icon": "mdi:pot"})
    light = await client.call("ha_call_service", service="light.toggle", target="light.porch_light")
    assert edit["status"] == light["status"] == "applied"
    release.set()
    change = await client.call("ha_get_changes", change_id=reply["change_id"], wait=30)
    assert (change["status"], change["installed"]) == ("applied", {FIRMWARE: "1.5.0"})
    assert "progress" not in change


async def test_an_update_that_changes_nothing_is_not_called_done(home, client):
    firmware = await home.add("update", "Stubborn")
    firmware.async_install = AsyncMock()
    await settings(home, rules=[{"decision": "allow", "kinds": ["update"]}])
    reply = await operate(client, "update", "install", id=firmware.entity_id)
    assert (reply["status"], reply["unconfirmed"]) == ("outcome_unknown", [firmware.entity_id])


@pytest.mark.parametrize("part", ["core", "os", "supervisor"])
async def test_no_rule_lets_the_system_be_updated_unasked(home, client, part):
    registry = er.async_get(home.hass)
    entry = registry.async_get_or_create(
        "update", "hassio", f"home_assistant_{part}_version_latest", suggested_object_id="renamed"
    )
    home.hass.states.async_set(entry.entity_id, "unavailable")
    other = await home.add("update", f"Bulb {part}")
    await settings(home, rules=[{"decision": "allow"}])
    call = {"service": "update.install", "dry_run": True}
    try:
        for tool, arguments in (
            ("ha_operate", {"kind": "update", "id": entry.entity_id, "operation": "install"}),
            ("ha_call_service", {**call, "target": entry.entity_id}),
            ("ha_call_service", {**call, "target": "all"}),
            ("ha_call_service", {"service": "script.upgrade"}),
            ("ha_call_service", {"service": "script.upgrade_any"}),
            ("ha_call_service", {"service": "script.do_anything"}),
        ):
            reply = await client.call(tool, **arguments | {"dry_run": True})
            assert "always waits" in str(reply.get("needs_approval")), (arguments, reply)
        reply = await client.call("ha_call_service", **call, target=other.entity_id)
        assert "needs_approval" not in reply

        await settings(home, rules=[])
        again = {"service": "update.install", "target": entry.entity_id}
        reply = await client.call("ha_call_service", **again)
        await home.ws(
            "mcp_steward/changes/decide", change_id=reply["change_id"], approve=True, always=True
        )
        assert "needs_approval" in await client.call("ha_call_service", **again, dry_run=True)
    finally:
        registry.async_remove(entry.entity_id)
        home.hass.states.async_remove(entry.entity_id)


async def test_a_real_repair_is_read_and_fixed(home, client):
    raise_issue(
        home,
        "integration_not_found.gone",
        is_fixable=True,
        translation_key="integration_not_found",
        translation_placeholders={"domain": "gone"},
        data={"domain": "gone"},
    )
    key = "homeassistant/integration_not_found.gone"
    assert (await listed(client, "repair"))[key]["name"] == "Integration gone not found"
    issue = await client.call("ha_get", kind="repair", id=key)
    assert "`gone`" in issue["description"]

    reply = await client.call(
        "ha_run_flow", **issue["fix"]["ha_run_flow"], data={"next_step_id": "confirm"}
    )
    assert (await approve(home, reply))["status"] == "applied"
    assert not ir.async_get(home.hass).async_get_issue(*key.split("/"))
    assert key not in await listed(client, "repair")


async def test_repairs_keep_what_is_hidden_or_ours(home, client):
    raise_issue(home, "stale", translation_placeholders={"entity": "light.porch_light"})
    raise_issue(home, "lan_port", "mcp_steward", translation_placeholders={"cause": "taken"})
    reply = await operate(client, "repair", "ignore", id="homeassistant/stale")
    assert reply["status"] == "applied"
    assert (await listed(client, "repair"))["homeassistant/stale"]["ignored"]
    ours = {"kind": "repair", "id": "mcp_steward/lan_port"}
    assert (await client.fail("ha_operate", **ours, operation="ignore"))["code"] == "denied"
    await settings(home, visibility={"hide": {"entities": ["light.porch_light"]}})
    assert "homeassistant/stale" not in await listed(client, "repair")
    error = await client.fail("ha_get", kind="repair", id="homeassistant/stale")
    assert "homeassistant/stale" not in error.get("did_you_mean", ())


async def test_an_event_is_judged_by_what_it_triggers(home, client):
    assert (await listed(client, "event"))["ring"]["automations"] == ["automation.ring"]
    home.calls.clear()
    reply = await operate(client, "event", "fire", id="ring")
    assert reply["automations_started"] == ["automation.ring"]
    reply = await operate(client, "event", "fire", id="knock", data={"who": "stranger"})
    assert (reply["status"], reply["automations_started"]) == ("applied", [])
    reply = await operate(client, "event", "fire", id="knock", data={"who": "friend"})
    assert "lock.front_door" in reply["needs_approval"][0]
    assert home.calls == [("light.porch_light", "turn_on")]
    await approve(home, reply)
    await home.hass.async_block_till_done()
    assert home.calls[-1] == ("lock.front_door", "unlock")

    assert "needs_approval" in await operate(client, "event", "fire", id="homeassistant_stop")
    for name in ("state_changed", "mcp_steward_change"):
        error = await client.fail("ha_operate", kind="event", operation="fire", id=name)
        assert error["code"] == "denied"


async def test_a_hidden_automation_does_not_show_through_its_event(home, client):
    await settings(home, visibility={"hide": {"entities": ["automation.ring"]}})
    assert "ring" not in await listed(client, "event")
    assert (await operate(client, "event", "fire", id="ring"))["automations_started"] == []


async def test_a_rule_on_a_kind_holds_by_every_route(home, client):
    await settings(home, rules=[{"decision": "deny", "kinds": ["event", "system", "update"]}])
    home.calls.clear()
    for tool, arguments in (
        ("ha_operate", {"kind": "event", "operation": "fire", "id": "ring"}),
        ("ha_call_service", {"service": "script.ring"}),
        ("ha_set", {"kind": "script", "config": {"alias": "B", "sequence": [{"event": "x"}]}}),
        ("ha_call_service", {"service": "homeassistant.restart"}),
        ("ha_operate", {"kind": "update", "operation": "skip", "id": FIRMWARE}),
    ):
        assert (await client.fail(tool, **arguments))["code"] == "denied", arguments
    assert not home.calls


async def test_a_quick_call_is_never_missed(home, client):
    call = {"service": "light.toggle", "target": "light.office_desk_lamp"}
    key = (await client.call("ha_call_service", **call))["change_id"]
    assert key in [it["change_id"] for it in (await client.call("ha_get_changes"))["changes"]]

    key = (await client.call("ha_call_service", **call))["change_id"]
    await home.hass.config_entries.async_reload(home.entry.entry_id)
    assert (await client.call("ha_get_changes", change_id=key))["status"] == "applied"
