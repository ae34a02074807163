"""Write docs/tools.md from the definitions of the tools and kinds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
import json
from pathlib import Path
import re

from custom_components.mcp_steward.features.base import WRITE_ARGUMENTS, Tool
from custom_components.mcp_steward.features.catalog import TOOLS
from custom_components.mcp_steward.features.compact import COMPACT_TOOLS
from custom_components.mcp_steward.features.satellite import SATELLITE_TOOLS
from custom_components.mcp_steward.kinds import KINDS, LISTED
from custom_components.mcp_steward.kinds.base import Kind, Operation, Query
from custom_components.mcp_steward.model.arguments import Arg

PAGE = Path(__file__).parents[1] / "docs/tools.md"

_INTRODUCTION = f"""\
# Tools and kinds

This page lists every tool and every [kind](kinds.md) of object, in the short words that a model reads. The other pages
explain them, with examples. `scripts/reference` writes it from the code.

A client is offered the tools of its [profile](safety.md#profiles). "Guests" are voice satellites and users who are
not administrators; see [Voice](voice.md#who-gets-what).

If a read tool's reply is too long, it ends with a cursor, and sending that as `cursor` returns the rest. Every write
tool also takes `dry_run`, which only checks and previews the change, and a `reason`, which you see in the panel.

Unless its notes give another limit, a text can have {Arg("string").limit_in_words()},
a list {Arg("array").limit_in_words()}, and an object {Arg("object").limit_in_words()}.
A `reason` can have {WRITE_ARGUMENTS["reason"].limit_in_words()}. A larger argument is
refused with the code `limit`. [Size limits](safety.md#size-limits) has the other limits."""
_COMPACT = """\
## Compact mode

A client with the option `compact` is offered these three beside a few pinned tools,
and uses them to reach all others."""
_SATELLITE = """\
## Voice satellites

A [conversation agent](voice.md) also gets these, where there is a satellite that can do the job."""
_KINDS = """\
## Kinds

`ha_list`, `ha_get`, `ha_set`, `ha_delete`, `ha_apply` and `ha_operate` take one of these as `kind`.
[Kinds](kinds.md) and [Operating](operating.md) say more about them."""


def _text(text: str) -> str:
    """Keep a description, such as `<calendar>/<date>` or `group.*`, from being read as markup."""
    return re.sub(r"[\\*<\[|]|(?<![^\W_])_", r"\\\g<0>", " ".join(text.split()))


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines] * bool(lines))


def _flattened(fields: Mapping[str, Arg], prefix: str = "") -> Iterator[tuple[str, Arg]]:
    for name, arg in fields.items():
        if arg.listed:
            yield prefix + name, arg
            inner, step = (arg.items, "[].") if arg.items else (arg, ".")
            yield from _flattened(inner.fields or {}, prefix + name + step)


def _type(arg: Arg) -> str:
    name = f"list of {arg.items.type}s" if arg.items else arg.type
    return f"{name}, required" if arg.required else name


def _notes(arg: Arg) -> str:
    # A model sees only the description of an operation's field, so that may repeat its choices.
    choices = (arg.items or arg).choices
    words = "" if arg.description == "|".join(choices) else _text(arg.description).rstrip(".")
    notes = [words]
    if choices:
        notes.append("One of " + ", ".join(f"`{it}`" for it in choices))
    if arg.bounds:
        notes.append(f"From {arg.bounds[0]:,} to {arg.bounds[1]:,}")
    if arg.type in ("string", "array", "object") and not (arg.choices or arg.fields):
        each = arg.items and arg.items.max_size
        if each or arg.limit_in_words() != Arg(arg.type).limit_in_words():
            notes.append(
                f"At most {arg.limit_in_words()}"
                + (f", each of {arg.items.limit_in_words()}" if each else "")
            )
    if arg.default is not None and "default" not in words.lower():
        notes.append(f"Default `{json.dumps(arg.default)}`")
    return " ".join(f"{it}." for it in notes if it)


def _tool(tool: Tool) -> list[str]:
    own = {name: it for name, it in tool.arguments.items() if name not in WRITE_ARGUMENTS}
    rows = ((f"`{name}`", _type(it), _notes(it)) for name, it in _flattened(own))
    return [
        f"### {tool.name}",
        _text(tool.description),
        _table(("Argument", "Type", "Notes"), rows),
    ]


def _data(operation: Operation | Query) -> str:
    if operation.fields is None:
        return "any"
    return "<br>".join(
        f"`{name}` ({_type(it)}) {_notes(it)}".rstrip() for name, it in _flattened(operation.fields)
    )


def _kind(kind: Kind) -> list[str]:
    fields = ((f"`{name}`", _text(text)) for name, text in kind.fields.items())
    operations = (
        (f"`{name}`", _text(it.description), "yes" if it.needs_id else "no", _data(it))
        for name, it in kind.offered.items()
    )
    example = json.dumps(kind.example, ensure_ascii=False)
    return [
        f"### {kind.name}",
        _text(kind.description),
        _table(("Field", "Notes"), fields),
        f"```json\n{example}\n```" if kind.example else "",
        _table(("Operation", "Does", "Needs `id`", "`data`"), operations),
    ]


def render() -> str:
    """Return the page."""
    index = (
        (
            f"[`{it.name}`](#{it.name})",
            _text(it.title),
            f"`{it.profile}`",
            "yes" if it.for_guests and it.profile != "build" else "no",
        )
        for it in TOOLS
    )
    blocks = [
        _INTRODUCTION,
        "## Tools",
        _table(("Tool", "Job", "Profile", "Guests"), index),
        *(block for it in TOOLS for block in _tool(it)),
        _COMPACT,
        *(block for it in COMPACT_TOOLS for block in _tool(it)),
        _SATELLITE,
        *(block for it in SATELLITE_TOOLS for block in _tool(it)),
        _KINDS,
        ", ".join(f"[`{name}`](#{name})" for name in LISTED),
        *(block for name in LISTED for block in _kind(KINDS[name])),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")
