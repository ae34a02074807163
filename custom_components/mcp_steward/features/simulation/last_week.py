"""What a change would have done differently over the last seven days, in one line."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from homeassistant.util import dt as dt_util

from ...changes.wording.names import Names
from ...compat.recorder import has_recorder
from ...model.errors import StewardError
from ...model.text import Text
from ...model.times import moment, parse_span
from ...model.values import digest
from ..base import Call
from .causes import Wiring
from .edited import Edited
from .invented import Invented
from .subject import Variant, as_switched
from .twin import Inputs, simulate

_SECONDS = 14
_PARTS = 3
_NIGHT, _MORNING = 23, 5
_NOUNS = {
    **{it: it for it in ("turn_on", "turn_off", "lock", "unlock")},
    "open_cover": "open",
    "close_cover": "close",
}

type Key = tuple[str, str | None]
"""A service, and one of the entities that it is called on."""


async def last_week(call: Call, edited: Edited) -> str:
    """Simulate the week with and without a change. A failure is told, since the change may be sound."""
    if not has_recorder(call.scope.registries.hass):
        return Text("week.no_record")
    today = Wiring(call.context.behaviors, call.scope.hidden)
    leading = await today.users(edited.simulated) | await edited.wiring.users(edited.simulated)
    if not leading:
        return Text("week.nothing_runs")
    inputs = Inputs(span=parse_span("7d", None), invented=Invented(), seconds=_SECONDS)
    sides = []
    try:
        for variant in (Variant(), edited.variant):
            own = as_switched(call.scope, replace(variant, leading=leading))
            sides.append(await simulate(call, inputs, own))
    except StewardError as err:
        return Text("week.failed", cause=err.for_owner)
    if any(it.get("halted") for it in sides):
        return Text("week.halted")
    parts = _parts(Names(call.scope.registries), *map(_calls, sides))
    if len(parts) > _PARTS:
        parts = [*parts[:_PARTS], Text("week.others", count=len(parts) - _PARTS)]
    if failed := max(
        0, sides[1]["outcomes"].get("failed", 0) - sides[0]["outcomes"].get("failed", 0)
    ):
        parts.append(Text("week.errors", count=failed))
    text = Text("list.semicolon", items=parts) if parts else Text("week.same")
    # "No difference" must not be said of a trigger or a step that was never tried.
    unsure = {
        it
        for side in sides
        for (it, _), _ in side["skipped"]
        if it in leading or it in edited.simulated
    }
    is_partial = unsure or edited.beyond or any(it["outcomes"].get("undecided") for it in sides)
    return Text("week.partly" if is_partial else "week.line", difference=text)


def _calls(found: Any) -> dict[Key, Counter[tuple[int, str]]]:
    """Count the calls by their second and their data. Who makes one does not matter to the home."""
    kinds, calls = found["kinds_of_call"], defaultdict[Key, Counter[tuple[int, str]]](Counter)
    marks = [digest(it[3]) for it in kinds]
    for at, number in found["calls"]:
        _, service, entity_ids, _ = kinds[number]
        for entity_id in entity_ids or [None]:
            calls[service, entity_id][int(at), marks[number]] += 1
    return calls


def _parts(names: Names, before: dict[Key, Any], after: dict[Key, Any]) -> list[str]:
    """Word what differs for each service and entity, the largest difference first."""
    parts = []
    for key in sorted({*before, *after}, key=str):
        was, now = before.get(key, Counter()), after.get(key, Counter())
        more, altered = now.total() - was.total(), min((now - was).total(), (was - now).total())
        if more:
            text = Text(
                "week.more" if more > 0 else "week.fewer",
                count=abs(more),
                calls=_noun(names, key, abs(more)),
            )
            late = _at_night(now) - _at_night(was)
            if 0 < late <= more:
                text = Text("week.late", calls=text, count=late)
            parts.append((abs(more), text))
        if altered:
            text = Text("week.altered", count=altered, calls=_noun(names, key, altered))
            parts.append((altered, text))
    return [text for _, text in sorted(parts, key=lambda it: -it[0])]


def _at_night(calls: Counter[tuple[int, str]]) -> int:
    hours = ((dt_util.as_local(moment(at)).hour, count) for (at, _), count in calls.items())
    return sum(count for hour, count in hours if not _MORNING <= hour < _NIGHT)


def _noun(names: Names, key: Key, count: int) -> str:
    service, entity_id = key
    domain, _, name = service.partition(".")
    if entity_id is None:
        return Text("week.call", count=count, service_id=service)
    target = names.thing(entity_id)
    if domain == "script" and name != "turn_off":
        return Text("week.run", count=count, target=target)
    if name in _NOUNS:
        return Text(f"week.{_NOUNS[name]}", count=count, target=target)
    return Text("week.call_on", count=count, service_id=service, target=target)
