"""What a person disabled or turned off, and may have forgotten. Not what starts out disabled."""

from collections.abc import AsyncIterator, Iterator

from homeassistant.helpers import device_registry as dr, entity_registry as er

from ....home.mirror import Device, device_name
from ..filing import ALWAYS, Filer
from ..finding import Finding, Place, Severity
from ..keys import if_disabled, own_entity
from ..survey import Check, Survey


def _by_user(device: Device) -> Iterator[str]:
    if device.disabled_by is dr.DeviceEntryDisabler.USER:
        yield ALWAYS


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    registry = er.async_get(survey.hass)
    async for card in survey.cards(survey.filed(if_disabled).under()):
        known = registry.async_get(card.entity_id)
        if known and known.disabled_by is er.RegistryEntryDisabler.USER:
            place = Place("entity", card.entity_id)
            yield Finding(
                Severity.INFO, place, f"{card.name} is disabled.", "# entities are disabled."
            )
    async for device in survey.devices(survey.filed(_by_user).under()):
        message = f"{device_name(device)} is disabled."
        yield Finding(Severity.INFO, Place("device", device.id), message, "# devices are disabled.")
    off = survey.mirror.by_domain["automation"] & survey.mirror.by_state["off"]
    async for entry in survey.entries(survey.filed(own_entity).under(off)):
        if survey.is_off(entry):
            yield Finding(Severity.INFO, Place.of(entry), "It is off.", "# automations are off.")


CHECK = Check(
    "disabled", _run, Filer(entry=own_entity, card=if_disabled, device=_by_user), on_request=True
)
