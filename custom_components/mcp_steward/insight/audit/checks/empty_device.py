"""Devices that are left with no entity. Hubs and remotes may have none and still be of use."""

from collections.abc import AsyncIterator, Iterator
from itertools import filterfalse

from ....graph.library import index_key
from ....home.mirror import Device, device_name
from ..filing import Filer
from ..finding import Finding, Place, Severity
from ..survey import Check, Survey


def _hub_of(device: Device) -> Iterator[str]:
    if hub := getattr(device, "via_device_id", None):
        yield hub


async def _run(survey: Survey) -> AsyncIterator[Finding]:
    mirror, hubs = survey.mirror, survey.filed(_hub_of).used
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


CHECK = Check("empty_device", _run, Filer(device=_hub_of), on_request=True)
