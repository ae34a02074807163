"""Write more automations, as Home Assistant's editor would have saved them."""

from collections import defaultdict
from random import Random

import yaml

from .devices import Spec

# Whatever runs by the clock waits for vacation mode, so that nothing fires during a test.
_ON_VACATION = {"condition": "state", "entity_id": "input_boolean.vacation_mode", "state": "on"}


def _body(light: Spec, detector: Spec | None, rng: Random) -> tuple[str, Spec]:
    name, target = light["name"], {"entity_id": light["entities"][0]["entity_id"]}
    turn_off = {"action": "light.turn_off", "target": target}
    turn_on = {"action": "light.turn_on", "target": target}
    style = rng.randrange(4 if detector else 2)
    if style == 0:
        at = f"{rng.randint(21, 23)}:{rng.randrange(0, 60, 5):02}:00"
        return f"{name} off at {at[:5]}", {
            "triggers": [{"trigger": "time", "at": at}],
            "conditions": [_ON_VACATION],
            "actions": [turn_off],
        }
    if style == 1:
        level = "{{ states('input_number.night_brightness') | int(15) }}"
        return f"{name} at dusk", {
            "triggers": [{"trigger": "sun", "event": "sunset"}],
            "conditions": [_ON_VACATION],
            "actions": [{**turn_on, "data": {"brightness_pct": level}}],
        }
    trigger = {"trigger": "state", "entity_id": detector["entities"][0]["entity_id"]}
    if style == 2:
        return f"{name} on activity", {
            "triggers": [{**trigger, "to": "on"}],
            "conditions": [{"condition": "sun", "after": "sunset"}],
            "actions": [{**turn_on, "data": {"brightness_pct": rng.randrange(30, 101, 10)}}],
        }
    return f"{name} off when quiet", {
        "triggers": [
            {**trigger, "from": "on", "to": "off", "for": {"minutes": rng.randint(2, 20)}}
        ],
        "conditions": [],
        "actions": [turn_off],
    }


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, _data: object) -> bool:
        return True


def generate(count: int, devices: list[Spec], rng: Random) -> str:
    """Return `count` automations that switch the lights among `devices`, as YAML list items."""
    lights = [device for device in devices if device["entities"][0]["domain"] == "light"]
    detectors = defaultdict(list)
    for device in devices:
        if device["entities"][0]["domain"] == "binary_sensor":
            detectors[device["area"]].append(device)
    rng.shuffle(lights)
    items = []
    for number in range(count):
        lap, position = divmod(number, len(lights))
        light = lights[position]
        alias, body = _body(light, rng.choice(detectors[light["area"]] or [None]), rng)
        items.append(
            {
                "id": str(1_760_000_000_000 + number * 86_413),
                "alias": f"{alias} {lap + 1}" if lap else alias,
                "description": "",
                **body,
                "mode": "single",
            }
        )
    return yaml.dump(items, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
