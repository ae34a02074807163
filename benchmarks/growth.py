"""Run a house beside one ten times its size, and see how the cost of each job grows."""

import argparse
import asyncio
from statistics import median

from .houses import serving
from .tool_jobs import ALL_JOBS

_FACTOR = 10
_JOBS = ("where is it used", "peak", "logbook", "backtest", "audit", "rename")


async def _compare(args: argparse.Namespace) -> None:
    jobs = [
        job
        for job in ALL_JOBS
        if job.is_ordinary and any(it in job.name for it in args.only or _JOBS)
    ]
    async with (
        serving(args.entities, args.seed) as small,
        serving(args.entities * _FACTOR, args.seed) as large,
    ):
        await asyncio.sleep(args.settle)
        sizes = " | ".join(f"{house.entities:,} entities" for house, _, _ in (small, large))
        print(f"| Job | {sizes} | Ratio | First calls |\n|---|---|---|---|---|")
        for job in jobs:
            times: tuple[list[float], list[float]] = [], []
            # The houses take turns, so that a noisy moment hits them alike.
            for _ in range(args.rounds):
                for own, (_, bench, route) in zip(times, (small, large), strict=True):
                    own.append((await bench.run_once(job, route)).seconds * 1000)
            less, more = map(median, times)
            first = ", ".join(f"{it[0]:,.0f}" for it in times)
            print(f"| {job.name} | {less:,.1f} | {more:,.1f} | {more / less:.1f} | {first} |")


def main() -> None:
    """Print median milliseconds. A wrong answer fails the run."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.growth", description=__doc__)
    add = parser.add_argument
    add("only", nargs="*", metavar="TEXT", help="the jobs with any of these in their name")
    add("--entities", type=int, default=5700, metavar="N", help="of the smaller (%(default)s)")
    add("--rounds", type=int, default=15, help="calls a job and house (%(default)s)")
    add("--settle", type=float, default=40, help="seconds for start-up's work (%(default)s)")
    add("--seed", type=int, default=1, help="of the houses and the queries")
    asyncio.run(_compare(parser.parse_args()))


if __name__ == "__main__":
    main()
