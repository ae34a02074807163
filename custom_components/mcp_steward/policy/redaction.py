"""Recognising secrets, by their value, by their name and by their shape."""

import asyncio
from collections.abc import Iterable
from itertools import pairwise
import re

from ..home.hop import call_on
from ..home.mirror import Mirror
from ..home.secrets import SecretFiles, async_stored_values, named_values
from ..model.const import MASK
from ..model.secret_names import is_secret_name
from ..model.values import ENTITY_ID

_SHAPES = re.compile(
    r"((?:[?&;](?:access_token|token|authSig|api_?key|key|password|pwd|secret)=)|/api/webhook/"
    r"|\bBearer\s+(?=\S{8})|hooks\.nabu\.casa/)[^\s&\"'<>]+"
    r"|(://[^/\s:@]*:)[^/\s]+(?=@)"
    r"|\bmcp_[0-9a-f]{48}\b|(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",
    re.IGNORECASE,
)
_SHORTEST = 4
_UNGUESSABLE = 8
_SHORTEST_WEBHOOK = 16
_COMMON = frozenset(
    {"home", "away", "true", "false", "none", "open", "closed", "auto", "heat", "cool", "idle"}
)


class Redactor:
    """Masks secrets in text. A value stays known after its file drops it: HA may still hold it."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self._files = SecretFiles(mirror.hass.config.config_dir)
        self._values: set[str] = set()
        self._long: list[str] = []
        self._short: list[tuple[str, re.Pattern[str]]] = []
        self.version = 0

    async def survey(self) -> None:
        """Look for new secret files, integrations and webhooks."""
        hass = self._mirror.hass
        self._files.watch(await asyncio.to_thread(self._files.discover))
        stored = named_values(await call_on(hass.loop, async_stored_values, hass))
        self.learn(
            value
            for name, value in stored
            if is_secret_name(name)
            and len(value) >= (_SHORTEST_WEBHOOK if name == "webhook_id" else _UNGUESSABLE)
        )
        self.refresh()

    def refresh(self) -> None:
        """Take in edits of the secret files."""
        self.learn(
            value
            for name, value in self._files.changed()
            if is_secret_name(name) or not self._is_public(value)
        )

    def _is_public(self, value: str) -> bool:
        """People keep user names such as `homeassistant` there, and masking those garbles replies."""
        word = value.lower()
        return (
            word in _COMMON
            or word in self._mirror.hass.config.components
            or word in self._mirror.areas
        )

    def learn(self, values: Iterable[str]) -> None:
        """Mask these values from now on."""
        if not (new := {value for value in values if len(value) >= _SHORTEST} - self._values):
            return
        self._values |= new
        ordered = sorted(self._values, key=len, reverse=True)
        self._long = [value for value in ordered if len(value) >= _UNGUESSABLE]
        # A PIN is masked where it stands alone, but not inside a reading or as a date's year.
        self._short = [
            (value, re.compile(rf"(?<![^\W_])(?<!\d\.){re.escape(value)}(?![^\W_]|\.\d|-\d\d-)"))
            for value in ordered
            if len(value) < _UNGUESSABLE
        ]
        self.version += 1

    def is_secret(self, value: object) -> bool:
        """Tell whether a number or a text is, as a whole, a known secret."""
        return str(value) in self._values

    def text(self, text: str, *, guessable: bool = True, said: str = "") -> str:
        """Mask what is secret. A short secret stays without `guessable`, or if the caller `said` it."""
        if len(text) < _SHORTEST:
            return text
        masked = self._values_masked(text, guessable, said)
        if masked is not text and text not in self._values:
            # Masking a word of an id would make the id useless.
            ids = [it for it in ENTITY_ID.finditer(text) if self._is_address(it[0])]
            edges = [0, *(edge for it in ids for edge in it.span()), len(text)]
            if ids and not any(value in text and "." in value for value in self._values):
                parts = [text[start:end] for start, end in pairwise(edges)]
                masked = "".join(
                    it if n % 2 else self._values_masked(it, guessable, said)
                    for n, it in enumerate(parts)
                )
        return _SHAPES.sub(rf"\1\2{MASK}", masked) if len(masked) > 8 else masked

    def _values_masked(self, text: str, guessable: bool, said: str) -> str:  # noqa: FBT001
        for value in self._long:
            if value in text:
                text = text.replace(value, MASK)
        for value, pattern in self._short if guessable else ():
            if value in text and value.lower() not in said:
                text = pattern.sub(MASK, text)
        return text

    def _is_address(self, text: str) -> bool:
        return text in self._mirror.cards or self._mirror.hass.services.has_service(
            *text.split(".")
        )
