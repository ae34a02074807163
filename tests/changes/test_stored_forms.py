"""One bad row, or one bug of ours, costs nothing else that is stored."""

from contextlib import closing
from dataclasses import fields
import json
import sqlite3
import subprocess
import sys
from unittest.mock import patch

import pytest

from custom_components.mcp_steward.changes import rows
from custom_components.mcp_steward.model.caller import Caller
from custom_components.mcp_steward.policy import stored
from tests.breaking import RENAME, repair

from .test_damage import reload_after

READER = (
    "import sqlite3, sys; print(sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchone()[0])"
)


@pytest.mark.parametrize(
    ("cls", "form"), [(rows.Change, rows.CHANGE_FORM), (Caller, rows.CALLER_FORM)]
)
def test_each_field_of_a_change_has_a_stored_key(cls, form):
    assert {it.name for it in fields(cls)} == {name for name, _ in form.values()}


def sql_on(house, statement, *values):
    with closing(
        sqlite3.connect(house.config_dir / ".storage/mcp_steward.db", autocommit=True)
    ) as sql:
        return sql.execute(statement, values).fetchall()


@pytest.mark.parametrize(
    "damage",
    [
        "body = substr(body, 1, 40)",
        "body = json_set(CAST(body AS TEXT), '$.status', 'odd')",
        "body = json_set(CAST(body AS TEXT), '$.version', 99)",
        "body = '[]'",
        "record = substr(record, 1, 40)",
        "record = '{\"edits\": [[1]]}', body = json_set(CAST(body AS TEXT), '$.new', 1)",
    ],
)
async def test_one_bad_row_costs_only_itself(shared_house, damage):
    house, client = shared_house, await shared_house.client()
    good = await client.call("ha_set", **RENAME)
    bad = await client.call("ha_set", kind="scene", id="cooking", config={"name": client.id})
    statement = f"UPDATE changes SET {damage} WHERE id = ?"
    await reload_after(house, lambda: sql_on(house, statement, bad["change_id"]))
    assert not repair(house, "journal_lost")
    assert await house.ws("mcp_steward/changes/list", text="hallway_light_off")
    error = await client.fail("ha_undo", change_id=bad["change_id"])
    assert error["code"] == ("failed" if damage.startswith("record") else "not_found")
    await client.call("ha_undo", change_id=good["change_id"])
    kept = "SELECT id FROM changes UNION SELECT id FROM damaged_changes"
    assert (bad["change_id"],) in sql_on(house, kept)


@pytest.mark.parametrize(
    "place",
    [
        (stored, "Settings"),
        (stored, "STORED_CLIENT"),
        ("homeassistant.helpers.storage.Store.async_load",),
    ],
)
async def test_a_bug_in_loading_the_settings_drops_no_client(shared_house, place):
    house, path = shared_house, shared_house.config_dir / ".storage/mcp_steward"
    house.expect_error("(?s).*Error setting up entry")
    client, entries, entry_id = (
        await house.client(),
        house.hass.config_entries,
        house.entry.entry_id,
    )
    await entries.async_unload(entry_id)
    before = path.read_bytes()
    with (patch.object if len(place) == 2 else patch)(*place, side_effect=TypeError):
        assert not await entries.async_setup(entry_id)
    assert path.read_bytes() == before
    assert await entries.async_reload(entry_id)
    await client.call("ha_get_overview")


async def test_one_damaged_client_costs_only_itself(shared_house):
    house, path = shared_house, shared_house.config_dir / ".storage/mcp_steward"
    good, bad = await house.client(), await house.client()
    content = json.loads(path.read_text())
    content["data"]["clients"][-1]["profile"] = "odd"
    await reload_after(house, lambda: path.write_text(json.dumps(content)))
    assert bad.id not in house.entry.runtime_data.store.clients
    assert (await good.call("ha_set", **RENAME, dry_run=True))["status"] == "dry_run"
    assert [json.loads(it.read_text()) for it in path.parent.glob("mcp_steward.corrupt.*")] == [
        content
    ]


async def test_a_change_is_on_the_disk_after_a_backup_has_dropped_our_locks(shared_house):
    """Closing a file drops a process's locks on it. A reader then took itself for the last user."""
    house, path = shared_house, shared_house.config_dir / ".storage/mcp_steward.db"
    client = await house.client()

    def elsewhere(query):
        command = [sys.executable, "-c", READER, path, query]
        return subprocess.run(command, capture_output=True, check=True, text=True).stdout.strip()

    await client.call("ha_set", **RENAME)
    for file in path.parent.glob("mcp_steward.db*"):
        file.read_bytes()
    elsewhere("SELECT count(*) FROM changes")
    undo = await client.call("ha_undo")
    assert elsewhere("SELECT id FROM changes ORDER BY at DESC") == undo["change_id"]
