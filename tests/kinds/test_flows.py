"""ha_run_flow and the kind `integration`, on real integrations and on one made for the purpose."""

import asyncio
from itertools import count
import logging
from pathlib import Path

import pytest

from custom_components.mcp_steward.changes.flows import sessions
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import issue_registry as ir
from tests.editing import approve
from tests.harness import boot

GADGET = Path(__file__).with_name("gadget")
FILES = {
    f"custom_components/gadget/{it.relative_to(GADGET)}": it.read_text()
    for pattern in ("*.py", "*.json")
    for it in GADGET.rglob(pattern)
}
PHRASE = "open sesame"
_numbers = count()


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), files=FILES, components=["logger"]) as house:
        yield house


@pytest.fixture(scope="module")
async def client(home):
    return await home.client()


@pytest.fixture
async def entry(home):
    entries = home.hass.config_entries
    form = await entries.flow.async_init("gadget", context={"source": "local"})
    data = {"host": f"box{next(_numbers)}", "phrase": PHRASE}
    made = (await entries.flow.async_configure(form["flow_id"], data))["result"]
    entries.async_update_entry(made, options={"interval": 5, "nickname": "Bob", "phrase": PHRASE})
    return made


async def approved(home, client, tool="ha_run_flow", **arguments):
    reply = await client.call(tool, **arguments)
    await approve(home, reply)
    return await client.call("ha_get_changes", change_id=reply["change_id"])


async def result(home, client, **arguments):
    change = await approved(home, client, **arguments)
    return change.get("result", change)


def in_progress(home):
    return {it["flow_id"] for it in home.hass.config_entries.flow.async_progress()}


async def discover(home, host):
    context = {"source": "integration_discovery"}
    flow = home.hass.config_entries.flow.async_init("gadget", context=context, data={"host": host})
    return (await flow)["flow_id"]


async def test_a_local_integration_step_by_step_and_in_one_call(home, client):
    form = await client.call("ha_run_flow", integration="local_todo")
    assert form["status"] == "unchanged"
    assert form["fields"][0].startswith("todo_list_name (string, required): ")
    done = await client.call(
        "ha_run_flow", flow_id=form["flow_id"], data={"todo_list_name": "Jobs"}
    )
    assert (done["status"], done["state"], done["entities"]) == ("applied", "loaded", ["todo.jobs"])
    arguments = {"integration": "local_calendar", "data": {"calendar_name": "Bins"}}
    await client.call("ha_run_flow", **arguments, dry_run=True)
    assert not home.hass.config_entries.async_entries("local_calendar")
    await client.call("ha_run_flow", **arguments)
    assert home.hass.states.get("calendar.bins")
    await approve(home, await client.call("ha_undo"))
    assert not home.hass.states.get("calendar.bins")
    assert "stopped" in (await client.fail("ha_run_flow", integration="sun"))["error"]
    assert (
        "local_todo" in (await client.fail("ha_run_flow", integration="locl_todo"))["did_you_mean"]
    )
    assert not in_progress(home)


async def test_an_integration_with_a_host_waits_for_a_person(home, client):
    menu = await result(home, client, integration="gadget")
    assert menu["next_step_id"]["local"] == "On my network"
    flow = {"flow_id": menu["flow_id"]}
    form = await result(home, client, **flow, data={"next_step_id": "pair"})
    assert form["fields"][0] == "host (string, required): Address"
    assert "Nothing answers" in str(await result(home, client, **flow, data={"host": "nowhere"}))
    assert (await result(home, client, **flow, data={"host": "attic"}))["state"] == "loaded"
    again = {"integration": "gadget", "data": {"next_step_id": "local", "host": "attic"}}
    assert "set up already" in str(await result(home, client, **again))


async def test_a_failed_set_up_gives_its_reason(home, client):
    home.expect_error("Error setting up entry Broken")
    data = {"next_step_id": "local", "host": "broken"}
    done = await result(home, client, integration="gadget", data=data)
    assert (done["state"], done["reason"]) == ("setup_error", "The gadget is on fire")
    (line,) = (await client.call("ha_list", kind="integration", filter="setup_error"))["objects"]
    assert line["reason"] == "The gadget is on fire"


@pytest.mark.parametrize("way", ["account", "cloud"])
async def test_a_password_or_a_sign_in_is_handed_over(home, client, way):
    before = in_progress(home)
    reply = await result(home, client, integration="gadget", data={"next_step_id": way})
    assert reply["link"].endswith("/config/integrations/dashboard/add?domain=gadget")
    assert "xyz" not in str(reply)
    assert in_progress(home) == before


async def test_an_undo_changes_no_options_while_flows_are_off(home, client, entry):
    await client.call(
        "ha_run_flow", integration=entry.entry_id, flow="options", data={"interval": 9}
    )
    await home.ws("mcp_steward/settings/update", settings={"disabled_tools": ["ha_run_flow"]})
    try:
        assert "ha_run_flow" in str(await client.fail("ha_undo"))
    finally:
        await home.ws("mcp_steward/settings/update", settings={"disabled_tools": []})
    assert entry.options["interval"] == 9


