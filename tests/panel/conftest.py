"""A house and a browser tab for each file of browser tests."""

import pytest

from tests.harness import boot

from .browser import Panel, chromium


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), frontend=True, faults=True) as house:
        yield house


@pytest.fixture(scope="module")
async def tab(home):
    async with chromium() as browser:
        clipboard = ["clipboard-read", "clipboard-write"]
        yield await Panel.open(browser, home, permissions=clipboard, has_touch=True)


@pytest.fixture
async def panel(tab, home):
    """The one tab, with no page open, since loading the frontend is most of a test's time."""
    if tab.page.url.startswith(home.url):
        await tab.go("settings/between-tests")
    else:
        await tab.page.goto(f"{home.url}/mcp-steward/connect")
        await tab.loaded("connect")
    tab.errors.clear()
    yield tab
    assert not tab.errors
