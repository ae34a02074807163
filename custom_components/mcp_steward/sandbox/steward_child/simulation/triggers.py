"""Getting triggers ready to attach, and naming those that cannot fire in a simulation."""

from collections.abc import Callable
from typing import Any

from homeassistant import loader
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv, trigger

from .. import conditions
from .tally import Place, Tally

MASKED = "holds a secret, or something that this client may not see"
_PLAIN = {"event", "numeric_state", "state", "sun", "template", "time", "time_pattern", "zone"}
# Their triggers wait for a running entity or for Home Assistant itself, not for a state.
_LIVE_DOMAINS = {"calendar", "homeassistant", "persistent_notification", "timer_list", "todo"}
_COMMON_KEYS = ("id", "alias", "enabled", "variables")


class Triggers:
    """Validates the triggers of automations, waits and template entities."""

    def __init__(self, hass: HomeAssistant, tally: Tally, is_masked: Callable[[Any], bool]) -> None:
        self._hass, self._tally, self._is_masked = hass, tally, is_masked

    async def prepare(self, place: Place, configs: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Validate triggers that have passed the common schema."""
        entity_id, path = place
        return [
            await self._prepare((entity_id, f"{path}/{index}"), it)
            for index, it in enumerate(configs)
        ]

    async def _prepare(self, place: Place, config: dict[str, Any]) -> dict[str, Any]:
        name = config["platform"]
        if config.get("enabled") is not False:
            if not await self._can_fire(config) and (event := self._as_event(place, config)):
                config = event
            if not await self._can_fire(config):
                self._tally.skipped[place] = f"'{name}' triggers cannot be simulated"
            elif self._is_masked(config):
                self._tally.skipped[place] = MASKED
            else:
                return (await trigger.async_validate_trigger_config(self._hass, [config]))[0]
        # It keeps its place, which is the default id of those after it.
        return {"platform": name, "enabled": False}

    def _as_event(self, place: Place, config: dict[str, Any]) -> dict[str, Any] | None:
        """Have a tag or a remote's button wait for an event, in place of its integration."""
        if config["platform"] == "tag" and len(tags := cv.ensure_list(config["tag_id"])) == 1:
            event_type, data = "tag_scanned", {"tag_id": tags[0]}
        elif config["platform"] == "device":
            event_type = f"{config.get('domain')}_event"
            data = {key: config[key] for key in ("device_id", "type", "subtype") if key in config}
            self._tally.skipped[place] = f"fires only on an invented {event_type} with {data}"
        else:
            return None
        common = {key: config[key] for key in _COMMON_KEYS if key in config}
        return common | {"platform": "event", "event_type": event_type, "event_data": data}

    async def _can_fire(self, config: dict[str, Any]) -> bool:
        """Tell whether a trigger follows only states, events and the time."""
        name = config["platform"]
        domain, dotted, _ = name.partition(".")
        if name == "device":
            domain = str(config.get("domain"))
        elif not dotted or domain in _LIVE_DOMAINS:
            # Only the entities that something reads change in a simulation.
            return name in _PLAIN and "state_changed" not in str(config.get("event_type"))
        try:
            return conditions.is_pure(await loader.async_get_integration(self._hass, domain))
        except loader.IntegrationNotFound:
            return False
