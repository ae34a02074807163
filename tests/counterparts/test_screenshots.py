"""Screenshots by the real Puppet service, in Chromium, of a dashboard that our tools built.

Puppet's makers publish no package of it. `PUPPET_DIR` names the folder of an installed copy.
"""

import asyncio
from contextlib import asynccontextmanager
import json
import math
import os
from pathlib import Path
import shutil

from PIL import Image, ImageStat
import pytest

from tests.counterparts.programs import serving
from tests.features.test_images import see, set_url, theme_of
from tests.harness import boot

pytestmark = pytest.mark.skipif(
    "PUPPET_DIR" not in os.environ,
    reason="Puppet has no package. Set PUPPET_DIR to the folder of an installed copy's http.js.",
)

PROGRAM = Path(os.environ.get("PUPPET_DIR", ""), "http.js").resolve()
PORT = 10000  # Puppet has no option for it.
BOARD = {"kind": "dashboard", "id": "wall-board"}
LAMP = "light.kitchen_lamp"
COLORS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}


def swatch(color):
    """Return a card that is a square of one color."""
    return {"type": "picture", "image": f"/local/{color}.png"}


def dashboard(color):
    lit = {"condition": "state", "entity": LAMP, "state": "on"}
    views = [
        {"path": "first", "cards": [swatch(color), {"type": "tile", "entity": LAMP}]},
        {"path": "lamp", "cards": [{**swatch("green"), "visibility": [lit]}]},
        {"path": "long", "cards": [*[swatch("red")] * 5, swatch("blue")]},
    ]
    return {"title": "Wall", "views": views}


def colors(image):
    """Return the names of the swatches that a picture shows."""
    pixels = image.reduce(10).get_flattened_data()
    return {
        name
        for name, color in COLORS.items()
        if sum(math.dist(it, color) < 30 for it in pixels) > 100
    }


def is_dark(image):
    corner = image.crop((0, image.height - 50, 50, image.height))
    return ImageStat.Stat(corner.convert("L")).mean[0] < 128


@asynccontextmanager
async def puppet(house, folder, token):
    options = {
        "home_assistant_url": house.url,
        "access_token": token,
        "chromium_executable": shutil.which("chromium"),
    }
    (folder / "options-dev.json").write_text(json.dumps(options))
    async with serving("node", PROGRAM, port=PORT, log=folder / "puppet.log", cwd=folder):
        yield


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    folder = tmp_path_factory.mktemp("house")
    async with boot(folder, frontend=True, files={"www/.keep": ""}) as running:
        for name, color in COLORS.items():
            Image.new("RGB", (400, 400), color).save(running.config_dir / f"www/{name}.png")
        await set_url(running, f"http://127.0.0.1:{PORT}")
        yield running


@pytest.fixture(scope="module")
async def client(house):
    builder = await house.client(cameras=True)
    await builder.call("ha_set", **BOARD, create=True, config=dashboard("red"))
    config = {**dashboard("blue"), "require_admin": True}
    await builder.call("ha_set", kind="dashboard", id="plant-room", create=True, config=config)
    return builder


@pytest.fixture(scope="class")
async def users_puppet(house, tmp_path_factory):
    async with puppet(house, tmp_path_factory.mktemp("puppet"), await house.token(house.user)):
        yield


@pytest.mark.usefixtures("users_puppet")
class TestSignedInAsAUser:
    @pytest.mark.parametrize(
        ("screen", "size"),
        [("phone", (390, 844)), ("tablet", (820, 1180)), ("desktop", (1440, 900))],
    )
    async def test_each_screen(self, client, screen, size):
        image = await see(client, id="wall-board", screen=screen)
        assert (image.size, colors(image), is_dark(image)) == (size, {"red"}, False)

    async def test_a_full_page_reaches_the_last_card(self, client):
        assert colors(await see(client, id="wall-board/long", screen="phone")) == {"red"}
        page = await see(client, id="wall-board/2", screen="phone", full_page=True)
        assert colors(page) == {"red", "blue"}
        assert page.width == 390
        assert 6 * 370 < page.height < 6 * 420

    async def test_a_change_of_state_shows(self, client):
        for action, shown in (("turn_on", {"green"}), ("turn_off", set())):
            await client.call("ha_call_service", service=f"light.{action}", entity_id=LAMP)
            assert colors(await see(client, id="wall-board/lamp", screen="phone")) == shown

    async def test_an_edit_shows_on_the_page_that_is_open(self, client):
        assert colors(await see(client, id="wall-board/first", screen="phone")) == {"red"}
        for color in ("blue", "red"):
            known = await client.call("ha_get", **BOARD)
            await client.call("ha_set", **BOARD, config=dashboard(color), if_hash=known["hash"])
            assert colors(await see(client, id="wall-board/first", screen="phone")) == {color}

    @pytest.mark.parametrize("own", [{"dark": True}, None])
    async def test_a_mode_holds_for_one_picture(self, house, client, own):
        for value in ({}, own):
            await house.ws("frontend/set_user_data", user=house.user, key="theme", value=value)
        modes = [{"dark": not own}, {"dark": not own}, {}]
        images = await asyncio.gather(
            *(see(client, id="wall-board", screen="phone", **it) for it in modes)
        )
        assert [is_dark(it) for it in images] == [not own, not own, bool(own)]
        assert await theme_of(house, house.user) == own

    async def test_no_other_page_is_passed_off_as_the_one_asked_for(self, client):
        missing = await client.fail("ha_get_image", id="wall-board/lamps")
        assert (missing["code"], missing["did_you_mean"][0]) == ("not_found", "lamp")
        assert "administrators" in (await client.fail("ha_get_image", id="plant-room"))["error"]


async def test_signed_in_as_an_administrator(house, client, tmp_path):
    async with puppet(house, tmp_path, await house.token()):
        for _ in range(2):
            assert colors(await see(client, id="plant-room")) == {"blue"}
    assert await theme_of(house, house.admin) is None


async def test_a_wrong_token(house, client, tmp_path):
    async with puppet(house, tmp_path, "wrong"):
        assert "access token" in (await client.fail("ha_get_image", id="wall-board"))["error"]


async def test_puppet_is_down(client):
    error = await client.fail("ha_get_image", id="wall-board")
    assert error["code"] == "unavailable"
    assert "screenshot service" in error["error"]
