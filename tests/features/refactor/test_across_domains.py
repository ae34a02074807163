"""Replacing an entity by one of another domain rewrites only what will still work."""

import json

import pytest
import yaml

from tests.editing import approve
from tests.harness import boot

OLD, SWITCH, COVER = "light.workshop_light", "switch.coffee_maker", "cover.bedroom_blind"
_AIM = {"target": {"entity_id": OLD}}
_READ = {"condition": "template", "value_template": f"{{{{ is_state('{OLD}', 'on') }}}}"}
_INPUT = {"motion": "binary_sensor.hallway_motion", "light": OLD}
# With the new domains for which each is rewritten.
CASES = {
    "plain_call": ({"actions": [{"action": "light.turn_on", **_AIM}]}, [SWITCH]),
    "generic_call": ({"actions": [{"action": "homeassistant.toggle", **_AIM}]}, [SWITCH, COVER]),
    "any_change": ({"triggers": [{"trigger": "state", "entity_id": OLD}]}, [SWITCH, COVER]),
    "to_on": ({"triggers": [{"trigger": "state", "entity_id": OLD, "to": "on"}]}, [SWITCH]),
    "reads_state": ({"conditions": [_READ]}, [SWITCH]),
    "in_a_branch": ({"actions": [{"choose": [], "default": [_READ]}]}, [SWITCH]),
    "attribute": ({"triggers": [{"trigger": "state", "entity_id": OLD, "attribute": "x"}]}, []),
    "reads_attribute": ({"conditions": [f"{{{{ state_attr('{OLD}', 'brightness') }}}}"]}, []),
    "own_trigger": ({"triggers": [{"trigger": "light.turned_on", **_AIM}]}, []),
    "picked_service": ({"actions": [{"action": "{{ 'light.toggle' }}", **_AIM}]}, []),
    "old_syntax": (
        {
            "actions": [
                {"service": "light.turn_on", "entity_id": OLD, "data_template": {"flash": "long"}}
            ]
        },
        [],
    ),
    "generic_on": ({"actions": [{"action": "homeassistant.turn_on", **_AIM}]}, [SWITCH]),
    "generic_data": (
        {"actions": [{"action": "homeassistant.toggle", **_AIM, "data": {"brightness": 5}}]},
        [],
    ),
    "picked_data": ({"actions": [{"action": "light.toggle", **_AIM, "data": "{{ {} }}"}]}, []),
    "picked_target": (
        {"actions": [{"action": "light.toggle", "target": f"{{{{ {{'entity_id': '{OLD}'}} }}}}"}]},
        [],
    ),
    "one_of_two": (
        {
            "actions": [
                {"action": "light.toggle", "target": {"entity_id": f"{{{{ x or '{OLD}' }}}}"}}
            ]
        },
        [],
    ),
    "kept_target": ({"variables": {"aim": {"entity_id": OLD}}}, []),
    "variable": ({"variables": {"lamp": OLD}}, []),
    "script_field": ({"actions": [{"action": "script.good_night", "data": {"lamp": OLD}}]}, []),
    "blueprint": ({"use_blueprint": {"path": "house/motion_light.yaml", "input": _INPUT}}, []),
}


def _automation(key, parts):
    usual = {"triggers": [{"trigger": "event", "event_type": "never"}], "actions": []}
    return {"id": key, **({} if "use_blueprint" in parts else usual), **parts}


@pytest.mark.parametrize("new", [SWITCH, COVER])
async def test_what_would_stop_working_is_left_and_listed(tmp_path, new):
    package = {
        "automation": [_automation(key, parts) for key, (parts, _) in CASES.items()],
        "light": [{"platform": "group", "name": "Outer", "entities": [OLD]}],
        "scene": [{"id": "lit", "name": "Lit", "entities": {OLD: "on"}}],
    }
    files = {"packages/more.yaml": yaml.safe_dump(json.loads(json.dumps(package)))}
    async with boot(tmp_path, faults=False, files=files) as house:
        cards = [{"type": "light", "entity": OLD}, {"type": "tile", "entity": OLD}]
        await house.ws("lovelace/dashboards/create", url_path="a-b", title="Cards")
        await house.ws("lovelace/config/save", url_path="a-b", config={"views": [{"cards": cards}]})
        client = await house.client()
        reply = await client.call("ha_refactor", old=OLD, new=new, mode="replace")
        if reply["status"] == "pending_approval":
            await approve(house, reply)

        written = yaml.safe_load((house.config_dir / "packages/more.yaml").read_text())
        kept = {it["id"] for it in written["automation"] if it in package["automation"]}
        assert kept == {key for key, (_, fits) in CASES.items() if new not in fits}
        assert {it["id"] for it in written["automation"] if new in str(it)} == CASES.keys() - kept
        assert written["light"] == package["light"]
        assert written["scene"][0]["entities"] == {SWITCH if new == SWITCH else OLD: "on"}
        view = (await house.ws("lovelace/config", url_path="a-b"))["views"][0]
        assert [it["entity"] for it in view["cards"]] == [OLD, new]
        others = {"light.outer", "a-b", *([] if new == SWITCH else ["lit"])}
        listed = {it["id"] for it in reply["not_rewritten"]}
        assert listed <= kept | others
        assert len(listed) + reply.get("more_not_rewritten", 0) == len(kept | others)


async def test_an_id_behind_a_secret_is_a_doubt_for_every_entity(tmp_path):
    files = {
        "packages/more.yaml": "script: {shy: {sequence: {action: light.toggle, entity_id: !secret lamp}}}",
        "secrets.yaml": f"alarm_code: '1'\nlamp: {OLD}",
    }
    async with boot(tmp_path, faults=False, files=files) as house:
        client = await house.client()
        for old in (OLD, SWITCH):
            reply = await client.call("ha_refactor", old=old, new="other", dry_run=True)
            assert [it["id"] for it in reply["not_rewritten"] if "secret" in it["why"]] == ["shy"]


async def test_a_scene_step_and_a_clash_of_states_are_left(tmp_path):
    package = {
        "scene": [{"id": "lit", "name": "Lit", "entities": {OLD: "on", SWITCH: "off"}}],
        "script": {"shows": {"sequence": [{"scene": "scene.lit"}]}},
    }
    text = yaml.safe_dump(package)
    async with boot(tmp_path, faults=False, files={"packages/more.yaml": text}) as house:
        client = await house.client()
        for old, new, left in ((OLD, SWITCH, "lit"), ("scene.lit", "script.good_night", "shows")):
            reply = await client.call("ha_refactor", old=old, new=new, mode="replace")
            assert [it["id"] for it in reply["not_rewritten"]] == [left]
        assert (house.config_dir / "packages/more.yaml").read_text() == text
