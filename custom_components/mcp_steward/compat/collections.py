"""Home Assistant's storage collections: helpers, zones, people and tags.

Their own commands choose the id of a new item, and some cannot clear a field. These take the
same steps with a given id and a whole item. What is named `async_` runs on Home Assistant's loop.
"""

from copy import deepcopy
from importlib import import_module
import inspect
from typing import Any

import probatio

from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers import collection, entity_registry as er

from ..model.validation import ValidationIssue
from . import lookups
from .entities import entity_component, live_entity
from .probes import Feature, Private, PrivateBehavior, PrivateData
from .services import issues_of

_HANDLERS = PrivateData(Feature.HELPERS, "websocket_api", "websocket_api")
_COLLECTION = Private(
    Feature.HELPERS,
    "helpers.collection",
    *("StorageCollectionWebsocket.storage_collection", "StorageCollectionWebsocket.create_schema"),
    *("StorageCollection.data", "StorageCollection.store", "IDManager.collections"),
    *("StorageCollection._process_create_data", "StorageCollection._async_schedule_save"),
    "StorageCollection._hash_item",
)
_COUNTER = Private(Feature.HELPERS, "components.counter.entity", "Counter.from_yaml")


def _owner_of_commands(hass: HomeAssistant, domain: str) -> Any:
    # Most integrations keep their collection nowhere but in the handlers of its commands.
    handler, _ = _HANDLERS(hass)[f"{domain}/list"]
    return inspect.unwrap(handler).__self__


_BOUND = PrivateBehavior(
    Feature.HELPERS,
    "the collection behind a command",
    lambda hass: _owner_of_commands(hass, "zone").storage_collection,
    loaded="zone",
)


def _commands(hass: HomeAssistant, domain: str) -> Any:
    _COLLECTION.require()
    _BOUND.require()
    return _owner_of_commands(hass, domain)


def stored(hass: HomeAssistant, domain: str) -> collection.DictStorageCollection:
    """Return the collection of a loaded integration."""
    found: collection.DictStorageCollection = _commands(hass, domain).storage_collection
    return found


def items(hass: HomeAssistant, domain: str) -> dict[str, Any]:
    """Return what an integration has stored, by id. One that is not loaded has nothing."""
    return stored(hass, domain).data if domain in hass.config.components else {}


def entity_id_of(hass: HomeAssistant, domain: str, key: str) -> str:
    """Return the entity of an item, which may have been renamed."""
    return lookups.entity_id(hass, domain, domain, key) or f"{domain}.{key}"


def last_states(hass: HomeAssistant, entity_id: str, key: str) -> list[State]:
    """Return the states that a new item with this entity id and key could take over."""
    domain = entity_id.partition(".")[0]
    entries = lookups.entity(hass, entity_id), lookups.deleted_entity(hass, domain, domain, key)
    found = lookups.last_states(hass, entity_id, *(it.id for it in entries if it))
    live = hass.states.get(entity_id)
    return [it.state for it in found] + ([live] if live else [])


async def async_validated(hass: HomeAssistant, domain: str, config: Any) -> dict[str, Any]:
    """Return a config as it would be stored, or raise `probatio.Invalid`."""
    data = probatio.Schema(_commands(hass, domain).create_schema)(deepcopy(config))
    return await stored(hass, domain)._process_create_data(data)


def _validated_yaml(domain: str, key: str, config: Any) -> Any:
    schema = import_module(f"homeassistant.components.{domain}").CONFIG_SCHEMA
    return schema({domain: {key: config}})[domain][key]


@callback
def async_yaml_issues(domain: str, key: str, config: Any) -> list[ValidationIssue]:
    """Return what a loaded integration objects to in one entry of its YAML mapping."""
    try:
        _validated_yaml(domain, key, deepcopy(config))
    except probatio.Invalid as err:
        return issues_of(err, skip=2)
    return []


async def async_put(
    hass: HomeAssistant, domain: str, key: str, data: dict[str, Any] | None, entity_id: str | None
) -> None:
    """Store a valid item whole, or remove it for None. A new one gets `entity_id`."""
    own = stored(hass, domain)
    if data is None:
        if key in own.data:
            await own.async_delete_item(key)
        return
    change = collection.CHANGE_UPDATED if key in own.data else collection.CHANGE_ADDED
    if change == collection.CHANGE_ADDED and entity_id:
        # The registry brings back the area and labels that a removed entity had.
        registry = er.async_get(hass)
        entry = registry.async_get_or_create(
            domain, domain, key, suggested_object_id=entity_id.partition(".")[2]
        )
        if entry.entity_id != entity_id:
            registry.async_update_entity(entry.entity_id, new_entity_id=entity_id)
    item = own.data[key] = {"id": key} | data
    own._async_schedule_save()
    digest = own._hash_item(item)
    await own.notify_changes([collection.CollectionChange(change, key, item, digest)])


async def async_load(hass: HomeAssistant, key: str, config: Any) -> None:
    """Make the running counter match a config, or remove it for None. Runs on HA's loop."""
    domain, registry = "counter", er.async_get(hass)
    written = stored(hass, domain).id_manager.collections[0]
    entity_id = registry.async_get_entity_id(domain, domain, key)
    if config is None:
        written.pop(key, None)
        if entity_id:
            registry.async_remove(entity_id)
        return
    written[key] = {"id": key} | _validated_yaml(domain, key, config)
    if entity := live_entity(hass, entity_id or ""):
        await entity.async_update_config(written[key])
    else:
        component = entity_component(hass, domain)
        await component.async_add_entities([_COUNTER.Counter.from_yaml(written[key])])
