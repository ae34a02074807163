"""Repeat one job many times, and list the runs that stalled Home Assistant for too long."""

import argparse
import asyncio
from statistics import median

from .houses import serving
from .jobs import MAX_STALL_MS
from .tool_jobs import ALL_JOBS

_JOBS = {job.name: job for job in ALL_JOBS if job.is_ordinary}


async def _repeat(args: argparse.Namespace) -> None:
    async with serving(args.entities, args.seed) as (_, bench, route):
        await asyncio.sleep(args.settle)
        runs = [await bench.probe(_JOBS[args.job], route, args.pause) for _ in range(args.runs)]
    stalls = sorted(it.stall_ms for it in runs)
    over = ", ".join(f"{it:.0f}" for it in stalls if it > MAX_STALL_MS)
    print(
        f"{args.job}: {len(runs)} runs, median {median(it.ms[0] for it in runs):.1f} ms, "
        f"longest stall {stalls[-1]:.0f} ms; over {MAX_STALL_MS} ms: {over or 'none'}"
    )


def main() -> None:
    """Print one line. A wrong answer fails the run."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.series", description=__doc__)
    add = parser.add_argument
    add("job", choices=_JOBS)
    add("--runs", type=int, default=100, help="default: %(default)s")
    add("--pause", type=float, default=0.1, help="seconds after each run (%(default)s)")
    add("--entities", type=int, default=5700, metavar="N", help="default: %(default)s")
    add("--settle", type=float, default=5, help="seconds for start-up's work (%(default)s)")
    add("--seed", type=int, default=1, help="of the house and the queries")
    asyncio.run(_repeat(parser.parse_args()))


if __name__ == "__main__":
    main()
