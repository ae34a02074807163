"""The graph of routes is kept while the home changes, and must answer as a new one would."""

from collections import defaultdict
from random import Random

import pytest
import yaml

from custom_components.mcp_steward.automation.interest import Interest
from custom_components.mcp_steward.automation.reach import Arrival
from custom_components.mcp_steward.model.effects import Cause
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    label_registry as lr,
)
from tests.features.audit.churn import churning
from tests.features.audit.messy import do, rule, when

from .support import guarded

RELAY, ENDS = "switch.relay", "input_boolean.ends"
PASSERS_BY = ("switch.new", "device_tracker.new")
IN_DEN = "{{ area_entities('Den') }}"
# Each way in which a step finds its entities. Its trigger is an event of the same name.
AIMS = {
    "area": {"action": "switch.turn_on", "target": {"area_id": "den"}},
    "floor": {"action": "switch.turn_on", "target": {"floor_id": "attic"}},
    "label": {"action": "homeassistant.turn_on", "target": {"label_id": "marked"}},
    "excluding": {
        "action": "switch.turn_on",
        "target": {"area_id": "den", "exclude": {"label_id": "marked"}},
    },
    "name": do("switch.turn_on", RELAY),
    "all": do("switch.turn_on", "all"),
    "any": do("switch.turn_on", "{{ states('sensor.which') }}"),
    "template": do("switch.turn_on", IN_DEN),
    "old_group": do("switch.turn_on", "group.some"),
    "group": {"action": "scene.apply", "data": {"entities": {"group.some": "on"}}},
    "in_data": {"action": "gadget.run", "data": {"also": RELAY}},
    "update": do("homeassistant.update_entity", IN_DEN),
    "script": {"action": "script.helper"},
    "tracker": {"action": "device_tracker.see", "data": {"mac": "1"}},
    "snapshot": {
        "sequence": [
            {"action": "scene.create", "data": {"scene_id": "s", "snapshot_entities": IN_DEN}},
            do("scene.turn_on", "scene.s"),
        ]
    },
}
# Each way in which a trigger finds the entities that it hears.
EARS = {
    "by_name": when(list(PASSERS_BY)),
    "by_area": {"trigger": "switch.turned_on", "target": {"area_id": "den"}},
    "by_group": {"trigger": "template", "value_template": "{{ expand('group.some') | list }}"},
}


class Mover:
    """Changes where entities are and what they are called, and leaves every config as it is."""

    def __init__(self, house, rng):
        self.hass, self.rng = house.hass, rng
        self.registry = er.async_get(self.hass)
        self.relay, self.script = map(self.registry.async_get, (RELAY, "script.helper"))

    def _flip(self, entry, name, one, other):
        now = self.registry.async_get(entry.id)
        value = other if getattr(now, name.removeprefix("new_")) == one else one
        self.registry.async_update_entity(now.entity_id, **{name: value})

    async def move(self):
        self._flip(self.relay, "area_id", "den", None)

    async def hide(self):
        self._flip(self.relay, "hidden_by", er.RegistryEntryHider.USER, None)

    async def rename(self):
        for it in (self.relay, self.script):
            self._flip(it, "new_entity_id", it.entity_id, f"{it.entity_id}_2")

    async def label(self):
        devices = dr.async_get(self.hass)
        labels = devices.async_get(self.relay.device_id).labels ^ {"marked"}
        devices.async_update_device(self.relay.device_id, labels=labels)

    async def change_floor(self):
        areas = ar.async_get(self.hass)
        areas.async_update(
            "den", floor_id=None if areas.async_get_area("den").floor_id else "attic"
        )

    async def regroup(self):
        data = {"object_id": "some", "entities": [self.rng.choice((RELAY, "switch.new"))]}
        await self.hass.services.async_call("group", "set", data, blocking=True)

    async def come_or_go(self):
        for entity_id in PASSERS_BY:
            if not self.hass.states.async_remove(entity_id):
                self.hass.states.async_set(entity_id, "on")

    async def changes(self, rounds):
        """Make each change once a round, in a random order, and yield its name."""
        own = (self.move, self.hide, self.rename, self.label, self.change_floor)
        every = (*own, self.regroup, self.come_or_go)
        for _ in range(rounds):
            for change in self.rng.sample(every, len(every)):
                await change()
                await self.hass.async_block_till_done()
                yield change.__name__


