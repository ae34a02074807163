"""The table of commands: what an entity reports after each service that Home Assistant ships.

A row is a function of the service's data and the state that the command finds. Fields that come
back as they were given, such as a temperature, are listed in `fields.py` and need no rule here.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import partial
import math
from typing import Any

from homeassistant.core import State
from homeassistant.util import dt as dt_util

from ...automation.states import FIXED_STATES
from ...automation.tuning import TPI, current
from . import lights, lists
from .contents import event_start
from .readings import (
    MOVING,
    STATE,
    Finding,
    NoReceipt,
    Reading,
    changes,
    equals,
    leaves,
    near,
    reaches,
    steps,
)

type Data = Mapping[str, Any]
type Rule = Callable[[Data, State], Iterable[Finding]]

_SOUNDING = ("playing", "buffering")
_PLAYER_OFF = ("off", "standby")
_TRACK = ("media_title", "media_content_id", "media_track", "media_episode", "media_channel")


def _always(*findings: Finding) -> Rule:
    return lambda _data, _before: findings


def _becomes(state: str) -> Rule:
    return lambda _data, before: [reaches(before, state)]


_ITS_FIELDS = _always()
_NO_RECEIPT = _always(NoReceipt())


def _either(states: tuple[str, ...], then: str, otherwise: str) -> Rule:
    """Build the rule for a toggle, which acts as one of two services, depending on the state."""

    def rule(data: Data, before: State) -> Iterable[Finding]:
        name = then if before.state in states else otherwise
        return COMMANDS[f"{before.domain}.{name}"](data, before)

    return rule


def _travels(position: int | None, data: Data, before: State) -> Iterator[Finding]:
    """Expect a cover or a valve to be at the position, or to be moving towards it."""
    wanted = int(data["position"] if position is None else position)
    end = "open" if wanted else "closed"
    if (start := before.attributes.get("current_position")) is None and position is not None:
        yield reaches(before, end)
        return
    there = near(before, "current_position", wanted, rounding=1, tolerance=3)
    heading = "opening" if wanted == 100 or wanted > (start or 0) else "closing"
    # One that was moving already may be heading for another position.
    sets_off = wanted in (0, 100) or before.state != heading

    def holds(state: State) -> bool:
        if state.state in MOVING:
            return sets_off and state.state == heading
        return there.holds(state) or state.state == end == "closed"

    yield Reading(STATE, end, holds)
    yield Reading("current_position", wanted, holds)


def _travel_toggled(data: Data, before: State) -> Iterable[Finding]:
    if before.state in MOVING:
        return [leaves(before.state, to="open")]
    if before.state == "closed" or before.attributes.get("current_position", 100) == 100:
        return _travels(100 if before.state == "closed" else 0, data, before)
    # Half open, it goes against its last direction, which it does not report.
    return [changes(before, STATE, "current_position")]


def _tilts(position: int) -> Rule:
    return lambda _data, before: [
        near(before, "current_tilt_position", position, rounding=1, tolerance=3)
    ]


def _fan_runs(data: Data, before: State) -> Iterator[Finding]:
    wanted = data.get("percentage")
    yield equals(STATE, "off" if wanted == 0 else "on")
    if wanted:
        # A fan with three speeds rounds up to the next one.
        step = before.attributes.get("percentage_step") or 1
        speed = min(100, int(math.ceil((wanted - 1) / step or 1) * step)) if step > 1 else wanted
        yield near(before, "percentage", speed, rounding=1 if step > 1 else 0, tolerance=step + 1)


def _fan_steps(sign: int, data: Data, before: State) -> Iterator[Finding]:
    step = data.get("percentage_step") or before.attributes.get("percentage_step") or 1
    start = before.attributes.get("percentage") or 0 if before.state == "on" else 0
    if start + sign * step < 1:
        yield equals(STATE, "off")
    else:
        yield equals(STATE, "on")
        found = State(before.entity_id, before.state, {"percentage": start})
        yield steps(found, "percentage", sign * step, 0, 100)


def _counts(sign: int, low: str, high: str) -> Rule:
    def rule(_data: Data, before: State) -> Iterator[Finding]:
        get = before.attributes.get
        yield steps(before, STATE, sign * get("step", 1), get(low), get(high))

    return rule


def _counter_reset(_data: Data, before: State) -> Iterator[Finding]:
    get = before.attributes.get
    start = min(max(get("initial", 0), get("minimum", -math.inf)), get("maximum", math.inf))
    yield equals(STATE, str(start))


def _selects(index: int, offset: int, data: Data, before: State) -> Iterator[Finding]:
    """Move by `offset` from the present option, or without one go to `index`."""
    if not (options := list(before.attributes.get("options") or ())):
        return
    if offset and before.state in options:
        index = options.index(before.state) + offset
        last = len(options) - 1
        index = index % len(options) if data.get("cycle", True) else min(max(index, 0), last)
    yield equals(STATE, options[index])


def _moment_set(data: Data, _before: State) -> Iterator[Finding]:
    moment = dt_util.as_local(data["datetime"]).astimezone(UTC)
    yield equals(STATE, moment.isoformat(timespec="seconds"))


def _helper_moment_set(data: Data, before: State) -> Iterator[Finding]:
    moment: datetime | None = data.get("datetime")
    if "timestamp" in data:
        moment = dt_util.as_local(dt_util.utc_from_timestamp(data["timestamp"]))
    day = moment.date() if moment else data.get("date")
    clock = moment.time() if moment else data.get("time")
    old, parts = before.state.split(), []
    if before.attributes.get("has_date"):
        parts.append(day.isoformat() if day else old[0])
    if before.attributes.get("has_time"):
        parts.append(clock.strftime("%H:%M:%S") if clock else old[-1])
    yield equals(STATE, " ".join(parts))


def _paused(_data: Data, before: State) -> Iterator[Finding]:
    # A live stream cannot pause, and stops.
    yield equals(STATE, "paused", *["idle"] * (before.state in _SOUNDING))


def _media_played(data: Data, before: State) -> Iterator[Finding]:
    if data.get("announce") or data.get("enqueue") in ("add", "next"):
        yield NoReceipt()
        return
    yield equals(STATE, *_SOUNDING)
    if before.state in _SOUNDING:
        # Players rewrite the id, so another track has to do.
        wanted = equals("media_content_id", data.get("media_id", data.get("media_content_id")))
        other = changes(before, *_TRACK)
        yield Reading(wanted.name, wanted.value, lambda it: wanted.holds(it) or other.holds(it))


def _track_rewound(_data: Data, before: State) -> Iterator[Finding]:
    other, start = changes(before, *_TRACK), before.attributes.get("media_position", 0)
    yield Reading(
        other.name,
        None,
        lambda state: other.holds(state) or state.attributes.get("media_position", start) < start,
    )


def _grouped(data: Data, before: State) -> Iterator[Finding]:
    """Expect a media player's group to have the new members after `join`, and no others after `unjoin`."""
    joined = [it for it in data.get("group_members", ()) if it != before.entity_id]

    def holds(state: State) -> bool:
        members = set(state.attributes.get("group_members") or ()) - {before.entity_id}
        return members.issuperset(joined) if "group_members" in data else not members

    yield Reading("group_members", [before.entity_id, *joined], holds)


