"""The journal as a caller may read it."""

from typing import Any

from homeassistant.util import dt as dt_util

from ..model.caller import Caller
from ..model.errors import Code, StewardError
from ..model.values import drop_empty, truncate
from ..policy.scope import CallerScope
from .journal import Change, Journal


def own_only(caller: Caller, scope: CallerScope) -> bool:
    """Tell whether others' changes are kept from the caller: their free text may name anything."""
    return caller.guest or bool(scope.hidden)


def known(journal: Journal, caller: Caller, scope: CallerScope, change_id: str) -> Change:
    """Look up a change that the caller may know of."""
    change = journal.get(change_id)
    if change is None or (own_only(caller, scope) and change.caller.id != caller.id):
        raise StewardError(
            Code.NOT_FOUND, f"No change '{change_id}'.", next="ha_get_changes lists them."
        )
    return change


def undoable(journal: Journal, caller: Caller, scope: CallerScope, change_id: str | None) -> Change:
    """Return the change to undo: the one named, or the caller's latest edit that still stands."""
    if change_id is None:
        for change in journal.newest(caller.id):
            if (
                change.is_edit
                and change.status.is_saved
                and not (change.undoes or change.undone_by)
            ):
                return _reversible(change)
        raise StewardError(Code.NOT_FOUND, "You have no edit left to undo.")
    change = _reversible(known(journal, caller, scope, change_id))
    if not change.status.is_saved:
        raise StewardError(
            Code.INVALID, f"That change is {change.status}, so there is nothing to undo."
        )
    if change.undone_by:
        raise StewardError(
            Code.CONFLICT,
            f"That change was undone by {change.undone_by}. Undo that one to redo it.",
        )
    return change


def _reversible(change: Change) -> Change:
    if change.is_final or not change.is_edit:
        raise StewardError(
            Code.INVALID,
            f"{change.id} cannot be undone: only edits can, unless they erased something for good. "
            "If it has an opposite, do that.",
            next="To undo an earlier edit, give its change_id.",
        )
    return change


def line(change: Change) -> dict[str, Any]:
    """Return who did what, and how it stands."""
    return drop_empty(
        change_id=change.id,
        at=dt_util.utc_from_timestamp(change.at),
        by=change.caller.name,
        summary=change.summary,
        status=change.status,
        reason=change.reason,
        undone_by=change.undone_by,
    )


def in_full(change: Change, scope: CallerScope) -> dict[str, Any]:
    """Return a change with its result and its diff."""
    result = dict(change.result)
    code = result.pop("code", None)
    return (
        result
        | line(change)
        | drop_empty(
            error_code=code,
            needs_approval=reasons_for(scope, change.asks) if change.expires else None,
            expires=dt_util.utc_from_timestamp(change.expires) if change.expires else None,
            diff=change.diff,
        )
    )


def reasons_for(scope: CallerScope, reasons: list[str]) -> list[str]:
    """Show a caller the reasons, but nothing about the entities that it cannot see."""
    shown = [
        it if scope.conceal(it) == it else "It reaches something that needs the owner."
        for it in reasons[:200]
    ]
    return truncate(list(dict.fromkeys(shown)), 12)
