"""Which tools a caller is shown and may use."""

from typing import Any

from ..compat.probes import SwitchedOffError
from ..features.base import Tool
from ..features.catalog import ALWAYS_PINNED, MODULES, TOOLS
from ..features.compact import COMPACT_TOOLS
from ..features.external_tools.registry import ExternalTools
from ..features.satellite import SATELLITE_TOOLS
from ..model.caller import Caller
from ..model.errors import Code, StewardError
from ..model.near import unknown
from ..model.text import Text, known
from ..model.values import encode
from ..policy.store import PolicyStore
from .instructions import instructions

_BY_NAME = {tool.name: tool for tool in (*TOOLS, *SATELLITE_TOOLS, *COMPACT_TOOLS)}
_MOST_EXTERNAL = 40
_EXTERNAL_BYTES = 24 * 1024


class ToolRegistry:
    """Chooses the tools for each caller, from the current settings."""

    def __init__(self, store: PolicyStore, external_tools: ExternalTools) -> None:
        self._store = store
        self._external_tools = external_tools

    @property
    def instructions(self) -> str:
        """What a model is told before its first call."""
        return instructions(self._store.settings)

    def _refusal(self, caller: Caller, tool: Tool) -> str | None:
        # An owner who has stopped the assistants must still be able to undo what they did.
        return None if caller.in_panel else self._assistants_refusal(caller, tool)

    def _assistants_refusal(self, caller: Caller, tool: Tool) -> str | None:  # noqa: PLR0911
        settings = self._store.settings
        if tool.name in settings.voiceless_tools and caller.id.startswith(("user:", "device:")):
            return f"The owner does not offer {tool.name} to conversation agents."
        if tool.name in settings.disabled_tools:
            return f"The owner has turned {tool.name} off."
        if tool.writes and settings.read_only:
            return "The owner has made the server read-only."
        if not caller.profile.includes(tool.profile):
            return f"{tool.name} needs the {tool.profile} profile; you have {caller.profile}."
        if tool.needs_cameras and not caller.cameras:
            return f"{tool.name} is only for an MCP client whose cameras the owner has turned on."
        if caller.guest and not tool.for_guests:
            return f"{tool.name} is for administrators."
        if not tool.is_offered(caller):
            return f"{tool.name} is only for a conversation agent, with a satellite that can do it."
        if tool.runs_code and not caller.code:
            return "Code mode is off until the owner turns it on for a client, and within code."
        return None

    def usable(self, caller: Caller) -> list[Tool]:
        """List the tools that the caller may use, directly or through compact mode."""
        tools = (*TOOLS, *SATELLITE_TOOLS, *self._external_tools.tools(caller))
        return [tool for tool in tools if not self._refusal(caller, tool)]

    def listed(self, caller: Caller) -> list[Tool]:
        """List the tools that the caller is shown."""
        tools = self.usable(caller)
        pinned = (
            *ALWAYS_PINNED,
            *(it.name for it in SATELLITE_TOOLS),
            *self._store.settings.pinned_tools,
        )
        wanted = [it for it in tools if it.name in pinned] if caller.compact else tools
        external = [it for it in wanted if it.name not in _BY_NAME]
        shown = [it for it in wanted if it.name in _BY_NAME] + _with_room(external, pinned)
        rest = {it.writes for it in tools if it not in shown}
        return shown + [
            it
            for it in COMPACT_TOOLS
            if (it.writes in rest if it.forwards else rest) and not self._refusal(caller, it)
        ]

    def find(self, caller: Caller, name: str, arguments: Any = None) -> Tool:
        """Return a tool for a call, or say why not."""
        tool = _BY_NAME.get(name) or next(
            (it for it in self._external_tools.tools(caller) if it.name == name), None
        )
        if tool is None and name in MODULES:
            raise SwitchedOffError(f"the tool {name}")
        if tool is None:
            raise unknown("tool", name, (it.name for it in self.listed(caller)))
        tool = tool.for_arguments(arguments)
        if refusal := self._refusal(caller, tool):
            raise StewardError(Code.DENIED, refusal, for_owner=self._for_owner(caller, tool))
        return tool

    def _for_owner(self, caller: Caller, tool: Tool) -> Text | None:
        """Tell the owner which setting caused a refusal, if it is one of the usual ones."""
        settings, title = self._store.settings, known(f"tool.{tool.name}", tool.title)
        if tool.name in settings.disabled_tools:
            return Text("error.tool_off", tool=title)
        if tool.writes and settings.read_only:
            return Text("error.all_read_only")
        if not caller.profile.includes(tool.profile):
            return Text("error.profile", client=caller.name, tool=title)
        return None


def _with_room(tools: list[Tool], pinned: tuple[str, ...]) -> list[Tool]:
    """Choose the external tools that a list has room for. The compact tools reach the others."""
    chosen, room = [], _EXTERNAL_BYTES
    for tool in sorted(tools, key=lambda it: it.name not in pinned)[:_MOST_EXTERNAL]:
        if (size := len(encode(tool.listing()))) <= room:
            chosen.append(tool)
            room -= size
    return chosen
