"""Building, starting and stopping all the parts that live on the server thread."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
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
from ..compat.parts import load_part
from ..config_files import Sources
from ..config_files.access import Access
from ..const import DATABASE_FILE
from ..features.base import ToolContext
from ..features.external_tools.registry import ExternalTools
from ..features.search.index import SearchIndex
from ..helpers.repairs import async_report
from ..helpers.thread_bridge import call_on, run_on
from ..index import events
from ..index.feed import ACTIVITY, FILES, SETTINGS
from ..index.registries import RegistryIndex
from ..kinds import KINDS
from ..kinds.base import Workspace
from ..kinds.index.configs import ConfigIndex
from ..model.effects import ANY
from ..model.values import truncate
from ..policy.policy import Policy
from ..policy.store import PolicyStore
from ..sandbox import Sandbox
from ..sandbox.interpreter import Interpreter
from .findings import Findings
from .mcp_server import create_server
from .pipeline import Pipeline
from .reports import Reports
from .scheduled_audit import ScheduledAudit
from .speaker_prompt import speaker_prompt
from .suggestions import Suggestions
from .tool_registry import ToolRegistry
from .transport import exchange
from .upkeep import Upkeep

if TYPE_CHECKING:
    from .trials import Trials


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
        feed = self.registries.feed
        access = Access(
            roots=lambda: store.settings.file_roots,
            git=lambda: store.settings.git_commits,
            git_history=lambda: store.settings.git_history or store.settings.git_commits,
        )
        sources = Sources(hass.config.config_dir, access, partial(feed.mark, FILES))
        behaviors = BehaviorIndex(self.registries, sources)
        self.policy = Policy(store, behaviors, sources)
        self.engine = Engine(self.policy, Journal(database), Editors(hass))
        self.engine.journal.on_save.append(lambda _: feed.mark(ACTIVITY, "change"))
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
            search_index=SearchIndex(self.registries, self.policy.redactor, config_index),
            engine=self.engine,
            sandbox=Sandbox(hass),
            interpreter=Interpreter(hass),
            simulator=load_part("scenarios", __package__, "trials.Simulator"),
            usable=self.tool_registry.usable,
            call=lambda *call: self.pipeline.call(*call),  # noqa: PLW0108  # It needs this context first.
        )
        self.pipeline: Pipeline = Pipeline(self.context, self.policy, self.tool_registry, self.log)
        self.speaker_prompt = partial(speaker_prompt, self.context)
        self.reports = Reports(self.context, self.tool_registry)
        self.suggestions = Suggestions(self.context)
        self.findings = Findings(self.reports, self.suggestions)
        trials = self.context.simulator and load_part("scenarios", __package__, "trials.Trials")
        self.trials: Trials | None = trials and trials(self.context, self.tool_registry)
        self.scheduled_audit = ScheduledAudit(self.reports, self.findings)
        self.exchange = partial(exchange, create_server(self.pipeline, self.tool_registry, version))

    def workspace(self) -> Workspace:
        """Return a new workspace, through which objects are read."""
        return Workspace(self.registries, self.context.sources)

    async def recover(self) -> None:
        """Roll back the edits that a crash interrupted, and raise a Repair for any that cannot be."""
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
        """Write pending data to the disk, and keep a Repair open while the journal cannot be written."""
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

    @callback
    def async_listen(self) -> list[CALLBACK_TYPE]:
        """Subscribe to changes of the home and of the settings."""
        feed, store = self.registries.feed, self.policy.store

        async def settings_changed() -> None:
            feed.mark(SETTINGS, ANY)

        store.on_change.append(settings_changed)
        kind_events = {name: kind.events for name, kind in KINDS.items()}
        return [
            *events.async_listen(store.hass, feed, kind_events),
            *self.observer.async_listen(),
            self.context.behaviors.topics.async_stop,
        ]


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
        for stop in await call_on(hass.loop, app.async_listen):
            stack.push_async_callback(call_on, hass.loop, stop)
        await app.registries.refresh()
        await app.policy.redactor.rescan()
        stack.push_async_callback(_cancel_others)
        stack.push_async_callback(app.engine.finish)
        upkeep = asyncio.create_task(Upkeep(app).run())
        stack.callback(upkeep.cancel)
        recovery = asyncio.create_task(app.recover())
        stack.callback(recovery.cancel)
        scheduled = asyncio.create_task(app.engine.run_scheduled(app.pipeline.prepare_again))
        stack.callback(scheduled.cancel)
        yield app


async def _cancel_others() -> None:
    """Cancel the running calls, before the parts that they use are closed."""
    if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
