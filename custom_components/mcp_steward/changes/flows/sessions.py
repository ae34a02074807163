"""The flows that clients have begun.

Each belongs to one client, and is aborted when it is abandoned.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from homeassistant.core import HomeAssistant

from ...compat.flows import async_abort

IDLE_SECONDS = 3600.0
_PER_CLIENT = 20


@dataclass(kw_only=True, slots=True)
class Flow:
    """A flow to begin or to continue."""

    sort: str
    """config, options, reconfigure, subentry, repair; or discovered or reauth, which HA begins."""
    domain: str
    id: str | None = None
    entry_id: str | None = None
    handler: Any = None
    context: Mapping[str, Any] = field(default_factory=dict)
    section: str = "config"
    """Where its texts stand among the translations."""
    answers: dict[str, Any] = field(default_factory=dict)
    seen: tuple[str, ...] = ()
    """With `answers`, all that there is to a helper's flow, which only ever has a dry run."""

    @property
    def is_offered(self) -> bool:
        """Whether Home Assistant began it, and so keeps it for a person to finish."""
        return self.sort in ("discovered", "reauth")


# By flow id, which is unique in the process. A timer is cancelled when its server stops.
_open: dict[str, tuple[str, Flow, asyncio.Task[None]]] = {}


def own(client_id: str, flow_id: str) -> Flow | None:
    """Return a flow that this client began."""
    found = _open.get(flow_id)
    return found[1] if found and found[0] == client_id else None


def hold(hass: HomeAssistant, client_id: str, flow: Flow) -> None:
    """Keep a flow for its client, from now on."""
    flow_id = flow.id
    if flow.is_offered or flow_id is None:
        return

    async def expire() -> None:
        try:
            await asyncio.sleep(IDLE_SECONDS)
        finally:
            if flow_id in _open and _open[flow_id][2] is asyncio.current_task():
                end(hass, flow)

    earlier = _open.pop(flow_id, None)
    _open[flow_id] = client_id, flow, asyncio.create_task(expire(), eager_start=True)
    if earlier:
        earlier[2].cancel()
    for other in [it for owner, it, _ in list(_open.values()) if owner == client_id][:-_PER_CLIENT]:
        end(hass, other)


def end(hass: HomeAssistant, flow: Flow) -> None:
    """Forget a flow, and abort it if a client began it."""
    if flow.id and (found := _open.pop(flow.id, None)):
        found[2].cancel()
        hass.loop.call_soon_threadsafe(async_abort, hass, flow.sort, flow.id)
