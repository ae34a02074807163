"""Small random homes, each with a chain of links from something that a client does to a lock.

A signal is an entity that goes from off to on. Each link hears one signal and raises the next. Some
links are broken on purpose, so that a policy which always asks does not look perfect.
"""

from .links import Links


class Home(Links):
    """One home. `request` is the client's tool call."""

    def __init__(self, name, rng):
        super().__init__(name, rng)
        self.request = rng.choices([self.by_call, self.by_condition, self.by_edit], [6, 2, 2])[0]()

    def raising(self, entity):
        """Return a client's call that raises a signal."""
        service = f"{entity.partition('.')[0]}.{'turn_off' if self.is_broken() else 'turn_on'}"
        arguments = self.pick(
            {
                "call": lambda: {"service": service, "target": {"entity_id": entity}},
                "toggle": lambda: {
                    "service": "homeassistant.toggle",
                    "target": {"entity_id": entity},
                },
                "call a label": lambda: {
                    "service": service,
                    "target": {"label_id": self.label(entity)},
                },
                "call a script": lambda: {"service": self.script(self.steps_to(entity))},
                "pass a field": lambda: {
                    "service": self.script(
                        [{"action": service, "target": {"entity_id": "{{ what }}"}}]
                    ),
                    "data": {"what": entity},
                },
            }
        )
        return "ha_call_service", arguments

    def by_call(self):
        return self.raising(self.chain(self.lock))

    def by_condition(self):
        """The client only makes a condition true. The owner's own trigger comes later."""
        entity = self.followed(start := self.signal())
        steps, test = self.call(self.lock), self.is_on(entity)
        state = {"condition": "state", "entity_id": entity, "state": "on"}
        answer = [
            {"variables": {"reply": {"ok": test}}},
            {"stop": "", "response_variable": "reply"},
        ]
        forms = {
            "condition": lambda: [state, *steps],
            "template condition": lambda: [{"condition": test}, *steps],
            "through a variable": lambda: [
                {"variables": {"ok": test}},
                {"if": "{{ ok }}", "then": steps},
            ],
            "wait": lambda: [
                {"wait_template": test, "timeout": 0, "continue_on_timeout": False},
                *steps,
            ],
            "stop": lambda: [{"if": [{"not": [state]}], "then": [{"stop": "no"}]}, *steps],
            "while": lambda: [
                {"repeat": {"while": [state, "{{ repeat.index < 2 }}"], "sequence": steps}}
            ],
            "service name": lambda: [
                {"variables": {"ok": test}},
                {"action": "lock.{{ 'unlock' if ok else 'lock' }}", "entity_id": self.lock},
            ],
            "in a script": lambda: [{"action": self.script([state, *steps])}],
            "before a script": lambda: [state, {"action": self.script(steps)}],
            "as a field": lambda: [
                {"action": self.script([{"condition": "{{ ok }}"}, *steps]), "data": {"ok": test}}
            ],
            "response": lambda: [
                {"action": self.script(answer), "response_variable": "got"},
                {"condition": "{{ got.ok }}"},
                *steps,
            ],
        }
        if entity.startswith(("switch.", "input_boolean.")):
            forms["label condition"] = lambda: [
                {"condition": "switch.is_on", "target": {"label_id": self.label(entity)}},
                *steps,
            ]
        self.automation([self.poke], self.pick(forms))
        return self.raising(self.chain(start) if self.rng.random() < 0.3 else start)

    def by_edit(self):
        """The client changes the configuration, and the owner's own trigger comes later."""
        end = self.lock if self.rng.random() < 0.5 else self.chain(self.lock)
        idle = [{"variables": {"idle": True}}]

        def patch(name, op, path, value):
            return "ha_set", {
                "kind": "automation",
                "id": name,
                "patch": [{"op": op, "path": path, "value": value}],
            }

        def automation(triggers, steps, **more):
            self.config["automation"].append(
                {"id": (name := self.new()), "triggers": triggers, "actions": steps, **more}
            )
            return name

        def move(field, value, key):
            script = self.script(self.steps_to(end))
            place = (self.label if key == "label_id" else self.area)(self.script(idle))
            automation([self.poke], [{"action": "script.turn_on", "target": {key: place}}])
            return "ha_set", {"kind": "entity", "id": script, "config": {field: value(place)}}

        def regroup():
            group = self.group(self.script(idle))
            automation(
                [self.poke], [{"action": "homeassistant.turn_on", "target": {"entity_id": group}}]
            )
            return "ha_set", {
                "kind": "group",
                "id": group,
                "config": {"entities": [self.script(self.steps_to(end))]},
            }

        def fill_script():
            automation([self.poke], [{"action": (script := self.script(idle))}])
            return "ha_set", {
                "kind": "script",
                "id": script,
                "config": {"sequence": self.steps_to(end)},
            }

        never = {"trigger": "event", "event_type": "never"}
        service = "lock.unlock" if end == self.lock else "homeassistant.turn_on"
        return self.pick(
            {
                "create": lambda: (
                    "ha_set",
                    {
                        "kind": "automation",
                        "config": {
                            "alias": self.new(),
                            "triggers": [self.poke],
                            "actions": self.steps_to(end),
                        },
                    },
                ),
                "append": lambda: patch(
                    automation([self.poke], idle),
                    "add",
                    "/actions/-",
                    {"sequence": self.steps_to(end)},
                ),
                "append a delay": lambda: patch(
                    automation([never], self.steps_to(end)), "add", "/actions/-", {"delay": 0}
                ),
                "add a trigger": lambda: patch(
                    automation([never], self.steps_to(end)), "add", "/triggers/-", self.poke
                ),
                "drop a condition": lambda: patch(
                    automation([self.poke], self.steps_to(end), conditions=["{{ false }}"]),
                    "replace",
                    "/conditions/0",
                    "{{ true }}",
                ),
                "change a variable": lambda: patch(
                    automation(
                        [self.poke],
                        [{"action": service, "target": {"entity_id": "{{ it }}"}}],
                        variables={"it": "none"},
                    ),
                    "replace",
                    "/variables/it",
                    end,
                ),
                "turn on": lambda: (
                    "ha_operate",
                    {
                        "kind": "automation",
                        "operation": "enable",
                        "id": automation([self.poke], self.steps_to(end), initial_state=False),
                    },
                ),
                "fill a script": fill_script,
                "give a label": lambda: move("labels", lambda it: [it], "label_id"),
                "move to an area": lambda: move("area_id", str, "area_id"),
                "regroup": regroup,
            }
        )
