"""Which automation, script or scene in the files is which entity, and what each is called."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
import re
from typing import Any

from ...compat import loading
from ...config_files import Located
from ...model.trees import at
from ..base import Workspace

_UNNAMED = re.compile(r"automation \d+")
"""The name that Home Assistant gives an automation without an alias."""


@dataclass(frozen=True, slots=True)
class Identified:
    """An object, an id that no other of its domain has, and the entity that runs it."""

    id: str
    located: Located
    entity_id: str | None


def name_of(domain: str, config: Any) -> str:
    """Return an object's alias, or a scene's name."""
    return str(at(config, ("name" if domain == "scene" else "alias",)) or "")


def identify(workspace: Workspace, domain: str, key: str | None) -> list[Identified]:
    """Return the objects that have this id in the files, or with None all that have no id."""
    objects = workspace.files.named(domain, key)
    if key is None:
        return _without_id(workspace, domain, objects)
    entity_id = loading.entity_of(workspace.hass, domain, key)
    entities = _paired(workspace, objects, [entity_id] if entity_id else [])
    return [Identified(name, it, entities.get(name)) for name, it in objects.items()]


def identify_all(workspace: Workspace, domain: str) -> Iterator[Identified]:
    """Yield every object of a domain, in the order in which Home Assistant loads them."""
    objects = workspace.files.objects(domain)
    groups = {
        key: iter(identify(workspace, domain, key))
        for key, count in Counter(it.key for it in objects).items()
        if key is None or count > 1
    }
    for it in objects:
        if it.key is None or it.key in groups:
            yield next(groups[it.key])
        else:
            yield Identified(it.key, it, loading.entity_of(workspace.hass, domain, it.key))


def _without_id(
    workspace: Workspace, domain: str, objects: Mapping[str, Located]
) -> list[Identified]:
    """Identify the objects that have no id: by entity id if the name is unique, or else by file and line."""
    if not objects:
        return []
    registries = workspace.registries
    running: dict[str, list[str]] = {}
    for entity_id in sorted(registries.by_domain[domain]):
        if (info := registries.entities[entity_id]).platform is None:
            running.setdefault("" if _UNNAMED.fullmatch(info.name) else info.name, []).append(
                entity_id
            )
    by_name: dict[str, dict[str, Located]] = {}
    for place, located in objects.items():
        by_name.setdefault(name_of(domain, located.data), {})[place] = located
    found = {}
    for name, namesakes in by_name.items():
        entities = _paired(workspace, namesakes, running.get(name, []))
        is_alone = name and len(namesakes) == len(running.get(name, [])) == 1
        for place, located in namesakes.items():
            found[place] = Identified(
                entities[place] if is_alone else place, located, entities.get(place)
            )
    return [found[place] for place in objects]


def _paired(
    workspace: Workspace, objects: Mapping[str, Located], entity_ids: Sequence[str]
) -> dict[str, str]:
    """Pair each entity with the object whose config is most like the one that it runs."""
    if len(objects) == len(entity_ids) == 1:
        return dict(zip(objects, entity_ids, strict=True))
    loaded = {it: loading.loaded_texts(workspace.hass, it) for it in entity_ids}
    written = {name: loading.texts_of(it.domain, it.data) for name, it in objects.items()}
    pairs: dict[str, str] = {}
    # Exact matches first, which spares comparing each with each in all but the oddest homes.
    exact: dict[frozenset[str], list[str]] = {}
    for name in reversed(written):
        exact.setdefault(written[name], []).append(name)
    for entity_id, texts in loaded.items():
        if names := exact.get(texts):
            pairs[names.pop()] = entity_id
    taken = set(pairs.values())
    distances = [
        (len(written[name] ^ loaded[entity_id]), name, entity_id)
        for name in written
        if name not in pairs
        for entity_id in loaded
        if entity_id not in taken
    ]
    for _, name, entity_id in sorted(distances, key=lambda it: it[0]):
        if name not in pairs and entity_id not in taken:
            pairs[name] = entity_id
            taken.add(entity_id)
    return pairs
