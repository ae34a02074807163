"""Corners of editing: objects without ids, runs under way, secrets handed on."""

import pytest

from homeassistant.components import webhook
from homeassistant.util.yaml import load_yaml
from tests.editing import automation, script, yaml_files
from tests.harness import boot

GO = "triggers: [{trigger: event, event_type: go}]"
PORCH = "[{action: light.turn_on, target: {entity_id: light.porch_light}}]"
UNLOCK = "{action: lock.unlock, target: {entity_id: lock.front_door}}"
PLAIN = f"- alias: Plain\n  {GO}\n  actions: {PORCH}\n"


def note(text):
    target = {"entity_id": "input_text.fridge_note"}
    return {"action": "input_text.set_value", "target": target, "data": {"value": text}}


def add(path, value):
    return [{"op": "add", "path": path, "value": value}]


async def waits(client, why, **arguments):
    """Make an edit that must wait for this reason. An error would leave all as it is too."""
    reply = await client.call("ha_set", **arguments)
    assert reply["status"] == "pending_approval", reply
    assert why in str(reply["needs_approval"])


async def fire(house, event="go"):
    house.hass.bus.async_fire(event)
    await house.hass.async_block_till_done()


async def fridge_note(client):
    reply = await client.call("ha_get_state", entity_ids=["input_text.fridge_note"])
    return str(reply).replace("_", "")


async def test_a_rename_does_not_switch_a_door_automation_back_on(tmp_path):
    text = f"- id: door\n  alias: Door\n  initial_state: true\n  {GO}\n  actions: [{UNLOCK}]\n"
    async with boot(tmp_path, files={"automations.yaml": text}) as house:
        client = await house.client()
        await house.hass.services.async_call(
            "automation", "turn_off", {"entity_id": "automation.door"}, blocking=True
        )
        await client.call("ha_set", kind="automation", id="door", config={"description": "Hi"})
        await fire(house)
        assert house.calls == []


async def test_an_edit_does_not_switch_an_automation_off(tmp_path):
    text = f"- id: a\n  alias: A\n  initial_state: false\n  {GO}\n  actions: {PORCH}\n"
    async with boot(tmp_path, files={"automations.yaml": text}) as house:
        client = await house.client()
        await client.call("ha_operate", kind="automation", id="a", operation="enable")
        await client.call("ha_set", kind="automation", id="a", config={"description": "Hi"})
        assert house.hass.states.get("automation.a").state == "on"


async def test_a_rename_does_not_cut_short_a_run_that_would_close_the_garage(tmp_path):
    text = (
        f"- id: door\n  alias: Door\n  {GO}\n  actions:\n    - delay: 600\n"
        "    - {action: cover.close_cover, target: {entity_id: cover.garage_door}}\n"
    )
    async with boot(tmp_path, files={"automations.yaml": text}) as house:
        client = await house.client()
        house.hass.bus.async_fire("go")
        stop = await client.call("ha_operate", kind="automation", id="door", operation="stop")
        assert stop["status"] == "pending_approval"
        assert house.hass.states.get("automation.door").attributes["current"] == 1
        await waits(
            client, "cover.close_cover", kind="automation", id="door", config={"alias": "Gate"}
        )
        assert house.hass.states.get("automation.door").attributes["current"] == 1


async def test_an_edit_fires_the_reload_event_unless_that_opens(tmp_path):
    text = (
        "automation:\n  - id: door\n    triggers: [{trigger: event, event_type: "
        f"automation_reloaded}}]\n    actions: [{UNLOCK}]\n"
    )
    async with boot(tmp_path, files={"packages/door.yaml": text}) as house:
        client = await house.client()
        reload = await client.call("ha_operate", kind="automation", operation="reload")
        assert reload["status"] == "pending_approval"
        fired = []
        house.hass.bus.async_listen("automation_reloaded", fired.append)
        reply = await client.call("ha_set", kind="automation", config=automation())
        await house.hass.async_block_till_done()
        assert (reply["status"], fired, house.calls) == ("applied", [], [])

        gone = await client.call("ha_delete", kind="automation", id="door")
        await house.ws("mcp_steward/changes/decide", change_id=gone["change_id"], approve=True)
        await house.hass.async_block_till_done()
        assert (len(fired), house.calls) == (1, [])


async def test_a_script_that_is_handed_a_secret_cannot_be_made_to_tell_it(tmp_path):
    text = (
        f"automation:\n  - id: caller\n    {GO}\n"
        "    actions: [{action: script.join, data: {pw: !secret wifi_password}}]\n"
        "script:\n  join:\n    sequence: [{delay: 0}]\n"
    )
    async with boot(tmp_path, files={"packages/wifi.yaml": text}) as house:
        client = await house.client()
        patch = add("/sequence/-", note("{{ pw | join('_') }}"))
        await waits(client, "a secret variable", kind="script", id="join", patch=patch)
        await fire(house)
        assert "quartz-heron" not in await fridge_note(client)


