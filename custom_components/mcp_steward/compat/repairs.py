"""Running the probes, and keeping a Repair for all that is switched off."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_COMPONENT_LOADED
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers.start import async_at_started

from ..helpers.repairs import async_report
from .parts import FAILED_PARTS
from .probes import PROBES, Feature, Private, Probe, missing


def all_probes() -> list[Probe]:
    """Return the probes of every module here, also of those that nothing has imported yet."""
    for module in iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    return PROBES


async def async_follow_probes(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Probe what is loaded now, and each other integration when it loads."""
    waiting = list(await hass.async_add_import_executor_job(all_probes))
    for probe in waiting:
        probe.forget()

    async def run_due(_: Event[Any] | HomeAssistant | None = None) -> None:
        loaded = {None, *hass.config.components}
        due = [it for it in waiting if it.integration in loaded]
        waiting[:] = [it for it in waiting if it.integration not in loaded]
        await _async_run(hass, due)
        _async_report_features(hass)

    @callback
    def is_awaited(data: Mapping[str, Any]) -> bool:
        return any(it.integration == data["component"] for it in waiting)

    entry.async_on_unload(hass.bus.async_listen(EVENT_COMPONENT_LOADED, run_due, is_awaited))
    await run_due()
    # No event tells of a single platform, such as the media players of `group`.
    entry.async_on_unload(async_at_started(hass, run_due))


async def _async_run(hass: HomeAssistant, probes: Sequence[Probe]) -> None:
    if importing := [it for it in probes if isinstance(it, Private)]:
        await hass.async_add_import_executor_job(_run_each, hass, importing)
    _run_each(hass, [it for it in probes if not isinstance(it, Private)])


def _run_each(hass: HomeAssistant, probes: Sequence[Probe]) -> None:
    for probe in probes:
        probe.run(hass)


@callback
def _async_report_features(hass: HomeAssistant) -> None:
    for feature in Feature:
        async_report(hass, f"{feature.name.lower()}_off", ", ".join(missing(feature)) or None)


@callback
def async_report_parts(hass: HomeAssistant) -> None:
    """Name the parts that could not be imported, once the server has tried them all."""
    failed = "; ".join(f"{name} ({cause})" for name, cause in FAILED_PARTS.items())
    async_report(hass, "parts_off", failed or None)
