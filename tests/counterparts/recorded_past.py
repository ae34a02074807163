"""One past for every database, with the values on which databases tend to differ.

It ends at a fixed time, and the clocks of the home go back during its last week.
"""

from datetime import datetime, timedelta
import math

from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.db_schema import RecorderRuns, StatisticsShortTerm
from homeassistant.components.recorder.statistics import get_metadata
from homeassistant.components.recorder.tasks import CommitTask
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import Context, Event, State
from homeassistant.helpers.recorder import session_scope
from tests.features.history import room, test_energy as energy
from tests.features.history.support import add_statistic, settle

END = datetime.fromisoformat("2025-11-01T00:00Z")
START = END - timedelta(days=14)
TEXTS = (
    *("on", "On", "ON", "on ", "on  ", " on", "on", "", " ", "unknown", "unavailable", None),
    *(
        "é",
        "e",
        "😀",
        "😁",
        "100%",
        "100x",
        "a_b",
        "axb",
        "back\\slash",
        "it's",
        '"quoted"',
        ":name",
    ),
    *("%s", "%(name)s", "ß", "ss", "line\nbreak", "x" * 255, "off"),
)
NUMBERS = (
    *("1", "1.0", "1e3", "1E-7", "-0.0", "nan", "inf", "-inf", "unknown", "12abc", "", "0x10"),
    *(" 5", "0.30000000000000004", "123456789.12345678", "unavailable", "9", "10"),
)
MOTION, HALLWAY = "binary_sensor.hallway_motion", "light.hallway_ceiling"
MOTION_LIGHT = "automation.hallway_motion_light"
TIED = [f"switch.tied_{it}" for it in ("b", "a_b", "ab", "a1", "c")]


def at(day, hour=0.0):
    """Return a time so long after the start, with microseconds that a database must keep."""
    return START + timedelta(days=day, hours=hour, microseconds=123457)


class _Story:
    """Hands events to the recorder alone, so that the running house does not react to them."""

    def __init__(self, hass):
        self._recorder, self._states = get_instance(hass), {}

    def event(self, when, event_type, data, context=None):
        event = Event(event_type, data, time_fired_timestamp=when.timestamp(), context=context)
        self._recorder.queue_task(event)

    def state(self, when, entity_id, value, context=None, **attributes):
        old, new, context = self._states.get(entity_id), None, context or Context()
        if value is not None:
            changed = old.last_changed if old and old.state == value else when
            new = State(entity_id, value, attributes, changed, when, when, context)
        self._states[entity_id] = new
        change = {"entity_id": entity_id, "old_state": old, "new_state": new}
        self.event(when, EVENT_STATE_CHANGED, change, context)

    def commit(self):
        """Within one commit, the recorder writes different entities in an order of its own."""
        self._recorder.queue_task(CommitTask())

    def call(self, when, service, entity_id, context):
        domain, name = service.split(".")
        data = {"domain": domain, "service": name, "service_data": {"entity_id": entity_id}}
        self.event(when, "call_service", data, context)


