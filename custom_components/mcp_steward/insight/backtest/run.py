"""Running a backtest, and wording what it found."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from homeassistant.util import dt as dt_util

from ...home.recorder import outages
from ...home.sandbox import Report, Sandbox
from ...model.const import HIDDEN, MASK
from ...model.errors import Code, StewardError
from ...model.replies import Clean
from ...model.times import Span, lasting, moment, parse_bounds, parse_span, parse_time
from ...model.trees import leaves
from ...model.values import as_list, present, some
from ...policy.view import View
from .invented import Invented
from .subject import Subject

_DAYS = 366
_WAITS = {"delay", "wait_template", "wait_for_trigger"}
_GAPS = {
    "missing": "No such entity",
    "secret": "Kept secret",
    "attribute": "Attribute not recorded",
    "unrecorded": "Not recorded",
    "late": "Nothing recorded",
}


def period(start: str | None, end: str | None) -> Span:
    """Read the period. Unlike a stretch of history, it may reach into the future."""
    now = dt_util.utcnow()
    first, last = parse_bounds(start, end, now)
    # "This week" on its own is the week so far.
    if last and last > now and (end or (first and first >= now)):
        span = Span(first or now, last)
    elif first and first >= now and not end:
        span = Span(first, parse_time("+1d", first))
    else:
        span = parse_span(start, end, "7d", now)
    if not 0 < span.seconds <= _DAYS * 86400:
        raise StewardError(Code.INVALID, f"The end must follow the start, within {_DAYS} days.")
    return span


async def backtest(  # noqa: PLR0913
    sandbox: Sandbox,
    view: View,
    subject: Subject,
    *,
    span: Span,
    invented: Invented,
    limit: int,
    report: Report,
) -> Clean:
    """Replay the period, and return the reply."""
    config = subject.config
    automation = {
        "triggers": config.get("triggers", config.get("trigger")),
        "conditions": as_list(config.get("conditions", config.get("condition"))),
        "variables": (config.get("trigger_variables") or {}) | (config.get("variables") or {}),
        "trigger_variables": config.get("trigger_variables") or {},
    }
    attributes = present(friendly_name=config.get("alias"), mode=config.get("mode", "single"))
    request = {
        "automation": automation,
        "this": (subject.entity_id or "automation.draft", attributes),
        "invented": invented.rows,
        "limit": limit,
        "masks": (MASK, HIDDEN),
    }
    found = await sandbox.replays.run(view, span, request, report)
    outcomes, ran = found["outcomes"], found["outcomes"].get("ran", 0)
    notes = [*subject.notes, *invented.notes, *_caveats(config, span, found)]
    hass = view.mirror.hass
    recorded = found["recorded"] and "recorder" in hass.config.components
    if recorded and (down := await outages(hass, span)):
        notes.append(
            f"Home Assistant was down {len(down)}x, {lasting(sum(it.seconds for it in down))} in "
            "all. Firings while it was down or starting count here."
        )
    reply = present(
        start=span.start,
        end=span.end,
        triggered=sum(outcomes.values()),
        ran=ran,
        undecided=outcomes.get("undecided"),
        by_trigger=found["triggers"] if len(as_list(automation["triggers"])) > 1 else None,
        runs=[moment(it) for it in found["runs"]],
        earlier_runs=ran - len(found["runs"]) or None,
        stopped=[present(**it | {"last": moment(it["last"])}) for it in found["stops"]],
        not_replayed=some(list(_not_replayed(found)), 15),
        warnings=found["warnings"],
        notes=notes,
    )
    # All of it comes from the caller's own words, or from what it may see.
    return Clean(reply)


def _not_replayed(found: dict[str, Any]) -> Iterator[str]:
    yield from (f"{path}: {why}" for path, why in found["skipped"].items())
    groups = defaultdict(list)
    for what, (cause, since) in sorted(found["gaps"].items()):
        until = since and dt_util.as_local(moment(since)).isoformat(timespec="minutes")
        groups[f"{_GAPS[cause]} before {until}" if until else _GAPS[cause]].append(what)
    yield from (f"{why}: {', '.join(some(names, 8))}" for why, names in groups.items())


def _caveats(config: dict[str, Any], span: Span, found: dict[str, Any]) -> Iterator[str]:
    if found["recorded"] and span.end > dt_util.utcnow():
        yield "From now on, entities keep their present state unless it is invented."
    steps = leaves(config.get("actions", config.get("action")))
    if (
        found["outcomes"].get("ran", 0) > 1
        and config.get("mode", "single") == "single"
        and any(_WAITS.intersection(path) for path, _ in steps)
    ):
        yield "Its actions wait, and mode single drops a run that overlaps another. Those count here."
