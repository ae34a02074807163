"""Take the measurements, checking every answer."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle
from random import Random
import time

from scripts.house.process import HouseProcess

from .cases import Case, Cases
from .jobs import CLIENTS, JOBS, READING_MIX, Job
from .routes import HttpRoute, Reply, Route, WrongAnswerError

CORE = "HA core"
_WARM_UP_ROUNDS = 3


@dataclass
class Samples:
    """One job through one route."""

    ms: list[float] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    stall_ms: float = 0


class Bench:
    """Runs jobs against one house."""

    def __init__(self, house: HouseProcess, cases: Cases) -> None:
        self._house = house
        self._cases = {job.name: job.cases(cases) for job in JOBS}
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
        case = next(self._cases[job.name])
        reply = await self._ask(job, route, case)
        if (received := await self._house.ws("house_sim/calls")) != job.commands(case):
            raise WrongAnswerError(f"{route.name}: for {case} the devices received {received}")
        return reply

    async def time_job(self, job: Job, routes: list[Route], rounds: int) -> dict[str, Samples]:
        """Time a job with the routes taking turns, so that a noisy moment hits them alike."""
        routes = [route for route in routes if job.core or route.name != CORE]
        samples = {route.name: Samples() for route in routes}
        for number in range(-_WARM_UP_ROUNDS, rounds):
            for route in self._rng.sample(routes, len(routes)):
                reply = await self.run_once(job, route)
                if number >= 0:
                    samples[route.name].ms.append(reply.seconds * 1000)
                    samples[route.name].sizes.append(reply.size)
        # A pass of its own: the probe's timer would add to the times above.
        for route in routes:
            await self._house.ws("house_sim/stall/start")
            for _ in range(max(rounds // 4, 1)):
                await self.run_once(job, route)
            samples[route.name].stall_ms = await self._stall_ms()
        return samples

    async def idle_stall_ms(self, seconds: float) -> float:
        """Return the longest stall with no client at work: this machine's noise."""
        await self._house.ws("house_sim/stall/start")
        await asyncio.sleep(seconds)
        return await self._stall_ms()

    async def _stall_ms(self) -> float:
        return (await self._house.ws("house_sim/stall/stop"))["seconds"] * 1000

    async def throughput(self, route: HttpRoute, seconds: float) -> float:
        """Return the calls a second that many clients get, all reading at once."""
        clients = [await route.twin() for _ in range(CLIENTS)]
        started = time.perf_counter()

        async def read(client: HttpRoute) -> int:
            calls, jobs = 0, cycle(READING_MIX)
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
