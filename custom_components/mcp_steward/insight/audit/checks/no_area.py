"""Devices and entities that stand somewhere, but are in no area."""

from collections.abc import AsyncIterator
from functools import partial

from homeassistant.helpers import device_registry as dr

from ....home.cards import Card
from ....home.mirror import Device, device_name, parent_of
from ....model.near import slug, words
from ..finding import Finding, Place, Severity
from ..fixes import changing
from ..survey import Check, Survey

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


def _is_entity_unplaced(card: Card) -> bool:
    # A group may span rooms, and an entity without a platform cannot be given an area.
    return (
        card.domain in _FIXTURES
        and card.platform not in (None, "group")
        and not (card.area_id or card.device_id or card.disabled)
    )


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    mirror = survey.mirror
    areas = {slug(it.name): it.id for it in mirror.areas.values()}

    def finding(place: Place, name: str, plural: str) -> Finding:
        parts = words(name)
        spans = ((start, end) for end in range(len(parts) + 1) for start in range(end))
        named = {span: it for span in spans if (it := areas.get("_".join(parts[slice(*span)])))}
        clear = len(named) == 1 and next(iter(named))[0] == 0
        return Finding(
            Severity.INFO,
            place,
            f"{name} is in no area.",
            f"# {plural} are in no area.",
            partial(changing, survey, place, {"area_id": [*named.values()][0]}) if clear else None,  # noqa: RUF015
        )

    async for device in survey.devices(
        it.id for it in mirror.devices.values() if _is_device_unplaced(it)
    ):
        cards = [it async for it in survey.cards(mirror.by_device[device.id])]
        carried = any(it.domain == "device_tracker" or it.platform == "mobile_app" for it in cards)
        if not carried and any(not (it.area_id or it.secondary) for it in cards):
            yield finding(Place("device", device.id), device_name(device), "devices")
    async for card in survey.cards(
        key for key, it in mirror.cards.items() if _is_entity_unplaced(it)
    ):
        yield finding(Place("entity", card.entity_id), card.name, "entities")


CHECK = Check("no_area", _run, on_request=True)
