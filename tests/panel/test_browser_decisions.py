"""Approvals, the timeline and Health, on a phone's screen."""

from datetime import timedelta
import re
from unittest.mock import patch

from playwright.async_api import expect
import pytest
import time_machine

from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util
from scripts.house.voice import add_voice
from tests.harness import until

from .browser import UNLOCK, centre, configure

LOCK, GARAGE = "lock.front_door", "cover.garage_door"
OPEN = {"service": "cover.open_cover", "target": GARAGE}
UNLOCK_STEP = {"action": "lock.unlock", "target": {"entity_id": LOCK}}
FORECAST = {
    "service": "weather.get_forecasts",
    "target": "weather.forecast",
    "data": {"type": "daily"},
}
LAMP_STEP = {"action": "light.turn_on", "target": {"entity_id": "light.kitchen_lamp"}}


@pytest.fixture(scope="module")
async def butler(home, tab):
    await tab.page.set_viewport_size({"width": 390, "height": 844})
    return await home.client(name="Butler")


@pytest.fixture(autouse=True)
async def _tidy(home):
    yield
    await configure(home, read_only=False, rules=[])
    for change in await home.ws("mcp_steward/changes/waiting"):
        await decide(home, change, approve=False)
    home.entity(LOCK).report(is_locked=True, is_jammed=False)
    home.calls.clear()


async def decide(home, reply, *, approve=True):
    await home.ws("mcp_steward/changes/decide", change_id=reply["change_id"], approve=approve)


async def status(home, reply):
    return (await home.ws("mcp_steward/changes/get", change_id=reply["change_id"]))["status"]


async def add_unlock(butler, automation_id, alias):
    """Create an automation, and ask to let it unlock the door too."""
    config = {
        "alias": alias,
        "triggers": [{"trigger": "sun", "event": "sunset"}],
        "actions": [LAMP_STEP],
    }
    await butler.call("ha_set", kind="automation", id=automation_id, config=config, create=True)
    change = {"actions": [LAMP_STEP, UNLOCK_STEP]}
    return await butler.call("ha_set", kind="automation", id=automation_id, config=change)


async def under(panel, point):
    """Return the words of the box that lies at a point of the screen."""
    return await panel.main.evaluate(
        "(main, [x, y]) => main.getRootNode().elementFromPoint(x, y).closest('.alert')?.innerText",
        point,
    )


async def test_a_waiting_unlock_appears_and_is_approved(home, panel, butler):
    await panel.go("approvals")
    await expect(panel.main).to_contain_text("Nothing is waiting")
    reply = await butler.call("ha_call_service", **UNLOCK, reason="The plumber is here")
    await expect(panel.main).to_contain_text("Butler asks")
    await expect(panel.row("Unlock Front Door")).to_contain_text("A lock")
    assert home.hass.states.get(LOCK).state == "locked"

    await panel.page.goto(reply["link"])
    await expect(panel.main).to_contain_text("The plumber is here")
    await panel.press("Approve")
    await expect(panel.main.get_by_role("status")).to_contain_text("It was done.")
    assert home.hass.states.get(LOCK).state == "unlocked"


async def test_a_double_tap_approves_one_request_and_shows_its_outcome_there(home, panel, butler):
    await butler.call("ha_call_service", **UNLOCK)
    second = await butler.call("ha_call_service", **OPEN)
    await panel.go("approvals")
    first, next_one = (panel.button("Approve", panel.card(it)) for it in ("Front Door", "Garage"))
    await panel.aim(first)
    before = await centre(next_one)
    finger = await panel.double_tap(first, by_finger=True)
    await expect(panel.card("Front Door")).to_contain_text("It was done.")
    assert "It was done." in await under(panel, finger)
    assert await centre(next_one) == before
    assert (home.calls, await status(home, second)) == ([(LOCK, "unlock")], "pending_approval")


