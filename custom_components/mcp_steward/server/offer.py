"""Which tools a caller is shown and may use."""

from ..model.caller import Caller
from ..model.errors import Code, StewardError
from ..model.near import unknown
from ..policy.store import PolicyStore
from ..tools import ALWAYS_PINNED, COMPACT_TOOLS, TOOLS
from ..tools.base import Tool
from .instructions import instructions

_BY_NAME = {tool.name: tool for tool in (*TOOLS, *COMPACT_TOOLS)}


class Offer:
    """Follows the settings as they change."""

    def __init__(self, store: PolicyStore) -> None:
        self._store = store

    @property
    def instructions(self) -> str:
        """What a model is told before its first call."""
        return instructions(self._store.settings)

    def _refusal(self, caller: Caller, tool: Tool) -> str | None:
        settings = self._store.settings
        # An owner who has stopped the assistants must still be able to undo what they did.
        if caller.id.startswith("panel:"):
            return None
        if tool.name in settings.voiceless_tools and caller.id.startswith(("user:", "device:")):
            return f"The owner does not offer {tool.name} to conversation agents."
        if tool.name in settings.disabled_tools:
            return f"The owner has turned {tool.name} off."
        if tool.writes and settings.read_only:
            return "The owner has made the server read-only."
        if not caller.profile.includes(tool.profile):
            return f"{tool.name} needs the {tool.profile} profile; you have {caller.profile}."
        if caller.guest and not tool.for_guests:
            return f"{tool.name} is for administrators."
        return None

    def usable(self, caller: Caller) -> list[Tool]:
        """List the tools that the caller may use, directly or through compact mode."""
        return [tool for tool in TOOLS if not self._refusal(caller, tool)]

    def listed(self, caller: Caller) -> list[Tool]:
        """List the tools that the caller is shown."""
        tools = self.usable(caller)
        if not caller.compact:
            return tools
        pinned = (*ALWAYS_PINNED, *self._store.settings.pinned_tools)
        return [it for it in tools if it.name in pinned] + [
            it for it in COMPACT_TOOLS if not self._refusal(caller, it)
        ]

    def find(self, caller: Caller, name: str) -> Tool:
        """Return a tool for a call, or say why not."""
        if (tool := _BY_NAME.get(name)) is None:
            raise unknown("tool", name, (it.name for it in self.listed(caller)))
        if refusal := self._refusal(caller, tool):
            raise StewardError(Code.DENIED, refusal)
        return tool
