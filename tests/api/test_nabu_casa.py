"""Nabu Casa's remote address and cloudhooks, with core's cloud client, which never connects."""

import asyncio
from contextvars import copy_context
import json

from hass_nabucasa import Cloud, remote
import pytest

from homeassistant.components.cloud import CloudClient
from homeassistant.components.cloud.const import DATA_CLOUD
from homeassistant.components.cloud.prefs import CloudPreferences
from homeassistant.const import EVENT_COMPONENT_LOADED
from homeassistant.helpers import issue_registry as ir
from tests.server.test_transport import PING, status


async def set_up_cloud(house):
    hass, prefs = house.hass, CloudPreferences(house.hass)
    await prefs.async_initialize()
    hass.data[DATA_CLOUD] = Cloud(CloudClient(hass, prefs, house.http, {}, {}), "development")
    hass.config.components.add("cloud")
    hass.bus.async_fire(EVENT_COMPONENT_LOADED, {"component": "cloud"})
    await hass.async_block_till_done()


@pytest.fixture(scope="module")
async def home(shared_house):
    await set_up_cloud(shared_house)
    return shared_house


async def turn_on_cloudhooks(house, *clients):
    """Store what the cloud's page stores, and what `cloud/status` shows to every user."""
    ids = [it.url.rpartition("/")[2] for it in clients]
    hooks = {it: {"webhook_id": it, "cloudhook_id": f"hook-{it}", "managed": False} for it in ids}
    await house.hass.data[DATA_CLOUD].client.async_cloudhooks_update(hooks)
    await house.hass.async_block_till_done()
    return [it["cloudhook_id"] for it in hooks.values()]


async def url_now(house, client):
    listed = await house.ws("mcp_steward/clients/list")
    return house.url + next(it["path"] for it in listed if it["client_id"] == client.id)


def named_in_repairs(house):
    issues = ir.async_get(house.hass).issues.values()
    return [
        it.translation_placeholders["cause"]
        for it in issues
        if it.translation_key == "cloudhook" and it.active
    ]


async def test_a_url_that_a_cloudhook_shows_opens_nothing(home):
    first, second, other = [await home.client(name=it) for it in ("First", "Second", "Other")]
    hook, _ = await turn_on_cloudhooks(home, first, second)

    assert [await status(home, it.url) for it in (first, second, other)] == [401, 401, 200]
    message = {"body": json.dumps(PING), "headers": {}, "method": "POST", "query": ""}
    cloud = home.hass.data[DATA_CLOUD].client
    answer = await cloud.async_webhook_message(message | {"cloudhook_id": hook})
    assert (answer["status"], "Cloudhooks are not served" in answer["body"]) == (403, True)
    assert await status(home, await url_now(home, first)) == 200
    assert named_in_repairs(home) == ["First", "Second"]

    await turn_on_cloudhooks(home)
    assert named_in_repairs(home) == []


async def test_a_cloudhook_from_before_the_start_is_found(home):
    client, entries = await home.client(name="Earlier"), home.hass.config_entries
    await entries.async_unload(home.entry.entry_id)
    await turn_on_cloudhooks(home, client)
    await entries.async_setup(home.entry.entry_id)

    assert await status(home, await url_now(home, client)) == 200
    assert await status(home, client.url) == 401
    assert named_in_repairs(home) == ["Earlier"]


async def test_the_remote_address_works_unless_only_the_local_network_may_call(home):
    client, context = await home.client(), copy_context()
    # The tunnel hands its connections to Home Assistant's own server, with this mark.
    context.run(remote.is_cloud_request.set, True)
    listen = home.hass.loop.create_server(home.hass.http.runner.server, "127.0.0.1", 0)
    tunnel = await asyncio.create_task(listen, context=context)
    url = client.url.replace(home.url, f"http://127.0.0.1:{tunnel.sockets[0].getsockname()[1]}")
    try:
        assert "sun.sun" in str(await (await home.connect(url)).call("ha_search", query="sun"))
        await home.ws("mcp_steward/settings/update", settings={"local_only": True})
        assert (await status(home, url), await status(home, client.url)) == (403, 200)
    finally:
        tunnel.close()
