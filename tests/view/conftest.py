"""A house with a past and an Energy dashboard, and a client that can show the view."""

from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
import pytest

from tests.features.history.support import live, settle
from tests.features.history.test_energy import METERS, SETTINGS, add_meter
from tests.harness import boot

APPS = [advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})]
SECRET = "quartz-heron-lantern-58"
HOSTILE = '</script><img src="http://127.0.0.1/x" onerror="document.title=1"><b>{{ 7*7 }}'


@pytest.fixture(scope="package")
async def home(tmp_path_factory):
    files = {"secrets.yaml": f"alarm_code: '73914862'\nwifi_password: {SECRET}\n"}
    folder = tmp_path_factory.mktemp("house")
    async with boot(folder, history=True, components=["energy"], files=files) as house:
        for key, (most, unit) in METERS.items():
            add_meter(house, key, most, unit)
        await settle(house)
        devices = [
            *SETTINGS["device_consumption"][:2],
            {"stat_consumption": "sensor.dryer", "name": HOSTILE},
        ]
        await house.ws("energy/save_prefs", **SETTINGS | {"device_consumption": devices})
        past = [(600, "1"), (300, "unavailable"), (200, "3")]
        await live(house, "sensor.odd", past, friendly_name=HOSTILE, unit_of_measurement="<i>")
        past = [(600, "<u>idle"), (300, f"key {SECRET}")]
        await live(house, "sensor.router", past, friendly_name=f"Router {SECRET}")
        house.viewer = await house.client(extensions=APPS)
        yield house
