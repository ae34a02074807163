"""A few entities, automations of many styles about them, and random changes to all of that."""

from contextlib import asynccontextmanager

import yaml

from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    label_registry as lr,
)
from tests.harness import boot

from .messy import do, holds, rule, say, when

SWITCHES = [f"switch.relay_{it}" for it in "abc"]
ENTITIES = [*SWITCHES, "lock.cellar", "cover.hatch", "input_select.house_mode", "sensor.level"]
_AREAS = ("office", "garden", None)
_FILE = "packages/churn.yaml"


class Churn:
    def __init__(self, house, rng):
        self.house, self.hass, self.rng = house, house.hass, rng
        self.registry = er.async_get(self.hass)
        self.ids = [self.registry.async_get(it).id for it in ENTITIES]
        self.devices = [*filter(None, (self._entry(it).device_id for it in self.ids))]
        self.rules = {f"r{number}": self._rule(f"r{number}") for number in range(16)}
        self.scripts, self.scenes = {}, {}

    def _entry(self, registry_id=None):
        return self.registry.async_get(registry_id or self.rng.choice(self.ids))

    def _target(self):
        pick = self.rng.choice
        wide = [
            {"area_id": pick(_AREAS[:2])},
            {"label_id": "marked"},
            {"floor_id": "attic"},
            {"area_id": "office", "exclude": {"label_id": "marked"}},
            {"device_id": pick(self.devices)},
            {"entity_id": pick([*self.ids, "all", "group.outer", "{{ trigger.entity_id }}"])},
        ]
        return pick(wide) if self.rng.random() < 0.4 else {"entity_id": pick(SWITCHES)}

    def _step(self):
        pick = self.rng.choice
        verb = pick(("turn_on", "turn_off", "toggle"))
        if self.rng.random() < 0.6:
            domain = pick(("switch", "switch", "homeassistant"))
            return {"action": f"{domain}.{verb}", "target": self._target()}
        return pick(
            [
                {"action": pick(("lock.unlock", "cover.open_cover")), "target": self._target()},
                do("cover.open_cover", "cover.hatch"),
                {"action": pick(("script.one", "script.two", "script.{{ which }}"))},
                do("scene.turn_on", pick(("scene.one", "scene.two"))),
                do("automation.trigger", f"automation.r{self.rng.randrange(16)}"),
                do("light.turn_on", "light.porch_light", brightness_pct=pick((50, 400))),
                {"action": "gadget.run", "data": {"also": pick(("lock.cellar_2", "none"))}},
                say("{{ states('sensor.level') | float }}"),
                {"event": pick(("ding", "dong"))},
                {"delay": 1},
            ]
        )

    def _rule(self, key):
        pick = self.rng.choice
        trigger = pick(
            [
                *(when(pick(SWITCHES), to=pick(("on", "off", "off", "On"))) for _ in range(3)),
                when(pick(self.ids), to=pick(("on", "off", "Away"))),
                when("input_select.house_mode", to=pick(("Away", "Party"))),
                {"trigger": "switch.turned_on", "target": {"area_id": "office"}},
                {"trigger": "event", "event_type": pick(("ding", "dong"))},
                *[{"trigger": "time", "at": "12:00:07"}] * 3,
            ]
        )
        conditions = pick([[], [], [], holds("sun.sun", "night"), ["{{ is_state('a.b', 'on') }}"]])
        steps = [self._step() for _ in range(pick((1, 1, 2)))]
        # No run gets past its variables, as some would set each other off for ever.
        return rule(key, *steps, on=trigger, conditions=conditions, variables={"x": "{{ 1 / 0 }}"})

    async def _call(self, service, **data):
        await self.hass.services.async_call(*service.split("."), data, blocking=True)

    async def load(self, *domains):
        package = {
            "automation": [*self.rules.values()],
            "script": self.scripts,
            "scene": [*self.scenes.values()],
        }
        text = yaml.safe_dump(package, sort_keys=False)
        (self.house.config_dir / _FILE).write_text(text)
        for domain in domains:
            await self._call(f"{domain}.reload")

    async def edit_automation(self):
        key = f"r{self.rng.randrange(18)}"
        self.rules[key] = self._rule(key)
        if self.rng.random() < 0.15:
            del self.rules[key]
        await self.load(*(["automation"] if self.rng.random() < 0.9 else []))

    async def edit_script(self):
        key = self.rng.choice(("one", "two"))
        self.scripts[key] = {"sequence": [self._step()]}
        if self.rng.random() < 0.2:
            del self.scripts[key]
        await self.load("script")

    async def edit_scene(self):
        pick = self.rng.choice
        key = pick(("one", "two"))
        states = pick([{pick(SWITCHES): pick(("on", "off"))}, {"lock.cellar": "unlocked"}])
        self.scenes[key] = {"id": key, "name": key, "entities": states}
        await self.load("scene")

    async def regroup(self):
        await self._call("group.set", object_id="outer", entities=["group.inner"])
        await self._call("group.set", object_id="inner", entities=self.rng.sample(ENTITIES[:5], 2))

    async def change_entity(self):
        pick, entry = self.rng.choice, self._entry()
        stem = entry.entity_id.removesuffix("_2")
        changes = [
            {"area_id": pick(_AREAS)},
            {"labels": pick(({"marked"}, set()))},
            {"name": pick(("Twin", None))},
            {"device_class": pick(("gate", None))},
            {"hidden_by": pick((er.RegistryEntryHider.USER, None))},
            {"device_id": pick(self.devices)},
            {"new_entity_id": stem if stem != entry.entity_id else f"{stem}_2"},
        ]
        self.registry.async_update_entity(entry.entity_id, **pick(changes))

    async def change_device(self):
        pick = self.rng.choice
        changes = [
            {"area_id": pick(_AREAS)},
            {"labels": pick(({"marked"}, set()))},
            {"name_by_user": pick(("Twin", None))},
        ]
        dr.async_get(self.hass).async_update_device(pick(self.devices), **pick(changes))

    async def change_area(self):
        pick = self.rng.choice
        changes = [{"floor_id": pick(("attic", None))}, {"labels": pick(({"marked"}, set()))}]
        ar.async_get(self.hass).async_update(pick(_AREAS[:2]), **pick(changes))

    async def change_service(self):
        services = self.hass.services
        if services.has_service("gadget", "run"):
            services.async_remove("gadget", "run")
        else:
            services.async_register("gadget", "run", lambda _: None)

    async def change_state(self):
        pick = self.rng.choice
        await self._call(
            f"automation.{pick(('turn_on', 'turn_off'))}",
            entity_id=f"automation.{pick([*self.rules])}",
        )
        if sensor := self.house.entity("sensor.level"):
            sensor.report(available=pick((True, False)))

    async def change(self):
        """Make one change, and return its name."""
        change = self.rng.choice(
            [
                *(self.edit_automation, self.edit_automation, self.edit_script, self.edit_scene),
                *(self.change_entity, self.change_entity, self.change_device, self.change_area),
                *(self.regroup, self.change_service, self.change_state),
            ]
        )
        await change()
        await self.hass.async_block_till_done()
        return change.__name__


@asynccontextmanager
async def churning(tmp_path, rng):
    async with boot(tmp_path, faults=False, components=["group"]) as house:
        for entity_id in (*SWITCHES, "lock.cellar", "cover.hatch", "sensor.level"):
            domain, name = entity_id.split(".")
            device = f"Box {rng.randrange(4)}"
            entity = await house.add(domain, name, device=device, area=rng.choice(_AREAS))
            er.async_get(house.hass).async_update_entity(entity.entity_id, new_entity_id=entity_id)
        lr.async_get(house.hass).async_create("Marked")
        fr.async_get(house.hass).async_create("Attic")
        await house.hass.async_block_till_done()
        churn = Churn(house, rng)
        await churn.load("automation")
        yield churn
