"""Devices that are left with no entity. Hubs and remotes may have none and still be of use."""

from collections.abc import AsyncIterator
from itertools import filterfalse

from ....graph.library import index_key
from ....home.mirror import device_name
from ..finding import Finding, Place, Severity
from ..survey import Check, Survey


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    mirror = survey.mirror
    hubs = {getattr(it, "via_device_id", None) for it in mirror.devices.values()}
    empty = filterfalse(mirror.by_device.sets.__contains__, mirror.devices)
    async for device in survey.devices(empty):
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
