"""Audits and briefs that go to Home Assistant itself rather than to one client."""

from dataclasses import replace
from datetime import date
from typing import Any

from ..insight.audit import audit
from ..insight.audit.report import Report
from ..insight.brief import brief
from ..model.caller import Caller, Profile
from ..model.request import Request
from ..model.values import as_plain
from ..policy.view import View
from ..tools.base import Call, Toolbox
from .offer import Offer

_HOME = Caller(id="home:", name="Home Assistant", profile=Profile.READ)


class Reports:
    """A caller of None is an automation or a schedule."""

    def __init__(self, box: Toolbox, offer: Offer) -> None:
        self._box = box
        self._offer = offer
        self.policy = box.policy

    async def view(self, caller: Caller | None = None) -> View:
        """Return what the caller and every client may all see.

        A report ends up in traces, notifications and Repairs, which any client reads. Nor does the
        calling user tell who asked: a client may have written the script that an admin runs.
        """
        clients = [it.as_caller() for it in self.policy.store.clients.values() if not it.expired]
        views = [await self.policy.view(it) for it in (caller or _HOME, *clients)]
        limited = {it.scope: it for it in views if it.scope is not None}
        if len(limited) < 2:
            return next(iter(limited.values()), views[0])
        return replace(
            self.policy.owner_view,
            hidden=set[str]().union(*(it.hidden for it in limited.values())),
            withheld=set[str]().union(*(it.withheld for it in limited.values())),
            hidden_keys=set[str]().union(*(it.hidden_keys for it in limited.values())),
            scope=frozenset(limited),
        )

    async def findings(self, view: View, checks: list[str]) -> Report:
        """Audit what is in the view."""
        call = Call(box=self._box, caller=_HOME, view=view, arguments={})
        return await audit(self._box, call.workspace(), view, checks)

    async def audit(self, caller: Caller | None, checks: list[str], limit: int) -> Any:
        """Answer the action `audit`."""
        view = await self._admit(caller, "ha_audit")
        report = await self.findings(view, checks)
        lines = await report.lines(slice(limit))
        return _shown(view, {"findings": lines, "total": len(report.groups), **report.summary()})

    async def brief(self, caller: Caller | None, day: date) -> Any:
        """Answer the action `brief`."""
        view = await self._admit(caller, "ha_get_overview")
        waiting = 0 if caller and caller.guest else len(self._box.engine.approvals.waiting())
        return _shown(view, await brief(view, day) | {"waiting_approvals": waiting})

    async def _admit(self, caller: Caller | None, tool: str) -> View:
        """A client that is refused the tool is refused the action too."""
        if caller and caller.id in self.policy.store.clients:
            self._offer.find(caller, tool)
            self.policy.check_read(Request(caller, tool, {}))
        return await self.view(caller)


def _shown(view: View, data: dict[str, Any]) -> Any:
    # The owner must not take silence about a hidden lock for good news.
    return as_plain(view.scrub(data | {"limited": bool(view.hidden)}))
