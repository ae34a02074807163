"""Keep many clients busy with reads, calls and edits; check each answer, and watch the memory."""

import argparse
import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from random import Random
import re
import signal
from statistics import median
import sys
from tempfile import TemporaryDirectory
import time
from typing import Any

import psutil

from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import BootError, HouseProcess
from scripts.house.storage import HOST

from .cases import Case, Cases
from .jobs import SEARCH, STATE, Job
from .routes import HANDSHAKE, MODERN, HttpRoute, WrongAnswerError

_MB = 1e6
_SAMPLES = 20
_MOST_GROWTH_MB = 10
_LOGGED_ERROR = re.compile(r"^\S+ \S+ (?:ERROR|CRITICAL) .*", re.MULTILINE)


@dataclass
class Tally:
    """What all clients have done."""

    done: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    slowest: dict[str, float] = field(default_factory=dict)


@dataclass
class Client:
    """It has a light and an automation to itself, so it knows what each answer must be."""

    route: HttpRoute
    light: str
    automation: Case
    reads: dict[str, Iterator[Case]]
    rng: Random
    is_on: bool = False

    async def _expect(
        self, tool: str, arguments: dict[str, Any], is_right: Callable[[Any], bool]
    ) -> Any:
        data = (await self.route.call(tool, arguments)).data
        if not is_right(data):
            raise WrongAnswerError(f"{tool} {arguments} gave {data}")
        return data

    async def _ask(self, job: Job) -> None:
        case, ask = next(self.reads[job.name]), job.ours
        await self._expect(ask.tool, ask.arguments(case), lambda it: ask.is_right(case, it))

    async def read(self) -> None:
        """Read a state that nobody changes."""
        await self._ask(STATE)

    async def search(self) -> None:
        """Find an entity by its name."""
        await self._ask(SEARCH)

    async def switch(self) -> None:
        """Switch the light, and read it."""
        self.is_on = not self.is_on
        state = "on" if self.is_on else "off"
        await self._expect(
            "ha_call_service",
            {"service": f"light.turn_{state}", "target": {"entity_id": self.light}},
            lambda it: (it["status"], it["entities"]) == ("applied", {state: [self.light]}),
        )
        await self._expect(
            "ha_get_state",
            {"entity_ids": [self.light]},
            lambda it: it["states"][0]["state"] == state,
        )

    async def edit(self) -> None:
        """Change the automation, read it, and find the change in the journal."""
        text = f"Soak {self.rng.random()}"
        which = {"kind": "automation", "id": self.automation.key}
        change = await self._expect(
            "ha_set",
            which | {"config": {"description": text}},
            lambda it: it["status"] == "applied",
        )
        await self._expect(
            "ha_get",
            which,
            lambda it: (
                (it["config"]["description"], it["config"]["alias"])
                == (text, self.automation.query)
            ),
        )
        await self._expect(
            "ha_get_changes",
            {"change_id": change["change_id"]},
            lambda it: it["status"] == "applied",
        )

    async def work(self, tally: Tally, until: float) -> None:
        """Call without a pause."""
        mix: dict[Callable[[], Awaitable[None]], int] = {
            self.read: 50,
            self.search: 30,
            self.switch: 19,
            self.edit: 1,
        }
        while (started := time.monotonic()) < until:
            (step,) = self.rng.choices(list(mix), list(mix.values()))
            name = step.__name__
            try:
                await asyncio.wait_for(step(), 120)
            except (WrongAnswerError, LookupError, OSError, EOFError) as err:
                tally.errors[f"{name}: {err!r}"[:300]] += 1
                self.route.close()
                self.route = await self.route.twin()
            tally.done[name] += 1
            tally.slowest[name] = max(tally.slowest.get(name, 0), time.monotonic() - started)
        self.route.close()


