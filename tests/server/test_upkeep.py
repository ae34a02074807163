"""With no client, the server acts on events and due times alone."""

import asyncio

import pytest

from custom_components.mcp_steward.changes import engine
from custom_components.mcp_steward.server import upkeep
from homeassistant.helpers import area_registry as ar
from tests.breaking import ask_to_unlock
from tests.harness import boot


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    """A house in which the slow look, which would find the same in the end, never comes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(upkeep, "_LOOK_SECONDS", 10**6)
        patch.setattr(upkeep, "_GATHER_SECONDS", 0.05)
        async with boot(tmp_path_factory.mktemp("upkeep")) as running:
            await running.entry.runtime_data.thread.run(lambda app: app.observer.look())
            yield running


async def until(house, query):
    """Read the database itself, since a call would catch up by itself."""

    async def rows(app):
        return app.database.sql.execute(query).fetchall()

    async with asyncio.timeout(30):
        while not await house.entry.runtime_data.thread.run(rows):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_an_edit_by_a_person_is_recorded(house):
    ar.async_get(house.hass).async_update("office", name="Scriptorium")
    await until(house, "SELECT 1 FROM changes WHERE CAST(body AS TEXT) LIKE '%Scriptorium%'")


async def test_a_call_is_logged(house):
    await (await house.client()).call("ha_search", query="zeppelin")
    await until(house, "SELECT 1 FROM calls WHERE arguments LIKE '%zeppelin%'")


async def test_a_waiting_change_expires_when_it_is_due(house, monkeypatch):
    monkeypatch.setattr(engine, "CALL_SECONDS", 1)
    await ask_to_unlock(await house.client())
    await until(house, "SELECT 1 FROM changes WHERE status = 'expired'")


async def test_a_new_credential_is_masked_at_once(house):
    client, secret = await house.client(), "kumquat-7Hq2-zebra"
    (entry,) = house.hass.config_entries.async_entries("sun")
    house.hass.config_entries.async_update_entry(entry, data={"password": secret})
    house.hass.states.async_set("sensor.echo", f"said {secret}")
    reply = str(await client.call("ha_get_state", entities=["sensor.echo"]))
    assert "said" in reply
    assert secret not in reply
