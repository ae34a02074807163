"""Converting single values between their text and their type, by the rules of YAML 1.1."""

from base64 import b64encode
from datetime import date
import re
from typing import Any

import yaml
from yaml.constructor import SafeConstructor
from yaml.representer import SafeRepresenter
from yaml.resolver import Resolver

from .nodes import MERGE
from .values import Tagged, YamlEditError

CORE = "tag:yaml.org,2002:"

_STR = CORE + "str"
_TYPED = {CORE + name for name in ("null", "bool", "int", "float", "timestamp", "binary")}
_CONSTRUCTOR = SafeConstructor()
_RESOLVER: Any = Resolver()

_HIDDEN = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"
_UNPRINTABLE = re.compile(f"[{_HIDDEN}]")
_ESCAPED = re.compile(rf'[{_HIDDEN}\t\n"\\]')
_ESCAPES = {"\n": r"\n", "\t": r"\t", "\r": r"\r", '"': r"\"", "\\": r"\\"}
_NOT_PLAIN = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@`\s]|^\.\.\.|[\s:]\Z|: | #|[\t\n]""")
_NOT_PLAIN_IN_FLOW = re.compile(r"[,\[\]{}:?]")
# Text to this parser, but a number to a reader or to YAML 1.2: 07:30, 089, 1e3.
_NUMBER_LIKE = re.compile(r"[+.]?\d[\d_:.]*(?:[eE][-+]?\d+)?|0o\d+")


def resolve(raw: str) -> str:
    """Return the tag that an unquoted scalar implies."""
    return str(_RESOLVER.resolve(yaml.ScalarNode, raw, (True, False)))


def construct(tag: str, raw: str) -> Any:
    """Return the value of a scalar."""
    if tag == _STR:
        return raw
    if tag.startswith("!"):
        return Tagged(tag, raw)
    if tag == CORE + "merge":
        return MERGE
    if tag in _TYPED:
        try:
            return _CONSTRUCTOR.yaml_constructors[tag](_CONSTRUCTOR, yaml.ScalarNode(tag, raw))
        except ValueError, LookupError, AttributeError, OverflowError, yaml.YAMLError:
            pass
    kind = tag.removeprefix(CORE)
    raise YamlEditError(f"this cannot be read as a YAML {kind}; if it is text, put it in quotes")


def printable(text: str) -> bool:
    """Tell whether text can be written without escapes."""
    return not _UNPRINTABLE.search(text)


def can_be_plain(text: str, *, flow: bool) -> bool:
    """Tell whether text reads back as itself without quotes."""
    return (
        printable(text)
        and not _NOT_PLAIN.search(text)
        and not (flow and _NOT_PLAIN_IN_FLOW.search(text))
        and not _NUMBER_LIKE.fullmatch(text)
        and resolve(text) == _STR
    )


def quoted(text: str, quote: str) -> str:
    """Quote text with the preferred mark, unless the other one spares escapes."""
    if printable(text) and "\n" not in text and "\t" not in text:
        needs_escapes = '"' in text or "\\" in text
        if (quote == "'" and "'" not in text) or needs_escapes:
            return "'" + text.replace("'", "''") + "'"
    return '"' + _ESCAPED.sub(_escape, text) + '"'


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04X}"


def typed(value: float | date | bytes | None) -> str:
    """Write a scalar that is not text."""
    if isinstance(value, bytes):
        return f'!!binary "{b64encode(value).decode()}"'
    if isinstance(value, date):
        return value.isoformat()
    return str(SafeRepresenter().represent_data(value).value)
