"""Saving settings, rules and clients: names must mean something, and edits must not undo each other."""

import asyncio
import socket

import pytest

from custom_components.mcp_steward.api import unmatched
from homeassistant.helpers import area_registry as ar, entity_registry as er
from scripts.house.folder import free_port
from tests.api.test_oauth import ping
from tests.breaking import repair
from tests.harness import CommandError, until
from tests.small_homes import settings

LAMP, PORCH = "light.kitchen_lamp", "light.porch_light"


@pytest.fixture
async def home(shared_house):
    await settings(shared_house, rules=[], protected={}, visibility={}, retention_days=90)
    return shared_house


async def ws(house, command, **fields):
    return await house.ws(f"mcp_steward/{command}", **fields)


async def refused(house, command, **fields):
    """Return the error of a command that must change nothing."""
    before = await ws(house, "settings/get"), await ws(house, "clients/list")
    with pytest.raises(CommandError) as refusal:
        await ws(house, command, **fields)
    assert (await ws(house, "settings/get"), await ws(house, "clients/list")) == before
    return refusal.value


@pytest.mark.parametrize(
    ("change", "suggested"),
    [
        ({"protected": {"entities": ["Porch"]}}, "Porch"),
        ({"visibility": {"hide": {"areas": ["Bath room"]}}}, "Similar: Bathroom"),
        ({"visibility": {"hide": {"categories": ["diagnosis"]}}}, "categories"),
        ({"visibility": {"allow": {"entities": ["light.kit"]}}}, "light.kit"),
        ({"visibility": {"allow": {"labels": ["secur"]}}}, "Similar: Security"),
        ({"rules": [{"decision": "deny", "services": ["climate"]}]}, "Similar: climate."),
        ({"rules": [{"decision": "deny", "kinds": ["automations"]}]}, "Similar: automation"),
        ({"rules": [{"decision": "deny", "argument": {"path": "temperature"}}]}, "data.temp"),
        ({"disabled_tools": ["ha_remove"]}, "ha_remove"),
    ],
)
async def test_a_name_that_means_nothing_is_refused(home, change, suggested):
    error = await refused(home, "settings/update", settings=change)
    assert error.code == "not_found"
    assert suggested in error.message


async def test_a_name_becomes_an_id_unless_several_have_it(home):
    twins = [(await home.add(it, "Twin")).entity_id for it in ("light", "switch")]
    error = await refused(home, "settings/update", settings={"protected": {"entities": ["twin"]}})
    assert error.code == "ambiguous"
    assert all(it in error.message for it in twins)
    found = await ws(home, "names/resolve", sort="entities", text="Twin")
    assert (found["match"], sorted(it["id"] for it in found["candidates"])) == (None, twins)

    name = home.hass.states.get(LAMP).name
    client = await home.client(visibility={"hide": {"entities": name.upper(), "areas": "Office"}})
    hide = (await ws(home, "clients/list"))[-1]["visibility"]["hide"]
    assert (hide["entities"], hide["areas"]) == ([LAMP], ["office"])
    assert (await client.fail("ha_get_state", entity_id=LAMP))["code"] == "not_found"


async def test_candidates_say_how_much_they_cover(home):
    lights = home.hass.states.async_entity_ids("light")
    found = await ws(home, "names/resolve", sort="entities", text="light.*", limit=200)
    assert found["match"] == "light.*"
    assert found["candidates"][0]["count"] == len(lights)
    assert {it["id"] for it in found["candidates"][1:]} == {*lights}
    found = await ws(home, "names/resolve", sort="areas", text="kit")
    assert found["match"] is None
    assert [(it["name"], it["count"] > 1) for it in found["candidates"]] == [("Kitchen", True)]


async def test_a_name_that_stops_matching_is_reported_and_blocks_no_other_edit(home):
    area = ar.async_get(home.hass).async_create("Shed")
    pump = (await home.add("switch", "Shed pump")).entity_id
    rule = {"id": "r1", "name": "Shed", "decision": "deny", "areas": [area.id]}
    await settings(home, protected={"entities": [pump, "switch.later"]}, rules=[rule])
    assert [it["id"] for it in (await ws(home, "names/used"))["unmatched"]] == ["switch.later"]

    ar.async_get(home.hass).async_delete(area.id)
    er.async_get(home.hass).async_remove(pump)
    await home.hass.async_block_till_done()
    assert (await ws(home, "names/used"))["unmatched"] == [
        {"sort": "entities", "id": pump, "place": "protected"},
        {"sort": "entities", "id": "switch.later", "place": "protected"},
        {"sort": "areas", "id": "shed", "place": "rule", "owner_id": "r1", "owner_name": "Shed"},
    ]
    seen = {"protected": (await ws(home, "settings/get"))["protected"]}
    wanted = {"protected": {"entities": [pump, "switch.later", LAMP]}}
    saved = await ws(home, "settings/update", settings=wanted, seen=seen)
    assert LAMP in saved["protected"]["entities"]
    # A form offers what exists, so from a form even a well-formed id must match.
    wanted = {"protected": {"entities": ["switch.sooner"]}}
    assert (await refused(home, "settings/update", settings=wanted, seen=seen)).code == "not_found"


async def test_a_repair_lasts_while_a_name_matches_nothing(house, monkeypatch):
    monkeypatch.setattr(unmatched, "SETTLE_SECONDS", 0.01)
    await house.hass.config_entries.async_reload(house.entry.entry_id)
    await settings(house, visibility={"hide": {"areas": ["office"]}})
    ar.async_get(house.hass).async_delete("office")
    await until(lambda: repair(house, "unmatched_names"))
    assert repair(house, "unmatched_names").translation_placeholders == {"cause": "1"}
    await settings(house, visibility={})
    await until(lambda: not repair(house, "unmatched_names"))


