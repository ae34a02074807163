"""Which entities and outside calls are protected, and why."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..automation.calls import Calls
from ..automation.index import BehaviorIndex
from ..automation.targets import Command
from ..index.registries import RegistryIndex, parent_of
from ..model.effects import ANY, PUBLISH, Effect
from ..model.near import words
from ..model.text import Text
from .selection import with_members
from .settings import Selection
from .topics import ProtectedTopics, protected_topics, sharing_topics

MARKED = Text("reason.marked")

_DOMAINS = {it: Text(f"reason.{it}") for it in ("lock", "alarm_control_panel", "siren", "valve")}
_ENTRANCES = frozenset({"garage", "gate", "door"})
_SHADES = frozenset({"awning", "blind", "curtain", "damper", "shade", "shutter", "window"})
_CONTROLS = frozenset(
    {"switch", "button", "input_boolean", "input_button"}
    | {"cover", "fan", "light", "number", "remote", "select", "text"}
)


@dataclass(frozen=True, slots=True)
class Guard:
    """Why an entity is protected."""

    why: str
    wrappers: frozenset[str] = frozenset()
    """The protected entities that work through it. Their own commands are judged on them."""
    by_owner: bool = False
    """Whether the owner lists it, so that no command to it counts as securing."""


@dataclass(frozen=True, slots=True)
class Protection:
    """All that is protected in a home."""

    guards: Mapping[str, Guard]
    calls: Mapping[str, str]
    """Why some outside calls are openings, by patterns of their services."""
    topics: ProtectedTopics


def by_nature(entity_id: str, device_class: str | None) -> str | None:
    """Say what sort of thing an entity is, if that alone makes it protected, as for a lock."""
    domain, _, object_id = entity_id.partition(".")
    if domain != "cover":
        return _DOMAINS.get(domain)
    if device_class in _ENTRANCES:
        return Text(f"reason.{device_class}")
    named = words(object_id)
    entrances = {
        word
        for word in _ENTRANCES
        for it in named
        if it.removesuffix("s") == word or it.startswith(f"garage{word}")
    }
    if any(word.removesuffix("s") in _SHADES for word in named):
        return None
    # Many relays call any cover a shutter. Another class is believed, short of a gate or a garage door.
    if device_class in _SHADES - {"shutter"} and "gate" not in entrances and len(entrances) < 2:
        return None
    entrance = entrances or any(word.startswith("garage") for word in named)
    return Text("reason.entrance") if entrance else None


async def find_protected(
    behaviors: BehaviorIndex,
    chosen: Selection,
    marked: Iterable[str],
    before: Protection | None = None,
) -> Protection:
    """Return the protected entities, with the relays behind them and their devices' controls.

    An MQTT entity that was protected `before` keeps its topics protected while a reload has removed it.
    """
    registries = behaviors.registries
    guards = {
        entity_id: Guard(why)
        for entity_id in registries.by_domain.union((*_DOMAINS, "cover"))
        if (why := by_nature(entity_id, registries.entities[entity_id].device_class))
    }
    for entity_id in with_members(registries, chosen):
        guards[entity_id] = Guard(Text("reason.protected"), by_owner=True)
    calls: dict[str, str] = dict.fromkeys(marked, MARKED)
    roots = sorted(guards)
    for root in roots:
        for sibling in _siblings(registries, root):
            guards.setdefault(sibling, Guard(Text("reason.same_device", entity=root)))
    for root in roots:
        worked = await _worked_by(behaviors, root)
        if any(_is_of_its_kind(it.entity_id, root, roots) for it in worked):
            # That one opens, and is protected itself. The rest is what happens beside it.
            worked = []
        calls = dict(_calls_of(root, worked)) | calls
        for relay in _relays(registries, worked) - {*roots}:
            others = guards[relay].wrappers if relay in guards else frozenset()
            guards[relay] = Guard(Text("reason.relay", entity=root), wrappers=others | {root})
    for entity_id in registries.by_platform["hassio"] & registries.by_domain["switch"]:
        if not registries.entities[entity_id].disabled:
            guards.setdefault(entity_id, Guard(Text("reason.app_switch")))
    named = {
        name.removeprefix(f"{PUBLISH} "): calls.pop(name)
        for name in list(calls)
        if name.startswith(f"{PUBLISH} ")
    }
    known, guarded = behaviors.topics.current, list(dict.fromkeys([*roots, *sorted(guards)]))
    guarded += (
        [it for it in before.topics.entities if it not in registries.entities] if before else []
    )
    topics = protected_topics(registries, known, guarded, named)
    async for entity_id, why in sharing_topics(registries, known, guarded, topics):
        guards[entity_id] = Guard(why)
    return Protection(guards, calls, topics)


def _siblings(registries: RegistryIndex, entity_id: str) -> list[str]:
    info = registries.entities.get(entity_id)
    if info is None or info.device_id is None:
        return []
    family = [info.device_id, *registries.child_devices[info.device_id]]
    if parent := parent_of(registries.devices.get(info.device_id)):
        family.append(parent)
    # The lamp of an opener or of a camera with a siren works neither.
    return [
        it
        for it in registries.by_device.union(family)
        if registries.entities[it].domain in _CONTROLS - {"light"}
    ]


async def _worked_by(behaviors: BehaviorIndex, entity_id: str) -> list[Effect]:
    """Return what a template entity or a wrapper does to carry out its commands."""
    if entity_id not in behaviors.loaded:
        return []
    reach = Calls(behaviors)
    domain = entity_id.partition(".")[0]
    # Arming tends to switch half the house off. A door may pulse one relay both ways.
    name = "alarm_disarm" if domain == "alarm_control_panel" else ANY
    reach.command(Command(f"{domain}.{name}", entity_id))
    return [it for it in await reach.effects() if entity_id in it.behind]


def _is_of_its_kind(entity_id: str | None, root: str, roots: Container[str]) -> bool:
    """Tell whether a wrapper passes its commands to another protected entity of its domain."""
    if entity_id is None or entity_id == root or entity_id not in roots:
        return False
    return entity_id.partition(".")[0] == root.partition(".")[0]


def _calls_of(entity_id: str, effects: Iterable[Effect]) -> Iterator[tuple[str, str]]:
    """Yield the outside calls that work a protected entity, each with the reason to give."""
    for name in (name for it in effects if it.outside for name in it.outside.names):
        yield name, Text("reason.call_behind", entity=entity_id)


def _relays(registries: RegistryIndex, effects: Sequence[Effect]) -> set[str]:
    worked = {
        it.entity_id for it in effects if it.entity_id and it.entity_id in registries.entities
    }
    controls = {it for it in worked if it.partition(".")[0] in _CONTROLS}
    lights = {it for it in controls if it.startswith("light.")}
    devices = {it for it in controls - lights if not it.startswith("input_")}
    # A door that also switches on the porch light does not make that light a relay.
    return controls - lights if devices or any(it.outside for it in effects) else controls
