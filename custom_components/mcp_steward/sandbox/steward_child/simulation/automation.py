"""An automation: Home Assistant's triggers, conditions and actions, wired as it does."""

from collections.abc import Callable
import logging
from typing import TYPE_CHECKING, Any

from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv, trace, trigger
from homeassistant.helpers.template import Template
from homeassistant.util import dt as dt_util

from .. import conditions
from ..guard import Refusal
from .clock import CLOCK
from .history import is_simulated
from .runs import Actions, cause_of, what_stopped
from .triggers import MASKED

if TYPE_CHECKING:
    from .home import Home

type Stop = tuple[str, dict[str, Any]]


class Automation:
    """A simulated automation. It reports each firing, and what became of it, to the tally.

    One that `follows` runs only on what the simulation has brought about. Its other runs are in
    the record already.
    """

    def __init__(self, home: Home, definition: Any) -> None:
        self._home, self._hass, self._definition = home, home.hass, definition
        self._history, self._tally = home.history, home.tally
        self.entity_id = definition["entity_id"]
        self._variables = cv.SCRIPT_VARIABLES_SCHEMA(definition["variables"])
        self._conditions: dict[str, Any] = {}
        self._triggers: list[Any] = []
        self._detach: Callable[[], None] | None = None
        self._is_on = definition["is_on"]
        self._context: Context | None = None
        self._actions = Actions(home, definition, "actions", self._write_state)
        self._actions.script.last_triggered = definition["last_triggered"]

    async def load(self) -> None:
        """Set up the conditions, and arm the triggers. Raises if Home Assistant would not load it."""
        home, definition = self._home, self._definition
        with self._history.quietly(self.entity_id):
            self._write_state()
        if home.is_masked(definition["variables"]):
            self._skip("/variables", MASKED)
        for index, it in enumerate(definition["conditions"]):
            path = f"/conditions/{index}"
            self._conditions[path] = await self._condition(path, it)
        await self._actions.prepare()
        configs = cv.TRIGGER_SCHEMA(definition["triggers"])
        self._triggers = await home.triggers.prepare((self.entity_id, "/triggers"), configs)
        if not definition["follows"]:
            home.events.replay(self._triggers)
        if self._is_on:
            await self._attach()

    async def serve(self, name: str, data: dict[str, Any], context: Context) -> None:
        """Carry out a service of the domain `automation`."""
        if name == "trigger":
            variables = {**data.get("variables", {}), "trigger": {"platform": None}}
            await self._start(variables, context, skip_condition=data.get("skip_condition", True))
            return
        self._is_on = not self._is_on if name == "toggle" else name == "turn_on"
        self._context = context
        if self._is_on and not self._detach:
            await self._attach()
            self._history.follow_listeners()
        elif not self._is_on and self._detach:
            self._detach()
            self._detach = None
            if data.get("stop_actions", True):
                await self._actions.script.async_stop()
        self._write_state()

    async def _attach(self) -> None:
        variables = cv.SCRIPT_VARIABLES_SCHEMA(self._definition["trigger_variables"]).async_render(
            self._hass, self._this(), limited=True
        )
        self._detach = await trigger.async_initialize_triggers(
            self._hass, self._triggers, self._fire, "automation", self.entity_id, self._log,
            variables=variables,
        ) or (lambda: None)  # fmt: skip

    def _skip(self, path: str, why: str) -> None:
        self._tally.skipped[self.entity_id, path] = why

    async def _condition(self, path: str, config: Any) -> Any:
        if self._home.is_masked(config):
            self._skip(path, MASKED)
            return None
        try:
            return await conditions.prepare(self._hass, self._home.replica, config)
        except Refusal as err:
            if err.code != "unavailable":
                raise
            self._skip(path, "needs a running integration")
            return None

    def _log(self, level: int, message: str, exc_info: Any = "") -> None:
        if level >= logging.ERROR:
            self._skip("/triggers", f"{message} {exc_info}".strip()[:200])

    def _write_state(self) -> None:
        script = self._actions.script
        attributes = self._definition["attributes"] | {
            "last_triggered": script.last_triggered,
            "current": script.runs,
        }
        state = "on" if self._is_on else "off"
        self._history.async_set(self.entity_id, state, attributes, context=self._context)

    def _this(self) -> dict[str, Any]:
        state = self._history.get(self.entity_id)
        return {"this": state and state.as_dict()}

    async def _fire(self, run_variables: dict[str, Any], context: Context | None = None) -> None:
        state = run_variables["trigger"].get("to_state")
        is_first = state and state.context.id in self._history.firsts
        if not is_first and (is_simulated(context) or not self._definition["follows"]):
            await self._start(run_variables, context, skip_condition=False)

    async def _start(
        self, run_variables: dict[str, Any], cause: Context | None, *, skip_condition: bool
    ) -> None:
        fired, variables = run_variables["trigger"], dict[str, Any]()
        outcome, stop = "undecided", None
        if fired["platform"] != "template" or self._history.missed_at != CLOCK.now:
            outcome, stop = self._judge(run_variables, variables, skip_condition=skip_condition)
        if outcome == "ran" and (refusal := self._actions.refusal()):
            outcome, stop = "stopped", ("/mode", refusal)
        self._tally.count(self.entity_id, str(fired.get("id", "service")), outcome)
        if stop:
            self._tally.stop((self.entity_id, stop[0]), stop[1])
        if outcome != "ran":
            return
        if not self._tally.counting:
            self._actions.script.last_triggered = dt_util.utcnow()
            self._write_state()
            return
        self._context = context = Context(parent_id=cause.id if cause else None)
        self._home.engine.note_start(self.entity_id, context)
        data = {
            "name": self._definition["attributes"].get("friendly_name"),
            "entity_id": self.entity_id,
        }
        await self._actions.run_alone(
            variables,
            context,
            lambda: self._hass.bus.async_fire_internal(
                "automation_triggered", data, context=context
            ),
        )

    def _judge(
        self, run_variables: dict[str, Any], variables: dict[str, Any], *, skip_condition: bool
    ) -> tuple[str, Stop | None]:
        """Evaluate the variables and conditions of a run.

        One that read something unknown leaves it undecided.

        Fills in `variables`, for the actions.
        """
        history, outcome = self._history, "ran"
        misses = history.misses
        try:
            variables |= self._variables.async_render(self._hass, self._this() | run_variables)
        except HomeAssistantError as err:
            stop = "/variables", {"saw": {"error": cause_of(err)}}
            return ("stopped", stop) if history.misses == misses else ("undecided", None)
        is_masked = (self.entity_id, "/variables") in self._tally.skipped
        unsure_variables = history.misses != misses or is_masked
        for path, prepared in () if skip_condition else self._conditions.items():
            misses = history.misses
            unsure = unsure_variables and prepared and _has_template(prepared[1])
            try:
                failure = prepared and _failure(prepared[0], prepared[1], variables)
            except Refusal as err:
                self._skip(path, str(err))
                unsure = True
            if prepared is None or unsure or history.misses != misses:
                outcome = "undecided"
            elif failure:
                return "stopped", (path, failure)
        return outcome, None


def _has_template(config: Any) -> bool:
    if isinstance(config, dict):
        config = list(config.values())
    return (
        any(map(_has_template, config))
        if isinstance(config, list)
        else isinstance(config, Template)
    )


def _failure(checker: Any, parts: conditions.Parts, variables: Any) -> dict[str, Any] | None:
    """Return what a condition is and the last thing that it compared, unless it holds."""
    steps = trace.trace_get()
    try:
        if checker.async_check(variables=variables) is not False:
            return None
    except Exception as err:  # noqa: BLE001
        return what_stopped(parts[""], parts, {}) | {"saw": {"error": cause_of(err)}}
    return what_stopped(parts[""], parts, steps)
