"""Calls in real homes that must neither ask nor fail, nor claim what did not happen."""

from unittest.mock import AsyncMock

import pytest

from custom_components.mcp_steward.changes.calls import run
from tests.small_homes import do, home, text


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(run, "SETTLE_SECONDS", 0.05)


async def test_template_over_a_label_does_not_make_every_call_ask(tmp_path):
    package = """
template:
  - binary_sensor:
      - name: Any Leak
        state: "{{ label_entities('leak') | select('is_state', 'on') | list | count > 0 }}"
automation:
  - id: a
    triggers: [{trigger: state, entity_id: binary_sensor.any_leak, to: "on"}]
    actions: [{action: siren.turn_on, target: {entity_id: siren.hallway_siren}}]
"""
    async with home(tmp_path, package) as (_, client):
        assert (await do(client, "light.turn_on", "light.kitchen_lamp"))["status"] == "applied"


async def test_auto_off_of_the_triggering_entity(tmp_path):
    package = """
automation:
  - id: a
    triggers: [{trigger: state, entity_id: [light.kitchen_lamp, switch.coffee_maker], to: "on", for: "01:00:00"}]
    actions: [{action: homeassistant.turn_off, target: {entity_id: "{{ trigger.entity_id }}"}}]
"""
    async with home(tmp_path, package) as (_, client):
        assert (await do(client, "light.turn_on", "light.kitchen_lamp"))["status"] == "applied"


async def test_floodlight_camera_with_a_siren(tmp_path):
    async with home(tmp_path) as (house, client):
        await house.add("siren", "Siren", device="Drive Camera")
        await house.add("light", "Floodlight", device="Drive Camera")
        assert (await do(client, "light.turn_off", "all"))["status"] == "applied"


async def test_warm_white_in_a_room_of_mixed_bulbs(tmp_path):
    async with home(tmp_path) as (house, client):
        house.entity("light.kitchen_lamp").report(min_color_temp_kelvin=3000)
        reply = await do(
            client, "light.turn_on", {"area_id": "kitchen"}, {"color_temp_kelvin": 2700}
        )
        assert "code" not in reply


async def test_file_named_like_an_entity(tmp_path):
    async with home(tmp_path) as (_, client):
        data = {"media_content_id": "timer.mp3", "media_content_type": "music"}
        reply = await do(client, "media_player.play_media", "media_player.office_speaker", data)
        assert "code" not in reply


@pytest.mark.parametrize(
    ("service", "entity_id", "method", "data"),
    [
        ("media_player.turn_off", "media_player.office_speaker", "async_turn_off", None),
        ("cover.toggle", "cover.bedroom_blind", "async_toggle", None),
        ("light.turn_on", "light.kitchen_lamp", "async_turn_on", {"brightness_step_pct": 20}),
    ],
)
async def test_device_that_ignores_the_command(tmp_path, service, entity_id, method, data):
    async with home(tmp_path) as (house, client):
        if entity_id.startswith("light."):
            house.entity(entity_id).report(is_on=False)
        setattr(house.entity(entity_id), method, AsyncMock())
        assert (await do(client, service, entity_id, data))["status"] == "outcome_unknown"


async def test_cover_that_does_not_stop(tmp_path):
    async with home(tmp_path) as (house, client):
        house.entity("cover.bedroom_blind").report(is_closing=True)
        assert (await do(client, "cover.stop_cover", "cover.bedroom_blind"))[
            "status"
        ] == "outcome_unknown"


async def test_domain_beside_a_generic_service(tmp_path):
    async with home(tmp_path) as (house, client):
        await text(
            client,
            "ha_call_service",
            service="homeassistant.turn_off",
            domain="light",
            area="kitchen",
        )
        lights = ("light.kitchen_ceiling", "light.kitchen_lamp", "light.pantry_ceiling")
        assert sorted(house.calls) == [(it, "turn_off") for it in lights]


async def test_all_switches_leaves_ours_alone(tmp_path):
    async with home(tmp_path) as (house, client):
        assert (await do(client, "switch.turn_on", "all"))["result"] == "2 on"
        assert (await do(client, "switch.turn_on", "switch.mcp_steward_read_only"))[
            "code"
        ] == "denied"
        assert house.hass.states.get("switch.mcp_steward_read_only").state == "off"
