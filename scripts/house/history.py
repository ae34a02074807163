"""Two weeks of life in the family home, ending now."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
import math
from random import Random

from homeassistant.util import slugify

from .devices import Spec, full_name

type Rows = list[tuple[float, str]]

DAYS = 14
PEAK_ENTITY = "sensor.living_room_temperature"
PEAK_READINGS = 9000
PEAK_VALUE = 29.7

# Entity: its active and idle state, and the spells of activity as (hour, minutes, weekdays only).
_HABITS = {
    "light.kitchen_lamp": ("on", "off", [(6.8, 50, True), (17.5, 200, False)]),
    "light.living_room_floor_lamp": ("on", "off", [(19.5, 190, False)]),
    "light.hallway_ceiling": ("on", "off", [(7.6, 6, True), (17.4, 6, False), (22.9, 6, False)]),
    "binary_sensor.hallway_motion": (
        "on",
        "off",
        [(7.6, 1, True), (17.4, 1, False), (22.9, 1, False)],
    ),
    "binary_sensor.front_door_contact": ("on", "off", [(7.9, 1, True), (17.1, 1, True)]),
    "lock.front_door": ("unlocked", "locked", [(7.9, 2, True), (17.1, 2, True)]),
    "switch.coffee_maker": ("on", "off", [(6.9, 12, True)]),
    "device_tracker.alex_phone": ("not_home", "home", [(7.9, 550, True)]),
}
# A simulation of the past cannot decide a condition on a helper that has no record.
_HELPERS = {"Guest Mode": "off", "Vacation Mode": "off", "Auto Arm": "on"}


def peak_time(now: datetime) -> datetime:
    """Return when the living room was at its hottest."""
    return (now - timedelta(days=5)).replace(hour=15, minute=20, second=0, microsecond=0)


def _readings(now: datetime, count: int, value: Callable[[datetime], float]) -> Rows:
    step = DAYS * 86400 / count
    rows: Rows = []
    for index in range(count):
        # Half a step in, so that a query for fourteen days made soon after finds them all.
        timestamp = now.timestamp() - (count - index - 0.5) * step
        number = round(value(datetime.fromtimestamp(timestamp, now.tzinfo)), 2)
        # The recorder keeps changes only, so no reading repeats the one before.
        if rows and rows[-1][1] == str(number):
            number = round(number + 0.01, 2)
        rows.append((timestamp, str(number)))
    return rows


def _daily(mean: float, swing: float, rng: Random) -> Callable[[datetime], float]:
    def value(at: datetime) -> float:
        hours_past_warmest = at.hour + at.minute / 60 - 16
        return mean + swing * (math.cos(hours_past_warmest / 24 * math.tau) + rng.gauss(0, 0.04))

    return value


def _living_room(now: datetime, rng: Random) -> Rows:
    usual, peak = _daily(20.5, 1.4, rng), peak_time(now).timestamp()

    def value(at: datetime) -> float:
        sunshine = 7 * math.exp(-(((at.timestamp() - peak) / 3000) ** 2))
        return usual(at) + sunshine

    rows = _readings(now, PEAK_READINGS, value)
    nearest = min(range(len(rows)), key=lambda index: abs(rows[index][0] - peak))
    rows[nearest] = (peak, str(PEAK_VALUE))
    return rows


def _habit(entity_id: str, now: datetime, seed: int) -> Iterator[tuple[float, str]]:
    active, idle, spells = _HABITS[entity_id]
    yield (now - timedelta(days=DAYS)).timestamp(), idle
    for days_ago in range(DAYS - 1, -1, -1):
        day = (now - timedelta(days=days_ago)).replace(hour=0, minute=0, second=0, microsecond=0)
        for hour, minutes, weekdays_only in spells:
            # Seeded by the occasion, so that the motion and the light it turns on coincide.
            jitter = Random(f"{seed}/{days_ago}/{hour}").uniform(-8, 8)
            start = day + timedelta(hours=hour, minutes=jitter)
            end = start + timedelta(minutes=minutes)
            if end < now and not (weekdays_only and day.weekday() > 4):
                yield start.timestamp(), active
                yield end.timestamp(), idle


def generate(devices: list[Spec], now: datetime, seed: int) -> list[Spec]:
    """Return each series with the attributes that its entity has today."""
    rng = Random(seed)
    rows = {
        PEAK_ENTITY: _living_room(now, rng),
        "sensor.outdoor_temperature": _readings(now, DAYS * 48, _daily(7, 4, rng)),
        "sensor.bedroom_temperature": _readings(now, DAYS * 48, _daily(18.4, 0.8, rng)),
        "sensor.bathroom_humidity": _readings(now, DAYS * 48, _daily(62, -15, rng)),
        **{entity_id: list(_habit(entity_id, now, seed)) for entity_id in _HABITS},
    }
    helpers = [
        {
            "entity_id": f"input_boolean.{slugify(name)}",
            "attributes": {"friendly_name": name},
            "rows": [((now - timedelta(days=DAYS)).timestamp(), state)],
        }
        for name, state in _HELPERS.items()
    ]
    return helpers + [
        {"entity_id": entity_id, "attributes": _attributes(device, entity), "rows": rows[entity_id]}
        for device in devices
        for entity in device["entities"]
        if (entity_id := entity["entity_id"]) in rows
    ]


def _attributes(device: Spec, entity: Spec) -> Spec:
    return {"friendly_name": full_name(device["name"], entity)} | {
        key.removeprefix("native_"): entity["attrs"][key]
        for key in ("device_class", "state_class", "native_unit_of_measurement")
        if key in entity["attrs"]
    }
