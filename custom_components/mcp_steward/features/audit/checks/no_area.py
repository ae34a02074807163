"""Devices and entities that stand somewhere, but are in no area."""

from collections.abc import AsyncIterator
from functools import partial

from homeassistant.helpers import device_registry as dr

from ....index.entity_info import EntityInfo
from ....index.registries import Device, device_name, parent_of
from ....model.near import slug, words
from ....model.text import Text
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity
from ..fixes import changing

_FIXTURES = (
    "camera",
    "climate",
    "cover",
    "fan",
    "humidifier",
    "light",
    "lock",
    "media_player",
    "valve",
)


def _is_device_unplaced(device: Device) -> bool:
    service = getattr(device, "entry_type", None) is dr.DeviceEntryType.SERVICE
    return not (device.area_id or device.disabled_by or parent_of(device) or service)


def _is_entity_unplaced(info: EntityInfo) -> bool:
    # A group may span rooms, and an entity without a platform cannot be given an area.
    return (
        info.domain in _FIXTURES
        and info.platform not in (None, "group")
        and not (info.area_id or info.device_id or info.disabled)
    )


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    registries = context.registries
    areas = {slug(it.name): it.id for it in registries.areas.values()}

    def finding(place: Place, name: str, plural: str) -> Finding:
        parts = words(name)
        spans = ((start, end) for end in range(len(parts) + 1) for start in range(end))
        named = {span: it for span in spans if (it := areas.get("_".join(parts[slice(*span)])))}
        clear = len(named) == 1 and next(iter(named))[0] == 0
        return Finding(
            Severity.INFO,
            place,
            Text("finding.no_area", name=name),
            Text(f"findings.no_area_{plural}", count=SEVERAL),
            partial(changing, context, place, {"area_id": [*named.values()][0]}) if clear else None,  # noqa: RUF015
        )

    async for device in context.devices(
        it.id for it in registries.devices.values() if _is_device_unplaced(it)
    ):
        entities = [it async for it in context.entities(registries.by_device[device.id])]
        carried = any(
            it.domain == "device_tracker" or it.platform == "mobile_app" for it in entities
        )
        if not carried and any(not (it.area_id or it.entity_category) for it in entities):
            yield finding(Place("device", device.id), device_name(device), "devices")
    async for info in context.entities(
        key for key, it in registries.entities.items() if _is_entity_unplaced(it)
    ):
        yield finding(Place("entity", info.entity_id), info.name, "entities")


CHECK = Check("no_area", _run, on_request=True)
