"""What the MQTT integration holds of its entities and triggers, and its functions for the broker.

The integration is imported only in a home that has loaded it.
"""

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
)
_PLATFORMS = Private(Feature.POLICY, "helpers.entity_platform", "DATA_ENTITY_PLATFORM")
Private(Feature.POLICY, "components.mqtt.entity", "MqttEntity._config")
Private(
    Feature.POLICY,
    "components.manual_mqtt.alarm_control_panel",
    "ManualMQTTAlarm._command_topic",
    loaded="manual_mqtt.alarm_control_panel",
)


def _entities(hass: HomeAssistant, integration: str) -> list[Any]:
    platforms = hass.data.get(_PLATFORMS.DATA_ENTITY_PLATFORM, {}) if _PLATFORMS.works else {}
    return [it for own in [*platforms.get(integration, ())] for it in [*own.entities.values()]]


def entity_configs(hass: HomeAssistant) -> dict[str, Any]:
    """Return the config of each loaded MQTT entity, or None for one that is not as expected.

    Abbreviations and `~` are written out in it. A discovery message replaces it without any event.
    """
    return {it.entity_id: getattr(it, "_config", None) for it in _entities(hass, "mqtt")} | {
        it.entity_id: {"command_topic": getattr(it, "_command_topic", "*")}
        for it in _entities(hass, "manual_mqtt")
    }


def _data(hass: HomeAssistant) -> Any:
    is_readable = "mqtt" in hass.config.components and _MODELS.works
    return hass.data.get(_MODELS.DATA_MQTT) if is_readable else None


def device_trigger_topics(hass: HomeAssistant) -> dict[tuple[str, ...], str | None]:
    """Return the topic of each device trigger, by its device, its type and its subtype."""
    triggers = [*data.device_triggers.values()] if (data := _data(hass)) else []
    return {(it.device_id, it.type, it.subtype): it.topic for it in triggers}


def has_tag_scanner(hass: HomeAssistant) -> bool:
    """Tell whether a message can count as a scanned tag. The scanners' topics are not kept."""
    discovered = [*data.discovery_already_discovered] if (data := _data(hass)) else []
    return any(component == "tag" for component, _ in discovered)
