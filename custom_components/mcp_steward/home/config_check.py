"""Home Assistant's configuration check, for some integrations only. Runs on its loop.

The whole check validates every automation without yielding, and passes invalid ones all the same.
"""

from collections.abc import Collection
from importlib import import_module
from typing import Any

import probatio

from homeassistant import config as conf_util, loader
from homeassistant.core import HomeAssistant
from homeassistant.core_config import CORE_CONFIG_SCHEMA
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.requirements import async_get_integration_with_requirements

from .services import fault_text


async def async_config_faults(
    hass: HomeAssistant, config: dict[str, Any], packages: dict[str, Any], domains: Collection[str]
) -> list[str]:
    """Return what is wrong with the domains. This may install their requirements."""
    faults: list[str] = []

    def package_fault(_: HomeAssistant, name: str, __: Any, ___: Any, message: str) -> None:
        faults.append(f"package {name}: {message}")

    await conf_util.merge_packages_config(hass, config, packages, package_fault)
    for domain in sorted(domains):
        try:
            errors = await _async_errors(hass, config, domain)
        except (probatio.Invalid, HomeAssistantError, loader.LoaderError) as err:
            errors = [err]
        faults += [f"{domain}: {fault_text(it)}" for it in errors]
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
        info = await conf_util.async_process_component_config(hass, own, integration)
        return [it.exception for it in info.exception_info_list]
    # Its validator for the whole key only logs a faulty block.
    await integration.async_get_platform("config")
    validate = import_module(f"{integration.pkg_path}.config").async_validate_config_section
    errors: list[Exception] = []
    for block in (block for value in own.values() for block in cv.ensure_list(value)):
        try:
            await validate(hass, block)
        except (probatio.Invalid, HomeAssistantError) as err:
            errors.append(err)
    return errors
