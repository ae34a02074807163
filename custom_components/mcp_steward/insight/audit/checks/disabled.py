"""What a person disabled or turned off, and may have forgotten. Not what starts out disabled."""

from collections.abc import AsyncIterator

from homeassistant.helpers import device_registry as dr, entity_registry as er

from ....home.mirror import device_name
from ..finding import Finding, Place, Severity
from ..survey import Check, Survey


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    registry = er.async_get(survey.hass)
    async for card in survey.cards(key for key, it in survey.mirror.cards.items() if it.disabled):
        known = registry.async_get(card.entity_id)
        if known and known.disabled_by is er.RegistryEntryDisabler.USER:
            place = Place("entity", card.entity_id)
            yield Finding(
                Severity.INFO, place, f"{card.name} is disabled.", "# entities are disabled."
            )
    by_user = (
        it.id
        for it in survey.mirror.devices.values()
        if it.disabled_by is dr.DeviceEntryDisabler.USER
    )
    async for device in survey.devices(by_user):
        message = f"{device_name(device)} is disabled."
        yield Finding(Severity.INFO, Place("device", device.id), message, "# devices are disabled.")
    async for entry in survey.entries("automation"):
        if survey.is_off(entry):
            yield Finding(Severity.INFO, Place.of(entry), "It is off.", "# automations are off.")


CHECK = Check("disabled", _run, on_request=True)
