"""ha_explain, and its answer for an entity: why it is, or was, as it is."""

from itertools import pairwise
import re
from typing import Any

from homeassistant.core import State
from homeassistant.util import dt as dt_util

from ...automation.behavior import RUNNABLE
from ...automation.index import BehaviorIndex
from ...changes.edits.missing import Existence
from ...compat import lookups, recorder_events, traces
from ...compat.recorder import BEHIND, committed, is_recorded
from ...kinds.index.configs import ConfigIndex
from ...kinds.index.other_sources import INTEGRATION
from ...model.arguments import Arg
from ...model.errors import Code, StewardError
from ...model.times import Span, moment, parse_stretch
from ...model.trees import leaves
from ...model.values import ENTITY_ID, drop_empty
from ..base import Call, Tool
from ..history.arguments import subject_of
from ..history.causes import BY_AN_INTEGRATION, NOT_VISIBLE, Causes, Link
from ..history.coincidence import REGULATORS
from ..history.redactor import NO_VALUE, HistoryRedactor
from .run import NEAR, explain_run

_MOST_AUTOMATIONS = 5
_ADJUSTED_SECONDS = 7 * 86400
_RESTARTED = "No change to its present state is recorded at now_since, as after a restart."
_NO_SUCH_CHANGE = "No such change of state is recorded."
_NO_CHANGE = "No change of state is recorded, and no service call that set an attribute."
_ADJUSTED = (
    "The latest change was a service call that set an attribute, such as a setpoint or a level."
)
_THERMOSTAT = ("hvac_action", "preset_mode", "temperature", "current_temperature")
# Versatile Thermostat's, which it nests by feature.
_REASONS = frozenset(
    {
        "hvac_off_reason",
        "hvac_mode_reason",
        "is_window_bypass",
        "is_auto_stop_detected",
        "is_locked",
    }
    | {f"{it}_state" for it in ("window", "window_auto", "overpowering", "safety")}
    | {"heating_failure_state"}
)
_SIGNERS = frozenset({"automation", "script", "user", "assistant"})
_INFERRED = "The call names no user or automation, and this is set up to work the entity."
_HEATERS = frozenset({"underlying_entities", "underlyings_valve_regulation"})


async def explain_change(
    redactor: HistoryRedactor, causes: Causes, entity_id: str, when: Span | None, state: str | None
) -> dict[str, Any]:
    """Trace the change nearest to a moment, or the latest one of a stretch, back to its origin."""
    hass = redactor.hass
    asked = dt_util.utcnow().timestamp()
    current = await committed(hass)
    target = (when.end if when else dt_util.utcnow()).timestamp()
    span = when if when and when.seconds else Span(moment(0), moment(target) + NEAR)
    spellings = (state, state.lower()) if state else ()
    # Searching by value would let a caller test guesses at a secret.
    to = [
        it for it in spellings if not redactor.masks(entity_id) and redactor.scope.scrub(it) == it
    ]
    found = None
    async for change in recorder_events.changes(hass, span, [entity_id], to if state else None):
        if found is None or abs(change.at - target) < abs(found.at - target):
            found = change
        if change.at <= target:
            break
    if found:
        reply = drop_empty(change=causes.change(found), caused_by=await causes.chain(found))
    elif is_recorded(hass, entity_id):
        reply = {"entity_id": entity_id, "answer": _NO_SUCH_CHANGE if state else _NO_CHANGE}
    else:
        why = "The recorder is set to leave it out, so its changes cannot be traced."
        return {"entity_id": entity_id, "answer": why}
    since = found.at if found and found.at <= target else 0
    if state is None:
        recent = Span(
            moment(max(since, span.start.timestamp(), target - _ADJUSTED_SECONDS)), span.end
        )
        if update := await anext(recorder_events.adjustments(hass, recent, entity_id), None):
            by = await causes.chain(update)
            latest = {
                "answer": _ADJUSTED,
                "attributes_set": {"at": moment(update.at), "caused_by": by},
            }
            reply = latest | reply | latest
    now = hass.states.get(entity_id)
    if not current:
        reply["note"] = BEHIND
    elif (
        now
        and when is None
        and (state is None or now.state in to)
        and since + 1 < now.last_changed_timestamp <= asked
    ):
        reply |= {"now_since": now.last_changed, "note": _RESTARTED}
    return reply


async def automations_on(
    redactor: HistoryRedactor, config_index: ConfigIndex, entity_id: str
) -> list[dict[str, Any]]:
    """List the automations whose actions name the entity, for when a change did not come."""
    acting = [
        name
        for entry, places in config_index.users("entity", entity_id)
        if entry.kind == "automation"
        and (name := entry.item.entity_id)
        and redactor.scope.has(name)
        and any(it.path[0] in ("actions", "action", "use_blueprint") for it in places)
    ]
    found = []
    for name in acting[:_MOST_AUTOMATIONS]:
        state, run = (
            redactor.hass.states.get(name),
            next(iter(await traces.runs(redactor.hass, name)), None),
        )
        found.append(
            drop_empty(
                id=name,
                state=state.state if state and state.state != "on" else None,
                latest_run=run and {"at": run.start, "outcome": run.outcome},
            )
        )
    rest = len(acting) - len(found)
    return [*found, {"more": rest}] if rest else found


