"""Waiting changes, and the owner's rules."""

import asyncio
import time

import pytest

from custom_components.mcp_steward.changes import engine
from tests.harness import CommandError, boot

UNLOCK = {"service": "lock.unlock", "target": "lock.front_door"}
UNLOCKED = [("lock.front_door", "unlock")]
LAMP = {"service": "light.turn_on", "target": "light.kitchen_lamp"}
SCRIPT = "door: {sequence: [{action: lock.unlock, entity_id: lock.front_door}%s]}"


async def ask(client, **arguments):
    reply = await client.call("ha_call_service", **(arguments or UNLOCK))
    assert reply["status"] == "pending_approval", reply
    return reply["change_id"]


async def decide(house, change_id, *, approve=True, **more):
    return await house.ws(
        "mcp_steward/changes/decide", change_id=change_id, approve=approve, **more
    )


async def configure(house, **settings):
    await house.ws("mcp_steward/settings/update", settings=settings)


async def fate(client, **arguments):
    result = await client.raw("ha_call_service", dry_run=True, **arguments)
    text = result.content[0].text
    assert not result.is_error or '"denied"' in text, text
    return "deny" if result.is_error else "ask" if "needs_approval" in text else "allow"


async def test_the_client_learns_the_outcome(house):
    client = await house.client()
    change_id = await ask(client, **UNLOCK, reason="Plumber is here")
    assert await ask(client) == change_id
    (shown,) = await house.ws("mcp_steward/changes/waiting")
    assert shown["reason"] == "Plumber is here"
    waiting = asyncio.create_task(client.call("ha_get_changes", change_id=change_id, wait=30))
    await decide(house, change_id)
    assert (await waiting)["entities"] == {"unlocked": ["lock.front_door"]}


async def test_simultaneous_approvals_act_once(house):
    change_id = await ask(await house.client())
    results = await asyncio.gather(
        *(decide(house, change_id) for _ in range(8)), return_exceptions=True
    )
    assert sum(isinstance(it, dict) for it in results) == 1
    assert house.calls == UNLOCKED


async def test_a_denial_is_final(house):
    client = await house.client()
    change_id = await ask(client)
    await decide(house, change_id, approve=False)
    with pytest.raises(CommandError):
        await decide(house, change_id)
    assert (await client.call("ha_get_changes", change_id=change_id))["status"] == "denied"
    assert house.calls == []


async def test_nothing_but_an_admin_is_consent(house):
    client = await house.client()
    change_id = await ask(client)
    with pytest.raises(CommandError) as refused:
        await decide(house, change_id, user=house.user)
    assert refused.value.code == "unauthorized"
    error = await client.fail("ha_call_service", **UNLOCK, confirm=True)
    assert "Unknown argument confirm" in error["error"]
    assert house.calls == []


async def test_it_survives_a_restart(house):
    change_id = await ask(await house.client())
    await house.restart()
    assert (await decide(house, change_id))["status"] == "applied"
    assert house.calls == UNLOCKED


async def test_it_expires(house, monkeypatch):
    monkeypatch.setattr(engine, "CALL_SECONDS", 0)
    client = await house.client()
    change_id = await ask(client)
    with pytest.raises(CommandError, match="expired"):
        await decide(house, change_id)
    assert house.calls == []


@pytest.mark.parametrize("meanwhile", ["new lock", "revoked", "demoted", "rule"])
async def test_it_is_void_when_things_have_changed(house, meanwhile):
    client = await house.client()
    change_id = await ask(client, service="lock.unlock", target={"area_id": "hallway"})
    match meanwhile:
        case "new lock":
            await house.add("lock", "Safe", area="hallway")
        case "revoked":
            await house.ws("mcp_steward/clients/revoke", client_id=client.id)
        case "demoted":
            await house.ws("mcp_steward/clients/update", client_id=client.id, profile="read")
        case "rule":
            await configure(house, rules=[{"decision": "deny", "services": "lock.*"}])
    assert (await decide(house, change_id))["status"] == "void"
    assert house.calls == []


async def test_always_allow_is_bound_to_the_script_body(tmp_path):
    async with boot(tmp_path, files={"scripts.yaml": SCRIPT % ""}) as house:
        client, other = await house.client(), await house.client()
        await decide(house, await ask(client, service="script.door"), always=True)
        assert await fate(client, service="script.door") == "allow"
        assert await fate(client, **UNLOCK) == await fate(other, service="script.door") == "ask"
        (house.config_dir / "scripts.yaml").write_text(SCRIPT % ", {delay: 0}")
        await house.hass.services.async_call("script", "reload", blocking=True)
        assert await fate(client, service="script.door") == "ask"