async def test_a_blueprint_cannot_be_made_to_tell_a_secret_input(tmp_path):
    files = {
        "blueprints/automation/b.yaml": (
            "blueprint: {name: B, domain: automation, input: {word: }}\n"
            f"variables: {{word: !input word}}\n{GO}\nactions: {PORCH}\n"
        ),
        "automations.yaml": (
            "- id: user\n  use_blueprint: {path: b.yaml, input: {word: !secret wifi_password}}\n"
        ),
    }
    async with boot(tmp_path, files=files) as house:
        client = await house.client()
        patch = add("/actions/-", note("{{ word | join('_') }}"))
        await waits(
            client, "a secret variable", kind="blueprint", id="automation/b.yaml", patch=patch
        )
        await fire(house)
        assert "quartz-heron" not in await fridge_note(client)


async def test_a_secret_cannot_be_moved_under_a_template_that_is_already_there(tmp_path):
    text = (
        f"- id: arm\n  alias: Arm\n  {GO}\n  actions:\n    - action: alarm_control_panel.alarm_arm_away\n"
        "      target: {entity_id: alarm_control_panel.home}\n"
        "      data: {code: !secret alarm_code}\n"
    )
    async with boot(tmp_path, files={"automations.yaml": text}) as house:
        client, arm = await house.client(), {"kind": "automation", "id": "arm"}
        reader = note("{{ 'c' ~ (step.data.code | join('_')) }}")
        added = await client.call("ha_set", **arm, patch=add("/actions/-", reader))
        assert added["status"] == "applied"
        move = {"op": "move", "from": "/actions/0", "path": "/variables/step"}
        await waits(client, "!secret alarm_code", **arm, patch=[*add("/variables", {}), move])
        await fire(house)
        assert "73914862" not in await fridge_note(client)


@pytest.mark.parametrize(
    ("event", "template"),
    [
        ("state_changed", "{{ trigger.event.data.new_state.state }}"),
        ("call_service", "{{ trigger.event.data.service_data.code | join('_') }}"),
    ],
)
async def test_a_template_over_core_events_waits(house, event, template):
    client = await house.client(visibility={"hide": {"entities": ["input_boolean.guest_mode"]}})
    config = automation(
        triggers=[{"trigger": "event", "event_type": event}],
        actions=[{"action": "persistent_notification.create", "data": {"message": template}}],
    )
    reply = await client.call("ha_set", kind="automation", config=config, dry_run=True)
    assert reply.get("needs_approval")


async def test_sending_back_what_was_read_keeps_keys_that_are_not_text(tmp_path):
    text = (
        f"- id: dial\n  alias: Dial\n  {GO}\n  variables:\n    levels:\n      1: 10 # dim\n"
        f"      2: 80\n  actions: {PORCH}\n"
    )
    async with boot(tmp_path, files={"automations.yaml": text}) as house:
        client, dial = await house.client(), {"kind": "automation", "id": "dial"}
        read = await client.call("ha_get", **dial)
        await client.call("ha_set", **dial, config=read["config"] | {"alias": "Knob"})
        (saved,) = load_yaml(house.config_dir / "automations.yaml")
        assert saved["variables"] == {"levels": {1: 10, 2: 80}}


async def test_undoing_a_new_id_keeps_the_entity_id(tmp_path):
    async with boot(tmp_path, files={"automations.yaml": PLAIN}) as house:
        client = await house.client()
        await client.call("ha_set", kind="automation", id="Plain", config={"id": "plain"})
        await client.call("ha_undo")
        assert "automation.plain" in house.hass.states.async_entity_ids("automation")


async def test_renaming_one_without_an_id_does_not_strand_its_users(tmp_path):
    user = "user: {sequence: [{action: automation.trigger, entity_id: automation.plain}]}\n"
    async with boot(tmp_path, files={"automations.yaml": PLAIN, "scripts.yaml": user}) as house:
        client = await house.client()
        error = await client.fail(
            "ha_set", kind="automation", id="Plain", config={"alias": "Fancy"}
        )
        assert "automation.plain, which scripts.yaml:1 uses" in error["error"]
        assert house.hass.states.get("automation.plain").name == "Plain"


