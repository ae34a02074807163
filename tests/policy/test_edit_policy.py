"""Which edits wait for a person, and what an edit may not reveal."""

import pytest

from tests.editing import approve, automation, replace, running, script, yaml_files
from tests.harness import boot

UNLOCK = {"action": "lock.unlock", "target": {"entity_id": "lock.front_door"}}
FILES = {
    "packages/door.yaml": """
automation:
  - id: door
    alias: Door
    triggers: [{trigger: state, entity_id: input_boolean.vacation_mode, to: "on"}]
    actions: [{action: lock.unlock, target: {entity_id: lock.front_door}}]
  - id: typed
    alias: Typed
    triggers: [{trigger: webhook, webhook_id: hook-by-hand, local_only: true}]
    actions:
      - action: alarm_control_panel.alarm_arm_home
        target: {entity_id: alarm_control_panel.home}
        data: {code: "5512"}
script:
  holder:
    variables: {pw: !secret wifi_password}
    sequence: [{delay: 1}]
input_text: {gate_code: {initial: "9090"}}
""",
}


def says(template):
    step = {"action": "persistent_notification.create", "data": {"message": template}}
    return {"kind": "script", "config": {"alias": "Says", "sequence": [step]}}


@pytest.fixture(scope="module")
async def client(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("policy"), files=FILES) as house:
        yield await house.client()


@pytest.fixture
async def house(tmp_path):
    async with boot(tmp_path, files=FILES) as running_house:
        yield running_house


@pytest.mark.parametrize(
    "step",
    [
        {"kind": "automation", "config": automation(actions=[UNLOCK])},
        {"kind": "automation", "config": automation(service="lock.unlock", entity="{{ x }}")},
        {
            "kind": "automation",
            "config": automation(
                service="input_boolean.turn_on", entity="input_boolean.vacation_mode"
            ),
        },
        {
            "kind": "automation",
            "config": automation(service="automation.trigger", entity="automation.door"),
        },
        {
            "kind": "automation",
            "config": automation(service="lock.unlock", entity="lock.later"),
            "allow_missing": True,
        },
        {
            "kind": "script",
            "config": script(service="cover.open_cover", entity="cover.garage_door"),
        },
        {"kind": "script", "config": {"sequence": [{"action": "homeassistant.restart"}]}},
        {"kind": "scene", "config": {"name": "Open", "entities": {"lock.front_door": "unlocked"}}},
        {"kind": "automation", "id": "door", "patch": replace("/triggers/0/to", "off")},
        {"kind": "automation", "id": "door", "patch": replace("/actions/0/action", "lock.lock")},
        {"kind": "automation", "id": "door", "op": "delete"},
        {
            "kind": "blueprint",
            "id": "house/motion_light.yaml",
            "patch": [{"op": "add", "path": "/actions/-", "value": UNLOCK}],
        },
        {"kind": "automation", "id": "door", "config": {"description": "!secret wifi_password"}},
        {"kind": "automation", "id": "typed", "patch": replace("/actions/0/data/code", "5512")},
        {
            "kind": "script",
            "id": "holder",
            "patch": replace("/sequence/0/delay", "{{ pw | length }}"),
        },
        says("!secret wifi_password"),
        says("!env_var HOME"),
        says("{{ state_attr('camera.driveway', 'access_token') | reverse }}"),
        says("{{ state_attr('came' ~ 'ra.driveway', 'entity' ~ '_picture') }}"),
        says("{{ states.camera | list }}"),
        says("{{ states | map(attribute='attributes.access_token') | list }}"),
        says(
            "{{ states.camera | selectattr('attributes.access_token', 'lt', 'm') | list | count }}"
        ),
        says("{{ states.camera | map('string') | list }}"),
        says("{{ ['camera.driveway'] | map('state_attr', 'access_token') | list }}"),
        says("{% set f = states %}{{ f.camera.driveway }}"),
        says("{{ states('input_text.gate_code') | int + 1 }}"),
    ],
    ids=lambda step: str(step)[-70:],
)
async def test_it_waits(client, step):
    assert (await client.call("ha_apply", changes=[step]))["status"] == "pending_approval"


@pytest.mark.parametrize(
    "step",
    [
        {"kind": "automation", "id": "door", "config": {"alias": "Gate", "description": "Opens"}},
        {"kind": "automation", "config": automation(service="lock.lock", entity="lock.front_door")},
        {"kind": "automation", "config": automation(entity="{{ trigger.event.data.light }}")},
        {
            "kind": "automation",
            "config": automation(triggers=[{"trigger": "state", "entity_id": "lock.front_door"}]),
        },
        {
            "kind": "automation",
            "id": "arm_when_empty",
            "patch": [{"op": "add", "path": "/actions/-", "value": {"delay": "{{ 1 }}"}}],
        },
        {
            "kind": "automation",
            "id": "typed",
            "patch": [{"op": "add", "path": "/actions/-", "value": {"delay": 1}}],
        },
        {"kind": "script", "id": "holder", "patch": replace("/sequence/0/delay", 2)},
        says(
            "{{ states('camera.driveway') }} {{ state_attr('camera.driveway', 'friendly_name') }}"
        ),
        says("{{ states.light | selectattr('state', 'eq', 'on') | list | count }}"),
    ],
    ids=lambda step: str(step)[-70:],
)
async def test_it_goes_ahead(client, step):
    reply = await client.call("ha_apply", changes=[step], dry_run=True)
    assert (reply["status"], reply.get("needs_approval")) == ("dry_run", None)


