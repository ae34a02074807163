"""The owner's limits follow entities, areas, clients and phones through every kind of rename."""

import json

import pytest

from custom_components.mcp_steward.features.search.tool import TOOL as SEARCH
from custom_components.mcp_steward.helpers.thread_bridge import run_on
from homeassistant.helpers import area_registry as ar, entity_registry as er
from tests.api.test_push import APPS, register
from tests.changes.test_approvals import fate
from tests.harness import boot
from tests.small_homes import settings, text

LOCK = "lock.front_door"


@pytest.fixture
async def home(shared_house):
    await settings(shared_house, rules=[], protected={}, visibility={})
    return shared_house


def rename(house, old, new):
    er.async_get(house.hass).async_update_entity(old, new_entity_id=new)
    return new


async def stored(house):
    return await house.ws("mcp_steward/settings/get")


async def is_hidden(client, entity_id):
    found = await text(client, "ha_search", domain=entity_id.partition(".")[0], limit=100)
    state = json.loads(await text(client, "ha_get_state", entity_id=entity_id))
    assert (entity_id in found) == ("code" not in state)
    return entity_id not in found


async def switching(client, entity_id):
    return await fate(client, service="switch.turn_on", target=entity_id)


async def limited_switches(house, word):
    """Put one switch under each sort of limit. Returns a client, and the switches."""
    names = ("protected", "hidden", "unseen", "denied", "wild")
    ids = [(await house.add("switch", f"{word} {it}")).entity_id for it in names]
    await settings(
        house,
        protected={"entities": [ids[0]]},
        visibility={"hide": {"entities": [ids[1], f"switch.{word}_w*"]}},
        rules=[{"decision": "deny", "entities": [ids[3]]}],
    )
    return await house.client(visibility={"hide": {"entities": [ids[2]]}}), ids


async def check_limits(client, ids):
    protected, hidden, unseen, denied, wild = ids
    assert [await is_hidden(client, it) for it in (hidden, unseen, wild)] == [True] * 3
    assert [await switching(client, it) for it in (protected, denied)] == ["ask", "deny"]


async def test_a_rename_in_home_assistant(home):
    client, ids = await limited_switches(home, "ui")
    await check_limits(client, ids)
    renamed = [rename(home, it, f"switch.new_{n}") for n, it in enumerate(ids)]
    await check_limits(client, renamed)
    assert (await stored(home))["protected"]["entities"] == [renamed[0]]

    # Another entity that takes an old id inherits nothing.
    for old in ids[:2]:
        other = (await home.add("switch", f"After {old[7:]}")).entity_id
        rename(home, other, old)
        await home.hass.async_block_till_done()
        assert await switching(client, old) == "allow"
    rename(home, renamed[-1], ids[-1])
    assert (await stored(home))["visibility"]["hide"]["entities"] == [renamed[1], "switch.ui_w*"]


async def test_renames_while_the_integration_is_unloaded(home):
    client, ids = await limited_switches(home, "off")
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    # Each gets the id of the next, so no id at all is new.
    parked = [rename(home, it, f"{it}_parked") for it in ids[:4]]
    await home.hass.async_block_till_done()
    turned = [rename(home, it, ids[(n + 1) % 4]) for n, it in enumerate(parked)]
    wild = rename(home, ids[4], "switch.tame")
    await home.hass.config_entries.async_setup(home.entry.entry_id)
    await home.hass.async_block_till_done()
    await check_limits(client, [*turned, wild])


async def test_a_rename_while_home_assistant_is_stopped(house):
    client, ids = await limited_switches(house, "cold")
    await house.stop()
    registry = house.config_dir / ".storage/core.entity_registry"
    registry.write_text(registry.read_text().replace('"switch.cold_', '"switch.warm_'))
    await house.start()
    renamed = [it.replace("cold", "warm") for it in ids]
    await check_limits(await house.connect(client.url), renamed)


async def test_ha_refactor_and_its_undo(home):
    client, ids = await limited_switches(home, "tool")
    builder, before = await home.client(), await stored(home)

    async def approved(tool, **arguments):
        reply = await builder.call(tool, **arguments)
        if reply["status"] == "pending_approval":
            reply = await home.ws(
                "mcp_steward/changes/decide", change_id=reply["change_id"], approve=True
            )
        assert reply["status"] == "applied"

    for n in (0, 2):
        await approved("ha_refactor", old=ids[n], new=f"switch.moved_{n}")
    await check_limits(client, ["switch.moved_0", ids[1], "switch.moved_2", *ids[3:]])
    for _ in range(2):
        await approved("ha_undo")
    await check_limits(client, ids)
    assert await stored(home) == before


