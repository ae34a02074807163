"""A kind, a tool or a check that cannot be imported is switched off alone."""

import json
import subprocess
import sys

from scripts.house.folder import STEWARD

# In a process of its own, since this one has imported them all.
SERVE = """
import asyncio, json, pathlib, sys
import homeassistant

for name in ("kinds.energy", "features.explain.tool", "features.audit.checks.low_battery"):
    sys.modules[f"custom_components.mcp_steward.{name}"] = None

import custom_components.mcp_steward
from tests.breaking import ask_to_unlock, repair, toggle
from tests.harness import boot
from tests.harness.watchdog import watchdog

async def main():
    watchdog.expected.append("could not be imported")
    async with boot(pathlib.Path(sys.argv[1])) as house:
        client = await house.client()
        await toggle(house, client)
        await ask_to_unlock(client)
        await client.call("ha_audit")
        await client.call("ha_set", kind="area", id="kitchen", config={"name": "Galley"})
        errors = [
            await client.fail("ha_explain"),
            await client.fail("ha_list", kind="energy"),
            await client.fail("ha_set", kind="energy", config={"type": "gas"}),
        ]
        listed = [it.name for it in (await client.session.list_tools()).tools]
        cause = repair(house, "parts_off").translation_placeholders["cause"]
        print(json.dumps([errors, listed, cause, [it for it in house.calls if it[0] == "lock"]]))

asyncio.run(main())
"""


def test_the_rest_works_and_a_repair_names_each(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", SERVE, tmp_path],
        capture_output=True,
        check=False,
        text=True,
        cwd=STEWARD.parents[1],
    )
    assert not done.returncode, done.stderr
    errors, listed, cause, lock_calls = json.loads(done.stdout.splitlines()[-1])

    for error, part in zip(
        errors, ("tool ha_explain", "kind 'energy'", "kind 'energy'"), strict=True
    ):
        assert error["code"] == "unavailable"
        assert "Switched off" in error["error"]
        assert part in error["error"]
    assert "ha_get_traces" in listed
    assert "ha_explain" not in listed
    for name in ("energy", "ha_explain", "low_battery"):
        assert f"{name} (ModuleNotFoundError" in cause
    assert not lock_calls