async def _clients(house: HouseProcess, cases: Cases, args: argparse.Namespace) -> list[Client]:
    """Spread them over both routes and both protocol eras."""
    lights = {it.entity_id for it in islice(cases.switches(), args.clients)}
    automations = {it.key: it for it in islice(cases.automations(), args.clients)}
    if min(len(lights), len(automations)) < args.clients:
        raise ValueError("each client needs a light and an automation; raise --entities")
    await house.add_integration("mcp_steward")
    port = free_port()
    settings = {"lan_enabled": True, "lan_port": port, "lan_host": HOST}
    await house.ws("mcp_steward/settings/update", settings=settings)
    reads = {job.name: job.cases(cases) for job in (STATE, SEARCH)}
    clients = []
    for number, own in enumerate(zip(sorted(lights), automations.values(), strict=True)):
        name = f"Soak {number}"
        url = await house.create_client(name, "build")
        if number % 2:
            url = url.replace(house.url, f"http://{HOST}:{port}")
        route = await HttpRoute(name, url, HANDSHAKE if number % 4 < 2 else MODERN).open()
        clients.append(Client(route, *own, reads, Random(f"{args.seed} {number}")))
    return clients


async def _watch(house: HouseProcess, tally: Tally, seconds: float) -> list[float]:
    """Print a line now and then, and return the memory at each."""
    process, started, sizes = psutil.Process(house.pid), time.monotonic(), []
    print("seconds     steps  errors  memory MB  open files  threads")
    for number in range(1, _SAMPLES + 1):
        await asyncio.sleep(started + seconds * number / _SAMPLES - time.monotonic())
        sizes.append(process.memory_info().rss / _MB)
        print(
            f"{time.monotonic() - started:7.0f} {tally.done.total():9} {tally.errors.total():7} "
            f"{sizes[-1]:10.1f} {process.num_fds():11} {process.num_threads():8}",
            flush=True,
        )
    return sizes


async def _run(folder: Path, args: argparse.Namespace) -> str | None:
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    options = Options(entities=args.entities, recorder=True, faults=False, seed=args.seed)
    plan, tally = write_house(folder, options, port=free_port()), Tally()
    async with HouseProcess(folder, lean=True) as house:
        clients = await _clients(house, Cases(plan, args.seed, folder), args)
        logged, until = house.log.stat().st_size, time.monotonic() + args.seconds
        sizes, *_ = await asyncio.gather(
            _watch(house, tally, args.seconds), *(it.work(tally, until) for it in clients)
        )
        log = house.log.read_bytes()[logged:].decode(errors="replace")
        tally.errors.update(f"logged: {it[24:300]}" for it in _LOGGED_ERROR.findall(log))
    for name, count in tally.done.most_common():
        print(f"{name}: {count} times, the slowest in {tally.slowest[name]:.2f} s")
    for error, count in tally.errors.most_common(10):
        print(f"{count} x {error}")
    # The first quarter fills the caches.
    quarter = _SAMPLES // 4
    growth = median(sizes[-quarter:]) - median(sizes[quarter : 2 * quarter])
    print(f"{tally.errors.total()} errors. Memory, second quarter to last: {growth:+.1f} MB.")
    if tally.errors:
        return "soak: there were errors"
    return f"soak: memory grew by over {_MOST_GROWTH_MB} MB" if growth > _MOST_GROWTH_MB else None


def main() -> str | None:
    """Run it. A wrong answer, a logged error or growing memory fails the run."""
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    add = parser.add_argument
    add("--clients", type=int, default=64, metavar="N", help="default: %(default)s")
    add("--seconds", type=float, default=600, help="default: %(default)s")
    add("--entities", type=int, default=5700, metavar="N", help="default: %(default)s")
    add("--seed", type=int, default=1, help="of the house and the mix")
    args = parser.parse_args()
    with TemporaryDirectory(prefix="soak-house-") as folder:
        try:
            return asyncio.run(_run(Path(folder), args))
        except (BootError, OSError, ValueError, WrongAnswerError) as err:
            return f"soak: {err}"
        except KeyboardInterrupt, asyncio.CancelledError:
            return "soak: interrupted"


if __name__ == "__main__":
    sys.exit(main())
