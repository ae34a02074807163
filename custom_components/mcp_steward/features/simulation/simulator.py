"""What planning and the kind `scenario` ask of simulations: to run scenarios, and to try an edit."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...changes.edits.requests import find, require_visible
from ...helpers.json_store import SCENARIO_LOCKS, SCENARIO_PINS, SCENARIOS
from ...kinds import KINDS
from ...kinds.base import Edit, Review, Workspace
from ...kinds.scenario import TIMED, Scenario, locking, period_key
from ...model.errors import Code, StewardError, raise_all
from ...model.text import Text
from ...model.values import ENTITY_ID, drop_empty, strings, truncate
from ..base import Call
from . import scenarios
from .causes import Causes, Wiring
from .edited import Edited
from .last_week import last_week
from .pins import is_recorded, pin
from .scenarios import Result, Saved
from .subject import Variant

_RUN_SECONDS = 45
_EDIT_SECONDS = 30
"""An edit must be planned within 45 seconds, its other checks included."""
_UNTRIED = "cannot be checked against the"
_NO_TIME = "There was no time left. Run it with ha_operate."


class Simulator:
    """Works for one call, and always on the home as its caller may see it."""

    def __init__(self, call: Call) -> None:
        self._call, self._scope, self._hass = call, call.scope, call.scope.registries.hass
        self._behaviors = call.context.behaviors

    async def _saved(self) -> dict[str, Saved]:
        configs = await SCENARIOS.read(self._hass)
        pins = await SCENARIO_PINS.read(self._hass) if configs else {}
        own = {(key, it["period"]): it for key, it in pins.items()}
        return {
            key: Saved(key, it, own.get((key, period_key(it)), {})) for key, it in configs.items()
        }

    async def result(self, scenario_id: str) -> Result:
        """Run a scenario on the home as it is."""
        if (scenario := (await self._saved()).get(scenario_id)) is None:
            raise StewardError(Code.NOT_FOUND, Text("error.no_scenario"))
        require_visible(self._scope, scenario.config)
        await self._behaviors.refresh()
        causes = await scenario.causes(Wiring(self._behaviors, self._scope.hidden), self._hass)
        return await scenarios.run(self._call, scenario, causes, Variant())

    async def run_scenarios(self, one: str | None, several: Sequence[str]) -> Mapping[str, Any]:
        """Run one scenario, some or all, and name those for which the time was too short."""
        if one:
            return (await self.result(one)).reply(in_full=True)
        kind, workspace = KINDS[Scenario.name], self._call.workspace()
        ids = [(await find(kind, workspace, self._scope, it)).id for it in several]
        deadline, results, not_run = _in(_RUN_SECONDS), [], {}
        for key in dict.fromkeys(ids or await self._saved()):
            try:
                async with asyncio.timeout_at(deadline):
                    results.append(await self.result(key))
            except (StewardError, TimeoutError) as err:
                not_run[key] = str(err) or "There was no time left. Pass it in data.ids."
        return {
            "passed": all(it.passed for it in results) and not not_run,
            "scenarios": [it.reply() for it in results],
        } | drop_empty(not_run=not_run)

    async def review(self, workspace: Workspace, edits: Sequence[Edit]) -> Review:
        """Refuse checked edits that would break a scenario, and pin the scenarios that they save."""
        arguments, review = self._call.arguments, Review()
        if arguments.get("backtest") and not arguments.get("dry_run"):
            raise StewardError(Code.INVALID, "backtest goes with dry_run. Nothing was done.")
        saved, own = await self._saved(), [it for it in edits if it.kind == Scenario.name]
        if not (saved or own or arguments.get("backtest")):
            return review
        edited = await Edited.of(self._call, workspace, edits)
        updated: dict[str, Saved] = {}
        for edit in (it for it in edited.edits if it.kind == Scenario.name):
            if edit.after is None:
                saved.pop(edit.id, None)
            elif _is_update(edit):
                updated[edit.id] = await self._pinned(edit, edited, review)
        others = [it for it in saved.values() if it.id not in updated]
        await self._try(others, updated.values(), edited, review)
        if arguments.get("backtest"):
            review.notes["difference"] = await last_week(self._call, edited)
        return review

    async def _pinned(self, edit: Edit, edited: Edited, review: Review) -> Saved:
        config = edited.swap(edit.after)
        kept, period = edit.kept or {}, period_key(config)
        scenario = Saved(edit.id, config, kept.get("pins", {}).get(period, {}))
        if edit.restoring:
            return scenario
        capturing = is_recorded(self._hass, config)
        causes = await scenario.causes(edited.wiring, self._hass, capturing=capturing)
        pins = await pin(self._call, config, causes, scenario.pins)
        review.kept[edit.kind, edit.id] = kept | {"pins": kept.get("pins", {}) | {period: pins}}
        return replace(scenario, pins=pins)

    async def _try(
        self, others: list[Saved], updated: Iterable[Saved], edited: Edited, review: Review
    ) -> None:
        """Run the scenarios that the edits touch, the locked ones first, and then the updated ones."""
        locked = await SCENARIO_LOCKS.read(self._hass)
        touched = await self._touched(others, edited, locked, review) if edited.entity_ids else []
        touched.sort(key=lambda it: it[0].id not in locked)
        deadline, told, not_run, errors = _in(_EDIT_SECONDS), [], {}, []
        runs: list[tuple[Saved, Causes | None]] = [*touched, *((it, None) for it in updated)]
        for scenario, today in runs:
            if beyond := sorted(it for it in edited.beyond if today and it in today):
                names = ", ".join(truncate(beyond, 5))
                not_run[scenario.id] = f"What changes about {names} cannot be simulated."
                if not edited.simulated:
                    continue
            try:
                async with asyncio.timeout_at(deadline):
                    result, is_broken = await self._compare(scenario, today, edited)
            except (StewardError, TimeoutError) as err:
                if today is None and isinstance(err, StewardError) and err.code is Code.INVALID:
                    raise
                not_run[scenario.id] = str(err) or _NO_TIME
                continue
            if is_broken:
                errors.append(_refusal(result, is_locked=scenario.id in locked))
            else:
                fails_today = {"fails_today_too": True} if today and not result.passed else {}
                told.append(result.reply(in_full=today is None) | fails_today)
        raise_all(errors)
        untried = (it.id for it, _ in touched if it.id in locked and it.id in not_run)
        review.effects.extend(locking(it, _UNTRIED) for it in untried)
        review.notes.update(drop_empty(scenarios=told, scenarios_not_run=not_run))

    async def _touched(
        self, saved: list[Saved], edited: Edited, locked: Mapping[str, Any], review: Review
    ) -> list[tuple[Saved, Causes]]:
        """Return the scenarios on which the edits can bear, each with its causes of today."""
        if not saved:
            return []
        hidden, found = self._scope.hidden, []
        wiring = Wiring(self._behaviors, hidden)
        whole = Wiring(self._behaviors) if hidden and locked else None
        for scenario in saved:
            if whole and scenario.id in locked:
                causes = await scenario.causes(whole, self._hass)
                named = {it for text in strings(scenario.config) for it in ENTITY_ID.findall(text)}
                # To run it with what is hidden would let its outcome tell of that.
                if not hidden.isdisjoint({*named, *causes.keys, *causes.owners}):
                    if await edited.touches(causes, with_hidden=True):
                        review.effects.append(locking(scenario.id, _UNTRIED))
                    continue
            causes = await scenario.causes(wiring, self._hass)
            if await edited.touches(causes):
                found.append((scenario, causes))
        return found

    async def _compare(
        self, scenario: Saved, today: Causes | None, edited: Edited
    ) -> tuple[Result, bool]:
        """Return the result after the edits, and whether it is they that make it fail."""
        require_visible(self._scope, scenario.config)
        causes = await scenario.causes(edited.wiring, self._hass)
        result = await scenarios.run(self._call, scenario, causes, edited.variant)
        if result.passed or today is None:
            return result, False
        before = await scenarios.run(self._call, scenario, today, Variant())
        if before.passed and (lost := result.left_out - before.left_out):
            entity_id, why = min(lost)
            raise StewardError(Code.UNAVAILABLE, f"{entity_id} could not be simulated: {why}")
        return result, before.passed


def _in(seconds: float) -> float:
    return asyncio.get_running_loop().time() + seconds


def _is_update(edit: Edit) -> bool:
    """A new name alone does not let an edit past a scenario."""
    before = edit.before or {}
    return any(before.get(it) != edit.after.get(it) for it in ("start", "end", *TIMED))


def _refusal(result: Result, *, is_locked: bool) -> StewardError:
    name, details = result.scenario.config["name"], result.reply(in_full=True)
    how = "Mend the edit. If the user wants this outcome, update the scenario in the same ha_apply"
    faults = Text("list.semicolon", items=result.faults[:5])
    return StewardError(
        Code.CONFLICT,
        Text("error.breaks_scenario", name_id=name, faults=faults),
        scenario=details.pop("id"),
        **{key: it for key, it in details.items() if key not in ("name", "passed")},
        next=f"{how}, which then waits for the owner." if is_locked else f"{how}.",
    )