async def test_a_read_that_a_rename_overtakes_shows_nothing_of_it(home, monkeypatch):
    old = (await home.add("switch", "Overtaken")).entity_id
    client = await home.client(visibility={"hide": {"entities": [old]}})
    pending, run = [old], SEARCH.run

    async def run_after_a_rename(call):
        if pending:
            await run_on(home.hass.loop, renamed(pending.pop()))
            await call.scope.registries.refresh()
        return await run(call)

    async def renamed(entity_id):
        rename(home, entity_id, "switch.ahead")

    monkeypatch.setitem(vars(SEARCH), "run", run_after_a_rename)
    assert "Overtaken" not in await text(client, "ha_search", domain="switch", limit=100)
    assert not pending


async def test_a_cover_that_only_its_id_protected(home):
    client = await home.client()
    gate = (await home.add("cover", "Side gate", device_class="shutter")).entity_id
    assert await fate(client, service="cover.open_cover", target=gate) == "ask"
    new = rename(home, gate, "cover.side")
    await home.hass.async_block_till_done()
    assert await fate(client, service="cover.open_cover", target=new) == "ask"
    rename(home, new, gate)
    assert (await stored(home))["protected"]["entities"] == []


async def test_always_allow_stays_with_its_lock(home):
    client, other = await home.client(), (await home.add("lock", "Shed")).entity_id
    waiting = await client.call("ha_call_service", service="lock.unlock", target=LOCK)
    await home.ws(
        "mcp_steward/changes/decide", change_id=waiting["change_id"], approve=True, always=True
    )
    new = rename(home, LOCK, "lock.entrance")
    await home.hass.async_block_till_done()
    rename(home, other, LOCK)
    await home.hass.async_block_till_done()
    assert await fate(client, service="lock.unlock", target=new) == "allow"
    assert await fate(client, service="lock.unlock", target=LOCK) == "ask"


async def test_a_renamed_client_and_area_keep_their_rule(home):
    client, lamp = await home.client(name="Tablet"), "light.kitchen_lamp"
    await settings(home, rules=[{"decision": "deny", "clients": ["Tablet"], "areas": ["Kitchen"]}])
    await home.ws("mcp_steward/clients/update", client_id=client.id, name="Kids' tablet")
    ar.async_get(home.hass).async_update("kitchen", name="Galley")
    namesake = await home.client(name="Tablet")
    assert await fate(client, service="light.turn_on", target=lamp) == "deny"
    assert await fate(namesake, service="light.turn_on", target=lamp) == "allow"


async def test_a_phone_that_is_renamed_in_its_app(tmp_path):
    async with boot(tmp_path, components=["mobile_app"], frontend=True) as house:
        name = next(iter(APPS))
        await settings(house, phones=[await register(house, name, f"{house.url}/unused")])
        [entry] = house.hass.config_entries.async_entries("mobile_app")
        kept = {key: entry.data[key] for key in ("app_version", "manufacturer", "model")}
        update = {"type": "update_registration", "data": kept | {"device_name": "Sam's phone"}}
        async with house.http.post(
            f"{house.url}/api/webhook/{entry.data['webhook_id']}", json=update
        ) as response:
            assert response.status == 200
        [phone] = (await stored(house))["phones"]
        assert "sam" in phone
        assert house.hass.services.has_service("notify", phone)


async def test_names_that_the_first_release_stored_are_tied_when_it_opens(house):
    client, lamp = await house.client(name="Tablet"), "light.kitchen_lamp"
    await house.hass.config_entries.async_unload(house.entry.entry_id)
    file = json.loads((path := house.config_dir / ".storage/mcp_steward").read_text())
    del file["data"]["bindings"]
    file["data"]["settings"]["rules"] = [
        {"decision": "deny", "clients": ["Tablet", house.user.name], "entities": [lamp]},
        {"decision": "deny", "areas": ["Bath room"]},
    ]
    path.write_text(json.dumps(file))
    await house.hass.config_entries.async_setup(house.entry.entry_id)
    await house.ws("mcp_steward/clients/update", client_id=client.id, name="Other")
    new = rename(house, lamp, "light.counter")
    assert await fate(client, service="light.turn_on", target=new) == "deny"
    assert (await stored(house))["rules"][0]["clients"] == [client.id, f"user:{house.user.id}"]
    assert [it["id"] for it in (await house.ws("mcp_steward/names/used"))["unmatched"]] == [
        "Bath room"
    ]
