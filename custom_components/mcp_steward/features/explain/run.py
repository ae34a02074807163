"""Why an automation or a script did or did not run."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from homeassistant.util import dt as dt_util

from ...automation.behavior import Behavior
from ...automation.loaded import read_behavior
from ...automation.parser import parse_automation
from ...changes.edits.missing import Existence
from ...compat import recorder_events, traces
from ...compat.recorder import committed, has_recorder, state_rows
from ...model.times import Span, moment
from ...model.validation import pointer
from ...model.values import drop_empty
from ...policy.redaction.text import mask_quotes
from ..history.redactor import HistoryRedactor
from ..history.traces import Shown, show_run
from .triggers import trigger_facts

NEAR = timedelta(minutes=15)
_RECENT = timedelta(hours=24)
_MOST_TRIGGERS = 10
_UNTRACED = "It has no id, so Home Assistant keeps no traces of it."
_OUTCOMES = {
    "finished": "It ran to its end.",
    "running": "It is still running.",
    "failed_conditions": "It was triggered, but a condition stopped it.",
    "aborted": "It started, and stopped early.",
    "error": "It started, and a step raised an error.",
    "cancelled": "It was stopped midway: turned off, reloaded, or restarted by a newer run.",
    "failed_single": "It was triggered while still running, and its mode is single.",
    "failed_max_runs": "It was triggered with its maximum of runs already going.",
    "not_triggered": "A trigger saw a change, and did not fire.",
    "disallowed_recursion_detected": "It would have started itself, which its mode forbids.",
}


async def explain_run(
    redactor: HistoryRedactor, existence: Existence, entity_id: str, when: Span | None
) -> dict[str, Any]:
    """Explain the run nearest to a moment, or the latest one of a stretch, or the lack of any."""
    hass, now, at = redactor.hass, dt_util.utcnow(), when.end if when else None
    state, behavior = hass.states.get(entity_id), read_behavior(hass, entity_id) or Behavior()
    secrets = redactor.scope.redactor
    if secrets.has_tags(entity_id) and entity_id.startswith("automation."):
        behavior = parse_automation(secrets.mask_loaded(entity_id, behavior.config or {}))
    if state is None or state.state == "unavailable":
        error = traces.load_error(hass, entity_id)
        if error and (redactor.reads_hidden(behavior.config) or redactor.tells_hidden(error)):
            error = None
        if error and secrets.has_tags(entity_id):
            error = mask_quotes(error)
        answer = "It cannot run: it is disabled, removed or failed to load."
        return drop_empty(id=entity_id, answer=answer, error=error and redactor.text(error))
    span = when or Span(now - _RECENT, now)
    span = span if span.seconds else Span(span.start - NEAR, min(span.end + NEAR, now))
    kept = await traces.runs(hass, entity_id)
    near = [it for it in kept if at is None or span.start <= it.start <= span.end]
    run = min(near, key=lambda it: abs(it.start - (at or now)), default=None)
    reply: dict[str, Any] = {}
    if run:
        shown = await show_run(redactor, entity_id, run)
        reply = {"answer": _OUTCOMES.get(run.outcome, run.outcome), **_run_facts(shown)}
    if run is None or run.start < span.start:
        quiet = await _no_run(redactor, entity_id, behavior, span, kept)
        reply = quiet | drop_empty(latest_run=reply)
    if entity_id.startswith("automation.") and state.state == "off":
        reply["turned_off_since"] = state.last_changed
        if at is None:
            reply["answer"] = f"It is turned off. {reply['answer']}"
    issues = [
        it
        for it in await existence.issues(behavior.config)
        if not redactor.tells_hidden(it.message)
    ]
    missing = [
        drop_empty(error=it.message, path=pointer(it.path), did_you_mean=list(it.near))
        for it in issues[:10]
    ]
    if missing:
        reply["answer"] += f" Its config has a fault: {issues[0].message}"
    return {"id": entity_id, **reply, **drop_empty(missing=missing)}


def _run_facts(shown: Shown) -> dict[str, Any]:
    """Keep the steps that decided: the last one with its parts, or the branches taken."""
    steps, outcome = shown.steps, shown.head["outcome"]
    failed = [it for it in steps if "error" in it]
    if outcome == "finished":
        deciding = [it for it in steps if "error" in it or _passed_over(it)]
    elif outcome == "error" and failed:
        deepest = max(failed[::-1], key=lambda it: it["path"].count("/"))
        repeats = deepest["error"] == shown.head.get("error")
        return {
            "run": drop_empty(**shown.head | ({"error": None} if repeats else {})),
            "steps": [deepest],
        }
    elif outcome == "failed_conditions":
        top = [it["path"] for it in steps if it["path"].count("/") == 1]
        deciding = [it for it in steps if f"{it['path']}/".startswith(f"{top[-1]}/")] if top else []
    else:
        last = steps[-1]["path"].partition("/entity_id")[0] if steps else ""
        deciding = [it for it in steps if f"{it['path']}/".startswith(f"{last}/")]
    return drop_empty(run=shown.head, steps=deciding[-8:])


def _passed_over(step: Mapping[str, Any]) -> bool:
    result = step.get("result", {})
    return result.get("result") is False or result.get("enabled") is False or "timeout" in result


async def _no_run(
    redactor: HistoryRedactor,
    entity_id: str,
    behavior: Behavior,
    span: Span,
    kept: list[traces.Run],
) -> dict[str, Any]:
    hass = redactor.hass
    reply: dict[str, Any] = {"looked_at": [span.start, span.end]}
    untraced = traces.trace_id(hass, entity_id) is None
    states, recorded = set[str](), has_recorder(hass) and await committed(hass)
    if recorded:
        kinds = (recorder_events.AUTOMATION_RAN, recorder_events.SCRIPT_RAN)
        if ran := await anext(recorder_events.events(hass, span, kinds, [entity_id]), None):
            why = _UNTRACED if untraced else "That trace is no longer kept."
            return {"answer": f"It ran. {why}", "at": moment(ran.at)}
        states = {row[1] async for rows in state_rows(hass, entity_id, span) for row in rows}
    if entity_id.startswith("script."):
        return {"answer": "No run of it is kept or recorded for that time.", **reply}
    if states == {"off"}:
        return {"answer": "It was turned off all that time.", **reply}
    triggers = behavior.triggers
    facts = [
        await trigger_facts(redactor, it, span if recorded else None)
        for it in triggers[:_MOST_TRIGGERS]
    ]
    matched = [it.get("matched") for one in facts for it in one.get("entities", [{}])]
    whole = len(triggers) <= _MOST_TRIGGERS and not any("more" in it for it in facts)
    if whole and all(it is False for it in matched):
        answer = "No trigger fired: the recorded states never met one."
    elif any(matched):
        answer = "The states met a trigger, yet no run is recorded or kept."
    else:
        answer = "No run is recorded or kept for that time."
    if not answer.startswith("No trigger"):
        answer += _possible_causes(
            behavior, states, traced=any(it.start < span.start for it in kept)
        )
    if untraced:
        reply["note"] = _UNTRACED
    return {"answer": answer, **reply, "triggers": facts}


def _possible_causes(behavior: Behavior, states: set[str], *, traced: bool) -> str:
    """Name only what could have stopped this automation."""
    causes = " It was turned off for part of that time." if "off" in states else ""
    if not traced and behavior.conditions:
        causes += " Traces do not reach back before it, so a condition may have stopped it unseen."
    return causes
