"""What the home used, what used it, and what that cost, by the Energy dashboard's own sums."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from ....helpers.thread_bridge import yield_periodically
from ....model.errors import Code, StewardError
from ....model.replies import Charted
from ....model.times import Span
from ....model.values import as_plain, drop_empty, truncate
from ...history.redactor import HistoryRedactor
from .counts import Counts, converted, count, period_before, steps
from .meters import KWH, Meter, Meters, Role, find_meters
from .spikes import spikes

_TOP = 8
_TOP_OF_GAS_AND_WATER = 3
_SPIKES = 2
_SIGNS = {
    Role.FROM_GRID: 1,
    Role.SOLAR: 1,
    Role.FROM_BATTERY: 1,
    Role.TO_GRID: -1,
    Role.TO_BATTERY: -1,
}


@dataclass(frozen=True)
class _Period:
    """The sums of one period."""

    meters: Meters
    counts: Counts
    span: Span

    def of(self, *roles: Role) -> list[Meter]:
        return [it for it in self.meters.all if it.role in roles]

    def used(self, meter: Meter, unit: str | None = KWH) -> float:
        return converted(self.counts.during(meter.id, self.span), meter.unit, unit) or 0.0

    def money(self, *roles: Role) -> float | None:
        """Return what the meters' own statistics of cost add up to, if they have any."""
        ids = [it.money["statistic_id"] for it in self.of(*roles) if it.money]
        return sum(self.counts.during(it, self.span) for it in ids) if ids else None

    @property
    def tracked_kwh(self) -> float:
        return sum(self.used(it) for it in self.of(Role.DEVICE) if it.parent is None)

    @property
    def home_kwh(self) -> float | None:
        """The kWh that the home used.

        For each step, that is its own meter's count, or else what came in less what went out.
        """
        if not self.of(Role.HOME, Role.FROM_GRID, Role.SOLAR):
            return None
        edges = steps(self.span)
        flows = {role: self.stepwise(self.of(role), edges) for role in (Role.HOME, *_SIGNS)}
        return sum(
            max(measured, 0)
            if measured
            else sum(sign * max(flows[role][step], 0) for role, sign in _SIGNS.items())
            for step, measured in enumerate(flows[Role.HOME])
        )

    def stepwise(self, meters: list[Meter], edges: list[float]) -> list[float]:
        """Return the kWh that some meters have counted together, from each edge to the next."""
        sums = [0.0] * (len(edges) - 1)
        for meter in meters:
            factor = converted(1, meter.unit, KWH) or 0
            changes = self.counts.between(meter.id, edges)
            sums = [total + factor * it for total, it in zip(sums, changes, strict=True)]
        return sums

    @property
    def price(self) -> float | None:
        """What a kWh from the grid has cost on average."""
        bought = sum(self.used(it) for it in self.of(Role.FROM_GRID) if it.money)
        cost = self.money(Role.FROM_GRID)
        return cost / bought if cost and bought else self.meters.price

    def totals(self) -> dict[str, Any]:
        """Return the electricity that was used, and its cost less what exports have earned."""
        if not self.meters.is_whole:
            return {}
        total = self.tracked_kwh if (home := self.home_kwh) is None else home
        cost, earned = self.money(Role.FROM_GRID), self.money(Role.TO_GRID)
        if cost is None and self.meters.price is not None:
            bought = sum(map(self.used, grid)) if (grid := self.of(Role.FROM_GRID)) else total
            cost = bought * self.meters.price
        net = None if cost is None and earned is None else (cost or 0) - (earned or 0)
        return {"total_kwh": round(total, 2), "cost": _rounded(net)}

    def supply(self, role: Role, devices: Role) -> list[dict[str, Any]]:
        """Describe gas or water: one entry, unless its meters count in units of different sorts."""
        by_unit: dict[str | None, list[Meter]] = {}
        for meter in self.of(role) or [it for it in self.of(devices) if it.parent is None]:
            fitting = (it for it in by_unit if converted(1, meter.unit, it) is not None)
            by_unit.setdefault(next(fitting, meter.unit), []).append(meter)
        return [
            drop_empty(
                used=round(sum(self.used(it, unit) for it in meters), 2),
                unit=unit,
                cost=_rounded(_Period(Meters(meters), self.counts, self.span).money(role)),
                top={
                    it.name: round(self.used(it, unit), 2)
                    for it in self.ranked(self.of(devices), unit)[:_TOP_OF_GAS_AND_WATER]
                },
            )
            for unit, meters in by_unit.items()
        ]

    def ranked(self, meters: list[Meter], unit: str | None = KWH) -> list[Meter]:
        """Sort the meters that have counted anything, the largest first."""
        used = {it: self.used(it, unit) for it in meters}
        return sorted((it for it in meters if used[it]), key=lambda it: -used[it])


