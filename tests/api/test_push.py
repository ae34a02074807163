"""The push to a phone, through Home Assistant's own `mobile_app` to a relay on loopback.

The format is that of the companion apps' documentation, under "Notifications": a relative link in
`url` for iOS and in `clickAction` for Android, `priority` and `ttl` for delivery at once, and
`clear_notification` with the same `tag` to take it away.
"""

import asyncio

from aiohttp import web
from aiohttp.test_utils import TestServer as Relay
import pytest

from tests.harness import boot, until

APPS = {
    "iPhone": ("io.robbie.HomeAssistant", "iOS"),
    "Pixel": ("io.homeassistant.companion.android", "Android"),
}


@pytest.fixture
async def relay():
    pushes = asyncio.Queue()

    async def take(request):
        pushes.put_nowait(await request.json())
        return web.json_response({}, status=201)

    app = web.Application()
    app.router.add_post("/push", take)
    async with Relay(app, host="127.0.0.1") as server:
        yield str(server.make_url("/push")), pushes


async def register(house, name, push_url):
    app_id, system = APPS[name]
    registration = {
        "app_id": app_id,
        "app_name": "Home Assistant",
        "app_version": "2026.12",
        "device_id": name,
        "device_name": name,
        "manufacturer": "Maker",
        "model": name,
        "os_name": system,
        "os_version": "18",
        "supports_encryption": False,
        "app_data": {"push_token": name, "push_url": push_url},
    }
    headers = {"Authorization": f"Bearer {await house.token()}"}
    url = f"{house.url}/api/mobile_app/registrations"
    async with house.http.post(url, json=registration, headers=headers) as response:
        assert response.status == 201
    service = f"mobile_app_{name.lower()}"
    await until(lambda: house.hass.services.has_service("notify", service))
    return service


async def one_each(pushes):
    async with asyncio.timeout(20):
        received = [await pushes.get() for _ in APPS]
    assert {it["push_token"] for it in received} == set(APPS)
    return received


async def test_a_phone_gets_a_link_to_the_request_and_loses_it_once_decided(tmp_path, relay):
    push_url, pushes = relay
    async with boot(tmp_path, components=["mobile_app"], frontend=True) as house:
        await house.hass.config.async_update(language="de")
        await house.hass.async_block_till_done()
        phones = [await register(house, it, push_url) for it in APPS]
        await house.ws("mcp_steward/settings/update", settings={"phones": phones})
        client = await house.client()
        reply = await client.call(
            "ha_call_service", service="lock.unlock", target="lock.front_door"
        )
        change_id = reply["change_id"]

        link = f"/mcp-steward/approvals/{change_id}"
        for push in await one_each(pushes):
            tag = push["data"]["tag"]
            assert push["title"] == "MCP Steward"
            assert push["message"].startswith("Ein Assistent")
            assert push["data"] == {
                "url": link,
                "clickAction": link,
                "tag": tag,
                "priority": "high",
                "ttl": 0,
            }
        # iOS passes the tag on as Apple's collapse id, which has at most 64 bytes.
        assert 0 < len(tag.encode()) <= 64
        async with house.http.get(house.url + link) as page:
            assert (page.status, page.content_type) == (200, "text/html")

        await house.ws("mcp_steward/changes/decide", change_id=change_id, approve=False)
        for push in await one_each(pushes):
            assert (push["message"], push["data"]) == ("clear_notification", {"tag": tag})
