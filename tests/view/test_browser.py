"""The view in Chromium, under the extension's own host bridge, with what a real client was sent."""

import asyncio
import os
from pathlib import Path
import re
import subprocess

from playwright.async_api import expect
import pytest

from scripts.house.history import PEAK_ENTITY, PEAK_VALUE
from tests.features.history.test_energy import OCTOBER
from tests.panel.browser import ROOT, chromium

from .conftest import HOSTILE

MODULES = ROOT / "view/node_modules"
HISTORY = {
    "entity_ids": [
        *(PEAK_ENTITY, "sensor.outdoor_temperature", "sensor.odd", "sensor.router"),
        *("binary_sensor.hallway_motion", "light.hallway_ceiling", "person.alex"),
    ],
    "start": "2d",
}
EVENING = {
    "start": "2040-01-02T17:00",
    "end": "2040-01-02T23:00",
    "states": [
        {"entity_id": f"binary_sensor.{room}_motion", "state": state, "at": f"{hour}:{minute}"}
        for room, hours in (("hallway", (18, 20, 22)), ("office", (19, 21)))
        for hour in hours
        for state, minute in (("off", "00"), ("on", "10"), ("off", "30"))
    ],
    "changes": [
        {
            "op": "set",
            "kind": "automation",
            "id": "automation.hallway_light_off",
            "patch": [{"op": "replace", "path": "/triggers/0/for", "value": "00:20:00"}],
        }
    ],
}
# How many pixels of a canvas have a colour, as opposed to a grey of the axes.
COLORED = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, at) => at % 4 === 0 && Math.abs(red - data[at + 2]) > 40).length;
}"""


class Chat:
    """Does what a host does: finds a tool's view, calls the tool, and hands the result on."""

    def __init__(self, page, client):
        self.page, self._client = page, client
        self.view = page.frame_locator("iframe").locator("main")

    async def call(self, tool, theme="light", locale="en-GB", **arguments):
        session = self._client.session
        listing = next(it for it in (await session.list_tools()).tools if it.name == tool)
        (resource,) = (await session.read_resource(listing.meta["ui"]["resourceUri"])).contents
        assert resource.mime_type == "text/html;profile=mcp-app"
        result = await self._client.raw(tool, **arguments)
        given = {
            "html": resource.text,
            "input": arguments,
            "result": result.model_dump(mode="json", by_alias=True, exclude_none=True),
            "hostContext": {"theme": theme, "locale": locale, "timeZone": "Asia/Tokyo"},
        }
        await self.page.evaluate("(given) => show(given)", given)
        return result

    async def is_drawn(self, name, canvases):
        """Check both themes, the second by a change. VIEW_SCREENSHOTS names a folder for pictures."""
        pictures = []
        for theme, background in (("light", "rgb(255, 255, 255)"), ("dark", "rgb(31, 33, 36)")):
            await self.page.evaluate("(theme) => setTheme(theme)", theme)
            await expect(self.view).to_have_css("background-color", background)
            await expect(self.view.locator("canvas")).to_have_count(canvases)
            for canvas in await self.view.locator("canvas").all():
                assert await canvas.evaluate(COLORED) > 50
            pictures.append(
                await self.view.locator("canvas").first.evaluate("(it) => it.toDataURL()")
            )
            height = round((await self.view.bounding_box())["height"] + 0.49)
            await expect(self.page.locator("iframe")).to_have_css("height", f"{height}px")
            if folder := os.environ.get("VIEW_SCREENSHOTS"):
                await self.view.screenshot(path=f"{folder}/{name}-{theme}.png")
        assert pictures[0] != pictures[1]
        assert await self.view.evaluate("(it) => it.scrollWidth <= it.clientWidth")
        await expect(self.view.locator("img, b, u, script")).to_have_count(0)


