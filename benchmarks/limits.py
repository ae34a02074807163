"""Send the largest requests that are allowed, and larger, while another client switches a light."""

import argparse
import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
import json
import resource
from statistics import median
import sys
import time
from typing import Any

import psutil

from scripts.house.process import HouseProcess

from .arguments import subjects
from .houses import serving
from .large_jobs import large_jobs
from .routes import HttpRoute
from .wire import Connection

MAX_DELAY_MS = 100
_SECONDS = 30
_MEMORY_BYTES = 1024**3
_LIGHT = "light.porch_light"
_COLLECTION = ", behind a garbage collection"
_PAUSE_SECONDS = 0.01


@dataclass(frozen=True)
class Trial:
    """What a request, or a burst of them, cost."""

    outcome: str
    seconds: float
    delay_ms: float
    collection_ms: float
    megabytes: float

    def cells(self) -> str:
        """Return its part of a table's row."""
        collection = f" (GC {self.collection_ms:.0f})" if self.collection_ms > 30 else ""
        return (
            f"{self.outcome} | {self.seconds * 1000:,.0f} | {self.megabytes:.0f} | "
            f"{self.delay_ms:.0f}{collection}"
        )


class Bystander:
    """The other client, whose light must not wait."""

    def __init__(self, house: HouseProcess, route: HttpRoute) -> None:
        self._house, self._route = house, route
        self._process = psutil.Process(house.pid)
        self._services = cycle(("light.turn_on", "light.turn_off"))
        self.usual_ms = 0.0

    async def switch(self) -> float:
        """Switch the light, and return the milliseconds that it took."""
        call = {"service": next(self._services), "target": _LIGHT}
        reply = await self._route.call("ha_call_service", call)
        assert reply.data["status"] == "applied", reply.data
        return reply.seconds * 1000

    def _memory(self) -> int:
        total = self._process.memory_info().rss
        for child in self._process.children(recursive=True):
            with suppress(psutil.Error):
                total += child.memory_info().rss
        return total

    async def during(
        self, url: str, tool: str, arguments: dict[str, Any], copies: int = 1
    ) -> Trial:
        """Make a call, and keep switching until it is answered or its time is up."""
        params = {"name": tool, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        body = json.dumps(message, separators=(",", ":")).encode()
        before = peak = self._memory()
        await self._house.ws("house_sim/stall/start")
        longest = 0.0
        calls = asyncio.gather(*(_outcome(url, body) for _ in range(copies)))
        while not calls.done():
            longest = max(longest, await self.switch())
            peak = max(peak, self._memory())
            await asyncio.wait([calls], timeout=_PAUSE_SECONDS)
        stalls = await self._house.ws("house_sim/stall/stop")
        return Trial(
            outcome=", ".join(sorted({outcome for outcome, _ in calls.result()})),
            seconds=max(seconds for _, seconds in calls.result()),
            delay_ms=max(longest - self.usual_ms, 0),
            collection_ms=stalls["collection"] * 1000,
            megabytes=(peak - before) / 1e6,
        )


async def _outcome(url: str, body: bytes) -> tuple[str, float]:
    """Return a word for the answer, and its time. A change that outlasts its call is followed."""
    connection, began = Connection(url), time.perf_counter()
    try:
        async with asyncio.timeout(_SECONDS):
            while (response := await connection.post(body, {})).status == 200:
                reply = json.loads(
                    json.loads(response.body)["result"]["content"][-1].get("text", "{}")
                )
                outcome = reply.get("code") or reply.get("status") or "ok"
                if outcome not in ("unknown", "running"):
                    return outcome, time.perf_counter() - began
                wait = {"change_id": reply["change_id"], "wait": _SECONDS}
                params = {"name": "ha_get_changes", "arguments": wait}
                follow = {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params}
                body = json.dumps(follow).encode()
            return f"HTTP {response.status}", time.perf_counter() - began
    except TimeoutError:
        return "timeout", _SECONDS
    finally:
        connection.close()


def _faults(name: str, trial: Trial, *, is_right: bool) -> Iterator[str]:
    if trial.delay_ms >= MAX_DELAY_MS:
        rest = trial.delay_ms - trial.collection_ms
        cause = _COLLECTION if rest < MAX_DELAY_MS <= trial.collection_ms else ""
        yield f"{name}: the light was {trial.delay_ms:.0f} ms late{cause}"
    if not is_right or trial.outcome in ("timeout", "internal"):
        yield f"{name}: {trial.outcome}"


def _heading(first: str, parts: Sequence[str]) -> None:
    print(f"\n| {first} |", *(f"{it} | ms | MB | Delay, ms |" for it in parts))
    print("|---" * (2 + 4 * len(parts)) + "|")


async def _run(args: argparse.Namespace) -> list[str]:
    faults: list[str] = []
    async with serving(args.entities, args.seed) as (house, _, route):
        cap = psutil.Process(house.pid).memory_info().data + _MEMORY_BYTES
        resource.prlimit(house.pid, resource.RLIMIT_DATA, (cap, cap))
        url = await house.create_client("Large", "build", code=True, cameras=True)
        compact = await house.create_client("Compact", "build", compact=True)
        bystander = Bystander(house, route)
        # The indexes that are built after the start are no request's doing.
        await route.call("ha_audit", {})
        await route.call("ha_search", {"query": "lamp"})
        await route.call("ha_eval_template", {"template": "{{ 1 }}"})
        await asyncio.sleep(args.settle)
        bystander.usual_ms = median([await bystander.switch() for _ in range(50)])
        print(f"{house.entities:,} entities. Alone, the light takes {bystander.usual_ms:.1f} ms.")

        entity_ids = [it["entity_id"] for it in await house.ws("get_states")]
        _heading("Argument | Limit", ("At the limit", "Ten times it"))
        for subject in (it for it in subjects(entity_ids) if args.only in it.name):
            limit = subject.arg.size_limit
            at, past = [
                await bystander.during(
                    compact if subject.is_compact else url, subject.tool, subject.filled(size)
                )
                for size in (limit, 10 * limit)
            ]
            print(f"| {subject.name} | {limit:,} | {at.cells()} | {past.cells()} |", flush=True)
            faults += _faults(subject.name, at, is_right=not at.outcome.startswith("HTTP"))
            is_refused = past.outcome in ("limit", "HTTP 413")
            faults += _faults(f"{subject.name} x10", past, is_right=is_refused)

        _heading("Job | Size", ("A tenth", "Whole"))
        for job in (it for it in large_jobs() if args.only in it.name):
            trials = []
            for size in (job.size // 10, job.size):
                if job.prepare:
                    await job.prepare(house, size)
                copies = size if job.is_burst else 1
                trials.append(
                    trial := await bystander.during(url, job.tool, job.call(size), copies)
                )
                faults += _faults(job.name, trial, is_right=trial.outcome in ("ok", "applied"))
            print(
                f"| {job.name} | {job.size:,} |", *(f"{it.cells()} |" for it in trials), flush=True
            )
    return faults


def main() -> None:
    """Print two tables. A late light, a timeout or a missing refusal fails the run."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.limits", description=__doc__)
    add = parser.add_argument
    add("--only", default="", metavar="TEXT", help="the rows whose name has this text")
    add("--entities", type=int, default=5700, metavar="N", help="default: %(default)s")
    add("--settle", type=float, default=3, help="seconds for start-up's work (%(default)s)")
    add("--seed", type=int, default=1, help="of the house")
    faults = asyncio.run(_run(parser.parse_args()))
    faults.sort(key=lambda it: it.endswith(_COLLECTION))
    print("", *faults or [f"The light was never {MAX_DELAY_MS} ms late."], sep="\n")
    sys.exit(not all(it.endswith(_COLLECTION) for it in faults))


if __name__ == "__main__":
    main()
