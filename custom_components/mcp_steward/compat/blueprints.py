"""Blueprints, with Home Assistant's own models. Runs on its loop."""

import asyncio
from contextlib import suppress
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from aiohttp import ClientError
import probatio
from yarl import URL

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util.yaml import Input

from ..model.errors import Code, StewardError
from ..model.near import nearest
from ..yamledit import Tagged
from .probes import Feature, Private
from .services import error_text

if TYPE_CHECKING:
    from homeassistant.components.blueprint import Blueprint
    from homeassistant.components.blueprint.importer import ImportedBlueprint

_MODELS = Private(Feature.BLUEPRINTS, "components.blueprint", "Blueprint", "BlueprintInputs")
_SCHEMAS = Private(
    Feature.BLUEPRINTS,
    "components.blueprint.schemas",
    *("BLUEPRINT_INSTANCE_FIELDS", "BLUEPRINT_SCHEMA"),
)
_OWN_SCHEMAS = {
    it: Private(Feature.BLUEPRINTS, f"components.{it}.config", f"{it.upper()}_BLUEPRINT_SCHEMA")
    for it in ("automation", "template")
}
_SOURCES = ("community_post", "github_url", "github_gist_url", "website_url")
_IMPORTER = Private(
    Feature.BLUEPRINTS,
    "components.blueprint.importer",
    "UnsupportedUrl",
    *(f"fetch_blueprint_from_{it}" for it in _SOURCES),
)
_CACHES = {
    it: Private(Feature.BLUEPRINTS, f"components.{it}.helpers", "async_get_blueprints")
    for it in ("automation", "script", "template")
}

_FETCH_SECONDS = 15
_HOSTS = (
    "community.home-assistant.io",
    "www.home-assistant.io",
    "github.com",
    "gist.github.com",
    "raw.githubusercontent.com",
)


def _with_inputs(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_inputs(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_inputs(item) for item in value]
    return Input(value.value) if isinstance(value, Tagged) and value.tag == "!input" else value


@callback
def async_parse(domain: str, data: Any) -> Blueprint:
    """Check a blueprint's own structure."""
    own = _OWN_SCHEMAS.get(domain)
    schema = getattr(own, own.names[0]) if own else _SCHEMAS.BLUEPRINT_SCHEMA
    try:
        blueprint: Blueprint = _MODELS.Blueprint(
            _with_inputs(data), expected_domain=domain, schema=schema
        )
    except HomeAssistantError as err:
        raise StewardError(Code.INVALID, error_text(err)) from err
    if errors := blueprint.validate():
        raise StewardError(Code.INVALID, "; ".join(errors))
    return blueprint


@callback
def async_fill_in(domain: str, data: Any, config: Any) -> dict[str, Any]:
    """Return the plain configuration that a blueprint and its inputs make."""
    blueprint = async_parse(domain, data)
    try:
        inputs = _MODELS.BlueprintInputs(
            blueprint, _SCHEMAS.BLUEPRINT_INSTANCE_FIELDS(deepcopy(config))
        )
        inputs.validate()
        return dict(inputs.async_substitute())
    except (probatio.Invalid, HomeAssistantError) as err:
        given = (
            config["use_blueprint"].get("input")
            if isinstance(config["use_blueprint"], dict)
            else None
        )
        strays = [name for name in given or () if name not in blueprint.inputs]
        near = [it for name in strays for it in nearest(str(name), blueprint.inputs)]
        raise StewardError(Code.INVALID, error_text(err), did_you_mean=near) from err


async def async_forget(hass: HomeAssistant, domain: str) -> None:
    """Make Home Assistant read the domain's blueprints from their files again."""
    await _CACHES[domain].async_get_blueprints(hass).async_reset_cache()


async def async_fetch(hass: HomeAssistant, url: str) -> ImportedBlueprint:
    """Download a blueprint, but only from the known publishing hosts.

    Other URLs could be on the LAN.
    """
    sources = [getattr(_IMPORTER, f"fetch_blueprint_from_{it}") for it in _SOURCES]
    try:
        if URL(url).scheme == "https" and URL(url).host in _HOSTS:
            async with asyncio.timeout(_FETCH_SECONDS):
                for fetch in sources:
                    with suppress(_IMPORTER.UnsupportedUrl):
                        found: ImportedBlueprint = await fetch(hass, url)
                        return found
    except (HomeAssistantError, ClientError, TimeoutError, ValueError, AssertionError) as err:
        raise StewardError(
            Code.FAILED, f"The blueprint could not be fetched: {str(err) or type(err).__name__}"
        ) from err
    raise StewardError(
        Code.INVALID,
        f"Blueprints are imported from https URLs at {', '.join(_HOSTS)}.",
        next="Send any other with ha_set.",
    )
