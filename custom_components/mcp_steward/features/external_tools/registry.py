"""The tools of other integrations, kept ready so that no list waits for a source."""

import asyncio
from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
import re
from typing import Any

from homeassistant.core import CoreState, HomeAssistant

from ...helpers.thread_bridge import run_on, yield_periodically
from ...model.caller import Caller, Profile
from ...model.trees import rebuilt
from ...model.values import digest, strings
from ...policy.names import Sort, rewritten
from ...policy.policy import Policy
from ...policy.selection import select
from ...policy.settings import ToolSource, Visibility
from ..base import Tool
from .mentions import Mentions
from .providers import LIST_SECONDS, ProvidedTool, ToolProvider, ToolProviders
from .tool import AGENT_NAME_CHARACTERS, ExternalTool, external_tool, with_prompt

_FRESH_SECONDS = 60
_NAME_CHARACTERS = 64
_WORD = re.compile(r"\w+(?:-\w+)*")


@dataclass(frozen=True, slots=True)
class _ProviderState:
    provider: ToolProvider
    provided_tools: list[ProvidedTool] = field(default_factory=list)
    error: str | None = None


@dataclass(frozen=True, slots=True)
class _Entry:
    source: str
    provided: ProvidedTool
    reading: ExternalTool
    writing: ExternalTool


class ExternalTools:
    """The current list of other integrations' tools. Use it on our loop."""

    def __init__(self, hass: HomeAssistant, policy: Policy) -> None:
        self._hass = hass
        self._policy = policy
        self._providers = ToolProviders(hass)
        self._provider_states: list[_ProviderState] = []
        self._entries: list[_Entry] = []
        self._despite: dict[tuple[Visibility, ...], tuple[Hashable, list[_Entry]]] = {}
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
            # Neither of two rivals keeps the name, or one could inherit a rule made for the other.
            names: dict[str, dict[str, str]] = {it.provider.id: {} for it in states}
            former = {}
            for provider, provided in pairs:
                is_shared = wanted[_name(provider, provided)] > 1
                name, old = (
                    _fitted(provider, provided, most, is_shared=is_shared)
                    for most in (_NAME_CHARACTERS, AGENT_NAME_CHARACTERS)
                )
                names[provider.id][provided.name] = former[old] = name
            await run_on(self._hass.loop, self._async_rename_in_settings(former))
            entries = []
            async for provider, provided in yield_periodically(pairs):
                # A tool that describes itself wrongly must not take the others with it.
                with suppress(AttributeError, TypeError):
                    entries.append(self._entry(provider, provided, names[provider.id]))
            self._provider_states, self._entries, self._despite = states, entries, {}

    async def _async_rename_in_settings(self, names: Mapping[str, str]) -> None:
        """Keep the rules that release 1.0.0 stored under its shorter names in force."""
        store = self._policy.store
        settings = rewritten(
            store.settings,
            lambda place, own: (
                [names.get(it, it) for it in own] if place.sort is Sort.TOOLS else own
            ),
        )
        if settings != store.settings:
            await store.async_put_settings(settings)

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
        self, provider: ToolProvider, provided: ProvidedTool, names: Mapping[str, str]
    ) -> _Entry:
        """Build our entry for one tool.

        `names` has the name under which we offer each tool of the source.
        """
        name, scrub = names[provided.name], self._policy.owner_scope.scrub
        # A name of one plain word is more often just that word.
        known = {key.rpartition("__")[2]: it for key, it in names.items()} | dict(names)
        known = {key: it for key, it in known.items() if re.search(r"[_-]|[a-z][A-Z]", key)}

        def worded(text: str) -> str:
            return _WORD.sub(lambda it: known.get(it[0], it[0]), scrub(text))

        provided = replace(
            provided,
            title=scrub(provided.title),
            description=worded(provided.description),
            prompt=worded(provided.prompt),
            schema=rebuilt(
                provided.schema,
                lambda path, it: (
                    worded(it)
                    if path[-1:] == ("description",) and isinstance(it, str)
                    else scrub(it)
                ),
            ),
        )
        provider = replace(provider, name=scrub(provider.name))
        reading, writing = (
            external_tool(name, provider, provided, writes=it) for it in (False, True)
        )
        return _Entry(provider.id, provided, reading, writing)

    def _setting(self, source: str) -> ToolSource:
        return self._policy.store.settings.tool_sources.get(source, ToolSource())

    def _offered(self, entry: _Entry) -> ExternalTool | None:
        setting = self._setting(entry.source)
        if setting.access == "none":
            return None
        if entry.provided.annotations.read_only or entry.provided.name in setting.read_tools:
            return entry.reading
        return entry.writing if setting.access == "control" else None

    def tools(self, caller: Caller) -> list[Tool]:
        """List what the owner opens to a caller. None keeps to a list of allowed entities."""
        limits = self._policy.limits(caller)
        if caller.guest or any(it.allow or it.exposed_only for it in limits):
            return []
        tools, told = list[Tool](), {""}
        for it in self._despite_hiding(limits) if limits and self._entries else self._entries:
            is_open = caller.profile is Profile.BUILD or not it.provided.for_admins
            if is_open and (tool := self._offered(it)):
                tools.append(tool if it.provided.prompt in told else with_prompt(tool))
                told.add(it.provided.prompt)
        return tools

    def _despite_hiding(self, limits: tuple[Visibility, ...]) -> list[_Entry]:
        """Return the tools of the sources that the owner vouches for, unless they name what is hidden."""
        registries = self._policy.owner_scope.registries
        sources = {it.source for it in self._entries}
        trusted = frozenset(it for it in sources if self._setting(it).despite_hiding)
        key = registries.version, trusted
        if self._despite.get(limits, (None,))[0] != key:
            hidden = set[str]().union(*(select(registries, it.hide) for it in limits))
            mentions = Mentions(registries, hidden)
            entries = [
                it
                for it in self._entries
                if it.source in trusted and not mentions(_own_words(it.provided))
            ]
            self._despite[limits] = key, entries
        return self._despite[limits][1]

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


def _own_words(provided: ProvidedTool) -> str:
    texts = (provided.name, provided.title, provided.description, provided.prompt)
    return "\n".join([*texts, *strings(provided.schema)])


def _fitted(provider: ToolProvider, provided: ProvidedTool, most: int, *, is_shared: bool) -> str:
    name = _name(provider, provided)
    if is_shared or len(name) > most:
        return f"{name[: most - 9]}_{digest([provider.id, provided.name], size=4)}"
    return name


def _name(provider: ToolProvider, provided: ProvidedTool) -> str:
    """Return the name under which we offer a tool.

    It is a valid Python name, for code mode, and never one of ours.
    """
    own = (
        provided.name
        if "__" in provided.name
        else f"{provider.id.removeprefix('api:')}__{provided.name}"
    )
    return "ext_" + re.sub(r"[^a-z0-9_]", "_", own.lower())