def _unlatched(_data: Data, before: State) -> Iterator[Finding]:
    # Many locks never report `open`.
    yield equals(STATE, "open", "opening", *["unlocked"] * (before.state != "unlocked"))


def _sounds(data: Data, before: State) -> Iterator[Finding]:
    retuned = before.state == "on" and data.keys() & {"tone", "volume_level", "duration"}
    yield NoReceipt() if retuned else equals(STATE, "on")


def _cleans_elsewhere(_data: Data, before: State) -> Iterator[Finding]:
    yield NoReceipt() if before.state == "cleaning" else equals(STATE, "cleaning")


def _installed(data: Data, before: State) -> Iterator[Finding]:
    if version := data.get("version"):
        yield equals("installed_version", version)
    else:
        other = changes(before, "installed_version")
        yield Reading(other.name, before.attributes.get("latest_version"), other.holds)


def _tuned(data: Data, _before: State) -> Iterator[Finding]:
    def reading(name: str) -> Reading:
        wanted = float(data[name])
        return Reading(name, wanted, lambda state: current(state, name) == wanted, current)

    return map(reading, filter(data.__contains__, TPI))


def _timer_is(status: str) -> Rule:
    return lambda data, _before: [lists.one_with(timer_id=data["timer_id"], status=status)]


def _rows(domains: str, /, **rules: Rule) -> dict[str, Rule]:
    return {f"{it}.{name}": rule for it in domains.split() for name, rule in rules.items()}


