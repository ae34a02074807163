"""Everything that lives on the server thread, put together and taken apart."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers.storage import STORAGE_DIR

from ..automation.index import BehaviorIndex
from ..changes.call_log import CallLog
from ..changes.commits import commit_files
from ..changes.database import Database
from ..changes.edits.records import Record
from ..changes.edits.transaction import recover
from ..changes.engine import Engine
from ..changes.external_edits.observer import Observer
from ..changes.jobs import until_started
from ..changes.journal import Journal
from ..compat.editors import Editors
from ..config_files import Sources
from ..config_files.access import Access
from ..const import DATABASE_FILE
from ..features.base import ToolContext
from ..features.external_tools.registry import ExternalTools
from ..features.search.index import SearchIndex
from ..helpers.repairs import async_report
from ..helpers.thread_bridge import call_on, run_on
from ..index.configs import ConfigIndex
from ..index.registries import RegistryIndex
from ..kinds.base import Workspace
from ..model.values import truncate
from ..policy.policy import Policy
from ..policy.store import PolicyStore
from ..sandbox import Sandbox
from ..sandbox.interpreter import Interpreter
from .mcp_server import create_server
from .pipeline import Pipeline
from .reports import Reports
from .scheduled_audit import ScheduledAudit
from .speaker_prompt import speaker_prompt
from .tool_registry import ToolRegistry
from .transport import exchange

_TICK_SECONDS = 2
_TICKS_PER_RESCAN = 15
_TICKS_PER_PRUNE = 1800


class App:
    """The parts of a running server. Use them on its loop only."""

    def __init__(
        self, hass: HomeAssistant, store: PolicyStore, database: Database, version: str
    ) -> None:
        self.database = database
        # Unlike any fault, so that a Repair from before a reload is cleared.
        self._reported: str | None = ""
        self._unreadable: str | None = ""
        self.registries = RegistryIndex(hass)
        access = Access(
            roots=lambda: store.settings.file_roots, git=lambda: store.settings.git_commits
        )
        sources = Sources(hass.config.config_dir, access)
        behaviors = BehaviorIndex(self.registries, sources)
        self.policy = Policy(store, behaviors, sources)
        self.engine = Engine(self.policy, Journal(database), Editors(hass))
        config_index = ConfigIndex(behaviors)
        self.external_tools = ExternalTools(hass, self.policy)
        self.tool_registry = ToolRegistry(store, self.external_tools)
        self.log = CallLog(database, self.policy.owner_scope)
        self.observer = Observer(self.engine, self.policy, self.workspace)
        self.engine.after_edit += [self.observer.absorb, partial(commit_files, sources)]
        self.context = ToolContext(
            behaviors=behaviors,
            policy=self.policy,
            sources=sources,
            config_index=config_index,
            catalog=SearchIndex(self.registries, self.policy.redactor, config_index),
            engine=self.engine,
            sandbox=Sandbox(hass),
            interpreter=Interpreter(hass),
            usable=self.tool_registry.usable,
            call=lambda *call: self.pipeline.call(*call),  # noqa: PLW0108  # It needs this box first.
        )
        self.pipeline: Pipeline = Pipeline(self.context, self.policy, self.tool_registry, self.log)
        self.speaker_prompt = partial(speaker_prompt, self.context)
        self.reports = Reports(self.context, self.tool_registry)
        self.scheduled_audit = ScheduledAudit(self.reports)
        self.exchange = partial(exchange, create_server(self.pipeline, self.tool_registry, version))

    def workspace(self) -> Workspace:
        """Begin reading objects."""
        return Workspace(self.registries, self.context.sources)

    async def recover(self) -> None:
        """Take back what a crash cut short, and raise a Repair for what cannot be."""
        hass = self.registries.hass

        async def take_back(record: Any) -> list[str]:
            # What it touched has to be loaded first.
            await until_started(hass)
            await self.registries.refresh()
            try:
                return await recover(self.workspace(), Record.from_json(record))
            except Exception as err:  # noqa: BLE001
                return [self.policy.explain(err, self.policy.owner_scope)["error"]]

        if left := await self.engine.recover(take_back):
            await call_on(hass.loop, async_report, hass, "half_made", ", ".join(left))

    async def save(self, *, thorough: bool) -> None:
        """Write what is still to be written, and keep a Repair for as long as the journal fails."""
        hass, store = self.registries.hass, self.policy.store
        self.engine.journal.retry()
        self.log.flush()
        if (fault := self.database.fault) != self._reported:
            self._reported = fault
            await call_on(hass.loop, async_report, hass, "journal_unwritable", fault)
        if (
            unreadable := ", ".join(truncate(sorted(self.context.behaviors.unreadable), 10)) or None
        ) != self._unreadable:
            self._unreadable = unreadable
            await call_on(hass.loop, async_report, hass, "unreadable_entities", unreadable)
        if thorough and store.is_unsaved:
            await run_on(hass.loop, store.async_retry())

    async def keep_up(self) -> None:
        """Do between calls what the next call would otherwise have to wait for."""
        for tick in count():
            # Apart, so that a refresh which keeps failing keeps nothing from the disk.
            for step in (self._refresh, self._tidy):
                try:
                    await step(tick)
                except Exception as err:  # noqa: BLE001
                    self.policy.explain(err, self.policy.owner_scope)
            await asyncio.sleep(_TICK_SECONDS)

    async def _refresh(self, tick: int) -> None:
        thorough = tick % _TICKS_PER_RESCAN == 0
        await self.registries.refresh()
        await self.policy.openings()
        if tick and thorough:
            await self.policy.redactor.rescan()
        await self.policy.redactor.refresh()
        await self.context.config_index.refresh(self.workspace(), thorough=thorough)
        await self.context.catalog.refresh()
        await self.observer.look(thorough=thorough)
        if any(it.code for it in self.policy.store.clients.values()):
            self.context.interpreter.prepare()

    async def _tidy(self, tick: int) -> None:
        self.engine.approvals.waiting()
        self.workspace().sources.mend()
        await self.save(thorough=tick % _TICKS_PER_RESCAN == 0)
        if tick % _TICKS_PER_PRUNE == 0 and not self.database.fault:
            self.database.prune(self.policy.store.settings.retention_days)


@asynccontextmanager
async def open_app(hass: HomeAssistant, store: PolicyStore, version: str) -> AsyncIterator[App]:
    """Start the server's parts, and stop them in reverse."""
    async with AsyncExitStack() as stack:
        database = Database(Path(hass.config.path(STORAGE_DIR, DATABASE_FILE)))
        stack.enter_context(closing(database))
        app = App(hass, store, database, version)
        if database.set_aside:
            await call_on(hass.loop, async_report, hass, "journal_lost", database.set_aside)
        stack.push_async_callback(app.save, thorough=True)
        stack.push_async_callback(app.context.sandbox.close)
        for listener in (
            app.registries,
            app.policy.redactor,
            app.context.config_index,
            app.observer,
        ):
            for stop in await call_on(hass.loop, listener.async_listen):
                stack.push_async_callback(call_on, hass.loop, stop)
        await app.registries.refresh()
        await app.policy.redactor.rescan()
        stack.push_async_callback(_cancel_others)
        stack.push_async_callback(app.engine.finish)
        upkeep = asyncio.create_task(app.keep_up())
        stack.callback(upkeep.cancel)
        external_tools = asyncio.create_task(app.external_tools.keep_up())
        stack.callback(external_tools.cancel)
        recovery = asyncio.create_task(app.recover())
        stack.callback(recovery.cancel)
        scheduled = asyncio.create_task(app.engine.run_scheduled(app.pipeline.prepare_again))
        stack.callback(scheduled.cancel)
        audits = asyncio.create_task(app.scheduled_audit.run())
        stack.callback(audits.cancel)
        yield app


async def _cancel_others() -> None:
    """End the calls in flight while all that they use is still there."""
    if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
