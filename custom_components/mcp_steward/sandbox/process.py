"""Starting and talking to a child process. Pickles go in, and only JSON comes out."""

import asyncio
from contextlib import suppress
import errno
import json
import os
from pathlib import Path
import signal
import sys
from typing import Any, Self, cast

from ..helpers.thread_bridge import compute
from ..model import limits
from ..model.errors import Code, StewardError
from .wire import pack, portable

IDLE_SECONDS = 300
_REPLY_BYTES = 4 * 1024 * 1024
_INHERITED = ("LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONHOME", "TZ")


class Child:
    """A running `steward_child`."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._input = cast("asyncio.StreamWriter", process.stdin)
        self._output = cast("asyncio.StreamReader", process.stdout)

    @classmethod
    async def start(cls, memory: int, program: str = "steward_child", *options: str) -> Self:
        """Start a child that may use this many bytes."""
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-B", "-P", "-m", program, str(memory), *options),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=_environment(),
                cwd="/",
                limit=_REPLY_BYTES,
                process_group=0,
            )
        except OSError as err:
            raise StewardError(Code.UNAVAILABLE, f"The sandbox cannot start: {err}") from err
        return cls(process)

    @property
    def alive(self) -> bool:
        """Tell whether the process still runs."""
        return self._process.returncode is None

    async def send(self, message: Any) -> None:
        """Send a message. If the child has ended, the next `receive` says why."""
        await self._write(pack(message))

    async def send_request(self, request: dict[str, Any]) -> None:
        """Send a caller's own input, which may be large.

        It is not scrubbed, since a mask would confirm a guessed secret.
        """
        await self._write(await compute(lambda it: pack(portable(it, lambda own: own)), request))

    async def _write(self, packed: bytes) -> None:
        self._input.write(packed)
        with suppress(ConnectionError):
            await self._input.drain()

    async def receive(self) -> dict[str, Any]:
        """Return the child's next message."""
        try:
            line = await self._output.readuntil()
        except asyncio.LimitOverrunError as err:
            raise StewardError(Code.LIMIT, "The result is too large.") from err
        except asyncio.IncompleteReadError as err:
            raise _cause_of_death(await self._process.wait()) from err
        return cast("dict[str, Any]", json.loads(line))

    def kill(self) -> None:
        """End the process at once. It has nothing to save."""
        with suppress(ProcessLookupError):
            self._process.kill()

    async def stop(self) -> None:
        """End the process and wait until it is gone."""
        self.kill()
        # An unread pipe would keep the wait from ending.
        await self._output.read()
        await self._process.wait()


def outcome(reply: dict[str, Any]) -> Any:
    """Return the value in a child's last message, or raise the error in it."""
    if "error" in reply:
        raise StewardError(Code(reply["code"]), reply["error"], **reply["details"])
    return reply["value"]


def _environment() -> dict[str, str]:
    # As a top-level package, the child is imported without the integration around it.
    path = [*(str(Path(entry).absolute()) for entry in sys.path), str(Path(__file__).parent)]
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # With a fixed seed, sets have the same order in each run of a simulation.
    fixed = {"OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
    return inherited | fixed | {"PYTHONPATH": os.pathsep.join(path)}


def _cause_of_death(status: int) -> StewardError:
    if status == -signal.SIGALRM:
        return StewardError(
            Code.LIMIT, f"Stopped after {limits.TEMPLATE_SECONDS} s. Make the template do less."
        )
    if status == errno.ENOMEM:
        return StewardError(Code.LIMIT, "Stopped for using too much memory. Build smaller values.")
    return StewardError(
        Code.UNAVAILABLE, f"The sandbox ended unexpectedly (status {status}). Try again."
    )
