"""The audit that runs by itself, and keeps a Repair open for each error and warning."""

from collections.abc import Hashable
import time
from typing import Any

from homeassistant.core import CoreState

from ..features.audit.finding import Severity
from ..features.audit.repairs import MORE, Repair, async_open_repairs, async_set_repairs
from ..features.audit.report import Group
from ..helpers.thread_bridge import call_on
from ..model.values import digest
from ..policy.scope import CallerScope
from .reports import Reports

# After a start, devices take a while to come back. And what was mended should not stay for days.
_PAUSE_SECONDS = 600
_REPAIRS = 20


class ScheduledAudit:
    """Follows the setting `audit_hours`. Turning it on audits at once."""

    def __init__(self, reports: Reports) -> None:
        self._reports = reports
        self._policy = reports.policy
        self._hass = reports.policy.store.hass
        self._hours = self._policy.store.settings.audit_hours
        self._due = self._recheck = time.monotonic() + _PAUSE_SECONDS
        self._scope: Hashable = None

    async def keep_up(self) -> float | None:
        """Do what is due, and return the seconds until more is."""
        await self.step(time.monotonic())
        if self._hours and self._hass.state is CoreState.running:
            return min(self._due, self._recheck) - time.monotonic()
        return None

    async def step(self, now: float) -> None:
        """Do what is due."""
        hass, hours = self._hass, self._policy.store.settings.audit_hours
        if hours != self._hours:
            self._hours, self._due = hours, now
            if not hours:
                await call_on(hass.loop, async_set_repairs, hass, {})
        if not hours or hass.state is not CoreState.running:
            return
        scope = await self._reports.scope()
        due = now >= self._due
        # What has just been hidden from a client must leave the Repairs too.
        if not due and now < self._recheck and scope.visibility == self._scope:
            return
        self._recheck, self._scope = now + _PAUSE_SECONDS, scope.visibility
        if due:
            self._due = now + hours * 3600
            await self._audit(scope, None)
        elif still_open := await call_on(hass.loop, async_open_repairs, hass):
            await self._audit(scope, still_open)

    async def _audit(self, scope: CallerScope, only: set[str] | None) -> None:
        report = await self._reports.findings(scope, [])
        found = {
            _key(it): at for at, it in enumerate(report.groups) if it.severity != Severity.INFO
        }
        chosen = [key for key in found if only is None or key in only][:_REPAIRS]
        repairs = {}
        for key in chosen:
            (line,) = await report.lines(slice(found[key], found[key] + 1))
            repairs[key] = _repair(scope.scrub(line))
        if len(found) > len(chosen) and (only is None or MORE in only):
            repairs[MORE] = Repair(MORE, {"count": str(len(found) - len(chosen))})
        await call_on(self._hass.loop, async_set_repairs, self._hass, repairs)


def _key(group: Group) -> str:
    """The same while the fault is, though its wording changes, so that ignoring it lasts."""
    first = group.members[0]
    return digest(
        [group.check, first.alike or [first.place.kind, first.place.id, first.place.path]]
    )


def _repair(line: dict[str, Any]) -> Repair:
    subject = line.get("name") or line.get("id", "")
    where = ":".join(str(line[it]) for it in ("file", "line") if it in line)
    parts = (line["message"], ", ".join(line.get("also", ())), where)
    # The description is Markdown, where these stay text only inside a code span.
    details = "\n\n".join(f"`{' '.join(it.replace('`', "'").split())}`" for it in parts if it)
    return Repair("finding", {"subject": subject, "details": details}, line["severity"])
