"""What an entity should report once it has obeyed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from homeassistant.core import State

from ...graph.predict import ON_THE_WAY, predict
from .fields import readings

_MOVING = ("opening", "closing", "arming")
# Where no one state follows from a command: the states that show it was not followed.
_DISOBEYING = {
    "climate.turn_on": ("off",),
    "cover.stop_cover": _MOVING,
    "lawn_mower.start_mowing": ("docked", "paused"),
    "lock.open": ("locked",),
    "media_player.media_stop": ("playing",),
    "media_player.turn_off": ("on", "idle", "playing", "paused", "buffering"),
    "media_player.turn_on": ("off",),
    "vacuum.pause": ("cleaning",),
    "vacuum.return_to_base": ("cleaning", "paused", "idle"),
    "vacuum.start": ("docked", "paused", "idle"),
    "vacuum.stop": ("cleaning",),
    "valve.stop_valve": _MOVING,
    "water_heater.turn_on": ("off",),
}


@dataclass(frozen=True, slots=True)
class Expectation:
    """A state to reach, states to leave, and data to show in its attributes."""

    state: str | None = None
    data: Mapping[str, Any] = field(default_factory=dict)
    not_states: tuple[str, ...] = ()

    @classmethod
    def of(cls, service: str, data: Mapping[str, Any], now: State) -> Expectation:
        """Work it out from a command and the state that it finds."""
        state, not_states = predict(service, data, now.state), _DISOBEYING.get(service, ())
        if (
            state is None
            and service.endswith((".toggle", ".media_play_pause"))
            and now.domain != "script"
        ):
            not_states = (now.state,)
        elif data.get("brightness_step", data.get("brightness_step_pct", 0)) > 0:
            state = "on"
        return cls(state, data, not_states)

    def met_by(self, state: State) -> bool:
        """Tell whether it has obeyed. A door that is on its way there has."""
        if state.state in self.not_states:
            return False
        if state.state in _MOVING and (
            self.state is None or ON_THE_WAY.get(self.state) == state.state
        ):
            return True
        return self.state in (None, state.state) and all(
            ok for _, _, ok in readings(state, self.data)
        )

    def checks(self, state: State) -> bool:
        """Tell whether meeting it proves anything."""
        return bool(self.state or self.not_states) or any(True for _ in readings(state, self.data))
