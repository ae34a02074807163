"""The audit that runs by itself, and keeps a Repair open for each error and warning."""

from collections.abc import Hashable
import time
from typing import Any

from homeassistant.core import CoreState, HomeAssistant

from ..features.audit.finding import Severity
from ..features.audit.repairs import MORE, Repair, async_open_repairs, async_set_repairs
from ..features.audit.wording import worded
from ..helpers.thread_bridge import call_on, run_on
from ..helpers.translation import async_get_translator
from ..policy.scope import CallerScope
from .findings import Findings
from .reports import Reports

# After a start, devices take a while to come back. And what was mended should not stay for days.
_PAUSE_SECONDS = 600
_REPAIRS = 20
_NAMED = 20


class ScheduledAudit:
    """Runs the audit as often as the setting `audit_hours` says. Turning it on audits at once."""

    def __init__(self, reports: Reports, findings: Findings) -> None:
        self._findings = findings
        self._reports = reports
        self._policy = reports.policy
        self._hass = reports.policy.store.hass
        self._hours = self._policy.store.settings.audit_hours
        self._due = self._recheck = time.monotonic() + _PAUSE_SECONDS
        self._scope: Hashable = None

    async def keep_up(self) -> float | None:
        """Run the audit if it is due, and return the seconds until the next run."""
        await self.step(time.monotonic())
        if self._hours and self._hass.state is CoreState.running:
            return min(self._due, self._recheck) - time.monotonic()
        return None

    async def step(self, now: float) -> None:
        """Run the audit if it is due."""
        hass, hours = self._hass, self._policy.store.settings.audit_hours
        if hours != self._hours:
            self._hours, self._due = hours, now
            if not hours:
                # What was ignored under Repairs stays aside once its Repair is gone.
                await self._findings.aside()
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
        aside = await self._findings.aside()
        found = {it.key: it for it in report.groups if it.severity != Severity.INFO}
        wanted = [key for key in found if only is None or key in only]
        # Those that are put aside have an ignored Repair, and leave their places to the others.
        active = [key for key in wanted if key not in aside][:_REPAIRS]
        lines = [
            worded(report, found[key]) | {"aside": key in aside}
            for key in wanted
            if key in aside or key in active
        ]
        more = len(found.keys() - aside) - len(active) if only is None or MORE in only else 0
        await run_on(self._hass.loop, _async_raise(self._hass, lines, more))
        await self._findings.forget_mended(report)


async def _async_raise(hass: HomeAssistant, lines: list[dict[str, Any]], more: int) -> None:
    """Raise the Repairs for the findings.

    Home Assistant does not translate a Repair's placeholders, so they are given in the home's
    language.
    """
    translator = await async_get_translator(hass, with_core=True)
    repairs = {it["key"]: _repair(it) for it in translator.translate(lines)}
    if more:
        repairs[MORE] = Repair(MORE, {"count": str(more)})
    async_set_repairs(hass, repairs)


def _repair(line: dict[str, Any]) -> Repair:
    parts = (line["text"], ", ".join(line["also"][:_NAMED]), line.get("place"))
    # The description is Markdown, where these stay text only inside a code span.
    details = "\n\n".join(f"`{' '.join(it.replace('`', "'").split())}`" for it in parts if it)
    placeholders = {"subject": line["title"], "details": details}
    return Repair("finding", placeholders, line["severity"], line["aside"])
