"""Batteries that someone has to replace."""

from collections.abc import AsyncIterator

from ....helpers.batteries import NEARLY_EMPTY, low_batteries
from ....index.entity_info import EntityInfo
from ....model.text import Text
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity

_CHARGED_DOMAINS = ("device_tracker", "lawn_mower", "vacuum")
_CHARGED_CLASSES = ("battery_charging", "energy_storage", "power")


def _is_recharged(info: EntityInfo) -> bool:
    """Tell whether a battery is recharged, as in a phone, a car or a robot.

    Those run low every day.
    """
    return (
        info.platform == "mobile_app"
        or info.domain in _CHARGED_DOMAINS
        or info.device_class in _CHARGED_CLASSES
    )


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    seen = set()
    low = low_batteries(context.hass, context.registries.by_class["battery"])
    # A device's percentage sorts after its flag, and tells more.
    async for info in context.entities(sorted(low, reverse=True)):
        level, owner = low[info.entity_id], info.device_id or info.entity_id
        if owner in seen:
            continue
        seen.add(owner)
        if not any(map(_is_recharged, context.family(info))):
            urgent = level <= NEARLY_EMPTY
            name = context.owner_name(info)
            yield Finding(
                Severity.WARNING if urgent else Severity.INFO,
                Place("entity", info.entity_id),
                Text("finding.battery_at", name=name, level=level)
                if info.domain == "sensor"
                else Text("finding.battery_low", name=name),
                Text("findings.battery_empty" if urgent else "findings.battery_low", count=SEVERAL),
            )


CHECK = Check("low_battery", _run)
