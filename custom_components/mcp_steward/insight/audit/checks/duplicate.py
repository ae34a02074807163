"""Entities and devices that cannot be told apart, and automations that do the same."""

from collections.abc import AsyncIterator, Hashable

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


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    twins: dict[Hashable, list[Place]] = {}
    async for card in survey.cards(survey.mirror.cards):
        # The entity that a helper wraps is tucked away, under the same name.
        if not (card.disabled or card.tucked_away or card.secondary):
            key = card.domain, card.name.casefold(), card.area_id
            twins.setdefault(key, []).append(Place("entity", card.entity_id))
    async for device in survey.devices():
        if not device.disabled_by:
            same = device_name(device).casefold(), device.area_id, device.config_entry_id, "device"
            twins.setdefault(same, []).append(Place("device", device.id))
    async for routine in paced(survey.automations):
        body = routine.body
        twins.setdefault(digest([body.triggers, body.reads, body.actions], 12), []).append(
            routine.place()
        )
    async for places in paced(twins.values()):
        if len(places) > 1:
            first, *others = sorted(places, key=lambda it: it.id)
            yield Finding(
                Severity.INFO,
                first,
                f"It has the same {_SAME[first.kind]} as {', '.join(some([it.id for it in others], 3))}.",
                f"# sets have the same {_SAME[first.kind]}.",
            )


CHECK = Check("duplicate", _run, on_request=True)
