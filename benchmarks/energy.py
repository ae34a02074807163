"""Meters with a known use, for the jobs that ask about energy."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from scripts.house.storage import TIME_ZONE

ENERGY_FILES = {"packages/energy.yaml": "energy:\n"}
GRID_KWH_A_DAY = 60
COST_A_DAY = 18


async def fill_meters(ws: Callable[..., Awaitable[Any]]) -> int:
    """Record a grid meter and thirty devices, the last of which uses 3 kWh a day.

    Return the number of days in last month, all of which have readings.
    """
    end = datetime.now(ZoneInfo(TIME_ZONE)).replace(
        day=1, hour=0, minute=0, second=0, microsecond=0
    )
    start = (end - timedelta(days=1)).replace(day=1)
    per_day = {f"meter:device_{n}": n / 10 for n in range(1, 31)} | {
        "meter:grid": GRID_KWH_A_DAY,
        "meter:cost": COST_A_DAY,
    }
    first = start.astimezone(UTC) - timedelta(days=40, hours=12)
    for key, amount in per_day.items():
        unit, sort = ("EUR", None) if key == "meter:cost" else ("kWh", "energy")
        meta = {
            "statistic_id": key,
            "source": "meter",
            "name": key,
            "has_sum": True,
            "mean_type": 0,
        }
        await ws(
            "recorder/import_statistics",
            metadata=meta | {"unit_of_measurement": unit, "unit_class": sort},
            stats=[
                {"start": (first + timedelta(days=day)).isoformat(), "sum": amount * day}
                for day in range(73)
            ],
        )
    await ws(
        "energy/save_prefs",
        energy_sources=[
            {"type": "grid", "stat_energy_from": "meter:grid", "stat_cost": "meter:cost"}
        ],
        device_consumption=[{"stat_consumption": it} for it in per_day if "device" in it],
    )
    # It answers once the recorder has done all that was queued before it.
    await ws("recorder/clear_statistics", statistic_ids=[])
    return (end.date() - start.date()).days
