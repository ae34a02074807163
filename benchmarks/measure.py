"""Take the measurements, checking every answer."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle
import math
from random import Random
import time

from scripts.house.process import HouseProcess

from .cases import Case, Cases
from .jobs import CLIENTS, Job
from .routes import HttpRoute, LlmRoute, Reply, Route, WrongAnswerError
from .tool_jobs import ALL_JOBS

CORE = "HA core"
FIRST_CALL = "first call"
FEWEST_ROUNDS = 2
_WARM_UP_ROUNDS = 3
_BRIEF_SECONDS = 1.5
_SLOW_MS = 200


@dataclass
class Samples:
    """One job through one route."""

    ms: list[float] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    stall_ms: float = 0
    collection_ms: float = 0

    def add(self, reply: Reply) -> None:
        """Note a call."""
        self.ms.append(reply.seconds * 1000)
        self.sizes.append(reply.size)


class Bench:
    """Runs jobs against one house."""

    def __init__(self, house: HouseProcess, cases: Cases) -> None:
        self._house = house
        self._cases = {job.name: job.cases(cases) for job in ALL_JOBS}
        self._stirring = cases.switches()
        self._rng = Random(0)

    async def _ask(self, job: Job, route: Route, case: Case) -> Reply:
        ask = job.core if route.name == CORE else job.ours
        reply = await route.call(ask.tool, arguments := ask.arguments(case))
        with suppress(LookupError, TypeError):
            if ask.is_right(case, reply.data):
                return reply
        raise WrongAnswerError(
            f"{route.name}: {ask.tool} {arguments} for {case} gave {str(reply.data)[:800]}"
        )

    async def run_once(self, job: Job, route: Route) -> Reply:
        """Do a job, and confirm that the devices got its commands and no others."""
        if job.stir:
            light = next(self._stirring)
            service, target = f"turn_{light.state}", {"entity_id": light.entity_id}
            await self._house.ws("call_service", domain="light", service=service, target=target)
            await self._house.ws("house_sim/calls")
        async with job.occasion(self._house, route, next(self._cases[job.name])) as case:
            reply = await self._ask(job, route, case)
        if (received := await self._house.ws("house_sim/calls")) != job.commands(case):
            raise WrongAnswerError(f"{route.name}: for {case} the devices received {received}")
        return reply

    async def time_job(self, job: Job, routes: list[Route], rounds: int) -> dict[str, Samples]:
        """Warm up, then time all the rounds."""
        routes = _able(job, routes)
        for route in routes * _WARM_UP_ROUNDS:
            await self.run_once(job, route)
        return await self._rounds(job, routes, rounds, math.inf)

    async def time_briefly(
        self, job: Job, routes: list[Route], rounds: int, *, hurry: bool = False
    ) -> dict[str, Samples]:
        """Time the first call apart, then as many of the rounds as fit in a moment.

        In a hurry, a slow job takes only the first route.
        """
        routes = _able(job, routes)
        first = await self.probe(job, routes[0])
        routes = routes[:1] if hurry and first.ms[0] > _SLOW_MS else routes
        return {FIRST_CALL: first} | await self._rounds(job, routes, rounds, _BRIEF_SECONDS)

    async def probe(self, job: Job, route: Route, pause: float = 0) -> Samples:
        """Do a job once, with the stall probe running until the end of a pause after it."""
        own = Samples()
        await self._house.ws("house_sim/stall/start")
        own.add(await self.run_once(job, route))
        await asyncio.sleep(pause)
        own.stall_ms, own.collection_ms = await self._stall_ms()
        return own

    async def _rounds(
        self, job: Job, routes: list[Route], rounds: int, seconds: float
    ) -> dict[str, Samples]:
        samples = {route.name: Samples() for route in routes}
        done, deadline = 0, time.perf_counter() + seconds
        while done < FEWEST_ROUNDS or (done < rounds and time.perf_counter() < deadline):
            # The routes take turns, so that a noisy moment hits them alike.
            for route in self._rng.sample(routes, len(routes)):
                samples[route.name].add(await self.run_once(job, route))
            done += 1
        # A pass of its own: the probe's timer would add to the times above.
        for route in routes:
            await self._house.ws("house_sim/stall/start")
            for _ in range(max(done // 4, 1)):
                await self.run_once(job, route)
            own = samples[route.name]
            own.stall_ms, own.collection_ms = await self._stall_ms()
        return samples

    async def idle_stall_ms(self, seconds: float) -> float:
        """Return the longest stall with no client at work: this machine's noise."""
        await self._house.ws("house_sim/stall/start")
        await asyncio.sleep(seconds)
        return (await self._stall_ms())[0]

    async def _stall_ms(self) -> tuple[float, float]:
        """Return the longest stall and the longest garbage collection."""
        longest = await self._house.ws("house_sim/stall/stop")
        return longest["seconds"] * 1000, longest["collection"] * 1000

    async def throughput(self, route: HttpRoute, mix: Sequence[Job], seconds: float) -> float:
        """Return the calls a second that many clients get, all reading at once."""
        clients = [await route.twin() for _ in range(CLIENTS)]
        started = time.perf_counter()

        async def read(client: HttpRoute) -> int:
            calls, jobs = 0, cycle(mix)
            while time.perf_counter() - started < seconds:
                job = next(jobs)
                await self._ask(job, client, next(self._cases[job.name]))
                calls += 1
            return calls

        try:
            return sum(await asyncio.gather(*map(read, clients))) / (time.perf_counter() - started)
        finally:
            for client in clients:
                client.close()


def _able(job: Job, routes: list[Route]) -> list[Route]:
    return [
        route
        for route in routes
        if (job.core or route.name != CORE)
        and not (job.not_for_agents and isinstance(route, LlmRoute))
    ]
