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
from scripts.house.storage import HOST

from .cases import Cases
from .jobs import JOBS
from .measure import CORE, Bench
from .report import COMPACT, Results, render
from .routes import HANDSHAKE, MODERN, HttpRoute, LlmRoute, WrongAnswerError

_MB = 1e6


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    add = parser.add_argument
    add("--entities", type=int, default=5700, metavar="N", help="default: %(default)s")
    add("--automations", type=int, metavar="N", help="default: 500 for every 5700 entities")
    add("--rounds", type=int, default=100, help="calls for each job and route (%(default)s)")
    add("--seconds", type=float, default=3, help="of each throughput run (%(default)s)")
    add("--seed", type=int, default=1, help="of the house and the queries")
    add("--json", type=Path, metavar="FILE", help="also write every sample here")
    return parser


def _say(text: str) -> None:
    print(f"{text}...", file=sys.stderr, flush=True)


async def _our_routes(house: HouseProcess) -> list[HttpRoute]:
    await house.add_integration("mcp_steward")
    url, port = await house.create_client("Benchmark", "build"), free_port()
    settings = {"lan_enabled": True, "lan_port": port, "lan_host": HOST}
    await house.ws("mcp_steward/settings/update", settings=settings)
    lan_url = f"http://{HOST}:{port}{url.removeprefix(house.url)}"
    return [
        await HttpRoute(f"webhook {MODERN}", url, MODERN).open(),
        await HttpRoute(f"webhook {HANDSHAKE}", url, HANDSHAKE).open(),
        await HttpRoute("LAN port", lan_url, MODERN).open(),
    ]


async def _core_route(house: HouseProcess) -> HttpRoute:
    await house.add_integration("mcp_server")
    url, headers = f"{house.url}/api/mcp/homeassistant", {"Authorization": f"Bearer {house.token}"}
    return await HttpRoute(CORE, url, HANDSHAKE, headers).open()


async def _measure(house: HouseProcess, bench: Bench, args: argparse.Namespace) -> Results:
    results = Results(
        f"Home Assistant {ha_version}, {house.entities:,} entities in all, {args.rounds} rounds; "
        f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores."
    )
    process, llm = psutil.Process(house.pid), LlmRoute("LLM API", house, "mcp_steward_full")
    results.idle_stall_ms = await bench.idle_stall_ms(args.seconds)

    # Memory comes first: once core's server is loaded, the SDK would no longer count as ours.
    before = process.memory_info().rss
    ours = await _our_routes(house)
    for job in JOBS:
        await bench.time_job(job, [*ours, llm], rounds=4)
    results.added_mb = (process.memory_info().rss - before) / _MB
    results.children_mb = sum(child.memory_info().rss for child in process.children()) / _MB

    http = [await _core_route(house), *ours]
    for job in JOBS:
        _say(f"Timing: {job.name}")
        results.jobs[job.name] = await bench.time_job(job, [*http, llm], args.rounds)
    _say("Timing: throughput")
    for route in http:
        results.catalog_bytes[route.name] = (await route.request("tools/list", {})).size
        results.calls_per_second[route.name] = await bench.throughput(route, args.seconds)
        route.close()
    compact = HttpRoute(
        COMPACT, await house.create_client("Compact", "build", compact=True), MODERN
    )
    results.catalog_bytes[COMPACT] = (await compact.request("tools/list", {})).size
    compact.close()
    return results


async def _run(folder: Path, args: argparse.Namespace) -> Results:
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    options = Options(
        entities=args.entities, automations=args.automations, history=True, seed=args.seed
    )
    plan = write_house(folder, options, port=free_port())
    _say("Starting Home Assistant")
    async with HouseProcess(folder) as house:
        return await _measure(house, Bench(house, Cases(plan, args.seed, house.folder)), args)


def main() -> str | None:
    """Print the report. A wrong answer fails the run; a missed target only shows in the table."""
    parser = _parser()
    args = parser.parse_args()
    if args.rounds < 2:
        parser.error("--rounds must be at least 2")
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