def _reaches(entity_id):
    return lambda effect: entity_id in (effect.entity_id, effect.subject)


def _reaches_hidden(app):
    entities = app.registries.entities
    return lambda effect: effect.entity_id in entities and entities[effect.entity_id].hidden


async def _answers(app, interest):
    """Return whether each listener of the home leads to an effect of interest."""
    behaviors = app.context.behaviors
    await interest.catch_up()
    return [
        (owner, await interest.can_lead_there(Arrival(it, Cause.FOLLOWING, False, False)))
        for owner in behaviors.loaded
        for it in behaviors.listeners_of(owner)
    ]


def _like(app, interest):
    return Interest(app.context.behaviors, interest.holds_for, with_data=False)


async def test_the_routes_follow_entities_that_come_go_move_and_are_renamed(tmp_path):
    rules = [rule(key, step) for key, step in AIMS.items()]
    rules += [rule(key, do("input_boolean.turn_on", ENDS), on=it) for key, it in EARS.items()]
    package = {
        "automation": rules,
        "script": {"helper": {"sequence": []}},
        "input_boolean": {"ends": None},
    }
    graphs, seen = [], defaultdict(set)

    async def compare(app):
        await app.registries.refresh()
        await app.context.behaviors.refresh()
        if not graphs:
            aims = [*map(_reaches, (RELAY, ENDS, "switch.new", "script.helper"))]
            graphs.extend(
                Interest(app.context.behaviors, it, with_data=False)
                for it in (*aims, _reaches_hidden(app))
            )
        return [(await _answers(app, it), await _answers(app, _like(app, it))) for it in graphs]

    async with guarded(
        tmp_path, yaml.safe_dump(package), components=["group"], faults=False
    ) as home:
        house = home.house
        ar.async_get(house.hass).async_create("Den")
        lr.async_get(house.hass).async_create("Marked")
        fr.async_get(house.hass).async_create("Attic")
        relay = await house.add("switch", "relay", device="Box")
        er.async_get(house.hass).async_update_entity(relay.entity_id, new_entity_id=RELAY)
        async for change in Mover(house, Random(1)).changes(rounds=4):
            answers = await house.entry.runtime_data.thread.run(compare)
            for number, (kept, fresh) in enumerate(answers):
                assert kept == fresh, (change, number)
                for owner, leads in kept:
                    seen[number, owner].add(leads)
    changing = {owner for (_, owner), answers in seen.items() if len(answers) > 1}
    assert changing >= {f"automation.{it}" for it in AIMS}


async def _policy_and_fresh(app):
    await app.policy.scope(next(iter(app.policy.store.clients.values())).as_caller())
    kept = (await app.policy.openings()).interest
    return kept, await _answers(app, kept), await _answers(app, _like(app, kept))


@pytest.mark.parametrize("seed", [1, 2])
async def test_the_routes_to_an_opening_follow_every_change_of_the_home(tmp_path, seed):
    graphs, answers = set(), set()
    async with churning(tmp_path, Random(seed)) as churn:
        await churn.house.client("read")
        for step in range(60):
            change = await churn.change()
            graph, kept, fresh = await churn.house.entry.runtime_data.thread.run(_policy_and_fresh)
            assert kept == fresh, (step, change)
            graphs.add(graph)
            answers.update(kept)
    assert len(graphs) < 15, "only a change of what is protected starts a new graph"
    assert any((owner, not leads) in answers for owner, leads in answers)
