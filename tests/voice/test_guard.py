"""A timer or a read opens nothing that a command could not."""

import pytest

from scripts.house.voice import add_voice
from tests.small_homes import home, stays_locked

from .conftest import Speaker

PACKAGE = """
automation:
  - triggers: {trigger: state, entity_id: timer_list.bedroom_timers, to: "1"}
    actions: [UNLOCK]
  - triggers: {trigger: event, event_type: call_service, event_data: {domain: weather}}
    actions: [UNLOCK]
"""


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    folder = tmp_path_factory.mktemp("house")
    async with home(folder, PACKAGE, components=["conversation"]) as (house, _):
        house.voice = await add_voice(house.hass)
        yield house


async def test_a_timer_that_would_unlock_waits(house, kitchen):
    start = {"action": "start", "minutes": 5}
    assert (await kitchen.call("ha_timer", **start))["status"] == "applied"
    waiting = await Speaker(house, "bedroom").call("ha_timer", **start)
    assert waiting["status"] == "pending_approval"
    await stays_locked(house)


async def test_a_read_that_would_unlock_is_refused(house):
    reader = await house.client("read")
    error = await reader.fail("ha_call_service", service="weather.get_forecasts")
    (row,) = (await reader.call("ha_get_state", entity_ids="weather.forecast"))["states"]
    assert (error["code"], row["state"], "forecast" in row) == ("denied", "cloudy", False)
    await stays_locked(house)
