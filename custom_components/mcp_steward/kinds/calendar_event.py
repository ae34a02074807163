"""The events of calendars."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
import re
from typing import Any, override
from weakref import WeakKeyDictionary

from dateutil.rrule import rrulestr  # type: ignore[import-untyped]
import probatio

from homeassistant.components.calendar import CalendarEntityFeature as Can, CalendarEvent
from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.util import dt as dt_util

from ..compat.calendars import valid_rule
from ..helpers.thread_bridge import run_on, yield_periodically
from ..model.errors import Code, StewardError
from ..model.validation import ValidationIssue
from ..model.values import digest, drop_empty
from .base import Edit, Impact, Item, Undo, Workspace
from .common import holders
from .common.assigned import Assigned, UnconfirmedError
from .common.holders import as_text, as_time
from .common.shapes import is_visible, normalised, schema_issues

_PASSED_ON = ("summary", "description", "location", "rrule")
_FIELDS = probatio.Schema(
    {
        probatio.Required("calendar"): cv.entity_id,
        probatio.Required("summary"): probatio.All(cv.string, probatio.Length(min=1)),
        probatio.Required("start"): as_time,
        probatio.Optional("end"): as_time,
        probatio.Optional("description"): cv.string,
        probatio.Optional("location"): cv.string,
        probatio.Optional("rrule"): str,
    }
)


def schema(config: Any) -> dict[str, Any]:
    """Validate a config, and give it an end if it has none."""
    valid = _FIELDS(config)
    start, end = valid["start"], valid.get("end")
    timed = isinstance(start, datetime)
    if end is None or (end == start and not timed):
        end = start + (timedelta(hours=1) if timed else timedelta(days=1))
    if isinstance(end, datetime) != timed:
        raise probatio.Invalid("start and end must both be dates, or both have a time", ["end"])
    if (end.timestamp() <= start.timestamp()) if timed else (end < start):
        raise probatio.Invalid("end must be after start", ["end"])
    if "rrule" in valid:
        valid["rrule"] = _checked_rule(valid["rrule"], start)
    return dict(valid, start=as_text(start), end=as_text(end))


def _checked_rule(text: str, start: date) -> str:
    first = start.replace(tzinfo=None) if isinstance(start, datetime) else None
    first = first or datetime.combine(start, time())
    try:
        rule = valid_rule(_plain_rule(text, start))
        # Only the first period matters, and a rule that never falls due is searched to the year 9999.
        dates = rrulestr(rule, dtstart=first).replace(interval=100_000)
        falls_on_start = next(iter(dates), None) == first
    except (probatio.Invalid, ValueError, TypeError, OverflowError) as err:
        message = f"not a rule such as FREQ=WEEKLY;BYDAY=MO;COUNT=10 ({err})"
        raise probatio.Invalid(message, ["rrule"]) from err
    if not falls_on_start:
        raise probatio.Invalid("start must be the first time that the rule gives", ["rrule"])
    return rule


def _plain_rule(text: str, start: date) -> str:
    """Bring a recurrence rule into one form for comparing.

    Calendars reorder its parts, drop its defaults and move its end into their own zone.
    """
    pieces = text.strip().upper().removeprefix("RRULE:").split(";")
    parts = {key: value for key, _, value in (it.partition("=") for it in pieces if it)}
    if parts.get("INTERVAL") == "1":
        del parts["INTERVAL"]
    if until := parts.get("UNTIL"):
        last = datetime.fromisoformat(until if "T" in until else f"{until}T235959")
        form = "%Y%m%dT%H%M%S" if isinstance(start, datetime) else "%Y%m%d"
        parts["UNTIL"] = dt_util.as_local(last).strftime(form)
    order = sorted(parts, key=lambda key: (key != "FREQ", key))
    return ";".join(f"{key}={parts[key]}" for key in order)


def config_of(entity_id: str, event: CalendarEvent, *, series: bool) -> dict[str, Any]:
    """Return the config of one occurrence, or of the series from it on."""
    return drop_empty(
        calendar=entity_id,
        summary=event.summary,
        start=as_text(event.start),
        end=as_text(event.end),
        description=event.description,
        location=event.location,
        rrule=_plain_rule(event.rrule, event.start) if series and event.rrule else None,
    )


def fields_for(config: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    """Return what a calendar entity takes. It keeps a field that is left out, so one is cleared."""
    given = config | old
    return {
        "dtstart": as_time(config["start"]),
        "dtend": as_time(config["end"]),
        **{key: config.get(key) for key in _PASSED_ON if key in given},
    }


_LISTED_DAYS = 90
_PATIENCE_SECONDS = 8
_NONE = "There is no calendar. ha_run_flow can add the integration local_calendar."
# A calendar finds events only by time, so an id carries its day.
_ID = re.compile(r"(calendar\.\w+)/(\d{4}-\d\d-\d\d)/(.+?)(/series)?")
_COUNT = re.compile(r"COUNT=\d+")


async def _events(
    workspace: Workspace, entity_id: str, day: date, days: int
) -> list[CalendarEvent]:
    if (entity := holders.holder(workspace, "calendar", entity_id)) is None:
        return []
    start, end = (dt_util.start_of_local_day(day + timedelta(days=it)) for it in (0, days))
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            work = entity.async_get_events(workspace.hass, start, end)
            return list(await run_on(workspace.hass.loop, work))
    except (HomeAssistantError, TimeoutError) as err:
        raise StewardError(Code.UNAVAILABLE, f"{entity_id} does not answer.") from err


def _item(entity_id: str, event: CalendarEvent, *, series: bool = False) -> Item:
    config = config_of(entity_id, event, series=series)
    day = event.start_datetime_local.date()
    if event.all_day:
        # The end of an all-day event is the day after its last.
        last = event.end - timedelta(days=1)
        when = drop_empty(all_day=str(day), last_day=str(last) if last > day else None)
    else:
        when = {"start": config["start"], "end": config["end"]}
    key = event.uid or digest([event.summary, config["start"]])
    return Item(
        id=f"{entity_id}/{day}/{key}{'/series' if 'rrule' in config else ''}",
        name=event.summary,
        config=config,
        entity_id=entity_id,
        facts=when | drop_empty(repeats=None if series else event.rrule),
    )


async def _starting(
    workspace: Workspace, entity_id: str, day: str, *, series: bool
) -> list[tuple[Item, CalendarEvent]]:
    """Return the events that start on a day."""
    events = await _events(workspace, entity_id, date.fromisoformat(day), 1)
    return [
        (_item(entity_id, it, series=series), it)
        for it in events
        if str(it.start_datetime_local.date()) == day and (it.rrule or not series)
    ]


async def _find(workspace: Workspace, item_id: str) -> tuple[Item, CalendarEvent] | None:
    if not (parts := _ID.fullmatch(item_id)) or not dt_util.parse_date(parts[2]):
        return None
    found = await _starting(workspace, parts[1], parts[2], series=bool(parts[4]))
    named = [it for it in found if it[0].name.casefold() == parts[3].casefold()]
    return next((it for it in found if it[0].id == item_id), named[0] if len(named) == 1 else None)


async def _peers(workspace: Workspace, config: dict[str, Any]) -> dict[str, Item]:
    """Return the events of a config's calendar that start on its day."""
    day = config["start"][:10]
    found = await _starting(workspace, config["calendar"], day, series="rrule" in config)
    return {item.id: item for item, _ in found}


