"""Entities of every domain, built on Home Assistant's own base classes, and a case for each service."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from importlib import import_module

from homeassistant.components.calendar import CalendarEvent
from homeassistant.components.light import ColorMode
from homeassistant.components.timer_list.entity import TimerItem, TimerStatus
from homeassistant.components.todo import TodoItem

NOON = datetime(2031, 5, 6, 12, tzinfo=UTC)
MINUTE = timedelta(minutes=1)
MILK = TodoItem("Milk", "1", "needs_action")
EGGS = TodoItem("Eggs", "2", "completed")


def tea(status=TimerStatus.ACTIVE, finishes_at=NOON, timer_id="t"):
    return TimerItem(
        timer_id=timer_id,
        name="Tea",
        status=status,
        created_duration=MINUTE,
        created_at=NOON,
        finishes_at=finishes_at,
    )


# By domain: the base class, and the `_attr_` values that an entity starts with.
BASES = {
    "alarm_control_panel": (
        "AlarmControlPanelEntity",
        {"alarm_state": "disarmed", "code_arm_required": False},
    ),
    "assist_satellite": ("AssistSatelliteEntity", {}),
    "button": ("ButtonEntity", {}),
    "calendar": ("CalendarEntity", {"events": []}),
    "camera": ("Camera", {"image": None}),
    "climate": (
        "ClimateEntity",
        {
            "hvac_mode": "heat",
            "hvac_modes": ["off", "heat", "cool"],
            "native_temperature_unit": "°C",
            "native_target_temperature": 21,
            "native_target_temperature_low": 18,
            "native_target_temperature_high": 24,
            "target_humidity": 40,
            **{
                f"{name}_mode{end}": value
                for name in ("fan", "preset", "swing", "swing_horizontal")
                for end, value in (("", "a"), ("s", ["a", "b"]))
            },
        },
    ),
    "cover": (
        "CoverEntity",
        {"is_closed": False, "current_cover_position": 40, "current_cover_tilt_position": 40},
    ),
    "date": ("DateEntity", {"native_value": date(2030, 1, 1)}),
    "datetime": ("DateTimeEntity", {"native_value": NOON}),
    "fan": (
        "FanEntity",
        {"percentage": 33, "speed_count": 3, "preset_modes": ["eco"], "oscillating": False},
    ),
    "humidifier": (
        "HumidifierEntity",
        {"is_on": False, "target_humidity": 40, "mode": "a", "available_modes": ["a", "b"]},
    ),
    "image": ("ImageEntity", {"image": None}),
    "image_processing": ("ImageProcessingEntity", {}),
    "lawn_mower": ("LawnMowerEntity", {"activity": "mowing"}),
    "light": (
        "LightEntity",
        {
            "is_on": True,
            "brightness": 100,
            "supported_color_modes": {ColorMode.HS, ColorMode.COLOR_TEMP, ColorMode.WHITE},
            "color_mode": ColorMode.HS,
            "hs_color": (200, 50),
            "effect_list": ["rainbow"],
        },
    ),
    "lock": ("LockEntity", {"is_locked": True}),
    "media_player": (
        "MediaPlayerEntity",
        {
            "state": "playing",
            "volume_level": 0.3,
            "is_volume_muted": False,
            "media_title": "One",
            "media_position": 30,
            "source": "a",
            "source_list": ["a", "b"],
            "sound_mode": "a",
            "sound_mode_list": ["a", "b"],
            "shuffle": False,
            "repeat": "off",
            "group_members": [],
        },
    ),
    "notify": ("NotifyEntity", {}),
    "number": ("NumberEntity", {"native_value": 5}),
    "remote": ("RemoteEntity", {"is_on": False, "current_activity": "a"}),
    "scene": ("Scene", {}),
    "select": ("SelectEntity", {"current_option": "b", "options": ["a", "b", "c"]}),
    "siren": ("SirenEntity", {"is_on": False}),
    "switch": ("SwitchEntity", {"is_on": False}),
    "text": ("TextEntity", {"native_value": "old"}),
    "time": ("TimeEntity", {"native_value": time(6)}),
    "timer_list": ("TimerListEntity", {"timers": [tea()]}),
    "todo": ("TodoListEntity", {"todo_items": [MILK, EGGS]}),
    "tts": ("TextToSpeechEntity", {"default_language": "en", "supported_languages": ["en"]}),
    "update": ("UpdateEntity", {"installed_version": "1", "latest_version": "2"}),
    "vacuum": (
        "StateVacuumEntity",
        {"activity": "cleaning", "fan_speed": "a", "fan_speed_list": ["a", "b"]},
    ),
    "valve": ("ValveEntity", {"reports_position": True, "current_valve_position": 40}),
    "water_heater": (
        "WaterHeaterEntity",
        {
            "native_temperature_unit": "°C",
            "native_target_temperature": 50,
            "current_operation": "eco",
            "operation_list": ["off", "eco", "gas"],
            "is_away_mode_on": False,
        },
    ),
}


@dataclass
class Case:
    """`method` is what Home Assistant calls. `after` is what obeying sets, or None if nothing."""

    service: str
    method: str
    after: dict | None
    data: dict = field(default_factory=dict)
    before: dict = field(default_factory=dict)

    @property
    def domain(self):
        return self.service.partition(".")[0]


def device(hass, case, entity_id, *, obeys):
    """Return an entity that takes the case's command, and either obeys it or does nothing."""
    module = import_module(f"homeassistant.components.{case.domain}")
    name, defaults = BASES[case.domain]
    base = getattr(module, name)

    def assign(entity, values):
        for key, value in values.items():
            setattr(entity, f"_attr_{key}", value)

    async def command(self, *_, **__):
        self.commanded = True
        if obeys:
            assign(self, case.after or {})
            self.async_write_ha_state()

    class Device(base):
        _attr_should_poll = False
        commanded = False
        event = None
        timers = property(lambda self: self._attr_timers)

        async def async_get_events(self, *_):
            return self._attr_events

        async def async_camera_image(self, *_):
            self.commanded = True
            return b"picture" if obeys else None

        async_image = async_camera_image

    Device.__abstractmethods__ = frozenset()
    if case.method:
        setattr(Device, f"async_{case.method}", command)
    entity = Device(hass) if case.domain == "image" else Device()
    entity.entity_id = entity_id
    features = getattr(
        module, f"{name.removeprefix('State').removesuffix('Entity')}EntityFeature", None
    )
    if features:
        entity._attr_supported_features = ~features(0)
    assign(entity, defaults | case.before)
    return entity


