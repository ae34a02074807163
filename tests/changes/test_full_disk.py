"""A disk that takes no more, and files that may not be written."""

import asyncio
import errno
from pathlib import Path
from unittest.mock import patch

import pytest

from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry as ar
from tests.breaking import (
    RENAME,
    ask_to_unlock,
    decide,
    full_disk,
    lock_journal,
    on_server,
    post,
    repair,
    save,
    status_of,
    toggle,
)
from tests.harness import CommandError


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
async def test_a_file_that_cannot_be_written_stays_whole(shared_house, code):
    client, path = await shared_house.client(), shared_house.config_dir / "automations.yaml"
    before = path.read_bytes()
    with full_disk(code):
        error = await client.fail("ha_set", **RENAME)
        await toggle(shared_house, client)
    assert "automations.yaml cannot be written" in error["error"]
    assert "Nothing was changed" in error["error"]
    assert path.read_bytes() == before
    assert not list(path.parent.glob(".steward-*"))


async def test_a_read_only_file_is_left_alone(shared_house):
    client, path = await shared_house.client(), shared_house.config_dir / "automations.yaml"
    before = path.read_bytes()
    path.chmod(0o444)
    assert "read-only" in (await client.fail("ha_set", **RENAME))["error"]
    path.chmod(0o644)
    assert path.read_bytes() == before


async def test_a_registry_that_was_not_saved_is_not_applied(shared_house):
    shared_house.expect_error("Error writing config|Saving file failed")
    client = await shared_house.client()
    with full_disk():
        error = await client.fail("ha_set", kind="area", id="kitchen", config={"name": "Galley"})
    assert "No space left" in error["error"]
    assert ar.async_get(shared_house.hass).async_get_area("kitchen").name == "Kitchen"


async def test_without_the_journal_lights_switch_and_edits_are_refused(house):
    client, path = await house.client(), house.config_dir / "automations.yaml"
    before, waiting = path.read_bytes(), await ask_to_unlock(client)
    await lock_journal(house, locked=True)

    await toggle(house, client, on_record=False)
    listed = (await client.call("ha_get_changes"))["changes"]
    assert [it["change_id"] for it in listed] == [waiting["change_id"]]
    assert "journal cannot be written" in (await client.fail("ha_set", **RENAME))["error"]
    assert path.read_bytes() == before
    with pytest.raises(CommandError, match="timeline cannot be saved"):
        await decide(house, waiting)
    assert not [it for it in house.calls if it[1] == "unlock"]
    assert await house.ws("mcp_steward/clients/list")
    await save(house)
    assert repair(house, "journal_unwritable")

    await lock_journal(house, locked=False)
    await save(house)
    assert repair(house, "journal_unwritable") is None
    assert (await decide(house, waiting))["status"] == "applied"
    recorded = await toggle(house, client)
    await house.hass.config_entries.async_reload(house.entry.entry_id)
    assert await status_of(client, recorded) == "applied"


async def test_a_denial_that_the_disk_refused_is_written_later(house):
    client = await house.client()
    waiting = await ask_to_unlock(client)
    await lock_journal(house, locked=True)
    await decide(house, waiting, approve=False)
    await lock_journal(house, locked=False)
    await house.hass.config_entries.async_reload(house.entry.entry_id)
    assert await status_of(client, waiting) == "denied"


@pytest.mark.parametrize("mended", [True, False])
async def test_an_edit_whose_outcome_is_not_on_record_says_so(house, mended):
    client, path = await house.client(), house.config_dir / "automations.yaml"

    def fill_up_meanwhile(app):
        commit = app.context.sources.commit

        def filling(change):
            commit(change)
            loop.call_soon_threadsafe(app.database.sql.execute, "PRAGMA query_only = ON")

        loop = asyncio.get_running_loop()
        app.context.sources.commit = filling

    await on_server(house, fill_up_meanwhile)
    reply = await client.call("ha_set", **RENAME)
    assert reply["status"] == "applied"
    assert "taken back" in reply["warning"]
    await lock_journal(house, locked=not mended)
    await house.hass.config_entries.async_reload(house.entry.entry_id)
    settled = await client.call("ha_get_changes", change_id=reply["change_id"], wait=10)
    assert settled["status"] == ("applied" if mended else "failed")
    assert ("Renamed" in path.read_text()) == mended


async def test_it_starts_though_the_journal_cannot_be_opened(house):
    client, entries = await house.client(), house.hass.config_entries
    earlier = await toggle(house, client)
    with patch.object(Path, "touch", side_effect=OSError(errno.EROFS, "Read-only file system")):
        await entries.async_reload(house.entry.entry_id)
        await toggle(house, client, on_record=False)
    assert "Read-only file system" in (await client.fail("ha_set", **RENAME))["error"]
    await save(house)
    assert repair(house, "journal_unwritable")

    await entries.async_reload(house.entry.entry_id)
    assert await status_of(client, earlier) == "applied"
    await save(house)
    assert repair(house, "journal_unwritable") is repair(house, "journal_lost") is None


async def test_settings_that_were_not_saved_are_not_reported_as_done(house):
    house.expect_error("Error writing config|Saving file failed")
    revoked, kept = await house.client(), await house.client()
    rules = {"rules": [{"decision": "deny", "areas": ["kitchen"]}]}
    with full_disk():
        with pytest.raises(CommandError, match=r"Not saved.*No space left"):
            await house.ws("mcp_steward/clients/revoke", client_id=revoked.id)
        with pytest.raises(CommandError, match="Not saved"):
            await house.ws("mcp_steward/settings/update", settings=rules)
        with pytest.raises(CommandError, match="No client was made"):
            await house.client(name="Never")
        options = house.hass.config_entries.options
        form = await options.async_init(house.entry.entry_id)
        assert (await options.async_configure(form["flow_id"], {}))["reason"] == "not_saved"
        assert (await post(house, revoked.url, "ha_get_overview"))[0] == 401
        await toggle(house, kept)
        with pytest.raises(HomeAssistantError, match="Not saved"):
            await house.hass.services.async_call(
                "switch", "turn_on", {"entity_id": "switch.mcp_steward_read_only"}, blocking=True
            )
        assert repair(house, "settings_unsaved")

    await house.restart()
    assert (await post(house, revoked.url, "ha_get_overview"))[0] == 401
    assert (await house.ws("mcp_steward/settings/get"))["rules"]
    assert "Never" not in [it["name"] for it in await house.ws("mcp_steward/clients/list")]
    assert repair(house, "settings_unsaved") is None
