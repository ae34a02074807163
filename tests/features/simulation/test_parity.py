"""The backtest of recorded states against a Home Assistant that lived through them."""

from datetime import datetime
import json
from pathlib import Path
import subprocess
import sys

import pytest

from tests.harness import boot

from . import scenario

BY_HAND = {
    "repeated_hour": ["25T02:30:00+02", "25T07:00:00+02", "26T02:30:00+02", "26T02:30:00+01", "26T07:00:00+01"],
    "pattern_at_night": [
        "26T01:30:00+02", "26T02:00:00+02", "26T02:30:00+02",
        "26T02:00:00+01", "26T02:30:00+01", "26T03:00:00+01", "26T03:30:00+01",
    ],
}  # fmt: skip


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    command = [
        sys.executable,
        "-m",
        "tests.features.simulation.reference",
        tmp_path_factory.mktemp("real"),
    ]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[3]))


@pytest.fixture(scope="module")
async def client(tmp_path_factory):
    files = {"automations.yaml": scenario.automations_yaml()}
    folder = tmp_path_factory.mktemp("house")
    async with boot(folder, recorder=True, faults=False, files=files) as house:
        everything = {"entity_id": "all"}
        await house.hass.services.async_call("automation", "turn_off", everything, blocking=True)
        for at, *state in scenario.states():
            house.hass.states.async_set(*state, timestamp=at)
        yield await house.client("read")


@pytest.mark.parametrize("name", scenario.AUTOMATIONS)
async def test_it_runs_when_home_assistant_did(lived, client, name):
    period = {"start": scenario.START.isoformat(), "end": scenario.END.isoformat()}
    reply = await client.call("ha_backtest", id=name, limit=1000, **period)

    # A reply has whole seconds.
    runs = [datetime.fromisoformat(it).timestamp() + 0.5 for it in reply["runs"]]
    assert runs == pytest.approx(lived[name], abs=0.51, rel=0)
    assert reply["triggered"] == len(lived[f"{name}_twin"])
    assert reply["triggered"] - reply["ran"] == sum(it["times"] for it in reply.get("stopped", ()))
    if name in BY_HAND:
        assert reply["runs"] == [f"2025-10-{it}:00" for it in BY_HAND[name]]
