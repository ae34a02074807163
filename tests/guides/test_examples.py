"""Each guide's examples, run in order through the real tools."""

from pathlib import Path
import re

import pytest
import yaml

from custom_components.mcp_steward.features.catalog import TOOLS
from custom_components.mcp_steward.features.describe import guides
from custom_components.mcp_steward.server.instructions import INSTRUCTIONS
from custom_components.mcp_steward.server.prompts import JOBS, tools_in
from tests.harness import boot

TOOL_NAMED = {it.name: it for it in TOOLS}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), recorder=True, faults=False) as house:
        yield house, await house.client("build")


async def follow(client, name):
    """Return the replies to a guide's examples by tool. Each write must go through."""
    text = (await client.call("ha_describe", topic=f"guide:{name}"))["guide"]
    blocks = re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)
    assert len(blocks) * 2 == text.count("```")
    replies = {}
    for block in blocks:
        ((tool, arguments),) = yaml.safe_load(block).items()
        reply = await client.call(tool, **arguments)
        if TOOL_NAMED[tool].for_arguments(arguments).writes:
            assert reply["status"] == ("dry_run" if arguments.get("dry_run") else "applied"), reply
            assert "warnings" not in reply, reply
        replies.setdefault(tool, []).append(reply)
    return replies


async def test_automations(home):
    house, client = home
    replies = await follow(client, "automations")
    assert replies["ha_audit"][0]["findings"] == []
    saved = await client.call("ha_get", kind="automation", id="Desk lamp follows motion")
    assert saved["config"]["triggers"][1]["for"] == {"minutes": 10}
    house.entity("binary_sensor.office_motion").report(is_on=True)
    await house.hass.async_block_till_done()
    assert house.hass.states.get("automation.desk_lamp_follows_motion").attributes["last_triggered"]
    assert house.hass.states.get("light.office_desk_lamp").state == "on"


async def test_helpers(home):
    house, client = home
    await follow(client, "helpers")
    assert house.hass.states.get("input_boolean.early_shift").state == "on"
    assert house.hass.states.get("automation.coffee_for_the_early_shift").state == "on"
    (damp,) = (it for it in house.hass.states.async_all() if "is_damp" in it.entity_id)
    assert damp.state in ("on", "off")
    rows = re.findall(r"^\| .+ \| (.+) \|$", guides.guide("helpers").text, re.MULTILINE)[1:]
    for name in set(re.findall(r"\w+", " ".join(rows).replace("with restore", ""))):
        assert await client.call("ha_describe", topic=f"helper:{name}")


async def test_templates(home):
    house, client = home
    cold, lights, rose = (await follow(client, "templates"))["ha_eval_template"]
    states = house.hass.states
    outside = float(states.get("sensor.outdoor_temperature").state)
    assert cold["result"] is (outside < 3)
    assert set(lights["result"]) == {"light.kitchen_ceiling", "light.kitchen_lamp"}
    assert rose["result"] is True
    inside = float(states.get("sensor.living_room_temperature").state)
    assert float(states.get("sensor.warmer_inside_by").state) == round(inside - outside, 1)
    house.entity("sensor.outdoor_temperature").report(available=False)
    await house.hass.async_block_till_done()
    assert states.get("sensor.warmer_inside_by").state == "unknown"


async def test_dashboards(home):
    house, client = home
    await follow(client, "dashboards")
    config = await house.ws("lovelace/config", url_path="upstairs-rooms")
    cards = config["views"][0]["sections"][0]["cards"]
    assert [it["type"] for it in cards] == ["heading", "tile", "tile"]


async def test_refactoring(home):
    house, client = home
    replies = await follow(client, "refactoring")
    assert "hallway_motion_light" in str(replies["ha_find_references"])
    assert replies["ha_audit"][-1]["findings"] == []
    assert house.hass.states.get("automation.porch_light_on_vacation").state == "off"
    assert "light.workshop_light" not in (house.config_dir / "automations.yaml").read_text()


async def test_debugging(home):
    replies = await follow(home[1], "debugging")
    assert replies["ha_backtest"][0]["ran"] == 1


async def test_testing(home):
    replies = await follow(home[1], "testing")
    dry_run, bug, fix = replies["ha_set"]
    assert dry_run["difference"].startswith("last week: 7 more turn-ons of Porch Light")
    assert [it["scenarios"][0]["passed"] for it in (bug, fix)] == [False, True]
    assert replies["ha_operate"][0]["passed"]


def test_every_guide_is_served_short_and_names_real_tools():
    folder = Path(guides.__file__).parents[2] / "guides"
    assert {it.stem for it in folder.iterdir()} == set(guides.GUIDES)
    texts = [guides.guide(it).text for it in guides.GUIDES]
    assert max(map(len, texts)) < 3000
    texts += [INSTRUCTIONS, *(text for it in JOBS.values() for text in (it.request, *it.extras))]
    assert tools_in(" ".join(texts)) <= {it.name for it in TOOLS}
    assert set(re.findall(r"guide:(\w+)", " ".join(texts))) <= set(guides.GUIDES)
