"""Devices that are left with no entity. Hubs and remotes may have none and still be of use."""

from collections.abc import AsyncIterator
from itertools import filterfalse

from ....index.registries import device_name
from ....kinds.index.configs import index_key
from ....model.text import Text
from ..context import AuditContext, Check
from ..finding import SEVERAL, Finding, Place, Severity


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    registries = context.registries
    hubs = {getattr(it, "via_device_id", None) for it in registries.devices.values()}
    empty = filterfalse(registries.by_device.sets.__contains__, registries.devices)
    async for device in context.devices(empty):
        if not (
            registries.child_devices[device.id]
            or device.id in hubs
            or device.disabled_by
            or context.is_used(index_key("device", device.id))
        ):
            yield Finding(
                Severity.INFO,
                Place("device", device.id),
                Text("finding.empty_device", name=device_name(device)),
                Text("findings.empty_device", count=SEVERAL),
            )


CHECK = Check("empty_device", _run, on_request=True)
