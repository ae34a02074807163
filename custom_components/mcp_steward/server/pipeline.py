"""The pipeline that every tool call passes through, whichever endpoint it came from."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
import time
from typing import Any

from ..changes.call_log import CallLog
from ..changes.engine import Job
from ..features.base import Call, Tool, ToolContext
from ..helpers.queues import queue
from ..helpers.thread_bridge import compute, run_on
from ..model import limits
from ..model.caller import Caller
from ..model.deadline import in_time
from ..model.errors import Code, StewardError
from ..model.plan import Plan
from ..model.replies import Charted, Forward, Picture, Reply
from ..model.request import Request
from ..policy.callers import async_identify_again
from ..policy.policy import Policy
from ..policy.scope import CallerScope
from .paging import Cursor, read_reply, whole_reply
from .tool_registry import ToolRegistry

_TOO_MANY = f"A client has at most {limits.CALLS_IN_FLIGHT} calls at once. Try again in a moment."
_TOO_SLOW = "Ask for less. A change that had begun goes on, and ha_get_changes lists it."


class Pipeline:
    """Checks a call's arguments, queues and runs it, then redacts, caps and logs the reply."""

    def __init__(
        self, context: ToolContext, policy: Policy, tool_registry: ToolRegistry, log: CallLog
    ) -> None:
        self._context = context
        self._policy = policy
        self._tool_registry = tool_registry
        self._log = log
        self._in_flight = Counter[str]()

    async def call(
        self,
        caller: Caller,
        name: str,
        arguments: Any,
        imposed: Mapping[str, Any] | None = None,
        *,
        shows_charts: bool = False,
    ) -> Reply:
        """Run a tool call and return its reply, which may be an error.

        A write cannot override the arguments that are `imposed`.
        """
        started = time.perf_counter()
        logged = Request(caller, name, {})
        scope = self._policy.owner_scope
        self._in_flight[caller.id] += 1
        try:
            if self._in_flight[caller.id] > limits.CALLS_IN_FLIGHT:
                raise StewardError(Code.LIMIT, _TOO_MANY)  # noqa: TRY301
            async with in_time(_TOO_SLOW):
                scope = await self._policy.scope(caller)
                answer: str | Reply | Forward = Forward(name, arguments)
                while isinstance(answer, Forward):
                    tool = self._tool_registry.find(caller, answer.tool, answer.arguments)
                    async with queue(compute, caller.id):
                        accepted = await compute(tool.accept, answer.arguments)
                    if imposed and tool.writes:
                        accepted |= imposed
                    request = Request(caller, tool.name, accepted)
                    kept = {key: it for key, it in accepted.items() if key not in tool.unlogged}
                    logged = replace(request, arguments=kept)
                    # A client shows the view for the tool that it called, not for one behind it.
                    charted = shows_charts and tool.name == name
                    answer = await self._run_in_turn(tool, request, scope, charted=charted)
            reply, outcome = answer if isinstance(answer, Reply) else Reply(answer), "ok"
        except Exception as err:  # noqa: BLE001
            body = self._policy.explain(err, replace(scope, said=repr([name, arguments]).lower()))
            reply, outcome = Reply(whole_reply(body), is_error=True), body["code"]
        except asyncio.CancelledError:
            self._log.add(logged, "cancelled", time.perf_counter() - started, 0)
            raise
        finally:
            self._in_flight[caller.id] -= 1
        self._log.add(logged, outcome, time.perf_counter() - started, len(reply.text))
        return reply

    async def _run_in_turn(
        self, tool: Tool, request: Request, scope: CallerScope, *, charted: bool
    ) -> str | Reply | Forward:
        if not tool.is_queued(request.arguments):
            return await self._run(tool, request, scope, charted=charted)
        # A client's own queue is the narrower one, so it never takes every place at a tool.
        async with (
            queue(tool.name, request.caller.id, at_once=limits.QUEUED_PER_CLIENT),
            queue(tool.name, at_once=limits.QUEUED_PER_TOOL),
        ):
            while True:
                # The owner may have hidden something during the wait.
                renames = self._policy.store.renames
                scope = await self._policy.scope(request.caller)
                answer = await self._run(tool, request, scope, charted=charted)
                # A read may have met a hidden entity under an id that its scope does not know.
                if tool.writes or not scope.hidden or renames == self._policy.store.renames:
                    return answer

    async def _run(
        self, tool: Tool, request: Request, scope: CallerScope, *, charted: bool
    ) -> str | Reply | Forward:
        if tool.writes and not tool.forwards:
            return whole_reply(
                scope.scrub(await self._context.engine.submit(self._job(tool, request, scope)))
            )
        self._policy.check_read(request)
        cursor = Cursor.parse(request.arguments.get("cursor"))
        call = Call(
            context=self._context,
            caller=request.caller,
            scope=scope,
            arguments=request.arguments,
            offset=cursor.items,
        )
        answer = await tool.run(call)
        if isinstance(answer, Forward):
            return answer
        if tool.writes:
            return whole_reply(scope.scrub(answer))
        return await _read_out(answer, cursor, scope, charted=charted)

    def _job(self, tool: Tool, request: Request, scope: CallerScope) -> Job:
        needs_edit_lock = tool.needs_edit_lock(request.arguments)

        async def plan() -> Plan:
            # The wait for its turn may have been long enough for the home to change.
            current = await self._policy.scope(request.caller) if needs_edit_lock else scope
            made: Plan = await tool.run(
                Call(
                    context=self._context,
                    caller=request.caller,
                    scope=current,
                    arguments=request.arguments,
                )
            )
            return made

        return Job(request, scope, plan, needs_edit_lock)

    async def prepare_again(self, request: Request) -> Job:
        """Make the job for an approved request, with the rights that its caller has now."""
        hass = self._context.behaviors.registries.hass
        caller = await run_on(
            hass.loop, async_identify_again(hass, self._policy.store, request.caller)
        )
        tool = self._tool_registry.find(caller, request.tool)
        return self._job(tool, replace(request, caller=caller), await self._policy.scope(caller))


async def _read_out(
    answer: Any, cursor: Cursor, scope: CallerScope, *, charted: bool
) -> str | Reply:
    """Redact a read tool's answer, and all that travels beside its text."""
    if isinstance(answer, Picture):
        return Reply(whole_reply(scope.scrub(answer.about)), image=answer.jpeg)
    if not isinstance(answer, Charted):
        return await read_reply(answer, cursor, scope.scrub)
    text = await read_reply(answer.answer, cursor, scope.scrub)
    # The first page has drawn all of it.
    if not charted or cursor != Cursor():
        return text
    chart = await answer.chart() | {"time_zone": scope.registries.hass.config.time_zone}
    return Reply(text, chart=await compute(scope.scrub, chart))
