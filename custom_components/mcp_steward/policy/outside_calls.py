"""Listing a home's outside calls, for the owner to mark."""

from dataclasses import replace
from typing import Any

from ..automation.calls import Calls
from ..automation.routes import Route
from ..automation.starts import any_start
from ..model.effects import ANY, ANY_SERVICE, Cause
from ..model.values import drop_empty
from .openings import Openings
from .protection import find_protected
from .settings import Selection

_USERS_SHOWN = 3


async def outside_calls(openings: Openings, protected: Selection) -> list[dict[str, Any]]:
    """Return each call once: its name, some that make it, and why it is an opening in any case."""
    behaviors = openings.behaviors
    unmarked = replace(openings, protection=await find_protected(behaviors, protected, ()))
    found: dict[str, dict[str, Any]] = {}
    for owner, behavior in sorted(behaviors.loaded.items()):
        if not (behavior.steps or behavior.commands):
            continue
        walk = Calls(behaviors)
        walk.run(owner, any_start(owner), Route(cause=Cause.FOLLOWING))
        for effect in await walk.effects():
            call = effect.outside
            if call is None or effect.guessed or effect.action == ANY_SERVICE:
                continue
            for name in (it for it in call.names if it != f"{call.service} {ANY}"):
                row = found.setdefault(
                    name, {"name": name, "service": call.service, "used_by": {}, "openings": set()}
                )
                row["used_by"][effect.via[-1]] = None
                row["openings"].add(unmarked.concern(effect))
    return [
        drop_empty(
            name=name,
            service=row["service"],
            used_by=list(row["used_by"])[:_USERS_SHOWN],
            # With another payload, the same topic may need the owner's mark.
            opening=None if None in row["openings"] else min(row["openings"]),
        )
        for name, row in sorted(found.items())
    ]
