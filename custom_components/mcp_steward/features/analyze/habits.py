"""What people do by hand at the same time, or right after the same thing, day after day."""

from bisect import bisect_left
from collections import Counter, defaultdict
from datetime import date, timedelta
from statistics import median
from typing import Any

from ...compat import recorder_events
from ...helpers.thread_bridge import yield_periodically
from ...model.times import Span, moment
from ...model.values import drop_empty
from ..history.redactor import NO_VALUE, HistoryRedactor
from .clock import DAY_MINUTES, WEEK_PARTS, clock, day_and_minute

type Change = tuple[str, str]

_OPERATED = (
    *("light", "switch", "fan", "cover", "lock", "climate", "media_player", "valve", "vacuum"),
    *("humidifier", "input_boolean", "input_select", "alarm_control_panel"),
)
_CUES = ("binary_sensor", "person", "device_tracker")
_PASSING = (*NO_VALUE, "opening", "closing", "locking", "unlocking", "buffering", "arming")
_MOST_CHANGES = 100_000
_MOST_SHOWN = 15
_WINDOW_MINUTES = 40
_CUE_SECONDS = 120
_MOST_CUES = 30
_LEAST_TIMES = 4
_LEAST_SHARE = 0.6


async def analyze(
    redactor: HistoryRedactor, entity_ids: list[str], span: Span, most: int = _MOST_SHOWN
) -> dict[str, Any]:
    """Find habits among the changes that no automation made."""
    hass, scope = redactor.hass, redactor.scope
    operated = set(entity_ids) or scope.registries.by_domain.union(_OPERATED) - scope.hidden
    operated = {it for it in operated if not redactor.masks(it)}
    sensed = scope.registries.by_domain.union(_CUES) - scope.hidden
    automated = {
        it.context
        async for it in recorder_events.events(hass, span, [recorder_events.AUTOMATION_RAN])
    }
    by_hand: defaultdict[Change, list[float]] = defaultdict(list)
    cues: list[tuple[float, Change]] = []
    oldest, count = span.end.timestamp(), 0
    async for it in recorder_events.changes(hass, span, operated | sensed):
        oldest = it.at
        if (count := count + 1) == _MOST_CHANGES:
            break
        if it.state in _PASSING or it.before in NO_VALUE:
            continue
        change = (str(it.entity_id), str(it.state))
        if it.entity_id not in operated:
            cues.append((it.at, change))
        elif it.context not in automated and it.parent is None:
            by_hand[change].append(it.at)
    cues.reverse()
    # The first and the last day are not whole, so they would count against a habit.
    first, last = day_and_minute(oldest)[0], day_and_minute(span.end.timestamp())[0]
    days = [first + timedelta(days=it) for it in range(1, (last - first).days)]
    totals = Counter(change for _, change in cues)
    found = [
        (share, {"entity_id": entity_id, "to": state, **habit})
        async for (entity_id, state), times in yield_periodically(by_hand.items())
        if len(times) >= _LEAST_TIMES
        for share, habit in (*_by_clock(times, days), *_by_cue(times, cues, totals))
    ]
    found.sort(key=lambda it: (-it[0], it[1]["entity_id"]))
    return {"habits": [it for _, it in found[:most]]} | drop_empty(
        more=len(found[most:]) or None,
        next="Give entity_ids for the rest." if found[most:] else None,
        days=len(days),
        too_short=f"A habit by the clock takes {_LEAST_TIMES} whole days to show."
        if len(days) < _LEAST_TIMES
        else None,
        not_read_before=moment(oldest) if count == _MOST_CHANGES else None,
        note="From changes that no automation made; a device's own schedule looks the same.",
    )


def _by_clock(times: list[float], days: list[date]) -> list[tuple[float, dict[str, Any]]]:
    """Take the fullest window of the day again and again, while it is full enough."""
    left, found = [day_and_minute(it) for it in times], []
    # What happens all day long fills any window, and is no habit.
    while left and len(times) <= 12 * len(days):
        windows = (
            [(day, at) for day, at in left if (at - start) % DAY_MINUTES <= _WINDOW_MINUTES]
            for start in sorted({at for _, at in left})
        )
        window = max(windows, key=lambda it: len({day for day, _ in it}))
        seen = {day for day, _ in window}.intersection(days)
        shares = {
            name: (
                sum(it.weekday() in part for it in seen),
                sum(it.weekday() in part for it in days),
            )
            for name, part in WEEK_PARTS.items()
        }
        usual = {name: it for name, it in shares.items() if it[0] and it[0] >= it[1] * _LEAST_SHARE}
        hits, chances = (sum(it[index] for it in usual.values()) for index in (0, 1))
        if hits < _LEAST_TIMES:
            break
        # Counted from one of them, so that a window may span midnight.
        base = window[0][1] - _WINDOW_MINUTES
        around = clock(base + median((at - base) % DAY_MINUTES for _, at in window))
        when = "daily" if len(usual) > 1 else next(iter(usual))
        found.append(
            (hits / chances, {"around": around, "on": when, "seen": f"{hits} of {chances} days"})
        )
        left = [it for it in left if it not in window]
    return found


def _by_cue(
    times: list[float], cues: list[tuple[float, Change]], totals: Counter[Change]
) -> list[tuple[float, dict[str, Any]]]:
    """Find the sensor change that is most reliably followed by this one."""
    followed: defaultdict[Change, set[float]] = defaultdict(set)
    for at in times:
        start, end = (bisect_left(cues, (it,)) for it in (at - _CUE_SECONDS, at + 0.001))
        for when, change in cues[max(start, end - _MOST_CUES) : end]:
            followed[change].add(when)
    shares = [
        (len(it) / totals[cue], cue) for cue, it in followed.items() if len(it) >= _LEAST_TIMES
    ]
    if not shares or max(shares)[0] < _LEAST_SHARE:
        return []
    share, cue = max(shares)
    seen = f"{len(followed[cue])} of {totals[cue]} times"
    return [(share, {"after": f"{cue[0]} turns {cue[1]}", "seen": seen})]
