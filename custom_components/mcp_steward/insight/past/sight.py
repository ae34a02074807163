"""What a caller may see of the past: what is hidden or masked now is so in old data too."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import chain
import re
from typing import Any

from homeassistant.core import State, valid_entity_id
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.template import is_template_string

from ...automation.index import BehaviorIndex
from ...automation.loaded import read_behavior
from ...automation.reading import entities_read
from ...automation.references import references
from ...home.services import ServiceInfo
from ...home.traces import former_configs
from ...model.const import HIDDEN, MASK
from ...model.secret_names import is_secret_name
from ...model.trees import rebuilt
from ...model.values import ENTITY_ID, strings
from ...policy.redaction.entities import template_reads
from ...policy.redaction.places import can_spread
from ...policy.redaction.text import mask_assignments
from ...policy.shown import masks
from ...policy.view import View
from .sources import Sources, config_of

NO_VALUE = ("unknown", "unavailable", None)
_WORD = re.compile(r"\w+")
_INDIRECT = re.compile(r"\b(?:expand|closest)\b")
_UNKNOWN = "{{ expand(states.input_text, states.text) }}"
"""Stands for the config of an author that is gone, which may have read anything hidden or typed."""


class Sight:
    """Valid for one call."""

    def __init__(self, view: View, behaviors: BehaviorIndex) -> None:
        self.view = view
        self.behaviors = behaviors
        self.hass = view.mirror.hass
        self._masks: dict[str, bool] = {}
        self._former: dict[str, list[Any]] | None = None
        self._authors: dict[str, str | None] = {}

    def masks(self, entity_id: str) -> bool:
        """Tell whether every value of the entity is a secret."""
        if not valid_entity_id(entity_id):
            return False
        if entity_id not in self._masks:
            now = self.hass.states.get(entity_id)
            probe = State(entity_id, "on", now.attributes if now else self._left_of(entity_id))
            self._masks[entity_id] = self.view.redactor.masks_state(probe, past=True)
        return self._masks[entity_id]

    def _left_of(self, entity_id: str) -> Mapping[str, Any]:
        """Stand in for a missing state's attributes. A text that is gone may have been a password."""
        if not entity_id.startswith(("input_text.", "text.")):
            return {}
        entry = er.async_get(self.hass).async_get(entity_id)
        return {"mode": "password", **((entry and entry.capabilities) or {})}

    def _names_secret(self, text: str) -> bool:
        """An id in a text may be a service or a slip, which has no past to mask."""
        return self.masks(text) and (
            text in self.view.mirror.cards
            or text in self._removed
            or is_secret_name(text.partition(".")[2])
        )

    @cached_property
    def _removed(self) -> set[str]:
        return {it.entity_id for it in list(er.async_get(self.hass).deleted_entities.values())}

    @cached_property
    def sources(self) -> Sources:
        """What may have had a hand in the values of a run."""
        return Sources(self.behaviors, self.view.redactor.mask_loaded)

    def state(self, entity_id: str, state: str | None) -> str | None:
        """Return an old state as it may be shown."""
        if state in NO_VALUE:
            return state
        return MASK if self.masks(entity_id) else str(self.view.scrub(state))

    def text(self, text: str) -> str:
        """Mask the secrets in free text, where no field names them but `password=` may."""
        if any(map(self._names_secret, ENTITY_ID.findall(text))):
            return MASK
        return mask_assignments(self.view.scrub(text))

    def texts(self, data: Any) -> Any:
        """Mask the secrets in every text of some data, leaving entity ids as they are."""
        return rebuilt(
            data,
            lambda _, it: (
                self.text(it) if isinstance(it, str) and not ENTITY_ID.fullmatch(it) else it
            ),
        )

    def tells_hidden(self, data: Any) -> bool:
        """Tell whether data has the id or the name of a hidden entity or device."""
        return bool(self.view.hidden) and any(
            self.view.conceal(text) != text
            or any(
                re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
                for word in set(_WORD.findall(text))
                for name in self._hidden_names.get(word, ())
                if name in text
            )
            for text in strings(data)
        )

    def reads_hidden(self, config: Any) -> bool:
        """Tell whether a config names a hidden entity, or has a template that could find one."""
        hidden = self.view.hidden
        return bool(hidden) and (
            any(self.view.conceal(it) != it for it in strings(config))
            or any(_INDIRECT.search(it) for it in _templates(config))
            or not hidden.isdisjoint(self._reached(config))
        )

    def reads_secret(self, data: Any) -> bool:
        """Tell whether values in a run of this could be secrets, or be computed from some."""
        redactor = self.view.redactor
        named = {it for text in strings(data) for it in ENTITY_ID.findall(text.lower())}
        named.update(
            entity
            for it in _templates(data)
            for entity, _ in template_reads(it, self.behaviors.macros)
        )
        for entity_id in chain(self._reached(data), self._gone(data)):
            # A template that goes through many entities is after their readings. Counting it as
            # reading each sensor that is made from a secret would mask most runs of a home.
            if self.masks(entity_id) and (
                entity_id in named or not redactor.entities.past_parts(entity_id)
            ):
                return True
        if not (templates := _templates(data)):
            return False
        shown = self.view.scrub(data)
        return any(can_spread(shown, path) for path, _ in masks(shown)) or any(
            redactor.entities.are_read_by(it, named) for it in templates
        )

    async def former(self) -> Mapping[str, list[Any]]:
        """Return what has had a hand in kept runs and is no longer so configured, by run and entity."""
        if self._former is None:
            self._former = await former_configs(self.hass)
        return self._former

    async def past_taint(self, authors: Collection[str]) -> str | None:
        """Return the taint of what was written earlier, perhaps under other configs."""
        if authors:
            await self.former()
        return self.taint(authors)

    def taint(self, authors: Iterable[str]) -> str | None:
        """Return HIDDEN or MASK if what some automations or scripts write may hold such data."""
        found = set()
        for author in authors:
            if author not in self._authors:
                body = read_behavior(self.hass, author)
                own = self.sources.of(author, config_of(body), errors=True) if body else _UNKNOWN
                configs = [own, (self._former or {}).get(author)]
                hidden = author in self.view.hidden or self.reads_hidden(configs)
                secret = self.view.redactor.has_tags(author) or self.reads_secret(configs)
                self._authors[author] = HIDDEN if hidden else MASK if secret else None
            found.add(self._authors[author])
        return next((it for it in (HIDDEN, MASK) if it in found), None)

    def _gone(self, data: Any) -> Iterable[str]:
        """Yield the entities that are named, but have been renamed or removed since."""
        for it in references(data):
            if it.kind in ("entity", "maybe") and not (
                it.id in self.view.mirror.cards or ServiceInfo.find(self.hass, it.id)
            ):
                yield it.id

    def _reached(self, data: Any) -> Iterable[str]:
        return entities_read(self.behaviors, data)

    @cached_property
    def _hidden_names(self) -> dict[str, list[str]]:
        """By their first word. A name that a visible entity has too tells nothing."""
        cards, hidden = self.view.mirror.cards, self.view.hidden
        names = {cards[it].name for it in hidden if it in cards}
        names -= {card.name for key, card in cards.items() if key not in hidden}
        found: dict[str, list[str]] = {}
        for name in names:
            if first := _WORD.search(name):
                found.setdefault(first[0], []).append(name)
        return found


def _templates(data: Any) -> list[str]:
    return [it for it in strings(data) if is_template_string(it)]
