"""Habits as suggestions on the Health page, each with the automation that would take it over."""

import asyncio
from collections.abc import Callable, Mapping
import time
from typing import Any

from homeassistant.core import CoreState

from ..automation.states import service_for
from ..changes.wording.names import Names
from ..compat.recorder import committed, has_recorder
from ..features.analyze import habits
from ..features.base import ToolContext
from ..features.history.redactor import HistoryRedactor
from ..helpers.thread_bridge import run_on
from ..helpers.translation import async_get_translator
from ..kinds.base import Workspace
from ..model.effects import ANY
from ..model.text import Text, Translator
from ..model.times import parse_span
from ..model.values import digest, drop_empty

CHECK = "habit"
_MOST = 50
_DAY_SECONDS = 86400
# Reading two weeks of history would slow a start down.
_PAUSE_SECONDS = 600
_DAYS = {"weekdays": ["mon", "tue", "wed", "thu", "fri"], "weekends": ["sat", "sun"]}


class Suggestions:
    """Looks for habits while the setting `suggest_habits` is on. Turning it on looks at once."""

    def __init__(self, context: ToolContext) -> None:
        self.on_change: list[Callable[[], None]] = []
        self._context = context
        self._store = context.policy.store
        self._is_on = self._store.settings.suggest_habits
        self._due = time.monotonic() + _PAUSE_SECONDS
        self._habits: list[dict[str, Any]] | None = None
        self._looking = asyncio.Lock()

    async def keep_up(self) -> float | None:
        """Look for habits if that is due, and return the seconds until the next look."""
        await self.step(time.monotonic())
        is_active = self._is_on and self._store.hass.state is CoreState.running
        return self._due - time.monotonic() if is_active else None

    async def step(self, now: float) -> None:
        """Look for habits, if that is due."""
        hass, is_on = self._store.hass, self._store.settings.suggest_habits
        async with self._looking:
            if is_on != self._is_on:
                self._is_on, self._due, self._habits = is_on, now, None
            if not is_on or now < self._due or hass.state is not CoreState.running:
                return
            self._due = now + _DAY_SECONDS
            self._habits = await self._find() if has_recorder(hass) else []
        for listener in self.on_change:
            listener()

    async def _find(self) -> list[dict[str, Any]]:
        context = self._context
        scope = context.policy.owner_scope
        await scope.registries.refresh()
        await scope.redactor.refresh()
        await committed(scope.registries.hass)
        redactor = HistoryRedactor(scope, context.behaviors)
        found = await habits.analyze(redactor, [], parse_span(None, None, "14d"), _MOST)
        return list(found["habits"])

    async def rows(self) -> list[dict[str, Any]]:
        """Return the suggestions in the form of findings, without those that were taken up."""
        if not self._store.settings.suggest_habits:
            return []
        if self._habits is None:
            await self.step(max(time.monotonic(), self._due))
        context, hass = self._context, self._store.hass
        scope = context.policy.owner_scope
        await context.config_index.catch_up(Workspace(scope.registries, context.sources))
        guards = await context.policy.guards()
        loaded = await run_on(hass.loop, async_get_translator(hass, with_core=True))
        # The titles have names already, and looking ids up is for Home Assistant's loop.
        translator = Translator(loaded.strings)
        names, rows = Names(scope.registries), dict[str, dict[str, Any]]()
        for habit in self._habits or ():
            key, entity_id = _key(habit), habit["entity_id"]
            if f"automation:{_automation_id(habit)}" in context.config_index.entries:
                continue
            title = _title(names, habit)
            # To open the house unattended is not ours to suggest.
            is_risky = entity_id in guards and habit["to"] != "locked"
            config = None if is_risky else _automation(habit, title, translator)
            step = {"op": "set", "kind": "automation", "id": _automation_id(habit), "create": True}
            rows[key] = drop_empty(
                key=key,
                check=CHECK,
                severity="info",
                title=title,
                text=_evidence(habit),
                entity_id=entity_id,
                fix=config and {"changes": [step | {"config": config}], "mends": 1, "of": 1},
            ) | {"also": []}
        return list(scope.scrub([it for it in rows.values() if scope.has(it["entity_id"])]))


def _key(habit: Mapping[str, Any]) -> str:
    """Return a habit's stored key, which stays the same while its time drifts within a part of the day."""
    when = habit.get("after") or [int(habit["around"][:2]) // 6, habit["on"]]
    return digest([CHECK, habit["entity_id"], habit["to"], when])


def _automation_id(habit: Mapping[str, Any]) -> str:
    return f"{CHECK}_{_key(habit)}"


def _cue(habit: Mapping[str, Any]) -> tuple[str, str]:
    entity_id, _, state = habit["after"].partition(" turns ")
    return entity_id, state


def _title(names: Names, habit: Mapping[str, Any]) -> Text:
    entity_id = habit["entity_id"]
    what = {"name": names.thing(entity_id), "state": names.state(entity_id, habit["to"])}
    if "after" not in habit:
        return Text(f"habit.{habit['on']}", **what, time=habit["around"])
    cue, state = _cue(habit)
    return Text("habit.after", **what, cue=names.thing(cue), cue_state=names.state(cue, state))


def _evidence(habit: Mapping[str, Any]) -> Text:
    count, _, total, unit = habit["seen"].split()
    return Text(f"habit.seen_{unit}", seen=int(count), total=int(total))


def _automation(
    habit: Mapping[str, Any], title: Text, translator: Translator
) -> dict[str, Any] | None:
    """Return the automation that does the same, if one action leads to that state."""
    entity_id, state = habit["entity_id"], habit["to"]
    domain = entity_id.partition(".")[0]
    action = {"action": service_for(domain, state), "target": {"entity_id": entity_id}}
    if domain == "climate":
        action |= {"action": "climate.set_hvac_mode", "data": {"hvac_mode": state}}
    elif domain == "input_select":
        action |= {"action": "input_select.select_option", "data": {"option": state}}
    elif action["action"] == f"{domain}.{ANY}":
        return None
    if "after" in habit:
        cue, to = _cue(habit)
        trigger = drop_empty(
            trigger="state", entity_id=cue, not_from=["unavailable", "unknown"], to=to
        )
    else:
        trigger = drop_empty(
            trigger="time", at=f"{habit['around']}:00", weekday=_DAYS.get(habit["on"])
        )
    return {"alias": translator.translate(title), "triggers": [trigger], "actions": [action]}
