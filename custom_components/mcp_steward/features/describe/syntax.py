"""The triggers, conditions and action steps that Home Assistant has no descriptions for.

Each has an example, which a test validates, and its other keys in words.
"""

from typing import Any

_DOOR, _SENSOR = "binary_sensor.hallway_motion", "sensor.kitchen_temperature"
_IS_ON = {"condition": "state", "entity_id": _DOOR, "state": "on"}
_WAIT = [{"delay": "00:00:05"}]

type Entry = tuple[dict[str, Any], str]

TRIGGERS: dict[str, Entry] = {
    "state": (
        {"entity_id": _DOOR, "to": "on", "for": "00:05:00"},
        "from, not_from, not_to, attribute; 'to: null' ignores attribute changes",
    ),
    "numeric_state": (
        {"entity_id": _SENSOR, "above": 25},
        "below, for, attribute, value_template; fires only on crossing",
    ),
    "time": (
        {"at": "07:30:00"},
        "weekday; 'at' may be a list, an input_datetime or a timestamp sensor",
    ),
    "time_pattern": ({"minutes": "/15"}, "hours, seconds"),
    "sun": ({"event": "sunset", "offset": "-00:15:00"}, "event is sunrise or sunset"),
    "template": (
        {"value_template": f"{{{{ is_state('{_DOOR}', 'on') }}}}"},
        "for; fires when it turns true",
    ),
    "event": ({"event_type": "zha_event", "event_data": {"command": "on"}}, "context"),
    "homeassistant": ({"event": "start"}, "event is start or shutdown"),
    "zone": (
        {"entity_id": "person.alex", "zone": "zone.home", "event": "enter"},
        "event is enter or leave",
    ),
    "webhook": ({"webhook_id": "a-long-random-id", "allowed_methods": ["POST"]}, "local_only"),
}
CONDITIONS: dict[str, Entry] = {
    "state": (
        {"entity_id": _DOOR, "state": "on"},
        "for, attribute, match (all or any); state may be a list",
    ),
    "numeric_state": ({"entity_id": _SENSOR, "below": 18}, "above, attribute, value_template"),
    "time": ({"after": "22:00:00", "before": "06:00:00"}, "weekday"),
    "sun": ({"after": "sunset"}, "before, after_offset, before_offset"),
    "template": (
        {"value_template": "{{ now().month > 9 }}"},
        "a bare template works as a condition too",
    ),
    "trigger": ({"id": "arrival"}, "matches the id of the trigger that fired"),
    "zone": ({"entity_id": "person.alex", "zone": "zone.home"}, ""),
    **{name: ({"conditions": [_IS_ON]}, "") for name in ("and", "or", "not")},
}
ACTIONS: list[dict[str, Any]] = [
    {"action": "light.turn_on", "target": {"area_id": "kitchen"}, "data": {"brightness_pct": 40}},
    *_WAIT,
    {
        "wait_for_trigger": [{"trigger": "state", "entity_id": _DOOR, "to": "off"}],
        "timeout": "00:10:00",
    },
    {"wait_template": "{{ now().hour > 6 }}"},
    {"if": [_IS_ON], "then": _WAIT, "else": _WAIT},
    {"choose": [{"conditions": [_IS_ON], "sequence": _WAIT}], "default": _WAIT},
    {"repeat": {"count": 3, "sequence": _WAIT}},
    {"parallel": _WAIT},
    {"variables": {"level": 40}},
    {"event": "my_event", "event_data": {"level": "{{ level }}"}},
    _IS_ON,
    {"stop": "Why it stops"},
]
