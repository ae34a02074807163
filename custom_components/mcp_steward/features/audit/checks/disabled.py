"""What a person disabled or turned off, and may have forgotten. Not what starts out disabled."""

from collections.abc import AsyncIterator

from homeassistant.helpers import device_registry as dr, entity_registry as er

from ....compat import lookups
from ....index.registries import device_name
from ....model.text import Text
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    async for info in context.entities(
        key for key, it in context.registries.entities.items() if it.disabled
    ):
        known = lookups.entity(context.hass, info.entity_id)
        if known and known.disabled_by is er.RegistryEntryDisabler.USER:
            place = Place("entity", info.entity_id)
            yield Finding(
                Severity.INFO,
                place,
                Text("finding.disabled", name=info.name),
                Text("findings.disabled_entities", count=SEVERAL),
            )
    by_user = (
        it.id
        for it in context.registries.devices.values()
        if it.disabled_by is dr.DeviceEntryDisabler.USER
    )
    async for device in context.devices(by_user):
        message = Text("finding.disabled", name=device_name(device))
        yield Finding(
            Severity.INFO,
            Place("device", device.id),
            message,
            Text("findings.disabled_devices", count=SEVERAL),
        )
    async for entry in context.entries("automation"):
        if context.is_off(entry):
            yield Finding(
                Severity.INFO,
                Place.of(entry),
                Text("finding.off"),
                Text("findings.off", count=SEVERAL),
            )


CHECK = Check("disabled", _run, on_request=True)
