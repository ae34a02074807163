"""The forms, under a double click, a lost connection, an edit from another tab and bad input."""

import asyncio
import re
import socket
import time

from playwright.async_api import expect
import pytest

from homeassistant.helpers import area_registry as ar, entity_registry as er
from scripts.house.folder import free_port
from tests.changes.test_git import git

from .browser import configure, ping, settings_become

NOTHING = {"entities": [], "areas": [], "labels": [], "categories": []}


@pytest.fixture(autouse=True)
async def _tidy(home):
    yield
    await configure(home, rules=[], protected={}, visibility={}, read_only=False, local_only=False)


async def stored(home, key):
    return (await home.ws("mcp_steward/settings/get"))[key]


async def clients(home, name):
    return [it for it in await home.ws("mcp_steward/clients/list") if it["name"] == name]


async def test_only_a_name_that_means_one_thing_becomes_a_chip(home, panel):
    twins = [await home.add("switch", "Heater", area=it) for it in ("kitchen", "garage")]
    await panel.go("policy")
    card = panel.card("Hidden entities")
    entities, areas = (card.get_by_role("combobox", name=it).first for it in ("Entities", "Areas"))
    for field, text, why in (
        (entities, "Porch", "Pick the one"),
        (areas, "Nowhere at all", "Nothing has that name"),
        (entities, "Heater", "Pick the one"),
    ):
        await panel.enter(field, text)
        await expect(card.get_by_role("alert").filter(has_text=text)).to_contain_text(why)
    await panel.tap(card.get_by_role("option").filter(has_text=twins[1].entity_id))
    await expect(card.locator("span.chip")).to_have_text(["Heater"])

    await panel.tap(card.get_by_text("Show only some"))
    await card.get_by_role("combobox", name="Entities").last.fill("kit")
    await areas.clear()
    await expect(card.get_by_text("Not added", exact=True)).to_have_count(1)
    hidden = NOTHING | {"entities": [twins[1].entity_id]}
    await settings_become(
        home, visibility={"hide": hidden, "allow": NOTHING, "exposed_only": False}
    )


async def test_clutter_is_left_out_of_searches_and_stays_readable(home, panel):
    client, battery = await home.client(), "sensor.front_door_battery"
    assert battery in str(await client.call("ha_search", query="battery"))
    await panel.go("policy")
    await panel.tap(panel.main.get_by_role("switch", name="Diagnostic entities"))
    await settings_become(home, unlisted=NOTHING | {"categories": ["diagnostic"]})
    await expect(panel.main.locator("span.chip")).to_contain_text("Diagnostic entities")
    assert battery not in str(await client.call("ha_search", query="battery"))
    assert battery in str(await client.call("ha_get_state", entity_ids=[battery]))


async def test_a_chip_follows_a_rename_and_is_marked_when_its_thing_is_gone(home, panel):
    areas = ar.async_get(home.hass)
    attic = areas.async_create("Old attic")
    await configure(home, protected={"entities": ["light.porch_light"], "areas": [attic.id]})
    er.async_get(home.hass).async_update_entity("light.porch_light", new_entity_id="light.stoop")
    areas.async_delete(attic.id)
    await panel.go("health")
    await expect(panel.card("Limits that match nothing").get_by_role("listitem")).to_have_count(1)
    await panel.tap(panel.row(attic.id).get_by_role("link", name="Policy"))
    await expect(panel.main.locator(".chip[title='light.stoop']")).to_have_text("Porch Light")
    await expect(panel.main.locator(".chip.error")).to_contain_text("Matches nothing")


async def test_one_click_saves_a_rule_with_a_name_that_was_only_typed(home, panel):
    await panel.go("policy")
    await panel.press("Add rule")
    actions = panel.dialog.get_by_role("combobox", name="Actions")
    await actions.fill("climate")
    await panel.press("Save")
    await expect(panel.dialog.get_by_role("alert")).to_contain_text("“climate” was not added.")
    assert await stored(home, "rules") == []

    await actions.fill("climate.*")
    await panel.dialog.get_by_role("combobox", name="Areas").fill("Kitchen")
    await panel.double_tap(panel.button("Save"))
    await expect(panel.dialog).to_have_count(0)
    (rule,) = await stored(home, "rules")
    assert (rule["services"], rule["areas"]) == (["climate.*"], ["kitchen"])


