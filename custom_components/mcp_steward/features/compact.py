"""The three tools through which compact mode reaches all the others."""

from functools import partial
from typing import Any

from ..model import limits
from ..model.arguments import Arg
from ..model.caller import Profile
from ..model.errors import Code, StewardError
from ..model.near import unknown, words
from ..model.replies import Clean, Forward
from ..model.values import drop_empty
from .base import Call, Tool

_SHOWN = 3
_NAMED = 80


async def _search(call: Call) -> Clean:
    tools = call.context.usable(call.caller)
    wanted = {word.removesuffix("s") for word in words(call.arguments.get("query", ""))} - {
        "ha",
        "a",
        "the",
    }

    def score(tool: Tool) -> int:
        name, text = f"{tool.name} {tool.title}".lower(), tool.description.lower()
        return sum(3 * (word in name) + (word in text) for word in wanted)

    best = sorted(filter(score, tools), key=score, reverse=True)[:_SHOWN]
    others = [tool for tool in tools if tool not in best]
    return Clean(
        {
            "tools": [_entry(tool) for tool in best],
            "others": {tool.name: tool.title for tool in others[:_NAMED]},
            **drop_empty(more_to_search=len(others[_NAMED:]) or None),
        }
    )


def _entry(tool: Tool) -> dict[str, Any]:
    return {
        "name": tool.name,
        "description": tool.description,
        "arguments": tool.schema.json_schema(),
        "call_with": _CALLERS[tool.writes],
    }


async def _forward(call: Call, *, writes: bool) -> Forward:
    tools = {tool.name: tool for tool in call.context.usable(call.caller)}
    name = call.arguments["name"].lower()
    if name not in tools:
        raise unknown("tool", name, tools)
    if tools[name].writes != writes:
        raise StewardError(Code.INVALID, f"Call {name} through {_CALLERS[tools[name].writes]}.")
    return Forward(name, call.arguments.get("arguments", {}))


_CALLERS = {False: "ha_call_read_tool", True: "ha_call_write_tool"}
_ARGUMENTS = {
    "name": Arg("string", required=True, aliases=("tool", "tool_name")),
    "arguments": Arg("object", aliases=("args", "parameters"), max_size=limits.CONFIG_BYTES),
}
COMPACT_TOOLS = (
    Tool(
        name="ha_search_tools",
        title="Find more tools",
        description=(
            "Find tools for other jobs, such as history, templates or an overview, "
            "with their arguments."
        ),
        arguments={"query": Arg("string")},
        run=_search,
    ),
    Tool(
        name=_CALLERS[False],
        title="Call a read tool",
        description="Call a read tool found with ha_search_tools.",
        arguments=_ARGUMENTS,
        run=partial(_forward, writes=False),
        forwards=True,
        unlogged=("arguments",),
    ),
    Tool(
        name=_CALLERS[True],
        title="Call a write tool",
        description="Call a write tool found with ha_search_tools.",
        arguments=_ARGUMENTS,
        run=partial(_forward, writes=True),
        profile=Profile.CONTROL,
        idempotent=False,
        open_world=True,
        forwards=True,
        unlogged=("arguments",),
    ),
)
