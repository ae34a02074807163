"""What the owner can find out from the timeline."""

import asyncio
from contextlib import closing
import json
import sqlite3
import time

import pytest

from tests.editing import approve
from tests.harness import boot

UNLOCK = {"service": "lock.unlock", "target": "lock.front_door"}
DAY = 86400


def age(folder, change_ids):
    """Make changes a day old, and strip them to what 1.0.0 stored."""
    with closing(sqlite3.connect(folder / ".storage/mcp_steward.db", autocommit=True)) as sql:
        for change_id in change_ids:
            (body,) = sql.execute("SELECT body FROM changes WHERE id = ?", [change_id]).fetchone()
            row = json.loads(body)
            del row["story"]
            row["at"] -= DAY
            update = "UPDATE changes SET at = ?, body = ? WHERE id = ?"
            sql.execute(update, [row["at"], json.dumps(row).encode(), change_id])


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("home")) as house:
        client = await house.client(name="Claude")
        edit = {"kind": "automation", "id": "leak_warning"}
        old = [
            await approve(house, await client.call("ha_call_service", **UNLOCK)),
            await client.call("ha_set", **edit, config={"description": "Yesterday"}),
        ]
        await client.call("ha_call_service", service="light.turn_on", target="light.porch_light")
        await client.call("ha_set", **edit, config={"description": "Tränen"})
        await client.call("ha_undo")
        rule = {"decision": "allow", "name": "Plumber", "services": ["lock.unlock"]}
        await house.ws("mcp_steward/settings/update", settings={"rules": [rule]})
        await client.call("ha_call_service", **UNLOCK)
        await house.hass.config_entries.async_unload(house.entry.entry_id)
        await asyncio.to_thread(age, house.config_dir, [it["change_id"] for it in old])
        await house.hass.config_entries.async_setup(house.entry.entry_id)
        yield house


async def rows(house, **filters):
    return await house.ws("mcp_steward/changes/list", **filters)


async def titles(house, **filters):
    return [it["title"] for it in await rows(house, **filters)]


async def test_a_row_says_who_approved_or_which_rule_allowed(home):
    today, yesterday = await rows(home, text="front door")
    assert today["title"] == yesterday["title"] == "Unlock Front Door"
    assert (today["allowed_by"], today.get("decided_by")) == (["Plumber"], None)
    assert (yesterday.get("allowed_by"), yesterday["decided_by"]) == (None, home.admin.name)
    assert await rows(home, text="plumber") == [today]
    assert "allowed_by" not in (await rows(home, text="porch"))[0]


async def test_yesterday_shows_in_names_though_an_earlier_release_stored_it(home):
    yesterday = {"since": time.time() - 1.5 * DAY, "until": time.time() - 0.5 * DAY}
    assert await titles(home, **yesterday) == [
        "Change the automation “Warn of a leak”",
        "Unlock Front Door",
    ]
    (row,) = await rows(home, **yesterday, text="entriegeln", language="de")
    assert row["title"] == "Front Door entriegeln"
    change = await home.ws("mcp_steward/changes/get", change_id=row["change_id"])
    assert change["reaches"] == [{"how": "does", "text": "Unlock Front Door", "why": "A lock"}]
    assert await home.ws("mcp_steward/calls/list", **yesterday) == []


async def test_it_is_searched_by_the_words_that_are_shown(home):
    assert len(await rows(home, text="DEVERROUILLER door", language="fr")) == 2
    assert await rows(home, text="déverrouiller") == []
    assert len(await rows(home, text="leak tranen")) == 2
    assert len(await rows(home, text="lock.front_door")) == 2
    calls = await home.ws("mcp_steward/calls/list", text="rückgängig", language="de")
    assert [it["tool"] for it in calls] == ["ha_undo"]


async def test_edits_and_undone_changes_can_be_picked_out(home):
    undo, undone, standing = await rows(home, edits_only=True)
    assert await rows(home, status="undone") == [undone]
    assert await rows(home, status="applied", edits_only=True) == [undo, standing]
    assert await rows(home, edits_only=True, offset=1, limit=1) == [undone]
    assert undone["undone_by"] == undo["change_id"]