async def test_a_double_click_removes_one_rule_or_one_chip(home, panel):
    rules = [{"decision": "deny", "name": it, "areas": ["garage"]} for it in "ABC"]
    await configure(home, rules=rules, protected={"areas": ["garage", "garden"]})
    await panel.go("policy")
    await panel.double_tap(panel.button("Remove A"))
    await panel.double_tap(panel.button("Remove"))
    await panel.double_tap(panel.button("Remove Garage"), by_finger=True)
    await settings_become(home, protected=NOTHING | {"areas": ["garden"]})
    await panel.go("settings")
    assert [it["name"] for it in await stored(home, "rules")] == ["B", "C"]
    assert (await stored(home, "protected"))["areas"] == ["garden"]


async def test_a_double_click_flips_a_switch_once(home, panel):
    await panel.go("settings")
    switch = panel.main.get_by_role("switch", name="Local network only")
    await panel.double_tap(switch)
    assert await switch.is_checked()
    await settings_become(home, local_only=True)


async def test_a_rule_that_was_edited_elsewhere_keeps_both_edits(home, panel):
    await configure(home, rules=[{"decision": "ask", "name": "Garage", "areas": ["garage"]}])
    (rule,) = await stored(home, "rules")
    await panel.go("policy")
    await panel.press("Edit Garage")
    await panel.dialog.get_by_label("Decision").select_option("deny")
    await home.ws("mcp_steward/rules/save", rule=rule | {"name": "Car"}, seen=rule)
    await expect(panel.main.locator("li", has_text="Car")).to_have_count(1)
    await panel.press("Save")
    await expect(panel.dialog.get_by_role("alert")).to_contain_text("The rule was not saved.")
    await expect(panel.dialog.get_by_label("Name")).to_have_value("Car")
    await panel.press("Save")
    await settings_become(home, rules=[rule | {"name": "Car", "decision": "deny"}])


async def test_a_rule_that_has_no_effect_does_not_look_active(home, panel):
    rules = [
        {"decision": "deny", "name": "Holiday", "areas": ["garage"], "until": time.time() - 60},
        {"decision": "allow", "name": "Lamps", "areas": ["kitchen"]},
        {"decision": "ask", "tools": ["ha_call_service"]},
    ]
    await configure(home, rules=rules)
    await panel.go("policy")
    await expect(panel.row("Holiday").locator(".badge")).to_have_text(["Deny", "Expired"])
    await panel.go("tools")
    await expect(panel.row("ha_call_service")).to_contain_text(re.compile("not always ask.*Lamps"))


async def test_an_expiry_survives_typing_and_must_lie_ahead(home, panel):
    await home.client(name="Guest", expires="2099-11-15T12:00:00+00:00")
    (before,) = await clients(home, "Guest")
    await panel.go("connect")
    await panel.press("Edit Guest")
    expires = panel.dialog.get_by_label("Expires")
    await expires.press_sequentially("03")
    await expect(expires).to_have_value(re.compile("2099-03-15T"))
    await expires.press("Backspace")
    await panel.press("Save")
    await expires.fill("2020-03-15T12:00")
    await panel.press("Save")
    await expect(panel.dialog.get_by_role("alert")).to_contain_text("That was not saved.")
    assert (await clients(home, "Guest"))[0]["expires"] == before["expires"]


async def test_replacing_a_secret_saves_the_form_and_keeps_another_tabs_edit(home, panel):
    old = await home.client(name="Tablet")
    await panel.go("connect")
    await panel.press("Edit Tablet")
    await panel.dialog.get_by_label("Profile").select_option("read")
    await home.ws("mcp_steward/clients/update", client_id=old.id, compact=True)
    await expect(panel.dialog.get_by_role("switch", name="Compact")).to_be_checked()
    await panel.press("Replace secret")
    await panel.double_tap(panel.button("Replace secret"))
    url = await panel.dialog.locator("#url").inner_text()
    assert (await ping(home, old.url), await ping(home, url)) == (401, 200)
    (client,) = await clients(home, "Tablet")
    assert (client["profile"], client["compact"]) == ("read", True)