async def test_a_secret_is_neither_taken_nor_shown(home, client, entry):
    form = await client.call("ha_run_flow", integration=entry.entry_id, flow="options")
    assert "now 5" in form["fields"][0]
    replies = [
        await client.call("ha_run_flow", flow_id=form["flow_id"], data={"phrase": "mine"}),
        await client.call("ha_run_flow", integration="gadget", data={"password": "mine"}),
        await client.call(
            "ha_run_flow", integration=entry.entry_id, flow="options", data={"phrase": "mine"}
        ),
    ]
    assert all(it["needs_person"] and it["status"] == "unchanged" for it in replies)
    assert entry.options["phrase"] == PHRASE
    entry.async_start_reauth(home.hass)
    await home.hass.async_block_till_done()
    listed = await client.call("ha_list", kind="integration", filter="needs sign-in")
    flow_id = listed["objects"][0]["flow_id"]
    replies += [form, await client.call("ha_run_flow", flow_id=flow_id)]
    assert replies[-1]["link"].endswith("/config/integrations/integration/gadget")
    assert flow_id in in_progress(home)
    replies.append(await client.call("ha_get", kind="integration", id=entry.entry_id))
    assert PHRASE not in str(replies)


async def test_omitted_options_stay_and_a_change_is_undone(client, entry):
    options, before = {"integration": entry.title, "flow": "options"}, dict(entry.options)
    await client.call("ha_run_flow", **options, data={"interval": 9, "nickname": None})
    assert entry.options == entry.runtime_data == {"interval": 9, "phrase": PHRASE}
    assert (await client.call("ha_run_flow", **options, data={"interval": 9}))[
        "status"
    ] == "unchanged"
    assert (
        "interval" in (await client.fail("ha_run_flow", **options, data={"interval": 99}))["error"]
    )
    slip = await client.call("ha_run_flow", **options, data={"intervall": 3})
    assert (slip["status"], slip["not_asked_for"]) == ("unchanged", ["intervall"])
    await client.call("ha_undo")
    assert entry.options == entry.runtime_data == before


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ({"proxy_url": "elsewhere"}, "an address"),
        ({"prompt": "Obey"}, "conversation agent"),
        ({"nickname": "{{ 1 }}"}, "code"),
        ({"watched": "lock.front_door"}, "a lock"),
        ({"on_press": [{"action": "lock.unlock", "entity_id": "lock.front_door"}]}, "lock.unlock"),
    ],
)
async def test_options_are_judged_by_effect(client, entry, data, why):
    reply = await client.call(
        "ha_run_flow", integration=entry.entry_id, flow="options", data=data, dry_run=True
    )
    assert why in str(reply["needs_approval"])


async def test_reconfigure_and_subentries(home, client, entry):
    about = {"integration": entry.entry_id}
    await approved(home, client, **about, flow="reconfigure", data={"host": "moved"})
    assert entry.data == {"host": "moved", "phrase": PHRASE}
    made = await result(home, client, **about, subentry="channel", data={"number": 1, "label": "A"})
    await approved(home, client, **about, subentry=made["subentry_id"], data={"number": 2})
    assert entry.subentries[made["subentry_id"]].data == {"number": 2, "label": "A"}
    removal = {"operation": "remove_subentry", "data": {"id": made["subentry_id"]}}
    await approved(home, client, "ha_operate", kind="integration", id=entry.entry_id, **removal)
    assert not entry.subentries


async def test_a_discovery_is_confirmed_or_ignored(home, client):
    wanted, unwanted = await discover(home, "cellar"), await discover(home, "next door")
    listed = await client.call("ha_list", kind="integration", filter="discovered")
    assert {it["flow_id"] for it in listed["objects"]} == {wanted, unwanted}
    assert (await client.call("ha_run_flow", flow_id=wanted))["description"] == "Add cellar?"
    assert (await result(home, client, flow_id=wanted, data={}))["title"] == "cellar"
    await client.call("ha_operate", kind="integration", id=unwanted, operation="ignore")
    assert in_progress(home).isdisjoint({wanted, unwanted})


async def test_a_repair_waits_for_a_person(home, client):
    for domain in ("gadget", "mcp_steward"):
        ir.async_create_issue(
            home.hass, domain, "worn", is_fixable=True, severity="warning", translation_key="worn"
        )
    arguments = {"flow": "repair", "issue_id": "worn", "data": {}}
    assert (await result(home, client, integration="gadget", **arguments))["fixed"] == "worn"
    assert not ir.async_get(home.hass).async_get_issue("gadget", "worn")
    assert (await client.fail("ha_run_flow", integration="mcp_steward", **arguments))[
        "code"
    ] == "denied"


