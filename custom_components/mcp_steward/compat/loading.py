"""Validating and loading one automation, script or scene. All of it runs on Home Assistant's loop.

A reload service reads and validates the whole configuration again, which takes hundreds of
milliseconds in a large home. These call the steps inside it, for one object.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
import logging
from types import SimpleNamespace
from typing import Any

import probatio

from homeassistant.config import async_hass_config_yaml, config_per_platform
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError, TemplateError
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.template import Template, is_template_string

from ..helpers.thread_bridge import compute
from ..model.errors import Code, StewardError
from ..model.trees import leaves
from ..model.validation import ValidationIssue
from . import lookups
from .blueprints import async_forget
from .entities import entity_component, live_entity
from .probes import Feature, Private
from .services import issues_of

_SCENES = Private(
    Feature.AUTOMATIONS,
    "components.homeassistant.scene",
    *("PLATFORM_SCHEMA", "DATA_PLATFORM", "SceneConfig", "HomeAssistantScene.from_service"),
    loaded="scene",
)
_VALIDATORS = {
    it: Private(
        Feature.AUTOMATIONS,
        f"components.{it}.config",
        *("async_validate_config_item", "async_validate_config"),
    )
    for it in ("automation", "script")
}
_LOADERS = {
    it: Private(Feature.AUTOMATIONS, f"components.{it}.util", "async_process_config")
    for it in ("automation", "script")
}
Private(
    Feature.AUTOMATIONS,
    "components.automation.entity",
    *("AutomationEntity._log_callback", "AutomationEntity.raw_blueprint_inputs"),
)
Private(Feature.AUTOMATIONS, "components.script.entity", "ScriptEntity.raw_blueprint_inputs")

RELOADED = ("automation_reloaded", "scene_reloaded")
"""Home Assistant fires these after a reload. After loading one object, that is up to us."""
PLATFORMS = {"automation": "automation", "script": "script", "scene": "homeassistant"}


def entity_of(hass: HomeAssistant, domain: str, key: str) -> str | None:
    """Return the entity of the object with this id. Safe on any thread."""
    return lookups.entity_id(hass, domain, PLATFORMS[domain], key)


async def async_issues(
    hass: HomeAssistant, domain: str, key: str, config: Any
) -> list[ValidationIssue]:
    """Return all that Home Assistant's own validators object to."""
    _kept = await compute(_compile_templates, hass, config)
    try:
        if domain == "scene":
            _scene(deepcopy(config))
        else:
            await _VALIDATORS[domain].async_validate_config_item(hass, key, deepcopy(config))
    except (probatio.Invalid, HomeAssistantError) as err:
        return issues_of(err, skip=2 if domain == "scene" else 0)
    return []


def _compile_templates(hass: HomeAssistant, config: Any) -> list[Template]:
    """Compile what the validators would otherwise compile in one step of Home Assistant's loop.

    They find the code in Home Assistant's cache for as long as the result is kept.
    """
    texts = {it for path, it in leaves(config) if isinstance(it, str) and path != ("description",)}
    templates = [Template(text, hass) for text in filter(is_template_string, texts)]
    for template in templates:
        with suppress(TemplateError):
            template.ensure_valid()
    return templates


def _scene(config: Any) -> Any:
    (valid,) = _SCENES.PLATFORM_SCHEMA({"platform": "homeassistant", "states": [config]})["states"]
    return _SCENES.SceneConfig(valid.get("id"), valid["name"], valid.get("icon"), valid["entities"])


def loaded(hass: HomeAssistant, domain: str, key: str | None) -> list[Any]:
    """Return the entity objects with this id, or all that have none."""
    component = entity_component(hass, domain)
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


def texts_of(domain: str, config: Any) -> frozenset[str]:
    """Return the values in a config, by which it can be told from another. Validation renames keys."""
    if domain != "scene" or not isinstance(entities := config.get("entities"), dict):
        return frozenset(str(leaf) for _, leaf in leaves(config))
    states = (it.get("state") if isinstance(it, dict) else it for it in entities.values())
    spelt = (("on" if it else "off") if isinstance(it, bool) else it for it in states)
    pairs = (f"{key} {it}" for key, it in zip(entities, spelt, strict=True))
    return frozenset((str(config.get("name")), *pairs))


def loaded_texts(hass: HomeAssistant, entity_id: str) -> frozenset[str]:
    """Return `texts_of` the config that an entity runs. Safe on any thread."""
    domain = entity_id.partition(".")[0]
    entity = live_entity(hass, entity_id)
    if scene := getattr(entity, "scene_config", None):
        states = {key: it.state for key, it in scene.states.items()}
        return texts_of(domain, {"name": scene.name, "entities": states})
    config = getattr(entity, "raw_blueprint_inputs", None) or getattr(entity, "raw_config", None)
    return texts_of(domain, config or {})


async def async_merged_script(hass: HomeAssistant, key: str) -> Any:
    """Return what a reload makes of a script that is defined twice: packages merge key by key."""
    blocks = config_per_platform(await async_hass_config_yaml(hass), "script")
    return next((it[key] for _, it in blocks if key in it), None)


@dataclass(frozen=True, slots=True)
class Version:
    """One version of an object: its id, if it has one, and its config with tags resolved, or None if it is absent."""

    key: str | None
    config: Any
    namesakes: int = 0
    """For one without an id: how many others without an id have its name."""
    anew: bool = False
    """Whether to set it up again though the same config is running."""


