"""Memory and work grow no faster than the job."""

from unittest.mock import patch

import psutil
import pytest

from custom_components.mcp_steward.home.sandbox.process import Child
from homeassistant.components.recorder import get_instance
from homeassistant.util import dt as dt_util
from tests.harness import boot

SENSOR = "sensor.chatty"


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), recorder=True) as house:
        yield house


async def test_a_backtest_does_not_hold_the_whole_past_as_objects(home):
    client, now, rows = await home.client(), dt_util.utcnow().timestamp(), 4000
    for number in range(rows):
        attributes = {"forecast": [{}] * 200, "number": number}
        then = now - (rows - number) * 3600
        home.hass.states.async_set(SENSOR, str(number), attributes, timestamp=then)
    await get_instance(home.hass).async_block_till_done()
    held, receive = [], Child.receive

    async def measured(child):
        message = await receive(child)
        held.append(psutil.Process(child._process.pid).memory_info().rss)
        return message

    config = {"triggers": [{"trigger": "state", "entity_id": SENSOR}]}
    with patch.object(Child, "receive", measured):
        reply = await client.call("ha_backtest", config=config, start="170d")
    assert reply["triggered"] == rows - 1
    # The attributes alone are 58 MB as objects.
    assert max(held) - held[0] < 30e6
