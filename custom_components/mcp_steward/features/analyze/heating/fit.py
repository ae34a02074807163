"""Least squares on ΔT = g·(T_ext - T_int) + B·u + q, at one length of cycle."""

from dataclasses import dataclass
from math import exp
from typing import Any

import numpy as np

from ....helpers.thread_bridge import yield_periodically
from ..clock import DAY_MINUTES
from .grid import Floats, Grid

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
    """Constants are per cycle, and errors are of the cycles that were held out."""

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
    """Draw whole days. A day's normal equations add up, so no repeat reads the cycles again."""
    blocks = [days == it for it in sorted(set(days.tolist()))]
    left = np.array([x[it].T @ x[it] for it in blocks])
    right = np.array([x[it].T @ y[it, None] for it in blocks])
    random, found = np.random.default_rng(0), []
    async for _ in yield_periodically(range(REPEATS // _BATCH)):
        picks = random.integers(len(blocks), size=(_BATCH, len(blocks)))
        found.append(np.linalg.pinv(left[picks].sum(axis=1)) @ right[picks].sum(axis=1))
    draws = np.concatenate(found)[:, :, 0]
    return np.asarray(draws[_physical(draws[:, 0], draws[:, 1])])