@pytest.mark.parametrize("decision", ["ask", "deny"])
async def test_always_allow_can_be_edited_into_another_decision(house, decision):
    client = await house.client()
    await decide(house, await ask(client), always=True)
    [rule] = (await house.ws("mcp_steward/settings/get"))["rules"]
    await configure(house, rules=[rule | {"decision": decision}])
    assert await fate(client, **UNLOCK) == decision
    assert await fate(client, **LAMP) == "allow"


async def test_settings_that_could_not_be_used_or_read_back_are_refused(house):
    before = await house.ws("mcp_steward/settings/get")
    rules = [{"argument": {"path": "data.a", "above": it}} for it in ("nan", "inf")]
    rules += [{"until": it} for it in (True, 1e300, "9999-12-31T23:59-12:00")]
    hosts = ("a..b", "a" * 64, "a\0", "http://a")
    for settings in (
        *({"rules": [{"decision": "deny"} | it]} for it in rules),
        *({"lan_host": it} for it in hosts),
    ):
        with pytest.raises(CommandError) as refusal:
            await configure(house, **settings)
        assert refusal.value.code == "invalid_format"
    assert await house.ws("mcp_steward/settings/get") == before


async def test_only_so_many_wait(house):
    client = await house.client()
    garage = {"service": "cover.set_cover_position", "target": "cover.garage_door"}
    for position in range(50):
        await ask(client, **garage, data={"position": position})
    assert (await client.fail("ha_call_service", **UNLOCK))["code"] == "limit"


@pytest.mark.parametrize(
    ("rule", "lamp", "unlock"),
    [
        ({"decision": "allow", "entities": "lock.front_door"}, "allow", "allow"),
        ({"decision": "allow", "entities": "lock.*", "until": time.time() - 1}, "allow", "ask"),
        (
            {"decision": "allow", "labels": "security", "until": "2999-01-01T00:00"},
            "allow",
            "allow",
        ),
        ({"decision": "allow", "labels": "security", "areas": "garage"}, "allow", "ask"),
        ({"decision": "ask", "areas": "kitchen"}, "ask", "ask"),
        ({"decision": "deny", "services": "light.*"}, "deny", "ask"),
        ({"decision": "deny", "tools": "ha_call_service", "clients": "Ruled"}, "deny", "deny"),
        ({"decision": "deny", "clients": "Another"}, "allow", "ask"),
        (
            {"decision": "deny", "argument": {"path": "data.brightness", "above": 100}},
            "deny",
            "ask",
        ),
        (
            {"decision": "deny", "argument": {"path": "data.brightness", "below": 100}},
            "allow",
            "ask",
        ),
        (
            {"decision": "deny", "argument": {"path": "service", "contains": "unlock"}},
            "allow",
            "deny",
        ),
    ],
)
async def test_rules(shared_house, rule, lamp, unlock):
    await configure(shared_house, rules=[rule])
    client = await shared_house.client(name="Ruled")
    assert await fate(client, **LAMP, data={"brightness": 200}) == lamp
    assert await fate(client, **UNLOCK) == unlock


async def test_a_denial_holds_through_a_script(tmp_path):
    scripts = """
    fires: {sequence: [{event: ring}]}
    writes: {sequence: [{action: camera.snapshot, entity_id: camera.driveway, data: {filename: x}}]}
    picks: {sequence: [{action: light.turn_on, target: {entity_id: "{{ x }}"}}]}
    """
    async with boot(tmp_path, files={"scripts.yaml": scripts}) as house:
        client = await house.client(cameras=True)
        services = ("script.fires", "script.writes", "script.picks")
        assert [await fate(client, service=it) for it in services] == ["allow"] * 3
        rules = [
            {"decision": "deny", "kinds": ["event", "file"]},
            {"decision": "deny", "areas": "kitchen"},
        ]
        await configure(house, rules=rules)
        assert [await fate(client, service=it) for it in services] == ["deny"] * 3


async def test_switches(house):
    client = await house.client()
    snapshot = {"service": "camera.record", "target": "camera.driveway", "data": {"filename": "x"}}
    assert await fate(client, **snapshot) == "deny"
    assert await fate(client, service="homeassistant.restart") == "ask"
    await configure(house, protected={"entities": ["light.kitchen_*"]})
    assert await fate(client, **LAMP) == "ask"
    await configure(house, protected={}, ask_always=True)
    assert await fate(client, **LAMP) == "ask"
    await configure(house, read_only=True)
    assert await fate(client, **LAMP) == "deny"


async def test_no_rule_opens_our_own_entry(house):
    await configure(house, rules=[{"decision": "allow"}])
    client = await house.client()
    data = {"entry_id": house.entry.entry_id}
    assert await fate(client, service="homeassistant.reload_config_entry", data=data) == "deny"


async def test_a_rule_can_deny_a_read(house):
    await configure(house, rules=[{"decision": "deny", "tools": "ha_search"}])
    client = await house.client()
    assert (await client.fail("ha_search", query="lamp"))["code"] == "denied"
    assert await client.call("ha_get_overview")