COMMANDS: dict[str, Rule] = {
    **{service: _becomes(state) for service, state in FIXED_STATES.items()},
    **_rows(
        "automation fan humidifier input_boolean light remote siren switch",
        toggle=_either(("on",), "turn_off", "turn_on"),
    ),
    **_rows("assist_satellite", announce=_NO_RECEIPT, start_conversation=_NO_RECEIPT),
    "button.press": _NO_RECEIPT,
    "calendar.create_event": lambda data, before: [
        lists.one_more(before, summary=data["summary"], start=event_start(data))
    ],
    **_rows(
        "camera",
        turn_on=_always(equals("is_on", value=True)),
        turn_off=_always(equals("is_on", value=False)),
        enable_motion_detection=_always(equals("motion_detection", value=True)),
        disable_motion_detection=_always(equals("motion_detection", None)),
        snapshot=lambda _, before: [changes(before, "saved_at")],
        record=lambda _, before: [changes(before, "saved_at")],
        play_stream=_NO_RECEIPT,
    ),
    **_rows(
        "climate",
        turn_on=_always(leaves("off", to="heat")),
        toggle=_either(("off",), "turn_on", "turn_off"),
        set_temperature=_ITS_FIELDS,
        set_humidity=_ITS_FIELDS,
        set_hvac_mode=_ITS_FIELDS,
        set_fan_mode=_ITS_FIELDS,
        set_preset_mode=_ITS_FIELDS,
        set_swing_mode=_ITS_FIELDS,
        set_swing_horizontal_mode=_ITS_FIELDS,
    ),
    **_rows(
        "counter",
        increment=_counts(1, "minimum", "maximum"),
        decrement=_counts(-1, "minimum", "maximum"),
        reset=_counter_reset,
    ),
    **_rows("counter input_number input_text number text", set_value=_ITS_FIELDS),
    **_rows(
        "cover",
        open_cover=partial(_travels, 100),
        close_cover=partial(_travels, 0),
        set_cover_position=partial(_travels, None),
        stop_cover=_always(leaves(*MOVING, to=None)),
        toggle=_travel_toggled,
        open_cover_tilt=_tilts(100),
        close_cover_tilt=_tilts(0),
        set_cover_tilt_position=_ITS_FIELDS,
        toggle_cover_tilt=lambda _, before: [changes(before, "current_tilt_position")],
        stop_cover_tilt=_NO_RECEIPT,
    ),
    "date.set_value": lambda data, _: [equals(STATE, data["date"].isoformat())],
    "datetime.set_value": _moment_set,
    **_rows(
        "fan",
        turn_on=_fan_runs,
        set_percentage=_fan_runs,
        increase_speed=partial(_fan_steps, 1),
        decrease_speed=partial(_fan_steps, -1),
        oscillate=_ITS_FIELDS,
        set_direction=_ITS_FIELDS,
        set_preset_mode=_ITS_FIELDS,
    ),
    **_rows("humidifier", set_humidity=_ITS_FIELDS, set_mode=_ITS_FIELDS),
    "image.snapshot": lambda _, before: [changes(before, "saved_at")],
    "image_processing.scan": _NO_RECEIPT,
    "input_datetime.set_datetime": _helper_moment_set,
    **_rows(
        "input_number", increment=_counts(1, "min", "max"), decrement=_counts(-1, "min", "max")
    ),
    "input_select.set_options": lambda data, _: [equals("options", list(data["options"]))],
    **_rows(
        "input_select select",
        select_option=_ITS_FIELDS,
        select_first=partial(_selects, 0, 0),
        select_last=partial(_selects, -1, 0),
        select_next=partial(_selects, 0, 1),
        select_previous=partial(_selects, -1, -1),
    ),
    **_rows(
        "lawn_mower",
        start_mowing=_becomes("mowing"),
        pause=_becomes("paused"),
        dock=_always(equals(STATE, "docked", "returning")),
        stop=_always(leaves("mowing", "returning", "error", to="idle")),
    ),
    "light.turn_on": lights.turned_on,
    "lock.open": _unlatched,
    **_rows(
        "media_player",
        turn_on=_always(leaves(*_PLAYER_OFF, to="on")),
        turn_off=_always(equals(STATE, *_PLAYER_OFF)),
        toggle=_either(("off",), "turn_on", "turn_off"),
        media_play=_always(equals(STATE, *_SOUNDING)),
        media_pause=_paused,
        media_play_pause=_either(("playing",), "media_pause", "media_play"),
        media_stop=_always(leaves(*_SOUNDING, to="idle")),
        media_next_track=lambda _, before: [changes(before, *_TRACK)],
        media_previous_track=_track_rewound,
        media_seek=_ITS_FIELDS,
        play_media=_media_played,
        clear_playlist=_NO_RECEIPT,
        volume_up=lambda _, before: [steps(before, "volume_level", 0.1, 0, 1)],
        volume_down=lambda _, before: [steps(before, "volume_level", -0.1, 0, 1)],
        volume_set=_ITS_FIELDS,
        volume_mute=_ITS_FIELDS,
        select_source=_ITS_FIELDS,
        select_sound_mode=_ITS_FIELDS,
        shuffle_set=_ITS_FIELDS,
        repeat_set=_ITS_FIELDS,
        join=_grouped,
        unjoin=_grouped,
    ),
    "notify.send_message": _NO_RECEIPT,
    **_rows(
        "remote", send_command=_NO_RECEIPT, learn_command=_NO_RECEIPT, delete_command=_NO_RECEIPT
    ),
    # A scene whose members are known is read back from them.
    "scene.turn_on": _NO_RECEIPT,
    "siren.turn_on": _sounds,
    "time.set_value": lambda data, _: [equals(STATE, data["time"].isoformat())],
    **_rows(
        "timer",
        start=_becomes("active"),
        finish=_becomes("idle"),
        change=lambda _, before: [changes(before, "finishes_at")],
    ),
    **_rows(
        "timer_list",
        create_timer=lambda data, before: [
            lists.one_more(before, name=data.get("name"), created_duration=data["duration"])
        ],
        pause_timer=_timer_is("paused"),
        unpause_timer=_timer_is("active"),
        cancel_timer=_timer_is("cancelled"),
        finish_timer=_timer_is("finished"),
        add_time=partial(lists.timer_moved, sign=1),
        subtract_time=partial(lists.timer_moved, sign=-1),
        remove_timer=lambda data, _: [lists.none_with(timer_id=data["timer_id"])],
    ),
    **_rows(
        "todo",
        add_item=lists.todo_added,
        update_item=lists.todo_updated,
        remove_item=lists.todo_removed,
        remove_completed_items=_always(lists.none_with(status="completed")),
    ),
    "tts.speak": _NO_RECEIPT,
    **_rows(
        "update",
        install=_installed,
        skip=lambda _, before: [equals("skipped_version", before.attributes.get("latest_version"))],
        clear_skipped=_always(equals("skipped_version", None)),
    ),
    **_rows(
        "vacuum",
        start=_becomes("cleaning"),
        pause=_always(equals(STATE, "paused", "idle")),
        stop=_always(leaves("cleaning", "returning", "error", to="idle")),
        return_to_base=_always(equals(STATE, "docked", "returning")),
        clean_spot=_cleans_elsewhere,
        clean_area=_cleans_elsewhere,
        set_fan_speed=_ITS_FIELDS,
        locate=_NO_RECEIPT,
        send_command=_NO_RECEIPT,
    ),
    **_rows(
        "valve",
        open_valve=partial(_travels, 100),
        close_valve=partial(_travels, 0),
        set_valve_position=partial(_travels, None),
        stop_valve=_always(leaves(*MOVING, to=None)),
        toggle=_travel_toggled,
    ),
    "versatile_thermostat.set_tpi_parameters": _tuned,
    **_rows(
        "water_heater",
        turn_on=_always(leaves("off", to=None)),
        turn_off=_becomes("off"),
        set_away_mode=lambda data, _: [equals("away_mode", "on" if data["away_mode"] else "off")],
        set_operation_mode=_ITS_FIELDS,
        set_temperature=_ITS_FIELDS,
    ),
}

_OWN_DOMAINS = frozenset(
    {
        *("alert", "automation", "backup", "cloud", "device_tracker", "frontend", "group"),
        *("hassio", "homeassistant", "input_button", "logbook", "logger", "lovelace"),
        *("persistent_notification", "python_script", "recorder", "scene", "script"),
        *("shopping_list", "system_log", "utility_meter"),
    }
)
_OWN_SERVICES = ("ai_task.clear_images", "notify.persistent_notification", "tts.clear_cache")


def is_done_by_home_assistant(service: str) -> bool:
    """Tell whether a service involves no device, so that its return is its confirmation."""
    domain, _, name = service.partition(".")
    return domain in _OWN_DOMAINS or name == "reload" or service in _OWN_SERVICES