def _heaters(behaviors: BehaviorIndex, state: State) -> list[str]:
    """Return what a thermostat switches, by its configuration and by its own report."""
    behavior = behaviors.loaded.get(state.entity_id)
    reported = (str(it) for path, it in leaves(state.attributes) if _HEATERS.intersection(path))
    return [*(behavior.wrapped if behavior else ()), *filter(ENTITY_ID.fullmatch, reported)]


def thermostats_of(call: Call, entity_id: str) -> list[str]:
    """Return the thermostats, hygrostats and water heaters whose set-up names an entity."""
    registries, context = call.scope.registries, call.context
    regulators = registries.by_domain.union(REGULATORS) - call.scope.hidden - {entity_id}
    found = {
        it
        for it in regulators
        if (state := registries.hass.states.get(it))
        and entity_id in _heaters(context.behaviors, state)
    }
    for entry, _ in context.config_index.users("entity", entity_id):
        if entry.kind == INTEGRATION:
            found.update(lookups.config_entry_entity_ids(registries.hass, entry.item.id))
        elif entry.item.entity_id:
            found.add(entry.item.entity_id)
    return sorted(found & regulators)


def _with_thermostats(call: Call, entity_id: str, links: list[Link]) -> list[Link]:
    """Name the thermostat behind each call in a chain of causes that has no known author."""
    found: list[Link] = []
    for link, cause in pairwise([{}, *links]):
        entity_id = link.get("entity_id", entity_id)
        is_unsigned = "service" in link and _SIGNERS.isdisjoint(cause) and cause != NOT_VISIBLE
        if is_unsigned and (thermostats := thermostats_of(call, entity_id)):
            found.append(_suspects(call, thermostats))
            if cause == BY_AN_INTEGRATION:
                break
        found.append(cause)
    return found


def _suspects(call: Call, thermostats: list[str]) -> Link:
    if len(thermostats) > 1:
        return {"one_of_thermostats": thermostats, "inferred": _INFERRED}
    state = call.scope.registries.hass.states.get(thermostats[0])
    report = state and thermostat_report(call.redactor(), call.context.behaviors, state)
    return drop_empty(thermostat=thermostats[0], inferred=_INFERRED, reports_now=report)


def thermostat_report(
    redactor: HistoryRedactor, behaviors: BehaviorIndex, state: State
) -> dict[str, Any]:
    """Return what a thermostat itself says now about why it does or does not heat."""
    attributes = redactor.scope.attributes_of(state.entity_id, state.attributes)
    report = drop_empty(**{it: attributes.get(it) for it in _THERMOSTAT})
    parts = _heaters(behaviors, state)
    for path, value in leaves(attributes):
        # A feature that is not set up reports `unavailable`, which is no fault.
        if path[-1] in _REASONS and value and value not in NO_VALUE:
            report.setdefault(path[-1], value)
        elif path[:2] == ("specific_states", "messages") and value:
            report.setdefault("messages", []).append(value)
    states = {it: redactor.hass.states.get(it) for it in parts if it not in redactor.scope.hidden}
    down = [key for key, it in states.items() if it is None or it.state in NO_VALUE]
    return report | drop_empty(unavailable_heaters=down)


_LONGEST_SECONDS = 20 * 3600


def _when(text: str) -> Span:
    """Read a moment, or a part of a day such as "last night"."""
    when = parse_stretch(text)
    if when.start > dt_util.utcnow():
        raise StewardError(Code.INVALID, "That time is in the future.")
    if when.seconds > _LONGEST_SECONDS or re.fullmatch(r"[\d-]+", text.strip()):
        raise StewardError(
            Code.INVALID,
            "That is a whole day or more. Give a time too, such as 'yesterday 22:00'.",
            next="ha_get_logbook lists a day's changes and runs, with their times.",
        )
    return Span(when.start, min(when.end, dt_util.utcnow()))


async def _run(call: Call) -> dict[str, Any]:
    redactor, context, entity_id = call.redactor(), call.context, await subject_of(call)
    at = _when(call.arguments["at"]) if "at" in call.arguments else None
    domain, state = entity_id.partition(".")[0], call.arguments.get("state")
    if domain in RUNNABLE and state is None:
        return await explain_run(redactor, Existence(call.workspace(), call.scope), entity_id, at)
    reply = await explain_change(
        redactor, Causes(redactor, context.policy.store), entity_id, at, state
    )
    await context.config_index.refresh(call.workspace())
    await context.behaviors.refresh()
    for part in (reply, reply.get("attributes_set", {})):
        if "caused_by" in part:
            part["caused_by"] = _with_thermostats(call, entity_id, part["caused_by"])
    now = redactor.hass.states.get(entity_id)
    return reply | drop_empty(
        now=now and call.scope.state_of(now),
        reports_now=thermostat_report(redactor, context.behaviors, now)
        if now and domain == "climate"
        else None,
        automations_on_it=await automations_on(redactor, context.config_index, entity_id),
    )


TOOL = Tool(
    name="ha_explain",
    title="Explain why",
    description=(
        "For an entity: who or what changed it, back to the origin. For an automation or script: "
        "why it did or did not run (trigger, condition, missing entity, error)."
    ),
    arguments={
        "id": Arg(
            "string", required=True, example="light.porch", aliases=("entity_id", "automation_id")
        ),
        "at": Arg("string", "ISO, 07:30 or ago: 2h. Default the latest", aliases=("time", "when")),
        "state": Arg("string", "The change to this state", aliases=("to",)),
    },
    run=_run,
    for_guests=False,
)
