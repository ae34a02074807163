"""Entities and devices that cannot be told apart, and automations that do the same."""

from collections.abc import AsyncIterator, Iterator

from ....home.cards import Card
from ....home.hop import paced
from ....home.mirror import Device, device_name
from ....model.values import digest, some
from ..filing import Filer
from ..finding import Finding, Place, Severity
from ..routine import Routine
from ..survey import Check, Survey

_SAME = {
    "entity": "name, domain and area",
    "device": "name, area and integration",
    "automation": "triggers, conditions and actions",
}


def _of_card(card: Card) -> Iterator[str]:
    # The entity that a helper wraps is tucked away, under the same name.
    if not (card.disabled or card.tucked_away or card.secondary):
        yield f"{card.domain} {card.area_id} {card.name.casefold()}"


def _of_device(device: Device) -> Iterator[str]:
    if not device.disabled_by:
        yield f"{device.config_entry_id} {device.area_id} {device_name(device).casefold()}"


def _of_routine(routine: Routine) -> Iterator[str]:
    if routine.entry.kind == "automation":
        yield digest([routine.body.triggers, routine.body.reads, routine.body.actions], 12)


async def _twins(survey: Survey) -> AsyncIterator[list[Place]]:
    """Yield what the caller sees of each set of things with the same key."""
    cards, devices, routines = map(survey.filed, (_of_card, _of_device, _of_routine))
    async for key in paced([*cards.shared]):
        found = survey.cards(cards.under([key]))
        yield [Place("entity", it.entity_id) async for it in found if key in _of_card(it)]
    async for key in paced([*devices.shared]):
        made = survey.devices(devices.under([key]))
        yield [Place("device", it.id) async for it in made if key in _of_device(it)]
    async for key in paced([*routines.shared]):
        alike = await survey.automations(routines.under([key]))
        yield [it.place() for it in alike if key in _of_routine(it)]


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


_FILER = Filer(routine=_of_routine, card=_of_card, device=_of_device)
CHECK = Check("duplicate", _run, _FILER, on_request=True)
