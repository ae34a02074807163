"""Starting, restarting and being backed up. `tests/config_entry` has reloading and removal."""

import pytest

from custom_components.mcp_steward import backup
from custom_components.mcp_steward.api import panel
from custom_components.mcp_steward.api.webhook import async_get_webhooks

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


async def ping(house, url):
    async with house.http.post(url, json=PING) as response:
        return response.status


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
