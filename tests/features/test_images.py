"""Camera frames, and screenshots from a stand-in that answers as the Puppet app does."""

import asyncio
from base64 import b64decode
from io import BytesIO
import json
from unittest.mock import AsyncMock

from aiohttp import web
from PIL import Image
import pytest

from custom_components.mcp_steward.features.images import screenshots
from homeassistant.components.frontend.storage import async_setup_frontend_storage
from homeassistant.components.image import DATA_COMPONENT, ImageEntity
from homeassistant.core import Context
from homeassistant.helpers import llm
from homeassistant.setup import async_setup_component
from scripts.house.folder import free_port
from tests.harness import CommandError
from tests.kinds.stand_ins import serve
from tests.kinds.stand_ins.puppet import Puppet
from tests.kinds.stand_ins.supervisor import add_supervisor, running

CAMERA = "camera.driveway"
BOARD = {"kind": "dashboard", "id": "peep-hole"}


def drawn(size, kind="PNG", mode="RGB", **options):
    Image.new(mode, size).save(data := BytesIO(), kind, **options)
    return data.getvalue()


async def see(client, tool="ha_get_image", **arguments):
    result = await client.raw(tool, **arguments)
    assert not result.is_error, result.content[0].text
    words, picture = result.content
    image = Image.open(BytesIO(b64decode(picture.data)))
    assert picture.mime_type == Image.MIME[image.format]
    about = json.loads(words.text)
    assert (about["width"], about["height"]) == image.size
    return image


async def set_url(house, url):
    await house.ws("mcp_steward/settings/update", settings={"screenshot_url": url})


async def theme_of(house, user):
    return (await house.ws("frontend/get_user_data", user=user, key="theme"))["value"]


@pytest.fixture(scope="module")
async def client(shared_house):
    await async_setup_frontend_storage(shared_house.hass)
    shared_house.builder = builder = await shared_house.client()
    await builder.call("ha_set", **BOARD, create=True, config={"title": "Peep", "views": []})
    views = [{"path": "lights", "cards": []}, {"path": "../config", "cards": []}]
    config = {"title": "Upstairs", "views": views}
    await builder.call("ha_set", kind="dashboard", id="up-stairs", create=True, config=config)
    return await shared_house.client("read", cameras=True)


@pytest.fixture
async def puppet(shared_house):
    service = Puppet(shared_house)
    service.url = await serve(shared_house, service.handle)
    await set_url(shared_house, str(service.url))
    yield service
    await set_url(shared_house, "")
    await shared_house.ws("frontend/set_user_data", user=service.user, key="theme", value=None)


async def test_a_frame_is_scaled_down_and_never_up(client):
    assert (await see(client, id=CAMERA)).size == (1024, 576)
    assert (await see(client, id="Driveway", pixels=320)).size == (320, 180)
    forwarded = {"name": "ha_get_image", "arguments": {"id": CAMERA, "pixels": 2048}}
    assert (await see(client, "ha_call_read_tool", **forwarded)).size == (1280, 720)
    assert (await client.fail("ha_get_image", id="light.kitchen_lamp"))["code"] == "invalid"
    assert (await client.fail("ha_get_image", id="camera.drivway"))["did_you_mean"][0] == CAMERA


async def test_an_image_entity(shared_house, client):
    hass = shared_house.hass
    assert await async_setup_component(hass, "image", {})
    entity = ImageEntity(hass)
    entity.entity_id = "image.map"
    entity.async_image = AsyncMock(return_value=drawn((2000, 1000), mode="RGBA"))
    await hass.data[DATA_COMPONENT].async_add_entities([entity])
    image = await see(client, id="image.map")
    assert (image.size, image.getpixel((5, 5))) == ((1024, 512), (255, 255, 255))


async def test_what_a_camera_may_send(shared_house, client, monkeypatch):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "taken at home"})
    sends = AsyncMock(return_value=drawn((200, 100), "JPEG", exif=exif))
    monkeypatch.setattr(shared_house.entity(CAMERA), "async_camera_image", sends)
    image = await see(client, id=CAMERA)
    assert (image.size, dict(image.getexif())) == ((100, 200), {})
    for sends.return_value, code in (
        (None, "unavailable"),
        (b"<svg/>", "failed"),
        (drawn((200, 100), "JPEG")[:300], "failed"),
        (drawn((7000, 7000), mode="1"), "limit"),
    ):
        assert (await client.fail("ha_get_image", id=CAMERA))["code"] == code


async def test_only_with_the_switch(shared_house):
    plain = await shared_house.client()
    assert "ha_get_image" not in [it.name for it in (await plain.session.list_tools()).tools]
    assert (await plain.fail("ha_get_image", id=CAMERA))["code"] == "denied"


async def test_a_client_with_something_hidden(shared_house, client, puppet):
    limited = await shared_house.client(cameras=True, visibility={"hide": {"entities": [CAMERA]}})
    assert (await limited.fail("ha_get_image", id=CAMERA))["code"] == "not_found"
    assert (await limited.fail("ha_get_image", id="up-stairs"))["code"] == "denied"
    assert not puppet.pages


async def test_a_full_page_and_dark_mode(shared_house, client, puppet):
    page = await see(client, id="up-stairs", screen="phone", full_page=True, dark=False)
    assert (page.size, page.getpixel((5, 5))) == ((390, 3000), (255, 255, 255))
    dark = await see(client, id="up-stairs", dark=True)
    assert (dark.size, dark.getpixel((5, 5))) == ((1440, 900), (0, 0, 0))