async def test_nothing_is_written_until_it_is_approved(house):
    client, before = await house.client(), yaml_files(house)
    reply = await client.call("ha_set", kind="automation", config=automation(actions=[UNLOCK]))
    assert yaml_files(house) == before
    await client.call("ha_set", kind="automation", id="leak_warning", config={"alias": "Meanwhile"})
    await house.restart()
    (shown,) = await house.ws("mcp_steward/changes/waiting")
    assert "+   - action: lock.unlock" in shown["diff"]
    assert (await approve(house, reply))["status"] == "applied"
    assert "automation.new_one" in running(house)

    undo = await client.call("ha_undo", change_id=reply["change_id"])
    assert (await approve(house, undo))["status"] == "applied"
    assert "automation.new_one" not in running(house)


async def test_an_approval_is_void_if_the_diff_is_no_longer_the_same(house):
    client = await house.client()
    reply = await client.call(
        "ha_set", kind="automation", id="door", patch=replace("/triggers/0/to", "off")
    )
    path = house.config_dir / "packages/door.yaml"
    path.write_text(edited := path.read_text().replace('to: "on"', 'to: "unknown"'))
    assert (await approve(house, reply))["status"] == "void"
    assert path.read_text() == edited


@pytest.mark.parametrize("operation", ["disable", "run", "stop"])
async def test_operations_have_the_effects_of_the_body(client, operation):
    reply = await client.call("ha_operate", kind="automation", id="door", operation=operation)
    assert reply["status"] == "pending_approval"


async def test_a_mask_keeps_its_value_only_in_its_place(house):
    client = await house.client()
    read = await client.call("ha_get", kind="automation", id="typed")
    assert "5512" not in str(read)
    assert "hook-by-hand" not in str(read)
    config = read["config"] | {"actions": [{"variables": {"a": 1}}, *read["config"]["actions"]]}
    reply = await client.call("ha_set", kind="automation", id="typed", config=config)
    assert running(house)["automation.typed"][1]["actions"][1]["data"] == {"code": "5512"}
    assert "5512" not in str(await client.call("ha_get_changes", change_id=reply["change_id"]))

    for patch in (
        [{"op": "copy", "from": "/actions/1/data/code", "path": "/description"}],
        [{"op": "test", "path": "/actions/1/data/code", "value": "5512"}],
        replace("/actions/1/action", "persistent_notification.create"),
    ):
        assert "5512" not in str(
            await client.fail("ha_set", kind="automation", id="typed", patch=patch)
        )
    guesses = [
        await client.call(
            "ha_set",
            kind="automation",
            id="typed",
            patch=replace("/actions/1/data/code", code),
            dry_run=True,
        )
        for code in ("5512", "0000")
    ]
    assert guesses[0] == guesses[1]


async def test_a_validator_does_not_quote_a_secret(house, monkeypatch):
    monkeypatch.setenv("A_TOKEN", "Sup3r-Token-Value")
    client = await house.client()
    for tag in ("!env_var A_TOKEN", "!secret wifi_password"):
        for config in (
            automation(entity=tag),
            automation(service=tag),
            automation(mode=tag),
            automation(actions=[{"event": tag}]),
        ):
            text = (
                (await client.raw("ha_set", kind="automation", config=config, dry_run=True))
                .content[0]
                .text.lower()
            )
            assert "token-value" not in text
            assert "heron" not in text


async def test_hidden_entities_in_configs(house):
    hide = {"hide": {"entities": ["input_boolean.guest_mode", "script.good_night"]}}
    client = await house.client(visibility=hide)
    read = await client.call("ha_get", kind="automation", id="hallway_motion_light")
    assert "guest_mode" not in str(read)
    assert (await client.fail("ha_set", kind="automation", id=read["id"], config=read["config"]))[
        "code"
    ] == "denied"
    assert (await client.call("ha_search", query="guest mode"))["results"] == (
        await client.call("ha_search", query="xqzvw mode")
    )["results"]
    assert "good_night" not in str(await client.call("ha_list", kind="script"))
    assert (await client.fail("ha_get", kind="script", id="good_night"))["code"] == "not_found"
    peek = says("{{ states('input_boolean.guest_mode') }}")
    assert "No entity" in (await client.fail("ha_set", **peek))["error"]
    for arguments in (peek | {"allow_missing": True}, says("{{ states.input_boolean | list }}")):
        assert (await client.call("ha_set", **arguments))["status"] == "pending_approval"


async def test_rules_on_kinds_and_files(house):
    await house.ws(
        "mcp_steward/settings/update", settings={"rules": [{"decision": "deny", "kinds": ["file"]}]}
    )
    client, control = await house.client(), await house.client("control")
    assert (await client.fail("ha_set", kind="script", config=script()))["code"] == "denied"
    assert (
        "build profile" in (await control.fail("ha_set", kind="script", config=script()))["error"]
    )
