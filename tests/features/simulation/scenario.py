"""Two days of seeded states around the end of summer time, and automations to try on them."""

from datetime import datetime
from random import Random

import yaml

START = datetime.fromisoformat("2025-10-25T00:00:00+02:00")
END = datetime.fromisoformat("2025-10-27T00:00:00+01:00")

AUTOMATIONS = yaml.safe_load("""
state_for_in_old_syntax:
  trigger: {platform: state, entity_id: binary_sensor.porch, from: "on", to: "off", for: "00:40:00"}
any_update:
  triggers: [{trigger: state, entity_id: climate.den}]
attribute_for:
  triggers: [{trigger: state, entity_id: climate.den, attribute: hvac_action, to: heating, for: 1800}]
above_for:
  triggers: [{trigger: numeric_state, entity_id: sensor.den, above: 21, for: {minutes: 25}}]
below_another_entity:
  triggers: [{trigger: numeric_state, entity_id: sensor.den, below: sensor.limit}]
repeated_hour:
  triggers: [{trigger: time, at: ["02:30:00", "07:00:00"]}]
pattern_at_night:
  triggers: [{trigger: time_pattern, minutes: /30}]
  conditions: [{condition: time, after: "01:10:00", before: "03:40:00", weekday: sun}]
time_from_a_sensor:
  triggers: [{trigger: time, at: {entity_id: sensor.alarm, offset: "-00:10:00"}}]
sun_with_offset:
  triggers: [{trigger: sun, event: sunset, offset: "-00:15:00"}, {trigger: sun.dawn}]
motion_in_the_dark:
  triggers: [{trigger: state, entity_id: binary_sensor.porch, to: "on"}]
  conditions:
    - or: [{condition: sun, after: sunset}, {condition: sun, before: sunrise}]
    - {condition: numeric_state, entity_id: sensor.den, below: 22}
state_of_the_sun:
  triggers: [{trigger: state, entity_id: sun.sun, to: below_horizon}]
template_for:
  triggers:
    - trigger: template
      value_template: "{{ states('sensor.den') | float(0) > 20 and is_state('binary_sensor.porch', 'off') }}"
      for: "00:10:00"
template_of_the_time:
  triggers:
    - trigger: template
      value_template: "{{ now() - states.binary_sensor.porch.last_changed > timedelta(minutes=50) }}"
id_built_in_a_template:
  variables: {room: den}
  triggers: [{trigger: time_pattern, hours: /2}]
  conditions: "{{ states('sensor.' ~ room) | float(0) > 20 and now() > today_at('05:00') }}"
light_in_an_area:
  triggers: [{trigger: light.turned_on, target: {area_id: kitchen}}]
motion_cleared_for:
  triggers: [{trigger: motion.cleared, target: {entity_id: binary_sensor.porch}, options: {for: "00:20:00"}}]
  conditions: [{condition: light.is_on, target: {entity_id: light.kitchen_lamp}, options: {for: "00:15:00"}}]
temperature_crossed:
  triggers:
    - trigger: temperature.crossed_threshold
      target: {entity_id: sensor.den}
      options: {threshold: {type: above, value: {number: 21, unit_of_measurement: °C}}}
equal_for_and_trigger_ids:
  triggers:
    - {trigger: state, entity_id: light.kitchen_lamp, to: "on", for: 600, id: lamp}
    - {trigger: state, entity_id: binary_sensor.porch, to: "on", id: porch}
    - {trigger: time_pattern, minutes: /5, enabled: false}
  conditions:
    - not: [{condition: trigger, id: porch}]
    - {condition: state, entity_id: light.kitchen_lamp, state: "on", for: 600}
throttled_by_itself:
  triggers: [{trigger: state, entity_id: binary_sensor.porch, to: ~}]
  conditions:
    - "{{ not this.attributes.last_triggered or now() - this.attributes.last_triggered > timedelta(hours=3) }}"
rising_by_trigger_variables:
  trigger_variables: {step: 1.5}
  triggers: [{trigger: state, entity_id: sensor.den, not_to: unavailable, not_from: unavailable}]
  conditions: ["{{ trigger.to_state.state | float - trigger.from_state.state | float > step }}"]
zone_entered:
  triggers: [{trigger: zone, entity_id: device_tracker.bike, zone: zone.home, event: enter}]
from_a_blueprint:
  use_blueprint:
    path: house/motion_light.yaml
    input: {motion: binary_sensor.porch, light: light.porch_light}
""")


def automations_yaml():
    """Each automation, and a twin without conditions that shows how often it triggered."""
    configs = []
    for name, body in AUTOMATIONS.items():
        whole = body if "use_blueprint" in body else body | {"actions": []}
        for key, config in ((name, whole), (f"{name}_twin", whole | {"conditions": []})):
            configs.append({"id": key, "alias": key, **config})
    return yaml.safe_dump(configs)


def states():
    """Return `(time, entity id, state, attributes)`, oldest first."""
    rng = Random(7)
    degrees = {"device_class": "temperature", "unit_of_measurement": "°C"}
    near = {"latitude": 52.0908, "longitude": 5.1215, "gps_accuracy": 5, "in_zones": ["zone.home"]}
    far = {"latitude": 52.3, "longitude": 4.9, "gps_accuracy": 5, "in_zones": []}

    def reading(_):
        return "unavailable" if rng.random() < 0.03 else f"{rng.uniform(18, 24):.2f}", degrees

    def alarm(time):
        at = datetime.fromtimestamp(max(time, START.timestamp()) // 60 * 60 + 7200, START.tzinfo)
        return at.isoformat(), {"device_class": "timestamp"}

    sources = {
        "binary_sensor.porch": (40, lambda _: (rng.choice(["on", "off"]), {"device_class": "motion"})),
        "light.kitchen_lamp": (50, lambda _: (rng.choice(["on", "off"]), {})),
        "sensor.den": (15, reading),
        "sensor.limit": (300, lambda _: (str(rng.randint(19, 22)), degrees)),
        "sensor.alarm": (300, alarm),
        "climate.den": (45, lambda _: ("heat", {"hvac_action": rng.choice(["heating", "idle"])})),
        "device_tracker.bike": (120, lambda _: rng.choice([("home", near), ("not_home", far)])),
    }  # fmt: skip
    home = {"latitude": 52.0907, "longitude": 5.1214, "radius": 100, "friendly_name": "Home"}
    rows = [(START.timestamp() - 4 * 86400, "zone.home", "0", home)]
    for entity_id, (minutes, make) in sources.items():
        time = START.timestamp()
        rows.append((time - 3 * 86400, entity_id, *make(time)))
        while (time := time + rng.expovariate(1 / minutes / 60)) < END.timestamp():
            rows.append((time, entity_id, *make(time)))
    return sorted(rows, key=lambda row: row[0])
