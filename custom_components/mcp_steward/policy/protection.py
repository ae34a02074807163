"""Which entities need a person, and which commands on them do not."""

from collections.abc import Mapping
from dataclasses import dataclass

from homeassistant.core import State

from ..graph.reach import Reach
from ..graph.wiring import Wiring
from ..home.mirror import Mirror, parent_of
from ..model.effects import ANY, Effect
from ..model.near import words
from .selection import with_members
from .settings import Selection

_DOMAINS = {
    "lock": "a lock",
    "alarm_control_panel": "an alarm panel",
    "siren": "a siren",
    "valve": "a valve",
}
_ENTRANCES = frozenset({"garage", "gate", "door"})
_SHADES = frozenset({"awning", "blind", "curtain", "damper", "shade", "shutter", "window"})
_RELAYS = frozenset({"switch", "button", "input_boolean", "input_button"})
_CONTROLS = _RELAYS | {"cover", "fan", "light", "number", "remote", "select", "text"}


@dataclass(frozen=True, slots=True)
class Guard:
    """Why an entity is protected."""

    why: str
    wrappers: frozenset[str] = frozenset()
    """The protected entities that work through it. Their own commands are judged on them."""


def by_nature(entity_id: str, device_class: str | None) -> str | None:
    """Say what the entity is, if that alone protects it."""
    domain, _, object_id = entity_id.partition(".")
    if domain != "cover":
        return _DOMAINS.get(domain)
    if device_class in _ENTRANCES:
        return f"a {device_class} cover"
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
    return "a garage, gate or door by its id" if entrance else None


def secures(effect: Effect, now: State | None) -> bool:
    """Tell whether the effect only locks, arms or shuts off. Arming ends an alarm that is going off."""
    if now and now.state in ("triggered", "pending"):
        return False
    domain, state = (effect.entity_id or "").partition(".")[0], effect.state or ""
    return (domain, state) in (("lock", "locked"), ("valve", "closed")) or (
        domain == "alarm_control_panel" and state.startswith("armed_")
    )


async def find_protected(wiring: Wiring, chosen: Selection) -> Mapping[str, Guard]:
    """Return the protected entities, with the relays behind them and their devices' controls."""
    mirror = wiring.mirror
    guards = {
        entity_id: Guard(why)
        for entity_id in mirror.by_domain.union((*_DOMAINS, "cover"))
        if (why := by_nature(entity_id, mirror.cards[entity_id].device_class))
    }
    for entity_id in with_members(mirror, chosen):
        guards.setdefault(entity_id, Guard("protected by the owner"))
    roots = sorted(guards)
    for root in roots:
        for sibling in _siblings(mirror, root):
            guards.setdefault(sibling, Guard(f"on the same device as {root}"))
    for root in roots:
        for relay in await _relays(wiring, root) - {*roots}:
            others = guards[relay].wrappers if relay in guards else frozenset()
            guards[relay] = Guard(f"the relay behind {root}", wrappers=others | {root})
    for entity_id in mirror.by_platform["hassio"] & mirror.by_domain["switch"]:
        if not mirror.cards[entity_id].disabled:
            guards.setdefault(entity_id, Guard("the switch that starts and stops an app"))
    return guards


def _siblings(mirror: Mirror, entity_id: str) -> list[str]:
    card = mirror.cards.get(entity_id)
    if card is None or card.device_id is None:
        return []
    family = [card.device_id, *mirror.child_devices[card.device_id]]
    if parent := parent_of(mirror.devices.get(card.device_id)):
        family.append(parent)
    # The lamp of an opener or of a camera with a siren works neither.
    return [
        it
        for it in mirror.by_device.union(family)
        if mirror.cards[it].domain in _CONTROLS - {"light"}
    ]


async def _relays(wiring: Wiring, entity_id: str) -> set[str]:
    if entity_id not in wiring.bodies:
        return set()
    reach = Reach(wiring, follow_triggers=False)
    reach.command(f"{entity_id.partition('.')[0]}.{ANY}", entity_id)
    worked = {
        effect.entity_id
        for effect in await reach.effects()
        if effect.entity_id
        and entity_id in effect.behind
        and effect.entity_id in wiring.mirror.cards
    }
    relays = {it for it in worked if it.partition(".")[0] in _RELAYS}
    # A door that also switches on the porch light does not make that light a relay.
    return relays or {it for it in worked if it.partition(".")[0] in _CONTROLS}
