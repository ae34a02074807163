"""Masking secrets in text by their shape or their name, and leaving the code around them."""

from collections.abc import Callable, Iterator
from functools import lru_cache
import re

from homeassistant.const import Platform

from ...const import MASK
from ...model.secret_names import is_secret_name

DOMAINS = frozenset(Platform) | {
    "automation", "counter", "group", "input_boolean", "input_button", "input_datetime",
    "input_number", "input_select", "input_text", "person", "plant", "schedule", "script", "sun",
    "tag", "timer", "zone",
}  # fmt: skip
"""The domains in which Home Assistant itself has entities."""
FILE_ENDING = r"\.(?:ya?ml|jinja|json|py|m?js|css|html|txt|md|log|db|pem|crt|png|jpe?g|svg|mp[34])"

# An opening bracket ends the search for a closing one, which keeps the time linear.
_CODE = (
    r"\{\{(?:(?!\{\{|\}\}).)*+\}\}|\{%(?:(?!\{%|%\}).)*+%\}"
    r"|\[\[\[(?:(?!\[\[\[|\]\]\]).)*+\]\]\]|\$\{[^{}]*+\}"
)
CODE = re.compile(_CODE, re.DOTALL)
"""A piece of Jinja, or of the JavaScript that custom cards take."""
_PLACEHOLDER = rf"{re.escape(MASK)}|\[\[\w+\]\]"
_KEPT = re.compile(rf"{_CODE}|{_PLACEHOLDER}", re.DOTALL)
_IN_CODE = re.compile(
    # Inside a quoted YAML value, a template's own quotes are doubled or escaped.
    r"""(?P<quote>''(?=\w)|\\"|["'`])(?P<text>(?:(?!(?P=quote))[^\n])*+)(?P=quote)"""
    r"|(?<![\w.])(?P<number>\d{3,}+)(?![\w.])|(?P<open>(?:\b\w++[ \t]*+)?\(|[\w\])]?\[)|[)\]]"
    r"|(?P<test>[=!<>]=|[<>]|\bin\b)"
)
_PASS_THROUGH = ("", "default", "d", "iif", "int", "if", "else", "or", "and", "return")
_LITERAL = re.compile(r"[^\s\"'](?:[^\r\n]*[^\s\"'])?")
_FILLER = re.compile(r"\W*|(?:bearer|basic|token)\W*|unknown|unavailable|none", re.IGNORECASE)
_NOT_A_SECRET = re.compile(
    r"!(?:secret|input|env_var|include\w*) +[\w./-]+|\[\[\w+\]\]|GPIO\d+"
    rf"|(?:{'|'.join(sorted(DOMAINS))})\.[a-z0-9_]+"
    rf"|/(?:config|homeassistant|ssl|share|media|etc)/[\w./-]+|[\w./-]+{FILE_ENDING}"
)

