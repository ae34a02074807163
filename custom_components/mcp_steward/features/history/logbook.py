"""ha_get_logbook: what happened, newest first, each with who caused it."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from homeassistant.const import (
    EVENT_HOMEASSISTANT_START,
    EVENT_HOMEASSISTANT_STOP,
    EVENT_LOGBOOK_ENTRY,
)

from ...compat import recorder_events
from ...compat.recorder import BEHIND, committed
from ...compat.recorder_events import AUTOMATION_RAN, SCRIPT_RAN, RecorderRow
from ...const import HIDDEN, MASK
from ...helpers.thread_bridge import yield_periodically
from ...model.arguments import limit
from ...model.replies import Page
from ...model.times import Span, moment
from ...model.values import drop_empty
from ..base import Call, Tool
from .arguments import END, entities_of, entity_list, span_of, start
from .causes import Causes, in_words
from .redactor import HistoryRedactor

_COUNTED_AHEAD = 200
_OWN_WORDS = {
    AUTOMATION_RAN: "triggered",
    SCRIPT_RAN: "started",
    EVENT_HOMEASSISTANT_START: "Home Assistant started",
    EVENT_HOMEASSISTANT_STOP: "Home Assistant stopped",
}


async def logbook(
    redactor: HistoryRedactor, causes: Causes, entity_ids: list[str], span: Span, window: slice
) -> Page:
    """Return a page. Reading stops a little past it, and the reply then says where."""
    hass, most = redactor.hass, window.stop + _COUNTED_AHEAD
    found: list[tuple[RecorderRow, dict[str, Any]]] = []
    watched = entity_ids or [it async for it in _eventful(redactor)]
    async for change in recorder_events.changes(hass, span, watched):
        found.append((change, causes.change(change)))
        if len(found) > most:
            break
    entities = redactor.scope.registries.entities
    devices = [device for it in entity_ids if it in entities and (device := entities[it].device_id)]
    kinds = {*map(str, _OWN_WORDS), EVENT_LOGBOOK_ENTRY, *recorder_events.described_events(hass)}
    enough = len(found) + most
    async for event in recorder_events.events(hass, span, kinds, [*entity_ids, *devices]):
        if entry := await _event(redactor, causes, event):
            found.append((event, entry))
        if len(found) > enough:
            break
    found.sort(key=lambda it: -it[0].at)
    page = found[window]
    await causes.load(it.context for it, _ in page)
    entries = [
        it | drop_empty(by=in_words(await causes.direct(of)))
        async for of, it in yield_periodically(page)
    ]
    cut = moment(found[most][0].at) if len(found) > most else None
    return Page("entries", entries, min(len(found), most), drop_empty(more_before=cut))


async def _eventful(redactor: HistoryRedactor) -> AsyncIterator[str]:
    """Leave out what changes all the time, as Home Assistant's own logbook does."""
    async for entity_id, info in yield_periodically(
        list(redactor.scope.registries.entities.items())
    ):
        if info.domain in ("counter", "image", "proximity") or entity_id in redactor.scope.hidden:
            continue
        state = redactor.hass.states.get(entity_id) if info.domain == "sensor" else None
        if not (state and {"unit_of_measurement", "state_class"} & state.attributes.keys()):
            yield entity_id


async def _event(
    redactor: HistoryRedactor, causes: Causes, event: RecorderRow
) -> dict[str, Any] | None:
    data = event.data
    if event.event_type in _OWN_WORDS:
        source = None if redactor.tells_hidden(data.get("source")) else data.get("source")
        source = redactor.scope.redactor.mask_trigger(str(data.get("entity_id")), source)
        message = _OWN_WORDS[event.event_type] + (f" by {source}" if source else "")
        data = {"entity_id": data.get("entity_id"), "message": message}
    else:
        taint = None
        if event.event_type == EVENT_LOGBOOK_ENTRY:
            # The actions of a template entity leave no trace of their author.
            authors = await causes.authors(event) or redactor.sources.entities_with_actions
            taint = await redactor.past_taint(authors)
        else:
            data = recorder_events.describe(redactor.hass, event)
        if taint == HIDDEN or redactor.tells_hidden([event.data, data]):
            return None
        message = redactor.text(f"{data.get('name') or ''} {data.get('message') or ''}".strip())
        message = MASK if taint or redactor.reads_secret(event.data) else message
    entity_id = data.get("entity_id")
    if entity_id and not redactor.scope.sees(str(entity_id)):
        return None
    return drop_empty(at=moment(event.at), entity_id=entity_id, message=message)


async def _run(call: Call) -> Page:
    redactor, span = call.redactor(), span_of(call)
    current = await committed(redactor.hass)
    causes = Causes(redactor, call.context.policy.store)
    page = await logbook(redactor, causes, await entities_of(call), span, call.window)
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
