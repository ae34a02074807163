"""Chromium, signed in to a house's real frontend."""

import asyncio
from contextlib import asynccontextmanager
import json
import math
import os
from pathlib import Path
import re
import shutil
import subprocess
import time

from playwright.async_api import async_playwright, expect

ROOT = Path(__file__).parents[2]
AXE = ROOT / "frontend/node_modules/axe-core/axe.min.js"
PAGES = ("connect", "approvals", "timeline", "health", "tools", "policy", "settings", "welcome")
UNLOCK = {"service": "lock.unlock", "target": "lock.front_door"}
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_PATIENCE_MS = 20_000
# Two taps that are closer than this, in pixels and in seconds, are one double tap to the panel.
_NEAR, _SOON = 30, 0.65


@asynccontextmanager
async def chromium():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    assert path, "These tests need Chromium on PATH, or its path in CHROMIUM."
    expect.set_options(timeout=_PATIENCE_MS)
    async with async_playwright() as playwright:
        # The frontend would fetch brand icons and map tiles from the internet.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        yield await playwright.chromium.launch(executable_path=path, args=[offline])


async def settings_become(home, **wanted):
    async with asyncio.timeout(20):
        while not wanted.items() <= (await home.ws("mcp_steward/settings/get")).items():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def configure(home, **settings):
    """Change settings as another tab would."""
    await home.ws("mcp_steward/settings/update", settings=settings)


async def ping(home, url, **headers):
    message = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    async with home.http.post(url, json=message, headers=headers) as response:
        return response.status


async def centre(locator):
    box = await locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Line:
    """Carries a tab's websocket, and can fail as a network does."""

    def __init__(self, page):
        self._page = page
        self._socket = None
        self._is_down = False
        self._fatal = None

    async def carry(self, socket):
        if self._is_down:
            await socket.close()
            return
        self._socket, server = socket, socket.connect_to_server()
        doomed = set()

        def forward(message):
            if self._fatal and self._fatal in message:
                doomed.add(json.loads(message)["id"])
                self._fatal = None
            server.send(message)

        async def answer(message):
            if not doomed:
                socket.send(message)
            elif any(f'"id":{it},' in message for it in doomed):
                await socket.close()

        socket.on_message(forward)
        server.on_message(answer)

    def lose_answer_to(self, command):
        """Let the next such command through, and drop the connection in place of its answer."""
        self._fatal = f'"mcp_steward/{command}"'

    async def is_up(self, wanted=True):
        await self._page.wait_for_function(
            "(wanted) => document.querySelector('home-assistant').hass.connected === wanted",
            arg=wanted,
        )

    @asynccontextmanager
    async def cut(self):
        self._is_down = True
        try:
            await self._socket.close()
            await self.is_up(wanted=False)
            yield
        finally:
            self._is_down = False
            await self.is_up()


class Panel:
    """One tab. `page` is Playwright's, and `errors` gathers what our bundle throws."""

    def __init__(self, page):
        self.page = page
        self.main = page.locator("mcp-steward-panel main")
        self.dialog = self.main.get_by_role("dialog")
        self.line = Line(page)
        self.errors = []
        self._last_tap = (0, 0), 0
        page.on("pageerror", self._note)

    def _note(self, error):
        if "/mcp_steward/panel.js" in (error.stack or ""):
            self.errors.append(error.stack)

    @classmethod
    async def open(cls, browser, house, **options):
        context = await browser.new_context(service_workers="block", **options)
        context.set_default_timeout(_PATIENCE_MS)
        tokens = {"hassUrl": house.url, "access_token": await house.token(), "expires": 2**50}
        await context.add_init_script(
            f"localStorage.setItem('hassTokens', {json.dumps(json.dumps(tokens))})"
        )
        panel = cls(await context.new_page())
        await panel.page.route_web_socket("**/api/websocket", panel.line.carry)
        await panel.page.goto(f"{house.url}/mcp-steward/connect")
        await panel.loaded("connect")
        return panel

    async def go(self, path):
        """Follow a link inside the frontend, which spares loading it again."""
        await self.page.evaluate(
            """(path) => {
                history.pushState(null, "", path);
                dispatchEvent(new CustomEvent("location-changed"));
            }""",
            f"/mcp-steward/{path}",
        )
        await self.loaded(re.split("[/?]", path)[0])

    async def loaded(self, name):
        await self.main.locator(f"steward-{name} :is(.card, .large)").first.wait_for()
        await expect(self.main.locator("p.empty[role=status]")).to_have_count(0)
        failures = self.main.locator("[role=alert]:not(steward-request *)")
        assert await failures.all_inner_texts() == []

    def button(self, name, within=None):
        return (within or self.main).get_by_role("button", name=name, exact=True)

    async def aim(self, control):
        """Return a control's place once a new tap there would count."""
        await expect(control).to_be_enabled()
        await control.scroll_into_view_if_needed()
        point, (last, then) = await centre(control), self._last_tap
        if math.dist(point, last) < _NEAR:
            await asyncio.sleep(then + _SOON - time.monotonic())
        return point

    async def tap(self, control):
        point = await self.aim(control)
        await control.click()
        self._last_tap = point, time.monotonic()

    async def double_tap(self, control, *, by_finger=False):
        """Tap the same spot twice, with time in between for the page to change."""
        point = await self.aim(control)
        once = self.page.touchscreen.tap if by_finger else self.page.mouse.click
        await once(*point)
        await asyncio.sleep(0.15)
        await once(*point)
        self._last_tap = point, time.monotonic()
        return point

    async def press(self, name, within=None):
        await self.tap(self.button(name, within))

    async def enter(self, field, text):
        await field.fill(text)
        await field.press("Enter")

    def card(self, text):
        return self.main.locator(".card").filter(has_text=text)

    def row(self, text):
        return self.main.get_by_role("listitem").filter(has_text=text)

    async def violations(self):
        """Return what axe finds serious or critical in the panel."""
        if not AXE.exists():
            await asyncio.to_thread(subprocess.check_call, [ROOT / "scripts/setup", "--panel"])
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text())
        found = await self.page.locator("mcp-steward-panel").evaluate(
            "(panel) => axe.run(panel, {resultTypes: ['violations']}).then((it) => it.violations)"
        )
        return [
            (it["id"], node["html"], node["failureSummary"])
            for it in found
            if it["impact"] in ("serious", "critical")
            for node in it["nodes"]
        ]