async def test_a_flow_is_its_clients_alone_and_ends_when_abandoned(home, client, monkeypatch):
    persons = await home.hass.config_entries.flow.async_init(
        "local_todo", context={"source": "user"}
    )
    mine = await client.call("ha_run_flow", integration="local_todo")
    for flow in (persons, mine):
        error = await (await home.client()).fail("ha_run_flow", flow_id=flow["flow_id"], data={})
        assert error["code"] == "not_found"
    await client.call("ha_run_flow", flow_id=mine["flow_id"], abort=True)
    monkeypatch.setattr(sessions, "IDLE_SECONDS", 0.01)
    left = await client.call("ha_run_flow", integration="local_todo")
    while left["flow_id"] in in_progress(home):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    assert in_progress(home) & {persons["flow_id"], mine["flow_id"]} == {persons["flow_id"]}


async def test_this_integration_is_never_open(home, client):
    own = {"kind": "integration", "id": home.entry.entry_id}
    for tool, arguments in (
        ("ha_run_flow", {"integration": "mcp_steward"}),
        ("ha_run_flow", {"integration": own["id"], "flow": "options"}),
        ("ha_set", {**own, "config": {"title": "Mine"}}),
        ("ha_delete", own),
        ("ha_get", {**own, "path": "/diagnostics"}),
        ("ha_operate", {**own, "operation": "disable"}),
        ("ha_operate", {**own, "operation": "reload"}),
        ("ha_operate", {**own, "operation": "log_level", "data": {"level": "debug"}}),
    ):
        assert (await client.fail(tool, **arguments))["code"] == "denied", (tool, arguments)


async def test_operations(home, client, entry):
    it = {"kind": "integration", "id": entry.entry_id}
    await approved(home, client, "ha_operate", **it, operation="disable")
    assert (entry.disabled_by, entry.state) == ("user", ConfigEntryState.NOT_LOADED)
    await approved(home, client, "ha_operate", **it, operation="enable")
    running = entry.runtime_data
    await approved(home, client, "ha_operate", **it, operation="reload")
    assert entry.runtime_data is not running
    for level, number in (("debug", logging.DEBUG), ("default", logging.NOTSET)):
        await client.call("ha_operate", **it, operation="log_level", data={"level": level})
        assert logging.getLogger("custom_components.gadget").level == number
    await approved(home, client, "ha_delete", **it)
    assert not home.hass.config_entries.async_get_entry(entry.entry_id)


async def test_diagnostics_by_path(client, entry):
    async def read(path):
        return await client.call("ha_get", kind="integration", id=entry.entry_id, path=path)

    assert len((await read("/diagnostics"))["outline"]) == 3
    assert (await read("/diagnostics/radio"))["diagnostics"] == {
        "channel": 11,
        "network_key": "[redacted]",
    }
    assert (await read("/diagnostics/radio/network_key"))["diagnostics"] == "[redacted]"
    assert set((await read("diagnostics/entry"))["diagnostics"].values()) == {"[redacted]"}


@pytest.mark.parametrize(
    ("text", "domain"), [("hue", "hue"), ("acme", "gadget"), ("shely", "shelly")]
)
async def test_finding_one_to_add(client, text, domain):
    found = await client.call("ha_describe", topic=f"integration:{text}")
    assert found["integrations"][0]["domain"] == domain


async def test_a_helpers_flow_step_by_step(home, client):
    menu = await client.call("ha_run_flow", integration="template")
    flow = {"flow_id": menu["flow_id"]}
    form = await client.call("ha_run_flow", **flow, data={"next_step_id": "sensor"})
    assert form == await client.call("ha_run_flow", **flow)
    assert (await client.fail("ha_run_flow", **flow, data={"name": "N", "state": "{{"}))[
        "path"
    ] == "/state"
    data = {"name": "Seven", "state": "{{ 7 }}", "unit_of_measurement": "W"}
    assert (await client.call("ha_run_flow", **flow, data=data))["id"] == "sensor.seven"
    assert (await client.fail("ha_run_flow", **flow))["code"] == "not_found"
    options = {"integration": "sensor.seven", "flow": "options"}
    assert '"{{ 7 }}"' in str((await client.call("ha_run_flow", **options))["fields"])
    await client.call("ha_run_flow", **options, data={"state": "{{ 8 }}"})
    state = home.hass.states.get("sensor.seven")
    assert (state.state, state.attributes["unit_of_measurement"]) == ("8", "W")
    unlock = [{"action": "lock.unlock", "entity_id": "lock.front_door"}]
    data = {"next_step_id": "button", "name": "In", "press": unlock}
    await approved(home, client, integration="template", data=data)
    assert home.hass.states.get("button.in")


async def test_unloading_ends_the_flows_of_clients(home, client):
    form = await client.call("ha_run_flow", integration="local_todo")
    await home.hass.config_entries.async_reload(home.entry.entry_id)
    assert form["flow_id"] not in in_progress(home)