async def test_two_tabs_keep_each_others_changes(home):
    await settings(home, protected={"entities": [PORCH]})
    seen = {key: (await ws(home, "settings/get"))[key] for key in ("protected", "retention_days")}
    first = {"protected": {"entities": [PORCH, LAMP]}, "retention_days": 30}
    second = {"protected": {"areas": ["office"]}, "retention_days": 90}
    for wanted in (first, second, second, first):
        saved = await ws(home, "settings/update", settings=wanted, seen=seen)
    assert (saved["protected"]["entities"], saved["protected"]["areas"]) == ([LAMP], ["office"])
    assert saved["retention_days"] == 30
    error = await refused(home, "settings/update", settings={"retention_days": 7}, seen=seen)
    assert error.code == "conflict"


async def test_each_rule_command_is_safe_to_repeat(home):
    async def twice(command, **fields):
        replies = await asyncio.gather(*(ws(home, command, **fields) for _ in range(2)))
        return [it["id"] for it in replies[-1]["rules"]]

    for key in "abc":
        order = await twice("rules/save", rule={"id": key, "decision": "deny", "areas": "Office"})
    assert order == ["a", "b", "c"]
    assert await twice("rules/move", rule_id="c", before="b") == ["a", "c", "b"]
    assert await twice("rules/delete", rule_id="a") == ["c", "b"]
    seen = (await ws(home, "settings/get"))["rules"][0]
    assert await twice("rules/save", rule=seen | {"areas": "Kitchen"}, seen=seen) == ["c", "b"]

    stale = {"rule": seen | {"name": "Other tab"}, "seen": seen}
    assert "changed somewhere else" in (await refused(home, "rules/save", **stale)).message
    await ws(home, "rules/delete", rule_id="c")
    assert "deleted somewhere else" in (await refused(home, "rules/save", **stale)).message


async def test_what_could_never_apply_is_refused(home):
    empty = {"decision": "deny", "argument": {"path": "data.temperature", "above": 23, "below": 16}}
    on_lamp = {"decision": "deny", "entities": [LAMP]}
    past, client = "2020-01-01T00:00", await home.client()
    for command, fields, word in (
        ("rules/save", {"rule": empty}, "two rules"),
        ("settings/update", {"settings": {"rules": [empty]}}, "two rules"),
        ("rules/save", {"rule": {"decision": "deny", "until": past}}, "passed"),
        ("settings/update", {"settings": {"git_commits": True}}, "git repository"),
        ("settings/update", {"settings": {"git_history": True}}, "git repository"),
        ("settings/update", {"settings": {"file_roots": ["esphom"]}}, "esphom"),
        ("settings/update", {"settings": {"file_roots": ["scenes.yaml"]}}, "no folder"),
        ("rules/save", {"rule": {"decision": "ask", "tools": ["ha_get_log*"]}}, "cannot wait"),
        ("tools/ask", {"tool": "ha_search", "on": True}, "cannot wait"),
        ("rules/save", {"rule": on_lamp | {"tools": ["ha_get_history"]}}, "Hide"),
        ("rules/save", {"rule": on_lamp | {"areas": ["Bathroom"]}}, "one rule for each"),
        ("clients/create", {"name": "Late", "expires": past}, "passed"),
        ("clients/update", {"client_id": client.id, "expires": past, "seen": {}}, "passed"),
    ):
        assert word in (await refused(home, command, **fields)).message


async def test_a_double_click_makes_one_client_and_one_secret(home):
    async def twice(command, **fields):
        first, second = await asyncio.gather(*(ws(home, command, **fields) for _ in range(2)))
        assert first == second == await ws(home, command, **fields)
        return first

    made = await twice("clients/create", name="Once", auth="key", once="a")
    own = {"client_id": made["client_id"]}
    await ws(home, "clients/update", **own, compact=True)
    # The form was opened before that, and its other edits are saved with the new secret.
    form = {"name": "Twice", "compact": False, "seen": {"name": "Once", "compact": False}}
    rotated = await twice("clients/rotate", **own, **form, once="b")
    assert (await ping(home, rotated["key"]), await ping(home, made["key"])) == (200, 401)
    refusal = (await ws(home, "requests/list"))[0]
    assert (refusal["status"], refusal["client"]) == (401, "Twice")
    listed = [it for it in await ws(home, "clients/list") if it["auth"] == "key"]
    assert [(it["name"], it["compact"]) for it in listed] == [("Twice", True)]
    stale = await refused(home, "clients/update", **own, name="Thrice", seen={"name": "Once"})
    assert stale.code == "conflict"
    await twice("clients/revoke", **own, once="c")


async def test_a_lan_port_that_cannot_be_opened_changes_nothing(home):
    key, port = (await ws(home, "clients/create", name="LAN", auth="key"))["key"], free_port()
    await settings(home, lan_enabled=True, lan_host="127.0.0.1", lan_port=port)
    with socket.create_server(("127.0.0.1", 0)) as taken, socket.create_server(("127.0.0.2", port)):
        for change in ({"lan_port": taken.getsockname()[1]}, {"lan_host": "127.0.0.2"}):
            error = await refused(home, "settings/update", settings=change | {"read_only": True})
            assert "already in use" in error.message
            assert await ping(home, key, f"http://127.0.0.1:{port}") == 200
    await settings(home, lan_host="127.0.0.2")
    assert await ping(home, key, f"http://127.0.0.2:{port}") == 200
    await settings(home, lan_enabled=False)