def _cases(domain, *rows):
    """A row names its service as `name`, or as `name:method` if the entity's method differs."""
    for names, *rest in rows:
        name, colon, method = names.partition(":")
        yield Case(f"{domain}.{name}", method if colon else name, *rest)


ON, OFF = {"is_on": True}, {"is_on": False}
_SWITCHED = [("turn_on", ON, {}, OFF), ("turn_off", OFF, {}, ON), ("toggle:turn_on", ON, {}, OFF)]
_RED = {"hs_color": (2, 97)}
_SONG = {"media_content_id": "song", "media_content_type": "music"}
_DOCKED = {"activity": "docked"}
_PARTY = {"summary": "Party", "start_date": "2031-05-06", "end_date": "2031-05-07"}
_TEA = {"timer_id": "t"}

CASES = [
    *_cases(
        "alarm_control_panel",
        *(
            (f"alarm_arm_{mode}", {"alarm_state": f"armed_{mode}"})
            for mode in ("away", "home", "night", "vacation", "custom_bypass")
        ),
        ("alarm_arm_away", {"alarm_state": "arming"}),
        ("alarm_arm_home", {"alarm_state": "armed_home"}, {}, {"alarm_state": "arming"}),
        ("alarm_disarm", {"alarm_state": "disarmed"}, {}, {"alarm_state": "armed_home"}),
        ("alarm_trigger", {"alarm_state": "triggered"}),
    ),
    *_cases(
        "assist_satellite",
        ("announce:internal_announce", None, {"message": "Hi"}),
        ("start_conversation:internal_start_conversation", None, {"start_message": "Hi"}),
    ),
    *_cases("button", ("press", None)),
    *_cases(
        "calendar",
        (
            "create_event",
            {"events": [CalendarEvent(date(2031, 5, 6), date(2031, 5, 7), "Party")]},
            _PARTY,
        ),
        (
            "create_event",
            {"events": [CalendarEvent(NOON, NOON + MINUTE, "Call")]},
            {"summary": "Call", "start_date_time": str(NOON), "end_date_time": str(NOON + MINUTE)},
        ),
    ),
    *_cases(
        "camera",
        *_SWITCHED[:2],
        ("enable_motion_detection", {"motion_detection_enabled": True}),
        (
            "disable_motion_detection",
            {"motion_detection_enabled": False},
            {},
            {"motion_detection_enabled": True},
        ),
        ("snapshot:", {}, {"filename": "camera.jpg"}),
    ),
    *_cases(
        "climate",
        ("turn_on", {"hvac_mode": "cool"}, {}, {"hvac_mode": "off"}),
        ("turn_off", {"hvac_mode": "off"}),
        ("toggle", {"hvac_mode": "off"}),
        ("set_hvac_mode", {"hvac_mode": "cool"}, {"hvac_mode": "cool"}),
        ("set_temperature", {"native_target_temperature": 21.5}, {"temperature": 21.5}),
        ("set_temperature", {"native_target_temperature": 22.5}, {"temperature": "22.3"}),
        (
            "set_temperature",
            {"native_target_temperature_low": 19},
            {"target_temp_low": 19, "target_temp_high": 24},
        ),
        ("set_temperature", {"hvac_mode": "cool"}, {"temperature": 21, "hvac_mode": "cool"}),
        ("set_humidity", {"target_humidity": 41}, {"humidity": 41}),
        *(
            (f"set_{name}_mode", {f"{name}_mode": "b"}, {f"{name}_mode": "b"})
            for name in ("fan", "preset", "swing", "swing_horizontal")
        ),
    ),
    *_cases(
        "cover",
        ("open_cover", {"current_cover_position": 100}),
        ("open_cover", {"is_opening": True}),
        (
            "open_cover",
            {"is_closed": False},
            {},
            {"is_closed": True, "current_cover_position": None},
        ),
        ("close_cover", {"is_closed": True, "current_cover_position": 0}),
        ("close_cover", {"is_opening": False, "is_closing": True}, {}, {"is_opening": True}),
        ("set_cover_position", {"current_cover_position": 42}, {"position": 43}),
        (
            "set_cover_position",
            {"is_opening": False, "is_closing": True},
            {"position": 10},
            {"is_opening": True},
        ),
        ("stop_cover", {"is_opening": False}, {}, {"is_opening": True}),
        ("toggle", {"is_closing": True}),
        ("toggle", {"is_closing": True}, {}, {"current_cover_position": 100}),
        ("open_cover_tilt", {"current_cover_tilt_position": 100}),
        ("close_cover_tilt", {"current_cover_tilt_position": 0}),
        ("toggle_cover_tilt:toggle_tilt", {"current_cover_tilt_position": 0}),
        ("set_cover_tilt_position", {"current_cover_tilt_position": 70}, {"tilt_position": 70}),
        ("stop_cover_tilt", None),
    ),
    *_cases("date", ("set_value", {"native_value": NOON.date()}, {"date": "2031-05-06"})),
    *_cases(
        "datetime", ("set_value", {"native_value": NOON + MINUTE}, {"datetime": str(NOON + MINUTE)})
    ),
    *_cases(
        "fan",
        ("turn_on", {"percentage": 33}, {}, {"percentage": 0}),
        ("turn_on", {"percentage": 100}, {"percentage": 100}),
        ("turn_off", {"percentage": 0}),
        ("toggle:turn_off", {"percentage": 0}),
        ("set_percentage", {"percentage": 66}, {"percentage": 50}),
        ("set_percentage", {"percentage": 0}, {"percentage": 0}),
        ("increase_speed:set_percentage", {"percentage": 66}),
        ("decrease_speed:set_percentage", {"percentage": 0}),
        ("oscillate", {"oscillating": True}, {"oscillating": True}),
        ("set_direction", {"current_direction": "reverse"}, {"direction": "reverse"}),
        ("set_preset_mode", {"preset_mode": "eco"}, {"preset_mode": "eco"}),
    ),
    *_cases(
        "humidifier",
        *_SWITCHED,
        ("set_humidity", {"target_humidity": 55}, {"humidity": 55}),
        ("set_mode", {"mode": "b"}, {"mode": "b"}),
    ),
    *_cases("image", ("snapshot:", {}, {"filename": "image.jpg"})),
    *_cases("image_processing", ("scan:update", None)),
    *_cases(
        "lawn_mower",
        ("start_mowing", {"activity": "mowing"}, {}, {"activity": "error"}),
        ("pause", {"activity": "paused"}),
        ("dock", {"activity": "returning"}),
        ("stop", {"activity": "paused"}),
    ),
    *_cases(
        "light",
        *_SWITCHED,
        ("turn_on", {"brightness": 102}, {"brightness_pct": 40}),
        ("turn_on", {"brightness": 125}, {"brightness_step_pct": 10}),
        ("turn_on", {"brightness": 99}, {"brightness_step": -1}),
        ("turn_on:turn_off", OFF, {"brightness_step": -200}),
        ("turn_on:turn_off", OFF, {"brightness": 0}),
        ("turn_on", _RED, {"color_name": "red"}),
        ("turn_on", _RED, {"rgb_color": [255, 0, 0]}),
        ("turn_on", _RED, {"rgbw_color": [255, 0, 0, 0]}),
        ("turn_on", _RED, {"rgbww_color": [255, 0, 0, 0, 0]}),
        ("turn_on", _RED, {"hs_color": [359, 100]}),
        ("turn_on", _RED, {"xy_color": [0.7, 0.299]}),
        ("turn_on", {"hs_color": (36, 69), "brightness": 144}, {"profile": "relax"}),
        ("turn_on", {"color_mode": ColorMode.WHITE}, {"white": True}),
        ("turn_on", {"effect": "rainbow"}, {"effect": "rainbow"}),
        (
            "turn_on",
            {"color_mode": ColorMode.COLOR_TEMP, "color_temp_kelvin": 3003},
            {"color_temp_kelvin": 3000},
        ),
        (
            "turn_on",
            {"hs_color": (28, 65)},
            {"color_temp_kelvin": 2700},
            {"supported_color_modes": {ColorMode.HS}},
        ),
        ("turn_on", None, {"flash": "short"}),
    ),
    *_cases(
        "lock",
        ("lock", {"is_locked": True}, {}, {"is_locked": False}),
        ("unlock", {"is_locked": False}),
        ("open", {"is_locked": False}),
        ("open", {"is_open": True}, {}, {"is_locked": False}),
    ),
    *_cases(
        "media_player",
        ("turn_on", {"state": "idle"}, {}, {"state": "off"}),
        ("turn_off", {"state": "off"}),
        ("toggle", {"state": "off"}),
        ("media_play", {"state": "playing"}, {}, {"state": "paused"}),
        ("media_pause", {"state": "paused"}),
        ("media_play_pause", {"state": "paused"}),
        ("media_stop", {"state": "idle"}),
        ("media_next_track", {"media_title": "Two"}),
        ("media_previous_track", {"media_position": 0}),
        ("media_seek", {"media_position": 91}, {"seek_position": 90}),
        ("play_media", {"media_title": "Song"}, {"media": _SONG}),
        ("play_media", {"state": "playing"}, _SONG, {"state": "idle"}),
        ("play_media", None, _SONG | {"enqueue": "add"}),
        ("clear_playlist", None),
        ("volume_set:set_volume_level", {"volume_level": 0.32}, {"volume_level": "0.32"}),
        ("volume_mute:mute_volume", {"is_volume_muted": True}, {"is_volume_muted": "on"}),
        ("volume_up", {"volume_level": 0.31}),
        ("volume_down", {"volume_level": 0.2}),
        ("volume_up", None, {}, {"volume_level": None}),
        ("select_source", {"source": "b"}, {"source": "b"}),
        ("select_sound_mode", {"sound_mode": "b"}, {"sound_mode": "b"}),
        ("shuffle_set:set_shuffle", {"shuffle": True}, {"shuffle": True}),
        ("repeat_set:set_repeat", {"repeat": "all"}, {"repeat": "all"}),
        (
            "join:join_players",
            {"group_members": ["media_player.other"]},
            {"group_members": "media_player.other"},
        ),
        (
            "unjoin:unjoin_player",
            {"group_members": []},
            {},
            {"group_members": ["media_player.other"]},
        ),
    ),
    *_cases("notify", ("send_message", None, {"message": "Hi"})),
    *_cases("number", ("set_value:set_native_value", {"native_value": 6}, {"value": 6})),
    *_cases(
        "remote",
        *_SWITCHED,
        ("turn_on", {"current_activity": "b"}, {"activity": "b"}, ON),
        *((f"{it}_command", None, {"command": "up"}) for it in ("send", "learn", "delete")),
    ),
    *_cases("scene", ("turn_on:activate", None)),
    *_cases(
        "select",
        ("select_option", {"current_option": "c"}, {"option": "c"}),
        ("select_first:select_option", {"current_option": "a"}),
        ("select_last:select_option", {"current_option": "c"}),
        ("select_previous:select_option", {"current_option": "a"}),
        ("select_next:select_option", {"current_option": "a"}, {}, {"current_option": "c"}),
    ),
    *_cases("siren", *_SWITCHED, ("turn_on", None, {"duration": 5}, ON)),
    *_cases("switch", *_SWITCHED, ("turn_on", None, {}, {"is_on": True, "assumed_state": True})),
    *_cases("text", ("set_value", {"native_value": "new"}, {"value": "new"})),
    *_cases("time", ("set_value", {"native_value": time(7, 30)}, {"time": "07:30"})),
    *_cases(
        "timer_list",
        ("create_timer", {"timers": [tea(), tea(timer_id="u")]}, {"name": "Tea", "duration": 60}),
        ("pause_timer", {"timers": [tea(TimerStatus.PAUSED)]}, _TEA),
        ("unpause_timer", {"timers": [tea()]}, _TEA, {"timers": [tea(TimerStatus.PAUSED)]}),
        ("cancel_timer", {"timers": [tea(TimerStatus.CANCELLED)]}, _TEA),
        ("finish_timer", {"timers": [tea(TimerStatus.FINISHED)]}, _TEA),
        ("add_time", {"timers": [tea(finishes_at=NOON + MINUTE)]}, _TEA | {"duration": 60}),
        (
            "subtract_time:add_time",
            {"timers": [tea(finishes_at=NOON - MINUTE)]},
            _TEA | {"duration": 60},
        ),
        ("remove_timer", {"timers": []}, _TEA),
    ),
    *_cases(
        "todo",
        (
            "add_item:create_todo_item",
            {"todo_items": [MILK, EGGS, TodoItem("Milk", "3", "needs_action")]},
            {"item": "Milk"},
        ),
        (
            "update_item:update_todo_item",
            {"todo_items": [TodoItem("Oat milk", "1", "needs_action"), EGGS]},
            {"item": "Milk", "rename": "Oat milk"},
        ),
        (
            "update_item:update_todo_item",
            {"todo_items": [TodoItem("Milk", "1", "completed", NOON.date()), EGGS]},
            {"item": "1", "status": "completed", "due_date": "2031-05-06"},
        ),
        ("remove_item:delete_todo_items", {"todo_items": [MILK]}, {"item": "Eggs"}),
        ("remove_completed_items:delete_todo_items", {"todo_items": [MILK]}),
    ),
    *_cases(
        "tts", ("speak", None, {"message": "Hi", "media_player_entity_id": "media_player.other"})
    ),
    *_cases("update", ("install", {"installed_version": "2"})),
    *_cases(
        "vacuum",
        ("start", {"activity": "cleaning"}, {}, {"activity": "returning"}),
        ("pause", {"activity": "paused"}),
        ("stop", {"activity": "idle"}, {}, {"activity": "returning"}),
        ("return_to_base", {"activity": "returning"}, {}, {"activity": "error"}),
        ("clean_spot", {"activity": "cleaning"}, {}, _DOCKED),
        ("clean_spot", None),
        ("set_fan_speed", {"fan_speed": "b"}, {"fan_speed": "b"}),
        ("locate", None),
        ("send_command", None, {"command": "beep"}),
    ),
    *_cases(
        "valve",
        ("open_valve:set_valve_position", {"current_valve_position": 100}),
        ("close_valve:set_valve_position", {"current_valve_position": 0}),
        ("set_valve_position", {"current_valve_position": 70}, {"position": 70}),
        ("stop_valve", {"is_closing": False}, {}, {"is_closing": True}),
        ("toggle", {"current_valve_position": 100}, {}, {"current_valve_position": 0}),
    ),
    *_cases(
        "water_heater",
        ("turn_on", {"current_operation": "eco"}, {}, {"current_operation": "off"}),
        ("turn_off", {"current_operation": "off"}),
        ("set_away_mode:turn_away_mode_on", {"is_away_mode_on": True}, {"away_mode": True}),
        ("set_operation_mode", {"current_operation": "gas"}, {"operation_mode": "gas"}),
        ("set_temperature", {"native_target_temperature": 55}, {"temperature": 55}),
    ),
]
