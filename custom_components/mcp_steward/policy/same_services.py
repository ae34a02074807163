"""Which services do the same, so that a limit on one holds through the others."""

from homeassistant.const import STATE_CLOSED, STATE_OFF, STATE_ON, STATE_OPEN
from homeassistant.core import HomeAssistant, State

from ..compat import lookups
from ..model.effects import Effect

_TOGGLES = {
    "cover.toggle": ("open_cover", "close_cover"),
    "cover.toggle_cover_tilt": ("open_cover_tilt", "close_cover_tilt"),
    "valve.toggle": ("open_valve", "close_valve"),
    "media_player.media_play_pause": ("media_play", "media_pause"),
}
"""The pairs other than `turn_on` and `turn_off`."""
_SIDES = {STATE_OFF: 0, STATE_CLOSED: 0, STATE_ON: 1, STATE_OPEN: 1}
"""By the state that a plain `toggle` finds, which of its pair it does."""


def same_services(hass: HomeAssistant, effect: Effect, now: State | None) -> list[set[str]]:
    """Return each thing that an effect may come to, as the services that would do just that."""
    domain, _, service = effect.action.partition(".")
    pair = _TOGGLES.get(effect.action) or (("turn_on", "turn_off") if service == "toggle" else ())
    if service == "toggle" and now and now.state in _SIDES:
        services = [pair[_SIDES[now.state]]]
    else:
        services = list(pair or [service])
    starts = set[str]()
    if domain == "script" and effect.entity_id:
        # A script's own service is named after its key, whatever its entity id has become.
        entry = lookups.entity(hass, effect.entity_id)
        starts = {"script.turn_on", f"script.{entry.unique_id}" if entry else effect.entity_id}
    names = [f"{domain}.{it}" for it in services]
    return [starts if it in starts else {it} for it in names]
