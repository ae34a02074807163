"""Masking, in free text, the values that stand after a secret's name."""

from collections.abc import Iterator
import re

from ...model.const import MASK
from ...model.secret_names import is_secret_name

_NAME = re.compile(r"""(?<![\w-])([\w-]{1,80}+)["']?[ \t]*+(?::(?!//)|=(?!=))[ \t]*+""")
_PROPERTIES = re.compile(r"(?:(?:&\S+|!!\w+)(?:[ \t]+|$))*")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^']|'')*+'?""")
_PLAIN = re.compile(r".*?(?=[ \t]#|$)")
_IN_BRACES = re.compile(r"[^,}]*")
_NUMBER = re.compile(r"\d+")
_HARMLESS = re.compile(
    r"""!(?:secret|input|include\w*) +[\w./-]+|\*[\w-]+|true|false|null|~|""|''"""
    r"""|["']?\{\{\s*[a-zA-Z_][\w.]*\s*\}\}["']?""",
    re.IGNORECASE,
)
_BLOCK = re.compile(r"[|>][-+\d]*")
_INDENT = re.compile(r"[ \t#]*")
_DASHES = re.compile(r"[ \t#]*(?:- +)*")
_ENTRY = re.compile(r"[ \t#]*(?:- +)*(?:[\w-]+:(?:[ \t]+|$))?")
_PEM = re.compile(r"-----(BEGIN|END) [A-Z ]*PRIVATE KEY")
_PASSWORD_MODE = re.compile(r"""\bmode["']?[ \t]*:[ \t]*["']?password\b""")
_SOURCE = (".py", ".js", ".mjs", ".ts", ".html", ".jinja")


def mask_named(file: str, text: str) -> str:
    """Mask such as `password: x`, in a comment too. Every line stays a line."""
    return "".join(_lines(text, is_source=file.lower().endswith(_SOURCE)))


def _lines(text: str, *, is_source: bool) -> Iterator[str]:
    under: tuple[int, str] | None = None
    in_key = False
    passwords = _password_lines(text)
    for number, whole in enumerate(text.splitlines(keepends=True)):
        line = whole.splitlines()[0]
        end = whole[len(line) :]
        if edges := _PEM.findall(line):
            in_key = edges[-1] == "BEGIN"
        if edges or in_key:
            line = _from(line, _end(_INDENT, line))
        elif under and _continues(line, *under):
            line = _from(line, _end(_INDENT if under[1] else _ENTRY, line))
        else:
            line, under = _masked(line, is_source=is_source, is_password=number in passwords)
        yield line + end


def _password_lines(text: str) -> set[int]:
    """Number the lines of the blocks with `mode: password`, whose `initial` is a password."""
    found: set[int] = set()
    lines = text.splitlines() if "password" in text else []
    for number, line in enumerate(lines):
        if number not in found and (mode := _PASSWORD_MODE.search(line)):
            found.add(number)
            # In braces, the block begins in this line, and what follows of it is deeper.
            in_braces = "{" in line[: mode.start()]
            column = _end(_INDENT, line) + in_braces
            for others in (range(number + 1, len(lines)), range(0 if in_braces else number)[::-1]):
                for other in others:
                    bare = lines[other].strip()
                    ends = bare[:1] not in ("", "#") and _end(_INDENT, lines[other]) < column
                    if not ends or (other < number and "{" in bare):
                        found.add(other)
                    if ends:
                        break
    return found


def _end(pattern: re.Pattern[str], line: str, start: int = 0) -> int:
    found = pattern.match(line, start)
    return found.end() if found else start


def _from(line: str, start: int) -> str:
    rest = line[start:].strip()
    return line[:start] + MASK if rest and not _HARMLESS.fullmatch(rest) else line


def _continues(line: str, column: int, value: str) -> bool:
    """A value goes on in deeper lines, and a list may stand level with its key."""
    indent = _end(_INDENT, line)
    if indent == len(line):
        return True
    if line.lstrip().startswith("#") and value and not _BLOCK.fullmatch(value):
        return False
    return indent > column or (indent == column and not value and line.startswith("- ", indent))


def _masked(line: str, *, is_source: bool, is_password: bool) -> tuple[str, tuple[int, str] | None]:
    """Return the line, and the column and value of a secret that later lines may go on with."""
    parts, done, under = [], 0, None
    brace = line.find("{")
    for name in _NAME.finditer(line):
        is_secret = is_secret_name(name[1]) or (is_password and name[1] == "initial")
        if name.start() < done or not is_secret:
            continue
        start = _end(_PROPERTIES, line, name.end())
        stop = _end(_QUOTED, line, start)
        if stop == start and not line.startswith("#", start):
            # In a program, a bare word is a variable.
            in_braces = 0 <= brace < name.start() and line[start : start + 1] not in "[{"
            plain = _NUMBER if is_source else _IN_BRACES if in_braces else _PLAIN
            stop = _end(plain, line, start)
        value = line[start:stop].rstrip()
        column = _end(_DASHES, line)
        if not is_source and name.start() <= column + 1:
            under = column, value
        if value and not (_HARMLESS.fullmatch(value) or _BLOCK.fullmatch(value)):
            parts += [line[done:start], MASK]
            done = start + len(value)
    return "".join((*parts, line[done:])), under
