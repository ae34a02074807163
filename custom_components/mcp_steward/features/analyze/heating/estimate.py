"""Fitting a room's heat loss and gain by least squares, or saying why its history is not enough."""

from collections import defaultdict
from dataclasses import dataclass
from math import exp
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
from .grid import Floats, Grid, read_grid

_LEAST_CYCLES = 40
_LEAST_VALID = 0.8
_TRAINING = 0.7
_LEAST_DUTY_SPREAD = 0.02
_LEAST_DEGREE_SPREAD = 0.1
_WORST_CONDITION = 1000
REPEATS = 1000
_BATCH = 50
_LEAST_PHYSICAL = 30


class RejectedError(Exception):
    """The cycles do not tell the room's constants. Its text says why."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Fit:
    """The result of a fit.

    Constants are per cycle, and errors are of the cycles that were held out.
    """

    minutes: int
    cycles: int
    g: float
    b: float
    q: float
    mae: float
    rmse: float
    r2: float
    condition: float
    draws: Floats
    """The physical results of the bootstrap, as rows of g, B and q."""


def coef_int(g: Any, b: Any, minutes: int, hours: float) -> Any:
    """Return the gain with which an error decays with a time constant of `hours`."""
    return (1 - g - exp(-minutes / 60 / hours)) / b


def _physical(g: Any, b: Any) -> Any:
    return (g > 0) & (g < 1) & (b > 0)


def _cycles(grid: Grid, minutes: int) -> tuple[Floats, Floats, Floats]:
    """Cut at fixed times, so that a gap drops cycles and never stretches one."""
    starts = np.arange(0, len(grid.room) - minutes, minutes)
    valid, inside = grid.valid, starts[:, None] + np.arange(minutes)
    starts = starts[
        valid[starts]
        & valid[starts + minutes]
        & (valid[inside].mean(axis=1) >= _LEAST_VALID)
        # A few minutes of an open window spoil the whole cycle.
        & grid.calm[inside].all(axis=1)
    ]
    inside = starts[:, None] + np.arange(minutes)
    outdoor, duty = (
        it[inside].mean(axis=1, where=valid[inside]) for it in (grid.outdoor, grid.duty)
    )
    room = grid.room[starts]
    terms = np.column_stack((outdoor - room, duty, np.ones(len(starts))))
    return terms, grid.room[starts + minutes] - room, starts.astype(float)


async def fit(grid: Grid, minutes: int) -> Fit:
    """Fit on the first cycles, and test on the rest."""
    terms, changes, starts = _cycles(grid, minutes)
    if len(changes) < _LEAST_CYCLES:
        raise RejectedError(f"gaps leave fewer than {_LEAST_CYCLES} whole cycles")
    split = int(len(changes) * _TRAINING)
    x, y, tested = terms[:split], changes[:split], changes[split:]
    if x[:, 1].std() < _LEAST_DUTY_SPREAD:
        raise RejectedError("the history is flat: the heaters' duty hardly varies")
    if x[:, 0].std() < _LEAST_DEGREE_SPREAD or not y.std() or not tested.std():
        raise RejectedError("the history is flat: the temperatures hardly vary")
    # With columns of one length, the number does not depend on the unit.
    condition = float(np.linalg.cond(x / np.linalg.norm(x, axis=0)))
    if condition >= _WORST_CONDITION:
        raise RejectedError(
            f"heating and weather cannot be told apart (condition number {_WORST_CONDITION}+)"
        )
    g, b, q = map(float, np.linalg.lstsq(x, y)[0])
    if not _physical(g, b):
        raise RejectedError(
            "the fit is not physical: the heaters must warm the room, and the cold must cool it"
        )
    draws = await _bootstrap(x, y, (starts[:split] - starts[0]) // DAY_MINUTES)
    if len(draws) < _LEAST_PHYSICAL:
        raise RejectedError(f"fewer than {_LEAST_PHYSICAL} bootstrap fits are physical")
    errors = tested - terms[split:] @ (g, b, q)
    squared = float(np.mean(errors**2))
    return Fit(
        minutes=minutes,
        cycles=len(changes),
        g=g,
        b=b,
        q=q,
        mae=float(np.abs(errors).mean()),
        rmse=squared**0.5,
        r2=1 - squared / float(tested.var()),
        condition=condition,
        draws=draws,
    )


async def _bootstrap(x: Floats, y: Floats, days: Floats) -> Floats:
    """Bootstrap the fit by resampling whole days.

    A day's normal equations add up, so no repeat reads the cycles again.
    """
    blocks = [days == it for it in sorted(set(days.tolist()))]
    left = np.array([x[it].T @ x[it] for it in blocks])
    right = np.array([x[it].T @ y[it, None] for it in blocks])
    random, found = np.random.default_rng(0), []
    async for _ in yield_periodically(range(REPEATS // _BATCH)):
        picks = random.integers(len(blocks), size=(_BATCH, len(blocks)))
        found.append(np.linalg.pinv(left[picks].sum(axis=1)) @ right[picks].sum(axis=1))
    draws = np.concatenate(found)[:, :, 0]
    return np.asarray(draws[_physical(draws[:, 0], draws[:, 1])])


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
