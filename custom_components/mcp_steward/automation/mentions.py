"""Where exactly a text spells an entity id, and whether it means the entity there.

`references` is strict, since validation refuses what it cannot find. This adds what only matters
for a known id, and has the positions that rewriting needs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
import re
from typing import Any

from homeassistant.helpers.template import is_template_string

from ..model.trees import Path
from ..model.values import ENTITY_ID, SECRET_TAGS
from ..yamledit import Tagged
from .references import ENTITY_DOMAINS, ENTITY_KEYS, OTHER_KEYS, OWN_ID_KEY, SERVICE_KEYS, Reference
from .templates import read_template

_QUOTED = r"'(?:[^'\\]|\\.)*+'|\"(?:[^\"\\]|\\.)*+\""
_STRING = re.compile(_QUOTED, re.DOTALL)
_TAG = re.compile(rf"\{{#.*?(?:#\}}|\Z)|\{{[{{%](?:{_QUOTED}|.)*?(?:[%}}]\}}|\Z)", re.DOTALL)
_ID = re.compile(r"(?<![\w.])(?:states\.)?([a-z_]++)\.(\w*+)", re.IGNORECASE | re.ASCII)
_CHAIN = re.compile(r"(?<![\w.])states(?:\.|\[['\"])([a-z_]+)(?:['\"]\])?(?:\.|\[['\"])(\w+)")
_LIST = re.compile(r"\s*\w+\.\w+\s*(?:,\s*\w+\.\w+\s*)*+")
_WITH_ATTRIBUTE = re.compile(r"\s*\w+\.\w+\s*\|\s*\w+\s*")
_GOES_ON = re.compile(r"\{[{%}\w]|%[sd(]|\$\{|\*|['\"]\s*[~+]")
_PATTERN = re.compile(r"(?:(?:match|search)['\"]\s*,|(?:match|search|startswith)\()\s*['\"]\^?$")
_BLANK = r"\$\{[^{}]*+\}|\.?\*"
_FILLED_IN = rf"(?:(?:{_BLANK})\w*+)++"
_FILE_LIKE = re.compile(r"[.-]\w")
_PROSE = frozenset({"alias", "description", "note", "example"})
_WORDING = frozenset({"message", "title", "name", "content"})
_TYPES = frozenset({"trigger", "platform", "condition"})


class Sense(StrEnum):
    """What an id in a text stands for."""

    ENTITY = "entity"
    TEXT = "text"
    """Part of a message, an address or the like."""
    BUILT = "built"
    """The start of an id that is put together or matched when it runs."""
    OWN = "own"
    """The id that a definition asks for. It follows a rename, but is no use of the entity."""


@dataclass(frozen=True, slots=True)
class Mention:
    """An id, with the positions of its two halves."""

    id: str
    sense: Sense
    domain: tuple[int, int]
    name: tuple[int, int]
    attribute: bool = False
    """Whether the name is written as an attribute, which cannot begin with a digit."""

    @classmethod
    def of(cls, found: re.Match[str], sense: Sense, *, attribute: bool = False) -> Mention:
        """Read a match whose groups are the halves."""
        return cls(f"{found[1]}.{found[2]}".lower(), sense, found.span(1), found.span(2), attribute)


def key_of(path: Path) -> str:
    """Return the key that a value stands under, through any lists."""
    return next((step for step in reversed(path) if isinstance(step, str)), "")


def is_list_of_ids(text: str) -> bool:
    """Tell whether a text is one id, or several with commas."""
    return _LIST.fullmatch(text) is not None


def in_text(text: str, path: Path) -> list[Mention]:
    """Return the ids in one value, in their order."""
    key = key_of(path)
    in_data = not {"data", "event_data", "variables"}.isdisjoint(path)
    if not ("." in text or "states[" in text) or (
        not in_data and (key in SERVICE_KEYS or key in _TYPES) and is_list_of_ids(text)
    ):
        return []
    if key == OWN_ID_KEY:
        return [Mention.of(it, Sense.OWN) for it in _ID.finditer(text)]
    if key in _PROSE and not in_data:
        return list(_in_prose(text, 0, len(text)))
    if is_template_string(text):
        found = {it.name: it for it in _in_template(text, key)}
        return [found[it] for it in sorted(found)]
    listed = is_list_of_ids(text) and (key not in OTHER_KEYS or "variables" in path[-2:-1])
    # A universal media player takes an attribute from another entity as `entity_id|attribute`.
    meant = listed or ("attributes" in path[-2:-1] and bool(_WITH_ATTRIBUTE.fullmatch(text)))
    return [_mention(it, meant=meant or _is_in_script(it)) for it in _ID.finditer(text)]


def _in_prose(text: str, start: int, end: int) -> Iterator[Mention]:
    """Yield the ids in a description or a comment.

    Nothing reads those, so each counts as mere text.
    """
    return (Mention.of(it, Sense.TEXT) for it in _ID.finditer(text, start, end))


def _is_in_script(found: re.Match[str]) -> bool:
    """Tell whether an id stands in quotes, as it does in the JavaScript of a dashboard card."""
    before = found.string[found.start() - 1 : found.start()]
    return before in ("'", '"', "`") and found.string.startswith(before, found.end())


def _mention(found: re.Match[str], *, meant: bool) -> Mention:
    text, start, end = found.string, found.start(), found.end()
    goes_on = _GOES_ON.match(text, end)
    if (goes_on and (goes_on[0] != "{%" or found[2][-1:] in ("", "_"))) or _PATTERN.search(
        text, max(start - 20, 0), start
    ):
        return Mention.of(found, Sense.BUILT)
    in_address = text[start - 1 : start] in ("/", "-") or _FILE_LIKE.match(text, end)
    return Mention.of(found, Sense.ENTITY if meant and not in_address else Sense.TEXT)


def _in_template(text: str, key: str) -> Iterator[Mention]:
    # Outside its tags a template is its own result: an id under entity_id, and words in a message.
    meant = key not in _WORDING and key not in _PROSE and key not in SERVICE_KEYS
    at = 0
    for tag in _TAG.finditer(text):
        yield from (_mention(it, meant=meant) for it in _ID.finditer(text, at, tag.start()))
        at = tag.end()
        if tag[0].startswith("{#"):
            yield from _in_prose(text, *tag.span())
            continue
        for chain in _CHAIN.finditer(text, tag.start(), at):
            dotted = text[chain.start(2) - 1] == "."
            built = not dotted and _GOES_ON.match(text, chain.end())
            yield Mention.of(chain, Sense.BUILT if built else Sense.ENTITY, attribute=dotted)
        for string in _STRING.finditer(text, tag.start(), at):
            for found in _ID.finditer(text, *string.span()):
                if not found[0].startswith("states."):
                    yield _mention(found, meant=True)
    yield from (_mention(it, meant=meant) for it in _ID.finditer(text, at))


def built_ids(text: str, start: str) -> set[str]:
    """Return the ids that a text puts together from a start, with `*` for what is not known."""
    if is_template_string(text):
        found = {it for it in read_template(text, macros_too=True).built if it.startswith(start)}
    else:
        tails = re.findall(
            rf"{re.escape(start)}({_FILLED_IN}|['\"]\s*\+[^'\"+]+\+\s*['\"]\w+)?",
            text,
            re.IGNORECASE,
        )
        found = {
            start + re.sub(rf"{_BLANK}|['\"].*['\"]", "*", it).lower() + "*" * (not it)
            for it in tails
        }
    return found or {f"{start}*"}


def mentions(config: Any, path: Path = ()) -> Iterator[Reference]:
    """Yield every id in a config's keys and texts. The kind of each is its `Sense`."""
    if isinstance(config, dict):
        for name, item in config.items():
            if isinstance(name, str) and ENTITY_ID.fullmatch(name.lower()):
                yield Reference(Sense.ENTITY, name.lower(), (*path, name))
            elif isinstance(name, str) and "." in name:
                yield from (
                    Reference(it.sense, it.id, (*path, name))
                    for it in _in_prose(name, 0, len(name))
                    if it.id.partition(".")[0] in ENTITY_DOMAINS
                )
            yield from mentions(item, (*path, name))
    elif isinstance(config, list):
        for index, item in enumerate(config):
            yield from mentions(item, (*path, index))
    else:
        yield from _in_leaf(config, path)


def _in_leaf(leaf: Any, path: Path) -> Iterator[Reference]:
    if isinstance(leaf, str):
        for it in in_text(leaf, path):
            domain, _, name = it.id.partition(".")
            known = domain in ENTITY_DOMAINS or key_of(path) in ENTITY_KEYS
            if known and (name or it.sense is Sense.BUILT):
                yield Reference(it.sense, it.id, path)
    elif isinstance(leaf, Tagged) and leaf.tag in SECRET_TAGS and key_of(path) in ENTITY_KEYS:
        # It could be any id. Telling which would give the secret away.
        yield Reference(Sense.BUILT, "", path)
