"""ha_backtest: what an automation, a draft or the whole home would do, or would have done."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from homeassistant.util import dt as dt_util

from ...compat.recorder import has_recorder, outages
from ...model import limits
from ...model.arguments import Arg, limit
from ...model.caller import Profile
from ...model.errors import Code, StewardError
from ...model.replies import Charted, Clean, Page
from ...model.times import Span, format_duration, parse_period
from ...model.values import as_list, drop_empty, truncate
from ..base import Call, Tool
from ..coercion import coerce
from ..objects.apply import CHANGES, steps_of
from ..objects.arguments import ID
from ..objects.bulk import stage_steps
from . import findings
from .chart import timeline_chart
from .invented import invent
from .subject import Subject, Variant, draft, drafted, saved
from .twin import Inputs, simulate

_DRAFT = {"triggers": [{"trigger": "sun", "event": "sunset"}]}


async def _subject(call: Call, invented: set[str]) -> Subject | None:
    arguments, scope = call.arguments, call.scope
    if "config" in arguments and arguments.keys() & {"id", "changes"}:
        raise StewardError(Code.INVALID, "Give either a config, or an id and changes.")
    if "id" in arguments:
        return await saved(call.workspace(), scope, arguments["id"])
    if "config" in arguments:
        return await draft(
            call.workspace(), scope, call.context.sandbox, arguments["config"], invented
        )
    return None


async def _changed(call: Call, today: Variant) -> Variant:
    """Check a draft as `ha_apply` would, and lay it over the home."""
    if not call.caller.profile.includes(Profile.BUILD):
        raise StewardError(Code.DENIED, "It takes the build profile to simulate changes.")
    planner = call.planner()
    # A draft may break a scenario, which is one reason to look at it here.
    planner.workspace.simulator = None
    steps = coerce(
        Arg("object", fields={"changes": CHANGES}), {"changes": call.arguments["changes"]}
    )
    await stage_steps(call, planner, steps_of(steps))
    draft = await drafted(planner, call.scope)
    await planner.plan()
    return replace(draft, configs={**today.configs, **draft.configs}, leading=today.leading)


async def _run(call: Call) -> Charted:
    arguments, hass = call.arguments, call.scope.registries.hass
    span = parse_period(arguments.get("start"), arguments.get("end"))
    invented = invent(call.scope, span, arguments.get("states", ()), arguments.get("events", ()))
    variant, entity_id, notes = Variant(), None, list(invented.notes)
    if subject := await _subject(call, invented.entity_ids):
        entity_id, notes = subject.entity_id or "automation.draft", [*subject.notes, *notes]
        variant = Variant(configs={entity_id: subject.config}, leading=frozenset([entity_id]))
    inputs = Inputs(span=span, invented=invented, subject=entity_id, limit=arguments["limit"])
    today = None
    if "changes" in arguments:
        inputs, changed = replace(inputs, seconds=inputs.seconds / 3), await _changed(call, variant)
        today, variant = await simulate(call, inputs, variant), changed
        commanded = {it for _, _, entity_ids, _ in today["kinds_of_call"] for it in entity_ids}
        inputs = replace(inputs, followed=sorted(commanded))
    found = await simulate(
        call, inputs, variant, lambda share: call.progress(round(share * 100), 100, "Simulating")
    )
    notes += _caveats(span, found)
    if found["recorded"] and has_recorder(hass) and (down := await outages(hass, span)):
        notes.append(
            f"Home Assistant was down {len(down)}x, {format_duration(sum(it.seconds for it in down))} in "
            "all. Firings while it was down or starting count here."
        )
    triggers = subject and subject.config.get("triggers", subject.config.get("trigger"))
    reply = findings.summary(found, span, entity_id) | drop_empty(
        by_trigger=found["triggers"] if len(as_list(triggers)) > 1 else None,
        difference=today and findings.difference(today, found),
        notes=notes,
    )
    listed = max(arguments["limit"], findings.LISTED_CALLS)
    calls = findings.calls(found, listed)
    shown = calls[call.offset : call.offset + listed]
    # All of it comes from the caller's own words, or from what it may see.
    page = Page(
        "calls",
        [Clean(it) for it in shown],
        len(calls),
        {key: Clean(it) for key, it in reply.items()},
    )
    return Charted(page, partial(timeline_chart, call.scope, span, found, today))


def _caveats(span: Span, found: dict[str, Any]) -> Iterator[str]:
    if found["recorded"] and span.end > dt_util.utcnow():
        yield "From now on, sensors and people keep their present state unless it is invented."
    if unread := found["unread"]:
        yield f"Nothing read what was invented for {', '.join(truncate(unread, 8))}."


TOOL = Tool(
    name="ha_backtest",
    title="Simulate the home",
    description=(
        "Simulate an automation (id or config) or the whole home, on recorded or invented states: "
        "the calls it would make, what stopped it, errors. Touches nothing. Try it before saving."
    ),
    arguments={
        "id": replace(ID, description=""),
        "config": Arg("object", "A draft", example=_DRAFT, aliases=("automation", "yaml")),
        "changes": Arg(
            "array",
            "A draft as for ha_apply; gives the difference",
            items=Arg("object"),
            max_size=limits.LIST_ITEMS,
        ),
        "start": Arg("string", "Default 7d"),
        "end": Arg("string"),
        "states": Arg(
            "array",
            "Invented, in place of recorded. at: ISO or 10m after start; omit to begin with it",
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
        "events": Arg(
            "array",
            items=Arg(
                "object",
                fields={
                    "event_type": Arg("string", required=True, max_size=64),
                    "data": Arg("object", aliases=("event_data",), max_size=16 * 1024),
                    "at": Arg("string", aliases=("time", "when")),
                },
            ),
            max_size=2000,
        ),
        "limit": limit(10),
    },
    run=_run,
    for_guests=False,
    has_chart=True,
)
