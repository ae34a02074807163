"""An automation: Home Assistant's triggers, conditions and actions, wired as it does."""

from contextlib import suppress
import logging
from typing import Any

import probatio

from homeassistant import loader
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv, trace, trigger
from homeassistant.helpers.template import Template
from homeassistant.util import dt as dt_util

from .. import conditions
from ..guard import Refusal
from ..replica import Replica
from .actions import Actions
from .clock import CLOCK
from .history import History, is_placed
from .tally import Tally

_DAY = 86400
_LONGEST_LEAD = 31 * _DAY
_PLAIN_TRIGGERS = {"numeric_state", "state", "sun", "template", "time", "time_pattern", "zone"}
# Their triggers wait for a running entity or for Home Assistant itself, not for a state.
_LIVE_DOMAINS = {"calendar", "homeassistant", "persistent_notification", "timer_list", "todo"}
_MASKED = "holds a secret, or something that this client may not see"
_TRACE_KEYS = {"alias", "condition", "path", "result"}


def lead_time(config: Any) -> float:
    """Return how early to begin, so that a wait that was under way at the start ends in time."""
    longest: float = _DAY
    if isinstance(config, dict):
        with suppress(probatio.Invalid):
            longest += cv.positive_time_period(config.get("for", 0)).total_seconds()
        config = list(config.values())
    inner = map(lead_time, config) if isinstance(config, list) else ()
    return min(max([longest, *inner]), _LONGEST_LEAD)


class Automation:
    """Tells the tally of each firing, and of what became of it."""

    def __init__(
        self, hass: HomeAssistant, replica: Replica, history: History, tally: Tally, request: Any
    ) -> None:
        self._hass, self._replica, self._history, self._tally = hass, replica, history, tally
        self._config, self._masks = request["automation"], request["masks"]
        self._entity_id, self._attributes = request["this"]
        self._variables = cv.SCRIPT_VARIABLES_SCHEMA(self._config["variables"])
        self._conditions: dict[str, Any] = {}
        self._actions = Actions(hass, replica, tally, request)
        self._holds_masks = self._is_masked([self._config[it] for it in ("actions", "variables")])

    async def attach(self) -> None:
        """Set up the conditions, and arm the triggers."""
        hass, config = self._hass, self._config
        self._write_state(None)
        if self._is_masked(config["variables"]):
            self._tally.skipped["/variables"] = _MASKED
        try:
            for index, it in enumerate(config["conditions"]):
                path = f"/conditions/{index}"
                self._conditions[path] = await self._condition(path, it)
            triggers = [
                await self._trigger(f"/triggers/{index}", it)
                for index, it in enumerate(cv.TRIGGER_SCHEMA(config["triggers"]))
            ]
            variables = cv.SCRIPT_VARIABLES_SCHEMA(config["trigger_variables"]).async_render(
                hass, self._this(), limited=True
            )
        except (probatio.Invalid, HomeAssistantError) as err:
            raise Refusal("invalid", f"The automation would not load: {str(err)[:2000]}") from err
        await trigger.async_initialize_triggers(
            hass, triggers, self._fire, "automation", "backtest", self._log, variables=variables
        )

    def _is_masked(self, config: Any) -> bool:
        return any(mask in str(config) for mask in self._masks)

    async def _condition(self, path: str, config: Any) -> Any:
        if self._is_masked(config):
            self._tally.skipped[path] = _MASKED
            return None
        try:
            return await conditions.prepare(self._hass, self._replica, config)
        except Refusal as err:
            if err.code != "unavailable":
                raise
            self._tally.skipped[path] = "needs a running integration"
            return None

    async def _trigger(self, path: str, config: dict[str, Any]) -> dict[str, Any]:
        name = config["platform"]
        if config.get("enabled") is not False:
            if not await self._follows_states(name):
                self._tally.skipped[path] = f"'{name}' triggers do not follow from states or time"
            elif self._is_masked(config):
                self._tally.skipped[path] = _MASKED
            elif name.partition(".")[0] == "sun" and not is_placed(self._hass):
                self._tally.skipped[path] = "needs the home's location, which is kept secret"
            else:
                return (await trigger.async_validate_trigger_config(self._hass, [config]))[0]
        # It keeps its place, which is the default id of those after it.
        return {"platform": name, "enabled": False}

    async def _follows_states(self, name: str) -> bool:
        domain, dotted, _ = name.partition(".")
        if not dotted or domain in _LIVE_DOMAINS:
            return name in _PLAIN_TRIGGERS
        try:
            return conditions.is_pure(await loader.async_get_integration(self._hass, domain))
        except loader.IntegrationNotFound:
            return False

    def _log(self, level: int, message: str, exc_info: Any = "") -> None:
        if level >= logging.ERROR:
            self._tally.skipped["/triggers"] = f"{message} {exc_info}".strip()[:200]

    def _write_state(self, last_triggered: Any) -> None:
        attributes = self._attributes | {"last_triggered": last_triggered, "current": 0}
        self._history.put(self._entity_id, (CLOCK.now, "on", attributes), quietly=True)

    def _this(self) -> dict[str, Any]:
        state = self._history.get(self._entity_id)
        return {"this": state and state.as_dict()}

    async def _fire(self, run_variables: dict[str, Any], _context: Any = None) -> None:
        history, fired = self._history, run_variables["trigger"]
        if (state := fired.get("to_state")) and state.context.id in history.firsts:
            return
        guessed = fired["platform"] == "template" and history.missed_at == CLOCK.now
        misses, variables = history.misses, dict[str, Any]()
        outcome, stop = ("undecided", None) if guessed else self._judge(run_variables, variables)
        if outcome == "ran" and (stop := self._actions.refusal()):
            outcome = "stopped"
        self._tally.count(str(fired["id"]), outcome, stop)
        if outcome == "ran":
            self._write_state(dt_util.utcnow())
            await self._actions.follow(
                variables, lambda: self._holds_masks or history.misses != misses
            )

    def _judge(
        self, run_variables: dict[str, Any], variables: dict[str, Any]
    ) -> tuple[str, dict[str, Any] | None]:
        """A condition that read something unknown neither stops a run nor lets it pass.

        Fills in `variables`, for the actions.
        """
        history, outcome = self._history, "ran"
        misses = history.misses
        try:
            variables |= self._variables.async_render(self._hass, self._this() | run_variables)
        except HomeAssistantError as err:
            stop = {"by": "/variables", "saw": {"error": str(err)[:200]}}
            return ("stopped", stop) if history.misses == misses else ("undecided", None)
        unsure_variables = history.misses != misses or "/variables" in self._tally.skipped
        for path, prepared in self._conditions.items():
            misses = history.misses
            unsure = unsure_variables and prepared and _has_template(prepared[1])
            try:
                failure = prepared and _failure(prepared[0], prepared[1], variables)
            except Refusal as err:
                self._tally.skipped[path], unsure = str(err), True
            if prepared is None or unsure or history.misses != misses:
                outcome = "undecided"
            elif failure:
                return "stopped", {"by": path} | failure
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
        saw = conditions.details(parts, steps)[-1]
    except Exception as err:  # noqa: BLE001
        saw = {"error": " ".join(str(err).split())[:200]}
    whole = parts[""]
    return {
        "condition": whole.get("alias", whole["condition"]),
        "saw": {key: it for key, it in saw.items() if key not in _TRACE_KEYS},
    }