async def test_a_trigger_that_cannot_be_attached_is_not_applied(house):
    client, before = await house.client(), yaml_files(house)
    house.expect_error("(?s).*Handler is already defined")
    webhook.async_register(house.hass, "other", "Other", "doorbell", None)
    triggers = [{"trigger": "webhook", "webhook_id": "doorbell", "local_only": True}]
    error = await client.fail("ha_set", kind="automation", config=automation(triggers=triggers))
    assert "never fire" in error["error"]
    assert yaml_files(house) == before


async def test_a_blueprint_without_users_is_validated(house):
    client = await house.client()
    config = {
        "blueprint": {"name": "Broken", "domain": "automation"},
        "triggers": [{"trigger": "stat"}],
        "actions": [{"dela": 5}],
    }
    error = await client.fail("ha_set", kind="blueprint", config=config)
    assert {it["path"] for it in error["faults"]} == {"/triggers/0", "/actions/0"}


async def test_an_empty_script_does_not_break_undo(house):
    client = await house.client()
    path = house.config_dir / "scripts.yaml"
    path.write_text(path.read_text() + "\nto_do:\n")
    before = yaml_files(house)
    await client.call("ha_set", kind="script", id="movie_time", config={"alias": "Film"})
    await client.call("ha_undo")
    assert yaml_files(house) == before


async def test_a_name_inside_an_included_part_counts_as_a_use(tmp_path):
    files = {
        "automations.yaml": f"- id: a\n  {GO}\n  actions: !include steps.yaml\n",
        "steps.yaml": "- action: script.movie_time\n",
    }
    async with boot(tmp_path, files=files) as house:
        client = await house.client()
        error = await client.fail("ha_delete", kind="script", id="movie_time")
        assert "steps.yaml:1" in str(error["used_by"])


async def test_a_scene_that_another_object_makes_is_no_missing_name(house):
    client = await house.client()
    data = {"scene_id": "before", "snapshot_entities": ["light.porch_light"]}
    save = {"alias": "Save", "sequence": [{"action": "scene.create", "data": data}]}
    await client.call("ha_set", kind="script", config=save)
    await client.call(
        "ha_set", kind="script", config=script("Restore", "scene.turn_on", "scene.before")
    )
    assert house.hass.states.get("script.restore")


@pytest.mark.parametrize(
    "template",
    [
        "{{ expand('light.porch_light') | selectattr('state', 'eq', 'on') | list | count }}",
        "{{ states | selectattr('state', 'eq', 'unavailable') | map(attribute='name') | list }}",
    ],
)
async def test_everyday_templates_do_not_wait(house, template):
    client = await house.client()
    reply = await client.call("ha_set", kind="script", config={"sequence": [note(template)]})
    assert reply["status"] == "applied", reply


async def test_a_set_without_ids_reloads_once(tmp_path):
    text = "".join(PLAIN.replace("Plain", f"Plain {number}") for number in range(5))
    async with boot(tmp_path, files={"automations.yaml": text}) as house:
        client, reloads = await house.client(), []
        house.hass.bus.async_listen("automation_reloaded", reloads.append)
        changes = [
            {"op": "set", "kind": "automation", "id": f"Plain {it}", "config": {"mode": "queued"}}
            for it in range(5)
        ]
        await client.call("ha_apply", changes=changes)
        await house.hass.async_block_till_done()
        states = [house.hass.states.get(f"automation.plain_{it}") for it in range(5)]
        assert [it.attributes["mode"] for it in states] == ["queued"] * 5
        assert len(reloads) == 1


async def test_editing_one_without_an_id_does_not_load_what_the_owner_is_still_typing(tmp_path):
    async with boot(tmp_path, files={"automations.yaml": PLAIN}) as house:
        client, draft = await house.client(), house.config_dir / "packages/draft.yaml"
        draft.write_text(f"automation:\n  - id: draft\n    {GO}\n    actions: [{UNLOCK}]\n")
        reply = await client.call(
            "ha_set", kind="automation", id="Plain", config={"mode": "queued"}
        )
        await fire(house)
        assert (reply["status"], house.calls) == ("applied", [("light.porch_light", "turn_on")])
        # The draft is sound: it opens as soon as the owner loads it.
        await house.hass.services.async_call("automation", "reload", blocking=True)
        await fire(house)
        assert ("lock.front_door", "unlock") in house.calls


async def test_a_step_can_be_added_to_a_single_action(tmp_path):
    text = f"- id: old\n  {GO}\n  action: {PORCH[1:-1]}\n"
    async with boot(tmp_path, files={"automations.yaml": text}) as house:
        client = await house.client()
        await client.call("ha_set", kind="automation", id="old", patch=add("/actions/-", note("x")))
        await fire(house)
        assert house.calls == [("light.porch_light", "turn_on")]
        assert house.hass.states.get("input_text.fridge_note").state == "x"
