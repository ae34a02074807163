"""Print the results as Markdown tables."""

from dataclasses import dataclass, field
from statistics import median, quantiles

from . import jobs
from .measure import CORE, Samples

COMPACT = "compact mode"


@dataclass
class Results:
    """Everything measured. The inner keys are names of routes."""

    setting: str
    jobs: dict[str, dict[str, Samples]] = field(default_factory=dict)
    calls_per_second: dict[str, float] = field(default_factory=dict)
    catalog_bytes: dict[str, int] = field(default_factory=dict)
    idle_stall_ms: float = 0
    added_mb: float = 0
    children_mb: float = 0


def _table(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join(
        "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
        for row in (header, ["-" * width for width in widths], *rows)
    )


def _verdict(*, met: bool) -> str:
    return "met" if met else "MISSED"


def _job_rows(results: Results) -> list[list[str]]:
    core = {name: median(by[CORE].ms) for name, by in results.jobs.items() if CORE in by}
    rows = []
    for job in jobs.JOBS:
        target = job.target(core)
        for route, samples in results.jobs[job.name].items():
            typical, stall = median(samples.ms), samples.stall_ms
            p95 = quantiles(samples.ms, n=20, method="inclusive")[-1]
            row = [job.name, route, f"{typical:.2f}", f"{p95:.2f}", f"{median(samples.sizes):.0f}"]
            if route == CORE:
                rows.append([*row, f"{stall:.1f}", "", ""])
                continue
            rows.append(
                [
                    *row,
                    f"{stall:.1f} {_verdict(met=stall <= jobs.MAX_STALL_MS)}",
                    f"{target:.2f}",
                    f"{typical / target:.2f} {_verdict(met=typical <= target)}",
                ]
            )
    return rows


def _other_rows(results: Results) -> list[list[str]]:
    rows = []
    floor = results.calls_per_second[CORE] * jobs.MIN_THROUGHPUT_RATIO
    for route, rate in results.calls_per_second.items():
        target = "" if route == CORE else f"{floor:.0f} {_verdict(met=rate >= floor)}"
        rows.append([f"calls a second, {jobs.CLIENTS} clients", route, f"{rate:.0f}", target])
    for route, size in results.catalog_bytes.items():
        limit = jobs.MAX_COMPACT_CATALOG_BYTES if route == COMPACT else jobs.MAX_CATALOG_BYTES
        target = "" if route == CORE else f"{limit} {_verdict(met=size <= limit)}"
        rows.append(["tool catalog, bytes", route, str(size), target])
    memory = f"{jobs.MAX_ADDED_MB} {_verdict(met=results.added_mb <= jobs.MAX_ADDED_MB)}"
    return [
        *rows,
        ["RSS added to HA, MB", "", f"{results.added_mb:.1f}", memory],
        ["RSS of child processes, MB", "", f"{results.children_mb:.1f}", ""],
        ["longest stall when idle, ms", "", f"{results.idle_stall_ms:.1f}", ""],
    ]


def render(results: Results) -> str:
    """Return the report."""
    header = ["Job", "Route", "Median ms", "p95 ms", "Bytes", "Stall ms", "Target ms", "Of target"]
    return "\n\n".join(
        (
            results.setting,
            _table(header, _job_rows(results)),
            _table(["Measure", "Route", "Value", "Target"], _other_rows(results)),
        )
    )
