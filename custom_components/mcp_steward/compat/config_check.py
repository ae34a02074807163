"""Checking the configuration with Home Assistant's validators. Runs on its loop.

Its own `async_check_ha_config_file` validates every automation without yielding, which stalls a
large home, and cannot check only some integrations or files that are not written yet.
"""

import asyncio
from collections.abc import Collection, Iterator
from itertools import batched
from pathlib import Path
from typing import Any

import probatio

from homeassistant import loader
from homeassistant.core import HomeAssistant
from homeassistant.core_config import CORE_CONFIG_SCHEMA
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.check_config import HomeAssistantConfig
from homeassistant.requirements import (
    RequirementsNotFound,
    async_clear_install_history,
    async_get_integration_with_requirements,
)
from homeassistant.util.yaml import Secrets

from ..helpers.thread_bridge import in_thread
from .probes import Feature, Private
from .services import error_text
from .yaml_helpers import async_validated

# Their items are validated one by one, so a long list can be checked in pieces.
_ITEMIZED = ("automation", "scene", "script", "template")
_ITEMS_PER_PIECE = 5
_STEPS = Private(
    Feature.FILES,
    "config",
    *("load_yaml_config_file", "merge_packages_config", "extract_domain_configs"),
    *("async_process_component_config", "format_schema_error", "YAML_CONFIG_FILE"),
    "ConfigErrorTranslationKey.CONFIG_PLATFORM_IMPORT_ERR",
    "ConfigErrorTranslationKey.CONFIG_VALIDATOR_UNKNOWN_ERR",
)


async def async_check_all(hass: HomeAssistant) -> HomeAssistantConfig:
    """Return the errors and warnings of the files on disk, sorted as Home Assistant sorts them."""
    result, path = HomeAssistantConfig(), hass.config.path(_STEPS.YAML_CONFIG_FILE)
    async_clear_install_history(hass)
    try:
        secrets = Secrets(Path(hass.config.config_dir))
        config = await in_thread(_STEPS.load_yaml_config_file, path, secrets)
    except (OSError, HomeAssistantError) as err:
        return result.add_error(f"{path} does not load: {err}")

    def package_error(_: HomeAssistant, name: str, __: Any, ___: Any, message: str) -> None:
        result.add_warning(f"package {name}: {message}")

    core = config.pop("homeassistant", {})
    try:
        packages = CORE_CONFIG_SCHEMA(core).get("packages", {})
        await _STEPS.merge_packages_config(hass, config, packages, package_error)
        domains = sorted({cv.domain_key(key) for key in config})
    except probatio.Invalid as err:
        return result.add_error(_STEPS.format_schema_error(hass, err, "homeassistant", core))
    # A fault in anything that the frontend needs would leave the owner unable to mend it.
    vital: set[str] = set()
    if {"frontend", "default_config"}.intersection(domains):
        frontend = await loader.async_get_integration(hass, "frontend")
        vital = {"frontend", *(await frontend.resolve_dependencies() or ())}
    for domain in domains:
        await _async_check_domain(hass, config, domain, result, is_vital=domain in vital)
    return result


async def _async_check_domain(
    hass: HomeAssistant,
    config: dict[str, Any],
    domain: str,
    result: HomeAssistantConfig,
    *,
    is_vital: bool,
) -> None:
    try:
        integration = await async_get_integration_with_requirements(hass, domain)
    except (loader.IntegrationNotFound, RequirementsNotFound) as err:
        result.add_warning(f"{domain}: {err}")
        return
    keys = _STEPS.ConfigErrorTranslationKey
    fatal = keys.CONFIG_PLATFORM_IMPORT_ERR, keys.CONFIG_VALIDATOR_UNKNOWN_ERR
    for piece in _pieces(config, domain):
        await asyncio.sleep(0)
        info = await _STEPS.async_process_component_config(hass, piece, integration)
        for fault in info.exception_info_list:
            error, name = fault.exception, fault.platform_path
            if isinstance(error, probatio.Invalid):
                message = _STEPS.format_schema_error(hass, error, name, fault.config)
                is_error = is_vital
            else:
                message, is_error = f"{name}: {error}", fault.translation_key in fatal
            (result.add_error if is_error else result.add_warning)(message)


def _pieces(config: dict[str, Any], domain: str) -> Iterator[dict[str, Any]]:
    """Yield configurations that are each quick to validate, and together hold a domain's keys."""
    if domain not in _ITEMIZED:
        # Whole, since the line of a key is known only to the mapping that was loaded.
        yield config
        return
    for key in _STEPS.extract_domain_configs(config, domain):
        if isinstance(value := config[key], list):
            for items in batched(value, _ITEMS_PER_PIECE, strict=False):
                yield {key: list(items)}
        elif isinstance(value, dict) and domain == "script":
            for pairs in batched(value.items(), _ITEMS_PER_PIECE, strict=False):
                yield {key: dict(pairs)}
        else:
            yield {key: value}


async def async_config_errors(
    hass: HomeAssistant, config: dict[str, Any], packages: dict[str, Any], domains: Collection[str]
) -> list[str]:
    """Return what is wrong with the domains. This may install their requirements."""
    faults: list[str] = []

    def package_error(_: HomeAssistant, name: str, __: Any, ___: Any, message: str) -> None:
        faults.append(f"package {name}: {message}")

    await _STEPS.merge_packages_config(hass, config, packages, package_error)
    for domain in sorted(domains):
        try:
            errors = await _async_errors(hass, config, domain)
        except (probatio.Invalid, HomeAssistantError, loader.LoaderError) as err:
            errors = [err]
        faults += [f"{domain}: {error_text(it)}" for it in errors]
    return faults


async def _async_errors(
    hass: HomeAssistant, config: dict[str, Any], domain: str
) -> list[Exception]:
    own = {key: it for key, it in config.items() if cv.domain_key(key) == domain}
    if not own:
        return []
    if domain == "homeassistant":
        CORE_CONFIG_SCHEMA(own[domain] or {})
        return []
    integration = await async_get_integration_with_requirements(hass, domain)
    if domain != "template":
        info = await _STEPS.async_process_component_config(hass, own, integration)
        return [it.exception for it in info.exception_info_list]
    errors: list[Exception] = []
    for block in (block for value in own.values() for block in cv.ensure_list(value)):
        await asyncio.sleep(0)
        try:
            await async_validated(hass, domain, [block])
        except (probatio.Invalid, HomeAssistantError) as err:
            errors.append(err)
    return errors
