"""Seeded random automations, each case on helpers of its own, with the states that drive them."""

from datetime import datetime
import random

import yaml

START = datetime.fromisoformat("2031-05-06T10:00:00+02:00")
SECONDS = 400


class Case:
    def __init__(self, seed):
        self.rng, self.name = random.Random(seed), f"c{seed}x"
        self.sensors = [f"binary_sensor.{self.name}_{it}" for it in "ab"]
        self.flags = [f"input_boolean.{self.name}_{it}" for it in range(3)]
        self.number, self.counter, self.timer, self.script = (
            f"{it}.{self.name}" for it in ("input_number", "counter", "timer", "script")
        )
        self.derived = f"binary_sensor.{self.name}_derived"

    def pause(self, most=25):
        """No two things fall on one moment by chance, where their order would be undefined."""
        return {"milliseconds": self.rng.randrange(500, most * 1000)}

    def condition(self):
        entity_id = self.rng.choice([*self.sensors, *self.flags, self.derived])
        timing = {"condition": "state", "entity_id": self.timer, "state": "active"}
        return self.rng.choice(
            [
                {"condition": "state", "entity_id": entity_id, "state": self.rng.choice(["on", "off"])},
                {"condition": "numeric_state", "entity_id": self.number, "below": self.rng.randrange(2, 9)},
                {"condition": "template", "value_template": f"{{{{ states('{self.counter}') | int is even }}}}"},
                {"condition": "not", "conditions": [timing]},
            ]
        )  # fmt: skip

    def steps(self, level, depth=0):
        return [self.step(level, depth) for _ in range(self.rng.randint(1, 4 - depth))]

    def step(self, level, depth):
        """A step of one level commands only what later levels wait for, so every case ends."""
        rng, sensor = self.rng, self.rng.choice(self.sensors)
        seen = " ".join(
            f"{{{{ states('{it}') }}}}" for it in (self.number, self.counter, self.derived)
        )
        said = f"{self.name} {level} {seen} {{{{ x | default }}}} {{{{ (wait | default({{}})).get('completed') }}}}"
        simple = [
            {"action": "persistent_notification.create", "data": {"message": said}},
            {"action": f"input_boolean.{rng.choice(['turn_on', 'turn_off', 'toggle'])}",
             "target": {"entity_id": rng.choice(self.flags[min(level, 2) :])}},
            {"action": "input_number.set_value", "entity_id": self.number,
             "data": {"value": f"{{{{ (states('{self.counter}') | int * 3) % 11 }}}}"}},
            {"action": f"counter.{rng.choice(['increment', 'increment', 'reset'])}", "entity_id": self.counter},
            {"delay": self.pause()},
            {"variables": {"x": f"{{{{ states('{sensor}') }}}}{rng.randrange(9)}"}},
            {"wait_template": f"{{{{ is_state('{sensor}', 'off') }}}}", "timeout": self.pause(40),
             "continue_on_timeout": rng.random() < 0.7},
            {"wait_for_trigger": [{"trigger": "state", "entity_id": sensor}], "timeout": self.pause(40)},
        ]  # fmt: skip
        simple += [*simple[:2], rng.choice([self.condition(), simple[0], {"delay": self.pause()}])]
        if level == 0:
            simple += [
                {"action": "timer.start", "entity_id": self.timer, "data": {"duration": rng.randrange(3, 40)}},
                {"action": self.script, "data": {"x": "called"}},
                {"action": "script.turn_on", "entity_id": self.script, "data": {"variables": {"x": "started"}}},
            ]  # fmt: skip
        if depth == 2 or rng.random() < 0.7:
            return rng.choice(simple)
        one, other = (self.steps(level, depth + 1) for _ in range(2))
        return rng.choice(
            [
                {"if": [self.condition()], "then": one, "else": other},
                {"choose": [{"conditions": [self.condition()], "sequence": one}], "default": other},
                {"repeat": {"count": rng.randint(1, 3), "sequence": one}},
                {"repeat": {"for_each": ["p", "q"], "sequence": [{"variables": {"x": "{{ repeat.item }}"}}, *one]}},
                {"repeat": {"while": [self.condition(), "{{ repeat.index < 4 }}"], "sequence": one}},
                {"parallel": [{"sequence": one}, {"sequence": [{"delay": self.pause()}, *other]}]},
            ]
        )  # fmt: skip

    def trigger(self, level):
        rng = self.rng
        entity_id = rng.choice(self.sensors) if level == 0 else self.flags[level - 1]
        triggers = [
            {"trigger": "state", "entity_id": entity_id},
            {"trigger": "state", "entity_id": entity_id, "to": "on", "for": self.pause(15)},
            {"trigger": "template", "value_template": f"{{{{ is_state('{entity_id}', 'on') }}}}"},
        ]
        if level:
            triggers += [
                {"trigger": "state", "entity_id": self.derived, "to": rng.choice(["on", "off"])},
                {"trigger": "event", "event_type": "timer.finished", "event_data": {"entity_id": self.timer}},
            ]  # fmt: skip
        return rng.choice(triggers)

    def mode(self):
        mode = self.rng.choice(["single", "restart", "queued", "parallel"])
        return {"mode": mode, "max_exceeded": "silent"} | (
            {"max": 3} if mode in ("queued", "parallel") else {}
        )

    def package(self):
        name, rng = self.name, self.rng
        state = (
            f"{{{{ is_state('{self.flags[0]}', 'on') != is_state('{self.sensors[1]}', 'on') }}}}"
        )
        derived = {"name": f"{name} derived", "state": state} | rng.choice(
            [{}, {"delay_on": self.pause(9)}]
        )
        return {
            "input_boolean": dict.fromkeys(it.partition(".")[2] for it in self.flags),
            "input_number": {name: {"min": 0, "max": 10}},
            "counter": {name: None},
            "timer": {name: None},
            "template": [{"binary_sensor": [derived]}],
            "script": {name: {"sequence": self.steps(2), **self.mode()}},
            "automation": [
                {
                    "id": f"{name}_{place}",
                    "alias": f"{name} {place}",
                    "triggers": [self.trigger(level) for _ in range(rng.randint(1, 2))],
                    "conditions": [self.condition()] * (rng.random() < 0.3),
                    "actions": self.steps(level),
                    **self.mode(),
                }
                for place, level in enumerate([0, rng.choice([0, 1]), 1, 2])
            ],
        }

    def states(self):
        """Return the seconds after the start, the entity and the state of each input."""
        rng, now = random.Random(self.name), dict.fromkeys(self.sensors, False)
        rows = []
        for moment in sorted(rng.sample(range(1000, 200_000, 7), 10)):
            entity_id = rng.choice(self.sensors)
            now[entity_id] = not now[entity_id]
            rows.append((moment / 1000, entity_id, "on" if now[entity_id] else "off"))
        return rows


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


def files(seeds):
    packages = {
        f"packages/case_{it}.yaml": yaml.dump(Case(it).package(), Dumper=_Dumper, sort_keys=False)
        for it in seeds
    }
    return packages | {"automations.yaml": "[]"}


async def add_sensors(hass, seeds):
    """Give the sensors their first state, without setting anything off."""
    everything = {"entity_id": "all"}
    await hass.services.async_call("automation", "turn_off", everything, blocking=True)
    for sensor in (it for seed in seeds for it in Case(seed).sensors):
        hass.states.async_set(sensor, "off")
    await hass.async_block_till_done()
    await hass.services.async_call("automation", "turn_on", everything, blocking=True)
