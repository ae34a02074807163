"""ha_get_changes: the timeline of changes, or one change in full."""

from itertools import islice
import math
import re
from typing import Any

from homeassistant.util import dt as dt_util

from ...changes.journal import Change
from ...changes.timeline import in_full, known, line, own_only
from ...compat import lookups
from ...helpers.thread_bridge import yield_periodically
from ...model.arguments import Arg, limit
from ...model.deadline import WAIT_SECONDS
from ...model.errors import StewardError
from ...model.plan import Status
from ...model.replies import Page
from ...model.times import parse_bounds
from ...model.values import encode
from ..base import Call, Tool
from ..history.arguments import END, start

_FILTERS = frozenset({"object", "start", "end"})


async def _run(call: Call) -> Page | dict[str, Any]:
    engine, caller, scope = call.context.engine, call.caller, call.scope
    engine.approvals.waiting()
    if (change_id := call.arguments.get("change_id")) is None:
        return _timeline(call) if _FILTERS.isdisjoint(call.arguments) else await _filtered(call)
    change = known(engine.journal, caller, scope, change_id)
    if change.status in (Status.PENDING, Status.RUNNING) and (
        seconds := call.arguments.get("wait")
    ):
        await engine.wait(change_id, min(seconds, WAIT_SECONDS))
        change = engine.journal.get(change_id) or change
    return in_full(change, scope) | engine.progress(change_id)


def _timeline(call: Call) -> Page:
    journal, caller, scope = call.context.engine.journal, call.caller, call.scope
    only = caller.id if own_only(caller, scope) else None
    changes = islice(journal.newest(only), call.window.start, call.window.stop)
    return Page("changes", [line(it) for it in changes], journal.count(only))


async def _filtered(call: Call) -> Page:
    arguments, caller = call.arguments, call.caller
    since, until = parse_bounds(arguments.get("start"), arguments.get("end"), dt_util.utcnow())
    changes = call.context.engine.journal.between(
        since.timestamp() if since else 0,
        until.timestamp() if until else math.inf,
        caller.id if own_only(caller, call.scope) else "",
        "",
    )
    wanted = await _spellings(call, arguments["object"]) if "object" in arguments else None
    found = [
        line(it)
        async for it in yield_periodically(changes)
        if wanted is None or wanted.search(call.scope.conceal(_objects(it)))
    ]
    return Page("changes", found[call.window], len(found))


async def _spellings(call: Call, text: str) -> re.Pattern[str]:
    """Match an object as it was given, and by the ids under which changes to it are kept."""
    hass, names = call.scope.registries.hass, {text}
    try:
        entity_id = await call.names.entity(text)
    except StewardError:
        entity_id = ""
    if entity_id:
        names.add(entity_id)
        domain, entry = entity_id.partition(".")[0], lookups.entity(hass, entity_id)
        if entry and domain in ("automation", "script", "scene"):
            names.add(f"{domain} {entry.unique_id}")
    registries = call.scope.registries
    for kind in ("area", "floor", "label"):
        places = getattr(registries, f"{kind}s").items()
        names.update(f"{kind} {key}" for key, it in places if it.name.casefold() == text.casefold())
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)


def _objects(change: Change) -> str:
    """Return what names the objects of a change, but not the ones that their configs only use."""
    headings = [it for it in change.diff.splitlines() if it.startswith("=== ")]
    reached = "" if change.is_edit else encode(change.result).decode()
    return "\n".join([change.summary, *headings, reached])


TOOL = Tool(
    name="ha_get_changes",
    title="Changes and approvals",
    description=(
        "The timeline of changes, newest first; or one change's status, progress, result and diff."
    ),
    arguments={
        "change_id": Arg("string", aliases=("id",)),
        "wait": Arg("number", f"Seconds to wait for an approval or outcome, up to {WAIT_SECONDS}"),
        "object": Arg(
            "string",
            "Only changes to this id, name, file or kind",
            aliases=("entity_id", "kind", "filter", "query"),
            max_size=300,
        ),
        "start": start(),
        "end": END,
        "limit": limit(20, 200),
    },
    run=_run,
    waits=True,
)
