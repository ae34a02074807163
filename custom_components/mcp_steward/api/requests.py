"""The latest HTTP requests and why any was refused, for an owner whose client will not connect."""

from collections import deque
from http import HTTPStatus
import time
from typing import Any

from aiohttp import hdrs, web

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.singleton import singleton

from ..const import DOMAIN
from ..policy.settings import Client

_CONNECTING_SECONDS = 10


class Requests:
    """The recent HTTP requests, kept in memory.

    It holds no path, header or body, and may be added to from any thread.
    """

    def __init__(self) -> None:
        self._served: deque[dict[str, Any]] = deque(maxlen=50)
        # Apart, so that a busy client does not push out the one refusal that matters.
        self._refused: deque[dict[str, Any]] = deque(maxlen=50)
        self.last_seen: dict[str, float] = {}

    def add(
        self, request: web.Request, route: str, client: Client | None, status: int, reason: str = ""
    ) -> None:
        """Note a request."""
        now = time.time()
        is_connected = client and now - self.last_seen.get(client.id, 0) < _CONNECTING_SECONDS
        # Once connected, many apps try to open a stream of notifications, and do well without one.
        if is_connected and status == HTTPStatus.METHOD_NOT_ALLOWED:
            return
        # Anyone can claim to be a client, so only a request that got in counts as seeing it.
        if client and route != "oauth" and status < HTTPStatus.BAD_REQUEST:
            self.last_seen[client.id] = now
        (self._served if status < 400 else self._refused).append(
            {
                "at": now,
                "client": client.name if client else None,
                "route": route,
                "status": status,
                "reason": reason,
                "forwarded": hdrs.X_FORWARDED_FOR in request.headers,
            }
        )

    def recent(self) -> list[dict[str, Any]]:
        """Return the recent requests, newest first."""
        return sorted((*self._served.copy(), *self._refused.copy()), key=lambda it: -it["at"])


@singleton(f"{DOMAIN}_requests")
@callback
def get_requests(_: HomeAssistant) -> Requests:
    """Return the one list, which outlives a reload."""
    return Requests()
