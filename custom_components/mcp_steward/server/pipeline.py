"""The one path of every tool call, from any endpoint."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
import time
from typing import Any

from ..changes.call_log import CallLog
from ..changes.engine import Job
from ..home.collector import COLLECTOR
from ..home.hop import compute, run_on
from ..home.queues import queue
from ..model import limits
from ..model.caller import Caller
from ..model.deadline import in_time
from ..model.errors import Code, StewardError
from ..model.plan import Plan
from ..model.replies import Forward, Picture, Reply
from ..model.request import Request
from ..policy.callers import async_identify_again
from ..policy.policy import Policy
from ..policy.view import View
from ..tools.base import Call, Tool, Toolbox
from .offer import Offer
from .paging import Cursor, read_reply, whole_reply

_TOO_MANY = f"A client has at most {limits.CALLS_IN_FLIGHT} calls at once. Try again in a moment."
_TOO_SLOW = "Ask for less. A change that had begun goes on, and ha_get_changes lists it."


class Pipeline:
    """Coerce, queue, run, conceal, redact, cap, log."""

    def __init__(self, box: Toolbox, policy: Policy, offer: Offer, log: CallLog) -> None:
        self._box = box
        self._policy = policy
        self._offer = offer
        self._log = log
        self._in_flight = Counter[str]()

    async def call(
        self, caller: Caller, name: str, arguments: Any, imposed: Mapping[str, Any] | None = None
    ) -> Reply:
        """Answer a call. A failure is a reply too. A write cannot override what is `imposed`."""
        started = time.perf_counter()
        request = Request(caller, name, {})
        view = self._policy.owner_view
        self._in_flight[caller.id] += 1
        try:
            if self._in_flight[caller.id] > limits.CALLS_IN_FLIGHT:
                raise StewardError(Code.LIMIT, _TOO_MANY)  # noqa: TRY301
            async with in_time(_TOO_SLOW):
                view = await self._policy.view(caller)
                answer: str | Reply | Forward = Forward(name, arguments)
                while isinstance(answer, Forward):
                    tool = self._offer.find(caller, answer.tool)
                    async with queue(compute, caller.id):
                        accepted = await compute(tool.accept, answer.arguments)
                    if imposed and tool.writes:
                        accepted |= imposed
                    request = Request(caller, tool.name, accepted)
                    with nullcontext() if tool.waits else COLLECTOR.job():
                        answer = await self._run_in_turn(tool, request, view)
            reply, outcome = answer if isinstance(answer, Reply) else Reply(answer), "ok"
        except Exception as err:  # noqa: BLE001
            body = self._policy.explain(err, replace(view, said=repr([name, arguments]).lower()))
            reply, outcome = Reply(whole_reply(body), is_error=True), body["code"]
        except asyncio.CancelledError:
            self._log.add(request, "cancelled", time.perf_counter() - started, 0)
            raise
        finally:
            self._in_flight[caller.id] -= 1
        self._log.add(request, outcome, time.perf_counter() - started, len(reply.text))
        return reply

    async def _run_in_turn(self, tool: Tool, request: Request, view: View) -> str | Reply | Forward:
        if not tool.is_queued(request.arguments):
            return await self._run(tool, request, view)
        # A client's own queue is the narrower one, so it never takes every place at a tool.
        async with (
            queue(tool.name, request.caller.id, at_once=limits.QUEUED_PER_CLIENT),
            queue(tool.name, at_once=limits.QUEUED_PER_TOOL),
        ):
            # The owner may have hidden something during the wait.
            return await self._run(tool, request, await self._policy.view(request.caller))

    async def _run(self, tool: Tool, request: Request, view: View) -> str | Reply | Forward:
        if tool.writes and not tool.forwards:
            return whole_reply(
                view.scrub(await self._box.engine.submit(self._job(tool, request, view)))
            )
        self._policy.check_read(request)
        cursor = Cursor.parse(request.arguments.get("cursor"))
        call = Call(
            box=self._box,
            caller=request.caller,
            view=view,
            arguments=request.arguments,
            offset=cursor.items,
        )
        answer = await tool.run(call)
        if isinstance(answer, Forward):
            return answer
        if tool.writes:
            return whole_reply(view.scrub(answer))
        if isinstance(answer, Picture):
            return Reply(whole_reply(view.scrub(answer.about)), image=answer.jpeg)
        return await read_reply(answer, cursor, view.scrub)

    def _job(self, tool: Tool, request: Request, view: View) -> Job:
        takes_turn = tool.takes_turn(request.arguments)

        async def plan() -> Plan:
            # The wait for its turn may have been long enough for the home to change.
            current = await self._policy.view(request.caller) if takes_turn else view
            made: Plan = await tool.run(
                Call(
                    box=self._box, caller=request.caller, view=current, arguments=request.arguments
                )
            )
            return made

        return Job(request, view, plan, takes_turn)

    async def prepare_again(self, request: Request) -> Job:
        """Make the job for an approved request, with the rights that its caller has now."""
        hass = self._box.behaviors.mirror.hass
        caller = await run_on(
            hass.loop, async_identify_again(hass, self._policy.store, request.caller)
        )
        tool = self._offer.find(caller, request.tool)
        return self._job(tool, replace(request, caller=caller), await self._policy.view(caller))