_VALUE = rf"(?:{_CODE}|[^\s&\"'`<>\\])++"
_SHAPES = re.compile(
    # The characters that a shape can begin with. A search holds the interpreter, and this
    # passes over all others several times faster.
    r"(?=[?&;/:bhme])(?:"
    r"(?:[?&;](?:access_token|token|authSig|api_?key|password|pwd|secret)="
    # A `key` that is one word names a setting.
    r"|[?&;]key=(?![a-z]{1,15}(?![\w%+/=-]))"
    rf"|/api/webhook/|\bBearer\s+(?=\S{{8}}|\{{\{{)|hooks\.nabu\.casa/)({_VALUE})"
    rf"|://(?:{_CODE}|[^/\s:@])*+:((?:{_CODE}|[^/\s@]|@(?=[^/\s@]*+@))++)(?=@)"
    r"|\b(mcp_[0-9a-f]{48})\b|(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}))",
    re.IGNORECASE,
)
_VARIABLE = re.compile(r"\$[A-Z_]+|\{\w*\}|%s")
_QUOTE = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|(?<![\w.])\d{3,}(?:\.\d+)?\b""")
_ASSIGNED = re.compile(
    r"""(?<![\w-])([\w-]{3,40})(["']?\s?[:=]\s?)(?=("[^"]*"|'[^']*'|[^\s,;)}]+))"""
)


def is_reference(value: str) -> bool:
    """Tell whether a value only says where a secret is kept: a tag, an entity id or a path."""
    return len(value) < 256 and _NOT_A_SECRET.fullmatch(value) is not None


def mask_literals(value: str) -> str:
    """Mask the value of a secret field. Of a template, mask only what it could give as written."""
    if not _KEPT.search(value):
        return MASK
    return replace_around(_KEPT, value, _mask_text, _mask_constants)


def replace_around(
    pattern: re.Pattern[str], text: str, outside: Callable[[str], str], inside: Callable[[str], str]
) -> str:
    """Change the matches of a pattern in one way, and the text between them in another."""
    parts, done = [], 0
    for found in pattern.finditer(text):
        parts += [outside(text[done : found.start()]), inside(found[0])]
        done = found.end()
    return "".join((*parts, outside(text[done:])))


def _mask_text(text: str) -> str:
    return _LITERAL.sub(lambda it: it[0] if _FILLER.fullmatch(it[0]) else MASK, text)


def _mask_constants(code: str) -> str:
    for start, end in reversed(list(_constants(code))):
        code = code[:start] + MASK + code[end:]
    return code


def _constants(code: str) -> Iterator[tuple[int, int]]:
    """Yield the constants that can become the result: no argument, index or thing compared with."""
    is_argument, compared_at = [False], 0
    for found in _IN_CODE.finditer(code):
        if opening := found["open"]:
            name = opening[:-1].strip()
            is_argument.append(is_argument[-1] or name not in _PASS_THROUGH)
        elif found["test"]:
            compared_at = found.end()
        elif found[0] in ")]":
            is_argument[1:] = is_argument[1:-1]
        else:
            group = "number" if found["number"] else "text"
            is_compared = compared_at and not code[compared_at : found.start()].strip()
            compared_at = 0
            if not (is_argument[-1] or is_compared or _is_harmless(found[group])):
                yield found.span(group)


def _is_harmless(constant: str) -> bool:
    # A domain and a dot start an entity id that the template completes.
    return (
        constant == MASK
        or bool(_FILLER.fullmatch(constant))
        or is_reference(constant)
        or (constant.endswith(".") and constant[:-1] in DOMAINS)
    )


def mask_shapes(text: str) -> str:
    """Mask tokens and passwords in URLs, bearer tokens, JWTs and webhook ids."""
    if len(text) <= 8:
        return text
    return _mask_short(text) if len(text) < 100 else _SHAPES.sub(_mask_shape, text)


@lru_cache(maxsize=1024)
def _mask_short(text: str) -> str:
    """Mask a short text by shape. The result is cached, since configs repeat the same keys and ids."""
    return _SHAPES.sub(_mask_shape, text)


def _mask_shape(found: re.Match[str]) -> str:
    group = found.lastindex or 0
    head, value = found[0][: found.start(group) - found.start()], found[group]
    if _VARIABLE.match(value) and _VARIABLE.fullmatch(value.rstrip(")],.;")):
        return found[0]
    if _KEPT.search(value):
        return head + mask_literals(value)
    # A link in Markdown or in a sentence is followed by punctuation that is not part of it.
    secret = value.rstrip(")]},.;") if group == 1 else value
    return head + (MASK if secret else "") + value[len(secret) :]


def mask_assignments(text: str) -> str:
    """Mask the value after a name such as `password=` in a log line or a message."""
    parts, done = [], 0
    for found in _ASSIGNED.finditer(text):
        # In prose, `code: 404` is no secret.
        if found.start() < done or not is_secret_name(found[1]) or found[0].lower() == "code: ":
            continue
        start, end = found.span(3)
        quoted = found[3][0] in "\"'"
        if code := CODE.match(text, start):
            end = code.end()
        elif found[1].lower() in ("authorization", "cookie"):
            end = line_end if (line_end := text.find("\n", start)) >= 0 else len(text)
        value = text[start:end]
        if not (is_reference(value[1:-1] if quoted else value) or value.startswith(MASK + "&")):
            parts += [text[done:start], mask_literals(value) if CODE.search(value) else MASK]
            done = end
    return "".join((*parts, text[done:]))


def mask_quotes(message: str) -> str:
    """Mask the values that a message about a secret setting quotes, whatever they are."""
    return _QUOTE.sub(lambda it: it[0] if is_reference(it[0].strip("'\"")) else MASK, message)
