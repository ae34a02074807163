"""Judging, journalling and running plans. Nothing changes the home except through here."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
import time
from typing import Any

from homeassistant.core import Context
from homeassistant.util import dt as dt_util

from ..compat.editors import Editors
from ..helpers.thread_bridge import compute
from ..helpers.urls import panel_link
from ..model.deadline import in_time
from ..model.effects import Hazard
from ..model.errors import Code, StewardError
from ..model.plan import Plan, Status
from ..model.replies import Clean
from ..model.request import Request
from ..model.story import Story
from ..model.text import Text
from ..model.values import drop_empty, truncate
from ..policy.callers import require_not_revoked
from ..policy.policy import Policy
from ..policy.scope import CallerScope
from ..policy.verdict import Verdict
from .approvals import CALL_SECONDS, EDIT_SECONDS, Approvals
from .calls.commanded import standings
from .edits.records import Record
from .identities import followed, has_passed_on, identities
from .jobs import aftermath, as_job, until_started
from .journal import Change, Journal
from .scheduler import LATE_SECONDS, Scheduler
from .timeline import reasons_for
from .wording.stored import stored_story, stored_text, worded_reason

PATIENCE_SECONDS = 10.0
FINISH_SECONDS = 15.0
"""How long a shutdown waits for a running edit.

