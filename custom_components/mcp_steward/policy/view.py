"""The home as one caller may see it: hidden entities left out, secrets masked."""

from collections.abc import Hashable, Mapping, Set as AbstractSet
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from enum import Enum
import re
from typing import Any

from homeassistant.core import State
from homeassistant.helpers import entity_registry as er

from ..home.mirror import Mirror
from ..model.const import HIDDEN, MASK
from ..model.replies import Clean
from ..model.secret_names import is_secret_name
from ..model.values import SEQUENCES
from .redaction import Redactor

_REFERENCE = re.compile(r"(?<!\w)(?=([a-z0-9_]+\.[a-z0-9_]+|[0-9a-f]{32})\b)", re.IGNORECASE)
_VARIABLE = re.compile(r"\{\{\s*[a-zA-Z_][\w.]*\s*\}\}")
_FREE_TEXT = ("input_number", "input_text", "sensor", "text")
_FIELD_DEFINITION = frozenset({"selector", "description", "required"})


def holds_secret(state: State) -> bool:
    """Tell whether an entity's state is a secret, whatever its value."""
    return state.domain in _FREE_TEXT and (
        state.attributes.get("mode") == "password" or is_secret_name(state.object_id)
    )


@dataclass(frozen=True, kw_only=True, slots=True)
class View:
    """Valid for one call."""

    mirror: Mirror
    redactor: Redactor
    hidden: AbstractSet[str] = frozenset()
    withheld: AbstractSet[str] = frozenset()
    """The part of `hidden` that the owner hid, as opposed to merely not exposing it."""
    hidden_keys: AbstractSet[str] = frozenset()
    """`hidden`, and `device:<id>` for each device that has no visible entity to be known by."""
    said: str = ""
    """The caller's own words, which an error may quote. Changing them would confirm a guess."""
    scope: Hashable = None
    """Equal for views that hide the same."""

    @property
    def key(self) -> Hashable:
        """Changes when what is hidden or secret does."""
        return self.scope, self.redactor.version

    def sees(self, entity_id: str) -> bool:
        """Tell whether the entity exists for this caller."""
        return self.scope is None or (
            entity_id not in self.hidden and entity_id in self.mirror.cards
        )

    def has(self, entity_id: str) -> bool:
        """Tell whether there is such an entity, as far as this caller may know."""
        return entity_id in self.mirror.cards and entity_id not in self.hidden

    def sees_device(self, device_id: str) -> bool:
        """Tell whether the device exists for this caller."""
        return f"device:{device_id}" not in self.hidden_keys

    def state_of(self, state: State) -> str:
        """Return the state as it may be shown."""
        masked = holds_secret(state) and state.state not in ("unknown", "unavailable")
        return MASK if masked else self.scrub(state.state)

    def scrub_state(self, state: State) -> tuple[str, dict[str, Any]]:
        """Return the state and the attributes as they may be shown."""
        return self.state_of(state), self.scrub(state.attributes)

    def echo(self, value: Any) -> Clean:
        """Hand back a caller's own words, so that they read the same whatever they guessed."""
        return Clean(replace(self, hidden=frozenset()).scrub(value, guessable=False))

    def scrub(self, value: Any, *, guessable: bool = True) -> Any:  # noqa: PLR0911
        """Return a copy without secrets or hidden entities."""
        if isinstance(value, str):
            shown = self.conceal(self.redactor.text(value, guessable=guessable, said=self.said))
            return value if shown == value else shown
        if value is None or isinstance(value, (bool, date, time, timedelta, Enum)):
            return value
        if isinstance(value, (int, float)):
            return MASK if guessable and self.redactor.is_secret(value) else value
        if isinstance(value, Mapping):
            return {
                self.scrub(key, guessable=guessable): self._field(key, item, guessable)
                for key, item in value.items()
                if not self._is_hidden(key)
            }
        if isinstance(value, SEQUENCES):
            items = [self.scrub(it, guessable=guessable) for it in value if not self._is_hidden(it)]
            return next(kind for kind in SEQUENCES if isinstance(value, kind))(items)
        if isinstance(value, Clean):
            return value.value
        return self.scrub(
            value.as_dict() if hasattr(value, "as_dict") else str(value), guessable=guessable
        )

    def _field(self, key: Any, value: Any, guessable: bool) -> Any:  # noqa: FBT001
        if (
            not (isinstance(key, str) and is_secret_name(key))
            or value is None
            or isinstance(value, (bool, Clean))
        ):
            return self.scrub(value, guessable=guessable)
        if isinstance(value, Mapping) and _FIELD_DEFINITION.intersection(value):
            # A script's field named `code` is no secret, though its default is.
            masked = {name: MASK for name in ("default", "example") if name in value}
            return self.scrub({**value, **masked}, guessable=guessable)
        if isinstance(value, str) and (
            value == "" or value.startswith("!secret ") or _VARIABLE.fullmatch(value)
        ):
            return self.scrub(value, guessable=guessable)
        return MASK

    def _is_hidden(self, value: Any) -> bool:
        if not self.hidden or not isinstance(value, str):
            return False
        if len(value) == 32 and "." not in value and value not in self.said:
            entity_id = er.async_resolve_entity_id(er.async_get(self.mirror.hass), value)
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
