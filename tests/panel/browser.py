"""Chromium, signed in to a house's real frontend."""

import asyncio
from contextlib import asynccontextmanager
import json
import os
from pathlib import Path
import shutil
import subprocess

from playwright.async_api import async_playwright, expect

ROOT = Path(__file__).parents[2]
AXE = ROOT / "frontend/node_modules/axe-core/axe.min.js"
PAGES = ("connect", "approvals", "timeline", "health", "tools", "policy", "settings")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_PATIENCE_MS = 20_000


@asynccontextmanager
async def chromium():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    assert path, "These tests need Chromium on PATH, or its path in CHROMIUM."
    if not AXE.exists():
        await asyncio.to_thread(subprocess.check_call, [ROOT / "scripts/setup", "--panel"])
    expect.set_options(timeout=_PATIENCE_MS)
    async with async_playwright() as playwright:
        # The frontend would fetch brand icons and map tiles from the internet.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield await playwright.chromium.launch(executable_path=path, args=[offline])


class Panel:
    """One tab. `page` is Playwright's, and `errors` gathers what our bundle throws."""

    def __init__(self, page):
        self.page = page
        self.main = page.locator("mcp-steward-panel main")
        self.dialog = self.main.get_by_role("dialog")
        self.errors = []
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
        await panel.page.goto(f"{house.url}/mcp-steward")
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
        await self.loaded(path.partition("/")[0])

    async def loaded(self, name):
        await self.main.locator(f"steward-{name} > :is(.card, .large)").first.wait_for()
        await expect(self.main.locator("p.empty[role=status]")).to_have_count(0)
        assert await self.main.get_by_role("alert").all_inner_texts() == []

    async def press(self, name, within=None):
        await (within or self.main).get_by_role("button", name=name, exact=True).click()

    def row(self, text):
        return self.main.get_by_role("listitem").filter(has_text=text)

    async def violations(self):
        """Return what axe finds serious or critical in the panel."""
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
