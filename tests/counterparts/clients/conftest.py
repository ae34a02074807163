"""A house at an address on a home network, and its owner at the panel."""

import subprocess

from aiohttp import web
import pytest
from yarl import URL

from tests.harness import boot
from tests.panel.browser import Panel, chromium

# Apps are stricter about plain HTTP at such an address than at 127.0.0.1.
LAN = "192.168.77.2"
NAME = """Sam's "big" $(laptop) `id` \\"""


@pytest.fixture(scope="package")
def _lan():
    routes = subprocess.check_output(["ip", "route", "show", "default"])
    assert not routes, (
        "Run this with scripts/test-counterparts, which gives it a network of its own."
    )
    subprocess.check_call(["ip", "address", "replace", f"{LAN}/32", "dev", "lo"])
    yield
    subprocess.check_call(["ip", "address", "delete", f"{LAN}/32", "dev", "lo"])


@pytest.fixture(scope="package")
async def home(tmp_path_factory, _lan):
    async with boot(tmp_path_factory.mktemp("house"), frontend=True) as house:
        address = URL(house.url).with_host(LAN)
        await web.TCPSite(house.hass.http.runner, LAN, address.port).start()
        await house.hass.config.async_update(internal_url=str(address))
        yield house


@pytest.fixture(scope="package")
async def panel(home):
    async with chromium() as browser:
        yield await Panel.open(browser, home)


@pytest.fixture(scope="package")
def set_up(home, panel, tmp_path_factory):
    """Return a function that adds a client in the panel, and gives its text to an app."""

    async def add(kind, way, edit=str):
        app = kind(tmp_path_factory.mktemp(kind.__name__))
        app.client_name = f"{app.home.name} {NAME}"
        dialog = panel.dialog
        await panel.go(f"connect/{app.home.name}")
        await panel.press("Add client")
        await dialog.get_by_label("Name").fill(app.client_name)
        await dialog.get_by_label("Profile").select_option("build")
        await dialog.get_by_label("Connects with").select_option(way)
        for switch in ("Cameras", "Code mode"):
            await dialog.get_by_role("switch", name=switch).check()
        await panel.press("Add")
        setup = dialog.locator("steward-setup")
        await setup.get_by_role("combobox").first.select_option(app.name)
        text = await setup.locator("#text").inner_text()
        assert f"http://{LAN}:" in text
        await app.paste(await setup.inner_text(), edit(text))
        await panel.press("Close")
        clients = await home.ws("mcp_steward/clients/list")
        (app.client_id,) = (it["client_id"] for it in clients if it["name"] == app.client_name)
        return app

    return add
