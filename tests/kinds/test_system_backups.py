"""Real local backups."""

import asyncio

import pytest

from custom_components.mcp_steward.changes import engine
from homeassistant.components.backup import BackupAgent, async_get_manager
from tests.editing import approve
from tests.harness import boot

from .specimens.system import BACKUPS, backup_files, make_backup

KEY = "ABCD-EFGH-IJKL-MNOP"
CREATE = {"kind": "backup", "operation": "create"}


@pytest.fixture
async def home(tmp_path):
    async with boot(tmp_path, **BACKUPS) as house:
        yield house


async def test_a_backup_is_created_listed_and_deleted(home):
    client = await home.client()
    automatic = await make_backup(home, "Nightly", with_automatic_settings=True)
    old = await client.call("ha_operate", **CREATE, data={"name": "Old"})
    await home.ws("backup/config/update", create_backup={"password": KEY})
    new = await client.call("ha_operate", **CREATE, data={"name": "New"})
    assert (new["status"], old["encrypted"], new["encrypted"]) == ("applied", False, True)
    listed = await client.call("ha_list", kind="backup")
    assert [it["id"] for it in listed["objects"]] == [new["id"], old["id"], automatic]
    assert KEY not in str([new, listed, await client.call("ha_get", kind="backup", id="New")])

    for key, cause in ((new["id"], "newest"), (automatic, "automatic")):
        assert cause in (await client.fail("ha_delete", kind="backup", id=key, force=True))["error"]
    reply = await client.call("ha_delete", kind="backup", id="Old")
    assert len(backup_files(home)) == 3
    assert (await approve(home, reply))["status"] == "applied"
    assert [it.partition("_")[0] for it in backup_files(home)] == ["New", "Nightly"]
    for arguments in ({}, {"change_id": reply["change_id"]}, {"change_id": new["change_id"]}):
        assert "cannot be undone" in (await client.fail("ha_undo", **arguments))["error"]


class Shelf(BackupAgent):
    domain, name, unique_id = "nas", "Attic NAS", "attic"

    def __init__(self):
        self.backups, self.sizes = {}, []

    async def async_upload_backup(self, *, open_stream, backup, **_):
        self.sizes.append(sum([len(it) async for it in await open_stream()]))
        self.backups[backup.backup_id] = backup

    async def async_list_backups(self, **_):
        return list(self.backups.values())

    async_get_backup = async_delete_backup = async_download_backup = None


async def test_a_backup_goes_to_the_owners_other_locations(home):
    client, shelf = await home.client(), Shelf()
    async_get_manager(home.hass).backup_agents[shelf.agent_id] = shelf
    error = await client.fail("ha_operate", **CREATE, data={"locations": ["Cellar"]})
    assert error["locations"]["nas.attic"] == "Attic NAS"
    bare = await client.call("ha_operate", **CREATE, data={"locations": ["attic nas"]})
    assert (bare["status"], shelf.backups) == ("pending_approval", {})

    await home.ws("backup/config/update", create_backup={"password": KEY})
    made = await client.call("ha_operate", **CREATE, data={"locations": ["attic nas"]})
    assert (shelf.backups[made["id"]].protected, backup_files(home)) == (True, [])
    assert shelf.sizes[0] > 1000
    await client.call("ha_operate", **CREATE, data={"locations": ["all"]})
    assert (len(shelf.backups), len(backup_files(home))) == (2, 1)
    error = await client.fail("ha_operate", **CREATE, data={"folders": ["share"]})
    assert "Supervisor" in error["error"]


async def test_a_slow_backup_holds_up_nothing(home, monkeypatch):
    client, release = await home.client(), asyncio.Event()
    monkeypatch.setattr(async_get_manager(home.hass), "async_pre_backup_actions", release.wait)
    with monkeypatch.context() as patch:
        patch.setattr(engine, "PATIENCE_SECONDS", 0.05)
        reply = await client.call("ha_operate", **CREATE)
    assert reply["status"] == "outcome_unknown"
    edit = await client.call("ha_set", kind="area", id="kitchen", config={"icon": "mdi:pot"})
    assert edit["status"] == "applied"
    change = await client.call("ha_get_changes", change_id=reply["change_id"])
    assert (change["status"], change["progress"]) == ("running", "create_backup: home_assistant")
    assert (await client.fail("ha_operate", **CREATE))["code"] == "conflict"
    release.set()
    change = await client.call("ha_get_changes", change_id=reply["change_id"], wait=30)
    assert (change["status"], len(backup_files(home))) == ("applied", 1)


async def test_a_backup_with_another_key_is_left_to_a_person(home):
    client = await home.client()
    await home.ws("backup/config/update", create_backup={"password": KEY})
    made = await client.call("ha_operate", **CREATE)
    await home.ws("backup/config/update", create_backup={"password": "another"})
    reply = await client.call("ha_operate", kind="backup", operation="restore", id=made["id"])
    await approve(home, reply)
    change = await client.call("ha_get_changes", change_id=reply["change_id"], wait=30)
    assert change["status"] == "failed"
    assert "another key" in change["error"]
