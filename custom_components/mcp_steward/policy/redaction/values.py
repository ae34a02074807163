"""Masking known secrets wherever they stand in a text."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
import re
from urllib.parse import quote

from homeassistant.const import STATE_NOT_HOME, STATE_UNAVAILABLE

from ...const import MASK
from ...index.feed import SECRET_VALUES
from ...index.registries import RegistryIndex
from ...model.near import slug
from .text import DOMAINS, FILE_ENDING

SHORTEST = 8
"""The least length of a secret that is masked by value.

A shorter one could be guessed through its mask, and turns up in text by chance.
"""

_KEPT_PER_ENTITY = 20
_REACH = 300
_WORD = re.compile(r"\w*")
_PATH_BEFORE = re.compile(r"[\w./:@-]*")
_PATH_AFTER = re.compile(r"[\w./+-]*")
_FILE = re.compile(rf"[\w./-]+{FILE_ENDING}\.?|/(?:config|ssl|share|media)/[\w./-]+")
_FILE_WITH_SPACES = re.compile(r"[\w-]+/[\w ./-]+\.ya?ml")
_TIME_ZONE = re.compile(
    r"(?:Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)"
    r"(?:/[A-Z][\w+-]+){1,2}\.?"
)


class SecretValues:
    """The values that are stored as secrets.

    One stays known after it is changed, since logs still hold it.
    """

    def __init__(self, registries: RegistryIndex) -> None:
        self._registries = registries
        self._stored: set[str] = set()
        self._passwords: dict[str, deque[str]] = {}
        self._forms: frozenset[str] = frozenset()

    def learn(self, values: Iterable[str]) -> None:
        """Take in values from a secrets file or an integration's stored data."""
        if new := {it for it in values if len(it) >= SHORTEST} - self._stored:
            self._stored |= new
            self._changed("stored")

    def learn_password(self, entity_id: str, value: str) -> None:
        """Take in the state of a password helper."""
        if len(value) < SHORTEST or self._is_public(value):
            return
        kept = self._passwords.setdefault(entity_id, deque(maxlen=_KEPT_PER_ENTITY))
        if value not in kept:
            kept.append(value)
            self._changed(entity_id)

    def _changed(self, where: str) -> None:
        # Replaced whole, since worker threads read it.
        values = chain(self._stored, *self._passwords.values())
        self._forms = frozenset(form for it in values for form in _spellings(it))
        self._registries.feed.mark(SECRET_VALUES, where)

    def is_secret(self, value: object) -> bool:
        """Tell whether a number or a date is, as a whole, a known secret."""
        return str(value) in self._forms

    def mask(self, text: str) -> str:
        """Mask each known value, unless it is part of an id, a path or a time zone there."""
        if len(text) < SHORTEST:
            return text
        if not (present := [it for it in self._forms if it in text]):
            return text
        parts, done = [], 0
        for start, end in sorted(span for it in present for span in self._spans(text, it)):
            # Secrets that overlap share a mask.
            if start >= done:
                parts += [text[done:start], MASK]
            done = max(done, end)
        return "".join((*parts, text[done:]))

    def _spans(self, text: str, value: str) -> Iterator[tuple[int, int]]:
        if self._is_public(value):
            return
        for found in re.finditer(re.escape(value), text):
            start, end = found.span()
            before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
            in_number = value.isdigit() and (before[-1:].isdigit() or after[:1].isdigit())
            if not (
                in_number or self._in_id(before, value, after) or _in_path(before, value, after)
            ):
                yield start, end

    def _is_public(self, value: str) -> bool:
        """Tell whether a stored secret is too common a word to mask, such as the user name `homeassistant`."""
        registries = self._registries
        return (
            (word := value.lower()) in (STATE_UNAVAILABLE, STATE_NOT_HOME, "password")
            or word in DOMAINS
            or word in registries.hass.config.components
            or (len(word) < _REACH and slug(word) in registries.areas)
        )

    def is_id(self, text: str) -> bool:
        """Tell whether a text is an entity id or a service name, which need not exist."""
        domain, _, name = text.partition(".")
        return bool(re.fullmatch(r"[a-z0-9_]+", name)) and (
            domain in DOMAINS
            or self._registries.hass.services.has_service(domain, name)
            or text in self._registries.entities
        )

    def _in_id(self, before: str, value: str, after: str) -> bool:
        head = _leading(_WORD, before[::-1])[::-1]
        word = head + value + _leading(_WORD, after)
        rest = before[: len(before) - len(head)]
        if rest.endswith("."):
            return self.is_id(f"{_leading(_WORD, rest[-2::-1])[::-1]}.{word}")
        # Scripts, helpers and services also go by the second half of their id.
        domains = self._registries.by_domain.sets
        return self.is_id(word) or (
            word != value
            and any(f"{it}.{word}" in self._registries.entities for it in list(domains))
        )


def _spellings(value: str) -> set[str]:
    """Return the spellings in which a secret is masked.

    A plain word is masked only as it is written, since in other capitals it may be just a word.
    """
    return {value} if value.isalpha() else {value, value.upper(), value.lower(), quote(value, "")}


def _leading(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""


def _in_path(before: str, value: str, after: str) -> bool:
    """Tell whether a value is part of a file's path or of a time zone. A URL is neither."""
    whole = _leading(_PATH_BEFORE, before[::-1])[::-1] + value + _leading(_PATH_AFTER, after)
    return len(whole) < _REACH and bool(
        _FILE.fullmatch(whole)
        or _TIME_ZONE.fullmatch(whole)
        or _FILE_WITH_SPACES.fullmatch(before + value + after)
    )
