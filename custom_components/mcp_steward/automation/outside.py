"""Calls whose effect Home Assistant cannot see: what they send, and what that looks like."""

from collections.abc import Iterator, Mapping
import re
from typing import Any

from ..model.effects import ANY, PUBLISH, OutsideCall
from ..model.near import words
from ..model.values import ENTITY_ID
from .actions import Action
from .templates import Context, Macros, Reading
from .templates.values import (
    UNKNOWN,
    Fields,
    Literal,
    Pattern,
    Source,
    Value,
    as_text,
    inside,
    texts_in,
)
from .variables import Variables

FOR_DISPLAY = frozenset(
    {"message", "title", "subtitle", "text", "caption", "content", "description", "summary"}
    | {"icon", "image", "prompt", "instructions", "alias", "friendly_name"}
)
"""Fields that people read."""
_FILES = frozenset({"filename", "filenames", "attachments"})

# Lock, unlock, disarm, door, gate, garage and alarm, without accents.
_OPENING_WORDS = frozenset(
    """lock unlock disarm door gate garage alarm
    schloss turschloss entriegeln entsperren aufschliessen unscharf entscharfen tur tuer haustur haustuer
    tor garagentor hoftor alarmanlage
    cerradura desbloquear desarmar puerta porton verja cancela garaje alarma
    serrure verrou deverrouiller desarmer porte portail alarme
    slot deurslot ontgrendel ontgrendelen deur voordeur achterdeur poort hek garagedeur""".split()  # noqa: SIM905
)
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# In a payload that is written out as JSON or as a query.
_SHOWN = re.compile(
    rf"""["']?\b(?:{"|".join(sorted(FOR_DISPLAY))})["']?\s*(?::\s*(?:"[^"]*+"?|'[^']*+'?)|=[^&]*+)"""
)
_SENT = ("url", "payload", "command")
_SAYS_WHAT_TO_DO = ("conversation.process", "google_assistant_sdk.")


def describe(
    service: str, action: Action, definition: Any, macros: Macros
) -> tuple[OutsideCall, bool]:
    """Return an outside call, and whether a client supplies its command.

    The definition is a `rest_command`'s or a `shell_command`'s own config, if it is known.
    """
    sent = worded = action.data
    shown = () if service.startswith(_SAYS_WHAT_TO_DO) else FOR_DISPLAY
    if definition is not None:
        parts = definition if isinstance(definition, Mapping) else {"command": definition}
        config = {key: parts[key] for key in _SENT if key in parts}
        blank = dict.fromkeys(FOR_DISPLAY, Reading(UNKNOWN))
        sent, worded = (
            Variables(Context(variables=it, others=action.rest.value, macros=macros, trusted=True))
            .read(config)
            .value
            for it in (action.fields, {**action.fields, **blank})
        )
        # A text for display is part of a command line all the same.
        sent = sent if service.startswith("shell_command.") else worded
    call = OutsideCall(
        service=service,
        topics=topics_in(action.get("topic")) if service == PUBLISH else (),
        word=_opening_word(
            [
                service.partition(".")[2],
                *_keys(worded),
                *map(_written, texts_in(worded, {*shown, *_FILES})),
            ]
        ),
    )
    return call, any(it.source is Source.CLIENT for it in texts_in(sent, shown))


def topics_in(value: Value) -> tuple[str, ...]:
    """Return the MQTT topics that a value can be, with `*` for what a template fills in."""
    texts = map(as_text, value)
    return tuple(it.value if isinstance(it, Literal) else ANY.join(it.parts) for it in texts)


def _written(text: Literal | Pattern) -> str:
    whole = " ".join(text.parts) if isinstance(text, Pattern) else text.value
    # An entity that it names is judged as that entity.
    return "" if ENTITY_ID.fullmatch(whole) else _SHOWN.sub("", whole)


def _keys(value: Value) -> Iterator[str]:
    """Yield the keys inside a payload, such as `lock` in `{"lock": false}`."""
    for it in value:
        if isinstance(it, Fields):
            yield from (str(key) for key, _ in it.fields)
        for inner in inside(it):
            yield from _keys(inner)


def _opening_word(texts: list[str]) -> str | None:
    found = (word for it in texts for word in words(_CAMEL_CASE.sub(" ", it)))
    return next((it for it in found if it in _OPENING_WORDS), None)