def host_script():
    if not MODULES.exists():
        subprocess.check_call([ROOT / "scripts/setup", "--panel"])
    command = [MODULES / ".bin/esbuild", Path(__file__).with_name("host.js"), "--bundle"]
    return subprocess.check_output(command, env=os.environ | {"NODE_PATH": str(MODULES)}, text=True)


@pytest.fixture(scope="module")
async def browser():
    async with chromium() as running:
        yield running, await asyncio.to_thread(host_script)


@pytest.fixture
async def chat(browser, home):
    running, script = browser
    page, faults = await running.new_page(viewport={"width": 720, "height": 1000}), []
    page.on("request", lambda it: faults.append(it.url))
    page.on("pageerror", faults.append)
    # A load that the page's own policy stops is logged as an error.
    page.on("console", lambda it: it.type == "error" and faults.append(it.text))
    await page.add_script_tag(content=script)
    yield Chat(page, home.viewer)
    await page.close()
    assert not faults


async def test_history(chat):
    await chat.call("ha_get_history", **HISTORY)
    await chat.is_drawn("history", 3)
    for text in (f"{HOSTILE}1 to 3 <i>", "<u>idle", "key [redacted]", "Living Room Temperature"):
        await expect(chat.view).to_contain_text(text)


async def test_a_peak_on_a_phone_that_starts_dark(chat):
    await chat.page.set_viewport_size({"width": 360, "height": 700})
    await chat.call("ha_get_history", "dark", entity_ids=[PEAK_ENTITY], start="14d")
    await expect(chat.view).to_have_css("background-color", "rgb(31, 33, 36)")
    await chat.is_drawn("phone", 1)
    await expect(chat.view).to_contain_text(f"to {PEAK_VALUE} °C")


async def test_energy(chat, home):
    await chat.call("ha_analyze", **OCTOBER)
    await chat.is_drawn("energy", 1)
    text = await home.viewer.call("ha_analyze", **OCTOBER)
    # The month is the home's, although the reader is in Tokyo.
    await expect(chat.view.locator("header")).to_have_text(re.compile(r"Energy1\W+31 Oct 2025"))
    await expect(chat.view).to_contain_text(f"€{text['cost']:.2f}")
    await expect(chat.view.locator("th")).to_contain_text(["Kitchen", HOSTILE])


async def test_a_meter_by_the_month(chat):
    months = {"start": "2025-09-01", "end": "2025-11-01", "period": "month"}
    await chat.call("ha_get_history", entity_ids=["utility:gas"], **months)
    await chat.is_drawn("meter", 1)
    await expect(chat.view.locator("li")).to_have_text(re.compile(r"utility:gas[\d.]+ m³"))


async def test_a_simulated_evening_with_a_change(chat):
    await chat.call("ha_backtest", **EVENING)
    await chat.is_drawn("timeline", 1)
    labels = {"Only with the change", "Only without it", "Either way"}
    assert set(await chat.view.locator("li").all_inner_texts()) == labels
    await expect(chat.view.get_by_role("img")).to_have_accessible_name(
        "Hallway Ceiling, Office Desk Lamp"
    )
    await expect(chat.view.locator("p")).to_have_text(
        [
            re.compile(rf"Hallway Ceiling: the change {it} 3 calls to turn off")
            for it in ("adds", "removes")
        ]
    )


async def test_with_nothing_to_draw_it_takes_no_room(chat):
    await chat.call("ha_analyze", analysis="database")
    await expect(chat.page.locator("iframe")).to_have_css("height", "0px")


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (ROOT / "view/package-lock.json").read_text()


async def test_the_labels_are_in_the_chats_language_or_else_in_english(chat):
    for locale, language, label in (("de-AT", "de", "Aus dem Netz"), ("pl", "en", "From the grid")):
        await chat.call("ha_analyze", locale=locale, **OCTOBER)
        await expect(chat.view).to_contain_text(label)
        assert await chat.view.evaluate("() => document.documentElement.lang") == language
