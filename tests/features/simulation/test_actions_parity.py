"""Random automations make the same calls, in the same order and at the same times, as in real life.

PARITY_CASES and PARITY_SEED lengthen and vary the run.
"""

import asyncio
from datetime import datetime, timedelta
from itertools import batched
import json
import os
from pathlib import Path
import subprocess
import sys

import pytest

from tests.harness import boot

from .generate import SECONDS, START, Case, add_sensors, files

FIRST = int(os.environ.get("PARITY_SEED", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("PARITY_CASES", "24")))


async def simulated(client, cases):
    states = [{"entity_id": it, "state": "off"} for case in cases for it in case.sensors] + [
        {"entity_id": entity_id, "state": state, "at": (START + timedelta(seconds=seconds)).isoformat()}
        for case in cases
        for seconds, entity_id, state in case.states()
    ]  # fmt: skip
    span = {"start": START.isoformat(), "end": (START + timedelta(seconds=SECONDS)).isoformat()}
    calls, more = [], {}
    while more is not None:
        reply = await client.call("ha_backtest", states=states, limit=1000, **span, **more)
        assert not reply.keys() & {"halted", "not_replayed", "errors"}, str(reply | {"calls": None})
        calls += reply["calls"]
        more = {"cursor": reply["cursor"]} if "cursor" in reply else None
    assert not any("times" in it for it in calls)
    return calls


def comparable(service, entity_ids, data):
    fields = {key: it for key, it in data.items() if key != "entity_id"}
    named = [entity_ids] if isinstance(entity_ids, str) else entity_ids
    return service, [it for it in named or () if it != service], fields


@pytest.mark.timeout(600)
@pytest.mark.parametrize("seeds", list(batched(SEEDS, 100, strict=False)), ids=lambda it: it[0])
async def test_the_twin_does_what_home_assistant_does(tmp_path, seeds):
    command = [
        sys.executable,
        "-m",
        "tests.features.simulation.lived",
        tmp_path / "real",
        *map(str, seeds),
    ]
    output = await asyncio.to_thread(
        subprocess.check_output, command, cwd=Path(__file__).parents[3]
    )
    lived, differing = json.loads(output), {}
    async with boot(tmp_path, faults=False, files=files(seeds)) as house:
        await add_sensors(house.hass, seeds)
        client = await house.client("read")
        for cases in batched(map(Case, seeds), 8, strict=False):
            twin = await simulated(client, cases)
            for case in cases:
                real = [
                    # A reply has whole seconds.
                    (
                        pytest.approx(at - 0.5, abs=0.52),
                        *comparable(service, data.get("entity_id"), data),
                    )
                    for at, service, data in lived
                    if case.name in f"{service} {data}"
                ]
                own = [
                    (
                        datetime.fromisoformat(it["at"]).timestamp(),
                        *comparable(it["service"], it.get("entity_ids"), it.get("data", {})),
                    )
                    for it in twin
                    if case.name in it["by"]
                ]
                if own != real:
                    pairs = zip([*own, None], [*real, None], strict=False)
                    differing[case.name] = next(it for it in pairs if it[0] != it[1])
    assert len(lived) > 5 * len(seeds)
    assert not differing, "\n".join(map(str, differing.items()))
