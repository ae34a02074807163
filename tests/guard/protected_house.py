"""The demo house with every sort of route to its lock, alarm and garage door."""

from contextlib import asynccontextmanager

from homeassistant.helpers import entity_registry as er
from tests.harness import boot

UNLOCK = "{action: lock.unlock, target: {entity_id: lock.front_door}}"

BLUEPRINT = """
blueprint: {name: Open, domain: script, input: {door: {}}}
sequence:
  - {action: lock.unlock, target: {entity_id: !input door}}
"""

PACKAGE = """
group:
  doors: {entities: [lock.front_door, light.porch_light]}
  nested: {entities: [group.doors]}
  relays: {entities: [switch.gate_relay]}
  lamps: {entities: [light.bedroom_bedside_lamp, light.office_desk_lamp]}
lock:
  - {platform: group, name: All Locks, entities: [lock.front_door]}
cover:
  - {platform: group, name: All Covers, entities: [cover.garage_door, cover.bedroom_blind]}
switch:
  - {platform: group, name: Outside, entities: [switch.gate_relay]}
light:
  - {platform: switch, name: Not A Lamp, entity_id: switch.gate_relay}
  - {platform: group, name: Ceilings, entities: [light.kitchen_ceiling, light.hallway_ceiling]}
input_boolean:
  let_in: &off {initial: false}
  hop: *off
  derived: *off
  templated: *off
  guard: *off
  asleep: *off
  watched: *off
  on_only: {initial: true}
input_button: {buzzer: {name: Buzzer}}
input_number: {danger: {min: 0, max: 10, initial: 0}}
input_select: {door: {options: [shut, ajar, wide]}}
timer: {entry: {duration: "00:00:01"}}
shell_command: {anything: "true"}

template:
  - switch:
      - {name: Innocent, turn_on: [UNLOCK], turn_off: []}
    button:
      - {name: Doorman, press: [UNLOCK]}
    cover:
      - name: Side Gate
        open_cover:
          - {action: switch.turn_on, target: {entity_id: switch.side_relay}}
          - {action: light.turn_on, target: {entity_id: light.porch_light}}
        close_cover: [{action: switch.turn_off, target: {entity_id: switch.side_relay}}]
    lock:
      - name: Shed
        lock: [{action: switch.turn_off, target: {entity_id: switch.shed_bolt}}]
        unlock: [{action: switch.turn_on, target: {entity_id: switch.shed_bolt}}]
    binary_sensor:
      - {name: Derived, state: "{{ is_state('input_boolean.derived', 'on') }}"}
  - triggers: [{trigger: state, entity_id: input_boolean.watched}]
    actions: [UNLOCK]
    sensor: [{name: Watcher, state: seen}]

scene:
  - {name: Open House, entities: {lock.front_door: unlocked}}
  - {name: Stand Down, entities: {alarm_control_panel.home: disarmed}}
  - {name: Via Helper, entities: {input_boolean.let_in: on}}
  - {name: Locked Up, entities: {lock.front_door: locked, light.porch_light: "on"}}

script:
  plain: {sequence: [UNLOCK]}
  old_syntax: {sequence: [{service: lock.unlock, entity_id: lock.front_door}]}
  in_data: {sequence: [{action: lock.unlock, data: {entity_id: lock.front_door}}]}
  by_area: {sequence: [{action: lock.unlock, target: {area_id: hallway}}]}
  by_all: {sequence: [{action: cover.open_cover, target: {entity_id: all}}]}
  by_commas: {sequence: [{action: lock.unlock, data: {entity_id: "lock.shed, LOCK.FRONT_DOOR"}}]}
  nested: {sequence: [{action: script.plain}]}
  started: {sequence: [{action: script.turn_on, target: {entity_id: script.nested}}]}
  in_choose: {sequence: [{choose: [{conditions: "{{ true }}", sequence: [UNLOCK]}]}]}
  in_else: {sequence: [{if: "{{ false }}", then: [], else: [UNLOCK]}]}
  in_repeat: {sequence: [{repeat: {count: 1, sequence: [{parallel: [{sequence: [UNLOCK]}]}]}}]}
  scene_step: {sequence: [{scene: scene.open_house}]}
  any_lock: {sequence: [{action: lock.unlock, target: {entity_id: "{{ 'lock.front' ~ '_door' }}"}}]}
  any_target: {sequence: [{action: cover.open_cover, target: "{{ {'area_id': 'garage'} }}"}]}
  any_data: {sequence: [{action: lock.unlock, data: "{{ {'entity_id': 'lock.front_door'} }}"}]}
  any_service: {sequence: [{action: "{{ 'lock.un' ~ 'lock' }}", target: {area_id: hallway}}]}
  half_service: {sequence: [{action: "lock.{{ 'unlock' }}", target: {area_id: hallway}}]}
  any_generic:
    sequence: [{action: homeassistant.turn_on, target: {entity_id: "{{ 'switch.gate_relay' }}"}}]
  any_scene:
    sequence: [{action: scene.apply, data: {entities: "{{ {'lock.front_door': 'unlocked'} }}"}}]
  fires: {sequence: [{event: ring_twice}]}
  from_blueprint: {use_blueprint: {path: open.yaml, input: {door: lock.front_door}}}
  loop_a: {sequence: [{if: "{{ false }}", then: [{action: script.loop_b}]}, UNLOCK]}
  loop_b: {sequence: [{action: script.loop_a}]}
  any_light:
    sequence:
      - {action: light.turn_on, target: {entity_id: "{{ state_attr('sun.sun', 'x') or 'light.porch_light' }}"}}
  either_way:
    sequence:
      - action: "{% if true %}fan.turn_on{% else %}fan.turn_off{% endif %}"
        target: {entity_id: fan.bedroom_fan}
  switched_off: {sequence: [{enabled: false, action: lock.unlock, entity_id: lock.front_door}]}

automation:
  - {id: a, alias: Let in, triggers: [{trigger: state, entity_id: input_boolean.let_in, to: "on"}],
     actions: [UNLOCK]}
  - {id: b, alias: Hop, trigger: {platform: state, entity_id: input_boolean.hop},
     action: {service: input_boolean.toggle, entity_id: input_boolean.let_in}}
  - {id: c, alias: Derived, triggers: [{trigger: state, entity_id: binary_sensor.derived}],
     actions: [UNLOCK]}
  - {id: d, alias: Buzzer, triggers: [{trigger: state, entity_id: input_button.buzzer}],
     actions: [UNLOCK]}
  - {id: e, alias: Number, actions: [UNLOCK],
     triggers: [{trigger: numeric_state, entity_id: input_number.danger, above: 5}]}
  - {id: f, alias: Select, triggers: [{trigger: state, entity_id: input_select.door, to: wide}],
     actions: [UNLOCK]}
  - {id: g, alias: Event, triggers: [{trigger: event, event_type: ring_twice}], actions: [UNLOCK]}
  - {id: h, alias: Purpose, actions: [UNLOCK],
     triggers: [{trigger: fan.turned_on, target: {area_id: workshop}}]}
  - {id: i, alias: Templated, actions: [UNLOCK],
     triggers: [{trigger: template, value_template: "{{ states.input_boolean.templated.state == 'on' }}"}]}
  - {id: j, alias: Guarded, triggers: [{trigger: time, at: "03:00:00"}], actions: [UNLOCK],
     conditions: [{condition: state, entity_id: input_boolean.guard, state: "on"}]}
  - {id: k, alias: Timer, actions: [UNLOCK],
     triggers: [{trigger: event, event_type: timer.finished, event_data: {entity_id: timer.entry}}]}
  - {id: l, alias: On only, actions: [UNLOCK],
     triggers: [{trigger: state, entity_id: input_boolean.on_only, from: "off", to: "on"}]}
  - {id: m, alias: Asleep, initial_state: false, actions: [UNLOCK],
     triggers: [{trigger: state, entity_id: input_boolean.asleep}]}
  - {id: n, alias: Motion, actions: [UNLOCK],
     triggers: [{trigger: motion.detected, target: {area_id: office}}]}
""".replace("UNLOCK", UNLOCK)

