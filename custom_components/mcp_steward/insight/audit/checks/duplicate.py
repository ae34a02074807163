"""Entities and devices that cannot be told apart, and automations that do the same."""

from collections.abc import AsyncIterator

from ....home.hop import paced
from ....home.mirror import device_name
from ....model.values import digest, some
from ..finding import Finding, Place, Severity
from ..survey import Check, Survey

_SAME = {
    "entity": "name, domain and area",
    "device": "name, area and integration",
    "automation": "triggers, conditions and actions",
}


async def _traits(survey: Survey) -> AsyncIterator[tuple[str, str, str]]:
    """Yield each thing's kind, its id, and what a twin would share with it."""
    async for card in survey.cards(survey.mirror.cards):
        # The entity that a helper wraps is tucked away, under the same name.
        if not (card.disabled or card.tucked_away or card.secondary):
            yield "entity", card.entity_id, f"{card.domain} {card.area_id} {card.name.casefold()}"
    async for device in survey.devices(lambda it: not it.disabled_by):
        name = device_name(device).casefold()
        yield "device", device.id, f"{device.config_entry_id} {device.area_id} {name}"
    async for routine in paced(survey.automations):
        body = routine.body
        yield "automation", routine.entity_id, digest([body.triggers, body.reads, body.actions], 12)


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    earliest: dict[str, str] = {}
    twins: dict[tuple[str, str], list[str]] = {}
    async for kind, key, traits in _traits(survey):
        if (twin := earliest.setdefault(traits, key)) != key:
            twins.setdefault((kind, twin), [twin]).append(key)
    routines = {it.entity_id: it for it in survey.automations}
    async for (kind, _), keys in paced(twins.items()):
        places = (routines[it].place() if kind == "automation" else Place(kind, it) for it in keys)
        first, *others = sorted(places, key=lambda it: it.id)
        yield Finding(
            Severity.INFO,
            first,
            f"It has the same {_SAME[kind]} as {', '.join(some([it.id for it in others], 3))}.",
            f"# sets have the same {_SAME[kind]}.",
        )


CHECK = Check("duplicate", _run, on_request=True)