async def async_load(
    hass: HomeAssistant, domain: str, old: Version, new: Version
) -> tuple[Any, list[str]]:
    """Make the running object match the new version.

    Returns its entity, which is None if it is gone or disabled, and why any trigger did not attach.
    """
    _kept = await compute(_compile_templates, hass, new.config)
    registry = er.async_get(hass)
    if (
        old.key is not None
        and (new.config is None or new.key != old.key)
        and (gone := entity_of(hass, domain, old.key))
    ):
        # First, so that its entity id is free. The registry keeps its area and labels for an undo.
        for entity in loaded(hass, domain, old.key):
            await entity.async_remove()
        registry.async_remove(gone)
    with _errors_of(domain) as errors:
        load = _async_load_scene if domain == "scene" else _async_load_body
        wanted = await load(hass, domain, old, new)
    # A script's key that is no slug, or an automation's id that is no text, is passed over at a
    # start too, which its check reports.
    if new.config is None or (domain != "scene" and wanted is None):
        return None, []
    for entity in loaded(hass, domain, new.key):
        if _content(entity) == wanted:
            return entity, errors
    if (
        new.key is not None
        and (entry := registry.async_get(entity_of(hass, domain, new.key) or ""))
        and entry.disabled
    ):
        return None, []
    raise StewardError(
        Code.FAILED, f"Home Assistant did not load the {domain}; its log has the cause."
    )


@contextmanager
def _errors_of(domain: str) -> Iterator[list[str]]:
    """Collect the errors of triggers that fail to attach.

    Home Assistant only logs them, and shows the automation as on.
    """
    errors: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.funcName == "_log_callback":
                errors.append(
                    f"{record.getMessage()}: {record.exc_info[1]}"
                    if record.exc_info
                    else record.getMessage()
                )

    logger, collector = (
        logging.getLogger(f"homeassistant.components.{domain}"),
        Collector(logging.ERROR),
    )
    logger.addHandler(collector)
    try:
        yield errors
    finally:
        logger.removeHandler(collector)


def _content(entity: Any) -> Any:
    return (
        _summary(entity.scene_config)
        if isinstance(entity, _SCENES.HomeAssistantScene)
        else entity.raw_config
    )


def _summary(scene: Any) -> Any:
    return (
        scene.name,
        scene.icon,
        {key: (it.state, it.attributes) for key, it in scene.states.items()},
    )


async def _async_validated(hass: HomeAssistant, domain: str, version: Version) -> Any:
    """Validate as a reload does, which keeps an invalid object as an unavailable entity."""
    if version.config is None:
        return None
    if domain == "scene":
        return _scene(deepcopy(version.config))
    if "use_blueprint" in version.config:
        await async_forget(hass, domain)
    config = deepcopy(version.config)
    raw = [config] if domain == "automation" else {version.key: config}
    valid = (await _VALIDATORS[domain].async_validate_config(hass, {domain: raw}))[domain]
    return next(iter(valid if domain == "automation" else valid.values()), None)


async def _async_running(hass: HomeAssistant, domain: str, version: Version) -> list[Any]:
    """Find a version's entity. One without an id is known by its name, or else by its content."""
    found = loaded(hass, domain, version.key)
    if version.key is not None:
        return found
    if version.config is None:
        return []
    named = _named_like(hass, domain, version)
    if len(named) == 1 and not version.namesakes:
        return named
    valid = await _async_validated(hass, domain, version)
    content = _summary(valid) if domain == "scene" else getattr(valid, "raw_config", None)
    return [it for it in named or found if _content(it) == content][:1]


def _named_like(hass: HomeAssistant, domain: str, version: Version) -> list[Any]:
    found = loaded(hass, domain, None)
    if name := version.config.get("name" if domain == "scene" else "alias"):
        return [it for it in found if it.name == str(name)]
    return [it for it in found if domain != "scene" and not (it.raw_config or {}).get("alias")]


async def _async_replaced(
    hass: HomeAssistant, domain: str, old: Version, new: Version
) -> list[Any]:
    """Find the running entities that a load replaces. A rollback may find either version running."""
    if running := await _async_running(hass, domain, old):
        return running
    if new.namesakes and len(_named_like(hass, domain, new)) <= new.namesakes:
        return []
    return await _async_running(hass, domain, new)


async def _async_load_body(hass: HomeAssistant, domain: str, old: Version, new: Version) -> Any:
    entities, block = (
        await _async_replaced(hass, domain, old, new),
        await _async_validated(hass, domain, new),
    )
    if domain == "automation" and block is not None and entities and entities[0].available:
        entity = entities[0]
        # An edit must not switch it on or off, nor name one that has no alias by its place in a list of one.
        if entity.raw_config.get("initial_state") == new.config.get("initial_state"):
            block["initial_state"] = entity.is_on
        if "alias" not in entity.raw_config:
            block.setdefault("alias", entity.name)
    if new.anew:
        while entities:
            await entities.pop().async_remove()
    blocks = {} if block is None else {new.key: block}
    component = entity_component(hass, domain)
    just_this = SimpleNamespace(entities=entities, async_add_entities=component.async_add_entities)
    config = {domain: list(blocks.values()) if domain == "automation" else blocks}
    await _LOADERS[domain].async_process_config(hass, config, just_this)
    return None if block is None else block.raw_config


async def _async_load_scene(hass: HomeAssistant, domain: str, old: Version, new: Version) -> Any:
    wanted = await _async_validated(hass, domain, new)
    for entity in await _async_replaced(hass, domain, old, new):
        await entity.async_remove()
    if wanted is None:
        return None
    await hass.data[_SCENES.DATA_PLATFORM].async_add_entities(
        [_SCENES.HomeAssistantScene(hass, wanted)]
    )
    return _summary(wanted)
