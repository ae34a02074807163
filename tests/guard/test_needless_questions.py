"""What goes ahead in a home with locks, outside calls and templates over every entity."""

import pytest

from tests.editing import automation, replace, script

from .support import guarded

STEPS = {
    "rest": "{action: rest_command.ping}",
    "mqtt": '{action: mqtt.publish, data: {topic: wall/display, payload: \'{"text": "Garage door open"}\'}}',
    "scene": "{action: scene.create, data: {scene_id: before, snapshot_entities: '{{ lamps }}'}}",
    "camera": "{action: camera.snapshot, target: {entity_id: camera.driveway}, data: {filename: a.jpg}}",
    "wake": "{action: wake_on_lan.send_magic_packet, data: {mac: '00:11'}}",
    "browser": "{action: browser_mod.popup, data: {content: Front door}}",
    "notify": "{action: '{{ notify_service }}', data: {message: Hello}}",
    "restart": "{action: homeassistant.restart}",
    "unlock": "UNLOCK",
    "lock": "{action: lock.lock, target: {entity_id: lock.front_door}}",
}
OUTSIDE = [
    "rest_command.ping",
    "mqtt.publish",
    "wake_on_lan.send_magic_packet",
    "browser_mod.popup",
    "telegram_bot.send_message",
    "notify.notify",
]
HEATING = """
blueprint:
  name: Heating
  domain: automation
  input: {valves: {}, windows: {}, notifier: {default: notify.notify}, custom: {default: []}}
trigger_variables: {valves: !input valves, windows: !input windows}
variables:
  notifier: !input notifier
  calibration: "{{ valves | map('device_id') | map('device_entities') | sum(start=[])
    | select('search', 'offset') | list }}"
  is_open: "{{ expand(windows) | selectattr('state', 'eq', 'on') | list | count > 0 }}"
triggers:
  - {trigger: template, value_template: "{{ states | selectattr('state', 'eq', 'unavailable') | list | count == 0 }}"}
  - {trigger: event, event_type: state_changed}
  - {trigger: event, event_type: automation_reloaded}
actions:
  - repeat:
      for_each: "{{ valves }}"
      sequence:
        - action: "climate.turn_{{ 'off' if is_open else 'on' }}"
          target: {entity_id: "{{ repeat.item }}"}
  - {action: number.set_value, target: {entity_id: "{{ calibration }}"}, data: {value: 0}}
  - {action: "{{ notifier }}", data: {message: Adjusted}}
  - sequence: !input custom
"""
PACKAGE = """
template:
  - sensor:
      - {name: Lit, state: "{{ states | selectattr('state', 'eq', 'on') | list | count }}"}
      - {name: Built, variables: {n: hallway_motion}, state: "{{ is_state('binary_sensor.' ~ n, 'on') }}"}
      - name: Doors
        state: >
          {{ states | selectattr('state', 'eq', 'on') | selectattr('attributes.device_class', 'eq', 'door')
             | list | count }}
automation:
  - triggers: [{trigger: state, entity_id: sensor.lit}]
    actions: [{action: telegram_bot.send_message, data: {message: "{{ trigger.to_state.state }}"}}]
  - triggers: [{trigger: state, entity_id: [sensor.built, sensor.doors], to: never}]
    actions: [UNLOCK]
  - triggers: [{trigger: event, event_type: state_changed}]
    conditions: "{{ trigger.event.data.entity_id.startswith('binary_sensor.doorbell') }}"
    actions: [UNLOCK]
  - id: heating
    initial_state: false
    use_blueprint: {path: heating.yaml, input: {valves: [climate.living_room_thermostat], windows: []}}
  - id: branches
    triggers: [{trigger: event, event_type: a, id: a}, {trigger: event, event_type: b, id: b}]
    actions:
      - choose:
          - {conditions: [{condition: trigger, id: a}], sequence: [UNLOCK]}
          - {conditions: [{condition: trigger, id: b}],
             sequence: [{action: light.turn_on, entity_id: light.porch_light}]}
""" + "".join(
    f"  - {{id: {name}, triggers: [{{trigger: event, event_type: go}}], actions: [{step}]}}\n"
    for name, step in STEPS.items()
)
FILES = {
    "blueprints/automation/heating.yaml": HEATING,
    "packages/dead.yaml": "template: [{sensor: [{name: Dead, state: '1'}, {name: Alive, state: '2'}]}]",
}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with guarded(tmp_path_factory.mktemp("needless"), PACKAGE, FILES, recorder=True) as it:
        for service in OUTSIDE:
            it.hass.services.async_register(*service.split("."), lambda _: None)
        # It is on for the policy, but its trigger on every change would keep the house busy.
        heating = next(
            own
            for own in it.hass.states.async_all("automation")
            if own.attributes.get("id") == "heating"
        )
        it.hass.states.async_set(heating.entity_id, "on", heating.attributes)
        yield it


