"""The findings on the Health page, and which of them the owner has put aside."""

import asyncio
from dataclasses import dataclass
import time
from typing import Any

from homeassistant.core import CoreState
from homeassistant.util import dt as dt_util

from ..features.audit import wording
from ..features.audit.checks import CHECKS
from ..features.audit.repairs import async_ignore_repair, async_ignored_repairs
from ..features.audit.report import Report
from ..features.audit.tool import ALL
from ..helpers.json_store import PUT_ASIDE
from ..helpers.thread_bridge import call_on, yield_periodically
from .reports import Reports
from .suggestions import Suggestions

_FRESH_SECONDS = 30


@dataclass(frozen=True, slots=True)
class _Result:
    at: float
    home: object
    """A token that differs once the configuration has changed."""
    findings: list[dict[str, Any]]
    skipped: list[str]


class Findings:
    """The audit's findings for the Health page.

    Putting a finding aside and ignoring its Repair are kept in step.
    """

    def __init__(self, reports: Reports, suggestions: Suggestions) -> None:
        self._suggestions = suggestions
        self._reports = reports
        self._scope = reports.policy.owner_scope
        self._hass = reports.policy.store.hass
        self._results: dict[bool, _Result] = {}
        """The last one with the checks for tidiness, and the last one without."""
        self._checking = asyncio.Lock()
        self._saving = asyncio.Lock()

    async def shown(self, *, tidiness: bool, refresh: bool) -> dict[str, Any]:
        """Return the last result, unless there is none or a new one is asked for."""
        if refresh or tidiness not in self._results:
            async with self._checking:
                self._results[tidiness] = await self._check(tidiness=tidiness)
        result, aside = self._results[tidiness], await self.aside()
        return {
            "at": dt_util.utc_from_timestamp(result.at),
            "stale": result.home != self._reports.home_version
            or time.time() - result.at > _FRESH_SECONDS,
            "findings": [it | {"aside": it["key"] in aside} for it in result.findings],
            "skipped": result.skipped,
            "suggestions": [
                it | {"aside": it["key"] in aside} for it in await self._suggestions.rows()
            ],
        }

    async def _check(self, *, tidiness: bool) -> _Result:
        await self._scope.registries.refresh()
        await self._scope.redactor.refresh()
        at, home = time.time(), self._reports.home_version
        report = await self._reports.findings(self._scope, [ALL] if tidiness else [])
        findings = [
            wording.worded(report, it) | await wording.advice(report, it)
            async for it in yield_periodically(report.groups)
        ]
        await self.forget_mended(report)
        return _Result(at, home, findings, wording.gaps(report))

    async def aside(self) -> set[str]:
        """Return the keys of the findings that are put aside, including those ignored under Repairs."""
        hass = self._hass
        async with self._saving:
            for key, is_ignored in (await call_on(hass.loop, async_ignored_repairs, hass)).items():
                if is_ignored != (key in await PUT_ASIDE.read(hass)):
                    await PUT_ASIDE.put(hass, key, {"check": None} if is_ignored else None)
            return set(await PUT_ASIDE.read(hass))

    async def put_aside(self, key: str, *, aside: bool) -> None:
        """Put a finding aside, or bring it back."""
        hass = self._hass
        found = [it for result in self._results.values() for it in result.findings]
        found += await self._suggestions.rows()
        check = next((it["check"] for it in found if it["key"] == key), None)
        async with self._saving:
            await call_on(hass.loop, async_ignore_repair, hass, key, aside)
            await PUT_ASIDE.put(hass, key, {"check": check} if aside else None)

    async def forget_mended(self, report: Report) -> None:
        """Forget that a fixed finding was put aside, so that it shows again if the fault returns."""
        if report.context.scope.hidden or self._hass.state is not CoreState.running:
            return
        found = {it.key for it in report.groups}
        checked = {None, *CHECKS} - {*report.not_run}
        async with self._saving:
            for key, kept in (await PUT_ASIDE.read(self._hass)).items():
                if key not in found and kept["check"] in checked:
                    await PUT_ASIDE.put(self._hass, key, None)
