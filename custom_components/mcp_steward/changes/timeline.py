"""The journal as a caller may read it."""

from typing import Any

from homeassistant.util import dt as dt_util

from ..model.caller import Caller
from ..model.replies import Clean
from ..model.values import present, some
from ..policy.view import View
from .journal import Change


def own_only(caller: Caller, view: View) -> bool:
    """Tell whether others' changes are kept from the caller: their free text may name anything."""
    return caller.guest or bool(view.hidden)


def line(change: Change, caller: Caller | None, view: View) -> dict[str, Any]:
    """Return who did what, and how it stands."""
    # A caller's own words come back as it sent them, or it could probe for short secrets.
    own = caller is not None and change.caller.id == caller.id
    summary, reason = (
        Clean(view.scrub(text, guessable=not own)) if text else None
        for text in (change.summary, change.reason)
    )
    return present(
        change_id=change.id,
        at=dt_util.utc_from_timestamp(change.at),
        by=change.caller.name,
        summary=summary,
        status=change.status,
        reason=reason,
    )


def in_full(change: Change, caller: Caller | None, view: View) -> dict[str, Any]:
    """Return a change with its result and its diff."""
    result = dict(change.result)
    code = result.pop("code", None)
    return (
        result
        | line(change, caller, view)
        | present(
            error_code=code,
            needs_approval=reasons_for(view, change.asks) if change.expires else None,
            expires=dt_util.utc_from_timestamp(change.expires) if change.expires else None,
            diff=Clean(view.scrub(change.diff, guessable=False)) if change.diff else None,
        )
    )


def reasons_for(view: View, reasons: list[str]) -> list[str]:
    """Show a caller the reasons, but nothing about the entities that it cannot see."""
    shown = [
        it if view.conceal(it) == it else "It reaches something that needs the owner."
        for it in reasons[:200]
    ]
    return some(list(dict.fromkeys(shown)), 12)