def appended(step):
    return [{"op": "add", "path": "/actions/-", "value": step}]


async def test_a_light_beside_templates_that_read_everything(home):
    reply = await home.client.call(
        "ha_call_service", service="light.turn_on", target="light.kitchen_lamp"
    )
    assert reply["status"] == "applied"
    assert not await home.has_opened()


@pytest.mark.parametrize(
    "edit",
    [
        {"config": {"description": "Keeps the house warm"}},
        {"patch": replace("/use_blueprint/input/windows", ["binary_sensor.hallway_motion"])},
    ],
)
async def test_an_instance_of_a_large_blueprint(home, edit):
    assert not await home.reasons("ha_set", kind="automation", id="heating", **edit)


@pytest.mark.parametrize("name", STEPS)
async def test_a_delay_after_any_step(home, name):
    assert not await home.reasons(
        "ha_set", kind="automation", id=name, patch=appended({"delay": 1})
    )


@pytest.mark.parametrize("name", STEPS)
async def test_another_trigger_waits_only_for_openings_securing_and_restarts(home, name):
    patch = replace("/triggers/0/event_type", "other")
    reasons = await home.reasons("ha_set", kind="automation", id=name, patch=patch)
    assert bool(reasons) == (name in ("unlock", "lock", "restart")), reasons
    assert all(it.startswith("changes when or whether this runs") for it in reasons)


async def test_the_trigger_of_another_branch(home):
    for index, waits in ((0, True), (1, False)):
        patch = replace(f"/triggers/{index}/event_type", "other")
        assert (
            bool(await home.reasons("ha_set", kind="automation", id="branches", patch=patch))
            == waits
        )


@pytest.mark.parametrize("name", STEPS)
async def test_deleting_waits_only_for_openings_and_securing(home, name):
    reasons = await home.reasons("ha_delete", kind="automation", id=name)
    assert bool(reasons) == (name in ("unlock", "lock")), reasons


async def test_new_syntax_for_the_same_step(home):
    step = {"service": "lock.unlock", "data": {"entity_id": "lock.front_door"}, "alias": "Open"}
    assert not await home.reasons(
        "ha_set", kind="automation", id="unlock", patch=replace("/actions/0", step)
    )


BLINDS = ["cover.bedroom_blind", "cover.living_room_blind"]


@pytest.mark.parametrize(
    "config",
    [
        script(
            service="{{ 'light.turn_on' if is_state('sun.sun', 'below_horizon') else 'light.turn_off' }}"
        ),
        {
            "sequence": [
                {
                    "repeat": {
                        "for_each": BLINDS,
                        "sequence": script("", "cover.open_cover", "{{ repeat.item }}")["sequence"],
                    }
                }
            ]
        },
        script(service="cover.open_cover", entity="{{ blind }}")
        | {"variables": {"blind": BLINDS[0]}},
        script(service="cover.open_cover", entity="cover.{{ room | slugify }}_blind"),
        script(
            service="cover.open_cover",
            entity="{{ states.cover | selectattr('entity_id', 'search', '_blind$')"
            " | map(attribute='entity_id') | list }}",
        ),
    ],
)
async def test_a_template_that_cannot_pick_a_door(home, config):
    assert not await home.reasons("ha_set", kind="script", config={**config, "alias": "Blinds"})


