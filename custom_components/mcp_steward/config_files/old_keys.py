"""The keys that Home Assistant still converts, warns of, or has removed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from homeassistant.helpers import config_validation as cv

from ..compat import deprecations
from ..compat.deprecations import Deprecation
from ..model.errors import StewardError
from ..model.trees import Path, at
from .draft import Draft
from .includes import Spot
from .legacy_templates import legacy_entities
from .written import DOMAINS, Block, Written

_PLURALS = {"trigger": "triggers", "condition": "conditions", "action": "actions"}
_BY_STEP = {
    cv.SCRIPT_ACTION_CALL_SERVICE: {
        "service": "action",
        "service_template": "action",
        "data_template": "data",
    },
    cv.SCRIPT_ACTION_FIRE_EVENT: {"event_data_template": "event_data"},
}
_INNER_STEPS = ("sequence", "then", "else", "default", "parallel")
_NO_STEPS = ("variables", "attributes", "attribute_templates")
_STEPS_OF_PLATFORMS = {"wake_on_lan": "turn_off", "panasonic_viera": "turn_on_action"}


@dataclass(frozen=True, slots=True)
class OldKey:
    """A key where it is written."""

    file: str
    path: Path
    new: str | None = None
    is_removed: bool = False
    """Whether Home Assistant refuses or ignores it."""
    is_refused: bool = False
    """Whether what holds it does not load."""
    is_warned_of: bool = False
    is_twin: bool = False
    """Whether its new name is taken in the same mapping."""
    breaks_in: str | None = None
    advice: str = ""

    @property
    def can_be_renamed(self) -> bool:
        """Whether a new name is all that it needs."""
        return self.new is not None and not self.is_twin


class _Finder(Written):
    def everywhere(self) -> Iterator[OldKey]:
        for domain, spot, _ in self.keys:
            yield from self._in_key(domain, spot)
        yield from self._in_blocks(self.blocks)

    def within(self, domain: str, spot: Spot) -> Iterator[OldKey]:
        yield from self._in_key(domain, spot)
        yield from self._in_blocks(self.blocks_in(domain, spot))

    def _in_key(self, domain: str, spot: Spot) -> Iterator[OldKey]:
        yield from self._refused(domain, spot)
        yield from self._under(domain, self.walk.follow(spot))

    def _in_blocks(self, blocks: list[Block]) -> Iterator[OldKey]:
        for block in blocks:
            spot = block.spot
            yield from _declared(
                spot, deprecations.in_schema(block.platform, block.domain, spot.value)
            )
            if key := _STEPS_OF_PLATFORMS.get(block.platform):
                yield from self._steps(spot, key)
            elif block.platform == "group":
                for service in self.mappings(spot, "services"):
                    yield from _renamed(service, {"service": "action"})
            elif block.platform == "universal" and "commands" in spot.value:
                for _, command in self.named(spot.at("commands")):
                    yield from self._step(command)
            for _, entity in legacy_entities(self, block):
                yield from self._commands(entity)

    def _refused(self, domain: str, spot: Spot) -> Iterator[OldKey]:
        own = self.walk.follow(spot)
        for found in deprecations.in_schema(domain, None, {domain: own.value}):
            inner = found.path[1:]
            place = (own.file, (*own.path, *inner)) if inner else (spot.file, spot.path)
            if place[1]:
                yield _old_key(*place, found, at(own.value, inner[:-1]) if inner else {})

    def _under(self, domain: str, own: Spot) -> Iterator[OldKey]:
        if domain == "automation":
            for it in self.mappings(own):
                yield from self._automation(it)
        elif domain == "script":
            for _, it in self.named(own):
                yield from self._steps(it, "sequence")
                yield from self._blueprint("script", it)
        elif domain == "intent_script":
            for _, it in self.named(own):
                yield from self._steps(it, "action")
        elif domain == "template":
            for it in self.mappings(own):
                yield from self._template(it)
        elif domain == "homeassistant" and isinstance(own.value, dict):
            yield from _renamed(own, {"whitelist_external_dirs": "allowlist_external_dirs"})
            yield from _ignored(own, "legacy_templates")

    def _triggered(self, spot: Spot) -> Iterator[OldKey]:
        yield from _renamed(spot, _PLURALS)
        for key in ("trigger", "triggers"):
            yield from self._triggers(spot, key)
        for key in ("action", "actions"):
            yield from self._steps(spot, key)

    def _automation(self, spot: Spot) -> Iterator[OldKey]:
        yield from self._triggered(spot)
        yield from _ignored(spot, "hide_entity")
        yield from self._blueprint("automation", spot)

    def _template(self, spot: Spot) -> Iterator[OldKey]:
        yield from self._triggered(spot)
        yield from self._blueprint("template", spot)
        for domain in (it for it in spot.value if it in DOMAINS):
            for entity in self.mappings(spot, domain):
                yield from _declared(entity, deprecations.in_template_entity(domain, entity.value))
                yield from self._commands(entity)

    def _commands(self, entity: Spot) -> Iterator[OldKey]:
        """Each domain has its own keys for actions, so whatever has their shape is taken for them."""
        for key in (it for it in entity.value if it not in _NO_STEPS):
            yield from self._steps(entity, key)

    def _blueprint(self, domain: str, spot: Spot) -> Iterator[OldKey]:
        """Look at the inputs that hold steps or triggers, and into a blueprint of the owner's own."""
        if not isinstance(path := at(spot.value, ("use_blueprint", "path")), str):
            return
        with suppress(StewardError):
            file = f"blueprints/{domain}/{path}"
            blueprint = Spot(file, (), self.files.document(file).data)
            if not isinstance(at(blueprint.value, ("blueprint",)), dict):
                return
            for given in self.mappings(spot.at("use_blueprint"), "input"):
                for name, selector in _selectors(blueprint.value["blueprint"]):
                    if "action" in selector:
                        yield from self._steps(given, name)
                    elif "trigger" in selector:
                        yield from self._triggers(given, name)
            # An imported one is its author's to update, and importing it again would overwrite it.
            if "source_url" not in blueprint.value["blueprint"]:
                yield from self._triggered(blueprint)
                yield from self._steps(blueprint, "sequence")

    def _triggers(self, holder: Spot, key: str) -> Iterator[OldKey]:
        for spot in self.mappings(holder, key):
            yield from _renamed(spot, {"platform": "trigger"})
            yield from self._triggers(spot, "triggers")

    def _steps(self, holder: Spot, key: str) -> Iterator[OldKey]:
        for spot in self.mappings(holder, key):
            yield from self._step(spot)

    def _step(self, spot: Spot) -> Iterator[OldKey]:
        if cv.ACTIONS_SET.isdisjoint(spot.value):
            return
        yield from _renamed(spot, _BY_STEP.get(cv.determine_script_action(spot.value), {}))
        yield from self._triggers(spot, "wait_for_trigger")
        for key in _INNER_STEPS:
            yield from self._steps(spot, key)
        for key in ("choose", "repeat"):
            for branch in self.mappings(spot, key):
                yield from self._steps(branch, "sequence")


