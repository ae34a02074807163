"""Things to ask about, with the right answers, taken from the plan of the house."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched, cycle, islice
from pathlib import Path
from random import Random

import yaml

from scripts.house import storage
from scripts.house.devices import Spec
from scripts.house.history import PEAK_ENTITY

# Some changes to the others, such as locks and garage doors, wait for the owner's approval.
_HARMLESS = ("sensor.", "binary_sensor.", "light.", "switch.", "select.", "fan.", "climate.")
_BATCH, _RENAMES, _READS = 1000, 20, 10


@dataclass(frozen=True)
class Case:
    """An entity, the words to find it by and the state that it has or is to get; or a count."""

    entity_id: str = ""
    query: str = ""
    state: str = ""
    count: int = 0
    key: str = ""
    entity_ids: tuple[str, ...] = ()


class Cases:
    """Each stream goes through the whole house before it repeats, so no cache is flattered."""

    def __init__(self, plan: Spec, seed: int, folder: Path) -> None:
        self._automations = yaml.load((folder / "automations.yaml").read_text(), yaml.CSafeLoader)
        registry = storage.read(folder, "core.entity_registry")["entities"]
        self._entity_ids = {
            it["unique_id"]: it["entity_id"] for it in registry if it["platform"] == "automation"
        }
        self._unlabelled = [
            it["entity_id"]
            for it in registry
            if it["entity_id"].startswith(_HARMLESS) and not it["labels"]
        ]
        self._peak_time = plan["peak_time"]
        self._rng = Random(seed)
        self._by_domain = defaultdict(list)
        for device in plan["devices"]:
            entity = device["entities"][0]
            if entity["name"] is None:
                self._by_domain[entity["domain"]].append((entity, device["name"]))

    def _shuffled(self, *domains: str) -> Iterator[tuple[Spec, str]]:
        pool = [pair for domain in domains for pair in self._by_domain[domain]]
        return cycle(self._rng.sample(pool, len(pool)))

    def states(self) -> Iterator[Case]:
        """Yield entities that no job changes."""
        for entity, _ in self._shuffled("switch", "binary_sensor"):
            yield Case(entity["entity_id"], state="on" if entity["attrs"].get("is_on") else "off")

    def switches(self) -> Iterator[Case]:
        """Yield lights, each with the state that it does not have."""
        for entity, _ in self._shuffled("light"):
            is_on = entity["attrs"]["is_on"] = not entity["attrs"].get("is_on")
            yield Case(entity["entity_id"], state="on" if is_on else "off")

    def names(self) -> Iterator[Case]:
        """Yield entities with their full names."""
        for entity, name in self._shuffled("light", "switch", "cover", "climate", "fan"):
            yield Case(entity["entity_id"], query=name.lower())

    def typos(self) -> Iterator[Case]:
        """Yield names whose longest word has lost a letter, or has two swapped."""
        for case in self.names():
            word = max(case.query.split(), key=len)
            at = self._rng.randrange(1, len(word) - 1)
            dropped = word[:at] + word[at + 1 :]
            swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
            typo = dropped if swapped == word else self._rng.choice((dropped, swapped))
            yield Case(case.entity_id, query=case.query.replace(word, typo, 1))

    def automations(self) -> Iterator[Case]:
        """Yield automations with their names, and a number that no other case has."""
        plain = [it for it in self._automations if "triggers" in it]
        for number, it in enumerate(cycle(self._rng.sample(plain, len(plain)))):
            yield Case(self._entity_ids[it["id"]], query=it["alias"], count=number, key=it["id"])

    def used_lights(self) -> Iterator[Case]:
        """Yield lights, each with the id of an automation that switches it."""
        lights = {entity["entity_id"] for entity, _ in self._by_domain["light"]}
        pairs = [
            Case(light, key=it["id"])
            for it in self._automations
            for step in it.get("actions", ())
            if (light := str(step.get("target", {}).get("entity_id"))) in lights
        ]
        return cycle(pairs)

    def peaks(self) -> Iterator[Case]:
        """Yield the sensor that has two weeks of readings, with the time of their peak."""
        return cycle([Case(PEAK_ENTITY, key=self._peak_time)])

    def batches(self) -> Iterator[Case]:
        """Yield a thousand entities, or all that there are, to get a label and then to lose it."""
        batch = tuple(self._unlabelled[:_BATCH])
        return cycle(Case(entity_ids=batch, state=state) for state in ("on", "off"))

    def used_batches(self) -> Iterator[Case]:
        """Yield twenty of the lights that automations switch, or all that there are."""
        lights = dict.fromkeys(it.entity_id for it in islice(self.used_lights(), _BATCH))
        return cycle([Case(entity_ids=tuple(lights)[:_RENAMES])])

    def automation_batches(self) -> Iterator[Case]:
        """Yield the ids of ten automations at a time."""
        for batch in batched(self.automations(), _READS, strict=True):
            yield Case(entity_ids=tuple(dict.fromkeys(it.entity_id for it in batch)))

    def nothing(self) -> Iterator[Case]:
        """Yield for a job whose call is always the same."""
        return cycle([Case()])

    def lights_on(self) -> Iterator[Case]:
        """Yield how many lights are on by now."""
        while True:
            yield Case(
                count=sum(bool(it["attrs"].get("is_on")) for it, _ in self._by_domain["light"])
            )