@pytest.mark.parametrize(
    "entity",
    [
        "cover.{{ room }}_blind",
        "cover.{{ 'x_blind,cover.garage_door,cover.y' | reverse | reverse }}_blind",
        "{{ 'cover.bedroom_blind' if now is undefined else 'cover.garage_door' }}",
        "{{ ['xxcover.garage_door'] | select | join(',') | replace('xx', '') }}",
    ],
)
async def test_a_template_that_can(home, entity):
    reasons = await home.reasons(
        "ha_set", kind="script", config=script("Doors", "cover.open_cover", entity)
    )
    assert "garage" in reasons[0]


async def test_a_floor_with_a_silent_siren(home):
    call = {"service": "homeassistant.turn_off", "target": {"floor_id": "Downstairs"}}
    assert not await home.reasons("ha_call_service", **call)
    await home.owner_calls("siren.turn_on", entity_id="siren.hallway_siren")
    assert "siren.hallway_siren" in (await home.reasons("ha_call_service", **call))[0]


@pytest.mark.parametrize(
    ("file", "edit"),
    [
        ("configuration.yaml", {"patch": [{"op": "add", "path": "/energy", "value": {}}]}),
        ("packages/recording.yaml", {"config": {"recorder": {"purge_keep_days": 45}}}),
        (
            "configuration.yaml",
            {"config": {"frontend": {"themes": "!include_dir_merge_named themes"}}},
        ),
        ("packages/dead.yaml", {"patch": [{"op": "remove", "path": "/template/0/sensor/0"}]}),
    ],
)
async def test_plain_keys_of_the_configuration(home, file, edit):
    assert not await home.reasons("ha_set", kind="file", id=file, **edit)


async def test_names_that_are_no_entities(home):
    prefix = "{{ states.binary_sensor | selectattr('entity_id', 'search', 'sensor.attic') | list"
    prefix += " and trigger.entity_id.startswith('binary_sensor.attic') }}"
    off = {
        "enabled": False,
        "action": "light.turn_on",
        "target": {"entity_id": "light.gone"},
        "data": {"brightness_pct": 400},
    }
    config = automation(conditions=[prefix], actions=[off])
    assert not await home.reasons("ha_set", kind="automation", config=config)
    card = {
        "type": "custom:auto-entities",
        "filter": {"include": [{"domain": "light", "options": {"entity": "this.entity_id"}}]},
    }
    board = {"title": "Auto", "views": [{"cards": [card]}]}
    assert not await home.reasons(
        "ha_set", kind="dashboard", id="auto-lights", create=True, config=board
    )


async def test_doubts_are_only_where_a_template_could_name_the_entity(home):
    async def doubts(entity_id):
        rows = (await home.client.call("ha_find_references", id=entity_id, limit=500))["used_by"]
        return [it["id"] for it in rows if "doubt" in it]

    config = script("Rooms", "light.turn_on", "light.{{ room }}_ceiling")
    await home.client.call("ha_set", kind="script", config=config)
    assert await doubts("light.kitchen_ceiling") == ["rooms"]
    assert await doubts("light.kitchen_lamp") == []
    assert len(await doubts("binary_sensor.hallway_motion")) == 1
    assert await doubts("binary_sensor.laundry_room_leak") == []


@pytest.mark.parametrize(
    "template",
    [
        "{{ " + " ~ ".join(["x"] * 30_000) + " }}",
        "{% set a = [x] %}"
        + "{% for i in a %}{% set n = namespace() %}" * 15
        + "{{ i }}"
        + "{% endfor %}" * 15
        + "{{ x }}" * 15_000,
    ],
    ids=["long", "nested"],
)
async def test_a_template_past_the_limits_counts_as_anything_and_says_so(home, template):
    (home.house.config_dir / "packages/large.yaml").write_text(
        f"script: {{large: {{sequence: [{{action: cover.open_cover, data: {{entity_id: {template!r}}}}}]}}}}"
    )
    await home.owner_calls("script.reload")
    reply = await home.client.call("ha_call_service", service="script.large", dry_run=True)
    assert "script.large is too large" in reply["not_analysed"][0]
    assert "garage" in str(reply["needs_approval"])
