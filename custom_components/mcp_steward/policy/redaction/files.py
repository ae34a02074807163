"""Masking, in a file's text, the values that stand after a secret's name."""

from bisect import bisect
from collections.abc import Iterator, Set as AbstractSet
from itertools import accumulate
import re

from homeassistant.core import HomeAssistant

from ...const import MASK
from ...model.secret_names import is_password_entity, is_secret_name, is_zwave_code
from .text import CODE, is_reference, mask_literals

FIELD_DEFINITION = frozenset({"name", "description", "selector", "required", "advanced"})
"""The keys of a script's field or a blueprint's input that say nothing of its value."""

_NAME = re.compile(r"""(?<![\w-])([\w-]{1,80}+)["']?[ \t]*+(?::(?!//)|=(?!=))[ \t]*+""")
_PROPERTIES = re.compile(r"(?:(?:&\S+|!!\w+)(?:[ \t]+|$))*")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^']|'')*+'?""")
_PLAIN = re.compile(r".*?(?=[ \t]#|$)")
_IN_BRACES = re.compile(rf"(?:{CODE.pattern}|[^,}}])*+")
_IN_URL = re.compile(rf"""(?:{CODE.pattern}|[^\s&"'`<>)\\])*+""")
_NUMBER = re.compile(r"\d+")
_HARMLESS = re.compile(r"""\*[\w-]+|true|false|null|~|""|''""", re.IGNORECASE)
_BLOCK = re.compile(r"[|>][-+\d]*")
_INDENT = re.compile(r"[ \t#]*")
_DASHES = re.compile(r"[ \t#]*(?:- +)*")
_ENTRY = re.compile(r"[ \t#]*(?:- +)*(?:([\w-]+):(?:[ \t]+|$))?")
_PEM = re.compile(r"-----(BEGIN|END) [A-Z ]*PRIVATE KEY")
_PASSWORD_MODE = re.compile(r"""\bmode["']?[ \t]*:[ \t]*["']?password\b""")
_COMMAND_CLASS = re.compile(r"""\bcommand_class["']?[ \t]*:""")
_SETTING = re.compile(r"""\b(command_class|property\w*+)["']?[ \t]*+:[ \t]*+["']?+([\w ]*\w)""")
_TEXT_ENTITY = re.compile(r"\b(?:input_)?text\.\w+")
_SET_VALUE = re.compile(
    r"""\b(?:action|service)["']?[ \t]*:[ \t]*["']?(?:input_)?text\.set_value"""
)
_SCENE_ENTRY = re.compile(rf"""({_TEXT_ENTITY.pattern})["']?[ \t]*:[ \t]*+""")
_MAPPING = re.compile(r"\{(?![{%])")
_PROGRAM = re.compile(r"[\w)] ?[(={].*[;)}\n]|\w = \S|\breturn \w|</\w", re.DOTALL)
_SOURCE = (".py", ".js", ".mjs", ".ts", ".html", ".jinja")

type Span = tuple[int, int, str]
"""A stretch of the text, and what is shown in its place."""


def mask_file(hass: HomeAssistant, file: str, text: str) -> str:
    """Do what `mask_named` does, for the password helpers that the home has now."""
    states = filter(None, map(hass.states.get, {*_TEXT_ENTITY.findall(text)}))
    helpers = {it.entity_id for it in states if is_password_entity(it.entity_id, it.attributes)}
    return mask_named(file, text, helpers)


def mask_named(file: str, text: str, helpers: AbstractSet[str] = frozenset()) -> str:
    """Mask values such as that of `password: x`, in comments too.

    So are the values that steps and scenes give to `helpers`. The number of lines stays the same.
    """
    parts, done = [], 0
    reader = _Reader(text, helpers, is_source=file.lower().endswith(_SOURCE))
    for start, end, shown in reader.spans():
        parts += [text[done:start], shown]
        done = end
    return "".join((*parts, text[done:]))


def mask_value(name: str, value: str) -> str:
    """Mask the text in a field that has a secret's name."""
    if not value or is_reference(value):
        return value
    # Cards keep their JavaScript, CSS or HTML under the name that an alarm has for its PIN.
    if name == "code" and _PROGRAM.search(CODE.sub("", value[:2000])[:400]):
        return mask_named(".js", value)
    return mask_literals(value)


class _Reader:
    """Goes through the lines of a text, which need not be valid YAML, or YAML at all."""

    def __init__(self, text: str, helpers: AbstractSet[str], *, is_source: bool) -> None:
        self._text, self._is_source = text, is_source
        self._lines = text.splitlines()
        self._starts = [0, *accumulate(map(len, text.splitlines(keepends=True)))]
        self._code_edges = [edge for it in CODE.finditer(text) for edge in it.span()]
        self._passwords = {
            (it, "initial") for block in self._blocks(_PASSWORD_MODE) for it in block
        }
        """The keys that hold a password helper's value, each with the number of its line."""
        if helpers:
            self._passwords.update(self._setting(helpers))
        self._zwave = {
            number: settings
            for block in self._blocks(_COMMAND_CLASS)
            if (settings := dict(it for n in block for it in _SETTING.findall(self._lines[n])))
            for number in block
        }
        self._next = 0

    def spans(self) -> Iterator[Span]:
        in_key = False
        while (number := self._next) < len(self._lines):
            self._next += 1
            if edges := _PEM.findall(self._lines[number]):
                in_key = edges[-1] == "BEGIN"
            yield from self._rest(number, _INDENT) if edges or in_key else self._named(number)

    def _named(self, number: int) -> Iterator[Span]:
        line, offset, done = self._lines[number], self._starts[number], 0
        column, brace = _end(_DASHES, line), line.find("{")
        for found in _NAME.finditer(line):
            name = found[1]
            if found.start() < done or not self._is_secret(found, number):
                continue
            in_code = self._is_source or bisect(self._code_edges, offset + found.start()) % 2 == 1
            start = _end(_PROPERTIES, line, found.end())
            stop = _value_end(found, start, in_code=in_code, in_braces=0 <= brace < found.start())
            value = line[start:stop].rstrip()
            done = start + len(value)
            is_key = not in_code and found.start() <= column + 1
            below = self._continued(column, value) if is_key else range(0)
            if below and (whole := self._template(name, number, start, value, below)):
                yield whole
                return
            if not _BLOCK.fullmatch(value):
                yield offset + start, offset + done, _masked(name, value)
            if below:
                yield from self._below(below, is_text=bool(value))
                return

    def _is_secret(self, found: re.Match[str], number: int) -> bool:
        """Tell whether a secret follows a name, by that name or by the settings beside it."""
        name = found[1]
        if is_secret_name(name) or (number, name) in self._passwords:
            return True
        is_code = is_zwave_code(name, self._zwave.get(number, {}))
        # An event trigger has its own `event_data` around that of a keypad.
        return is_code and not _MAPPING.match(found.string, found.end())

    def _setting(self, helpers: AbstractSet[str]) -> Iterator[tuple[int, str]]:
        """Yield the lines and keys in which a step or a scene may give one of the helpers a value."""
        lines = self._lines
        for block in self._blocks(_SET_VALUE):
            if any(not helpers.isdisjoint(_TEXT_ENTITY.findall(lines[it])) for it in block):
                yield from ((it, "value") for it in block)
        for number, line in enumerate(lines):
            for entry in (it for it in _SCENE_ENTRY.finditer(line) if it[1] in helpers):
                if line[entry.end() : entry.end() + 1] not in ("", "{", "#"):
                    yield number, entry[1].partition(".")[2]
                    continue
                yield number, "state"
                for below in range(number + 1, len(lines)):
                    if not _continues(lines[below], _end(_DASHES, line), ""):
                        break
                    yield below, "state"

    def _blocks(self, setting: re.Pattern[str]) -> Iterator[list[int]]:
        """Yield the numbers of the lines of each mapping that has a setting."""
        seen: set[int] = set()
        for number, line in enumerate(self._lines if setting.search(self._text) else ()):
            if number not in seen and (found := setting.search(line)):
                block = sorted(_block_around(self._lines, number, found.start()))
                seen.update(block)
                yield block

    def _continued(self, column: int, value: str) -> range:
        """Take the lines in which a value goes on."""
        first = self._next
        while self._next < len(self._lines) and _continues(self._lines[self._next], column, value):
            self._next += 1
        while self._next > first and not self._lines[self._next - 1].strip():
            self._next -= 1
        return range(first, self._next)

    def _template(
        self, name: str, number: int, column: int, value: str, below: range
    ) -> Span | None:
        """Mask a value of several lines as a whole, if it is a template or a program."""
        if not value and _entry_key(self._lines[below[0]]):
            return None
        start = self._starts[below[0]] if _BLOCK.fullmatch(value) else self._starts[number] + column
        end = self._starts[below[-1]] + len(self._lines[below[-1]])
        whole = self._text[start:end]
        shown = mask_value(name, whole)
        keeps_lines = len(shown.splitlines()) == len(whole.splitlines())
        return (start, end, shown) if shown != MASK and keeps_lines else None

    def _below(self, below: range, *, is_text: bool) -> Iterator[Span]:
        """Mask every value under a secret's name, except what only describes a field."""
        keys = [] if is_text else [_entry_key(self._lines[it]) for it in below]
        is_field = not {"selector", "description", "required"}.isdisjoint(keys)
        described: int | None = None
        for number in below:
            line = self._lines[number]
            indent = _end(_INDENT, line)
            if indent < len(line) and (described is None or indent <= described):
                described = indent if is_field and _entry_key(line) in FIELD_DEFINITION else None
            if described is None:
                yield from self._rest(number, _INDENT if is_text else _ENTRY)

    def _rest(self, number: int, lead: re.Pattern[str]) -> Iterator[Span]:
        line = self._lines[number]
        start, offset = _end(lead, line), self._starts[number]
        if value := line[start:].rstrip():
            yield offset + start, offset + start + len(value), _masked("", value)


def _value_end(name: re.Match[str], start: int, *, in_code: bool, in_braces: bool) -> int:
    line = name.string
    if line[name.start() - 1 : name.start()] in ("?", "&") and name[0].endswith("="):
        return _end(_IN_URL, line, start)
    if (stop := _end(_QUOTED, line, start)) > start or line.startswith("#", start):
        return stop
    if in_code:
        # In a program, a bare word is a variable.
        return _end(_NUMBER, line, start)
    is_nested = line[start : start + 1] in "[{" and not CODE.match(line, start)
    return _end(_IN_BRACES if in_braces and not is_nested else _PLAIN, line, start)


def _masked(name: str, value: str) -> str:
    if _HARMLESS.fullmatch(value):
        return value
    quote = value[0] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else ""
    shown = mask_value(name, value[1:-1] if quote else value)
    return shown if shown == MASK else quote + shown + quote


def _entry_key(line: str) -> str | None:
    found = _ENTRY.match(line)
    return found[1] if found else None


def _block_around(lines: list[str], number: int, key: int) -> Iterator[int]:
    """Yield the numbers of the lines of the mapping that has a key at some place in a line."""
    yield number
    before = lines[number][:key]
    # In braces, the mapping begins in this line, and what follows of it is deeper.
    in_braces = "{" in before
    column = _end(_INDENT, before) + 1 if in_braces else _end(_DASHES, before)
    is_first = in_braces or "- " in before
    for others in (range(number + 1, len(lines)), range(0 if is_first else number)[::-1]):
        for other in others:
            line = lines[other]
            ends = line.strip()[:1] not in ("", "#") and _end(_INDENT, line) < column
            if not ends or (other < number and ("{" in line or _end(_DASHES, line) == column)):
                yield other
            if ends:
                break


def _end(pattern: re.Pattern[str], line: str, start: int = 0) -> int:
    found = pattern.match(line, start)
    return found.end() if found else start


def _continues(line: str, column: int, value: str) -> bool:
    """Tell whether a line continues a value: it is indented deeper, or is a list item level with the key."""
    indent = _end(_INDENT, line)
    if indent == len(line):
        return True
    if line.lstrip().startswith("#") and value and not _BLOCK.fullmatch(value):
        return False
    return indent > column or (indent == column and not value and line.startswith("- ", indent))
