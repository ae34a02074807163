"""ha_watch."""

from dataclasses import replace
import time
from typing import Any

from homeassistant.const import EVENT_STATE_CHANGED, EVENT_STATE_REPORTED

from ...home.hop import paced
from ...home.listening import listening
from ...insight.past.causes import Causes, in_words
from ...insight.past.watch import event_line
from ...model.arguments import Arg
from ...model.deadline import WAIT_SECONDS
from ...model.errors import Code, StewardError
from ...model.values import present
from ..base import Call, Tool
from .common import entities_of, entity_list

_REPORT_SECONDS = 1


async def _run(call: Call) -> dict[str, Any]:
    arguments, entity_ids = call.arguments, await entities_of(call)
    event_type = arguments.get("event_type", EVENT_STATE_CHANGED if entity_ids else None)
    if event_type in (None, EVENT_STATE_REPORTED):
        raise StewardError(
            Code.INVALID,
            "Give entity_ids, or an event_type other than state_reported.",
            example={"event_type": "zha_event", "seconds": 30},
        )
    seconds = min(arguments["seconds"], WAIT_SECONDS)
    count, sight = arguments["count"], call.sight()
    lines: list[dict[str, Any]] = []
    async with listening(sight.hass, event_type, entity_ids) as inbox:
        began, reported = time.monotonic(), -_REPORT_SECONDS - 1.0
        while len(lines) < count and (waited := time.monotonic() - began) < seconds:
            if waited - reported >= _REPORT_SECONDS:
                await call.progress(reported := waited, seconds, f"Listening; {len(lines)} so far")
            events = await inbox.take(min(_REPORT_SECONDS, seconds - waited))
            # The owner may hide something, or a hidden entity appear, while this runs.
            if (view := await call.box.policy.view(call.caller)) is not sight.view:
                sight = replace(call, view=view).sight()
            causes = Causes(sight, call.box.policy.store)
            async for event in paced(events):
                if len(lines) < count and (line := event_line(sight, event)):
                    user_id = event.context.user_id
                    lines.append(
                        line | present(by=user_id and in_words([await causes.user(user_id)]))
                    )
    cut_short = seconds < arguments["seconds"] and len(lines) < count
    return {"events": lines, "seconds": round(time.monotonic() - began, 1)} | present(
        note="Events came too fast, and some were skipped." if inbox.overflowed else None,
        next=f"One watch lasts at most {WAIT_SECONDS} s. Call again for more."
        if cut_short
        else None,
    )


TOOL = Tool(
    name="ha_watch",
    title="Watch events",
    description="Wait for the next events, or changes of entities, until count or seconds is reached.",
    arguments={
        "event_type": Arg("string", "Such as zha_event, or * for all", aliases=("event",)),
        "entity_ids": entity_list(),
        "seconds": Arg(
            "number",
            f"Default 15, up to {WAIT_SECONDS}",
            default=15,
            bounds=(0.1, 120),
            aliases=("timeout", "duration"),
        ),
        "count": Arg("integer", "Default 10", default=10, bounds=(1, 100), aliases=("limit",)),
    },
    run=_run,
    idempotent=False,
    for_guests=False,
    waits=True,
)
