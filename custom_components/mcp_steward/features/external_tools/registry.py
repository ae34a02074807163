"""The tools of other integrations, kept ready so that no list waits for a source."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
import re
from typing import Any

from homeassistant.core import CoreState, HomeAssistant

from ...helpers.thread_bridge import run_on, yield_periodically
from ...model.caller import Caller, Profile
from ...model.trees import rebuilt
from ...model.values import digest
from ...policy.policy import Policy
from ...policy.settings import ToolSource
from ..base import Tool
from .providers import LIST_SECONDS, ProvidedTool, ToolProvider, ToolProviders
from .tool import external_tool

_FRESH_SECONDS = 60
_NAME_CHARACTERS = 41
"""With the prefix that Home Assistant gives a merged API, the 64 that providers allow."""


@dataclass(frozen=True, slots=True)
class _ProviderState:
    provider: ToolProvider
    provided_tools: list[ProvidedTool] = field(default_factory=list)
    error: str | None = None


@dataclass(frozen=True, slots=True)
class _Entry:
    source: str
    provided: ProvidedTool
    reading: Tool
    writing: Tool


class ExternalTools:
    """Use it on our loop."""

    def __init__(self, hass: HomeAssistant, policy: Policy) -> None:
        self._hass = hass
        self._policy = policy
        self._providers = ToolProviders(hass)
        self._provider_states: list[_ProviderState] = []
        self._entries: list[_Entry] = []
        self._turn = asyncio.Lock()

    async def keep_up(self) -> float | None:
        """Ask the sources, and return when to ask again: none announces a change to its tools."""
        if self._hass.state is not CoreState.running:
            return None
        await self.refresh()
        return _FRESH_SECONDS

    async def refresh(self) -> None:
        """Ask all sources at once."""
        async with self._turn:
            providers = await run_on(self._hass.loop, self._providers.async_find())
            states = await asyncio.gather(*map(self._read_provider, providers))
            pairs = [(it.provider, provided) for it in states for provided in it.provided_tools]
            wanted = Counter(_name(*pair) for pair in pairs)
            entries = []
            async for provider, provided in yield_periodically(pairs):
                # A tool that describes itself wrongly must not take the others with it.
                with suppress(AttributeError, TypeError):
                    entries.append(self._entry(provider, provided, wanted))
            self._provider_states, self._entries = states, entries

    async def _read_provider(self, provider: ToolProvider) -> _ProviderState:
        try:
            return _ProviderState(
                provider, await run_on(self._hass.loop, provider.async_provided_tools())
            )
        except TimeoutError:
            return _ProviderState(provider, error=f"No answer in {LIST_SECONDS} s.")
        except Exception as err:  # noqa: BLE001
            return _ProviderState(provider, error=f"{type(err).__name__}: {err}"[:300])

    def _entry(
        self, provider: ToolProvider, provided: ProvidedTool, wanted: Counter[str]
    ) -> _Entry:
        name = _name(provider, provided)
        # Neither of two rivals keeps the name, or one could inherit a rule made for the other.
        if wanted[name] > 1 or len(name) > _NAME_CHARACTERS:
            name = f"{name[: _NAME_CHARACTERS - 9]}_{digest([provider.id, provided.name], size=4)}"
        scrub = self._policy.owner_scope.scrub
        provided = replace(
            provided,
            title=scrub(provided.title),
            description=scrub(provided.description),
            schema=rebuilt(provided.schema, lambda _, it: scrub(it)),
        )
        provider = replace(provider, name=scrub(provider.name))
        reading, writing = (
            external_tool(name, provider, provided, writes=it) for it in (False, True)
        )
        return _Entry(provider.id, provided, reading, writing)

    def _setting(self, source: str) -> ToolSource:
        return self._policy.store.settings.tool_sources.get(source, ToolSource())

    def _offered(self, entry: _Entry) -> Tool | None:
        setting = self._setting(entry.source)
        if setting.access == "none":
            return None
        if entry.provided.annotations.read_only or entry.provided.name in setting.read_tools:
            return entry.reading
        return entry.writing if setting.access == "control" else None

    def tools(self, caller: Caller) -> list[Tool]:
        """List what the owner opens to a caller. Such a tool cannot keep an entity hidden."""
        store = self._policy.store
        client = store.clients.get(caller.id)
        if caller.guest or store.settings.visibility.hides or (client and client.visibility.hides):
            return []
        return [
            tool
            for it in self._entries
            if (caller.profile is Profile.BUILD or not it.provided.for_admins)
            and (tool := self._offered(it))
        ]

    def describe(self) -> list[dict[str, Any]]:
        """List every source with all its tools, for the owner."""
        scrub = self._policy.owner_scope.scrub
        return [
            {
                "id": (source := state.provider.id),
                "name": scrub(state.provider.name),
                "access": self._setting(source).access,
                "error": scrub(state.error),
                "tools": [self._describe(it) for it in self._entries if it.source == source],
            }
            for state in self._provider_states
        ]

    def _describe(self, entry: _Entry) -> dict[str, Any]:
        tool = self._offered(entry)
        return {
            "name": entry.provided.name,
            "offered_as": entry.reading.name,
            "title": entry.reading.title,
            "description": entry.provided.description[:1000],
            "read_only": entry.provided.annotations.read_only,
            "offered": tool.profile if tool else None,
        }


def _name(provider: ToolProvider, provided: ProvidedTool) -> str:
    """A Python name too, for code mode, and never one of ours."""
    own = (
        provided.name
        if "__" in provided.name
        else f"{provider.id.removeprefix('api:')}__{provided.name}"
    )
    return "ext_" + re.sub(r"[^a-z0-9_]", "_", own.lower())
