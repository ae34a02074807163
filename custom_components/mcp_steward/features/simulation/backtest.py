"""ha_backtest: when an automation would have run, and what it would have done."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from homeassistant.helpers.script import DEFAULT_MAX
from homeassistant.util import dt as dt_util

from ...automation.targets import script_entity
from ...compat.recorder import has_recorder, outages
from ...compat.services import async_service_names
from ...const import HIDDEN, MASK
from ...helpers.thread_bridge import call_on
from ...model.arguments import Arg, limit
from ...model.errors import Code, StewardError
from ...model.replies import Clean
from ...model.times import Span, format_duration, moment, parse_bounds, parse_span, parse_time
from ...model.values import as_list, drop_empty, truncate
from ...policy.scope import CallerScope
from ...sandbox import Report, Sandbox
from ..base import Call, Tool
from ..objects.arguments import ID
from .invented import Invented, invent
from .subject import Subject, draft, saved

_DAYS = 366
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
    scope: CallerScope,
    subject: Subject,
    *,
    span: Span,
    invented: Invented,
    limit: int,
    report: Report,
) -> Clean:
    """Replay the period, and return the reply."""
    config, hass = subject.config, scope.registries.hass
    automation = {
        "triggers": config.get("triggers", config.get("trigger")),
        "conditions": as_list(config.get("conditions", config.get("condition"))),
        "variables": (config.get("trigger_variables") or {}) | (config.get("variables") or {}),
        "trigger_variables": config.get("trigger_variables") or {},
        "actions": config.get("actions", config.get("action")) or [],
        "mode": config.get("mode", "single"),
        "max": config.get("max", DEFAULT_MAX),
    }
    services = await call_on(hass.loop, async_service_names, hass)
    attributes = drop_empty(friendly_name=config.get("alias"), mode=automation["mode"])
    request = {
        "automation": automation,
        "this": (subject.entity_id or "automation.draft", attributes),
        "invented": invented.rows,
        "services": [
            it for it in services if not (script := script_entity(hass, it)) or scope.sees(script)
        ],
        "limit": limit,
        "masks": (MASK, HIDDEN),
    }
    found = await sandbox.replays.run(scope, span, request, report)
    outcomes, ran = found["outcomes"], found["outcomes"].get("ran", 0)
    notes = [*subject.notes, *invented.notes, *_caveats(automation["mode"], span, found)]
    if found["recorded"] and has_recorder(hass) and (down := await outages(hass, span)):
        notes.append(
            f"Home Assistant was down {len(down)}x, {format_duration(sum(it.seconds for it in down))} in "
            "all. Firings while it was down or starting count here."
        )
    reply = drop_empty(
        start=span.start,
        end=span.end,
        triggered=sum(outcomes.values()),
        ran=ran,
        failed=outcomes.get("failed"),
        undecided=outcomes.get("undecided"),
        by_trigger=found["triggers"] if len(as_list(automation["triggers"])) > 1 else None,
        runs=[moment(it) for it in found["runs"]],
        earlier_runs=ran - len(found["runs"]) or None,
        stopped=[drop_empty(**it | {"last": moment(it["last"])}) for it in found["stops"]],
        errors=[it | {"last": moment(it["last"])} for it in found["errors"]],
        not_replayed=truncate(list(_not_replayed(found)), 15),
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
    yield from (f"{why}: {', '.join(truncate(names, 8))}" for why, names in groups.items())


def _caveats(mode: str, span: Span, found: dict[str, Any]) -> Iterator[str]:
    if found["recorded"] and span.end > dt_util.utcnow():
        yield "From now on, entities keep their present state unless it is invented."
    if unread := found["unread"]:
        yield (
            f"Nothing read the invented state of {', '.join(truncate(unread, 8))}. Groups, template "
            "entities and others that derive from it keep their recorded states."
        )
    for path, why in list(found["unfollowed"].items())[:3]:
        yield f"{path} {why}, so runs count as ran without a check of the rest."
    if found["unfollowed"] and found["outcomes"].get("ran", 0) > 1 and mode == "single":
        yield "Mode single drops a run that overlaps another. Past that step, those count here."


_DRAFT = {"triggers": [{"trigger": "sun", "event": "sunset"}]}


async def _run(call: Call) -> Any:
    arguments, scope, sandbox = call.arguments, call.scope, call.context.sandbox
    if ("id" in arguments) == ("config" in arguments):
        raise StewardError(
            Code.INVALID, "Give either an automation's id or a config.", example={"config": _DRAFT}
        )
    span = period(arguments.get("start"), arguments.get("end"))
    invented = invent(scope, span, arguments.get("states", ()))
    subject = await (
        saved(call.workspace(), scope, arguments["id"])
        if "id" in arguments
        else draft(call.workspace(), scope, sandbox, arguments["config"], invented.entity_ids)
    )
    return await backtest(
        sandbox,
        scope,
        subject,
        span=span,
        invented=invented,
        limit=arguments["limit"],
        report=lambda share: call.progress(round(share * 100), 100, "Replaying"),
    )


TOOL = Tool(
    name="ha_backtest",
    title="Backtest an automation",
    description=(
        "When a saved or draft automation would have run, and which condition stopped it. "
        "Runs no actions."
    ),
    arguments={
        "id": replace(ID, description=""),
        "config": Arg("object", "A draft", example=_DRAFT, aliases=("automation", "yaml")),
        "start": Arg("string", "Default 7d"),
        "end": Arg("string"),
        "states": Arg(
            "array",
            "Invented, in place of recorded. at: ISO or 10m after start; omit for the first",
            items=Arg(
                "object",
                fields={
                    "entity_id": Arg("string", required=True),
                    "state": Arg("string", required=True),
                    "at": Arg("string", aliases=("time", "when")),
                    # As much as the recorder keeps of a real state.
                    "attributes": Arg("object", max_size=16 * 1024),
                },
            ),
            max_size=2000,
        ),
        "limit": limit(10),
    },
    run=_run,
    for_guests=False,
)
