"""An audit keeps up with a home that changes."""

from collections import Counter
from random import Random

import probatio
import pytest
import yaml

from custom_components.mcp_steward.automation.index import BehaviorIndex
from tests.harness import boot

from .churn import churning
from .messy import LAMP, PORCH, do, findings, rule, say, when


async def _report(client):
    return await client.call("ha_audit", checks="all", unfold=True, limit=1000)


async def _kept_and_fresh(app):
    kept, fresh = app.context.behaviors, BehaviorIndex(app.registries, app.context.sources)
    await fresh.refresh()
    return [
        {
            (it.owner, it.role, it.reads)
            for owner in fresh.loaded
            for it in index.listeners_of(owner)
        }
        for index in (kept, fresh)
    ]


@pytest.mark.parametrize("seed", [122, 127])
async def test_the_index_follows_every_change_of_the_home(tmp_path, seed):
    found = Counter()
    async with churning(tmp_path, Random(seed)) as churn:
        client = await churn.house.client("read")
        for step in range(40):
            change = await churn.change()
            report = await _report(client)
            kept, fresh = await churn.house.entry.runtime_data.thread.run(_kept_and_fresh)
            assert kept == fresh, (step, change)
            assert "did not finish" not in str(report["incomplete"])
            found.update(it["check"] for it in report["findings"])
    assert found.keys() >= {"unknown_reference", "never_fires", "loop", "fight", "protected"}


async def _write(house, *rules):
    text = yaml.safe_dump({"automation": list(rules)}, sort_keys=False)
    (house.config_dir / "packages/more.yaml").write_text(text)
    await house.hass.services.async_call("automation", "reload", blocking=True)


async def _ids(client, check):
    return sorted(it["id"] for it in await findings(client, check))


async def test_reordering_data_loses_no_finding(house):
    client, data = await house.client("read"), {"brightness_pct": 400, "transition": 1}
    for own in (data, dict(reversed(data.items()))):
        rules = (rule(key, do("light.turn_on", LAMP, **own)) for key in ("one", "two"))
        await _write(house, *rules)
        assert {"one", "two"} <= {*await _ids(client, "failing")}


async def test_a_validator_that_crashes_spoils_nothing_else(house):
    schema = probatio.Schema({"name": lambda it: it.lower()})
    house.hass.services.async_register("gadget", "run", lambda _: None, schema)
    odd = rule("odd", {"action": "gadget.run", "data": {"name": 5}})
    await _write(house, odd, rule("bad", do("light.turn_on", LAMP, brightness_pct=400)))
    assert "bad" in await _ids(await house.client("read"), "failing")


async def test_a_file_that_came_and_went_leaves_no_finding(house):
    client = await house.client("read")
    before = await _ids(client, "unknown_reference")
    await _write(house, rule("brief", do("light.turn_on", "light.nowhere")))
    await house.entry.runtime_data.thread.run(
        lambda app: app.context.config_index.refresh(app.workspace())
    )
    (house.config_dir / "packages/more.yaml").unlink()
    assert await _ids(client, "unknown_reference") == before


async def test_a_file_that_becomes_readable_is_read(house):
    client, file = await house.client("read"), house.config_dir / "blueprints/automation/spare.yaml"
    text = "blueprint: {name: Küche, domain: automation}\nactions: []\n"
    file.write_bytes(text.encode("latin-1"))
    assert "automation/spare.yaml" not in await _ids(client, "unused")
    file.write_bytes(text.encode())
    assert "automation/spare.yaml" in await _ids(client, "unused")


async def test_an_automation_with_many_targets_still_fights_and_loops(tmp_path):
    async with boot(tmp_path, faults=False) as house:
        lights = [PORCH, *(f"light.spot_{number}" for number in range(300))]
        for entity_id in lights[1:]:
            house.hass.states.async_set(entity_id, "off")
        lit, dark = when(PORCH, to="on"), when(PORCH, to="off")
        await _write(
            house,
            rule("wide", do("light.turn_off", lights), on=lit),
            rule("rival", do("light.turn_on", lights[-1]), on=lit),
            rule("back", do("light.turn_on", PORCH), on=dark),
        )
        client = await house.client("read")
        assert await _ids(client, "fight") == ["rival"]
        assert await _ids(client, "loop") == ["back"]


async def test_a_run_that_failed_before_a_restart_is_found(house):
    await _write(house, rule("raises", say("{{ 1 / trigger.event.data.by }}")))
    house.hass.bus.async_fire("raises", {"by": 0})
    await house.hass.async_block_till_done()
    await house.restart()
    assert "raises" in await _ids(await house.client("read"), "failing")
