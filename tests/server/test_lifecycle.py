"""Setting up, reloading, failing to start and being removed."""

import asyncio
import socket
import sqlite3
import threading

import psutil
import pytest

from custom_components.mcp_steward import backup
from custom_components.mcp_steward.api import panel
from custom_components.mcp_steward.api.webhook import async_get_webhooks
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import llm
from scripts.house.folder import free_port
from tests.breaking import repair
from tests.harness import until

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


async def ping(house, url):
    async with house.http.post(url, json=PING) as response:
        return response.status


def footprint(house):
    process = psutil.Process()
    return {
        "threads": sorted(
            it.name for it in threading.enumerate() if not it.name.startswith("SyncWorker")
        ),
        "tasks": [it for it in asyncio.all_tasks() if "mcp_steward" in repr(it)],
        "listeners": {
            key: n
            for key, n in house.hass.bus.async_listeners().items()
            if "final_write" not in key
        },
        "ports": sorted(it.laddr.port for it in process.net_connections() if it.status == "LISTEN"),
        "files": [it.path for it in process.open_files() if "mcp_steward.db" in it.path],
        "children": process.children(),
        "apis": [it.id for it in llm.async_get_apis(house.hass)],
    }


async def test_twenty_reloads_leave_nothing_behind(house):
    entries, entry_id = house.hass.config_entries, house.entry.entry_id
    client = await house.client()
    lan = {"lan_enabled": True, "lan_host": "127.0.0.1", "lan_port": free_port()}
    await house.ws("mcp_steward/settings/update", settings=lan)
    waiting = await client.call("ha_call_service", service="lock.unlock", target="all")
    await entries.async_unload(entry_id)
    before = footprint(house)
    assert before["files"] == before["tasks"] == []
    assert "mcp_steward" not in before["threads"]
    assert await ping(house, client.url) == 503

    await entries.async_setup(entry_id)
    for round_number in range(20):
        in_flight = asyncio.create_task(
            client.raw("ha_get_changes", change_id=waiting["change_id"], wait=60)
        )
        if round_number % 4:
            assert await client.call("ha_search", query="lamp")
        if round_number == 19:
            await client.call("ha_eval_template", template="{{ 1 }}")
        assert await entries.async_reload(entry_id)
        if not round_number % 4:
            in_flight.cancel()
        await asyncio.gather(in_flight, return_exceptions=True)
    assert await client.call("ha_get_overview")
    await entries.async_unload(entry_id)
    await house.hass.async_block_till_done()
    assert footprint(house) == before
    assert repair(house, "lan_port") is None
    assert not (house.config_dir / "ip_bans.yaml").exists()


async def test_the_configure_screen_shows_working_urls(house):
    await house.hass.config.async_update(external_url="https://home.example.org")
    await house.client(name="![x](y) <b>")
    options = house.hass.config_entries.options
    form = await options.async_init(house.entry.entry_id)
    text = form["description_placeholders"]["urls"]
    assert "**Assistant** (build)" in text
    assert "External: `https://home.example.org/api/webhook/mcp_" in text
    assert "<b>" not in text
    client = await house.connect(text.split("Local: `")[1].split("`")[0])
    await options.async_configure(form["flow_id"], {"read_only": True})
    assert (await client.fail("ha_call_service", service="light.turn_on", target="all"))[
        "code"
    ] == "denied"


async def test_a_repair_names_why_it_cannot_start(house):
    house.expect_error("could not start")
    client = await house.client()
    await house.hass.config_entries.async_unload(house.entry.entry_id)
    database = sqlite3.connect(house.config_dir / ".storage/mcp_steward.db")
    database.execute("PRAGMA user_version = 99")
    await house.hass.config_entries.async_setup(house.entry.entry_id)
    assert await ping(house, client.url) == 503
    await house.hass.async_block_till_done(wait_background_tasks=False)
    assert "newer release" in repair(house, "cannot_start").translation_placeholders["cause"]
    assert house.hass.states.get("sensor.mcp_steward_waiting_approvals").state == "unavailable"

    database.execute("PRAGMA user_version = 1")
    database.close()
    await house.hass.config_entries.async_reload(house.entry.entry_id)
    assert await ping(house, client.url) == 200
    assert repair(house, "cannot_start") is None


