"""Take the README's picture of a simulation: `python -m tests.view.picture`.

The chart is the product's own view of a real `ha_backtest` of the demo house. Only the question
above it is added here.
"""

import asyncio
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.async_api import expect

from tests.harness import boot
from tests.panel.browser import ROOT, chromium

from .conftest import APPS
from .test_browser import Chat, host_script

PICTURE = ROOT / "docs/images/simulation.png"
QUESTION = (
    "What would have happened last week if the hallway light only came on after sunset, "
    "and the porch light came on when the front door opened after sunset?"
)
AFTER_SUNSET = {"condition": "sun", "after": "sunset"}
DRAFT = [
    {
        "kind": "automation",
        "id": "Hallway motion light",
        "patch": [{"op": "add", "path": "/conditions/-", "value": AFTER_SUNSET}],
    },
    {
        "kind": "automation",
        "config": {
            "alias": "Porch light for the door",
            "triggers": [
                {"trigger": "state", "entity_id": "binary_sensor.front_door_contact", "to": "on"}
            ],
            "conditions": [AFTER_SUNSET],
            "actions": [{"action": "light.turn_on", "target": {"entity_id": "light.porch_light"}}],
        },
    },
]
STYLE = """
body { zoom: 2; margin: 0; padding: 14px 14px 10px; background: #f4f5f7; }
body::before {
  content: "%s"; display: block; margin: 0 0 12px 22%%; padding: 10px 14px;
  border-radius: 14px 14px 4px; background: #dbe8f9; font: 14px/1.4 system-ui;
}
"""


async def main():
    with TemporaryDirectory() as folder:
        async with boot(Path(folder), history=True) as house, chromium() as browser:
            page = await browser.new_page(viewport={"width": 1560, "height": 1200})
            await page.set_content("<!doctype html>")
            await page.add_script_tag(content=await asyncio.to_thread(host_script))
            await page.add_style_tag(content=STYLE % QUESTION)
            chat = Chat(page, await house.client(extensions=APPS))
            await chat.call("ha_backtest", changes=DRAFT)
            await expect(chat.view).to_contain_text("Porch Light: the change adds")
            await page.wait_for_timeout(1000)
            return await page.locator("body").screenshot()


if __name__ == "__main__":
    shot = Image.open(BytesIO(asyncio.run(main()))).convert("RGB")
    shot.quantize(128).save(PICTURE, optimize=True)
