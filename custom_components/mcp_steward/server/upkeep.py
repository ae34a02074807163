"""What the server does between calls. Each job sleeps until a change wakes it or it is due."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
import time
from typing import TYPE_CHECKING, Any

from homeassistant.core import CoreState

from ..compat.loading import RELOADED
from ..index.feed import ACTIVITY, EXPOSURE, FILES, INTEGRATION, KIND, PASSWORD, SETTINGS, Topic

if TYPE_CHECKING:
    from .app import App

type Job = Callable[[], Awaitable[float | None]]
"""Returns the seconds until it is due again, or None if only a change gives it work."""

_GATHER_SECONDS = 1
"""Changes come in bursts, which one run of a job then takes together."""
_LOOK_SECONDS = 30
"""How often we look for what no event tells of, such as a file that was edited by hand."""
_PRUNE_SECONDS = 3600


class Upkeep:
    """Runs the background jobs between calls.

    A call brings the indexes up to date by itself, so this only leaves it less to do.
    """

    def __init__(self, app: App) -> None:
        self._app = app
        self._look_due = self._prune_due = time.monotonic()

    async def run(self) -> None:
        """Run the background jobs until cancelled."""
        app = self._app
        await asyncio.gather(
            self._repeat(self._catch_up, KIND, FILES, INTEGRATION, PASSWORD, SETTINGS),
            self._repeat(self._prepare_edits, KIND, INTEGRATION, SETTINGS),
            self._repeat(self._tidy, ACTIVITY, KIND, SETTINGS),
            self._repeat(app.external_tools.keep_up, INTEGRATION),
            self._repeat(app.scheduled_audit.keep_up, SETTINGS, KIND, EXPOSURE, INTEGRATION),
            self._repeat(app.suggestions.keep_up, SETTINGS, INTEGRATION),
        )

    async def _repeat(self, job: Job, *topics: Topic[Any]) -> None:
        policy, changes = self._app.policy, self._app.registries.feed.follow(*topics)
        while True:
            changes.take()
            try:
                seconds = await job()
            except Exception as err:  # noqa: BLE001
                policy.explain(err, policy.owner_scope)
                seconds = _LOOK_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await changes.wait()
                    await asyncio.sleep(_GATHER_SECONDS)

    async def _catch_up(self) -> float:
        """Refresh the indexes from the bottom up, and record what people have edited."""
        app, now = self._app, time.monotonic()
        # A long edit would make each result stale at once, and be slowed down by it.
        if app.engine.is_editing:
            return _GATHER_SECONDS
        if thorough := now >= self._look_due:
            self._look_due = now + _LOOK_SECONDS
        await app.registries.refresh()
        await (app.policy.redactor.rescan() if thorough else app.policy.redactor.refresh())
        await app.policy.openings()
        configs = app.context.config_index
        await (configs.catch_up if thorough else configs.refresh)(app.workspace())
        await app.context.search_index.refresh()
        is_done = await app.observer.look(thorough=thorough)
        if any(it.code for it in app.policy.store.clients.values()):
            app.context.interpreter.prepare()
        return self._look_due - time.monotonic() if is_done else _GATHER_SECONDS

    async def _prepare_edits(self) -> float | None:
        """Work out what a reload can set off, which each edit asks. In some homes it takes a second."""
        app = self._app
        if app.engine.is_editing:
            return _GATHER_SECONDS
        if app.registries.hass.state is CoreState.running:
            await app.registries.refresh()
            await app.policy.redactor.refresh()
            for event_type in RELOADED:
                await app.policy.can_lead_to_question(event_type)
        return None

    async def _tidy(self) -> float:
        """Write pending data to the disk, and end what has expired or has lost its client."""
        app, now = self._app, time.monotonic()
        sources = app.context.sources
        expiries = [(it.expires or 0) - time.time() for it in app.engine.approvals.waiting()]
        app.engine.scheduler.calls()
        sources.mend()
        await app.save(thorough=True)
        if now >= self._prune_due and not app.database.fault:
            self._prune_due = now + _PRUNE_SECONDS
            app.database.prune(app.policy.store.settings.retention_days)
        # A write that the disk has refused is tried again at the slow pace.
        return min([_GATHER_SECONDS if sources.needs_mending else _LOOK_SECONDS, *expiries])