async def test_no_button_is_live_while_it_is_new_or_has_just_moved(home, panel, butler):
    await panel.go("approvals")
    # Taps each Approve in the first frame that shows it in a new place, as no finger could.
    await panel.main.evaluate(
        """(main) => {
            const places = new Map();
            window.tapped = 0;
            const page = main.lastElementChild;
            const observer = new ResizeObserver(() => queueMicrotask(() => {
                if (!page.isConnected) return observer.disconnect();
                for (const button of page.querySelectorAll("button.filled")) {
                    const top = button.getBoundingClientRect().top - main.getBoundingClientRect().top;
                    if (places.get(button) === top) continue;
                    places.set(button, top);
                    requestAnimationFrame(() => { window.tapped++; button.click(); });
                }
            }));
            observer.observe(main);
        }"""
    )
    leaving = await butler.call("ha_call_service", **UNLOCK)
    staying = await butler.call("ha_call_service", **OPEN)
    approve = panel.button("Approve", panel.card("Garage"))
    await panel.aim(approve)
    await decide(home, leaving, approve=False)
    await expect(panel.card("Front Door")).to_contain_text("Denied by Alex")
    await panel.aim(approve)

    taps = await panel.page.evaluate("tapped")
    await panel.card("Front Door").locator("summary").evaluate("(it) => it.click()")
    await panel.page.wait_for_function(f"tapped > {taps}")
    await expect(approve).to_be_enabled()
    assert (home.calls, await status(home, staying)) == ([], "pending_approval")


async def test_an_edit_is_told_in_words_and_its_opposites_apart(home, panel, butler):
    added = await add_unlock(butler, "1735829912399", "Bedtime lamp")
    await panel.go(f"approvals/{added['change_id']}")
    await expect(panel.main.get_by_role("heading", level=2)).to_contain_text("Bedtime lamp")
    await expect(panel.main.locator(".words")).to_contain_text(
        re.compile("Added.*nlock Front Door", re.DOTALL)
    )
    assert not re.search(r"1735829912399|lock\.", await panel.main.inner_text())
    await panel.tap(panel.main.get_by_text("The exact change"))
    await expect(panel.main.locator("pre .added").first).to_contain_text("lock.unlock")
    await expect(panel.main.locator("pre")).to_contain_text("light.kitchen_lamp")
    await panel.press("Approve")
    await expect(panel.main).to_contain_text("It was done.")

    await panel.go(f"timeline?change={added['change_id']}")
    await panel.press("Undo")
    await expect(panel.dialog.locator(".words")).to_contain_text(
        re.compile("Removed.*nlock Front Door", re.DOTALL)
    )
    await expect(panel.dialog).not_to_contain_text("Added")


async def test_all_that_a_request_reaches_can_be_opened(home, panel, butler):
    locks = [(await home.add("lock", f"Locker {n}")).entity_id for n in range(10, 25)]
    await butler.call("ha_call_service", service="lock.unlock", target={"entity_id": locks})
    await panel.go("approvals")
    reach = panel.main.locator(".reach")
    await panel.tap(reach.get_by_text("9 more"))
    assert len(set(re.findall(r"Locker \d+", await reach.inner_text()))) == 15


async def test_a_request_that_cannot_run_says_why_at_its_button(home, panel, butler):
    reply = await add_unlock(butler, "evening", "Evening")
    file = home.config_dir / "automations.yaml"
    text = file.read_text()
    await configure(home, read_only=True)
    await panel.go(f"approvals/{reply['change_id']}")
    await expect(panel.button("Deny")).to_be_enabled()
    await expect(panel.button("Approve")).to_be_disabled()
    await expect(panel.main.locator(".decision")).to_contain_text(
        re.compile("read-only", re.IGNORECASE)
    )

    await configure(home, read_only=False)
    file.write_text(text + "- id: [typo\n")
    await panel.press("Approve")
    await expect(panel.main.get_by_role("alert")).to_contain_text("automations.yaml")
    await expect(panel.main.get_by_role("alert")).to_be_in_viewport()
    assert await status(home, reply) == "pending_approval"

    file.write_text(text.replace("alias: Evening", "alias: Late evening"))
    await panel.tap(panel.main.get_by_text("The exact change"))
    finger = await panel.aim(panel.button("Approve"))
    await panel.press("Approve")
    await expect(panel.main).to_contain_text("It was not carried out.")
    assert re.search("not carried out.*changed", await under(panel, finger), re.DOTALL)
    assert "lock.unlock" not in file.read_text().partition("Late evening")[2]


async def test_a_jammed_lock_is_named_and_not_allowed_for_good(home, panel, butler):
    lock = home.entity(LOCK)

    async def jam(**_):
        lock.report(is_jammed=True)

    await butler.call("ha_call_service", **UNLOCK)
    await panel.go("approvals")
    with patch.object(lock, "async_unlock", jam):
        await panel.press("Always allow")
        outcome = panel.main.locator(".decision .alert")
        await expect(outcome).to_contain_text(re.compile("Front Door.*jammed", re.IGNORECASE))
    await expect(outcome).to_contain_text("“Always allow” was not saved")
    assert (await home.ws("mcp_steward/settings/get"))["rules"] == []


