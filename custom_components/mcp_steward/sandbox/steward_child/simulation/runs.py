"""Running actions in Home Assistant's own script engine, and noting how each run ends."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
import logging
from typing import TYPE_CHECKING, Any, NoReturn

import probatio

from homeassistant.core import Context
from homeassistant.exceptions import ServiceNotFound
from homeassistant.helpers import config_validation as cv, script, trace

from .. import conditions
from ..guard import Refusal
from .clock import CLOCK
from .tally import Place
from .triggers import MASKED

if TYPE_CHECKING:
    from .home import Home

# ruff: noqa: SLF001

_STEPS_AT_ONCE = 5000
_STEPS_PER_RUN = 20_000
_RUNS_IN_A_CHAIN = 1000
_TRACE_KEYS = {"alias", "condition", "path", "result"}
_NOT_STEPS = {"data", "data_template", "event_data", "variables", "target", "for_each"}
_QUIET = logging.getLogger(__name__)
_QUIET.propagate = False
_QUIET.addHandler(logging.NullHandler())


class UnknowableError(Exception):
    """Ends a run at a step whose outcome only the real home could tell."""


@dataclass(slots=True)
class Run:
    """One run of an automation or a script."""

    entity_id: str
    context: Context
    steps: int = 0
    is_given_up: bool = False


_RUN: ContextVar[Run | None] = ContextVar("run", default=None)


def run_of(context: Context | None) -> Run | None:
    """Return the run that is acting. Whatever a run sets off inherits its variable, but not its context."""
    run = _RUN.get()
    return run if run and run.context is context else None


class Engine:
    """Patches the script engine, which in this process runs nothing else."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._instant, self._steps_now = 0.0, Counter[str]()
        self._chains: dict[str, tuple[int, tuple[str, ...]]] = {}
        """By context: how many runs have led to it, and the last few that differ."""
        patched: Any = script
        take_step, test = script._ScriptRun._async_step, script._ScriptRun._async_step_condition

        async def step(engine: Any, log_exceptions: bool) -> None:  # noqa: FBT001
            self._count_step(run_of(engine._context))
            await take_step(engine, log_exceptions)

        async def condition_step(engine: Any) -> None:
            try:
                await test(engine)
            except script._ConditionFail:
                self._note_stop(run_of(engine._context), engine._action)
                raise

        async def wait_for_trigger(engine: Any) -> None:
            home.hass.loop.call_soon(home.history.follow_listeners)
            await wait(engine)

        async def device_step(engine: Any) -> None:
            self.give_up(engine._context, "is an action of a device's integration")

        wait = script._ScriptRun._async_step_wait_for_trigger
        patched._ScriptRun._async_step = step
        patched._ScriptRun._async_step_condition = condition_step
        patched._ScriptRun._async_step_wait_for_trigger = wait_for_trigger
        patched._ScriptRun._async_step_device = device_step
        patched.Script._async_get_condition = lambda *it, **key: self._condition(*it, **key)  # noqa: PLW0108  # A method would not be bound again.

    def give_up(self, context: Context | None, why: str) -> NoReturn:
        """End the run that is under way, and name the step."""
        if run := run_of(context):
            if not run.is_given_up:
                self._home.tally.skipped[run.entity_id, f"/{trace.trace_path_get()}"] = why
            run.is_given_up = True
        raise UnknowableError(why)

    def note_start(self, entity_id: str, context: Context) -> None:
        """Halt automations that keep setting each other off, however slowly."""
        length, members = self._chains.get(context.parent_id or "", (0, ()))
        members = (*(it for it in members[-9:] if it != entity_id), entity_id)
        self._chains[context.id] = length + 1, members
        if length > _RUNS_IN_A_CHAIN:
            self._home.halt(f"{_RUNS_IN_A_CHAIN:,} runs have each set off the next.", members)

    def _count_step(self, run: Run | None) -> None:
        if self._instant != CLOCK.now:
            self._instant = CLOCK.now
            self._steps_now.clear()
        self._steps_now[run.entity_id if run else ""] += 1
        if self._steps_now.total() > _STEPS_AT_ONCE:
            busy = [it for it, steps in self._steps_now.items() if it and steps > 50]
            self._home.halt(f"{_STEPS_AT_ONCE:,} steps ran while no time passed.", busy)
        if run:
            run.steps += 1
            if run.steps > _STEPS_PER_RUN:
                self._home.halt(f"One run has taken {_STEPS_PER_RUN:,} steps.", [run.entity_id])
            if run.is_given_up:
                raise UnknowableError

    async def _condition(self, owner: Any, config: Any, *, cache_key: int | None = None) -> Any:
        cache, key, home = owner._condition_cache, cache_key or id(config), self._home
        if key not in cache:
            context = run.context if (run := _RUN.get()) else None
            if home.is_masked(config):
                self.give_up(context, MASKED)
            try:
                cache[key] = (await conditions.build(home.hass, home.replica, config))[0]
            except Refusal:
                self.give_up(context, "tests something of a running integration")
        return cache[key]

    def _note_stop(self, run: Run | None, config: Any) -> None:
        if run:
            path = trace.trace_path_get()
            steps = {
                key: it
                for key, it in (trace.trace_get(clear=False) or {}).items()
                if key.startswith(path)
            }
            self._home.tally.stop(
                (run.entity_id, f"/{path}"), what_stopped(config, {"": config}, steps, path)
            )


