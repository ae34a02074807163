"""Services that retune a controller: a small step is routine, a large one waits for a person."""

from dataclasses import dataclass
from typing import Any

from homeassistant.core import HomeAssistant, State

from ..model.effects import Hazard
from ..model.trees import leaves
from .actions import Action


@dataclass(frozen=True, slots=True)
class Knob:
    """A service field from 0 to `most`, which the entity reports under the same name."""

    most: float
    large_step: float
    large_share: float = 0.5

    def is_small(self, now: float | None, wanted: Any) -> bool:
        """Tell whether the step is known, and small."""
        try:
            value = float(wanted)
        except TypeError, ValueError, OverflowError:
            return False
        if now is None or not 0 <= value <= self.most:
            return False
        # Rounded, or 0.6 to 0.45 would fall just short of 0.15.
        step = round(abs(value - now), 9)
        return not step or step < min(self.large_step, round(now * self.large_share, 9))


TPI = {"tpi_coef_int": Knob(10, 0.15), "tpi_coef_ext": Knob(1, 0.01)}
# By service: the domain that it acts on, and its knobs.
_TUNINGS = {"versatile_thermostat.set_tpi_parameters": ("climate", TPI)}


def current(state: State | None, name: str) -> float | None:
    """Return a knob's setting, at whatever depth of the attributes the entity reports it."""
    found = (it for path, it in leaves(state.attributes if state else {}) if path[-1:] == (name,))
    return next((it for it in found if isinstance(it, (int, float))), None)


def hazard_in_step(
    hass: HomeAssistant, service: str, action: Action, targets: list[str]
) -> Hazard | None:
    """Return a hazard if the call may turn a knob far on any of its targets."""
    if service not in _TUNINGS:
        return None
    domain, knobs = _TUNINGS[service]
    data = action.plain
    small = not action.is_open_ended and all(
        knob.is_small(current(hass.states.get(entity_id), name), data[name])
        for name, knob in knobs.items()
        if name in data
        for entity_id in targets
        if entity_id.startswith(f"{domain}.")
    )
    return None if small else Hazard.LARGE_STEP
