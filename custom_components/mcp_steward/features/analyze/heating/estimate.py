"""From a room's minutes to a reply, or to the reason why they do not suffice."""

from collections import defaultdict
from statistics import median
from typing import Any

import numpy as np

from ....automation.tuning import TPI, current
from ....compat.thermostats import Parts
from ....helpers.thread_bridge import yield_periodically
from ....model.errors import Code, StewardError
from ....model.times import Span, format_duration
from ....model.values import drop_empty
from ...history.readings import tidy
from ...history.redactor import HistoryRedactor
from ..clock import DAY_MINUTES
from .fit import REPEATS, Fit, RejectedError, coef_int, fit
from .grid import Floats, Grid, read_grid

_LEAST_DAYS = 7
_RESOLUTIONS = (10, 20, 30, 60)
_TAU_HOURS = (3, 4, 5, 6, 8, 10, 12)
_PREFERRED_TAU = 6
_POOR_CONDITION = 100
_MOST_SPREAD = 0.25
_POOR_R2 = 0.3


async def estimate(redactor: HistoryRedactor, parts: Parts, span: Span) -> dict[str, Any]:
    """Fit at every resolution, and report the fit that predicts the held-out cycles best."""
    grid = await read_grid(redactor, parts, span)
    used = drop_empty(room=parts.room, outdoor=parts.outdoor, heaters=parts.heaters)
    causes = (grid.unknown | grid.disturbed).items()
    history = drop_empty(
        used=used,
        left_out={key: format_duration(60 * int(it.sum())) for key, it in causes if it.any()},
    )
    usable = int(grid.valid.sum())
    if usable < _LEAST_DAYS * DAY_MINUTES:
        raise StewardError(Code.UNAVAILABLE, _too_little(grid, usable), **history)
    fits: list[Fit] = []
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    async for minutes in yield_periodically(
        sorted({*_RESOLUTIONS, parts.cycle_minutes or _RESOLUTIONS[0]})
    ):
        try:
            fits.append(await fit(grid, minutes))
        except RejectedError as err:
            reasons[str(err)].append(str(minutes))
    rejected = [f"At {', '.join(it)} minutes, {why}." for why, it in reasons.items()]
    if not fits:
        raise StewardError(Code.UNAVAILABLE, " ".join(["No estimate.", *rejected]), **history)
    best = max(fits, key=lambda it: it.r2)
    state = redactor.hass.states.get(parts.thermostat or "")
    unseen = [f"{it} has no history, so it left nothing out." for it in grid.unrecorded]
    return drop_empty(
        estimate=_constants(best, redactor.hass.config.units.temperature_unit),
        set_now=drop_empty(**{it: current(state, it) for it in TPI}),
        fits={
            "columns": ["minutes", "cycles", "coef_ext", "mae", "rmse", "r2"],
            "rows": [
                [it.minutes, it.cycles, *map(tidy, (it.g / it.b, it.mae, it.rmse, it.r2))]
                for it in fits
            ],
        },
        warnings=[*_doubts(best, fits), *rejected, *unseen],
        usable=format_duration(60 * usable),
        **history,
        note="An estimate from ΔT = g·(outdoor - room) + B·duty + q per cycle, with 95% "
        "intervals; errors are on the last 30%. Nothing was applied.",
    )


def _too_little(grid: Grid, usable: int) -> str:
    seen = np.flatnonzero(~np.isnan(grid.room + grid.outdoor + grid.duty))
    covered = int(seen[-1] - seen[0] + 1) if len(seen) else 0
    why = "is too short" if covered < _LEAST_DAYS * DAY_MINUTES else "has too many gaps"
    return (
        f"No estimate: the history {why}. {format_duration(60 * usable)} of it is usable, and "
        f"{_LEAST_DAYS} days are needed. A temperature holds for an hour at most."
    )


def _constants(best: Fit, unit: str) -> dict[str, Any]:
    def ranged(value: float, draws: Floats) -> dict[str, Any]:
        ordered, tail = np.sort(draws), round(len(draws) * 0.025)
        return {"value": tidy(value), "95%": [tidy(float(ordered[it])) for it in (tail, -1 - tail)]}

    g, b, q = best.draws.T
    gains = {it: coef_int(best.g, best.b, best.minutes, it) for it in _TAU_HOURS}
    # A gain below zero would slow down a room that settles faster than that by itself.
    usable = {key: it for key, it in gains.items() if 0 < it <= TPI["tpi_coef_int"].most}
    preferred = None
    if _PREFERRED_TAU in usable:
        draws = coef_int(g, b, best.minutes, _PREFERRED_TAU)
        preferred = ranged(usable[_PREFERRED_TAU], draws) | {"tau_hours": _PREFERRED_TAU}
    return drop_empty(
        cycle_minutes=best.minutes,
        unit=unit,
        g=ranged(best.g, g),
        B=ranged(best.b, b),
        q=ranged(best.q, q),
        coef_ext=ranged(best.g / best.b, g / b),
        coef_int=preferred,
        coef_int_by_tau_hours={key: tidy(it) for key, it in usable.items()},
    )


def _doubts(best: Fit, fits: list[Fit]) -> list[str]:
    ratios = [it.g / it.b for it in fits]
    spread = (max(ratios) - min(ratios)) / median(ratios)
    condition = max(it.condition for it in fits)
    gain = coef_int(best.g, best.b, best.minutes, _PREFERRED_TAU)
    doubts = {
        f"Heating and weather are hard to tell apart (condition number {condition:.0f}).": (
            condition >= _POOR_CONDITION
        ),
        f"coef_ext spreads by {spread:.0%} across resolutions.": spread > _MOST_SPREAD,
        "The model explains little of the held-out cycles.": best.r2 < _POOR_R2,
        f"Only {len(best.draws)} of {REPEATS} bootstrap fits are physical.": (
            len(best.draws) < REPEATS * 0.95
        ),
        f"No coef_int that a thermostat takes gives a tau of {_PREFERRED_TAU} hours.": (
            not 0 < gain <= TPI["tpi_coef_int"].most
        ),
        "coef_ext is above what a thermostat takes.": best.g / best.b > TPI["tpi_coef_ext"].most,
    }
    return [text for text, holds in doubts.items() if holds]
