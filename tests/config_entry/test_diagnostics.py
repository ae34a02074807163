"""Diagnostics, which people post in public."""

import pytest
from pytest_homeassistant_custom_component.components.diagnostics import (
    get_diagnostics_for_config_entry,
)

from homeassistant.setup import async_setup_component


@pytest.fixture(autouse=True)
async def _diagnostics(hass):
    """Its views must be there before the HTTP server takes its first request."""
    assert await async_setup_component(hass, "diagnostics", {})


async def test_they_count_things_and_name_none(hass, entry, steward, hass_client):
    rule = {"decision": "deny", "name": "Spare Room", "entities": ["light.lamp"]}
    await steward.ws("settings/update", settings={"rules": [rule], "instructions": "Call me Ada."})
    client = await steward.client(name="Butler")
    unlock = {"service": "lock.unlock", "target": "lock.front_door", "data": {"code": "918273"}}
    await client.call("ha_call_service", **unlock, reason="Plumber")

    found = await get_diagnostics_for_config_entry(hass, hass_client, entry)
    assert (found["rules"], found["settings"]["read_only"]) == (1, False)
    assert [it["profile"] for it in found["clients"]] == ["build", "build"]
    server = found["server"]
    assert (server["protected"], server["changes"], server["waiting"]) == (1, 1, 1)
    assert [it["tool"] for it in server["recent_calls"]] == ["ha_call_service"]
    secret = client.url.rpartition("/")[2]
    for private in (
        secret,
        "Butler",
        "Spare",
        "Ada",
        "light.lamp",
        "front_door",
        "918273",
        "Plumb",
    ):
        assert private not in str(found)


async def test_they_can_be_downloaded_while_the_server_is_down(hass, entry, steward, hass_client):
    await (await steward.client()).call("ha_get_overview")
    await entry.runtime_data.thread.async_stop()
    found = await get_diagnostics_for_config_entry(hass, hass_client, entry)
    assert list(found["server"]) == ["error"]
    assert len(found["clients"]) == 2
