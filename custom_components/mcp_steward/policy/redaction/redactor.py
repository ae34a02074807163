"""What is known to be secret in the home, kept current."""

import asyncio
from collections.abc import Hashable, Iterator, Mapping
import os
import re
from typing import Any

from homeassistant.core import State
from homeassistant.util.yaml import SECRET_YAML

from ...automation.entity_sets import STATE
from ...automation.index import BehaviorIndex
from ...config_files import Sources
from ...config_files.overlay import Overlay
from ...config_files.secret_tags import HOME_ZONE, TaggedEntity, tagged_entities, tagged_lines
from ...const import MASK
from ...helpers.thread_bridge import call_on
from ...index.feed import (
    BEHAVIOR,
    ENTITY,
    FILES,
    INTEGRATION,
    PASSWORD,
    SECRET_PARTS,
    SECRET_VALUES,
)
from ...model.secret_names import is_secret_name, is_zwave_code
from ...model.trees import leaves
from ...model.values import named_values, strings
from ...yamledit import Tagged
from .data import mask_field, mask_secret
from .entities import Parts, SecretEntities, covers, holds_secret
from .places import VARIABLES, SecretPlaces
from .sources import SecretFiles, async_stored_values
from .text import mask_shapes
from .values import SecretValues

_COORDINATES = {"latitude": "lat", "longitude": "lon|lng", "elevation": "elev|alt"}
"""Each with what the name of a secret that holds it would contain."""
_SET_BY_SCENES = ("input_number.", "input_text.", "text.")
_SERVICE_DATA = frozenset({"data", "data_template", "service_data"})
_QUOTED = frozenset({"event_type", "topic"})
_SHORTEST_WEBHOOK = 16
_WORDS = re.compile(r"[a-z]+\d{0,4}(?:[_-](?:[a-z]+\d{0,4}|\d{1,4}))*")
_CONFIG_ERROR = re.compile(
    r"(?P<said> at (?P<file>[^,\n]{1,255}), line (?P<line>\d{1,9}): [^\n]{0,500}?, got )"
    r"(?P<value>[^\n]*)"
)


