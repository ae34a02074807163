"""What happened, newest first, each with who caused it."""

from collections.abc import AsyncIterator
from typing import Any

from homeassistant.const import (
    EVENT_HOMEASSISTANT_START,
    EVENT_HOMEASSISTANT_STOP,
    EVENT_LOGBOOK_ENTRY,
)

from ...home import happenings
from ...home.happenings import AUTOMATION_RAN, SCRIPT_RAN, Happening
from ...home.hop import paced
from ...model.const import HIDDEN, MASK
from ...model.replies import Page
from ...model.times import Span, moment
from ...model.values import present
from .causes import Causes, in_words
from .sight import Sight

_COUNTED_AHEAD = 200
_OWN_WORDS = {
    AUTOMATION_RAN: "triggered",
    SCRIPT_RAN: "started",
    EVENT_HOMEASSISTANT_START: "Home Assistant started",
    EVENT_HOMEASSISTANT_STOP: "Home Assistant stopped",
}


async def logbook(
    sight: Sight, causes: Causes, entity_ids: list[str], span: Span, window: slice
) -> Page:
    """Return a page. Reading stops a little past it, and the reply then says where."""
    hass, most = sight.hass, window.stop + _COUNTED_AHEAD
    found: list[tuple[Happening, dict[str, Any]]] = []
    watched = entity_ids or [it async for it in _eventful(sight)]
    async for change in happenings.changes(hass, span, watched):
        found.append((change, causes.change(change)))
        if len(found) > most:
            break
    cards = sight.view.mirror.cards
    devices = [device for it in entity_ids if it in cards and (device := cards[it].device_id)]
    kinds = {*map(str, _OWN_WORDS), EVENT_LOGBOOK_ENTRY, *happenings.described_events(hass)}
    enough = len(found) + most
    async for event in happenings.events(hass, span, kinds, [*entity_ids, *devices]):
        if entry := await _event(sight, causes, event):
            found.append((event, entry))
        if len(found) > enough:
            break
    found.sort(key=lambda it: -it[0].at)
    page = found[window]
    await causes.load(it.context for it, _ in page)
    entries = [it | present(by=in_words(await causes.direct(of))) async for of, it in paced(page)]
    cut = moment(found[most][0].at) if len(found) > most else None
    return Page("entries", entries, min(len(found), most), present(more_before=cut))


async def _eventful(sight: Sight) -> AsyncIterator[str]:
    """Leave out what changes all the time, as Home Assistant's own logbook does."""
    async for entity_id, card in paced(list(sight.view.mirror.cards.items())):
        if card.domain in ("counter", "image", "proximity") or entity_id in sight.view.hidden:
            continue
        state = sight.hass.states.get(entity_id) if card.domain == "sensor" else None
        if not (state and {"unit_of_measurement", "state_class"} & state.attributes.keys()):
            yield entity_id


async def _event(sight: Sight, causes: Causes, event: Happening) -> dict[str, Any] | None:
    data = event.data
    if event.event_type in _OWN_WORDS:
        source = None if sight.tells_hidden(data.get("source")) else data.get("source")
        source = sight.view.redactor.mask_trigger(str(data.get("entity_id")), source)
        message = _OWN_WORDS[event.event_type] + (f" by {source}" if source else "")
        data = {"entity_id": data.get("entity_id"), "message": message}
    else:
        taint = None
        if event.event_type == EVENT_LOGBOOK_ENTRY:
            # The actions of a template entity leave no trace of their author.
            authors = await causes.authors(event) or sight.sources.entities_with_actions
            taint = await sight.past_taint(authors)
        else:
            data = happenings.describe(sight.hass, event)
        if taint == HIDDEN or sight.tells_hidden([event.data, data]):
            return None
        message = sight.text(f"{data.get('name') or ''} {data.get('message') or ''}".strip())
        message = MASK if taint or sight.reads_secret(event.data) else message
    entity_id = data.get("entity_id")
    if entity_id and not sight.view.sees(str(entity_id)):
        return None
    return present(at=moment(event.at), entity_id=entity_id, message=message)
