"""Draw the medians of a run with ha-mcp in it.

scripts/benchmark --ha-mcp --json run.json
.venv/bin/python -m benchmarks.chart run.json > docs/images/speed.svg
"""

from html import escape
import json
from math import log10
from pathlib import Path
from statistics import median
import sys
from typing import Any

from .measure import CORE
from .report import HA_MCP
from .routes import MODERN

_OURS = "MCP Steward"
_COLOURS = {_OURS: "#0277bd", CORE: "#8d8d8d", HA_MCP: "#e08600"}
_LEFT, _TOP, _BAR, _DECADE = 140, 36, 13, 100
_TICKS = {0: "1 ms", 1: "10 ms", 2: "100 ms", 3: "1 s", 4: "10 s"}


def _x(ms: float) -> float:
    return round(_LEFT + _DECADE * (log10(ms) + 0.5), 1)


def _text(x: float, y: float, text: str, more: str = "") -> str:
    return f'<text x="{x}" y="{y}"{more}>{escape(text)}</text>'


def draw(run: dict[str, Any]) -> str:
    """Return an SVG with a bar for each job and server, on a logarithmic scale."""
    bars, y = [], _TOP
    for job, theirs in run["ha_mcp"].items():
        routes = run["jobs"][job]
        found = {_OURS: routes[f"webhook {MODERN}"], CORE: routes.get(CORE), HA_MCP: theirs}
        bars.append(_text(_LEFT - 8, y + 10, job, ' text-anchor="end"'))
        for server, samples in found.items():
            if isinstance(samples, dict):
                width = round(_x(median(samples["ms"])) - _LEFT, 1)
                bars.append(
                    f'<rect x="{_LEFT}" y="{y}" width="{width}" height="{_BAR - 2}" '
                    f'fill="{_COLOURS[server]}"/>'
                )
                y += _BAR
        y += _BAR
    frame = [
        _text(_LEFT + 130 * place, 20, f"■ {server}", f' fill="{colour}"')
        for place, (server, colour) in enumerate(_COLOURS.items())
    ]
    for power, label in _TICKS.items():
        frame.append(f'<path d="M{_x(10**power)} {_TOP - 6}V{y - 6}" stroke="#ddd"/>')
        frame.append(_text(_x(10**power), y + 8, label, ' text-anchor="middle"'))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 {y + 18}" '
        'font-family="sans-serif" font-size="12">'
    )
    return "\n".join(
        (head, '<rect width="100%" height="100%" fill="#fff"/>', *frame, *bars, "</svg>")
    )


if __name__ == "__main__":
    print(draw(json.loads(Path(sys.argv[1]).read_text())))
