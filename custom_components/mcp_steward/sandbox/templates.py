"""The template sandbox, which sends the child process one request at a time and answers its questions."""

import asyncio
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from homeassistant.core import HomeAssistant

from ..compat import lookups
from ..compat.probes import Feature, require
from ..model import limits
from ..model.errors import Code, StewardError
from .feed import Feed
from .process import IDLE_SECONDS, Child, outcome
from .simulations import Simulations
from .tables import TABLES, CallerScope, settings, show_state
from .wire import portable

# The child times the evaluation itself. This also covers its boot and the copying of the home.
_PATIENCE_SECONDS = 120
_REPLICAS = 3
_MEMORY = 384 * 1024 * 1024
_MEMORY_PER_ENTITY = 12 * 1024


@dataclass(frozen=True, kw_only=True)
class Rendered:
    """The outcome of a template or a condition."""

    result: Any
    warnings: list[str]
    details: list[dict[str, Any]] = field(default_factory=list)
    """For a condition, each part that was checked: its path, result and the values compared."""


@dataclass
class _Replica:
    """The child's copy of the home, as one caller sees it."""

    number: int
    feeds: dict[str, Feed] = field(
        default_factory=lambda: {name: Feed(table) for name, table in TABLES.items()}
    )


class Sandbox:
    """Owns the child process, which starts on first use and ends when idle."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._turn = asyncio.Lock()
        self._child: Child | None = None
        self._replicas: dict[Hashable, _Replica] = {}
        self._idle: asyncio.Task[None] | None = None
        self._closed = False
        self.simulations = Simulations(hass, self._memory)

    async def render(
        self, scope: CallerScope, template: str, variables: Mapping[str, Any]
    ) -> Rendered:
        """Render a template."""
        return Rendered(**await self._call(scope, "render", template, variables))

    async def check(
        self, scope: CallerScope, condition: Any, variables: Mapping[str, Any]
    ) -> Rendered:
        """Evaluate a condition: a mapping, a template, or a list that must all hold."""
        return Rendered(**await self._call(scope, "check", condition, variables))

    async def vet(self, templates: Sequence[str]) -> list[str | None]:
        """Return each template's syntax error, or None; refuse any that is costly to compile."""
        if not templates:
            return []
        errors: list[str | None] = await self._call(None, "vet", list(templates))
        return errors

    async def close(self) -> None:
        """End the child for good, interrupting a call that is under way."""
        self._closed = True
        await self.simulations.close()
        if self._child:
            self._child.kill()
        async with self._turn:
            if self._idle:
                self._idle.cancel()
            await self._stop()

    async def _call(self, scope: CallerScope | None, operation: str, *arguments: Any) -> Any:
        request = {"operation": operation, "arguments": arguments}
        async with self._turn:
            if self._idle:
                self._idle.cancel()
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    reply = await self._converse(await self._start(), scope, request)
            except BaseException as err:
                # A conversation that broke off cannot be taken up again.
                await self._stop()
                if isinstance(err, TimeoutError):
                    raise StewardError(Code.LIMIT, "The sandbox did not answer in time.") from err
                raise
            self._idle = asyncio.create_task(self._stop_when_idle())
        return outcome(reply)

    def _memory(self) -> int:
        return _MEMORY + lookups.entity_count(self._hass) * _MEMORY_PER_ENTITY

    async def _start(self) -> Child:
        require(Feature.TEMPLATES)
        if self._child and not self._child.alive:
            await self._stop()
        if not self._child and not self._closed:
            self._child = await Child.start(self._memory())
        if not self._child or self._closed:
            raise StewardError(Code.UNAVAILABLE, "The sandbox is closed.")
        return self._child

    async def _converse(
        self, child: Child, scope: CallerScope | None, request: dict[str, Any]
    ) -> dict[str, Any]:
        request["seconds"] = limits.TEMPLATE_SECONDS
        if scope is None:
            await child.send_request(request)
            return await child.receive()
        key = scope.key
        fresh = key not in self._replicas
        replica = self._replicas.pop(key, None) or self._new_replica()
        await child.send_request(
            request | {"view": (replica.number, fresh, await settings(self._hass, scope))}
        )
        while not (message := await child.receive()).keys().isdisjoint({"table", "state"}):
            if "table" in message:
                await replica.feeds[message["table"]].send(child, self._hass, scope)
            else:
                state = self._hass.states.get(message["state"])
                row = state and show_state(scope, state.entity_id, state)
                await child.send(portable(row, scope.scrub))
        # If the rules changed meanwhile, the copy belongs to neither key.
        if scope.key == key:
            self._replicas[key] = replica
        return message

    def _new_replica(self) -> _Replica:
        if len(self._replicas) == _REPLICAS:
            del self._replicas[next(iter(self._replicas))]
        return _Replica(min(set(range(_REPLICAS)) - {it.number for it in self._replicas.values()}))

    async def _stop_when_idle(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        async with self._turn:
            await self._stop()

    async def _stop(self) -> None:
        child, self._child = self._child, None
        self._replicas.clear()
        if child:
            await child.stop()
