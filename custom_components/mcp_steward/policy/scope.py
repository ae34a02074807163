"""The home as one caller may see it: hidden entities left out, secrets masked."""

from collections.abc import Hashable, Mapping, Set as AbstractSet
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from enum import Enum
import re
from typing import Any

from homeassistant.core import State

from ..compat import lookups
from ..const import HIDDEN, MASK
from ..index.registries import RegistryIndex
from ..model.effects import ANY
from ..model.replies import Clean
from ..model.values import SEQUENCES, VALUELESS
from .redaction.entities import holds_secret
from .redaction.redactor import Redactor

__all__ = ["CallerScope", "holds_secret"]

_EXTERNAL_STATISTIC = re.compile(r"[a-z0-9_]+:[a-z0-9_]+")
_REFERENCE = re.compile(r"(?<!\w)(?=([a-z0-9_]+\.[a-z0-9_]+|[0-9a-f]{32})\b)", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True, slots=True)
class CallerScope:
    """Filters and masks data for one caller. It is valid for one call."""

    registries: RegistryIndex
    redactor: Redactor
    hidden: AbstractSet[str] = frozenset()
    withheld: AbstractSet[str] = frozenset()
    """The part of `hidden` that the owner hid, as opposed to merely not exposing it."""
    hidden_keys: AbstractSet[str] = frozenset()
    """`hidden`, and `device:<id>` for each device that has no visible entity to be known by.

    It also has `ANY` if the caller sees only what is allowed or exposed.
    """
    said: str = ""
    """The caller's own words, which an error may quote. Concealing them would confirm a guess."""
    visibility: Hashable = None
    """Equal for scopes that hide the same entities, and None if nothing is hidden."""

    @property
    def key(self) -> Hashable:
        """A cache key that changes whenever what is hidden or secret changes."""
        return self.visibility, self.redactor.version

    @property
    def only_listed(self) -> bool:
        """Whether the caller has an allow list, or sees only exposed entities."""
        return ANY in self.hidden_keys

    def sees(self, entity_id: str) -> bool:
        """Tell whether the entity, or the statistic, exists for this caller."""
        if _EXTERNAL_STATISTIC.fullmatch(entity_id):
            # It cannot be hidden by itself, and may repeat what its integration's entities report.
            own = self.registries.by_platform[entity_id.partition(":")[0]]
            return not self.only_listed and self.hidden.isdisjoint(own)
        return self.visibility is None or (
            entity_id not in self.hidden and entity_id in self.registries.entities
        )

    def has(self, entity_id: str) -> bool:
        """Tell whether there is such an entity, as far as this caller may know."""
        return entity_id in self.registries.entities and entity_id not in self.hidden

    def sees_device(self, device_id: str) -> bool:
        """Tell whether the device exists for this caller."""
        return f"device:{device_id}" not in self.hidden_keys

    def state_of(self, state: State, *, past: bool = False) -> str:
        """Return the state as it may be shown. A `past` one may have been secret in its time."""
        masked = self.redactor.masks_state(state, past=past) and state.state not in VALUELESS
        return MASK if masked else self.scrub(state.state)

    def attributes_of(
        self, entity_id: str, attributes: Mapping[str, Any], *, past: bool = False
    ) -> dict[str, Any]:
        """Return an entity's attributes as they may be shown."""
        shown: dict[str, Any] = self.scrub(
            self.redactor.mask_attributes(entity_id, attributes, past=past)
        )
        return shown

    def scrub_state(self, state: State, *, past: bool = False) -> tuple[str, dict[str, Any]]:
        """Return the state and the attributes as they may be shown."""
        attributes = self.attributes_of(state.entity_id, state.attributes, past=past)
        return self.state_of(state, past=past), attributes

    def echo(self, value: Any) -> Clean:
        """Hand back a caller's own words, so that they read the same whatever is hidden."""
        return Clean(replace(self, hidden=frozenset()).scrub(value))

    def scrub(self, value: Any) -> Any:  # noqa: PLR0911
        """Return a copy without secrets or hidden entities."""
        if isinstance(value, str):
            shown = self.conceal(self.redactor.text(value))
            return value if shown == value else shown
        if value is None or isinstance(value, (bool, time, timedelta, datetime, Enum)):
            return value
        if isinstance(value, (int, float, date)):
            return MASK if self.redactor.values.is_secret(value) else value
        if isinstance(value, Mapping):
            return {
                self.scrub(key): self.scrub(self.redactor.mask_item(key, item, value))
                for key, item in value.items()
                if not self._is_hidden(key)
            }
        if isinstance(value, SEQUENCES):
            items = [self.scrub(it) for it in value if not self._is_hidden(it)]
            return next(kind for kind in SEQUENCES if isinstance(value, kind))(items)
        if isinstance(value, Clean):
            return value.value
        return self.scrub(value.as_dict() if hasattr(value, "as_dict") else str(value))

    def _is_hidden(self, value: Any) -> bool:
        if not self.hidden or not isinstance(value, str):
            return False
        if len(value) == 32 and "." not in value and value not in self.said:
            entity_id = lookups.resolve_entity_id(self.registries.hass, value)
            return entity_id in self.hidden or not self.sees_device(value)
        return value.lower() in self.hidden and value.lower() not in self.said

    def conceal(self, text: str) -> str:
        """Replace the ids of hidden entities in a text."""
        if not self.hidden:
            return text
        # Matches overlap, so that `states.person.a` is tried as `person.a` too.
        for found in reversed(list(_REFERENCE.finditer(text))):
            if self._is_hidden(found[1]):
                text = text[: found.start(1)] + HIDDEN + text[found.end(1) :]
        return text
