"""A route that was found to lead nowhere is followed once a change lets it open the door."""

import pytest

from tests.harness import until
from tests.small_homes import UNLOCK

from .support import guarded

PACKAGE = """
input_boolean: {wide_one: , middle: , other: }
script:
  middle: {sequence: [%(script)s]}
  patient:
    sequence:
      - wait_for_trigger: [{trigger: state, entity_id: input_boolean.middle}]
      - UNLOCK
scene:
  - {id: middle, name: Middle, entities: {%(scene)s}}
automation:
  - id: wide
    triggers:
      - trigger: template
        # It must not name the entity, or it would be followed whatever it leads to.
        value_template: >
          {{ integration_entities('input_boolean') | select('search', 'wide_')
             | select('is_state', 'on') | list != [] }}
    actions:
      - {action: input_boolean.toggle, entity_id: input_boolean.middle}
      - {action: script.middle}
      - {action: scene.turn_on, entity_id: scene.middle}
      - {event: middle}
  - {id: follower, triggers: [{trigger: state, entity_id: input_boolean.middle}], actions: [%(step)s]}
  - {id: opener, triggers: [%(trigger)s], actions: [UNLOCK]}
"""
HARMLESS = {
    "script": "{delay: 0}",
    "scene": "light.porch_light: 'on'",
    "step": "{delay: 0}",
    "trigger": "{trigger: state, entity_id: input_boolean.other}",
}
CALL = {"service": "input_boolean.turn_on", "target": "input_boolean.wide_one"}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with guarded(tmp_path_factory.mktemp("edited"), PACKAGE % HARMLESS) as running:
        yield running


async def edit(home, domain, parts):
    text = (PACKAGE % (HARMLESS | parts)).replace("UNLOCK", UNLOCK)
    (home.house.config_dir / "packages/extra.yaml").write_text(text)
    await home.owner_calls(f"{domain}.reload")


@pytest.mark.parametrize(
    ("domain", "parts"),
    [
        ("automation", {"trigger": "{trigger: state, entity_id: input_boolean.middle}"}),
        ("automation", {"trigger": "{trigger: event, event_type: middle}"}),
        ("automation", {"step": "UNLOCK"}),
        ("script", {"script": "UNLOCK"}),
        ("scene", {"scene": "lock.front_door: unlocked"}),
    ],
)
async def test_the_verdict_follows_the_edit_and_its_reversal(home, domain, parts):
    await home.owner_calls("input_boolean.turn_off", entity_id="input_boolean.wide_one")
    await home.owner_calls("lock.lock", entity_id="lock.front_door")
    assert not await home.reasons("ha_call_service", **CALL)
    await edit(home, domain, parts)
    await home.opens_only_once_approved("ha_call_service", **CALL)
    await edit(home, domain, {})
    await home.owner_calls("input_boolean.turn_off", entity_id="input_boolean.wide_one")
    assert not await home.reasons("ha_call_service", **CALL)


async def test_a_wait_counts_while_its_script_runs(home):
    await home.owner_calls("input_boolean.turn_off", entity_id="input_boolean.wide_one")
    assert not await home.reasons("ha_call_service", **CALL)
    # `owner_calls` would wait for the script to end.
    await home.hass.services.async_call("script", "turn_on", {"entity_id": "script.patient"})
    await until(lambda: home.hass.states.is_state("script.patient", "on"))
    assert "script.patient" in str(await home.reasons("ha_call_service", **CALL))
    await home.owner_calls("script.turn_off", entity_id="script.patient")
    assert not await home.reasons("ha_call_service", **CALL)
