"""Simulations for the panel: the scenarios on the Health page, and the line on an approval card."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from homeassistant.util import dt as dt_util

from ..changes.journal import Change
from ..changes.wording.names import Names
from ..changes.wording.stored import stored_text
from ..compat.recorder import has_recorder
from ..features.base import Call, ToolContext
from ..features.simulation.edited import Edited
from ..features.simulation.last_week import last_week
from ..features.simulation.simulator import Simulator
from ..helpers.json_store import SCENARIO_LOCKS, SCENARIOS
from ..index.feed import BEHAVIOR, LAYOUT
from ..kinds.base import Edit, Review, Workspace
from ..kinds.scenario import span_of
from ..model.caller import Caller, Profile
from ..model.errors import Code, StewardError
from ..model.plan import Status
from ..model.text import Text
from .tool_registry import ToolRegistry

_OWNER = Caller(id="panel:", name="Home Assistant", profile=Profile.READ)
_DIFFERENCE = "difference"
# Planning a dialog's step again would move the dialog on.
_NOT_PLANNED_AGAIN = ("ha_run_flow",)


class _Noting(Simulator):
    """Only notes the edits of a plan that will not run."""

    staged: tuple[Workspace, Sequence[Edit]] | None = None

    async def review(self, workspace: Workspace, edits: Sequence[Edit]) -> Review:
        self.staged = workspace, edits
        return Review()


class Trials:
    """Simulates the whole home, hidden entities included, since only the owner sees the results."""

    def __init__(self, context: ToolContext, tool_registry: ToolRegistry) -> None:
        self._context, self._tool_registry = context, tool_registry
        self._scope = context.policy.owner_scope
        self._hass = self._scope.registries.hass
        self._results: dict[str, tuple[Any, object, dict[str, Any]]] = {}
        """By scenario: the config that ran, the version of the home, and the result."""
        self._working: dict[str, asyncio.Task[None]] = {}
        self._turn = asyncio.Lock()
        self._locking = asyncio.Lock()

    async def _call(self) -> Call:
        scope = await self._context.policy.scope(_OWNER)
        return Call(context=self._context, caller=_OWNER, scope=scope, arguments={})

    async def _version(self) -> object:
        await self._scope.registries.refresh()
        await self._context.behaviors.load()
        feed = self._scope.registries.feed
        return feed.version(BEHAVIOR, LAYOUT), self._context.engine.edits_begun

    async def scenarios(self) -> list[dict[str, Any]]:
        """List the scenarios, each with its last result."""
        configs, locked = await SCENARIOS.read(self._hass), await SCENARIO_LOCKS.read(self._hass)
        self._results = {key: it for key, it in self._results.items() if it[0] == configs.get(key)}
        version, rows = await self._version(), []
        for key, config in configs.items():
            _, ran_on, result = self._results.get(key, (None, version, None))
            span = span_of(config)
            rows.append(
                {"id": key, "name": self._scope.scrub(config["name"])}
                | {"start": span.start, "end": span.end, "locked": key in locked}
                | {"stale": ran_on != version, "result": result}
            )
        return rows

    async def _row(self, scenario_id: str) -> dict[str, Any]:
        if row := next((it for it in await self.scenarios() if it["id"] == scenario_id), None):
            return row
        raise StewardError(Code.NOT_FOUND, Text("error.no_scenario"))

    async def run(self, scenario_id: str) -> dict[str, Any]:
        """Run a scenario, and return its row."""
        async with self._turn:
            version = await self._version()
            result = await Simulator(await self._call()).result(scenario_id)
        shown = result.for_owner(Names(self._scope.registries)) | {"at": dt_util.utcnow()}
        self._results[scenario_id] = result.scenario.config, version, shown
        return await self._row(scenario_id)

    async def lock(self, scenario_id: str, *, locked: bool) -> dict[str, Any]:
        """Lock or unlock a scenario, and return its row."""
        async with self._locking:
            await self._row(scenario_id)
            await SCENARIO_LOCKS.put(self._hass, scenario_id, locked)
        return await self._row(scenario_id)

    def is_simulating(self, change: Change, when_done: Callable[[], None]) -> bool:
        """Begin to try a waiting edit on last week, unless that is done, and tell whether it goes on."""
        is_wanted = change.status is Status.PENDING and change.is_edit
        if not is_wanted or _DIFFERENCE in change.story or change.tool in _NOT_PLANNED_AGAIN:
            return False
        if change.id not in self._working and has_recorder(self._hass):
            task = self._working[change.id] = asyncio.create_task(self._note_difference(change))
            task.add_done_callback(lambda _: self._working.pop(change.id))
            task.add_done_callback(lambda _: when_done())
        return change.id in self._working

    async def _note_difference(self, change: Change) -> None:
        line = None
        try:
            async with self._turn:
                line = await self._difference(change) if change.arguments else None
        except Exception as err:  # noqa: BLE001
            # The card is of use without it, and a decision tells of whatever is wrong.
            self._context.policy.explain(err, self._scope)
        for waiting in self._context.engine.approvals.waiting():
            if waiting.id == change.id:
                waiting.story[_DIFFERENCE] = stored_text(self._scope, line)
                self._context.engine.journal.amend(waiting)

    async def _difference(self, change: Change) -> str | None:
        """Plan the request again as its caller, and simulate its edits as the owner."""
        owner, caller = await self._call(), change.caller
        noting = _Noting(owner)
        call = Call(
            context=replace(self._context, simulator=lambda _: noting),
            caller=caller,
            scope=await self._context.policy.scope(caller),
            arguments=change.arguments or {},
        )
        await self._tool_registry.find(caller, change.tool).run(call)
        if noting.staged is None:
            return None
        edited = await Edited.of(owner, *noting.staged)
        return await last_week(owner, edited) if edited.simulated else None
