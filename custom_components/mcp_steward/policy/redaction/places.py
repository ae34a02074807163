"""Where in each entity's config a `!secret` was loaded, so that the value can be masked there."""

from collections.abc import Callable, Iterable, Iterator, Set as AbstractSet
from fnmatch import filter as matching
from typing import Any

from homeassistant.util import slugify

from ...compat import lookups
from ...compat.entities import written_identity
from ...config_files.secret_tags import TaggedEntity
from ...const import MASK
from ...helpers.thread_bridge import yield_periodically
from ...index.feed import ENTITY
from ...index.registries import Groups, RegistryIndex
from ...model.trees import Path, along, rebuilt

VARIABLES = frozenset({"variables", "trigger_variables", "fields", "for_each", "use_blueprint"})
"""Keys under which a value is within reach of the config's templates."""
_IN_VARIABLES = VARIABLES | {"trigger", "triggers", "wait_for_trigger"}
_STARTING = ("automation.", "homeassistant.", "script.")

# Home Assistant renames the old spellings while it loads a config.
_SPELLINGS = {
    "triggers": "trigger",
    "platform": "trigger",
    "conditions": "condition",
    "actions": "action",
    "service": "action",
    "data_template": "data",
    "event_data_template": "event_data",
}


def is_readable(config: Any, path: Path) -> bool:
    """Tell whether the value at a path can end up in a variable of the same run."""
    # A webhook's id only says what started a run.
    return "webhook_id" not in path and (
        not _IN_VARIABLES.isdisjoint(path)
        or any(isinstance(it, dict) and "response_variable" in it for it in along(config, path))
    )


def can_spread(config: Any, path: Path) -> bool:
    """Tell whether a template can get at the value in a place, in this run or in one it starts."""
    steps = [it for it in along(config, path) if isinstance(it, dict)]
    services = [it.get(key) for it in steps for key in ("action", "service", "service_template")]
    return (
        is_readable(config, path)
        or any("event" in it for it in steps)
        or any(isinstance(it, str) and (it.startswith(_STARTING) or "{" in it) for it in services)
    )


def _canonical(path: Path) -> Path:
    """Make a path the same in either syntax, and for a lone item as for the first of a list."""
    return tuple(_SPELLINGS.get(step, step) for step in path if step != 0)


class SecretPlaces:
    """The paths in each entity's config that hold a secret.

    Each is masked whatever it holds, so a mask never confirms a guess.

    It stays secret after its tag has gone from the file, since the entity may not have been
    reloaded, and its traces and its history remain.
    """

    def __init__(self, registries: RegistryIndex, resolve: Callable[[Any], Iterable[str]]) -> None:
        self._registries = registries
        self._resolve = resolve
        self._tagged: set[TaggedEntity] = set()
        self._matched = 0
        self._stale = registries.feed.follow(ENTITY)
        self._keys: dict[str, list[str]] = {}
        self._index = Groups[str]()
        self._domains: set[str] = set()
        self.by_entity: dict[str, frozenset[Path]] = {}

    async def update(self, tagged: Iterable[TaggedEntity]) -> set[str]:
        """Match what the files say with the entities, and return those that have new places."""
        self._tagged.update(tagged)
        domains = {it.domain for it in self._tagged}
        self._stale.update(self._registries.by_domain.union(domains - self._domains))
        self._domains = domains
        async for entity_id in yield_periodically(self._stale.drain()):
            self._matched = 0
            if entity_id.partition(".")[0] in domains:
                keys = (
                    list(self._keys_of(entity_id)) if entity_id in self._registries.entities else []
                )
                self._index.move(entity_id, self._keys.get(entity_id, ()), keys)
                self._keys[entity_id] = keys
        changed = set()
        for entity in self._tagged if self._matched != len(self._tagged) else ():
            for entity_id in self._matches(entity):
                known = self.by_entity.get(entity_id, frozenset())
                if not entity.places <= known:
                    self.by_entity[entity_id] = known | entity.places
                    changed.add(entity_id)
        self._matched = len(self._tagged)
        return changed

    def _keys_of(self, entity_id: str) -> Iterator[str]:
        domain, _, object_id = entity_id.partition(".")
        platform, name = written_identity(self._registries.hass, entity_id)
        entry = lookups.entity(self._registries.hass, entity_id)
        for owner in {entry.platform if entry else platform or domain, None}:
            if entry:
                yield f"{domain} {owner} id {entry.unique_id}"
            # An automation that repeats another's id is not registered, and neither is a zone.
            yield f"{domain} {owner} {'named' if entry else 'unregistered'} {slugify(name or '')}"
            yield f"{domain} {owner} {'named' if entry else 'unregistered'} {object_id}"

    def _matches(self, entity: TaggedEntity) -> AbstractSet[str]:
        if entity.pattern:
            exact = not set("*?[") & set(entity.pattern)
            return (
                {entity.pattern}
                if exact
                else set(matching(self._registries.entities, entity.pattern))
            )
        index, head = self._index, f"{entity.domain} {entity.platform}"
        names = [slugify(it) for it in self._resolve(entity.name)]
        by_id = index.union(f"{head} id {it}" for it in self._resolve(entity.unique_id))
        unregistered = index.union(f"{head} unregistered {it}" for it in names)
        # Some platforms make up a unique id of their own.
        return by_id | unregistered or index.union(f"{head} named {it}" for it in names)

    def mask(self, entity_id: str, config: Any, is_id: Callable[[str], bool]) -> Any:
        """Mask the secrets' places in an entity's config as Home Assistant has loaded it."""
        if not (places := {_canonical(it) for it in self.by_entity.get(entity_id, ())}):
            return config

        def masked(path: Path, leaf: Any) -> Any:
            place = _canonical(path)
            # A secret can be a whole list or mapping.
            is_secret = any(place[: depth + 1] in places for depth in range(len(place)))
            return MASK if is_secret and not is_id(str(leaf)) else leaf

        return rebuilt(config, masked)
