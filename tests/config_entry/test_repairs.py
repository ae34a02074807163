"""What keeps the integration from working is a Repair, which goes when its cause does."""

from contextlib import closing
from pathlib import Path
import socket
import sqlite3

from custom_components.mcp_steward.const import DOMAIN
from scripts.house.folder import free_port
from tests.harness import until
from tests.harness.watchdog import watchdog


async def test_a_repair_names_why_it_cannot_start(hass, entry, steward, issue_registry):
    def mark_journal(version):
        with closing(sqlite3.connect(hass.config.path(".storage/mcp_steward.db"))) as database:
            (was,) = database.execute("PRAGMA user_version").fetchone()
            database.execute(f"PRAGMA user_version = {version}")
        return was

    watchdog.expected.append("could not start")
    client = await steward.client()
    await hass.config_entries.async_unload(entry.entry_id)
    version = mark_journal(99)
    await hass.config_entries.async_setup(entry.entry_id)
    assert await steward.ping(client) == 503
    await until(lambda: issue_registry.async_get_issue(DOMAIN, "cannot_start"))
    repair = issue_registry.async_get_issue(DOMAIN, "cannot_start")
    assert "newer release" in repair.translation_placeholders["cause"]
    assert hass.states.get("sensor.mcp_steward_waiting_approvals").state == "unavailable"

    mark_journal(version)
    await hass.config_entries.async_reload(entry.entry_id)
    assert await steward.ping(client) == 200
    await until(lambda: not issue_registry.async_get_issue(DOMAIN, "cannot_start"))


async def test_a_lan_port_that_is_taken_by_the_next_start_is_a_repair(
    hass, entry, steward, issue_registry
):
    client = await steward.client()
    lan = {"lan_enabled": True, "lan_host": "127.0.0.1", "lan_port": free_port()}
    await steward.ws("settings/update", settings=lan)
    await hass.config_entries.async_unload(entry.entry_id)
    with socket.create_server(("127.0.0.1", lan["lan_port"])):
        await hass.config_entries.async_setup(entry.entry_id)
        await until(lambda: issue_registry.async_get_issue(DOMAIN, "lan_port"))
    repair = issue_registry.async_get_issue(DOMAIN, "lan_port")
    assert "in use" in repair.translation_placeholders["cause"]
    assert await steward.ping(client) == 200

    await steward.ws("settings/update", settings={"lan_enabled": False})
    assert not issue_registry.async_get_issue(DOMAIN, "lan_port")


async def test_lost_settings_do_not_mean_allow(hass, entry, steward, issue_registry):
    watchdog.expected.append("mcp_steward")
    await hass.config_entries.async_unload(entry.entry_id)
    path = Path(hass.config.path(".storage/mcp_steward"))
    await hass.async_add_executor_job(path.write_text, "{ broken")
    await hass.config_entries.async_setup(entry.entry_id)
    settings = await steward.ws("settings/get")
    assert (settings["read_only"], settings["llm_api"]) == (True, False)
    assert issue_registry.async_get_issue(DOMAIN, "settings_lost")
