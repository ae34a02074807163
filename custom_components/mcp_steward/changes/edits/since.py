"""Undoing all the edits since a time as one change, and reporting what cannot be undone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from homeassistant.util import dt as dt_util

from ...helpers.thread_bridge import compute, yield_if_busy, yield_periodically
from ...model.errors import Code, StewardError
from ...model.plan import Plan, Status
from ...model.story import How, Line, Story
from ...model.text import Text
from ...model.values import drop_empty, truncate
from ...policy.scope import CallerScope
from ..calls.commanded import differs
from ..journal import Change, Journal
from ..wording.names import Names, state_words
from ..wording.summaries import story_from_summary
from .net import BlockedError, NetEdits
from .planner import Planner
from .records import Record
from .undo import Rewind

_MOST_CHANGES = 1000
_LISTED = 20
_ON_THEIR_WAY = (Status.PENDING, Status.SCHEDULED)


@dataclass(frozen=True, slots=True)
class Period:
    """The part of the journal to undo: the changes since a time, and a filter for whose they are."""

    journal: Journal
    start: float
    is_meant: Callable[[Change], bool]


@dataclass(frozen=True, slots=True)
class _Left:
    """A change that stays, with the reason for a model and for the owner."""

    change: Change
    why: str
    for_owner: str


async def plan_undo_since(
    new_planner: Callable[[], Planner], scope: CallerScope, period: Period
) -> Plan:
    """Take back each edit of a period that can be, and leave each other one whole."""
    found = period.journal.between(period.start, float("inf"), "", "")
    changes = [it async for it in yield_periodically(found)]
    edits = [it for it in changes if it.is_edit and it.status.is_saved]
    own = {it.id: it for it in edits if period.is_meant(it)}
    if len(own) > _MOST_CHANGES:
        message = f"At most {_MOST_CHANGES} edits are undone at once. Begin with a later time."
        raise StewardError(Code.LIMIT, message)
    wanted = _standing(own)
    blocked: dict[str, _Left] = {}
    while True:
        rewind, left = Rewind(new_planner(), scope), dict(blocked)
        try:
            for change in edits:
                await _step(rewind, period.journal, change, left, is_wanted=change.id in wanted)
            if (undo := _undo_of_one_left(left)) in own and undo:
                blocked[undo] = _Left(own[undo], "", "")
                continue
            plan = await rewind.plan()
            break
        except BlockedError as err:
            change = own[err.net.change_id]
            blocked[change.id] = _left_for(change, err.reason) if err.reason else _later(change)
    taken = [it for it in wanted.values() if it.id not in left]
    stays = [it for it in left.values() if it.why and not it.change.undone_by]
    meant = [it for it in changes if period.is_meant(it)]
    stays += [it for change in meant if (it := _beyond_undo(change))]
    commanded = await _commanded(period, scope, changes)
    return _told(plan, scope, period, taken, (stays, commanded))


def _standing(own: dict[str, Change]) -> dict[str, Change]:
    """Return the changes still in force: not undone by somebody else, nor by one undo of several.

    An edit and its own undo are both kept, since other edits may lie between them.
    """
    wanted = {key: it for key, it in own.items() if it.undone_by is None or it.undone_by in own}
    for change in own.values():
        group = {change.id, change.undoes, *change.also_undoes}
        if change.also_undoes and group <= wanted.keys():
            wanted = {key: it for key, it in wanted.items() if key not in group}
    return wanted


async def _step(
    rewind: Rewind, journal: Journal, change: Change, left: dict[str, _Left], *, is_wanted: bool
) -> None:
    await yield_if_busy()
    try:
        record = await compute(Record.from_json, journal.record(change.id))
        if is_wanted and not change.is_final and change.id not in left:
            await rewind.take_back(change.id, record)
            return
        rewind.edits.step_back(change.id, record.edits)
        if is_wanted and change.is_final:
            left[change.id] = _final(change)
    except StewardError as err:
        if is_wanted:
            left[change.id] = _left_for(change, err)


def _undo_of_one_left(left: dict[str, _Left]) -> str | None:
    """Find an undo that must stay because the change that it undid stays.

    Taking it back alone would bring that change back.
    """
    undos = (it.change.undone_by for it in left.values())
    return next((it for it in undos if it and it not in left), None)


def _left_for(change: Change, err: StewardError) -> _Left:
    first = next(iter(err.details.get("faults", ())), {"error": str(err)})
    return _Left(change, first["error"], err.for_owner)


def _later(change: Change) -> _Left:
    return _Left(change, Text("since.later"), Text("since.later"))


def _final(change: Change) -> _Left:
    return _Left(change, Text("since.final"), Text("since.final"))


def _beyond_undo(change: Change) -> _Left | None:
    """Return why a change cannot be undone: it is still to come, or is neither an edit nor a device command."""
    if change.status in _ON_THEIR_WAY and change.tool != "ha_undo":
        return _Left(change, Text("since.to_come"), Text("since.to_come"))
    was_made = change.status.is_saved or change.status is Status.UNKNOWN
    if not was_made or change.commanded or (change.is_edit and change.status.is_saved):
        return None
    return _final(change)


async def _commanded(
    period: Period, scope: CallerScope, changes: Sequence[Change]
) -> dict[str, tuple[str, str]]:
    """Return the entities that are not as they were before their first command: then, and now."""
    first: dict[str, Any] = {}
    ids = NetEdits()
    async for change in yield_periodically(changes):
        if change.is_edit and change.status.is_saved:
            try:
                ids.step_back(change.id, Record.from_json(period.journal.record(change.id)).edits)
            except StewardError:
                continue
        elif period.is_meant(change):
            first |= {ids.present_id(key): it for key, it in change.commanded.items()}
    states = ((it, scope.registries.hass.states.get(it)) for it in sorted(first) if scope.has(it))
    return {
        entity_id: (first[entity_id][0], scope.state_of(state))
        for entity_id, state in states
        if state and differs(scope, state, first[entity_id])
    }


def _told(
    plan: Plan,
    scope: CallerScope,
    period: Period,
    taken: Sequence[Change],
    rest: tuple[Sequence[_Left], dict[str, tuple[str, str]]],
) -> Plan:
    """Return the plan with what it takes back and what stays, for a model and for the owner."""
    (stays, commanded), names = rest, Names(scope.registries)
    lines = [
        Line(
            How.DOES,
            Text("since.left", title=_title(names, it.change), why=it.for_owner),
            Text("since.stays"),
        )
        for it in stays
    ]
    for entity_id, (was, now) in commanded.items():
        old, new = (state_words(entity_id, None, it) for it in (was, now))
        text = (
            Text("since.settings", entity=entity_id)
            if was == now
            else Text("since.state", entity=entity_id, old=old, new=new)
        )
        lines.append(Line(How.DOES, text, Text("since.not_put_back")))
    count = sum(not it.undone_by for it in taken) if plan.run else 0
    story = plan.story or Story("")
    title = Text("since.title", count=count, title=story.title) if count else Text("since.nothing")
    not_undone: list[Any] = [
        {"change_id": it.change.id, "summary": it.change.summary, "why": it.why} for it in stays
    ]
    not_put_back = [
        f"{key}: {now}, " + ("with other settings" if was == now else f"was {was}")
        for key, (was, now) in commanded.items()
    ]
    return replace(
        plan,
        summary=f"undo {count} changes: {plan.summary}",
        story=replace(story, title=title, lines=[*story.lines, *lines]),
        undoes=taken[0].id if taken else None,
        also_undoes=[it.id for it in taken[1:]],
    ).saying(
        since=dt_util.utc_from_timestamp(period.start),
        undone=count,
        **drop_empty(
            not_undone=truncate(not_undone, _LISTED),
            not_put_back=truncate(not_put_back, 2 * _LISTED),
        ),
    )


def _title(names: Names, change: Change) -> Any:
    return change.story.get("title") or story_from_summary(names, change)["title"]
