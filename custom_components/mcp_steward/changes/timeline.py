"""The journal as a caller may read it."""

from dataclasses import dataclass
from typing import Any

from homeassistant.util import dt as dt_util

from ..kinds.base import Item
from ..model.caller import Caller, Profile
from ..model.errors import Code, StewardError
from ..model.text import Text
from ..model.values import drop_empty, truncate
from ..policy.scope import CallerScope
from .calls.plan import with_value_masked
from .journal import Change, Journal
from .scheduler import Scheduler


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
        command = None
        for change in journal.newest(caller.id):
            if change.commanded and change.status.is_saved and not change.is_edit:
                command = command or change
            elif (
                change.is_edit
                and change.status.is_saved
                and not (change.undoes or change.undone_by)
            ):
                if command:
                    raise _after_a_command(command, change)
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
            for_owner=Text("error.undone"),
        )
    return change


def _after_a_command(command: Change, edit: Change) -> StewardError:
    """Refuse to guess, since "undo that" after dimming a lamp does not mean the edit before it."""
    return StewardError(
        Code.AMBIGUOUS,
        "Since your latest edit you have given a command, which cannot be undone. If that is "
        "meant, give the opposite command.",
        command=command.summary,
        latest_edit=edit.summary,
        next=f"To undo the edit, give change_id {edit.id}.",
    )


def _reversible(change: Change) -> Change:
    if change.is_final or not change.is_edit:
        raise StewardError(
            Code.INVALID,
            f"{change.id} cannot be undone: only edits can, unless they erased something for good. "
            "If it has an opposite, do that.",
            next="To undo an earlier edit, give its change_id.",
            for_owner=Text("hazard.final"),
        )
    return change


def line(change: Change) -> dict[str, Any]:
    """Return a change's summary row: who did what, and its status."""
    return drop_empty(
        change_id=change.id,
        at=dt_util.utc_from_timestamp(change.at),
        by=change.caller.name,
        summary=change.summary,
        status=change.status,
        due=dt_util.utc_from_timestamp(change.due) if change.due else None,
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


def shown_arguments(change: Change, scope: CallerScope) -> dict[str, Any]:
    """Return the arguments of a change that waits, without a value that only its target makes secret."""
    arguments = change.arguments or {}
    if isinstance(data := arguments.get("data"), dict):
        return arguments | {"data": with_value_masked(scope, change.entities, data)}
    return arguments


@dataclass(frozen=True, slots=True)
class CallersScheduledCalls:
    """The scheduled calls that a caller may know of. It takes `build` to cancel another's."""

    scheduler: Scheduler
    caller: Caller
    scope: CallerScope

    def _changes(self) -> list[Change]:
        only_own = own_only(self.caller, self.scope)
        return [it for it in self.scheduler.calls() if self._is_own(it) or not only_own]

    def _is_own(self, change: Change) -> bool:
        return change.caller.id == self.caller.id

    def items(self) -> list[Item]:
        """Return them as objects, the next one first."""
        return [
            Item(
                id=it.id,
                name=it.summary,
                config=shown_arguments(it, self.scope),
                facts=drop_empty(
                    at=dt_util.utc_from_timestamp(it.due or 0),
                    by=it.caller.name,
                    approved=True if it.decided_by else None,
                ),
            )
            for it in self._changes()
        ]

    def require_cancellable(self, change_id: str) -> None:
        """Raise unless the caller may cancel the call."""
        owners = {it.id: self._is_own(it) for it in self._changes()}
        if not (owners.get(change_id) or self.caller.profile is Profile.BUILD):
            raise StewardError(Code.DENIED, "You can cancel only the calls that you scheduled.")

    def cancel(self, change_id: str) -> None:
        """Cancel a call in the caller's name."""
        self.scheduler.cancel(change_id, self.caller.name)


def reasons_for(scope: CallerScope, reasons: list[str]) -> list[str]:
    """Show a caller the reasons, but nothing about the entities that it cannot see."""
    shown = [
        it if scope.conceal(it) == it else "It reaches something that needs the owner."
        for it in reasons[:200]
    ]
    return truncate(list(dict.fromkeys(shown)), 12)