def _odd_values(story):
    for hour, text in enumerate(TEXTS):
        story.state(at(7, hour + 0.4), "sensor.words", text, note=text, **{"50%_\\😀": hour})
    for hour, text in enumerate(NUMBERS):
        story.state(at(7, hour + 16.7), "sensor.numbers", text, unit_of_measurement="%", level=hour)
    for day, unit in enumerate(("mW", "MW", "MW")):
        story.state(at(day), "sensor.power", str(day + 1), unit_of_measurement=unit)
    for day in range(3):
        story.state(at(day), "sensor.removed", str(day))
        for entity_id in TIED:
            story.state(at(day, 1), entity_id, ("off", "on")[day % 2])
            story.commit()
    for value in ("first", "second", "third", "fourth"):
        story.state(at(2), "sensor.instant", value)
        story.event(at(2), "logbook_entry", {"name": "100% 😀", "message": f"a\\b_{value}"})
    for name in ("sensor.words", "SENSOR.WORDS", "sensor.wordsx", "switch.tiedxb"):
        story.event(at(3), "logbook_entry", {"name": name, "message": "is named"})
    # More than one piece of the logbook, which ends among rows of one instant.
    for step in range(540):
        story.state(at(4, step // 3 / 60), "sensor.busy", str(step))
    story.event(at(5), "parcel", {"from": "😀 50%"})


def _daily_life(story, user_id):
    step = timedelta(milliseconds=5)
    story.state(at(-1), "input_boolean.guest_mode", "off")
    for day in range(14):
        for hour, place in ((6.5, "not_home"), (16.2, "home")):
            story.state(at(day, hour), "person.alex", place)
        when, moved = at(day, 17), Context()
        ran = Context(parent_id=moved.id)
        story.state(when, MOTION, "on", moved)
        data = {"name": "Hallway motion light", "entity_id": MOTION_LIGHT, "source": "motion"}
        story.event(when + step, "automation_triggered", data, ran)
        story.call(when + 2 * step, "light.turn_on", HALLWAY, ran)
        story.state(when + 3 * step, HALLWAY, "on", ran)
        story.state(at(day, 17.1), MOTION, "off")
        story.state(at(day, 17.2), HALLWAY, "off")
        for hour, value, brightness in ((19, "on", 255), (20, "on", 80), (21, "off", None)):
            when, by_hand = at(day, hour + (day > 7)), Context(user_id=user_id)
            story.call(when, f"light.turn_{value}", "light.porch_light", by_hand)
            story.state(when + step, "light.porch_light", value, by_hand, level=brightness)


async def _statistics(house):
    for key, (most, unit) in energy.METERS.items():
        spike = {50 * 24: 5000} if key == "sensor.dryer" else None
        energy.add_meter(house, key, most, unit, odd=spike)
    await house.ws("energy/save_prefs", **energy.SETTINGS)
    year = [20 + 5 * math.sin(hour / 7) / 3 for hour in range(400 * 24)]
    await add_statistic(house, "sensor.peak", END - timedelta(days=400), year)
    for key in ("sensor.numbers", "sensor.removed", "sensor.a_b", "sensor.ab", "sensor.a1"):
        await add_statistic(house, key, START, [0.1 + 0.2, 1e-7, 123456789.12345678, -0.0, 1e15])
    for key in ("sensor.old_meter", "sensor.older_meter"):
        await add_statistic(house, key, START, [0.1, 0.2, 900, 0.4], meter=True)
    recorder = get_instance(house.hass)
    known = await recorder.async_add_executor_job(get_metadata, house.hass)
    rows = [
        {"start": START + timedelta(hours=2, minutes=5 * step), "sum": total, "state": total}
        for step, total in enumerate((0.3, 0.4, 900.2, 900.3))
    ]
    recorder.async_import_statistics(known["sensor.old_meter"][1], rows, StatisticsShortTerm)


def _earlier_runs(hass):
    with session_scope(hass=hass) as session:
        session.add(RecorderRuns(start=at(-1), end=at(5, 2)))
        session.add(RecorderRuns(start=at(5, 4), end=at(15)))


async def record(house):
    """Give a house the past. Its entities that are not the family's begin to exist, too."""
    hass, story = house.hass, _Story(house.hass)
    _odd_values(story)
    _daily_life(story, house.user.id)
    await room.record(house, room.entities("den"), room.simulate(days=8), end=END)
    readings = [
        (it * 2.24, round(20 + math.sin(it / 99) + (it == 6000) * 9, 3)) for it in range(9000)
    ]
    await room.record(house, {"outdoor": "sensor.peak"}, {"outdoor": readings}, end=END)
    await get_instance(hass).async_add_executor_job(_earlier_runs, hass)
    await _statistics(house)
    for entity_id in ("sensor.words", "sensor.instant", "sensor.busy", *TIED):
        hass.states.async_set(entity_id, "off")
    for name, unit in (("numbers", "%"), ("power", "MW"), ("peak", "°C")):
        hass.states.async_set(f"sensor.{name}", "1", {"unit_of_measurement": unit})
    await settle(house)
