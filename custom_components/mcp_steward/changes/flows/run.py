"""Taking a flow as far as the answers go."""

import asyncio
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import probatio

from homeassistant.config_entries import ConfigEntry
from homeassistant.data_entry_flow import FlowResultType as Result, InvalidData

from ...compat import config_entries, lookups
from ...compat.flows import Step, async_step, async_texts, manager
from ...compat.services import error_text
from ...helpers.forms import MENU_CHOICE, Answers, flat, missing
from ...helpers.thread_bridge import call_on, run_on
from ...kinds.base import Edit
from ...kinds.integrations.entry_options import options_edit
from ...kinds.integrations.integration import Integration, config_of
from ...model.errors import Code, StewardError
from ...model.plan import Outcome, Status
from ...model.values import drop_empty, truncate
from ...policy.scope import CallerScope
from ..edits.records import Record
from . import sessions
from .replies import handed_over, waiting
from .sessions import Flow

_STEP_SECONDS = 60
_MOST_STEPS = 20
_PROGRESS_POLLS = 50


class Run:
    """Advances a flow for one call. With `data` None, it only shows the current step."""

    def __init__(
        self, scope: CallerScope, client_id: str, flow: Flow, data: Mapping[str, Any] | None
    ) -> None:
        self._scope, self._hass = scope, scope.registries.hass
        self._client_id, self._flow = client_id, flow
        self._answers = Answers(data or {})
        self._to_end = data is not None and flow.id is None
        self._submit_next = data is not None
        self._texts: Mapping[str, str] = {}
        self._entry = lookups.config_entry(self._hass, flow.entry_id or "")
        self._before = self._stored()

    def _stored(self) -> list[Any]:
        """What the entry holds: its options, its data, and its subentries."""
        if (entry := self._entry) is None:
            return [{}, {}, {}]
        subentries = {key: (it.title, dict(it.data)) for key, it in entry.subentries.items()}
        return deepcopy([dict(entry.options), dict(entry.data), subentries])

    async def outcome(self) -> Outcome:
        """Begin or continue the flow, and say where it stands."""
        hass, flow = self._hass, self._flow
        self._texts = await run_on(hass.loop, async_texts(hass, flow.domain, flow.section))
        step = await (self._current() if flow.id else self._advance(None))
        for _ in range(_MOST_STEPS):
            if self._needs(step) or (answer := self._answer(step)) is None:
                break
            self._submit_next = self._to_end
            step = await self._advance(answer)
            if step.errors:
                raise self._refused(step, step.errors)
        if step.type in (Result.CREATE_ENTRY, Result.ABORT):
            sessions.end(hass, flow)
            return await self._ended(step)
        if needs := self._needs(step):
            sessions.end(hass, flow)
            return Outcome(Status.UNCHANGED, handed_over(self._scope, flow, needs))
        return Outcome(Status.UNCHANGED, self._waiting(step))

    async def _current(self) -> Step:
        hass, flow = self._hass, self._flow
        step = await call_on(hass.loop, async_step, hass, flow.sort, flow.id or "")
        if step is None:
            sessions.end(hass, flow)
            raise StewardError(Code.NOT_FOUND, "That flow has ended. Begin it again.")
        sessions.hold(hass, self._client_id, flow)
        return await self._advance(None) if step.type is Result.SHOW_PROGRESS_DONE else step

    async def _advance(self, answer: dict[str, Any] | None) -> Step:
        hass, flow = self._hass, self._flow
        try:
            step = await run_on(hass.loop, self._async_advance(answer))
        except InvalidData as err:
            raise self._refused(await self._current(), err.schema_errors) from err
        except probatio.Invalid as err:
            raise self._refused(await self._current(), {"base": error_text(err)}) from err
        except Exception as err:
            sessions.end(hass, flow)
            # A translated error finds its text only on Home Assistant's loop.
            cause = await call_on(hass.loop, str, err) or type(err).__name__
            raise StewardError(Code.FAILED, f"The flow of {flow.domain} failed: {cause}") from err
        flow.id = step.flow_id
        sessions.hold(hass, self._client_id, flow)
        for _ in range(_PROGRESS_POLLS):
            if step.type is not Result.SHOW_PROGRESS:
                break
            await asyncio.sleep(0.1)
            step = await self._current()
        return step

    async def _async_advance(self, answer: dict[str, Any] | None) -> Step:
        flow, flows = self._flow, manager(self._hass, self._flow.sort)
        async with asyncio.timeout(_STEP_SECONDS):
            if flow.id:
                return Step.of(await flows.async_configure(flow.id, answer))
            return Step.of(await flows.async_init(flow.handler, context=dict(flow.context)))

    def _kept(self) -> Mapping[str, Any]:
        options, data, subentries = self._before
        if self._flow.sort == "subentry":
            return dict(subentries.get(self._flow.context.get("subentry_id"), ("", {}))[1])
        return dict(options if self._flow.sort == "options" else data)

    def _needs(self, step: Step) -> str | None:
        """Say what only a person may do at this step."""
        if step.type in (Result.EXTERNAL_STEP, Result.EXTERNAL_STEP_DONE):
            return "a sign-in at another site"
        filled = Answers({}).fill(step.fields, self._kept())
        lacking = flat(step.fields) if self._flow.sort == "reauth" else missing(step.fields, filled)
        given = (it for it in flat(step.fields) if self._answers.mention(it.name))
        names = dict.fromkeys(it.name for it in (*lacking, *given) if it.secret)
        return f"a secret: {', '.join(names)}" if names else None

    def _answer(self, step: Step) -> dict[str, Any] | None:
        """Return the input for a step, or None to stop at it."""
        answers = self._answers
        if step.type is Result.MENU:
            choice = answers.choice(list(step.menu))
            return None if choice is None else {MENU_CHOICE: choice}
        if step.type is not Result.FORM:
            return None
        if answers.concern(step.fields):
            return answers.fill(step.fields, self._kept())
        filled = Answers({}).fill(step.fields, self._kept())
        if not self._submit_next or missing(step.fields, filled):
            return None
        # A slip of a name must not end the flow as if it had been taken.
        return None if answers.unused and step.last is not False else filled

    def _waiting(self, step: Step) -> dict[str, Any]:
        if step.type is Result.SHOW_PROGRESS:
            busy = step.say(self._texts, f"progress.{step.reason}", step.reason)
            return {"flow_id": step.flow_id, "busy": busy, "next": "Ask again with this flow_id."}
        return waiting(self._scope, self._flow, step, self._texts) | self._unused()

    def _unused(self) -> dict[str, Any]:
        return drop_empty(not_asked_for=list(self._answers.unused))

    def _refused(self, step: Step, errors: Mapping[str, Any]) -> StewardError:
        issues = [
            ("" if name == "base" else f"{name}: ") + step.say(self._texts, f"error.{it}", str(it))
            for name, it in errors.items()
        ]
        return StewardError(Code.INVALID, "; ".join(issues), **self._waiting(step))

    async def _ended(self, step: Step) -> Outcome:
        hass, flow = self._hass, self._flow
        said = step.say(self._texts, f"abort.{step.reason}", step.reason.replace("_", " "))
        now = self._stored()
        succeeded = step.type is Result.CREATE_ENTRY or step.reason.endswith("successful")
        if not succeeded and now == self._before:
            raise StewardError(Code.FAILED, f"The flow stopped: {said}", reason=step.reason)
        await config_entries.save_entries(hass)
        entry = lookups.config_entry(hass, step.entry_id or flow.entry_id or "")
        details = drop_empty(result=said) | self._unused()
        if entry is None:
            return Outcome(Status.APPLIED, details | drop_empty(fixed=flow.context.get("issue_id")))
        details |= {"id": entry.entry_id, "title": entry.title}
        details |= await run_on(hass.loop, config_entries.async_settled(entry))
        details |= drop_empty(subentry_id=next(iter(now[2].keys() - self._before[2].keys()), None))
        if flow.sort == "options" and now == self._before:
            return Outcome(Status.UNCHANGED, details)
        if flow.entry_id is None:
            own = lookups.config_entry_entity_ids(hass, entry.entry_id)
            # A scope that hides anything was made before they existed.
            details |= drop_empty(
                entities=truncate(own, 10) if self._scope.visibility is None else None
            )
        return Outcome(Status.APPLIED, details, Record([self._edit(entry, now)], []).as_json())

    def _edit(self, entry: ConfigEntry, now: list[Any]) -> Edit:
        if self._flow.entry_id:
            return options_edit(entry.entry_id, self._before[0], now[0])
        return Edit(kind=Integration.name, id=entry.entry_id, before=None, after=config_of(entry))