@pytest.mark.parametrize("own", [None, {"theme": "Slate", "dark": True}])
async def test_a_mode_holds_for_one_picture_and_leaves_the_users_theme(
    shared_house, client, puppet, own
):
    await shared_house.ws("frontend/set_user_data", user=puppet.user, key="theme", value=own)
    modes = [{"dark": True}, {}, {"dark": True}, {"dark": False}, {"dark": False}, {}]
    images = await asyncio.gather(
        *(see(client, id="up-stairs", screen="phone", **it) for it in modes)
    )
    darks = [it.getpixel((5, 5)) == (0, 0, 0) for it in images]
    assert darks == [it.get("dark", bool(own)) for it in modes]
    assert await theme_of(shared_house, puppet.user) == own


async def test_the_theme_is_put_back_when_the_service_fails(shared_house, client, puppet):
    puppet.requests_left = 1
    assert (await client.fail("ha_get_image", id="up-stairs", dark=True))["code"] == "failed"
    assert await theme_of(shared_house, puppet.user) is None


async def test_a_page_is_given_time_to_settle_and_a_slow_one_more(client, puppet):
    puppet.seconds_to_open = 0.7
    for least in (700, 500):
        await see(client, id="up-stairs", screen="phone")
        assert int(puppet.waits[-1]) >= least


async def test_a_dashboard_for_administrators_needs_one(shared_house, client, puppet):
    config = {"title": "Plant", "require_admin": True, "views": []}
    await shared_house.builder.call(
        "ha_set", kind="dashboard", id="plant-room", create=True, config=config
    )
    for _ in range(2):
        assert "administrators" in (await client.fail("ha_get_image", id="plant-room"))["error"]
    puppet.sign_in(shared_house.admin)
    for _ in range(2):
        await see(client, id="plant-room", screen="phone")
    assert await theme_of(shared_house, puppet.user) is None


async def test_errors_name_the_service_and_its_token(shared_house, client, puppet):
    puppet.is_token_good = False
    assert "access token" in (await client.fail("ha_get_image", id="up-stairs"))["error"]
    await set_url(shared_house, str(puppet.url.with_port(free_port())))
    assert "screenshot service" in (await client.fail("ha_get_image", id="up-stairs"))["error"]


async def test_screenshots_of_dashboards_and_nothing_else(shared_house, client, puppet):
    url, pages = puppet.url, puppet.pages
    await set_url(shared_house, "")
    assert "Puppet" in (await client.fail("ha_get_image", id="up-stairs"))["error"]
    with pytest.raises(CommandError):
        await set_url(shared_house, "not an address")
    await set_url(shared_house, str(url))
    assert (await see(client, id="Upstairs")).size == (1440, 900)
    assert (await see(client, id="up-stairs/lights", screen="phone")).size == (390, 844)
    assert (await see(client, id="/up-stairs/1", screen="tablet")).size == (820, 1180)
    for page in (
        "config/users",
        "mcp-steward",
        "up-stairs/../config",
        "up-stairs/7",
        "up-stairs?x",
    ):
        error = await client.fail("ha_get_image", id=page)
        assert error["code"] in ("not_found", "invalid")
    assert pages == ["/up-stairs/0", "/up-stairs/lights", "/up-stairs/1"]


@pytest.mark.parametrize(
    "card",
    [
        {"type": "iframe", "url": "/mcp-steward"},
        {"type": "vertical-stack", "cards": [{"type": "iframe", "url": "/config/logs"}]},
        {"type": "tile", "entity": "input_text.alarm"},
        {"type": "markdown", "content": "{{ states.input_text | map(attribute='state') | list }}"},
    ],
)
async def test_no_screenshot_of_another_page_or_a_secret(shared_house, client, puppet, card):
    shared_house.hass.states.async_set("input_text.alarm", "heron", {"mode": "password"})
    views = [{"path": "1", "cards": [card]}, {"path": "plain", "cards": []}]
    patch = [{"op": "replace", "path": "/views", "value": views}]
    known = await shared_house.builder.call("ha_get", **BOARD)
    await shared_house.builder.call("ha_set", **BOARD, patch=patch, if_hash=known["hash"])
    for view in ("0", "1"):
        assert (await client.fail("ha_get_image", id=f"peep-hole/{view}"))["code"] == "denied"
    assert not puppet.pages
    await see(client, id="peep-hole/plain")


async def test_no_screenshot_of_a_dashboard_that_is_edited_meanwhile(shared_house, client):
    async def handle(_):
        await shared_house.builder.call("ha_set", **BOARD, config={"title": "Swapped"})
        return web.Response(body=drawn((100, 100)))

    await set_url(shared_house, str(await serve(shared_house, handle)))
    assert (await client.fail("ha_get_image", id="up-stairs"))["code"] == "conflict"
    await set_url(shared_house, "")


async def test_the_puppet_app_is_found(shared_house, client, puppet, monkeypatch):
    await set_url(shared_house, "")
    supervisor = await add_supervisor(shared_house)
    supervisor.apps["0f1cc410_puppet"] = running("0f1cc410_puppet", "Puppet")
    monkeypatch.setattr(screenshots, "PUPPET_PORT", puppet.url.port)
    try:
        assert (await see(client, id="up-stairs", pixels=720)).size == (720, 450)
    finally:
        shared_house.hass.config.components.remove("hassio")


async def test_the_llm_api_refuses_plainly(shared_house, client):
    hass = shared_house.hass
    user = next(it for it in await hass.auth.async_get_users() if "Client 2" in (it.name or ""))
    context = llm.LLMContext("test", Context(user.id), "en", "conversation", None)
    api = await llm.async_get_api(hass, "mcp_steward_full", context)
    tool = next(it for it in api.tools if it.name == "ha_get_image")
    result = await tool.async_call(hass, llm.ToolInput(tool.name, {"id": CAMERA}), context)
    assert result.error
    assert "only to an MCP client" in str(result)
