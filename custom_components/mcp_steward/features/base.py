"""`Tool`, which defines a tool, and `Call`, which a tool receives when it runs."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..changes.edits.effects import PlannerDeps
from ..changes.edits.planner import Planner
from ..changes.engine import Engine
from ..changes.timeline import CallersScheduledCalls
from ..config_files import Sources
from ..kinds.base import Simulating, Workspace
from ..model.arguments import Arg
from ..model.caller import Caller, Profile
from ..model.replies import Reply
from ..policy.scope import CallerScope
from ..sandbox.interpreter import Interpreter
from .coercion import coerce
from .history.redactor import HistoryRedactor
from .names import Names, area_of
from .search.index import SearchIndex

type Progress = Callable[[float, float | None, str | None], Awaitable[None]]

PROGRESS: ContextVar[Progress | None] = ContextVar("progress", default=None)
"""Set by an endpoint that can tell its client how far the current call is."""

WRITE_ARGUMENTS = {
    "dry_run": Arg("boolean", "Check and preview only"),
    "reason": Arg("string", "Why, for the owner", max_size=4000),
}


@dataclass(frozen=True, kw_only=True, slots=True)
class ToolContext(PlannerDeps):
    """The long-lived parts that tools work with."""

    sources: Sources
    search_index: SearchIndex
    engine: Engine
    interpreter: Interpreter
    simulator: Callable[[Call], Simulating] | None
    """None if simulation is switched off."""
    usable: Callable[[Caller], list[Tool]]
    call: Callable[[Caller, str, Any, Mapping[str, Any]], Awaitable[Reply]]
    """The pipeline, for a tool that calls others."""
    screenshot_turn: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass(frozen=True, kw_only=True, slots=True)
class Call:
    """One call, with its arguments coerced and checked."""

    context: ToolContext
    caller: Caller
    scope: CallerScope
    arguments: Mapping[str, Any]
    offset: int = 0

    @property
    def names(self) -> Names:
        """Resolves names as this caller may."""
        here = area_of(self.scope.registries, self.caller.device_id)
        return Names(self.context.search_index, self.scope, self.context.policy.guards, here)

    def workspace(self) -> Workspace:
        """Return a new workspace, through which objects are read."""
        workspace = Workspace(self.scope.registries, self.context.sources)
        workspace.hidden, workspace.scrub = self.scope.hidden, self.scope.scrub
        workspace.openings = self.context.policy.openings
        workspace.scheduled_calls = CallersScheduledCalls(
            self.context.engine.scheduler, self.caller, self.scope
        )
        workspace.simulator = self.context.simulator(self) if self.context.simulator else None
        return workspace

    def redactor(self) -> HistoryRedactor:
        """Return a new redactor for recorded data."""
        return HistoryRedactor(self.scope, self.context.behaviors)

    def planner(self) -> Planner:
        """Return a new planner for a change of configuration."""
        return Planner(self.context, self.workspace(), self.scope)

    async def progress(self, done: float, total: float | None, message: str) -> None:
        """Say how far the call is, if the client asked and the route can stream. `done` must grow."""
        if report := PROGRESS.get():
            await report(done, total, self.scope.scrub(message))

    @property
    def window(self) -> slice:
        """The part of a list that the cursor and the limit ask for."""
        return slice(self.offset, self.offset + self.arguments["limit"])


def always(_: Mapping[str, Any]) -> bool:
    """Return True, for a tool whose calls are queued whatever their arguments."""
    return True


@dataclass(frozen=True, kw_only=True, eq=False)
class Tool:
    """The definition of a tool, for both MCP and the LLM API. A tool that writes returns a `Plan`."""

    name: str
    title: str
    description: str
    arguments: Mapping[str, Arg]
    run: Callable[[Call], Awaitable[Any]]
    profile: Profile = Profile.READ
    idempotent: bool = True
    open_world: bool = False
    for_guests: bool = True
    needs_cameras: bool = False
    needs_edit_lock: Callable[[Mapping[str, Any]], bool] = lambda _: False
    forwards: bool = False
    """Whether it passes calls on to other tools.

    It then has no plan of its own, and those calls are judged.
    """
    runs_code: bool = False
    has_chart: bool = False
    """Whether it may answer with a chart for the MCP Apps view."""
    waits: bool = False
    """It may sit idle for long, while all the new objects are Home Assistant's own."""
    expensive: Callable[[Mapping[str, Any]], bool] | None = None
    """Which of its calls are queued. By default, those of a read tool that does its own work."""
    is_offered: Callable[[Caller], bool] = lambda _: True
    """Whether the caller's surroundings have what it works with, such as a device with timers."""
    reads: tuple[Callable[[Mapping[str, Any]], bool], Callable[[Call], Awaitable[Any]]] | None = (
        None
    )
    """For a write tool: how to tell a call that only reads, by its raw arguments, and answer it."""
    refine: Callable[[dict[str, Any]], dict[str, Any]] = lambda arguments: arguments
    """Coerces arguments whose shape depends on the others. What it refuses is not logged."""
    unlogged: tuple[str, ...] = ()
    """Arguments that the call log leaves out, because only another tool can check them."""

    short_name: str = ""
    """For conversation agents, if `name` is too long for them."""
    guidance: str = ""
    """What `ha_describe` adds to its description."""

    def for_arguments(self, arguments: Any) -> Tool:
        """Return the tool as a read tool, if this call of it only reads."""
        if self.reads and isinstance(arguments, Mapping) and self.reads[0](arguments):
            arguments = {**self.arguments, **WRITE_ARGUMENTS}
            return replace(self, arguments=arguments, run=self.reads[1], profile=Profile.READ)
        return self

    def is_queued(self, arguments: Mapping[str, Any]) -> bool:
        """Tell whether only a few such calls may run at once."""
        if self.expensive:
            return self.expensive(arguments)
        return not (self.writes or self.waits or self.forwards)

    @property
    def writes(self) -> bool:
        """Whether it can change anything."""
        return self.profile is not Profile.READ

    @cached_property
    def schema(self) -> Arg:
        """Its own arguments, and those that all tools of its sort take."""
        common = (
            WRITE_ARGUMENTS
            if self.writes
            else {"cursor": Arg("string", listed=bool(self.arguments))}
        )
        return Arg("object", fields={**self.arguments, **({} if self.forwards else common)})

    def accept(self, arguments: Any) -> dict[str, Any]:
        """Return a call's arguments in their declared types, or raise with every fault."""
        return self.refine(coerce(self.schema, arguments))

    def listing(self) -> dict[str, Any]:
        """Return its entry in an MCP tool list."""
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.schema.json_schema(),
            "annotations": {
                "readOnlyHint": not self.writes,
                "destructiveHint": self.writes,
                "idempotentHint": self.idempotent,
                "openWorldHint": self.open_world,
            },
        }
