"""Old syntax and YAML that no longer loads, and the fixes for them."""

import re

import pytest

from homeassistant.helpers import entity_registry as er
from tests.editing import approve, yaml_files
from tests.harness import boot
from tests.harness.watchdog import watchdog

OLD = """\
automation:
  - id: old  # first
    alias: Old
    hide_entity: true  # never worked
    trigger:
      - platform: event  # any
        event_type: go
    condition: []
    action:
      - &lamp
        service: light.turn_on  # on
        data_template: {entity_id: light.porch_light}
      - <<: *lamp
        "service": light.turn_off
      - choose:
          - conditions: [{condition: template, value_template: "{{ true }}"}]
            sequence: !include ../steps.yaml
      - event: done
        event_data_template: {service: stays, platform: stays}
      - enabled: false
        wait_for_trigger: {platform: event, event_type: never}
  - id: instance
    use_blueprint:
      path: mine.yaml
      input:
        steps: [{service: light.turn_on, entity_id: light.kitchen_lamp}]

script:
  both:
    sequence:
      - action: light.turn_on
        data: {entity_id: light.porch_light}
        data_template: {brightness: 1}
"""
NEW = (
    OLD.replace("    hide_entity: true  # never", "# never")
    .replace("    trigger:", "    triggers:")
    .replace("platform: event", "trigger: event")
    .replace("    condition:", "    conditions:")
    .replace("    action:", "    actions:")
    .replace("service: light", "action: light")
    .replace('"service"', "action")
    .replace("_template: {entity", ": {entity")
    .replace("event_data_template", "event_data")
)
LEGACY = """\
# The shed
sensor:
  - platform: template  # old
    sensors:
      # Twice the humidity
      doubled:  # slug
        friendly_name: Twice as wet  # name
        entity_id: sun.sun  # ignored
        unit_of_measurement: "%"
        value_template: >-
          {{ 2 *
             21 }}
      known:
        unique_id: known
        value_template: "7"
        attribute_templates:
          side: "{{ 'left' }}"  # attribute
  - platform: long_gone
  - platform: utility_meter
  - platform: integration
    source: sensor.doubled
    unit: kWh  # refused
switch:
  - platform: template
    switches:
      relay:
        value_template: "{{ true }}"
        turn_on: {service: light.turn_on, entity_id: light.porch_light}
        turn_off: []
binary_sensor:
  - platform: template
    sensors:
      front_door_contact:
        value_template: "{{ true }}"
template:
  - light:
      - name: Warm
        turn_on: []
        turn_off: []
        level: "{{ 1 }}"
"""
FILES = {
    "packages/old.yaml": OLD,
    "packages/legacy.yaml": LEGACY,
    "steps.yaml": "- service_template: \"{{ 'light.toggle' }}\"\n  entity_id: light.kitchen_lamp\n",
    "blueprints/automation/mine.yaml": (
        "blueprint:\n  name: Mine\n  domain: automation\n"
        "  input:\n    steps:\n      selector:\n        action:\n"
        "trigger:\n  platform: event\n  event_type: go\naction: !input steps\n"
    ),
}
LOGGED = "template|long_gone|utility_meter|integration"


@pytest.fixture(scope="module")
async def old_house(tmp_path_factory):
    watchdog.expected.append(LOGGED)
    async with boot(tmp_path_factory.mktemp("old"), files=FILES, components=["repairs"]) as house:
        registry = er.async_get(house.hass)
        registry.async_get_or_create("sensor", "template", "known", suggested_object_id="renamed")
        yield house
        watchdog.expected.append(LOGGED)


async def found(client, **arguments):
    reply = await client.call("ha_audit", limit=100, **arguments)
    assert "deprecated" not in reply.get("incomplete", ()), reply["incomplete"]
    return [it for it in reply["findings"] if it["check"] == "deprecated"]


def lines(house, findings):
    """Return the text of each finding's line."""
    texts = {it["file"]: (house.config_dir / it["file"]).read_text() for it in findings}
    return sorted(texts[it["file"]].splitlines()[it["line"] - 1].strip() for it in findings)


