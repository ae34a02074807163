"""Sentences said in the family home's kitchen, each with the calls that either API needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from homeassistant.core import HomeAssistant
from scripts.house.voice import Voice

type ToolCall = tuple[str, dict[str, Any]]
type Check = Callable[[HomeAssistant, Voice, str], bool]


@dataclass(frozen=True)
class Sentence:
    """What is said, what a model does about it, and how to tell that it worked."""

    text: str
    ours: ToolCall
    assist: ToolCall
    check: Check
    in_prompt: str | None = None
    """The answer to a question, which needs no call if the prompt holds it."""
    assist_then: ToolCall | None = None
    """A second call, which needs the first one's reply."""


def _do(service: str, target: Any = None, **data: Any) -> ToolCall:
    target = {"entity_id": [target]} if isinstance(target, str) else target
    given = {"target": target, "data": data}
    return "ha_call_service", {"service": service} | {key: it for key, it in given.items() if it}


def _read(name: str, **span: str) -> ToolCall:
    return "ha_get_state", {"entity_ids": [name], **span}


def _live(name: str) -> ToolCall:
    return "homeassistant__GetLiveContext", {"name": name}


def _is(entity_id: str, value: Any, attribute: str | None = None) -> Check:
    def check(hass: HomeAssistant, _voice: Voice, _reply: str) -> bool:
        state = hass.states.get(entity_id)
        return (state.attributes[attribute] if attribute else state.state) == value

    return check


def _tells(text: str) -> Check:
    return lambda _hass, _voice, reply: text in reply


SENTENCES = (
    Sentence(
        "Turn off the lights",
        _do("light.turn_off", {"area_id": ["Kitchen"]}),
        ("intent__HassTurnOff", {"area": "Kitchen", "domain": ["light"]}),
        _is("light.kitchen_ceiling", "off"),
    ),
    Sentence(
        "Dim the kitchen lamp to 40%",
        _do("light.turn_on", "kitchen lamp", brightness_pct=40),
        ("light__HassLightSet", {"name": "Kitchen Lamp", "brightness": 40}),
        _is("light.kitchen_lamp", 102, "brightness"),
    ),
    Sentence(
        "Make the cosy light blue",
        _do("light.turn_on", "cosy light", color_name="blue"),
        ("light__HassLightSet", {"name": "Cosy Light", "color": "blue"}),
        _is("light.living_room_floor_lamp", (0, 0, 255), "rgb_color"),
    ),
    Sentence(
        "Switch off the lamp in the study",
        _do("light.turn_off", "the lamp in the study"),
        ("intent__HassTurnOff", {"name": "Office Desk Lamp"}),
        _is("light.office_desk_lamp", "off"),
    ),
    Sentence(
        "Lights on upstairs",
        _do("light.turn_on", {"floor_id": ["upstairs"]}),
        ("intent__HassTurnOn", {"floor": "upstairs", "domain": ["light"]}),
        _is("light.bathroom_mirror", "on"),
    ),
    Sentence(
        "Close the bedroom blinds",
        _do("cover.close_cover", "bedroom blinds"),
        ("intent__HassTurnOff", {"name": "Bedroom Blind"}),
        _is("cover.bedroom_blind", "closed"),
    ),
    Sentence(
        "Set the bedroom to 19 degrees",
        _do("climate.set_temperature", {"area_id": ["bedroom"]}, temperature=19),
        ("climate__HassClimateSetTemperature", {"area": "Bedroom", "temperature": 19}),
        _is("climate.bedroom_thermostat", 19, "temperature"),
    ),
    Sentence(
        "Start the coffee maker",
        _do("switch.turn_on", "coffee maker"),
        ("intent__HassTurnOn", {"name": "Coffee Maker"}),
        _is("switch.coffee_maker", "on"),
    ),
    Sentence(
        "Start the vacuum",
        _do("vacuum.start"),
        ("vacuum__HassVacuumStart", {"name": "Dusty"}),
        _is("vacuum.dusty", "cleaning"),
    ),
    Sentence(
        "Turn the office speaker up to 60%",
        _do("media_player.volume_set", "office speaker", volume_level=0.6),
        ("media_player__HassSetVolume", {"name": "Office Speaker", "volume_level": 60}),
        _is("media_player.office_speaker", 0.6, "volume_level"),
    ),
    Sentence(
        "Play some jazz",
        _do("media_player.play_media", "jukebox", search_query="jazz"),
        ("media_player__search_media", {"player_name": "Jukebox", "search_query": "jazz"}),
        _is("media_player.jukebox", "Evening Jazz", "media_title"),
        assist_then=(
            "media_player__play_media",
            {
                "player_name": "Jukebox",
                "media_content_id": "library://1",
                "media_content_type": "album",
            },
        ),
    ),
    Sentence(
        "Put bread on the shopping list",
        _do("todo.add_item", "shopping list", item="bread"),
        ("todo__HassListAddItem", {"name": "Shopping", "item": "bread"}),
        _is("todo.shopping", "3"),
    ),
    Sentence(
        "I have bought the milk",
        _do("todo.update_item", "shopping list", item="milk", status="completed"),
        ("todo__HassListCompleteItem", {"name": "Shopping", "item": "milk"}),
        _is("todo.shopping", "2"),
    ),
    Sentence(
        "Set a pasta timer for nine minutes",
        ("ha_timer", {"action": "start", "name": "pasta", "minutes": 9}),
        ("intent__HassStartTimer", {"name": "pasta", "minutes": 9}),
        lambda _hass, voice, _reply: voice.timer_events[-1][1].seconds == 540,
    ),
    Sentence(
        "Tell everyone that dinner is ready",
        ("ha_announce", {"message": "Dinner is ready"}),
        ("assist_satellite__broadcast", {"message": "Dinner is ready"}),
        lambda _hass, voice, _reply: len(voice.announced) == 2,
    ),
    Sentence(
        "What is on tomorrow?",
        _read("family calendar", start="tomorrow"),
        ("calendar__get_events", {"calendar": "Family", "range": "week"}),
        _tells("Dentist"),
    ),
    Sentence(
        "How long is left on the pasta?",
        ("ha_timer", {"action": "status"}),
        ("intent__HassTimerStatus", {"name": "pasta"}),
        _tells("pasta"),
        '"name":"pasta"',
    ),
    Sentence(
        "What do I need to buy?",
        _read("shopping list"),
        ("todo__get_items", {"todo_list": "Shopping"}),
        _tells("Apples"),
        '"Apples"',
    ),
    Sentence(
        "Is the front door locked?",
        _read("front door"),
        _live("Front Door"),
        _tells("locked"),
        "lock.front_door locked",
    ),
    Sentence(
        "How warm is it in the bathroom?",
        _read("bathroom temperature"),
        _live("Bathroom Temperature"),
        _tells("22.1"),
        "sensor.bathroom_temperature 22.1",
    ),
)
