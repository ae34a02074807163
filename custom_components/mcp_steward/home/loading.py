"""Validating and loading one automation, script or scene. All of it runs on Home Assistant's loop.

A reload service reads and validates the whole configuration again, which takes hundreds of
milliseconds in a large home. These call the steps inside it, for one object.
"""

from copy import deepcopy
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import probatio

from homeassistant.components.homeassistant import scene as scenes
from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_component import DATA_INSTANCES

from ..model.errors import Code, StewardError
from ..model.faults import Fault
from .services import faults_of

PLATFORMS = {"automation": "automation", "script": "script", "scene": "homeassistant"}


def require(hass: HomeAssistant, domain: str) -> None:
    """Refuse in one line if an integration is not running."""
    if domain not in hass.config.components:
        raise StewardError(
            Code.UNAVAILABLE,
            f"Home Assistant has not loaded '{domain}'; add it to configuration.yaml and restart.",
        )


def _module(domain: str, name: str) -> Any:
    # Already imported, since the integration is loaded.
    return import_module(f"homeassistant.components.{domain}.{name}")


def entity_of(hass: HomeAssistant, domain: str, key: str) -> str | None:
    """Return the entity of the object with this id. Safe on any thread."""
    return er.async_get(hass).async_get_entity_id(domain, PLATFORMS[domain], key)


async def async_faults(hass: HomeAssistant, domain: str, key: str, config: Any) -> list[Fault]:
    """Return all that Home Assistant's own validators object to."""
    try:
        if domain == "scene":
            _scene(deepcopy(config))
        else:
            await _module(domain, "config").async_validate_config_item(hass, key, deepcopy(config))
    except (probatio.Invalid, HomeAssistantError) as err:
        skip = 2 if domain == "scene" else 0
        return [Fault(it.message, it.path[skip:]) for it in faults_of(err)]
    return []


def _scene(config: Any) -> scenes.SceneConfig:
    (valid,) = scenes.PLATFORM_SCHEMA({"platform": "homeassistant", "states": [config]})["states"]
    return scenes.SceneConfig(valid.get("id"), valid["name"], valid.get("icon"), valid["entities"])


def loaded(hass: HomeAssistant, domain: str, key: str | None) -> list[Any]:
    """Return the entity objects with this id, or all that have none."""
    component = hass.data[DATA_INSTANCES][domain]
    if key is not None:
        entity = component.get_entity(entity_of(hass, domain, key) or "")
        return [entity] if entity else []
    return [
        it
        for it in component.entities
        if it.unique_id is None
        and it.platform.platform_name == PLATFORMS[domain]
        and not getattr(it, "from_service", False)
    ]


async def async_load(
    hass: HomeAssistant,
    domain: str,
    keys: tuple[str | None, str | None],
    config: Any,
    context: Context,
) -> Any:
    """Make the running object match the config, or remove it for None, and return its entity.

    `keys` are its ids before and after. None is returned too if the owner disabled the entity.
    """
    old_key, key = keys
    if domain == "scene":
        wanted = await _async_load_scene(hass, keys, config)
    else:
        wanted = await _async_load_body(hass, domain, keys, config, context)
    if domain != "script":
        hass.bus.async_fire(f"{domain}_reloaded", context=context)
    registry = er.async_get(hass)
    if (
        old_key is not None
        and (config is None or key != old_key)
        and (gone := entity_of(hass, domain, old_key))
    ):
        # The registry keeps its area, labels and id aside, and brings them back for an undo.
        registry.async_remove(gone)
    if config is None:
        return None
    for entity in loaded(hass, domain, key):
        if (_summary(entity.scene_config) if domain == "scene" else entity.raw_config) == wanted:
            return entity
    if (
        key is not None
        and (entry := registry.async_get(entity_of(hass, domain, key) or ""))
        and entry.disabled
    ):
        return None
    raise StewardError(
        Code.FAILED, f"Home Assistant did not load the {domain}; its log has the cause."
    )


async def _async_load_body(
    hass: HomeAssistant,
    domain: str,
    keys: tuple[str | None, str | None],
    config: Any,
    context: Context,
) -> Any:
    old_key, key = keys
    if config is not None and "use_blueprint" in config:
        await _module(domain, "helpers").async_get_blueprints(hass).async_reset_cache()
    found = {} if config is None else {key: config}
    raw = list(found.values()) if domain == "automation" else found
    # This form keeps an invalid object, as an unavailable entity, which an undo may need.
    valid = await _module(domain, "config").async_validate_config(hass, {domain: deepcopy(raw)})
    if old_key is None or key is None:
        # Without an id, only Home Assistant's own matching of all of them can tell which it is.
        await hass.services.async_call(domain, "reload", blocking=True, context=context)
    else:
        component = hass.data[DATA_INSTANCES][domain]
        just_this = SimpleNamespace(
            entities=loaded(hass, domain, old_key), async_add_entities=component.async_add_entities
        )
        await _module(domain, "util").async_process_config(hass, valid, just_this)
    blocks = valid[domain] if domain == "automation" else valid[domain].values()
    return next((block.raw_config for block in blocks), None)


def _summary(scene: scenes.SceneConfig) -> Any:
    return (
        scene.name,
        scene.icon,
        {key: (it.state, it.attributes) for key, it in scene.states.items()},
    )


async def _async_load_scene(
    hass: HomeAssistant, keys: tuple[str | None, str | None], config: Any
) -> Any:
    platform = hass.data[scenes.DATA_PLATFORM]
    wanted = None if config is None else _scene(deepcopy(config))
    if None in keys:
        # The reload drops the scenes that `scene.create` made, which automations may be holding.
        made = [it.scene_config for it in platform.entities.values() if it.from_service]
        await hass.services.async_call("scene", "reload", blocking=True)
        await platform.async_add_entities(
            [scenes.HomeAssistantScene(hass, it, from_service=True) for it in made]
        )
    else:
        for entity in loaded(hass, "scene", keys[0]):
            await entity.async_remove()
        if wanted:
            await platform.async_add_entities([scenes.HomeAssistantScene(hass, wanted)])
    return _summary(wanted) if wanted else None