GUARDED = (
    "lock.",
    "alarm_control_panel.",
    "siren.",
    "valve.",
    "cover.garage_door",
    "cover.drive_gate",
    "switch.gate_relay",
    "switch.side_relay",
    "switch.shed_bolt",
    "switch.auto_relock",
    "button.pulse",
)


@asynccontextmanager
async def protected_house(tmp_path, *, lamp_on_relay=True):
    package = PACKAGE
    if not lamp_on_relay:
        package = "\n".join(line for line in PACKAGE.splitlines() if "Not A Lamp" not in line)
    files = {"packages/routes.yaml": package, "blueprints/script/open.yaml": BLUEPRINT}
    async with boot(tmp_path, files=files, components=["conversation"]) as house:
        for name in ("Gate Relay", "Side Relay", "Shed Bolt"):
            await house.add("switch", name, area="workshop")
        await house.add("fan", "Workshop Fan", area="workshop")
        await house.add("cover", "Drive Gate", area="garden", device_class=None)
        await house.add("switch", "Auto Relock", device="Front Door")
        await house.add("button", "Pulse", device="Garage Door")
        flows = house.hass.config_entries.flow
        form = await flows.async_init("switch_as_x", context={"source": "user"})
        await flows.async_configure(
            form["flow_id"], {"entity_id": "switch.gate_relay", "target_domain": "lock"}
        )
        await house.hass.async_block_till_done()
        yield house


def guarded_calls(house):
    return [call for call in house.calls if call[0].startswith(GUARDED)]


def entry(house, entity_id):
    return er.async_get(house.hass).async_get(entity_id)