class Redactor:
    """Knows the home's secrets, and masks them.

    It learns only from what is stored in the home, never from what a caller proposes.
    """

    def __init__(self, behaviors: BehaviorIndex, sources: Sources) -> None:
        self._behaviors, self._registries, self._sources = behaviors, behaviors.registries, sources
        self._files = SecretFiles(self._registries.hass.config.config_dir)
        self._named: dict[str, set[str]] = {}
        self.values = SecretValues(self._registries)
        self._places = SecretPlaces(self._registries, self._resolve)
        behaviors.secrets_of = self._tagged_values
        self.entities = SecretEntities(behaviors, self._places, self._has_secret)
        self.coordinates: frozenset[str] = frozenset()
        """Which of the home's latitude, longitude and elevation are secrets."""
        self._feed = self._registries.feed
        self._passwords = self._feed.follow(PASSWORD)
        self._integrations = self._feed.follow(INTEGRATION)
        self._read: Overlay | None = None
        self._lines: dict[str, set[int]] = {}
        self._scanned_at: Hashable = None
        self._spread_at: Hashable = None
        self._turn = asyncio.Lock()

    @property
    def version(self) -> Hashable:
        """A value that changes whenever the same data would be masked differently."""
        return self._feed.version(SECRET_VALUES, SECRET_PARTS), self.coordinates

    async def rescan(self) -> None:
        """Look for new secret files and webhooks, for which no event is fired."""
        self._files.watch(await asyncio.to_thread(self._files.discover))
        self._integrations.add("webhook")
        self._scanned_at = None
        await self.refresh()

    async def _learn_stored(self) -> None:
        hass, changed = self._registries.hass, self._integrations.take()
        try:
            stored = named_values(await call_on(hass.loop, async_stored_values, hass))
        except BaseException:
            self._integrations.update(changed)
            raise
        self.values.learn(value for name, value in stored if _is_credential(name, value))

    async def refresh(self) -> None:
        """Catch up with the secret files, the configuration and the registry index."""
        async with self._turn:
            await self._behaviors.load()
            if self._integrations:
                await self._learn_stored()
            for name, value in self._files.changed():
                self._named.setdefault(name, set()).add(value)
                self.values.learn([value])
            for entity_id, value in self._passwords.drain():
                self.values.learn_password(entity_id, value)
            loaded = self._feed.version(ENTITY, BEHAVIOR, FILES)
            tagged = await asyncio.to_thread(self._scan) if loaded != self._scanned_at else None
            new_places = await self._places.update(tagged[1] if tagged else ())
            if tagged:
                self._read = tagged[0]
            self._scanned_at = loaded
            for entity_id in filter(self.has_secret_variable, new_places):
                # Its runs must no longer depend on the value of that variable.
                self._feed.mark(BEHAVIOR, entity_id)
            self._find_coordinates()
            known = self._feed.version(SECRET_VALUES), self.coordinates
            await self.entities.refresh(new_places, new_values=known != self._spread_at)
            self._spread_at = known

    def _tagged_values(self, entity_id: str, config: Any) -> frozenset[str]:
        """Return what an entity's `!secret` variables have been loaded as."""
        if not self.has_secret_variable(entity_id):
            return frozenset()
        pairs = zip(leaves(config), leaves(self.mask_loaded(entity_id, config)), strict=True)
        return frozenset(str(real) for (_, real), (_, shown) in pairs if shown == MASK)

    def _scan(self) -> tuple[Overlay, list[TaggedEntity]] | None:
        if self._read and self._read.is_current({}):
            return None
        files = self._sources.draft().overlay
        self._lines = tagged_lines(files)
        return files, list(tagged_entities(files))

    def _resolve(self, value: Any) -> Iterator[str]:
        """Yield what a name or an id in the configuration may have been loaded as."""
        if not isinstance(value, Tagged):
            yield from () if value is None else [str(value)]
        elif value.tag == "!secret":
            yield from self._named.get(str(value.value), ())
        elif text := os.environ.get(str(value.value).partition(" ")[0]):
            yield text

    def _find_coordinates(self) -> None:
        config = self._registries.hass.config
        tagged = self._places.by_entity.get(HOME_ZONE, ())
        self.coordinates |= {
            key
            for key, pattern in _COORDINATES.items()
            if (key,) in tagged
            or any(
                re.search(pattern, name, re.IGNORECASE)
                for name, values in self._named.items()
                if str(getattr(config, key)) in values
            )
        }

    def text(self, text: str) -> str:
        """Mask the secrets that are known by their value or their shape."""
        if ", got " in text:
            text = _CONFIG_ERROR.sub(self._mask_config_error, text)
        return mask_shapes(self.values.mask(text))

    def _mask_config_error(self, found: re.Match[str]) -> str:
        """Mask the value in one of Home Assistant's config errors, which quotes it with its secrets filled in."""
        lines, line = self._lines.get(found["file"], set()), int(found["line"])
        # A value may stand in the line below its key, and a mapping or a list in any below.
        last = max(lines, default=0) if found["value"][:1] in "{[" else line + 1
        is_tagged = found["file"].endswith(SECRET_YAML) or any(line <= it <= last for it in lines)
        return found["said"] + MASK if is_tagged else found[0]

    def _has_secret(self, name: Any, value: Any) -> bool:
        if self._is_coordinate(name, value) or mask_field(str(name), value) != value:
            return True
        if isinstance(value, (int, float)):
            return self.values.is_secret(value)
        return any(self.text(it) != it for it in strings(value))

    def _is_coordinate(self, name: Any, value: Any) -> bool:
        """Tell whether a value is one of the home's coordinates, as a tracker or a person at home reports them."""
        return (
            name in self.coordinates
            and name != "elevation"
            and value == getattr(self._registries.hass.config, name)
        )

    def masks_state(self, state: State, *, past: bool = False) -> bool:
        """Tell whether an entity's state is secret whatever its value."""
        return holds_secret(state) or STATE in self._parts(state.entity_id, past=past)

    def _parts(self, entity_id: str, *, past: bool) -> Parts:
        return self.entities.past_parts(entity_id) if past else self.entities.parts(entity_id)

    def mask_attributes(
        self, entity_id: str, attributes: Mapping[str, Any], *, past: bool = False
    ) -> Mapping[str, Any]:
        """Mask the attributes that are secret by where they come from."""
        parts = self._parts(entity_id, past=past)
        if entity_id == HOME_ZONE:
            parts |= self.coordinates
        elif not parts and self.coordinates.isdisjoint(attributes):
            return attributes
        # Callers can make zones, so comparing those with the home would test their guesses.
        compared = not entity_id.startswith("zone.")
        return {
            key: MASK
            if it is not None
            and (covers(parts, key) or (compared and self._is_coordinate(key, it)))
            else it
            for key, it in attributes.items()
        }

    def mask_loaded(self, entity_id: str, config: Any) -> Any:
        """Mask what stood as a tag in a config that Home Assistant has loaded for an entity."""
        return self._places.mask(entity_id, config, self.values.is_id)

    def has_tags(self, entity_id: str) -> bool:
        """Tell whether an entity's config has a `!secret` tag, or has had one since the server started."""
        return entity_id in self._places.by_entity

    def has_secret_variable(self, entity_id: str) -> bool:
        """Tell whether a script has a secret in a variable, from where a response can take it."""
        places = self._places.by_entity.get(entity_id, ())
        return any(not VARIABLES.isdisjoint(it) for it in places)

    def mask_item(self, key: Any, value: Any, holder: Mapping[Any, Any]) -> Any:
        """Mask one value of a mapping, if its key says that it is secret."""
        if not isinstance(key, str):
            return value
        if key in self.coordinates and "time_zone" in holder:
            # These are the home's own settings.
            return MASK
        if "." in key and key.startswith(_SET_BY_SCENES):
            state = self._registries.hass.states.get(key)
            return _mask_scene_state(value) if state and self.masks_state(state) else value
        if key in _SERVICE_DATA and isinstance(value, Mapping) and "value" in value:
            states = filter(None, map(self._registries.hass.states.get, targets_of(holder)))
            if any(map(holds_secret, states)):
                return {**value, "value": mask_secret("value", value["value"])}
        return mask_secret(key, value) if is_zwave_code(key, holder) else mask_field(key, value)

    def mask_trigger(self, entity_id: str, description: Any) -> Any:
        """Mask Home Assistant's words for what started a run, if they would quote a secret."""
        places = self._places.by_entity.get(entity_id, ())
        is_quoted = any(
            it[0] in ("trigger", "triggers") and _QUOTED.intersection(it) for it in places if it
        )
        return MASK if is_quoted and str(description).startswith(("event", "mqtt")) else description


def targets_of(step: Mapping[Any, Any]) -> Iterator[str]:
    """Yield the texts by which a step names its target, wherever in it they stand."""
    data = (it for key in _SERVICE_DATA if isinstance(it := step.get(key), Mapping))
    return strings([step.get("target"), *(it.get("entity_id") for it in (step, *data))])


def _mask_scene_state(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: mask_secret(key, it) if key == "state" else it for key, it in value.items()}
    return mask_secret("state", value) if isinstance(value, (str, int, float)) else value


def _is_credential(name: str, value: str) -> bool:
    """Tell whether a named value is a credential.

    A webhook id made of plain words is not: people name a webhook after its automation or its file.
    """
    if name == "webhook_id":
        return len(value) >= _SHORTEST_WEBHOOK and not _WORDS.fullmatch(value)
    return is_secret_name(name)
