"""Devices that are left with no entity. Hubs and remotes may have none and still be of use."""

from collections.abc import AsyncIterator

from ....graph.library import index_key
from ....home.mirror import Device, device_name
from ..finding import Finding, Place, Severity
from ..survey import Check, Survey


def _hub_of(device: Device) -> str | None:
    return getattr(device, "via_device_id", None)


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    mirror = survey.mirror
    if not (empty := mirror.devices.keys() - mirror.by_device.sets.keys()):
        return
    hubs = {_hub_of(it) async for it in survey.devices(lambda it: _hub_of(it) in empty)}
    async for device in survey.devices(lambda it: it.id in empty):
        if not (
            mirror.child_devices[device.id]
            or device.id in hubs
            or device.disabled_by
            or survey.is_used(index_key("device", device.id))
        ):
            yield Finding(
                Severity.INFO,
                Place("device", device.id),
                f"{device_name(device)} has no entities, and nothing uses it.",
                "# devices have no entities.",
            )


CHECK = Check("empty_device", _run, on_request=True)
