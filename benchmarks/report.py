"""Print the results as Markdown tables."""

from dataclasses import dataclass, field
from statistics import median, quantiles

from . import jobs
from .measure import CORE, Samples
from .routes import HANDSHAKE
from .tool_jobs import NOT_TIMED, TOOL_JOBS

COMPACT = "compact mode"
HA_MCP = "ha-mcp"
_PEERS = (CORE, HA_MCP)
# Ours with the protocol version in which the peers are asked.
_PEERS_ROUTE = f"webhook {HANDSHAKE}"


@dataclass
class Results:
    """Everything measured. The inner keys are names of routes."""

    setting: str
    jobs: dict[str, dict[str, Samples]] = field(default_factory=dict)
    calls_per_second: dict[str, float] = field(default_factory=dict)
    catalog_bytes: dict[str, int] = field(default_factory=dict)
    idle_stall_ms: float = 0
    added_mb: float | None = None
    children_mb: float = 0
    setup_ms: float | None = None
    ha_mcp: dict[str, Samples | str] = field(default_factory=dict)
    """By job: its samples, or how it failed."""
    notes: list[str] = field(default_factory=list)


def _table(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join(
        "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
        for row in (header, ["-" * width for width in widths], *rows)
    )


def _verdict(*, met: bool) -> str:
    return "met" if met else "MISSED"


def _figures(samples: Samples) -> list[str]:
    ms = samples.ms
    p95 = quantiles(ms, n=20, method="inclusive")[-1]
    return [f"{median(ms):.2f}", f"{p95:.2f}", f"{median(samples.sizes):.0f}"]


def _stall(samples: Samples) -> str:
    met = samples.stall_ms <= jobs.MAX_STALL_MS
    cause = "" if met else f" (GC {samples.collection_ms:.1f})"
    return f"{samples.stall_ms:.1f} {_verdict(met=met)}{cause}"


def _job_rows(results: Results) -> list[list[str]]:
    core = {name: median(by[CORE].ms) for name, by in results.jobs.items() if CORE in by}
    rows = []
    for job in jobs.JOBS:
        for route, samples in results.jobs.get(job.name, {}).items():
            row = [job.name, route, *_figures(samples)]
            if route == CORE:
                rows.append([*row, f"{samples.stall_ms:.1f}", "", ""])
                continue
            target, typical = job.target(core), median(samples.ms)
            share = f"{typical / target:.2f} {_verdict(met=typical <= target)}"
            rows.append([*row, _stall(samples), f"{target:.2f}", share])
    return rows


def _tool_rows(results: Results) -> list[list[str]]:
    return [
        [job.name, job.ours.tool, route, str(len(samples.ms)), *_figures(samples), _stall(samples)]
        for job in TOOL_JOBS
        for route, samples in results.jobs.get(job.name, {}).items()
    ]


def _peer_rows(results: Results) -> list[list[str]]:
    rows = []
    for name, samples in results.ha_mcp.items():
        ours = median(results.jobs[name][_PEERS_ROUTE].ms)
        if isinstance(samples, str):
            rows.append([name, *[""] * 5, f"{ours:.2f}", "failed"])
            continue
        theirs = [str(len(samples.ms)), *_figures(samples), f"{samples.stall_ms:.1f}"]
        rows.append([name, *theirs, f"{ours:.2f}", f"{median(samples.ms) / ours:.1f}x"])
    return rows


def _other_rows(results: Results) -> list[list[str]]:
    rows = []
    for route, rate in results.calls_per_second.items():
        floor = results.calls_per_second[CORE] * jobs.MIN_THROUGHPUT_RATIO
        target = "" if route in _PEERS else f"{floor:.0f} {_verdict(met=rate >= floor)}"
        rows.append([f"calls a second, {jobs.CLIENTS} clients", route, f"{rate:.0f}", target])
    for route, size in results.catalog_bytes.items():
        limit = jobs.MAX_COMPACT_CATALOG_BYTES if route == COMPACT else jobs.MAX_CATALOG_BYTES
        target = "" if route in _PEERS else f"{limit} {_verdict(met=size <= limit)}"
        rows.append(["tool catalog, bytes", route, str(size), target])
    if results.added_mb is not None:
        memory = f"{jobs.MAX_ADDED_MB} {_verdict(met=results.added_mb <= jobs.MAX_ADDED_MB)}"
        rows.append(
            ["RSS added by the jobs with a target, MB", "", f"{results.added_mb:.1f}", memory]
        )
    if results.setup_ms is not None:
        rows.append(
            ["our set-up by HA's count, without imports, ms", "", f"{results.setup_ms:.1f}", ""]
        )
    return [
        *rows,
        ["most RSS of child processes after a job, MB", "", f"{results.children_mb:.1f}", ""],
        ["longest stall when idle, ms", "", f"{results.idle_stall_ms:.1f}", ""],
    ]


def _untimed_rows() -> list[list[str]]:
    return [
        *map(list, NOT_TIMED.items()),
        *(
            [f"{job.ours.tool} through the LLM API", job.not_for_agents]
            for job in TOOL_JOBS
            if job.not_for_agents
        ),
    ]


def render(results: Results) -> str:
    """Return the report."""
    figures = ["Median ms", "p95 ms", "Bytes", "Stall ms"]
    tables = (
        (["Job", "Route", *figures, "Target ms", "Of target"], _job_rows(results)),
        (["Job", "Tool", "Route", "Calls", *figures], _tool_rows(results)),
        ([f"Job, by {HA_MCP}", "Calls", *figures, "Our ms", "Ratio"], _peer_rows(results)),
        (["Measure", "Route", "Value", "Target"], _other_rows(results)),
        (["Not timed", "Why"], _untimed_rows()),
    )
    return "\n\n".join(
        (
            results.setting,
            *(_table(header, rows) for header, rows in tables if rows),
            *results.notes,
        )
    )
