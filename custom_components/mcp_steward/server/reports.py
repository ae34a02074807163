"""Audits and briefs that go to Home Assistant itself rather than to one client."""

from dataclasses import replace
from datetime import date
from typing import Any

from ..features.audit.report import Report
from ..features.audit.tool import audit
from ..features.base import Call, ToolContext
from ..features.brief import brief
from ..model.caller import Caller, Profile
from ..model.request import Request
from ..model.values import as_plain
from ..policy.scope import CallerScope
from .tool_registry import ToolRegistry

_HOME = Caller(id="home:", name="Home Assistant", profile=Profile.READ)


class Reports:
    """Runs audits and briefs for Home Assistant. A caller of None is an automation or a schedule."""

    def __init__(self, context: ToolContext, tool_registry: ToolRegistry) -> None:
        self._context = context
        self._tool_registry = tool_registry
        self.policy = context.policy

    @property
    def home_version(self) -> object:
        """A value that changes whenever a registry changes or we begin an edit."""
        return self._context.behaviors.registries.version, self._context.engine.edits_begun

    async def scope(self, caller: Caller | None = None) -> CallerScope:
        """Return what the caller and every client may all see.

        A report ends up in traces, notifications and Repairs, which any client reads. Nor does the
        calling user tell who asked: a client may have written the script that an admin runs.
        """
        clients = [it.as_caller() for it in self.policy.store.clients.values() if not it.expired]
        scopes = [await self.policy.scope(it) for it in (caller or _HOME, *clients)]
        limited = {it.visibility: it for it in scopes if it.visibility is not None}
        if len(limited) < 2:
            return next(iter(limited.values()), scopes[0])
        return replace(
            self.policy.owner_scope,
            hidden=set[str]().union(*(it.hidden for it in limited.values())),
            withheld=set[str]().union(*(it.withheld for it in limited.values())),
            hidden_keys=set[str]().union(*(it.hidden_keys for it in limited.values())),
            visibility=frozenset(limited),
        )

    async def findings(self, scope: CallerScope, checks: list[str]) -> Report:
        """Audit what the scope can see."""
        call = Call(context=self._context, caller=_HOME, scope=scope, arguments={})
        return await audit(self._context, call.workspace(), scope, checks)

    async def audit(self, caller: Caller | None, checks: list[str], limit: int) -> Any:
        """Answer the action `audit`."""
        scope = await self._admit(caller, "ha_audit")
        report = await self.findings(scope, checks)
        lines = await report.lines(slice(limit))
        return _shown(scope, {"findings": lines, "total": len(report.groups), **report.summary()})

    async def brief(self, caller: Caller | None, day: date) -> Any:
        """Answer the action `brief`."""
        scope = await self._admit(caller, "ha_get_overview")
        waiting = 0 if caller and caller.guest else len(self._context.engine.approvals.waiting())
        return _shown(scope, await brief(scope, day) | {"waiting_approvals": waiting})

    async def _admit(self, caller: Caller | None, tool: str) -> CallerScope:
        """Return the scope for a report, or refuse a client that may not use the matching tool."""
        if caller and caller.id in self.policy.store.clients:
            self._tool_registry.find(caller, tool)
            self.policy.check_read(Request(caller, tool, {}))
        return await self.scope(caller)


def _shown(scope: CallerScope, data: dict[str, Any]) -> Any:
    # The owner must not take silence about a hidden lock for good news.
    return as_plain(scope.scrub(data | {"limited": bool(scope.hidden)}))