async def test_a_lan_port_that_is_taken_by_the_next_start_is_a_repair(house):
    client, entries = await house.client(), house.hass.config_entries
    lan = {"lan_enabled": True, "lan_host": "127.0.0.1", "lan_port": free_port()}
    await house.ws("mcp_steward/settings/update", settings=lan)
    await entries.async_unload(house.entry.entry_id)
    with socket.create_server(("127.0.0.1", lan["lan_port"])):
        await entries.async_setup(house.entry.entry_id)
        await until(lambda: repair(house, "lan_port"))
    assert "in use" in repair(house, "lan_port").translation_placeholders["cause"]
    assert await ping(house, client.url) == 200


async def test_a_url_says_so_while_the_integration_is_still_being_set_up(house, monkeypatch):
    client, answers, show = await house.client(), [], panel.async_show

    async def slow_step(*arguments):
        answers.append(await ping(house, client.url))
        await show(*arguments)

    monkeypatch.setattr(panel, "async_show", slow_step)
    await house.hass.config_entries.async_unload(house.entry.entry_id)
    # As when Home Assistant starts, it knows none of our webhooks yet.
    async_get_webhooks(house.hass).async_sync(None)
    await house.hass.config_entries.async_setup(house.entry.entry_id)
    assert [*answers, await ping(house, client.url)] == [503, 200]


async def test_lost_settings_do_not_mean_allow(house):
    await house.stop()
    (house.config_dir / ".storage/mcp_steward").write_text("{ broken")
    house.expect_error("mcp_steward")
    await house.start()
    settings = await house.ws("mcp_steward/settings/get")
    assert (settings["read_only"], settings["llm_api"]) == (True, False)
    assert repair(house, "settings_lost")


async def test_stored_files_are_private_and_open_again(house):
    settings = {
        "rules": [
            {"decision": "deny", "areas": ["kitchen"], "argument": {"path": "data.x", "above": 1}}
        ],
        "visibility": {"hide": {"labels": ["security"]}},
        "llm_profiles": {"abc": "build"},
    }
    client = await house.client(visibility={"exposed_only": True}, expires="2999-01-01T00:00")
    saved = await house.ws("mcp_steward/settings/update", settings=settings)
    await client.call("ha_call_service", service="light.turn_on", target="light.porch_light")
    clients, changes = (
        await house.ws("mcp_steward/clients/list"),
        await client.call("ha_get_changes"),
    )
    assert {it.stat().st_mode & 0o777 for it in house.config_dir.glob(".storage/mcp_steward*")} == {
        0o600
    }
    await house.restart()
    assert await house.ws("mcp_steward/settings/get") == saved
    clients[-1]["last_seen"] = pytest.approx(clients[-1]["last_seen"], abs=60)
    assert await house.ws("mcp_steward/clients/list") == clients
    assert await (await house.connect(client.url)).call("ha_get_changes") == changes
    assert (await house.ws("mcp_steward/calls/list"))[-1]["tool"] == "ha_call_service"


async def test_the_journal_holds_still_during_a_backup(house):
    client, path = await house.client(), house.config_dir / ".storage/mcp_steward.db"
    await backup.async_pre_backup(house.hass)
    before = path.read_bytes()
    waiting = await client.call("ha_call_service", service="lock.unlock", target="all")
    await house.ws("mcp_steward/changes/decide", change_id=waiting["change_id"], approve=True)
    assert path.read_bytes() == before
    await backup.async_post_backup(house.hass)


async def test_removal_takes_all_with_it(house):
    entry = house.entry
    await (await house.client()).call("ha_get_overview")
    await house.hass.config_entries.async_remove(entry.entry_id)
    assert entry.state is ConfigEntryState.NOT_LOADED
    assert list(house.config_dir.glob(".storage/mcp_steward*")) == []
    assert not [it for it in await house.hass.auth.async_get_users() if "Steward" in it.name]
    assert not [it for it in house.hass.data["webhook"] if it.startswith("mcp_")]
