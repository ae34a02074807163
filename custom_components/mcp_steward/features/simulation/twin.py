"""One simulation, from the parent's side: what the child is sent, and the answers to its questions."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import probatio

from homeassistant.helpers import config_validation as cv

from ...automation.targets import script_entity
from ...compat.services import ServiceInfo, async_service_names
from ...const import HIDDEN, MASK
from ...helpers.thread_bridge import call_on, compute
from ...model.deadline import WAIT_SECONDS
from ...model.times import Span, moment, parse_period
from ...model.trees import at, leaves
from ...sandbox import Report
from ...sandbox.wire import compressed, portable
from ..base import Call
from .definitions import Definition
from .invented import Invented
from .past import Past
from .pins import Pinned
from .reach import Slice
from .stand_ins import StandIns
from .subject import Variant

_DAY = 86400
_LONGEST_RUN_UP = 31 * _DAY


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """What happens to the home in a simulation, beside what is recorded."""

    span: Span
    invented: Invented
    subject: str | None = None
    """The automation whose runs are counted, or None for all."""
    watched: Sequence[tuple[float, str]] = ()
    """The moments and the entities whose states the findings are to have."""
    followed: Sequence[str] = ()
    """The entities to compare with the record at the end, beside those that get a call."""
    pinned: Pinned | None = None
    """Takes the place of the record, and of all that the real home has done so far."""
    limit: int = 10
    seconds: float = WAIT_SECONDS


async def _no_report(_: float) -> None:
    pass


async def simulate(
    call: Call, inputs: Inputs, variant: Variant, report: Report = _no_report
) -> Any:
    """Run the home as the caller may see it, and return the child's findings."""
    await call.context.behaviors.refresh()
    return await _Twin(call, inputs, variant).run(report)


class _Twin:
    def __init__(self, call: Call, inputs: Inputs, variant: Variant) -> None:
        self._call, self._inputs, self._variant = call, inputs, variant
        behaviors, scope = call.context.behaviors, call.scope
        # With nothing recorded, what follows the clock must be worked out, as in the future.
        span = parse_period("tomorrow", None) if inputs.pinned else inputs.span
        self._slice = Slice(behaviors, call.workspace(), scope, span, variant)
        self._stand_ins = StandIns(behaviors, scope)
        self._past = inputs.pinned or Past(call.redactor(), inputs.span, self._slice.leads)
        self._since = inputs.span.start.timestamp()

    async def run(self, report: Report) -> Any:
        inputs, invented, span = self._inputs, self._inputs.invented, self._inputs.span
        load = await self._slice.begin(
            sorted(invented.entity_ids), {it[1] for it in invented.events}
        )
        load += await self._slice.commanded(entity_id for _, entity_id in inputs.watched)
        load = self._as_begun(load)
        # A day tells when one automation last ran. For a whole home it would cost too much.
        run_up = await compute(_longest_wait, load) + (_DAY if inputs.subject else 1)
        self._since = span.start.timestamp() - min(run_up, _LONGEST_RUN_UP)
        request = {
            "since": self._since,
            "start": span.start.timestamp(),
            "end": span.end.timestamp(),
            "subject": inputs.subject,
            "load": load,
            "invented": invented.rows,
            "events": invented.events,
            "watched": list(inputs.watched),
            "followed": list(inputs.followed),
            "services": await self._services(),
            "limit": inputs.limit,
            "seconds": inputs.seconds,
            "masks": (MASK, HIDDEN),
        }
        sandbox = self._call.context.sandbox
        found = await sandbox.simulations.run(self._call.scope, request, self._answer, report)
        kept = "{}, so it keeps its recorded states"
        found["skipped"] += [
            ((it, ""), kept.format(why)) for it, why in self._slice.left_out.items()
        ]
        return found

    def _as_begun(self, load: list[Definition]) -> list[Definition]:
        """Say which automations are on, and have a scenario forget when anything last ran."""
        for it in load:
            if "last_triggered" in it and self._inputs.pinned:
                it["last_triggered"] = None
            if it["entity_id"] in self._variant.switched:
                it["is_on"] = self._variant.switched[it["entity_id"]]
        return load

    async def _services(self) -> dict[str, str]:
        """Return each service that the caller may know of, with whether it responds."""
        scope, hass, found = self._call.scope, self._call.scope.registries.hass, {}
        for name in await call_on(hass.loop, async_service_names, hass):
            script, info = script_entity(hass, name), ServiceInfo.find(hass, name)
            if info and (script is None or scope.sees(script)):
                found[name] = (
                    "only" if info.only_responds else "optional" if info.responds else "none"
                )
        for entity_id, config in self._variant.configs.items():
            if entity_id.startswith("script.") and config is None:
                found.pop(entity_id, None)
            elif entity_id.startswith("script."):
                found[entity_id] = "optional"
        return found

    async def _answer(self, question: dict[str, Any]) -> AsyncIterator[Any]:
        scrub, span = self._call.scope.scrub, Span(moment(self._since), self._inputs.span.end)
        match question:
            case {"past": entity_id}:
                async for message in self._past.of(entity_id, span):
                    # Months of rows would not fit into the child's memory as objects.
                    yield compressed(message) if isinstance(message, list) else message
                yield None
            case {"events": event_type}:
                yield portable(await self._past.events(event_type, span), scrub)
            case {"call": name, "data": data}:
                answer = await self._stand_ins.call(name, data)
                targets = answer.get("entity_ids", ()) if self._slice.is_command(name) else ()
                load = await self._slice.commanded(targets)
                yield portable(answer | {"load": self._as_begun(load)}, scrub)
            case {"obey": name, "entity_id": entity_id, "data": data, "before": before}:
                yield portable(await self._stand_ins.obey(name, entity_id, data, before), scrub)


def _longest_wait(load: list[Definition]) -> float:
    """Return the longest `for`, since a wait that was under way at the start must end in time."""
    waits = {path[: path.index("for") + 1] for path, _ in leaves(load) if "for" in path}
    longest = 0.0
    for path in waits:
        with suppress(probatio.Invalid):
            longest = max(longest, cv.positive_time_period(at(load, path)).total_seconds())
    return longest
