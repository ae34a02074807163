"""What the MQTT integration holds of its entities and triggers, and its functions for the broker.

The integration is imported only in a home that has loaded it.
"""

from collections.abc import Iterator
import time
from typing import Any

from homeassistant.core import HomeAssistant

from .probes import Feature, Private

CLIENT = Private(
    Feature.POLICY,
    "components.mqtt",
    *("async_subscribe", "async_on_subscribe_done", "async_publish", "is_connected"),
)
_MODELS = Private(
    Feature.POLICY,
    "components.mqtt.models",
    *("DATA_MQTT", "MqttData.device_triggers", "MqttData.discovery_already_discovered"),
    *("MqttData.config", "MqttData.last_discovery", "MqttData.discovery_pending_discovered"),
    "MqttData.discovery_discovered_and_disabled",
    *("DiscoveredDisabledEntity.registry_key", "DiscoveredDisabledEntity.discovery_data"),
)
_PLATFORMS = Private(Feature.POLICY, "helpers.entity_platform", "DATA_ENTITY_PLATFORM")
Private(Feature.POLICY, "components.mqtt.entity", "MqttEntity._config")
Private(
    Feature.POLICY,
    "components.manual_mqtt.alarm_control_panel",
    "ManualMQTTAlarm._command_topic",
    loaded="manual_mqtt.alarm_control_panel",
)
_QUIET_SECONDS = 2


def _entities(hass: HomeAssistant, integration: str) -> list[Any]:
    platforms = hass.data.get(_PLATFORMS.DATA_ENTITY_PLATFORM, {}) if _PLATFORMS.works else {}
    return [it for own in [*platforms.get(integration, ())] for it in [*own.entities.values()]]


def config_of(entity: Any) -> Any:
    """Return an MQTT entity's config, with abbreviations and `~` written out, or None."""
    return getattr(entity, "_config", None)


def entity_configs(hass: HomeAssistant) -> dict[str, Any]:
    """Return the config of each loaded MQTT entity, or None for one that is not as expected."""
    return {it.entity_id: config_of(it) for it in _entities(hass, "mqtt")} | {
        it.entity_id: {"command_topic": getattr(it, "_command_topic", "*")}
        for it in _entities(hass, "manual_mqtt")
    }


def _data(hass: HomeAssistant) -> Any:
    is_readable = "mqtt" in hass.config.components and _MODELS.works
    return hass.data.get(_MODELS.DATA_MQTT) if is_readable else None


def discovery_version(hass: HomeAssistant) -> object:
    """Return a token that stays equal until a discovery message arrives or the YAML is reloaded.

    A discovery message replaces a config without any event, some time after it has arrived. So the
    token equals no other while messages are being worked off.
    """
    if (data := _data(hass)) is None:
        return None
    arrived = data.last_discovery
    is_busy = time.monotonic() - arrived < _QUIET_SECONDS or data.discovery_pending_discovered
    return object() if is_busy else (arrived, data.config)


def yaml_configs(hass: HomeAssistant) -> Iterator[tuple[str, Any]]:
    """Yield the domain and the config, as it is written, of each entity in the loaded YAML."""
    for block in data.config if (data := _data(hass)) else ():
        yield from ((domain, it) for domain, configs in block.items() for it in configs)


def disabled_configs(hass: HomeAssistant) -> Iterator[tuple[str, Any]]:
    """Yield the domain and the announced config of each discovered entity that is disabled."""
    disabled = data.discovery_discovered_and_disabled.data.copy() if (data := _data(hass)) else {}
    for it in disabled.values():
        yield it.registry_key[0], it.discovery_data.get("discovery_payload", {})


def device_trigger_topics(hass: HomeAssistant) -> dict[tuple[str, ...], str | None]:
    """Return the topic of each device trigger, by its device, its type and its subtype."""
    triggers = [*data.device_triggers.values()] if (data := _data(hass)) else []
    return {(it.device_id, it.type, it.subtype): it.topic for it in triggers}


def has_tag_scanner(hass: HomeAssistant) -> bool:
    """Tell whether a message can count as a scanned tag. The scanners' topics are not kept."""
    discovered = [*data.discovery_already_discovered] if (data := _data(hass)) else []
    return any(component == "tag" for component, _ in discovered)
