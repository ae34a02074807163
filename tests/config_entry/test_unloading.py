"""Reloading, unloading and removing the entry."""

import asyncio
import threading

import psutil

from custom_components.mcp_steward.const import DOMAIN
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import llm
from scripts.house.folder import free_port


def footprint(hass):
    process = psutil.Process()
    return {
        "threads": sorted(
            it.name for it in threading.enumerate() if not it.name.startswith("SyncWorker")
        ),
        "tasks": [it for it in asyncio.all_tasks() if "mcp_steward" in repr(it)],
        "listeners": {
            key: n for key, n in hass.bus.async_listeners().items() if "final_write" not in key
        },
        "ports": sorted(it.laddr.port for it in process.net_connections() if it.status == "LISTEN"),
        "files": [it.path for it in process.open_files() if "mcp_steward.db" in it.path],
        "children": process.children(),
        "apis": [it.id for it in llm.async_get_apis(hass)],
    }


async def test_twenty_reloads_leave_nothing_behind(hass, entry, steward, issue_registry, tmp_path):
    entries, entry_id = hass.config_entries, entry.entry_id
    client = await steward.client()
    lan = {"lan_enabled": True, "lan_host": "127.0.0.1", "lan_port": free_port()}
    await steward.ws("settings/update", settings=lan)
    waiting = await client.call("ha_call_service", service="lock.unlock", target="all")
    await entries.async_unload(entry_id)
    before = footprint(hass)
    assert before["files"] == before["tasks"] == []
    assert "mcp_steward" not in before["threads"]
    assert await steward.ping(client) == 503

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
    await hass.async_block_till_done()
    assert footprint(hass) == before
    assert issue_registry.async_get_issue(DOMAIN, "lan_port") is None
    assert not (tmp_path / "ip_bans.yaml").exists()


async def test_removal_takes_all_with_it(hass, entry, steward, tmp_path):
    await (await steward.client()).call("ha_get_overview")
    await hass.config_entries.async_remove(entry.entry_id)
    assert entry.state is ConfigEntryState.NOT_LOADED
    assert list(tmp_path.glob(".storage/mcp_steward*")) == []
    assert not [it for it in await hass.auth.async_get_users() if "Steward" in it.name]
    assert not [it for it in hass.data["webhook"] if it.startswith("mcp_")]