async def test_a_scheduled_call_is_approved_for_its_time_and_cancelled(home, panel, butler):
    reply = await butler.call("ha_call_service", **UNLOCK, at="in 2h")
    await panel.go("approvals")
    await expect(panel.main.locator(".lead")).to_contain_text("Scheduled for")
    await panel.press("Approve")
    await expect(panel.main).to_contain_text("It will be done at its time.")
    await panel.go("timeline")
    await panel.tap(panel.card("Scheduled calls").get_by_role("button", name="Front Door"))
    await panel.press("Cancel this call")
    await expect(panel.dialog).to_contain_text("It was cancelled")
    await expect(panel.card("Scheduled calls")).to_have_count(0)
    assert (home.calls, await status(home, reply)) == ([], "cancelled")


async def test_an_edit_is_undone(home, panel, butler):
    file = home.config_dir / "automations.yaml"
    before = file.read_bytes()
    await butler.call("ha_set", kind="automation", id="leak_warning", config={"alias": "Drip"})
    await panel.go("timeline")
    await panel.tap(panel.row("Applied").first)
    await expect(panel.dialog.locator(".added")).to_have_text("+ alias: Drip")
    await panel.double_tap(panel.button("Undo"))
    await expect(panel.dialog.locator(".removed")).to_have_text("- alias: Drip")
    assert file.read_bytes() != before
    await panel.press("Undo")
    await expect(panel.dialog).to_contain_text("It was done.")
    await panel.press("Done")
    await panel.main.get_by_label("Status").select_option("undone")
    await expect(panel.main.get_by_role("listitem")).to_have_text([re.compile("Undone")])
    assert file.read_bytes() == before
    assert (await butler.call("ha_get_changes"))["changes"][0]["by"] == home.admin.name


async def test_all_edits_since_one_are_undone_together(home, panel, butler):
    file = home.config_dir / "automations.yaml"
    before = file.read_bytes()
    edit = {"kind": "automation", "id": "leak_warning"}
    first = await butler.call("ha_set", **edit, config={"alias": "Puddle"})
    await butler.call("ha_set", **edit, config={"description": "Wet floor"})
    await panel.go(f"timeline?who={butler.id}&change={first['change_id']}")
    await panel.press("Undo from here on")
    await expect(panel.dialog.get_by_role("heading", level=2)).to_contain_text("Butler")
    await panel.press("Undo")
    await expect(panel.dialog).to_contain_text("It was done.")
    assert file.read_bytes() == before


async def test_the_timeline_tells_what_was_done_yesterday_and_on_whose_word(home, panel):
    await add_voice(home.hass)
    sitter = await home.client(name="Sitter")
    rule = {"decision": "allow", "name": "Deliveries", "entities": [GARAGE]}
    await configure(home, rules=[rule])
    with time_machine.travel(dt_util.utcnow() - timedelta(days=1)):
        await decide(home, await sitter.call("ha_call_service", **UNLOCK))
        await sitter.call("ha_set", kind="note", config={"text": "The cat is fed."})
    await sitter.call("ha_call_service", **OPEN)
    await sitter.call("ha_call_service", **FORECAST)
    rows = panel.main.get_by_role("listitem")

    await panel.go("timeline")
    await panel.main.get_by_label("Who").select_option(label="Sitter")
    await expect(rows).to_have_count(3)
    await expect(panel.row("Garage")).to_contain_text("Allowed by the rule “Deliveries”")
    await panel.main.get_by_label("When").select_option("yesterday")
    await expect(rows).to_have_count(2)
    await panel.main.get_by_label("Search").fill("Front Door")
    await expect(rows).to_have_text([re.compile("Front Door.*Approved by Alex", re.DOTALL)])

    await panel.page.reload()
    await expect(panel.main.get_by_label("Search")).to_have_value("Front Door")
    await expect(rows).to_have_text([re.compile("Front Door")])
    await panel.main.get_by_label("Search").clear()
    await panel.main.get_by_label("Show").select_option("edits")
    await expect(rows).to_have_text([re.compile("note", re.IGNORECASE)])
    await panel.main.get_by_label("When").select_option("dates")
    await panel.main.get_by_label("Last day").fill("2020-01-01")
    await expect(panel.main).to_contain_text("Nothing matches these filters.")
    await panel.go("timeline?when=dates&from=soon&page=-1&status=odd")
    await expect(rows.first).to_contain_text("Garage")


