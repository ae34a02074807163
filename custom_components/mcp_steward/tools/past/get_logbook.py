"""ha_get_logbook."""

from dataclasses import replace

from ...home.recorder import BEHIND, committed
from ...insight.past.causes import Causes
from ...insight.past.logbook import logbook
from ...model.arguments import limit
from ...model.replies import Page
from ..base import Call, Tool
from .common import END, entities_of, entity_list, span_of, start


async def _run(call: Call) -> Page:
    sight, span = call.sight(), span_of(call)
    current = await committed(sight.hass)
    causes = Causes(sight, call.box.policy.store)
    page = await logbook(sight, causes, await entities_of(call), span, call.window)
    return page if current else replace(page, extra={**page.extra, "note": BEHIND})


TOOL = Tool(
    name="ha_get_logbook",
    title="Read the logbook",
    description="What happened and who or what caused it, newest first; by default in the whole home.",
    arguments={
        "entity_ids": entity_list(),
        "start": start("24h"),
        "end": END,
        "limit": limit(30, 500),
    },
    run=_run,
    for_guests=False,
)
