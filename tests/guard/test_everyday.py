"""Ordinary calls never ask, even in a house full of routes to its doors."""

import pytest

from .protected_house import protected_house

EVERYDAY = [
    ("light.turn_on", "light.kitchen_lamp", {"brightness_pct": 30, "color_name": "red"}),
    ("light.turn_off", {"area_id": "hallway"}, None),
    ("light.turn_on", {"area_id": "garage"}, None),
    ("light.turn_on", {"area_id": "office"}, None),
    ("light.turn_off", {"floor_id": "ground_floor"}, None),
    ("light.turn_on", {"label_id": "night_lights"}, None),
    ("light.turn_off", "all", None),
    ("light.toggle", "light.porch_light", None),
    ("light.turn_on", "light.ceilings", None),
    ("light.turn_on", "group.doors", None),
    ("homeassistant.turn_off", "group.lamps", None),
    ("homeassistant.turn_off", {"area_id": "kitchen"}, None),
    ("homeassistant.update_entity", "lock.front_door", None),
    ("switch.turn_on", "switch.coffee_maker", None),
    ("switch.turn_off", "switch.innocent", None),
    ("fan.set_percentage", "fan.bedroom_fan", {"percentage": 50}),
    ("fan.turn_off", "fan.workshop_fan", None),
    ("climate.set_temperature", "climate.bedroom_thermostat", {"temperature": 19}),
    ("climate.set_hvac_mode", "climate.living_room_thermostat", {"hvac_mode": "off"}),
    ("cover.open_cover", "cover.garage_blind", None),
    ("cover.set_cover_position", "cover.bedroom_blind", {"position": 20}),
    ("cover.close_cover", {"area_id": "living_room"}, None),
    ("media_player.turn_on", "media_player.living_room_tv", None),
    ("media_player.volume_set", "media_player.office_speaker", {"volume_level": 0.2}),
    ("lock.lock", "lock.front_door", None),
    ("lock.lock", "all", None),
    ("lock.lock", "lock.shed", None),
    ("alarm_control_panel.alarm_arm_away", "alarm_control_panel.home", {"code": "73914862"}),
    ("valve.close_valve", "valve.water_main", None),
    ("scene.turn_on", "scene.cooking", None),
    ("scene.turn_on", "scene.locked_up", None),
    ("scene.apply", None, {"entities": {"light.kitchen_lamp": "off"}}),
    ("script.good_night", None, None),
    ("script.turn_on", "script.movie_time", None),
    ("script.any_light", None, None),
    ("script.either_way", None, None),
    ("script.switched_off", None, None),
    ("script.turn_off", "script.plain", None),
    ("automation.trigger", "automation.hallway_light_off", None),
    ("automation.turn_off", "automation.hallway_light_off", None),
    ("automation.reload", None, None),
    ("input_boolean.turn_on", "input_boolean.guest_mode", None),
    ("input_boolean.turn_off", "input_boolean.let_in", None),
    ("input_boolean.turn_off", "input_boolean.on_only", None),
    ("input_boolean.turn_on", "input_boolean.asleep", None),
    ("input_select.select_option", "input_select.door", {"option": "ajar"}),
    ("input_number.set_value", "input_number.night_brightness", {"value": 20}),
    ("input_text.set_value", "input_text.fridge_note", {"value": "lock.front_door"}),
    ("counter.increment", "counter.coffees", None),
    ("timer.start", "timer.laundry", None),
    ("button.press", "button.bedroom_thermostat_identify", None),
    ("persistent_notification.create", None, {"message": "Please unlock lock.front_door"}),
]


@pytest.fixture(scope="module")
async def client(tmp_path_factory):
    async with protected_house(tmp_path_factory.mktemp("everyday"), lamp_on_relay=False) as house:
        yield await house.client()


@pytest.mark.parametrize(("service", "target", "data"), EVERYDAY, ids=lambda value: str(value)[:40])
async def test_goes_ahead(client, service, target, data):
    reply = await client.call("ha_call_service", service=service, target=target, data=data)
    # A button and an entity with an assumed state cannot confirm anything.
    silent = service == "button.press" or "(assumed)" in reply.get("result", "")
    assert reply["status"] == ("outcome_unknown" if silent else "applied"), reply
