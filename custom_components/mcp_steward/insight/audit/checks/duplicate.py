"""Entities and devices that cannot be told apart, and automations that do the same."""

from collections.abc import AsyncIterator

from ....home.cards import Card
from ....home.hop import paced
from ....home.mirror import Device, device_name
from ....model.values import digest, some
from ..finding import Finding, Place, Severity
from ..routine import Routine
from ..survey import Check, Survey

_SAME = {
    "entity": "name, domain and area",
    "device": "name, area and integration",
    "automation": "triggers, conditions and actions",
}


def _of_card(card: Card) -> str | None:
    # The entity that a helper wraps is tucked away, under the same name.
    if not (card.disabled or card.tucked_away or card.secondary):
        return f"{card.domain} {card.area_id} {card.name.casefold()}"
    return None


def _of_device(device: Device) -> str | None:
    if not device.disabled_by:
        return f"{device.config_entry_id} {device.area_id} {device_name(device).casefold()}"
    return None


def _of_routine(routine: Routine) -> str:
    return digest([[it.config for it in routine.body.triggers], routine.body.identity], 12)


async def _twins(survey: Survey) -> AsyncIterator[list[Place]]:
    """Yield what the caller sees of each set of things with the same key."""
    found: dict[tuple[str, str | None], list[Place]] = {}
    async for card in survey.cards(survey.mirror.cards):
        found.setdefault(("entity", _of_card(card)), []).append(Place("entity", card.entity_id))
    async for device in survey.devices(survey.mirror.devices):
        found.setdefault(("device", _of_device(device)), []).append(Place("device", device.id))
    async for routine in paced(await survey.automations()):
        found.setdefault(("automation", _of_routine(routine)), []).append(routine.place())
    async for (_, key), places in paced(found.items()):
        if key:
            yield places


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    async for places in _twins(survey):
        if len(places) > 1:
            first, *others = sorted(places, key=lambda it: it.id)
            same = _SAME[first.kind]
            yield Finding(
                Severity.INFO,
                first,
                f"It has the same {same} as {', '.join(some([it.id for it in others], 3))}.",
                f"# sets have the same {same}.",
            )


CHECK = Check("duplicate", _run, on_request=True)
