"""Running a caller's Python in another process, from which tool calls are the only way out."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.requirements import RequirementsNotFound, async_process_requirements

from ..const import DOMAIN
from ..helpers.thread_bridge import run_on
from ..model import limits
from ..model.errors import Code, StewardError
from ..model.replies import Clean, Reply
from ..model.trees import check_depth
from .process import Child

REQUIREMENT = "pydantic-monty>=1.7.0,<1.8"
SOURCE_CHARACTERS = 20_000
COMPUTE_SECONDS = 5
TOTAL_SECONDS = 45
MEMORY_BYTES = 64 * 1024 * 1024
CALLS = 200
AT_ONCE = 2
_RESULT_CHARACTERS = 25_000
_PRINTED_CHARACTERS = 4000
_HOST_BYTES = 512 * 1024 * 1024


@dataclass(kw_only=True, slots=True)
class Program:
    """One run of a caller's Python code."""

    source: str
    inputs: Mapping[str, Any]
    tools: Sequence[str]
    call: Callable[[str, Any], Awaitable[Reply]]
    printed: list[str] = field(default_factory=list)
    """Filled as it runs, so that it is there after a failure too."""


class Interpreter:
    """Runs callers' code on Monty, the sandboxed Python, in a child process.

    Use it on our loop. Nothing of Monty is ever imported into Home Assistant.
    """

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._installing: asyncio.Task[bool] | None = None
        self._running = 0

    def prepare(self) -> asyncio.Task[bool]:
        """Have Home Assistant install Monty, in the background and once."""
        if self._installing is None:
            self._installing = asyncio.create_task(run_on(self._hass.loop, self._async_install()))
        return self._installing

    async def _async_install(self) -> bool:
        try:
            if not self._hass.config.skip_pip:
                await async_process_requirements(
                    self._hass, DOMAIN, [REQUIREMENT], is_built_in=False
                )
        except RequirementsNotFound:
            return False
        return True

    async def _ready(self) -> None:
        installing = self.prepare()
        await asyncio.wait([installing], timeout=TOTAL_SECONDS)
        if not installing.done():
            raise StewardError(Code.UNAVAILABLE, "Code mode is being installed. Try again soon.")
        if not installing.result():
            self._installing = None
            raise StewardError(
                Code.UNAVAILABLE,
                f"Home Assistant could not install {REQUIREMENT}; its log says why. "
                "It tries again after a configuration check or a restart.",
            )

    async def run(self, program: Program) -> Any:
        """Return the value of the program's last expression."""
        await self._ready()
        if self._running >= AT_ONCE:
            raise StewardError(Code.LIMIT, f"{AT_ONCE} programs are running. Try again soon.")
        self._running += 1
        try:
            child = await Child.start(_HOST_BYTES, "steward_child.code_mode")
            try:
                async with asyncio.timeout(TOTAL_SECONDS):
                    await child.send(self._job(program))
                    return await _serve(child, program)
            except TimeoutError:
                raise StewardError(Code.LIMIT, f"Stopped after {TOTAL_SECONDS} s in all.") from None
            finally:
                await child.stop()
        finally:
            self._running -= 1

    def _job(self, program: Program) -> dict[str, Any]:
        return {
            "source": program.source,
            "inputs": dict(program.inputs),
            "tools": list(program.tools),
            "zone": self._hass.config.time_zone,
            "limits": {
                "max_feed_duration_secs": COMPUTE_SECONDS,
                "max_total_sleep_secs": TOTAL_SECONDS,
                "max_memory": MEMORY_BYTES,
            },
            "arguments": limits.BODY_BYTES,
            "result": _RESULT_CHARACTERS,
            "printed": _PRINTED_CHARACTERS,
        }


async def _serve(child: Child, program: Program) -> Any:
    calls = 0
    while "value" not in (message := await child.receive()):
        if "printed" in message:
            program.printed.append(message["printed"])
        elif "error" in message:
            code, what = (
                (Code.LIMIT, "was stopped at a limit")
                if message["exhausted"]
                else (Code.FAILED, "failed")
            )
            raise StewardError(
                code, f"The code {what}.", cause=Clean(message["error"]), line=message["line"]
            )
        elif (calls := calls + 1) > CALLS:
            raise StewardError(
                Code.LIMIT, f"Stopped after {CALLS} tool calls. Ask for more in each."
            )
        else:
            reply = await program.call(message["tool"], message["arguments"])
            await child.send((reply.text, reply.is_error))
    check_depth(message["value"])
    return message["value"]