async def test_an_audit_fix_is_applied(home, panel):
    file = home.config_dir / "automations.yaml"
    await panel.go("health")
    await panel.press("Preview fix", panel.row("light.pantry_celing"))
    await expect(panel.dialog.locator(".added")).to_contain_text("light.pantry_ceiling")
    assert "pantry_celing" in file.read_text()
    await panel.press("Apply")
    await panel.press("Done")
    await expect(panel.row("light.pantry_celing")).to_have_count(0)
    assert "pantry_celing" not in file.read_text()


async def misspell(butler, entity_id, times):
    step = {"action": "light.turn_on", "target": {"entity_id": entity_id}}
    changes = [
        {"op": "set", "kind": "script", "config": {"alias": f"{entity_id} {n}", "sequence": [step]}}
        for n in range(times)
    ]
    await butler.call("ha_apply", changes=changes, allow_missing=True)


async def test_a_fix_says_how_many_of_the_places_it_mends(home, panel, butler, monkeypatch):
    monkeypatch.setattr("custom_components.mcp_steward.features.audit.wording._FIXED_AT_ONCE", 10)
    await misspell(butler, "light.porch_lihgt", 14)
    await panel.go("health")
    await panel.press("Preview fix", panel.row("light.porch_lihgt"))
    await expect(panel.dialog).to_contain_text("The fix mends 10 of 14.")
    await panel.press("Apply")
    await expect(panel.dialog).to_contain_text("It was done.")
    assert (home.config_dir / "scripts.yaml").read_text().count("id: light.porch_lihgt") == 4


async def test_a_finding_is_put_aside_and_brought_back_in_step_with_repairs(home, panel, butler):
    def repair():
        issues = ir.async_get(home.hass).issues.values()
        return next(
            (it for it in issues if "light.nowhere" in str(it.translation_placeholders)), None
        )

    await misspell(butler, "light.nowhere", 1)
    await configure(home, audit_hours=24)
    await until(repair)
    await panel.go("health")
    finding = panel.row("light.nowhere").first
    await panel.double_tap(panel.button("Put aside", finding), by_finger=True)
    await expect(panel.button("Bring back")).to_have_count(1)
    await until(lambda: repair().dismissed_version)

    await panel.go("health/again")
    await panel.tap(panel.main.get_by_text("Put aside (1)"))
    await panel.press("Bring back")
    await until(lambda: not repair().dismissed_version)

    await panel.go("health")
    await expect(finding).to_be_visible()
    ignore = {"domain": "mcp_steward", "issue_id": repair().issue_id, "ignore": True}
    await home.ws("repairs/ignore_issue", **ignore)
    await expect(finding).to_be_hidden()


async def test_a_scenario_is_run_locked_and_removed(home, panel, butler):
    config = {
        "name": "Lamp stays dark",
        "start": "tomorrow 22:00",
        "end": "tomorrow 23:00",
        "states": [{"entity_id": "light.kitchen_lamp", "state": "off"}],
        "expect": [{"entity_id": "light.kitchen_lamp", "state": "off", "at": "11m"}],
    }
    scenario = {
        "kind": "scenario",
        "id": (await butler.call("ha_set", kind="scenario", config=config))["id"],
    }
    await panel.go("health")
    card = panel.card("Scenarios")
    await expect(card.locator(".badge").first).to_have_text("Passes")
    lock, remove = card.get_by_role("switch"), panel.button("Remove Lamp stays dark")
    await panel.tap(lock)
    await expect(remove).to_be_disabled()
    assert "needs_approval" in await butler.call("ha_delete", **scenario, dry_run=True)

    await panel.tap(lock)
    await panel.tap(remove)
    await panel.press("Remove")
    await panel.press("Done")
    await expect(card).to_contain_text("None yet.")
    assert (await butler.fail("ha_get", **scenario))["code"] == "not_found"


async def test_the_servers_words_follow_the_readers_language(home, panel, butler):
    await butler.call("ha_call_service", **UNLOCK)
    await panel.go("approvals")
    await home.ws("frontend/set_user_data", key="language", value={"language": "de"})
    await expect(panel.button("Freigeben")).to_be_visible()
    await expect(panel.main.locator(".reach")).to_contain_text("Schloss")
    await expect(panel.main).not_to_contain_text("Unlock")
