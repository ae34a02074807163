"""The sorts of device a house can hold, as the data that the simulation integration reads."""

from typing import Any

from homeassistant.util import slugify

type Spec = dict[str, Any]

COLOUR = ["color_temp", "hs"]
WHITE = ["color_temp"]
DIMMER = ["brightness"]

_UNITS = {
    "battery": "%",
    "carbon_dioxide": "ppm",
    "energy": "kWh",
    "humidity": "%",
    "illuminance": "lx",
    "power": "W",
    "signal_strength": "dBm",
    "temperature": "°C",
}
_MAKERS = {
    "binary_sensor": "Sentira",
    "climate": "Warmhaus",
    "cover": "Shadewell",
    "light": "Lumora",
    "media_player": "Tonewood",
    "sensor": "Sentira",
}


def main(domain: str, **attrs: Any) -> Spec:
    """Return the entity that bears its device's name."""
    return part(domain, None, **attrs)


def part(domain: str, name: str | None, **attrs: Any) -> Spec:
    """Return an entity named after its device, plus `name`."""
    extra = {key: attrs.pop(key) for key in ("labels", "aliases", "silent_days") if key in attrs}
    return {"domain": domain, "name": name, "attrs": attrs, **extra}


def reading(device_class: str, value: float, **attrs: Any) -> Spec:
    """Return a numeric sensor."""
    if device_class in {"battery", "signal_strength"}:
        attrs["entity_category"] = "diagnostic"
    return part(
        "sensor",
        device_class.replace("_", " ").capitalize(),
        device_class=device_class,
        native_value=value,
        native_unit_of_measurement=_UNITS[device_class],
        state_class="total_increasing" if device_class == "energy" else "measurement",
        **attrs,
    )


def device(name: str, area: str | None, *entities: Spec) -> Spec:
    """Return a device whose entities take their ids from their full names."""
    first = entities[0]
    sort = first["attrs"].get("device_class", first["domain"])
    return {
        "name": name,
        "area": area,
        "manufacturer": _MAKERS.get(first["domain"], "Hearthline"),
        "model": f"{sort.replace('_', ' ').title()} Mk {len(entities)}",
        "entities": [
            {"entity_id": f"{entity['domain']}.{slugify(full_name(name, entity))}", **entity}
            for entity in entities
        ],
    }


def full_name(device_name: str, entity: Spec) -> str:
    """Return the name that Home Assistant shows for an entity."""
    return f"{device_name} {entity['name']}" if entity["name"] else device_name


def light(name: str, area: str, modes: list[str] = DIMMER, **attrs: Any) -> Spec:
    """Return a light with no other entity."""
    return device(name, area, main("light", supported_color_modes=modes, **attrs))


def detector(name: str, area: str, device_class: str, battery: int) -> Spec:
    """Return a battery-powered contact, motion or leak sensor."""
    return device(
        name, area, main("binary_sensor", device_class=device_class), reading("battery", battery)
    )


def thermometer(name: str, area: str, celsius: float, humidity: int, **attrs: Any) -> Spec:
    """Return a temperature and humidity sensor."""
    return device(
        name, area, reading("temperature", celsius, **attrs), reading("humidity", humidity, **attrs)
    )