def comments(house):
    return sorted(re.findall(rb"# .*", b"\n".join(yaml_files(house).values())))


async def test_what_no_longer_loads_is_found_unasked(old_house):
    assert lines(old_house, await found(await old_house.client(), unfold=True)) == [
        "- platform: long_gone",
        "- platform: template",
        "- platform: template",
        "- platform: template  # old",
        "- platform: utility_meter",
        "hide_entity: true  # never worked",
        "unit: kWh  # refused",
    ]


async def test_what_needs_a_hand_has_no_fix(old_house):
    findings = await found(await old_house.client(), checks=["deprecated"], unfold=True)
    by_hand = [it for it in findings if "fix" not in it]
    assert lines(old_house, by_hand) == [
        "- platform: long_gone",
        "- platform: template",
        "- platform: utility_meter",
        "data_template: {brightness: 1}",
        'level: "{{ 1 }}"',
    ]
    messages = " ".join(it["message"] for it in by_hand)
    assert "binary_sensor.front_door_contact" in messages
    assert "`level` requires `set_level`. It stops working in Home Assistant 2027.6.0." in messages


async def test_the_fixes_change_nothing_but_the_syntax(old_house):
    house, client = old_house, await old_house.client()
    house.expect_error(LOGGED)

    async def run():
        house.calls.clear()
        house.hass.bus.async_fire("go")
        await house.hass.async_block_till_done()
        return sorted(it[0] for it in house.calls)

    before, remarks, calls = yaml_files(house), comments(house), await run()
    steps = [it for own in await found(client, checks=["deprecated"]) for it in own.get("fix", ())]
    assert len(steps) == 3
    done = await client.call("ha_apply", changes=steps)
    if done["status"] == "pending_approval":
        await approve(house, done)
    assert (house.config_dir / "packages/old.yaml").read_text() == NEW
    assert comments(house) == remarks
    assert not any("fix" in it for it in await found(client, checks=["deprecated"]))

    for domain in ("automation", "template"):
        await house.hass.services.async_call(domain, "reload", blocking=True)
    await house.hass.async_block_till_done()
    assert await run() == calls
    state = house.hass.states.get
    assert (state("sensor.doubled").state, state("sensor.doubled").name) == ("42", "Twice as wet")
    assert state("sensor.renamed").attributes["side"] == "left"
    assert state("switch.relay").state == "on"

    undo = await client.call("ha_undo")
    if undo["status"] == "pending_approval":
        await approve(house, undo)
    assert yaml_files(house) == before


async def test_old_syntax_is_mended_file_by_file_and_without_a_question(old_house):
    client, before = await old_house.client(), yaml_files(old_house)
    step = {"op": "modernize", "kind": "file", "id": "steps.yaml"}
    assert (await client.call("ha_apply", changes=[step]))["status"] == "applied"
    assert [key for key, it in yaml_files(old_house).items() if it != before[key]] == ["steps.yaml"]
    assert (await client.call("ha_apply", changes=[step]))["status"] == "unchanged"
    for wrong in ({"kind": "script"}, {"config": {"only": "all"}}, {"id": "packages/none.yaml"}):
        refusal = await client.fail("ha_apply", changes=[step | wrong])
        assert refusal["code"] in ("invalid", "not_found")


async def test_a_file_that_names_a_hidden_entity_is_left_out(old_house):
    client = await old_house.client(visibility={"hide": {"entities": ["light.porch_light"]}})
    findings = await found(client, checks=["deprecated"], unfold=True)
    assert {it["file"] for it in findings} <= {"steps.yaml", "blueprints/automation/mine.yaml"}
    step = {"op": "modernize", "kind": "file", "id": "packages/old.yaml"}
    assert (await client.fail("ha_apply", changes=[step]))["code"] == "denied"


async def test_the_owner_reads_them_in_their_language(old_house):
    listed = await old_house.ws("mcp_steward/findings/list", tidiness=True, language="de")
    (old,) = (it for it in listed["findings"] if "in alter Syntax" in it["title"])
    assert old["fix"]["mends"] == old["fix"]["of"] > 10
