"""Run another program for the length of a test."""

import asyncio
from contextlib import asynccontextmanager, suppress
import os
from pathlib import Path
import signal

NODE_MODULES = Path(__file__).parent / "node_modules"
NODE_BIN = NODE_MODULES / ".bin"


@asynccontextmanager
async def running(*command, log, **options):
    """Start a program, and end it with its children.

    Its output goes to the file `log`. The `options` are those of `subprocess.Popen`.
    """
    options = {"stdin": asyncio.subprocess.DEVNULL, "start_new_session": True, **options}
    with log.open("ab") as output:
        process = await asyncio.create_subprocess_exec(
            *map(str, command), stdout=output, stderr=output, **options
        )
    try:
        yield process
    finally:
        await _end(process)


@asynccontextmanager
async def serving(*command, port, log, seconds=90, **options):
    """Run a server as `running` does, and wait until it listens on a loopback port."""
    async with running(*command, log=log, **options) as process:
        async with asyncio.timeout(seconds):
            while not await _listens(port):
                assert process.returncode is None, f"{command[0]} ended:\n{log.read_text()}"
                await asyncio.sleep(0.1)
        yield process


async def _listens(port):
    try:
        _, writer = await asyncio.open_connection("127.0.0.1", port)
    except OSError:
        return False
    writer.close()
    return True


async def _end(process):
    for request in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, TimeoutError):
            os.killpg(process.pid, request)
            await asyncio.wait_for(process.wait(), 10)
