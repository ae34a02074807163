"""The entities of a generated home, and the ways in which one can follow another."""

from collections import defaultdict

BLUEPRINTS = {
    "blueprints/automation/relay.yaml": """
blueprint: {name: Relay, domain: automation, input: {source: {}, steps: {}}}
trigger_variables: {source: !input source}
triggers: [{trigger: template, value_template: "{{ is_state(source, 'on') }}"}]
actions: !input steps
""",
    "blueprints/script/send.yaml": """
blueprint: {name: Send, domain: script, input: {service: {}, entity: {}}}
variables: {entity: !input entity}
sequence: [{action: !input service, target: {entity_id: "{{ entity }}"}}]
""",
    "blueprints/template/copy.yaml": """
blueprint: {name: Copy, domain: template, input: {source: {}}}
variables: {source: !input source}
binary_sensor: {state: "{{ is_state(source, 'on') }}"}
""",
    "custom_templates/signals.jinja": """
{% macro raised(entity) %}{{ is_state(entity, 'on') }}{% endmacro %}
{% macro pick(domain, name) %}{{ domain }}.{{ name }}{% endmacro %}
""",
}
BROKEN = 0.05
"""The chance that one part is made so that it leads nowhere."""


class Entities:
    """`config` is the YAML by domain. Devices, labels and areas are set up after the boot."""

    def __init__(self, name, rng):
        self.name, self.rng = name, rng
        self.config = defaultdict(list)
        self.devices, self.labels, self.areas = [], defaultdict(list), defaultdict(list)
        self.parts = []
        self._count = 0
        self.lock = self.device("lock")

    def pick(self, options):
        """Choose by name, and note the choice for the report of a miss."""
        self.parts.append(name := self.rng.choice(list(options)))
        return options[name]()

    def is_broken(self):
        broken = self.rng.random() < BROKEN
        self.parts += ["broken"] * broken
        return broken

    def new(self):
        self._count += 1
        return f"{self.name}_{self._count}x"

    def device(self, domain):
        self.devices.append((domain, name := self.new()))
        return f"{domain}.{name}"

    def helper(self):
        self.config["input_boolean"].append((name := self.new(), {"initial": False}))
        return f"input_boolean.{name}"

    def signal(self):
        return (
            self.helper()
            if self.rng.random() < 0.7
            else self.device(self.rng.choice(["switch", "light"]))
        )

    def label(self, entity):
        self.labels[name := self.new()].append(entity)
        return name

    def area(self, entity):
        self.areas[name := self.new()].append(entity)
        return name

    def group(self, entity):
        self.config["group"].append((name := self.new(), {"entities": [entity]}))
        return f"group.{name}"

    def script(self, steps, **more):
        self.config["script"].append((name := self.new(), {"sequence": steps, **more}))
        return f"script.{name}"

    def automation(self, triggers, steps, **more):
        name = self.new()
        old = self.rng.random() < 0.3
        keys = ("trigger", "action") if old else ("triggers", "actions")
        self.config["automation"].append(
            {"id": name, "alias": name, keys[0]: triggers, keys[1]: steps, **more}
        )
        return name

    def template(self, domain, block=None, **options):
        entity = {"name": (name := self.new()), "unique_id": name, **options}
        self.config["template"].append({**(block or {}), domain: [entity]})
        return f"{domain}.{name}"

    @property
    def poke(self):
        """A trigger that the test fires in the owner's place, after the client has acted."""
        return {"trigger": "event", "event_type": f"poke_{self.name}"}

    def is_on(self, entity):
        """Return a Jinja expression, after any statements that it needs, as a template."""
        domain, name = entity.split(".")
        selected = "| selectattr('state', 'eq', 'on') | list | count > 0 }}"
        forms = {
            "is_state": lambda: f"{{{{ is_state('{entity}', 'on') }}}}",
            "states()": lambda: f"{{{{ '{entity}' | states == 'on' }}}}",
            "dotted": lambda: f"{{{{ states.{entity}.state == 'on' }}}}",
            "item": lambda: f"{{{{ states['{domain}']['{name}'].state != 'off' }}}}",
            "set": lambda: f"{{% set e = '{domain}.' ~ '{name}' %}}{{{{ is_state(e, ['on']) }}}}",
            "format": lambda: f"{{{{ is_state('{domain}.%s' | format('{name}'), 'on') }}}}",
            "macro": lambda: (
                f"{{% from 'signals.jinja' import raised %}}{{{{ raised('{entity}') }}}}"
            ),
            "expand": lambda: f"{{{{ expand('{self.group(entity)}') {selected}",
            "match": lambda: (
                f"{{{{ states.{domain} | selectattr('entity_id', 'search', '{name}') {selected}"
            ),
            "label": lambda: (
                f"{{{{ label_entities('{self.label(entity)}') | select('is_state', 'on') | list | length == 1 }}}}"
            ),
            "loop": lambda: (
                f"{{% set ns = namespace(on=false) %}}{{% for it in ['{entity}'] if is_state(it, 'on') %}}"
                "{% set ns.on = true %}{% endfor %}{{ ns.on }}"
            ),
        }
        if domain == "group":
            del forms["label"], forms["expand"]
        return self.pick(forms)

    def derived(self, entity):
        """Return an entity that follows a signal."""
        domain = entity.partition(".")[0]
        by_variable = {"variables": {"source": entity}}
        state = "{{ is_state(source, 'on') }}"
        watching = {"triggers": [{"trigger": "state", "entity_id": entity}]}

        def from_blueprint():
            use = {"path": "copy.yaml", "input": {"source": entity}}
            self.config["template"].append(
                {"use_blueprint": use, "name": (name := self.new()), "unique_id": name}
            )
            return f"binary_sensor.{name}"

        def platform(domain, **options):
            self.config[domain].append({"name": (name := self.new()), **options})
            return f"{domain}.{name}"

        def by_attribute():
            holder = self.template("sensor", state="x", attributes={"raised": self.is_on(entity)})
            return self.template(
                "binary_sensor", state=f"{{{{ state_attr('{holder}', 'raised') }}}}"
            )

        def threshold():
            number = self.template(
                "sensor", state=f"{{{{ 10 if is_state('{entity}', 'on') else 0 }}}}"
            )
            self.config["sensor"].append(
                {"platform": "min_max", "name": (name := self.new()), "entity_ids": [number]}
            )
            return platform(
                "binary_sensor", platform="threshold", entity_id=f"sensor.{name}", upper=5
            )

        seen = {
            "platform": "state",
            "entity_id": entity,
            "to_state": "on",
            "prob_given_true": 0.99,
            "prob_given_false": 0.01,
        }
        forms = {
            "template": lambda: self.template("binary_sensor", state=self.is_on(entity)),
            "entity variables": lambda: self.template("binary_sensor", state=state, **by_variable),
            "block variables": lambda: self.template("binary_sensor", by_variable, state=state),
            "template switch": lambda: self.template(
                "switch", state=self.is_on(entity), turn_on=[], turn_off=[]
            ),
            "triggered": lambda: self.template(
                "binary_sensor", watching, state="{{ trigger.to_state.state }}"
            ),
            "attribute": by_attribute,
            "template blueprint": from_blueprint,
            "group": lambda: self.group(entity),
            "threshold": threshold,
            "bayesian": lambda: platform(
                "binary_sensor", platform="bayesian", prior=0.3, observations=[seen]
            ),
        }
        if domain in ("switch", "light", "binary_sensor"):
            forms["platform group"] = lambda: platform(domain, platform="group", entities=[entity])
        return self.pick(forms)