async def test_a_lost_connection_says_what_was_not_saved(home, panel):
    await asyncio.to_thread(git, home, "init", "-q")
    await panel.go("settings")
    switch = panel.main.get_by_role("switch", name="Read-only")
    days = panel.main.get_by_label("Days to keep")
    async with panel.line.cut():
        await panel.tap(switch)
        await expect(panel.card("Safety").get_by_role("alert")).to_have_text(
            "Your change to “Read-only” was not saved. There is no connection to Home Assistant."
        )
        await expect(switch).not_to_be_checked()
        await panel.enter(days, "45")
        await expect(panel.button("Try again")).to_be_visible()
        await configure(home, git_commits=True)
    await expect(panel.main.get_by_role("switch", name="Commit each change")).to_be_checked()
    await panel.press("Try again")
    await settings_become(home, retention_days=45, read_only=False)
    await configure(home, git_commits=False)
    await expect(panel.main.get_by_role("switch", name="Commit each change")).not_to_be_checked()


async def test_a_second_try_after_a_lost_answer_makes_no_second_client(home, panel):
    await panel.go("connect")
    await panel.press("Add client")
    await panel.dialog.get_by_label("Name").fill("Patchy")
    await panel.dialog.get_by_label("Connects with").select_option("key")
    panel.line.lose_answer_to("clients/create")
    await panel.press("Add")
    await expect(panel.dialog.get_by_role("alert")).to_contain_text("may not have been saved")
    await panel.line.is_up()
    await panel.press("Add")
    url, key = [await panel.dialog.locator(it).inner_text() for it in ("#url", "#key")]
    assert await ping(home, url, Authorization=f"Bearer {key}") == 200
    assert len(await clients(home, "Patchy")) == 1


async def test_a_port_in_use_is_refused_and_the_working_one_stays(home, panel):
    client, port = await home.client(), free_port()
    await panel.go("settings")
    field = panel.main.get_by_label("LAN port", exact=True)
    await panel.enter(panel.main.get_by_label("Address to listen on"), "127.0.0.1")
    await panel.enter(field, str(port))
    await settings_become(home, lan_host="127.0.0.1", lan_port=port)
    await panel.tap(panel.main.get_by_role("switch", name="Also listen"))
    await settings_become(home, lan_enabled=True)
    problem = panel.card("Network").get_by_role("alert")
    with socket.create_server(("127.0.0.1", 0)) as other:
        await panel.enter(field, str(other.getsockname()[1]))
        await expect(problem).to_contain_text(re.compile("“LAN port” was not saved.*use"))
    await panel.enter(field, "eighty")
    await expect(problem).to_contain_text("65535")
    assert not re.search("expected|lan_port|data", await problem.inner_text())
    await panel.press("Discard my change")
    await expect(field).to_have_value(str(port))
    assert await ping(home, client.url.replace(home.url, f"http://127.0.0.1:{port}")) == 200


async def test_typed_text_is_saved_and_does_not_overwrite_another_tabs(home, panel):
    await panel.go("settings")
    instructions = panel.main.get_by_label("Your instructions")
    await instructions.fill("Be brief.")
    await settings_become(home, instructions="Be brief.")
    await instructions.fill("Be very brief.")
    await panel.go("tools")
    await settings_become(home, instructions="Be very brief.")

    await panel.go("settings")
    days = panel.main.get_by_label("Days to keep")
    await days.fill("30")
    await configure(home, retention_days=60, instructions="From elsewhere.")
    await expect(instructions).to_have_value("From elsewhere.")
    await days.press("Enter")
    await expect(panel.main).to_contain_text("It now reads: “60”")
    assert await stored(home, "retention_days") == 60
    await panel.press("Save mine")
    await settings_become(home, retention_days=30)


async def test_a_note_is_added_once_and_removed_when_emptied(home, panel):
    await panel.go("settings")
    await panel.main.get_by_label("New note").fill("The study is the den.")
    await panel.double_tap(panel.button("Add"))
    note = panel.main.get_by_role("textbox", name="Note", exact=True)
    await expect(note).to_have_value("The study is the den.")
    assert len(await home.ws("mcp_steward/notes/list")) == 1
    await note.clear()
    await note.blur()
    await expect(note).to_have_count(0)
    assert await home.ws("mcp_steward/notes/list") == []
