"""Entities and devices that cannot be told apart, and automations that do the same."""

from collections.abc import AsyncIterator

from ....helpers.thread_bridge import yield_periodically
from ....index.entity_info import EntityInfo
from ....index.registries import Device, device_name
from ....model.text import Text, listed
from ....model.values import digest
from ..context import AuditContext, Check, LoadedAutomation
from ..finding import SEVERAL, Finding, Place, Severity


def _of_entity(info: EntityInfo) -> str | None:
    # The entity that a helper wraps is hidden, under the same name.
    if not (info.disabled or info.hidden or info.entity_category):
        return f"{info.domain} {info.area_id} {info.name.casefold()}"
    return None


def _of_device(device: Device) -> str | None:
    if not device.disabled_by:
        return f"{device.config_entry_id} {device.area_id} {device_name(device).casefold()}"
    return None


def _of_automation(automation: LoadedAutomation) -> str:
    return digest(
        [[it.config for it in automation.behavior.triggers], automation.behavior.identity], 12
    )


async def _twins(context: AuditContext) -> AsyncIterator[list[Place]]:
    """Yield what the caller sees of each set of things with the same key."""
    found: dict[tuple[str, str | None], list[Place]] = {}
    async for info in context.entities(context.registries.entities):
        found.setdefault(("entity", _of_entity(info)), []).append(Place("entity", info.entity_id))
    async for device in context.devices(context.registries.devices):
        found.setdefault(("device", _of_device(device)), []).append(Place("device", device.id))
    async for automation in yield_periodically(await context.automations()):
        found.setdefault(("automation", _of_automation(automation)), []).append(automation.place())
    async for (_, key), places in yield_periodically(found.items()):
        if key:
            yield places


def _named(place: Place) -> str:
    """Return a name to show, since an automation's id means nothing to the owner."""
    return place.entry.item.name if place.entry else place.id


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    async for places in _twins(context):
        if len(places) > 1:
            first, *others = sorted(places, key=lambda it: it.id)
            same = Text(f"same.{first.kind}")
            yield Finding(
                Severity.INFO,
                first,
                Text("finding.duplicate", same=same, others=listed([it.id for it in others], 3)),
                Text("findings.duplicate", count=SEVERAL, same=same),
                for_owner=Text("finding.duplicate", same=same, others=list(map(_named, others))),
            )


CHECK = Check("duplicate", _run, on_request=True)