async def analyze(redactor: HistoryRedactor, entity_ids: list[str], span: Span) -> Charted:
    """Sum up a period. With `entity_ids`, those meters are listed instead of the largest."""
    hass, meters = redactor.hass, await find_meters(redactor, entity_ids)
    if not meters.all:
        raise StewardError(
            Code.NOT_FOUND,
            "No meter has statistics. A meter is a sensor of energy, gas or water with the "
            "state_class total or total_increasing.",
            **drop_empty(left_out=truncate(meters.left_out, 5)),
        )
    counts = await count(hass, meters.all, span)
    now, before = _Period(meters, counts, span), _Period(meters, counts, period_before(span))
    chosen = [it for it in meters.all if it.id in entity_ids and it.role.is_electric]
    devices = chosen or now.ranked(now.of(Role.DEVICE))
    shown, price, home = chosen or devices[:_TOP], now.price, now.home_kwh
    found = [it async for it in spikes(hass, meters.all, counts, span)]
    totals = now.totals()
    figures = drop_empty(
        start=span.start,
        end=span.end,
        **totals,
        currency=hass.config.currency
        if totals.get("cost") or price or now.money(Role.GAS, Role.WATER)
        else None,
        earned=_rounded(now.money(Role.TO_GRID)),
        **{
            str(role): round(sum(map(now.used, own)), 2) for role in _SIGNS if (own := now.of(role))
        },
        top=[
            drop_empty(
                entity_id=it.id,
                name=it.name,
                kwh=round(now.used(it), 2),
                cost=_rounded(price and price * now.used(it)),
                part_of=it.parent,
            )
            for it in shown
        ],
        more_devices=len(devices) - len(shown) or None,
        untracked_kwh=_rounded(
            home - now.tracked_kwh if home and devices and meters.is_whole else None
        ),
        gas=_one_or_all(now.supply(Role.GAS, Role.GAS_DEVICE)),
        water=_one_or_all(now.supply(Role.WATER, Role.WATER_DEVICE)),
        before=totals and drop_empty(start=before.span.start, **before.totals()),
        meter_faults=found[:_SPIKES],
        more_meter_faults=len(found[_SPIKES:]) or None,
        left_out=truncate(meters.left_out, 3),
        assumed=_assumed(now, priced=bool(shown and price)),
    )
    return Charted(figures, partial(_chart, now, chosen, figures))


async def _chart(period: _Period, chosen: list[Meter], figures: dict[str, Any]) -> dict[str, Any]:
    """Stack the home's supply in each step, or the devices if they were chosen or are all there is."""
    edges = steps(period.span)
    roles = [it for it in _SIGNS if period.of(it)]
    if period.of(Role.HOME) and not period.of(Role.FROM_GRID):
        roles = [Role.HOME]
    if chosen or not roles:
        devices = chosen or period.ranked([it for it in period.of(Role.DEVICE) if not it.parent])
        stacks = [(it.name, True, [it], 1) for it in devices[: _TOP - 1]]
        stacks += [("Others", True, rest, 1)] if (rest := devices[_TOP - 1 :]) else []
    else:
        stacks = [(str(it), False, period.of(it), _SIGNS.get(it, 1)) for it in roles]
    return {
        "type": "energy",
        "start": edges[0],
        "end": edges[-1],
        "edges": edges,
        "stacks": [
            {
                "name": name,
                "is_device": is_device,
                "kwh": [round(sign * it, 3) for it in period.stepwise(meters, edges)],
            }
            async for name, is_device, meters, sign in yield_periodically(stacks)
        ],
        "figures": as_plain(figures),
    }


def _assumed(period: _Period, *, priced: bool) -> list[str]:
    assumed = list(period.meters.assumed)
    if assumed:
        named = {role: [it.id for it in period.of(role)] for role in (Role.HOME, *_SIGNS)}
        assumed += [f"{role}: {', '.join(truncate(ids, 3))}" for role, ids in named.items() if ids]
    if not period.meters.is_whole:
        assumed.append("There is no total, since not every meter of the home is open to you.")
    elif period.home_kwh is None and period.of(Role.DEVICE):
        assumed.append("No meter counts the whole home, so the total is that of the devices.")
    if priced and period.meters.price is None:
        assumed.append("A device's cost is an estimate, at the grid's average price.")
    return assumed


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 2)


def _one_or_all(entries: list[dict[str, Any]]) -> Any:
    return entries[0] if len(entries) == 1 else entries
