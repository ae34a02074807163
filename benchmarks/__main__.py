"""Boot the demo house and time each job beside Home Assistant's own MCP server."""

import argparse
import asyncio
from dataclasses import asdict
import json
import os
from pathlib import Path
import platform
import signal
import sys
from tempfile import TemporaryDirectory

import psutil

from homeassistant.const import __version__ as ha_version
from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import BootError, HouseProcess

from . import ha_mcp
from .cases import Cases
from .energy import ENERGY_FILES
from .houses import DOMAIN, install, our_routes
from .jobs import JOBS, READING_MIX, SEARCH, Job
from .measure import CORE, FEWEST_ROUNDS, Bench
from .report import COMPACT, Results, render
from .routes import HANDSHAKE, HttpRoute, PanelRoute, Route, WrongAnswerError
from .tool_jobs import ALL_JOBS

_MB = 1e6


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    add = parser.add_argument
    add("--entities", type=int, default=5700, metavar="N", help="default: %(default)s")
    add("--automations", type=int, metavar="N", help="default: 500 for every 5700 entities")
    add("--rounds", type=int, default=100, help="most calls a job and route (%(default)s)")
    add("--seconds", type=float, default=3, help="of each throughput run (%(default)s)")
    add("--seed", type=int, default=1, help="of the house and the queries")
    add("--only", default="", metavar="TEXT", help="just the jobs with this in their name or tool")
    add("--hurry", action="store_true", help="time slow jobs through the webhook alone")
    add("--ha-mcp", action="store_true", help=f"also install and time {ha_mcp.PACKAGE}")
    add("--json", type=Path, metavar="FILE", help="also write every sample here")
    return parser


def _say(text: str) -> None:
    print(f"{text}...", file=sys.stderr, flush=True)


def _picked(text: str) -> list[Job]:
    jobs = [job for job in ALL_JOBS if text.lower() in f"{job.name} {job.ours.tool}".lower()]
    # Core's search is the yardstick of most targets.
    if SEARCH not in jobs and any(job.target for job in jobs):
        jobs.insert(0, SEARCH)
    return jobs


async def _core_route(house: HouseProcess) -> HttpRoute:
    await house.add_integration("mcp_server")
    url, headers = f"{house.url}/api/mcp/homeassistant", {"Authorization": f"Bearer {house.token}"}
    return await HttpRoute(CORE, url, HANDSHAKE, headers).open()


async def _setup_ms(house: HouseProcess) -> float:
    """Restart, since Home Assistant times an integration's set-up only while it starts."""
    await house.stop()
    await house.start()
    timings = await house.ws("integration/setup_info")
    return next(it["seconds"] for it in timings if it["domain"] == DOMAIN) * 1000


async def _measure(house: HouseProcess, bench: Bench, args: argparse.Namespace) -> Results:
    results = Results(
        f"Home Assistant {ha_version}, {house.entities:,} entities in all, {args.rounds} rounds; "
        f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores."
    )
    process, jobs = psutil.Process(house.pid), _picked(args.only)
    results.idle_stall_ms = await bench.idle_stall_ms(args.seconds)

    # Memory comes first: once core's server is loaded, the SDK would no longer count as ours.
    before = process.memory_info().rss
    port = await install(house)
    ours = await our_routes(house, port, "Benchmark")
    if not args.only:
        for job in JOBS:
            await bench.time_job(job, ours, rounds=4)
        results.added_mb = (process.memory_info().rss - before) / _MB

    usual = [await _core_route(house), *ours]
    trusted = await our_routes(house, port, "Trusted", cameras=True, code=True)
    compact = await our_routes(house, port, "Compact", compact=True)
    panel: list[Route] = [PanelRoute("panel", house)]
    for job in jobs:
        _say(f"Timing: {job.name}")
        if job.target:
            results.jobs[job.name] = await bench.time_job(job, usual, args.rounds)
        else:
            routes = panel if job.in_panel else compact if job.compact else trusted
            results.jobs[job.name] = await bench.time_briefly(
                job, routes, args.rounds, hurry=args.hurry
            )
        children = sum(child.memory_info().rss for child in process.children()) / _MB
        results.children_mb = max(results.children_mb, children)

    if not args.only:
        _say("Timing: throughput")
        for route in _over_http(usual):
            results.catalog_bytes[route.name] = (await route.request("tools/list", {})).size
            rate = await bench.throughput(route, READING_MIX, args.seconds)
            results.calls_per_second[route.name] = rate
        results.catalog_bytes[COMPACT] = (await compact[0].request("tools/list", {})).size
    for route in _over_http([*usual, *trusted, *compact]):
        route.close()
    # After ours: it rewrites automations.yaml, and leaves work behind that would slow our calls.
    if args.ha_mcp:
        _say("Installing and timing ha-mcp")
        await ha_mcp.measure(house, bench, results, args)
    if not args.only:
        _say("Timing: start-up")
        results.setup_ms = await _setup_ms(house)
    return results


def _over_http(routes: list[Route]) -> list[HttpRoute]:
    return [route for route in routes if isinstance(route, HttpRoute)]


async def _run(folder: Path, args: argparse.Namespace) -> Results:
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    options = Options(
        entities=args.entities, automations=args.automations, history=True, seed=args.seed
    )
    plan = write_house(folder, options, port=free_port(), files=ENERGY_FILES)
    _say("Starting Home Assistant")
    async with HouseProcess(folder) as house:
        return await _measure(house, Bench(house, Cases(plan, args.seed, house.folder)), args)


def main() -> str | None:
    """Print the report. A wrong answer fails the run; a missed target only shows in the table."""
    parser = _parser()
    args = parser.parse_args()
    if args.rounds < FEWEST_ROUNDS:
        parser.error(f"--rounds must be at least {FEWEST_ROUNDS}")
    if not _picked(args.only):
        parser.error(f"--only matches none of: {'; '.join(job.name for job in ALL_JOBS)}")
    with TemporaryDirectory(prefix="benchmark-house-") as folder:
        try:
            results = asyncio.run(_run(Path(folder), args))
        except (BootError, ValueError, WrongAnswerError) as err:
            return f"benchmark: {err}"
        except KeyboardInterrupt, asyncio.CancelledError:
            return "benchmark: interrupted"
    print(render(results))
    if args.json:
        args.json.write_text(json.dumps(asdict(results)))
    return None


if __name__ == "__main__":
    sys.exit(main())
