"""Running one scenario, and holding what happened against what it expects."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ...automation.behavior import Call as WrittenCall
from ...automation.listeners import event_keys
from ...changes.edits.transaction import holds
from ...changes.wording.calls import call_words
from ...changes.wording.names import Names, spaced
from ...kinds.scenario import span_of
from ...model.text import Text
from ...model.times import Span, moment, parse_within
from ...model.values import drop_empty, truncate
from ..base import Call
from . import findings
from .causes import SERVICE, Causes, Wiring
from .invented import Invented, invent
from .pins import Pinned, Pins, changing
from .subject import Variant, as_switched
from .twin import Inputs, simulate

_SETTLED_SECONDS = 0.05
"""A state is read this long after its moment, so that all which the moment sets off is done."""
_NAMED = 8
_TIMELINE = 200


@dataclass(frozen=True, slots=True)
class Saved:
    """A scenario with what it pins."""

    id: str
    config: Mapping[str, Any]
    pins: Pins

    async def causes(
        self, wiring: Wiring, hass: HomeAssistant, *, capturing: bool = False
    ) -> Causes:
        """Return what can bear on it. While `capturing`, anything may turn out to have happened."""
        config = self.config
        subjects = [it.get("entity_id") or SERVICE + it["service"] for it in config["expect"]]
        events = [
            *(it["event_type"] for it in config.get("events", ())),
            *self.pins.get("events", ()),
        ]
        inputs = [
            *(it["entity_id"] for it in config.get("states", ())),
            *changing(hass, self.pins),
            *(key for it in events for key in event_keys(it)),
        ]
        return await wiring.causes(subjects, span_of(config), None if capturing else inputs)


@dataclass(frozen=True, slots=True)
class Check:
    """One expectation, and what came of it."""

    expected: Mapping[str, Any]
    found: Any
    passed: bool
    at: float
    text: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Result:
    """What one run has shown."""

    scenario: Saved
    span: Span
    checks: list[Check]
    causes: Causes
    invented: Invented
    pinned: Pinned
    unpinned: list[str]
    found: Any

    @property
    def passed(self) -> bool:
        """One that ended early has not shown what it expects."""
        return all(it.passed for it in self.checks) and not self.found.get("halted")

    @property
    def faults(self) -> list[str]:
        """What differed, in words."""
        halted = [Text("scenario.halted")] if self.found.get("halted") else []
        return halted + [it.text for it in self.checks if not it.passed]

    @property
    def left_out(self) -> set[tuple[str, str]]:
        """The causes that could not be simulated in full, each with why."""
        return {(it, why) for (it, _), why in self.found["skipped"] if it in self.causes.owners}

    def reply(self, *, in_full: bool = False) -> dict[str, Any]:
        """Tell a model of it. In full, one that fails comes with all that could show why."""
        summary = findings.summary(self.found, self.span, None)
        told = ("halted", "stopped", "errors", "not_replayed")
        why = {key: summary.get(key) for key in told}
        why["calls"] = findings.calls(self.found, findings.LISTED_CALLS)[: findings.LISTED_CALLS]
        return drop_empty(
            id=self.scenario.id,
            name=self.scenario.config["name"],
            passed=self.passed,
            differed=[{**it.expected, "found": it.found} for it in self.checks if not it.passed],
            simulated_in_part=truncate(sorted({it for it, _ in self.left_out}), _NAMED),
            not_pinned=truncate(self.unpinned, _NAMED),
            **why if in_full and not self.passed else {"halted": summary.get("halted")},
        )

    def for_owner(self, names: Names) -> dict[str, Any]:
        """Word it for the panel."""
        partly = sorted({it for it, _ in self.left_out})
        notes = [Text("scenario.halted")] if self.found.get("halted") else []
        if self.unpinned:
            notes.append(Text("scenario.unpinned", entities=self.unpinned[: 2 * _NAMED]))
        if partly:
            notes.append(Text("scenario.partly", entities=partly[: 2 * _NAMED]))
        happened = sorted((*self._inputs(names), *self._calls(names)), key=lambda it: it["at"])
        checked = [
            {"at": it.at, "sort": "passed" if it.passed else "failed", "text": it.text}
            for it in self.checks
        ]
        rows = sorted([*happened[:_TIMELINE], *checked], key=lambda it: it["at"])
        return {
            "passed": self.passed,
            "checks": [{"text": it.text, "passed": it.passed} for it in self.checks],
            "notes": notes,
            "timeline": [it | {"at": moment(it["at"])} for it in rows],
        }

    def _inputs(self, names: Names) -> Iterator[dict[str, Any]]:
        start = self.span.start.timestamp()
        changes = [(at, entity_id, state) for entity_id, at, state, _ in self.invented.rows]
        for entity_id in (
            set(self.causes.entity_ids) - self.invented.entity_ids - self.causes.owners
        ):
            rows = self.pinned.rows(entity_id)
            changes += [
                (at, entity_id, state)
                for before, (at, state, _, is_redone) in pairwise(rows)
                if state != before[1] and not is_redone
            ]
        for at, entity_id, state in (it for it in changes if it[0] >= start):
            text = Text("scenario.becomes", entity=entity_id, state=names.state(entity_id, state))
            yield {"at": at, "sort": "input", "text": text}
        for at, event_type, _ in self.invented.events:
            yield {"at": at, "sort": "input", "text": Text("scenario.event", type_id=event_type)}

    def _calls(self, names: Names) -> Iterator[dict[str, Any]]:
        kinds = self.found["kinds_of_call"]
        own = [it for it in self.found["calls"] if kinds[it[1]][0] in (None, *self.causes.owners)]
        for at, number in own[:_TIMELINE]:
            by, service, entity_ids, data = kinds[number]
            text = _call_words(names, service, entity_ids, data if isinstance(data, dict) else {})
            yield drop_empty(at=at, sort="call", text=text, by=by and names.thing(by))


async def run(call: Call, scenario: Saved, causes: Causes, variant: Variant) -> Result:
    """Simulate a scenario on what it pins. Only the automations among its causes run by themselves."""
    config, scope, span = scenario.config, call.scope, span_of(scenario.config)
    pinned = Pinned(call, scenario.pins, variant.gone)
    states = [it for it in config.get("states", ()) if it["entity_id"] not in variant.gone]
    switched = {
        it["entity_id"]: it["state"] == "on"
        for it in states
        if it["entity_id"].startswith("automation.") and "at" not in it
    }
    states = [it for it in states if it["entity_id"] not in switched]
    invented = invent(scope, span, states, config.get("events", ()), pinned.beginning)
    moments = [_moment(it, span) for it in config["expect"]]
    watched = [
        (at, it["entity_id"])
        for at, it in zip(moments, config["expect"], strict=True)
        if "state" in it
    ]
    variant = as_switched(scope, replace(variant, leading=causes.automations), switched)
    found = await simulate(
        call, Inputs(span=span, invented=invented, watched=watched, pinned=pinned), variant
    )
    names = Names(scope.registries)
    checks = [
        (_check_state if "state" in it else _check_calls)(names, it, at, found, span)
        for at, it in zip(moments, config["expect"], strict=True)
    ]
    return Result(
        scenario=scenario,
        span=span,
        checks=checks,
        causes=causes,
        invented=invented,
        pinned=pinned,
        unpinned=sorted(it for it in pinned.unpinned if it in causes),
        found=found,
    )


def _moment(expected: Mapping[str, Any], span: Span) -> float:
    at = parse_within(expected["at"], span, with_end=True) if "at" in expected else span.end
    return min(at.timestamp() + _SETTLED_SECONDS, span.end.timestamp() - _SETTLED_SECONDS)


def _is_same_state(one: str, other: str) -> bool:
    with suppress(ValueError):
        return one == other or float(one) == float(other)
    return False


def _has(found: Any, wanted: Mapping[str, Any]) -> bool:
    """Tell whether data has the wanted values. A template may give 20.0 or "20" for 20."""
    return isinstance(found, dict) and all(
        holds(found.get(key), it) or _is_same_state(str(found.get(key)), str(it))
        for key, it in wanted.items()
    )


def _check_state(
    names: Names, expected: Mapping[str, Any], at: float, found: Any, span: Span
) -> Check:
    entity_id, wanted = expected["entity_id"], expected.get("attributes", {})
    seen = (it for when, own, it in found["watched"] if (when, own) == (at, entity_id))
    state, attributes = next(seen, None) or (None, {})
    shown = {key: attributes.get(key) for key in wanted}
    passed = (
        state is not None and _is_same_state(state, expected["state"]) and _has(attributes, wanted)
    )

    def words(value: str | None, more: Mapping[str, Any]) -> str:
        text = names.state(entity_id, value) if value else Text("value.unknown")
        fields = Text("list.comma", items=[names.pair(spaced(it), more[it], it) for it in more])
        return Text("call.with", call=text, fields=fields) if more else text

    form = "%H:%M" if span.seconds <= 86400 else "%Y-%m-%d %H:%M"
    local = dt_util.as_local(moment(round(at)))
    values = {"entity": entity_id, "time": local.strftime(form + ":%S" * bool(local.second))}
    values["state"] = words(expected["state"], wanted)
    text = (
        Text("scenario.state", **values)
        if passed
        else Text("scenario.other_state", found=words(state, shown), **values)
    )
    return Check(expected, {"state": state, **shown} if wanted else state, passed, at, text)


def _check_calls(
    names: Names, expected: Mapping[str, Any], at: float, found: Any, _: Span
) -> Check:
    entity_id, wanted = expected.get("entity_id"), expected.get("data", {})
    fitting = {
        number
        for number, (_, service, entity_ids, data) in enumerate(found["kinds_of_call"])
        if service == expected["service"]
        and (entity_id is None or entity_id in entity_ids)
        and (not wanted or _has(data, wanted))
    }
    times = sum(number in fitting for _, number in found["calls"])
    passed = times == expected["times"] if "times" in expected else times > 0
    call = _call_words(names, expected["service"], [entity_id] if entity_id else [], wanted)
    if passed:
        text = Text("scenario.calls", call=call, times=times)
    elif "times" in expected:
        text = Text("scenario.other_calls", call=call, found=times, times=expected["times"])
    else:
        text = Text("scenario.no_call", call=call)
    return Check(expected, times, passed, at, text)


def _call_words(names: Names, service: str, entity_ids: list[str], data: Any) -> str:
    return call_words(names, WrittenCall(service, {"entity_id": entity_ids}, data), brief=True)