def _selectors(section: Any) -> Iterator[tuple[str, Mapping[str, Any]]]:
    inputs = at(section, ("input",))
    for name, declared in inputs.items() if isinstance(inputs, dict) else ():
        if isinstance(selector := at(declared, ("selector",)), dict):
            yield name, selector
        yield from _selectors(declared)


def _renamed(spot: Spot, names: Mapping[str, str]) -> Iterator[OldKey]:
    old = [it for it in spot.value if it in names]
    for key in old:
        is_twin = names[key] in spot.value or sum(names[it] == names[key] for it in old) > 1
        yield OldKey(spot.file, (*spot.path, key), names[key], is_twin=is_twin)


def _ignored(spot: Spot, key: str) -> Iterator[OldKey]:
    if key in spot.value:
        yield OldKey(spot.file, (*spot.path, key), is_removed=True)


def _declared(spot: Spot, found: Iterator[Deprecation]) -> Iterator[OldKey]:
    for it in found:
        yield _old_key(spot.file, (*spot.path, *it.path), it, at(spot.value, it.path[:-1]))


def _old_key(file: str, path: Path, found: Deprecation, beside: Mapping[str, Any]) -> OldKey:
    return OldKey(
        file,
        path,
        found.replacement,
        is_removed=found.is_removed,
        is_refused=found.is_refused,
        is_warned_of=True,
        is_twin=found.replacement in beside,
        breaks_in=found.breaks_in,
        advice=found.advice,
    )


def old_keys(files: Draft) -> list[OldKey]:
    """Return each old key once, however often its file is included."""
    found = _Finder(files).everywhere()
    return list({(it.file, it.path): it for it in found}.values())


def respelled(files: Draft, domain: str, file: str, value: Any) -> Any:
    """Return the value of a top-level key in today's spelling, without the keys that are ignored.

    Two values that give the same result mean the same to Home Assistant. Includes must be filled in.
    """
    found = _Finder(files).within(domain, Spot(file, (), value))
    names = {
        it.path: it.new
        for it in found
        if it.file == file and not it.is_refused and (it.can_be_renamed or it.is_removed)
    }
    holders = {path[:depth] for path in names for depth in range(len(path))}

    def rewritten(part: Any, path: Path) -> Any:
        if path not in holders:
            return part
        if isinstance(part, list):
            return [rewritten(it, (*path, index)) for index, it in enumerate(part)]
        return {
            names.get(own, key): rewritten(it, own)
            for key, it in part.items()
            if names.get(own := (*path, key), own) is not None
        }

    return rewritten(value, ())
