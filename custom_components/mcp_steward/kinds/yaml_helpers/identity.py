"""Which entity each definition in YAML has, or would get."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

from homeassistant.helpers.template import is_template_string
from homeassistant.util import slugify

from ...compat import lookups
from ...compat.yaml_helpers import Running, async_unregistered
from ...config_files.definitions import INTEGRATIONS, Declared, Definition, definitions
from ...helpers.thread_bridge import call_on
from ..base import Workspace

type _Slot = tuple[str, Declared]
"""An entity as it is declared, with its integration."""

_slug = lru_cache(maxsize=4096)(slugify)


@dataclass(frozen=True, eq=False)
class Identified:
    """A definition and its entities."""

    definition: Definition
    entity_ids: Sequence[str]
    """The main one first. Empty if Home Assistant passes over it, or the id cannot be foreseen."""
    is_duplicate: bool
    """Whether an earlier one has its unique id."""

    @cached_property
    def id(self) -> str:
        """The id of its main entity, or else its file and line."""
        return self.entity_ids[0] if self.entity_ids else f"{self.file}:{self.definition.line}"

    @cached_property
    def claim(self) -> Hashable:
        """A key that is equal for helpers that compete for one entity id. None if that is unknown."""
        main = next(iter(self.definition.entities), None)
        if main is None or not main.unique_id:
            return main and wanted_id(main)
        return main.domain, self.definition.integration, main.unique_id

    @property
    def file(self) -> str:
        """The file that holds its own lines."""
        return self.definition.own.spot.file


def wanted_id(entity: Declared) -> str | None:
    """Return the id that Home Assistant gives a new entity, if it is free and can be foreseen."""
    if entity.object_id:
        return f"{entity.domain}.{entity.object_id}"
    if not entity.name or is_template_string(entity.name):
        return None
    return f"{entity.domain}.{_slug(entity.name)}"


_KNOWN: WeakKeyDictionary[Workspace, tuple[Sequence[Definition], list[Identified]]] = (
    WeakKeyDictionary()
)

_UNEDITED: WeakKeyDictionary[Workspace, list[Identified]] = WeakKeyDictionary()


async def identify(workspace: Workspace, *, anew: bool = False) -> list[Identified]:
    """Return every definition in the files as they are staged, with its entity ids.

    The answer is kept while the files stay the same. Ask `anew` once entities have come or gone.
    """
    found = definitions(workspace.files)
    if anew or workspace not in _KNOWN or _KNOWN[workspace][0] is not found:
        _KNOWN[workspace] = found, await _identified(workspace, found) if found else []
    return _KNOWN[workspace][1]


async def last_identified(workspace: Workspace) -> list[Identified]:
    """Return what `identify` last did, although edits may have been staged since."""
    return _KNOWN[workspace][1] if workspace in _KNOWN else await identify(workspace)


async def identify_unedited(workspace: Workspace) -> list[Identified]:
    """Return what `identify` would without the staged edits."""
    if workspace not in _UNEDITED:
        before = workspace.fresh()
        before.files = workspace.files.unedited()
        _UNEDITED[workspace] = await identify(before)
    return _UNEDITED[workspace]


async def _identified(workspace: Workspace, found: Sequence[Definition]) -> list[Identified]:
    hass = workspace.hass
    slots = [(it.integration, entity) for it in found for entity in it.entities]
    ids = _registered(workspace, slots)
    running = await call_on(hass.loop, async_unregistered, hass, INTEGRATIONS)
    # Namesakes are numbered in the order of their definitions.
    running.sort(key=lambda it: (len(it.entity_id), it.entity_id))
    # One that has just been given a unique id is still loaded without it.
    for has_unique_id in (False, True):
        left = {
            index: it
            for index, it in enumerate(slots)
            if index not in ids and bool(it[1].unique_id) == has_unique_id
        }
        taken = set(ids.values())
        ids |= _loaded(left, [it for it in running if it.entity_id not in taken])
    ids |= _foreseen(workspace, slots, ids)
    identified, start = [], 0
    for definition in found:
        own = [ids.get(start + offset) for offset in range(len(definition.entities))]
        entity_ids = list(filter(None, own)) if any(own[:1]) else []
        is_duplicate = own[:1] == [None] and start in ids
        identified.append(Identified(definition, entity_ids, is_duplicate))
        start += len(own)
    return identified


def _registered(workspace: Workspace, slots: Sequence[_Slot]) -> dict[int, str | None]:
    """Look up the entity ids of definitions with a unique id.

    Of several with the same one, Home Assistant loads the first.
    """
    ids: dict[int, str | None] = {}
    seen = set()
    for index, (integration, entity) in enumerate(slots):
        if entity.unique_id:
            key = entity.domain, integration, entity.unique_id
            if key in seen:
                ids[index] = None
            elif entity_id := lookups.entity_id(workspace.hass, *key):
                ids[index] = entity_id
            seen.add(key)
    return ids


def _loaded(left: dict[int, _Slot], running: Sequence[Running]) -> dict[int, str | None]:
    """Pair those that the registry lacks with loaded entities, by the surest likeness first."""
    names = {(kind, it.domain, _slug(it.name)) for kind, it in left.values() if it.name}
    ids: dict[int, str | None] = {}

    def name_of(it: Running) -> Hashable:
        """Return an entity's key for matching by name.

        A name that no definition has counts as a default name.
        """
        key = it.integration, it.entity_id.partition(".")[0], _slug(it.name or "")
        return key if key in names else (*key[:2], None)

    def written_name(integration: str, it: Declared) -> Hashable:
        return integration, it.domain, _slug(it.name) if it.name else None

    def pair(
        loaded: Callable[[Running], Hashable], written: Callable[[str, Declared], Hashable]
    ) -> None:
        waiting: dict[Hashable, deque[str]] = {}
        taken = set(ids.values())
        for it in running:
            if it.entity_id not in taken:
                waiting.setdefault(loaded(it), deque()).append(it.entity_id)
        for index, slot in list(left.items()):
            if queue := waiting.get(written(*slot)):
                ids[index] = queue.popleft()
                del left[index]

    pair(
        lambda it: (it.integration, it.entity_id, name_of(it), it.state),
        lambda kind, it: (kind, it.object_id and wanted_id(it), written_name(kind, it), it.state),
    )
    pair(lambda it: (name_of(it), it.state), lambda kind, it: (written_name(kind, it), it.state))
    pair(
        lambda it: (it.integration, it.entity_id),
        lambda kind, it: (kind, it.object_id and wanted_id(it)),
    )
    pair(name_of, written_name)
    # The name of one that is staged, or edited by hand, may differ from the loaded one.
    pair(lambda it: (it.integration, it.entity_id), lambda kind, it: (kind, wanted_id(it)))
    return ids


def _foreseen(
    workspace: Workspace, slots: Sequence[_Slot], known: dict[int, str | None]
) -> dict[int, str | None]:
    """Give those that are not loaded the ids that Home Assistant would."""
    hass = workspace.hass
    taken = set(known.values())
    ids: dict[int, str | None] = {}

    def is_taken(entity_id: str) -> bool:
        return entity_id in taken or bool(
            lookups.entity(hass, entity_id) or hass.states.get(entity_id)
        )

    for index, (integration, entity) in enumerate(slots):
        if index in known:
            continue
        removed = lookups.deleted_entity(hass, entity.domain, integration, entity.unique_id or "")
        stem = wanted_id(entity)
        if removed and not is_taken(removed.entity_id):
            stem = removed.entity_id
        if stem:
            entity_id, number = stem, 1
            while is_taken(entity_id):
                entity_id = f"{stem}_{(number := number + 1)}"
            ids[index] = entity_id
            taken.add(entity_id)
    return ids
