"""What is known of the entity or the device that is taken over, which may be gone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.util import slugify

from ...compat import lookups
from ...compat.exposure import ASSISTANTS
from ...index.entity_info import with_text_names
from ...kinds import KINDS
from ...kinds.base import Item, Workspace
from ...kinds.registries.entity_settings import entry_settings
from ...model.trees import at
from ...model.values import drop_empty
from ..references.uses import Uses

_SAME_MOMENT = timedelta(seconds=5)


@dataclass(frozen=True, kw_only=True, slots=True)
class Predecessor:
    """An entity whose place another takes."""

    entity_id: str
    settings: Mapping[str, Any]
    """Those of the kind `entity`, as far as they are known."""
    item: Item | None = None
    """None if it is gone."""
    entry: er.RegistryEntry | None = None
    registry_ids: tuple[str, ...] = ()


async def predecessor(workspace: Workspace, entity_id: str) -> Predecessor:
    """Read an entity, or what the registry remembers of it."""
    hass = workspace.hass
    if item := await KINDS["entity"].get(workspace, entity_id):
        entry = lookups.entity(hass, entity_id)
        return Predecessor(
            entity_id=entity_id,
            settings={"exposed_to": []} | item.config,
            item=item,
            entry=entry and with_text_names(entry),
            registry_ids=(entry.id,) if entry else (),
        )
    past = [it for it in lookups.deleted_entities(hass) if it.entity_id == entity_id]
    if not past:
        return Predecessor(entity_id=entity_id, settings={})
    last = max(past, key=lambda it: it.modified_at)
    settings = {key: it for key, it in entry_settings(last).items() if it or it == 0}
    options: Any = last.options if isinstance(last.options, Mapping) else {}
    if any(it in options for it in ASSISTANTS):
        settings["exposed_to"] = [it for it in ASSISTANTS if at(options, (it, "should_expose"))]
    ids = tuple(it.id for it in past)
    return Predecessor(entity_id=entity_id, settings=settings, registry_ids=ids)


def gone_device(hass: HomeAssistant, text: str) -> str | None:
    """Find a removed device by its id, or by the name that the owner gave it."""
    found = [
        it
        for it in lookups.deleted_devices(hass)
        if it.id == text or (it.name_by_user and slugify(it.name_by_user) == slugify(text))
    ]
    return max(found, key=lambda it: it.modified_at).id if found else None


def gone_device_settings(hass: HomeAssistant, device_id: str) -> dict[str, Any]:
    """Return what the registry remembers of a removed device, as a config of the kind `device`."""
    for it in lookups.deleted_devices(hass):
        if it.id == device_id:
            return drop_empty(name=it.name_by_user, area_id=it.area_id, labels=sorted(it.labels))
    return {}


def gone_entities(uses: Uses, device_id: str) -> dict[str, str]:
    """Return the unique ids of a removed device's entities, by their entity ids.

    The registry forgets which device they had. They are those that a step names together with the
    device, and those that were removed with it.
    """
    hass = uses.scope.registries.hass
    past = [it for it in lookups.deleted_entities(hass) if not uses.scope.has(it.entity_id)]
    named = {
        str(at(it.entry.item.config, (*it.reference.path[:-1], "entity_id")))
        for it in uses.direct("device", device_id)
        if at(it.entry.item.config, (*it.reference.path[:-1], "domain"))
    }
    found = [it for it in past if not named.isdisjoint((it.id, it.entity_id))]
    found += _removed_with(hass, device_id, past)
    return {it.entity_id: str(it.unique_id) for it in found}


def _removed_with(
    hass: HomeAssistant, device_id: str, past: list[er.DeletedRegistryEntry]
) -> Iterator[er.DeletedRegistryEntry]:
    devices = lookups.deleted_devices(hass)
    if (device := next((it for it in devices if it.id == device_id), None)) is None:
        return

    def went_then(other: Any) -> bool:
        is_near = abs(other.modified_at - device.modified_at) < _SAME_MOMENT
        return bool(is_near and other.config_entry_id == device.config_entry_id)

    is_alone = sum(map(went_then, devices)) == 1
    marks = [f"_{slugify(str(it[-1]))}_" for it in (*device.identifiers, *device.connections)]
    for entry in filter(went_then, past):
        is_marked = any(it in f"_{slugify(str(entry.unique_id))}_" for it in marks)
        if is_marked or (is_alone and device.domain in (None, entry.platform)):
            yield entry


def paired_with_gone(gone: Mapping[str, str], entries: list[er.RegistryEntry]) -> dict[str, str]:
    """Match removed entities to a device's: by how their ids end, or as the only ones of a domain."""

    def by_ending(old: str, entry: er.RegistryEntry) -> bool:
        names = (entry.entity_name, entry.translation_key, entry.original_device_class)
        endings = tuple(f"_{slugify(str(it))}" for it in names if it)
        return any(f"_{slugify(it)}".endswith(endings) for it in (old, gone[old]))

    def as_main(_: str, entry: er.RegistryEntry) -> bool:
        # A lone sensor that is left over on each side may measure something else.
        return not entry.entity_name or (entry.domain != "sensor" and not entry.entity_category)

    pairs: dict[str, str] = {}
    for is_like in (by_ending, as_main):
        links = [
            (old, it.entity_id)
            for old in sorted(gone.keys() - pairs.keys())
            for it in map(with_text_names, entries)
            if old.startswith(f"{it.domain}.") and it.entity_id not in pairs.values()
            if is_like(old, it)
        ]
        olds, news = ([it[side] for it in links] for side in (0, 1))
        pairs |= {old: new for old, new in links if olds.count(old) == news.count(new) == 1}
    return pairs
