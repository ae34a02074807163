"""Backups through core's own Supervisor agent and writer, and the stand-in Supervisor."""

from homeassistant.components.backup import async_get_manager
from homeassistant.components.hassio import backup as hassio_backup
from tests.editing import approve
from tests.harness import boot
from tests.harness.waiting import until

from .specimens.system import BACKUPS
from .stand_ins.supervisor import add_supervisor


async def with_supervisor(house):
    supervisor = await add_supervisor(house)
    manager = async_get_manager(house.hass)
    agent = hassio_backup.SupervisorBackupAgent(house.hass, "local", ".local")
    manager.backup_agents, manager.local_backup_agents = {agent.agent_id: agent}, {}
    manager._reader_writer = hassio_backup.SupervisorBackupReaderWriter(house.hass)
    return supervisor


async def test_a_restore_takes_the_database_if_the_backup_has_one(tmp_path):
    async with boot(tmp_path, **BACKUPS) as house:
        supervisor, client = await with_supervisor(house), await house.client()
        create = {"kind": "backup", "operation": "create"}
        whole = await client.call("ha_operate", **create)
        lean = await client.call("ha_operate", **create, data={"database": False})
        restore = {"kind": "backup", "operation": "restore"}

        error = await client.fail("ha_operate", **restore, id=whole["id"], data={"database": False})
        assert "holds the database" in error["error"]
        await approve(house, await client.call("ha_operate", **restore, id=lean["id"]))
        await until(lambda: supervisor.restores)

        ((slug, sent),) = supervisor.restores
        assert (slug, sent["homeassistant"], sent["folders"]) == (lean["id"], True, ["ssl"])
        assert sorted(sent["addons"]) == ["core_old", "core_zwave"]


async def test_a_backup_of_chosen_apps_and_folders(tmp_path):
    async with boot(tmp_path, **BACKUPS) as house:
        supervisor, client = await with_supervisor(house), await house.client()
        create = {"kind": "backup", "operation": "create"}
        chosen = {"only_apps": ["z-wave"], "folders": ["share"], "home_assistant": False}
        made = await client.call("ha_operate", **create, data=chosen)
        stored = supervisor.backups[made["id"]]
        assert [it["slug"] for it in stored["addons"]] == made["apps"] == ["core_zwave"]
        assert (stored["folders"], stored["homeassistant"]) == (["share"], None)

        error = await client.fail("ha_operate", **create, data={"only_apps": ["zigbee"]})
        assert error["apps"]["core_zwave"] == "Z-Wave"
        nothing = {"apps": False, "home_assistant": False}
        assert "empty" in (await client.fail("ha_operate", **create, data=nothing))["error"]

        restore = await client.call("ha_operate", kind="backup", operation="restore", id=made["id"])
        await approve(house, restore)
        await until(lambda: supervisor.restores)
        ((_, sent),) = supervisor.restores
        assert (sent["homeassistant"], sent["addons"]) == (False, ["core_zwave"])