async def _written(workspace: Workspace, config: dict[str, Any], others: set[str]) -> str:
    """Find the event that was just written: a calendar does not tell its id."""
    for item in (await _peers(workspace, config)).values():
        if item.id not in others and item.name == config["summary"]:
            return item.id
    raise UnconfirmedError(config["calendar"])


async def _address(workspace: Workspace, item: Item) -> dict[str, Any]:
    if (found := await _find(workspace, item.id)) is None or not found[1].uid:
        raise StewardError(Code.CONFLICT, f"The calendar no longer knows '{item.id}'.")
    return {
        "uid": found[1].uid,
        "recurrence_id": found[1].recurrence_id,
        "recurrence_range": "THISANDFUTURE" if "rrule" in item.config else None,
    }


def _is_remade(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """Tell whether an event must be deleted and created anew: it changes calendar, or gains or loses its rule."""
    return before["calendar"] != after["calendar"] or ("rrule" in before) != ("rrule" in after)


class Event(Assigned):
    """The kind `calendar_event`.

    An id stands for one occurrence, or with `/series` for it and all later ones.
    """

    name = "calendar_event"
    description = (
        f"The list covers the next {_LISTED_DAYS} days; filter it by calendar or words. On any "
        "day, an id may be <calendar>/<date>/<summary>. An edit of a repeating event changes that "
        "one occurrence. Add /series to the id for it and all later ones, which cannot be undone."
    )
    fields = {
        "calendar": "The calendar's entity id",
        "summary": "",
        "start": "A date for an all-day event, or a date and time",
        "end": "For an all-day event, the day after its last. Default: one day, or one hour",
        "description": "",
        "location": "",
        "rrule": "Such as FREQ=WEEKLY;BYDAY=MO,TH;COUNT=10",
    }
    example = {"calendar": "calendar.family", "summary": "Dentist", "start": "2027-07-05T09:30"}
    synonyms = (("calendar", "entity_id"), ("summary", "title"))

    def __init__(self) -> None:
        super().__init__()
        self._silent: WeakKeyDictionary[Workspace, set[str]] = WeakKeyDictionary()

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        today, silent = dt_util.now().date(), set()

        async def read(entity_id: str) -> list[tuple[str, CalendarEvent]]:
            try:
                return [
                    (entity_id, it)
                    for it in await _events(workspace, entity_id, today, _LISTED_DAYS)
                ]
            except StewardError:
                silent.add(entity_id)
                return []

        calendars = await asyncio.gather(
            *map(read, sorted(workspace.registries.by_domain["calendar"]))
        )
        self._silent[workspace] = silent
        events = sorted(
            (it for own in calendars for it in own), key=lambda it: it[1].start_datetime_local
        )
        return [_item(*it) async for it in yield_periodically(events)]

    @override
    def problems(self, workspace: Workspace) -> list[str]:
        if not (calendars := is_visible(workspace, "calendar")):
            return [_NONE]
        return [
            f"{it} is unavailable"
            for it in calendars
            if it in self._silent.get(workspace, ())
            or not holders.holder(workspace, "calendar", it)
        ]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        holders.refuse_holder_id(item_id, self.name)
        if item_id.partition("/")[0] in workspace.hidden:
            return None
        found = await _find(workspace, item_id)
        return found[0] if found else None

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.restoring and edit.kept == "final":
            raise StewardError(Code.INVALID, "A change to a series of events cannot be undone.")
        if not is_visible(workspace, "calendar"):
            raise StewardError(Code.NOT_FOUND, _NONE)
        edit = normalised(schema, await holders.by_id(workspace, edit, "calendar", "calendar"))
        before, after = edit.before, edit.after
        if after and schema_issues(schema, after):
            return edit
        if before and after and not _is_remade(before, after):
            needs = [(before, Can.UPDATE_EVENT, "change events")]
        else:
            needs = [
                (before, Can.DELETE_EVENT, "delete events"),
                (after, Can.CREATE_EVENT, "add events"),
            ]
        for config, feature, act in needs:
            if config:
                holders.require(workspace, "calendar", config["calendar"], feature, act)
        if before and after and "rrule" in after and "rrule" not in before:
            item = await self.get(workspace, edit.id)
            if item and "repeats" in item.facts:
                raise StewardError(Code.INVALID, f"The rule belongs to '{edit.id}/series'.")
        # The occurrences that were moved or left out cannot be read, and so cannot be put back.
        is_final = before and "rrule" in before and not edit.restoring
        return replace(edit, kept="final") if is_final else edit

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        return schema_issues(schema, edit.after)

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        act = "create" if edit.before is None else "delete" if edit.after is None else "update"
        impact = holders.impact_on(edit, "calendar", f"calendar.{act}_event")
        entity = holders.holder(workspace, "calendar", (edit.after or edit.before)["calendar"])
        way_back = {"create": Can.DELETE_EVENT, "delete": Can.CREATE_EVENT}.get(
            act, Can.UPDATE_EVENT
        )
        if edit.kept == "final" or not (entity and entity.supported_features & way_back):
            return replace(impact, undo=Undo.NONE)
        return impact

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        edit = await super().apply(workspace, edit, context)
        if edit.before and "COUNT" in (edit.after or {}).get("rrule", ""):
            # A series that is changed midway counts only what is left of it.
            item = await self.get(workspace, edit.id)
            rule = item.config.get("rrule", "") if item else ""
            if _COUNT.sub("", rule) == _COUNT.sub("", edit.after["rrule"]):
                return replace(edit, after=edit.after | {"rrule": rule})
        return edit

    @override
    async def add(self, workspace: Workspace, edit: Edit, context: Context) -> str:
        others = set(await _peers(workspace, edit.after))
        entity = await holders.acting(workspace, edit.after["calendar"], context)
        await run_on(workspace.hass.loop, entity.async_create_event(**fields_for(edit.after, {})))
        return await _written(workspace, edit.after, others)

    @override
    async def update(self, workspace: Workspace, item: Item, edit: Edit, context: Context) -> str:
        if _is_remade(item.config, edit.after):
            made = await self.add(workspace, edit, context)
            await self.remove(workspace, item, context)
            return made
        others = set(await _peers(workspace, edit.after)) - {item.id}
        address = await _address(workspace, item)
        entity = await holders.acting(workspace, item.config["calendar"], context)
        work = entity.async_update_event(event=fields_for(edit.after, item.config), **address)
        await run_on(workspace.hass.loop, work)
        return await _written(workspace, edit.after, others)

    @override
    async def remove(self, workspace: Workspace, item: Item, context: Context) -> None:
        address = await _address(workspace, item)
        entity = await holders.acting(workspace, item.config["calendar"], context)
        await run_on(workspace.hass.loop, entity.async_delete_event(**address))
