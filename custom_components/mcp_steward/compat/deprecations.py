"""What the installed Home Assistant has deprecated or removed, read from its own code."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
import inspect
from itertools import product
import sys
from typing import Any

import probatio

from homeassistant import loader
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv

from .probes import Feature, Private

_TEMPLATE = Private(
    Feature.FILES,
    "components.template.const",
    *("DEPRECATED_TEMPLATE_OPTIONS", "WEATHER_DEPRECATED_TEMPLATE_OPTIONS"),
    "TemplateOptionsDeprecation.deprecated_options",
    "TemplateOptionsDeprecation.describe_option",
    "TemplateOptionsDeprecation.parent_option",
)
_CODE_OF_THE_VALIDATOR = cv.deprecated("").__code__
"""What `cv.deprecated` and `cv.removed` return runs this, whatever its key."""


@dataclass(frozen=True, slots=True)
class Deprecation:
    """A key that a schema warns of or refuses."""

    path: tuple[Any, ...]
    replacement: str | None = None
    is_removed: bool = False
    breaks_in: str | None = None
    advice: str = ""
    is_refused: bool = False
    """Whether it makes the config invalid."""


def in_schema(integration: str, platform: str | None, config: Any) -> Iterator[Deprecation]:
    """Yield the deprecated keys of a config. Nothing is imported, and no validator runs."""
    suffix, name = (f".{platform}", "PLATFORM_SCHEMA") if platform else ("", "CONFIG_SCHEMA")
    for package in ("custom_components", "homeassistant.components"):
        if module := sys.modules.get(f"{package}.{integration}{suffix}"):
            yield from _declared(vars(module).get(name), config, ())
            return


def _declared(schema: Any, config: Any, path: tuple[Any, ...]) -> Iterator[Deprecation]:
    if isinstance(schema, probatio.Schema | probatio.All):
        for part in schema.validators if isinstance(schema, probatio.All) else [schema.schema]:
            yield from _declared(part, config, path)
    elif isinstance(schema, list):
        items = enumerate(config) if isinstance(config, list) else [(None, config)]
        for (index, item), part in product(items, schema):
            yield from _declared(part, item, path if index is None else (*path, index))
    elif isinstance(schema, dict) and isinstance(config, dict):
        for key, part in schema.items():
            if isinstance(name := getattr(key, "schema", key), str) and name in config:
                yield from _declared(part, config[name], (*path, name))
    elif getattr(schema, "__code__", None) is _CODE_OF_THE_VALIDATOR and isinstance(config, dict):
        given = inspect.getclosurevars(schema).nonlocals
        if given.get("key") in config:
            yield Deprecation(
                (*path, given["key"]),
                given.get("replacement_key"),
                bool(given.get("option_removed")),
                given.get("breaks_in_ha_version"),
                is_refused=given.get("raise_if_present") is not False,
            )


def in_template_entity(domain: str, config: Mapping[str, Any]) -> Iterator[Deprecation]:
    """Yield the deprecated options of a template entity. Most need more than a new name."""
    for rule in _TEMPLATE.DEPRECATED_TEMPLATE_OPTIONS if _TEMPLATE.works else ():
        for key in rule.deprecated_options(config) if rule.platform == domain else ():
            renamed = _TEMPLATE.WEATHER_DEPRECATED_TEMPLATE_OPTIONS if domain == "weather" else {}
            yield Deprecation(
                (rule.parent_option, key) if rule.parent_option else (key,),
                renamed.get(key),
                breaks_in=rule.breaks_in_ha_version,
                advice=rule.describe_option(key),
            )


def template_repairs() -> set[str]:
    """Return the translation keys of the Repairs that are raised for those options."""
    rules = _TEMPLATE.DEPRECATED_TEMPLATE_OPTIONS if _TEMPLATE.works else ()
    return {it.translation_key for it in rules}


async def async_exists(hass: HomeAssistant, integration: str, platform: str | None) -> bool:
    """Tell whether there is such an integration, and whether it has a platform."""
    try:
        found = await loader.async_get_integration(hass, integration)
    except loader.IntegrationNotFound, ValueError:
        return False
    return platform is None or bool(found.platforms_exists([platform]))