It is less than Home Assistant gives a shutdown job.
"""
_EDIT_NOT_RECORDED = (
    "The journal cannot be written. If Home Assistant restarts before that is mended, this change "
    "is taken back. Tell the user."
)
_CALL_NOT_RECORDED = "The journal cannot be written, so this call is not on record. Tell the user."
_TOO_SLOW = "Nothing was done. Another change may still be running; try again, or ask for less."


@dataclass(frozen=True, slots=True)
class Job:
    """A request, with the function that plans it."""

    request: Request
    scope: CallerScope
    plan: Callable[[], Awaitable[Plan]]
    needs_edit_lock: bool
    """Whether it changes configuration.

    Such jobs are planned and run one at a time, so that no edit is lost.
    """


def _refusal(verdict: Verdict) -> StewardError:
    """Return the error for a plan that has waited, and that the policy refuses by now."""
    reasons = list(dict.fromkeys(worded_reason(it.why) for it in verdict.objections))
    return StewardError(
        Code.DENIED,
        "The owner's policy now refuses this.",
        for_owner=Text("cause.refused", reasons=reasons),
        reasons=verdict.denials,
    )


class Engine:
    """Plans and judges each job, then runs it, holds it for approval or refuses it."""

    def __init__(self, policy: Policy, journal: Journal, editors: Editors) -> None:
        self._policy = policy
        self.journal = journal
        self.approvals = Approvals(journal)
        self.scheduler = Scheduler(journal, self.approvals, self._void_if_revoked)
        self._editors = editors
        self._hass = policy.owner_scope.registries.hass
        self._turn = asyncio.Lock()
        self._running: set[asyncio.Task[bool]] = set()
        self._progress: dict[str, Callable[[], Any]] = {}
        self._acting = 0
        self._settled: dict[str, asyncio.Event] = {}
        self._interrupted = journal.with_status(Status.RUNNING)
        journal.on_save.append(self._announce)
        self.after_edit: list[Callable[[Change, Record], Awaitable[dict[str, Any]]]] = []
        """Run in an applied edit's turn. What they return is added to its result."""
        self.edits_begun = 0
        self.is_editing = False

    @property
    def is_acting(self) -> bool:
        """Whether a change of any sort is running."""
        return self._acting > 0

    async def submit(self, job: Job) -> dict[str, Any]:
        """Plan a job, then run it, hold it for approval or refuse it."""
        async with AsyncExitStack() as turn:
            async with in_time(_TOO_SLOW, sparing=PATIENCE_SECONDS):
                plan = await self._plan(job, turn)
                if plan.schedule:
                    self.scheduler.require_room(job.request.caller.id)
                elif plan.run is None:
                    return {"status": Status.UNCHANGED, **plan.preview}
                verdict = await self._policy.judge(job.request, plan)
            if remarks := reasons_for(job.scope, verdict.remarks):
                plan = plan.saying(not_analysed=remarks)
            if verdict.denials:
                raise StewardError(
                    Code.DENIED,
                    "The owner's policy refuses this. Do not look for another way.",
                    reasons=reasons_for(job.scope, verdict.denials),
                )
            if job.request.arguments.get("dry_run"):
                return drop_empty(
                    status=Status.DRY_RUN,
                    **plan.preview,
                    diff=Clean(plan.diff) if plan.diff else None,
                    needs_approval=reasons_for(job.scope, verdict.asks),
                )
            change = self._entry(job, plan, verdict)
            if verdict.asks:
                return self._park(job, plan, change)
            if plan.schedule:
                self.scheduler.add(change)
                return {"status": change.status, "change_id": change.id, **plan.preview}
            if job.needs_edit_lock or plan.record:
                self.journal.promise(change, plan.record)
            else:
                # A light switches even if the disk is full. The reply then says so.
                self.journal.save(change, durable=bool(plan.awaits))
            task = self._start(job, plan, change, turn.pop_all())
        if plan.stops_us:
            return {
                "status": Status.UNKNOWN,
                "change_id": change.id,
                **plan.preview,
                "next": "Home Assistant is restarting. Once it is back, ha_get_changes tells.",
            }
        return await self._outcome(change, task)

    async def foresee(self, job: Job) -> Change:
        """Plan and judge a job, and return the entry that it would make. Nothing is done or kept."""
        async with AsyncExitStack() as turn, in_time(_TOO_SLOW):
            plan = await self._plan(job, turn)
            verdict = await self._policy.judge(job.request, plan)
        change = self._entry(job, plan, verdict)
        change.status = Status.DRY_RUN if plan.run else Status.UNCHANGED
        if verdict.denials:
            change.status = Status.DENIED
            self._set_cause(change, _refusal(verdict).for_owner)
        return change

    async def _plan(self, job: Job, turn: AsyncExitStack) -> Plan:
        if job.needs_edit_lock:
            await turn.enter_async_context(self._turn)
            await turn.enter_async_context(self._editors.held())
        return as_job(self._hass, await job.plan())

    def _entry(self, job: Job, plan: Plan, verdict: Verdict) -> Change:
        scope = self._policy.owner_scope
        scrub = scope.scrub
        request = job.request
        change = Change(
            status=Status.RUNNING,
            caller=request.caller,
            tool=request.tool,
            summary=scrub(plan.summary),
            reason=scrub(request.arguments.get("reason", "")[:1000]),
            diff=plan.diff,
            asks=scrub(truncate(verdict.asks, 200)),
            story=stored_story(scope, plan.story or Story(plan.summary), verdict),
            is_edit=plan.record is not None,
            is_final=any(it.hazard is Hazard.FINAL for it in plan.effects),
            awaits=plan.awaits,
            undoes=plan.undoes,
            also_undoes=list(plan.also_undoes),
        )
        if plan.schedule:
            change.due = plan.schedule.due.timestamp()
            change.arguments = dict(plan.schedule.arguments)
        if plan.schedule or verdict.asks:
            arguments = change.arguments or request.arguments
            change.entities = identities(self._hass, plan.effects, arguments)
        return change

    def _park(self, job: Job, plan: Plan, change: Change) -> dict[str, Any]:
        change.status, change.fingerprint = Status.PENDING, plan.fingerprint
        change.arguments = change.arguments or dict(plan.arguments or job.request.arguments)
        change = self.approvals.park(change, EDIT_SECONDS if job.needs_edit_lock else CALL_SECONDS)
        return drop_empty(
            status=Status.PENDING,
            change_id=change.id,
            **plan.preview,
            needs_approval=reasons_for(job.scope, change.asks),
            diff=Clean(plan.diff) if 0 < len(plan.diff) < 2000 else None,
            link=panel_link(job.scope.registries.hass, f"approvals/{change.id}"),
            expires=dt_util.utc_from_timestamp(change.expires or 0),
            next=(
                "Nothing was done. Tell the user that an admin must approve at the link; "
                "ha_get_changes gives the outcome."
            ),
        )

    async def decide(
        self,
        change_id: str,
        user_id: str,
        prepare: Callable[[Request], Awaitable[Job]],
        *,
        approve: bool,
        hindrance: Callable[[Change], Text | None],
    ) -> Change:
        """Carry out a person's decision. The plan is made again, and runs only if it is the same.

        If it cannot be made, `hindrance` tells whether that is for a reason that will pass. The
        change then waits on.
        """
        change = self.approvals.take(change_id)
        change.decided_by = user_id
        if not approve:
            self.approvals.close(change, Status.DENIED)
            return change
        async with AsyncExitStack() as turn:
            try:
                job = await prepare(Request(change.caller, change.tool, change.arguments or {}))
                plan = await self._plan(job, turn)
                await self._confirm(job, plan, change)
            except Exception as err:
                if passing := hindrance(change):
                    self.approvals.put_back(change)
                    raise StewardError(Code.UNAVAILABLE, passing) from err
                change.result = self._failure(err, change)
                self.approvals.close(change, Status.VOID)
                return change
            change.awaits = plan.awaits
            change.undoes, change.also_undoes = plan.undoes, list(plan.also_undoes)
            with self.approvals.waiting_on_failure(change):
                if change.due and change.due > time.time():
                    self.scheduler.add(change)
                    return change
                self.approvals.begin(change, plan.record)
            task = self._start(job, plan, change, turn.pop_all())
        if not plan.stops_us:
            await asyncio.wait([task], timeout=PATIENCE_SECONDS)
        return change

    def _is_as_shown(self, plan: Plan, change: Change) -> bool:
        return plan.fingerprint == change.fingerprint and not has_passed_on(self._hass, change)

    async def _confirm(self, job: Job, plan: Plan, change: Change) -> None:
        if plan.run is None or not self._is_as_shown(plan, change):
            raise StewardError(
                Code.CONFLICT,
                "The home has changed, so this would no longer do what was shown. Ask again.",
                for_owner=Text("cause.outdated") if plan.run else Text("cause.unchanged"),
            )
        if (verdict := await self._policy.judge(job.request, plan)).denials:
            raise _refusal(verdict)

    async def run_scheduled(self, prepare: Callable[[Request], Awaitable[Job]]) -> None:
        """Run each scheduled call when it is due, for as long as the server runs.

        A call that is `LATE_SECONDS` or more overdue expires instead.
        """
        await until_started(self._hass)
        while True:
            change = await self.scheduler.take_next()
            # The timeline shows it where it happened.
            change.at = time.time()
            if change.at - (change.due or 0) >= LATE_SECONDS:
                change.result["error"] = self._set_cause(change, Text("cause.missed"))
                self.approvals.close(change, Status.EXPIRED)
                continue
            try:
                arguments = followed(self._hass, change)
                job = await prepare(Request(change.caller, change.tool, arguments))
                await self._run_due(job, change)
            except Exception as err:  # noqa: BLE001
                change.result |= self._failure(err, change)
                self.approvals.close(change, Status.VOID)

    def _void_if_revoked(self, change: Change) -> None:
        try:
            require_not_revoked(self._policy.store, change.caller)
        except StewardError as err:
            change.result |= self._failure(err, change)
            self.approvals.close(change, Status.VOID)

    async def _run_due(self, job: Job, change: Change) -> None:
        """Plan and judge a call again. An approval holds only for the effects that were shown."""
        async with AsyncExitStack() as turn:
            plan = await self._plan(job, turn)
            if plan.guessed:
                # It was kept by exact ids and names, so what they stood for is gone.
                raise StewardError(Code.NOT_FOUND, f"'{plan.guessed[0]}' no longer exists.")
            if plan.run is None:
                change.result |= job.scope.scrub(plan.preview)
                self.approvals.close(change, Status.UNCHANGED)
                return
            verdict = await self._policy.judge(job.request, plan)
            if verdict.denials:
                raise _refusal(verdict)
            if verdict.asks and not (change.decided_by and self._is_as_shown(plan, change)):
                asked = replace(self._entry(job, plan, verdict), id=change.id, due=change.due)
                if self._park(job, plan, asked)["change_id"] != change.id:
                    raise StewardError(Code.CONFLICT, "The same call already waits for approval.")
                return
            change.awaits = plan.awaits
            self.approvals.begin(change, plan.record)
            self._start(job, plan, change, turn.pop_all())

    def _start(
        self, job: Job, plan: Plan, change: Change, turn: AsyncExitStack
    ) -> asyncio.Task[bool]:
        """Run in a task of its own, which a caller that hangs up does not cancel.

        The task's result tells whether the outcome is in the journal.
        """
        caller = job.request.caller
        if not change.is_edit:
            change.commanded = standings(job.scope, plan.effects)

        async def run() -> bool:
            assert plan.run  # noqa: S101
            record = None
            async with turn:
                turn.enter_context(self._busy(editing=change.is_edit))
                if plan.progress:
                    self._progress[change.id] = plan.progress
                    turn.callback(self._progress.pop, change.id)
                try:
                    outcome = await plan.run(Context(caller.user_id, caller.parent_context_id))
                    change.status, change.result = outcome.status, job.scope.scrub(outcome.details)
                    record = outcome.record
                    self._set_cause(change, outcome.cause)
                except Exception as err:  # noqa: BLE001
                    change.status = Status.FAILED
                    change.result = self._failure(err, change, job.scope)
                durable = job.needs_edit_lock or change.is_edit or bool(change.awaits)
                is_recorded = self.journal.save(change, durable=durable, record=record)
                if change.status.is_saved:
                    self.journal.mark_undone(change)
                    if change.is_edit and (kept := record or plan.record):
                        await self._follow_up(
                            change, await compute(Record.from_json, kept), job.scope
                        )
            return is_recorded

        task = asyncio.create_task(run(), eager_start=True)
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    @contextmanager
    def _busy(self, *, editing: bool) -> Iterator[None]:
        self._acting += 1
        self.edits_begun += editing
        self.is_editing |= editing
        try:
            yield
        finally:
            self._acting -= 1
            self.is_editing &= not editing

    async def _follow_up(self, change: Change, record: Record, scope: CallerScope) -> None:
        """Run the `after_edit` steps.

        The change is made and journalled by now, so a failure here does not undo it.
        """
        for step in self.after_edit:
            try:
                if more := await step(change, record):
                    change.result |= scope.scrub(more)
                    self.journal.save(change)
            except Exception as err:  # noqa: BLE001
                self._policy.explain(err, scope)

    def _failure(
        self, err: Exception, change: Change, scope: CallerScope | None = None
    ) -> dict[str, Any]:
        """Return a failure as a model is told it, and note its cause for the owner."""
        self._set_cause(change, err.for_owner if isinstance(err, StewardError) else None)
        return self._policy.explain(err, scope or self._policy.owner_scope)

    def _set_cause(self, change: Change, cause: str | None) -> str | None:
        change.story["cause"] = stored_text(self._policy.owner_scope, cause)
        return cause

    async def _outcome(self, change: Change, task: asyncio.Task[bool]) -> dict[str, Any]:
        if not task.done():
            await asyncio.wait([task], timeout=PATIENCE_SECONDS)
        if not task.done():
            return {
                "status": Status.UNKNOWN,
                "change_id": change.id,
                **self.progress(change.id),
                "next": (
                    "Started, and still running. Do not repeat it; follow it with ha_get_changes."
                ),
            }
        is_recorded = task.result()
        result = {key: Clean(value) for key, value in change.result.items()}
        if change.status is Status.FAILED:
            del result["code"], result["error"]
            raise StewardError(
                Code(change.result["code"]), change.result["error"], change_id=change.id, **result
            )
        if not is_recorded:
            result["warning"] = Clean(_EDIT_NOT_RECORDED if change.is_edit else _CALL_NOT_RECORDED)
        return {"status": change.status, "change_id": change.id, **result}

    def progress(self, change_id: str) -> dict[str, Any]:
        """Say how far a running change is, if it can tell."""
        tell = self._progress.get(change_id)
        return drop_empty(progress=tell()) if tell else {}

    async def wait(self, change_id: str, seconds: float) -> None:
        """Wait until a change that waits or runs has its outcome."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._settled.setdefault(change_id, asyncio.Event()).wait()

    def _announce(self, change: Change) -> None:
        if change.status not in (Status.PENDING, Status.RUNNING) and (
            event := self._settled.pop(change.id, None)
        ):
            event.set()

    async def recover(self, take_back: Callable[[Any], Awaitable[list[str]]]) -> list[str]:
        """Settle the changes that were running when we last stopped. Returns what is left half made."""
        left: list[str] = []
        async with self._turn:
            for change in self._interrupted:
                change.status = Status.UNKNOWN
                change.result = {"error": self._set_cause(change, Text("cause.interrupted"))}
                if change.awaits:
                    continue
                if change.is_edit:
                    if remains := await take_back(self.journal.record(change.id)):
                        change.result["not_restored"] = remains
                        left += remains
                    else:
                        change.status = Status.FAILED
                        change.result = {"error": self._set_cause(change, Text("cause.taken_back"))}
                self.journal.save(change, durable=True)
        for change in self._interrupted:
            if change.awaits:
                if outcome := await aftermath(self._hass, change.awaits):
                    change.status = outcome.status
                    self._set_cause(change, outcome.cause)
                    change.result = self._policy.owner_scope.scrub(outcome.details)
                self.journal.save(change, durable=True)
        return left

    async def finish(self) -> None:
        """Wait for a running configuration change to end, so that none is left half made."""
        # One that hangs stays running in the journal, so the next start takes it back.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._turn.acquire(), FINISH_SECONDS)