def what_stopped(
    config: Any, parts: conditions.Parts, steps: Any, path: str = ""
) -> dict[str, Any]:
    """Return what a condition is, and the last thing that it compared."""
    last = [list(it)[-1] for it in steps.values()]
    newest = max(reversed(last), key=lambda it: it._timestamp, default=None)
    saw = (
        conditions.detail(parts, newest.as_dict() | {"path": newest.path[len(path) :].lstrip("/")})
        if newest
        else {}
    )
    return {
        "condition": config.get("alias", config["condition"]),
        "saw": {key: it for key, it in saw.items() if key not in _TRACE_KEYS},
    }


class Actions:
    """The actions of an automation or a script, in its mode."""

    def __init__(
        self, home: Home, definition: Any, key: str, on_change: Callable[[], None], **more: Any
    ) -> None:
        self._home, self._key, self.entity_id = home, key, definition["entity_id"]
        self._holds_masks = home.is_masked([definition["actions"], definition["variables"]])
        try:
            sequence = cv.SCRIPT_SCHEMA(definition["actions"])
        except probatio.Invalid:
            sequence = []
            why = MASKED if self._holds_masks else "could not be read"
            home.tally.skipped[self.entity_id, f"/{key}"] = why
        self.script = script.Script(
            home.hass,
            sequence,
            self.entity_id,
            self.entity_id.partition(".")[0],
            logger=_QUIET,
            script_mode=definition["mode"],
            max_runs=int(definition["max"]),
            change_listener=on_change,
            **more,
        )

    async def prepare(self) -> None:
        """Validate the triggers that the actions wait for."""
        for path, step in _waits(self.script.sequence, f"/{self._key}"):
            place = self.entity_id, f"{path}/wait_for_trigger"
            step["wait_for_trigger"] = await self._home.triggers.prepare(
                place, step["wait_for_trigger"]
            )
            self._home.events.replay(step["wait_for_trigger"])

    def refusal(self) -> dict[str, Any] | None:
        """Say why the mode would drop a run that starts now, if it would."""
        mode, runs = self.script.script_mode, self.script.runs
        most = {"single": 1, "restart": None}.get(mode, self.script.max_runs)
        return {"saw": {"mode": mode, "running": runs}} if runs == most else None

    async def run(self, variables: Any, context: Context, on_start: Any = None) -> Any:
        """Run them, and raise as a script does. An error counts only if all that was read is known."""
        home, started, steps = self._home, CLOCK.now, trace.trace_get()
        misses, token = home.history.misses, _RUN.set(run := Run(self.entity_id, context))
        try:
            with trace.trace_path(self._key):
                return await self.script.async_run(variables, context, on_start)
        except UnknowableError as err:
            if not run.is_given_up:
                home.tally.skipped[self._place_of(err, steps)] = f"runs a script that {err}"
            raise
        except Exception as err:
            place = self._place_of(err, steps)
            is_unsure = self._holds_masks or home.history.misses != misses
            if is_unsure and not isinstance(err, ServiceNotFound):
                home.tally.skipped[place] = "raises, but on something that is not known"
            else:
                home.tally.fail(place, started, cause_of(err))
            raise
        finally:
            _RUN.reset(token)

    def _place_of(self, error: Exception, steps: Any) -> Place:
        raised = [path for path, it in steps.items() if it[-1]._error is error]
        return self.entity_id, "/" + max(raised, key=len, default=self._key)

    async def run_alone(self, variables: Any, context: Context, on_start: Any = None) -> bool:
        """Run them where no caller waits for the outcome. False if that raises."""
        script.script_stack_cv.set([])
        with suppress(Exception):
            await self.run(variables, context, on_start)
            return True
        return False


def _waits(value: Any, path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(value, dict) and "wait_for_trigger" in value:
        yield path, value
    elif isinstance(value, (dict, list)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in _NOT_STEPS:
                yield from _waits(inner, f"{path}/{key}")


def cause_of(error: BaseException) -> str:
    """Word an error in one line."""
    if isinstance(error, ServiceNotFound):
        return f"No service '{error.domain}.{error.service}'."
    # This process has no translations, so a translated error would give only its key.
    while getattr(error, "translation_key", None) and error.__cause__:
        error = error.__cause__
    return " ".join(str(error).split())[:200] or type(error).__name__
