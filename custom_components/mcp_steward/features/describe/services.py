"""Describing services from the running Home Assistant's own descriptions and translations."""

from collections.abc import Iterator, Mapping
from typing import Any

from homeassistant.helpers import service as service_helper, translation

from ...automation.targets import script_entity
from ...compat.services import ServiceInfo
from ...helpers.forms import field_of, shape
from ...helpers.thread_bridge import run_on
from ...model.values import drop_empty
from ...policy.scope import CallerScope


async def descriptions(scope: CallerScope) -> dict[str, Mapping[str, Any]]:
    """Return the description of each service that the caller can see, by `domain.name`."""
    hass = scope.registries.hass
    found = await run_on(hass.loop, service_helper.async_get_all_descriptions(hass))
    flat = {f"{domain}.{name}": it for domain, names in found.items() for name, it in names.items()}
    return {
        name: scope.redactor.mask_loaded(script, it) if script else it
        for name, it in flat.items()
        if (script := script_entity(hass, name)) is None or scope.sees(script)
    }


async def prose(scope: CallerScope, category: str, names: list[str]) -> Mapping[str, str]:
    """Return the English texts of services, triggers or conditions, keyed as `light.turn_on.name`."""
    hass = scope.registries.hass
    domains = {name.partition(".")[0] for name in names}
    texts = await run_on(
        hass.loop, translation.async_get_translations(hass, "en", category, domains)
    )
    return {
        key.removeprefix("component.").replace(f".{category}.", ".", 1): text
        for key, text in texts.items()
    }


def summary(name: str, description: Mapping[str, Any], texts: Mapping[str, str]) -> str:
    """Say in a sentence what it does."""
    return str(
        texts.get(f"{name}.description")
        or description.get("description")
        or description.get("name")
        or ""
    )


def fields(
    name: str, description: Mapping[str, Any], texts: Mapping[str, str]
) -> tuple[list[str], dict[str, Any]]:
    """Return one line for each field, and example values for the required ones."""
    lines, example = [], {}
    for key, field in _flat(description.get("fields") or {}):
        takes, sample = _shape_and_sample(key, field.get("selector") or {})
        notes = ", ".join(filter(None, (takes, "required" if field.get("required") else "")))
        text = texts.get(f"{name}.fields.{key}.description") or field.get("description") or ""
        lines.append(f"{key}{f' ({notes})' if notes else ''}: {text}".rstrip(": "))
        if field.get("required"):
            example[key] = field.get("example", field.get("default", sample))
    return lines, example


def describe_service(
    scope: CallerScope, name: str, description: Mapping[str, Any], texts: Mapping[str, str]
) -> dict[str, Any]:
    """Return a service's fields and an example call."""
    info = ServiceInfo.find(scope.registries.hass, name)
    lines, data = fields(name, description, texts)
    target = None
    if "target" in description or (info and info.takes_entities):
        domain = name.partition(".")[0]
        target = {
            "entity_id": [
                min(scope.registries.by_domain[domain] - scope.hidden, default="light.example")
            ]
        }
    return drop_empty(
        service=name,
        description=summary(name, description, texts),
        fields=lines,
        returns_data="response" in description or None,
        example=drop_empty(service=name, target=target, data=data),
    )


def _flat(described: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Yield a service's fields, including those in sections, which exist only in the frontend."""
    for key, field in described.items():
        if field and "fields" in field:
            yield from _flat(field["fields"])
        else:
            yield key, field or {}


def _shape_and_sample(key: str, selector: Mapping[str, Any]) -> tuple[str, Any]:
    if not selector:
        return "", "<value>"
    field = field_of({"name": key, "selector": selector})
    samples = {"boolean": True, "number": 1, "object": {}}
    sample = field.settings.get("min", samples.get(field.kind, f"<{field.kind}>"))
    return shape(field), next(iter(field.choices), sample)
