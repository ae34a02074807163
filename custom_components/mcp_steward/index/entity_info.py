"""What is known about an entity apart from its state."""

from dataclasses import dataclass

import attr

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

from ..compat import lookups


@dataclass(frozen=True, kw_only=True, slots=True)
class EntityInfo:
    """An entity's names and places. Replaced whole when any of them changes."""

    entity_id: str
    domain: str
    name: str
    device_class: str | None
    aliases: tuple[str, ...] = ()
    platform: str | None = None
    area_id: str | None = None
    device_id: str | None = None
    labels: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    entity_category: str | None = None
    """Set for a setting or a diagnostic, which targeting an area or a device leaves out."""
    hidden: bool = False
    """Hidden in Home Assistant's own interface, which has nothing to do with our visibility."""
    disabled: bool = False


def read_entity_info(hass: HomeAssistant, entity_id: str) -> EntityInfo | None:
    """Read one entity. Only looks up keys, so it is safe on any thread."""
    state = hass.states.get(entity_id)
    entry = lookups.entity(hass, entity_id)
    domain = entity_id.partition(".")[0]
    device_class = state.attributes.get("device_class") if state else None
    if entry is None:
        if state is None:
            return None
        return EntityInfo(
            entity_id=entity_id,
            domain=domain,
            name=str(state.name),
            device_class=_text(device_class),
        )
    entry = with_text_names(entry)
    return EntityInfo(
        entity_id=entity_id,
        domain=entry.domain,
        name=str(state.name) if state else lookups.full_name(hass, entry) or entity_id,
        device_class=_text(device_class or entry.device_class or entry.original_device_class),
        aliases=tuple(alias for alias in entry.aliases if isinstance(alias, str)),
        platform=entry.platform,
        area_id=lookups.entity_area_id(hass, entry),
        device_id=entry.device_id,
        labels=tuple(sorted(entry.labels)),
        categories=tuple(entry.categories.values()),
        entity_category=entry.entity_category,
        hidden=entry.hidden_by is not None,
        disabled=entry.disabled,
    )


def with_text_names(entry: er.RegistryEntry) -> er.RegistryEntry:
    """Return an entry that Home Assistant's naming functions can take.

    A script without an alias is named after its key, which YAML may have read as a number.
    """
    if isinstance(entry.original_name, str | None):
        return entry
    return attr.evolve(entry, original_name=str(entry.original_name), original_name_unprefixed=None)


def _text(value: object) -> str | None:
    return str(value) if value else None
