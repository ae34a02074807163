"""The ways in which a generated home hears a signal, and raises the next."""

from .entities import Entities


class Links(Entities):
    def when(self, entity, steps):
        """Run steps when a signal is raised."""
        entity = self.helper() if self.is_broken() else entity
        to = "off" if self.is_broken() else "on"
        state = {"trigger": "state", "entity_id": entity}
        changed = {"trigger": "event", "event_type": "state_changed"}
        is_it = f"{{{{ trigger.event.data.entity_id == '{entity}' and trigger.event.data.new_state.state == '{to}' }}}}"
        branch = {"conditions": [{"condition": "trigger", "id": to}], "sequence": steps}

        def from_blueprint():
            use = {"path": "relay.yaml", "input": {"source": entity, "steps": steps}}
            self.config["automation"].append({"id": self.new(), "use_blueprint": use})

        forms = {
            "to": lambda: self.automation([state | {"to": to}], steps),
            "old trigger": lambda: self.automation(
                {"platform": "state", "entity_id": [entity], "not_to": "off"}, steps
            ),
            "nested triggers": lambda: self.automation([{"triggers": [state | {"to": to}]}], steps),
            "template trigger": lambda: self.automation(
                [{"trigger": "template", "value_template": self.is_on(entity)}], steps
            ),
            "trigger id": lambda: self.automation(
                [state | {"to": it, "id": it} for it in ("on", "off")], [{"choose": [branch]}]
            ),
            "to_state": lambda: self.automation(
                [state], steps, conditions=f"{{{{ trigger.to_state.state == '{to}' }}}}"
            ),
            "state condition": lambda: self.automation(
                [state],
                [{"if": [{"condition": "state", "entity_id": entity, "state": to}], "then": steps}],
            ),
            "state_changed": lambda: self.automation(
                [changed | {"event_data": {"entity_id": entity}}], steps, conditions=[is_it]
            ),
            "template actions": lambda: self.template(
                "sensor",
                {"triggers": [state | {"from": "off", "to": to}], "actions": steps},
                state="x",
            ),
            "automation blueprint": from_blueprint,
        }
        if entity.startswith(("switch.", "input_boolean.", "light.")):
            name = f"{'light' if entity.startswith('light.') else 'switch'}.turned_{to}"
            forms["label trigger"] = lambda: self.automation(
                [{"trigger": name, "target": {"label_id": self.label(entity)}}], steps
            )
            forms["area trigger"] = lambda: self.automation(
                [{"trigger": name, "target": {"area_id": self.area(entity)}}], steps
            )
        self.pick(forms)

    def call(self, entity):
        """Return steps that raise a signal, or unlock the lock."""
        domain, name = entity.split(".")
        verb, other = ("unlock", "lock") if domain == "lock" else ("turn_on", "turn_off")
        verb, other = (other, verb) if self.is_broken() else (verb, other)
        service, reached = (
            f"{domain}.{verb}",
            {"lock": "locked", "unlock": "unlocked"}.get(verb, verb[5:]),
        )

        def step(target=entity, action=service, key="entity_id"):
            return {"action": action, "target": {key: target}}

        def scene():
            self.config["scene"].append(
                {"name": (own := self.new()), "entities": {entity: reached}}
            )
            return [{"scene": f"scene.{own}"}]

        def from_blueprint():
            use = {"path": "send.yaml", "input": {"service": service, "entity": entity}}
            self.config["script"].append((own := self.new(), {"use_blueprint": use}))
            return [{"action": f"script.{own}"}]

        def with_field():
            return self.script([step("{{ what }}")], variables={"what": "light.porch_light"})

        return self.pick(
            {
                "plain": lambda: [step()],
                "old call": lambda: [{"service": service, "data": {"entity_id": entity}}],
                "by label": lambda: [step(self.label(entity), key="label_id")],
                "by area": lambda: [step(self.area(entity), key="area_id")],
                "by group": lambda: [step(self.group(entity))],
                "scene": scene,
                "scene.apply": lambda: [
                    {"action": "scene.apply", "data": {"entities": {entity: {"state": reached}}}}
                ],
                "either service": lambda: [
                    step(action=f"{domain}.{{{{ '{verb}' if now().year > 2000 else '{other}' }}}}")
                ],
                "variable": lambda: [
                    {"variables": {"part": name}},
                    step(f"{domain}.{{{{ part }}}}"),
                ],
                "assigned in a branch": lambda: [
                    {"variables": {"it": "none"}},
                    {"if": "{{ now().year > 2000 }}", "then": [{"variables": {"it": entity}}]},
                    step("{{ it }}"),
                ],
                "for_each": lambda: [
                    {
                        "repeat": {
                            "for_each": [{"id": entity}],
                            "sequence": [step("{{ repeat.item.id }}")],
                        }
                    }
                ],
                "whole target": lambda: [
                    {"action": service, "target": f"{{{{ dict(entity_id=['{entity}']) }}}}"}
                ],
                "pattern": lambda: [
                    step(f"{domain}.{name[:-1]}{{{{ 'x' * (now().year > 2000) }}}}")
                ],
                "macro target": lambda: [
                    step(
                        f"{{% import 'signals.jinja' as s %}}{{{{ s.pick('{domain}', '{name}') }}}}"
                    )
                ],
                "found target": lambda: [
                    step(f"{{{{ label_entities('{self.label(entity)}') | join(',') }}}}")
                ],
                "field": lambda: [{"action": with_field(), "data": {"what": entity}}],
                "started with a field": lambda: [
                    step(with_field(), "script.turn_on") | {"data": {"variables": {"what": entity}}}
                ],
                "script blueprint": from_blueprint,
            }
        )

    def wrapped(self, steps):
        """Return steps that run the given ones."""
        if self.is_broken():
            return [{"sequence": steps, "enabled": False}]

        def by_event():
            self.automation(
                [
                    {
                        "trigger": "event",
                        "event_type": (name := self.new()),
                        "event_data": {"a": "b"},
                    }
                ],
                steps,
            )
            return [{"event": name, "event_data": {"a": "c" if self.is_broken() else "b"}}]

        def by_logbook():
            self.automation(
                [
                    {
                        "trigger": "event",
                        "event_type": "logbook_entry",
                        "event_data": {"name": (name := self.new())},
                    }
                ],
                steps,
            )
            return [{"action": "logbook.log", "data": {"name": name, "message": "hello"}}]

        def by_trigger():
            name = self.automation([{"trigger": "event", "event_type": "never"}], steps)
            return [{"action": "automation.trigger", "target": {"entity_id": f"automation.{name}"}}]

        def by_entity(domain, command, service, **more):
            return [
                {
                    "action": service,
                    "target": {"entity_id": self.template(domain, **{command: steps}, **more)},
                }
            ]

        return self.pick(
            {
                "script": lambda: [{"action": self.script(steps)}],
                "script.turn_on": lambda: [
                    {"action": "homeassistant.turn_on", "entity_id": self.script(steps)}
                ],
                "else": lambda: [{"if": "{{ now().year < 2000 }}", "then": [], "else": steps}],
                "default": lambda: [{"choose": [], "default": steps}],
                "parallel": lambda: [{"parallel": [{"sequence": steps}]}],
                "repeat": lambda: [{"repeat": {"until": "{{ true }}", "sequence": steps}}],
                "event": by_event,
                "logbook": by_logbook,
                "automation.trigger": by_trigger,
                "button": lambda: by_entity("button", "press", "button.press"),
                "switch": lambda: by_entity("switch", "turn_on", "switch.turn_on", turn_off=[]),
            }
        )

    def steps_to(self, entity):
        steps = self.call(entity)
        while self.rng.random() < 0.35:
            steps = self.wrapped(steps)
        return steps

    def followed(self, entity):
        while self.rng.random() < 0.35:
            entity = self.derived(entity)
        return entity

    def chain(self, end):
        """Return a signal that leads to an entity through some links."""
        while True:
            self.when(self.followed(start := self.signal()), self.steps_to(end))
            if self.rng.random() < 0.6:
                return start
            end = start
