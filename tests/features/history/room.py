"""A simulated room with known constants, whose past goes into the recorder's database."""

import json
import math
import random

from sqlalchemy import insert

from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.db_schema import StateAttributes, States, StatesMeta
from homeassistant.helpers.recorder import session_scope
from homeassistant.util import dt as dt_util

from .support import settle

LOSS, POWER, GAINS = 0.05, 2.0, 0.1
"""Per hour: the share of the difference to outside, and °C from the heater and from the rest."""


def per_cycle(minutes):
    """Return the true g, and B in °C."""
    g = 1 - math.exp(-LOSS * minutes / 60)
    return g, POWER * g / LOSS


def simulate(days=10, seed=1, *, duty=None, airing=False):
    """Return `(minute, value)` by part, under a TPI controller with a night setback."""
    rng, room = random.Random(seed), 19.0
    past = {"room": [], "outdoor": [], "heater": [], "window": [(0, "off")], "mode": [(0, "heat")]}
    for minute in range(round(days * 1440)):
        day, of_day = minute / 1440, minute % 1440
        outdoor = 4 + 4 * math.sin(day * math.tau) + 4 * math.sin(day * 1.3 + seed)
        if minute % 5 == 0:
            read = round(room + rng.gauss(0, 0.05), 1)
            past["room"].append((minute, read))
        if minute % 15 == 0:
            past["outdoor"].append((minute, round(outdoor + rng.gauss(0, 0.3), 1)))
        if minute % 10 == 0:
            target = 20.5 if 360 <= of_day < 1320 else 17.5
            wanted = 0.6 * (target - read) + 0.02 * (target - outdoor) if duty is None else duty
            on = 10 * min(1, max(0, wanted))
            past["heater"] += [(minute, "on")] * (on > 0) + [(minute + on, "off")] * (on < 10)
        if airing and of_day % 480 in (100, 110):
            past["window"].append((minute, "on" if of_day % 480 == 100 else "off"))
        loss = LOSS * (20 if past["window"][-1][1] == "on" else 1)
        heat = POWER * min(1, max(0, on - minute % 10))
        room += (loss * (outdoor - room) + heat + GAINS) / 60 + rng.gauss(0, 0.003)
    return past


def entities(name):
    return {
        "mode": f"climate.{name}",
        "room": f"sensor.{name}",
        "outdoor": f"sensor.{name}_outside",
        "heater": f"input_boolean.{name}",
        "window": f"binary_sensor.{name}",
    }


async def record(house, ids, past, unit="°C", end=None):
    """Write a past that ends now or at `end`, many times faster than the state machine would."""
    start = (end or dt_util.utcnow()).timestamp() - 60 * (past["outdoor"][-1][0] + 15)

    def write():
        with session_scope(hass=house.hass) as session:
            shared = StateAttributes(shared_attrs=json.dumps({"unit_of_measurement": unit}))
            for part, entity_id in ids.items():
                meta = session.query(StatesMeta).filter_by(entity_id=entity_id).first()
                meta = meta or StatesMeta(entity_id=entity_id)
                session.add_all([meta, shared])
                session.flush()
                same = {"metadata_id": meta.metadata_id, "attributes_id": shared.attributes_id}
                rows = [
                    {"state": str(value), "last_updated_ts": start + 60 * minute, **same}
                    for minute, value in past[part]
                ]
                session.connection().execute(insert(States), rows)

    await settle(house)
    await get_instance(house.hass).async_add_executor_job(write)
