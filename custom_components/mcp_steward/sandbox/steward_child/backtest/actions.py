"""Walks through a run's actions in Home Assistant's script engine, without calling any service.

That finds the step that would raise, and how long a run lasts. It ends where a run depends on
something that only really running it would tell.
"""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
import logging
from typing import Any, NoReturn

import probatio

from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import ServiceNotFound
from homeassistant.helpers import config_validation as cv, script, trace

from .. import conditions
from ..guard import Refusal
from ..replica import Replica
from .clock import CLOCK
from .tally import Tally

# ruff: noqa: SLF001

_STEPS_PER_RUN = 500
_STEPS = 20_000
_ANYTHING = "*"
_REACH_ANYTHING = {"automation", "homeassistant", "python_script", "scene", "script"}
_NEED_THE_HOME = {
    "device": "is a device action",
    "wait_for_trigger": "waits for the home",
    "wait_template": "waits for the home",
}


@dataclass(slots=True)
class _Run:
    steps: int = 0
    commanded: set[str] = field(default_factory=set)
    """Entity ids, domains, or `*`."""
    ended: tuple[str, str] | None = None
    """The step from which nothing more can be told, and why."""

    def end(self, why: str) -> NoReturn:
        self.ended = self.ended or (f"/{trace.trace_path_get()}", why)
        raise Refusal("unavailable", why)


_RUN: ContextVar[_Run | None] = ContextVar("run", default=None)


def end_run(why: str) -> None:
    """Stop following the run that is under way, if this is called from one."""
    if run := _RUN.get():
        run.end(why)


def note_read(entity_id: str) -> None:
    """Stop following a run that reads what it has commanded, since that state is not recorded."""
    run = _RUN.get()
    if run and not run.commanded.isdisjoint((entity_id, entity_id.partition(".")[0], _ANYTHING)):
        run.end("reads what the run may have changed")


class _Services:
    """Stands in for the service registry, and only notes what a call would command."""

    def __init__(self, names: list[str]) -> None:
        self._names = set(names)

    def has_service(self, _domain: str, _service: str) -> bool:
        """Keep the engine from asking about responses."""
        return False

    async def async_call(
        self, domain: str, service: str, service_data: Any = None, **options: Any
    ) -> None:
        run = _RUN.get() or _Run()
        if f"{domain}.{service}".lower() not in self._names:
            raise ServiceNotFound(domain, service)
        if options.get("return_response"):
            run.end("needs a service's response")
        fields = {**(service_data or {}), **(options.get("target") or {})}
        named = cv.ensure_list_csv(fields.get("entity_id"))
        run.commanded.update(map(str, named))
        if domain in _REACH_ANYTHING:
            run.commanded.add(_ANYTHING)
        elif (
            not named
            or "all" in named
            or fields.keys() & {"area_id", "device_id", "floor_id", "label_id"}
        ):
            run.commanded.add(domain)


class Actions:
    """An automation's actions, in its mode."""

    def __init__(self, hass: HomeAssistant, replica: Replica, tally: Tally, request: Any) -> None:
        self._hass, self._replica, self._tally = hass, replica, tally
        self._steps = 0
        config = request["automation"]
        try:
            sequence = cv.SCRIPT_SCHEMA(config["actions"])
        except probatio.Invalid:
            sequence = []
            tally.unfollowed["/actions"] = "could not be read"
        quiet = logging.getLogger(__name__)
        quiet.propagate = False
        quiet.addHandler(logging.NullHandler())
        self._script = script.Script(
            hass,
            sequence,
            "backtest",
            "automation",
            logger=quiet,
            script_mode=config["mode"],
            max_runs=int(config["max"]),
        )
        hass.services = _Services(request["services"])  # type: ignore[assignment]
        self._intercept()

    def _intercept(self) -> None:
        """Patch the engine, which in this process runs nothing else."""
        take_step = script._ScriptRun._async_step

        async def step(engine: Any, log_exceptions: bool) -> None:  # noqa: FBT001
            run = _RUN.get() or _Run()
            run.steps += 1
            self._steps += 1
            if run.ended or run.steps > _STEPS_PER_RUN or self._steps > _STEPS:
                run.end("is past the steps that a backtest follows")
            await take_step(engine, log_exceptions)

        async def condition(owner: Any, config: Any, *, cache_key: int | None = None) -> Any:
            cache, key = owner._condition_cache, cache_key or id(config)
            if key not in cache:
                cache[key] = (await conditions.build(self._hass, self._replica, config))[0]
            return cache[key]

        engine: Any = script
        engine._ScriptRun._async_step = step
        engine.Script._async_get_condition = condition
        for action, why in _NEED_THE_HOME.items():
            setattr(engine._ScriptRun, f"_async_step_{action}", lambda _, why=why: end_run(why))

    def refusal(self) -> dict[str, Any] | None:
        """Say why the mode would drop a run that starts now, if it would."""
        mode, runs = self._script.script_mode, self._script.runs
        most = {"single": 1, "restart": None}.get(mode, self._script.max_runs)
        return {"by": "/mode", "saw": {"mode": mode, "running": runs}} if runs == most else None

    async def follow(self, variables: dict[str, Any], is_unsure: Callable[[], bool]) -> None:
        """Follow one run. An error does not count once it has read something that is not known."""
        if not self._script.sequence:
            return
        started, counted, steps = CLOCK.now, self._tally.counting, trace.trace_get()
        token = _RUN.set(run := _Run())
        failure = None
        try:
            with trace.trace_path("actions"):
                await self._script.async_run(variables, Context())
        except Refusal as err:
            run.ended = run.ended or ("/actions", str(err))
        except Exception as err:  # noqa: BLE001
            failure = err
        finally:
            _RUN.reset(token)
        if failure:
            raised = [path for path, it in (steps or {}).items() if it[-1]._error is failure]
            path = "/" + max(raised, key=len, default="actions")
            if is_unsure() and not isinstance(failure, ServiceNotFound):
                run.ended = run.ended or (path, "raises, but on something that is not known")
            elif counted and not run.ended:
                self._tally.fail(started, path, _cause(failure))
        if run.ended and counted:
            self._tally.unfollowed.setdefault(*run.ended)


def _cause(error: BaseException) -> str:
    if isinstance(error, ServiceNotFound):
        return f"No service '{error.domain}.{error.service}'."
    # This process has no translations, so a translated error would give only its key.
    while getattr(error, "translation_key", None) and error.__cause__:
        error = error.__cause__
    return " ".join(str(error).split())[:200] or type(error).__name__
