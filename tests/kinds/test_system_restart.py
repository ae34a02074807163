"""A real Home Assistant in its own process, restarted and restored."""

from aiohttp import ClientSession
import pytest

from homeassistant.const import RESTART_EXIT_CODE
from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import HouseProcess
from tests.changes.test_crashes import call
from tests.editing import approve


@pytest.mark.timeout(300)
async def test_a_restart_and_a_restore_report_afterwards(tmp_path):
    folder = tmp_path / "config"
    write_house(folder, Options(), port=free_port(), files={"packages/backup.yaml": "backup:"})
    async with HouseProcess(folder, lean=True) as house, ClientSession() as http:
        await house.add_integration("mcp_steward")
        url = await house.create_client("Operator", "build")

        async def see_through(**arguments):
            reply = await call(http, url, "ha_operate", **arguments)
            assert (await approve(house, reply))["status"] == "running"
            assert await house.wait() == RESTART_EXIT_CODE
            await house.stop()
            await house.start()
            return await call(http, url, "ha_get_changes", change_id=reply["change_id"], wait=30)

        change = await see_through(kind="system", operation="restart")
        assert (change["status"], change["result"]) == (
            "applied",
            "Home Assistant restarted, and is running.",
        )

        await house.ws("backup/config/update", create_backup={"password": "ABCD-EFGH"})
        made = await call(http, url, "ha_operate", kind="backup", operation="create")
        (later := folder / "later.txt").touch()
        await see_through(kind="backup", operation="restore", id=made["id"], data={})
        assert not later.exists()
        read = await call(http, url, "ha_get", kind="system", id="core", path="health")
        assert read["health"]["last_restore"] == "completed"
