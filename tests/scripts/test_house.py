"""The simulated house and the harness, on which every other test relies."""

from collections import Counter
from datetime import datetime, timedelta
import logging
from pathlib import Path
import socket

import pytest

from homeassistant.core import async_get_hass
from homeassistant.helpers import area_registry as ar, entity_registry as er
from homeassistant.util import dt as dt_util
from scripts.house import history
from scripts.house.devices import full_name
from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import BootError, HouseProcess
from tests.harness import CommandError, boot
from tests.harness.watchdog import watchdog


@pytest.fixture(scope="module")
async def bare_house(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), steward=False) as house:
        yield house


@pytest.mark.parametrize("entities", [500, 5700, 57_000])
def test_a_grown_house_has_the_size_asked_for_and_no_name_twice(tmp_path, entities):
    plan = write_house(tmp_path, Options(entities=entities, automations=40), port=1)

    pairs = [(device, entity) for device in plan["devices"] for entity in device["entities"]]
    assert len({entity["entity_id"] for _, entity in pairs}) == len(pairs) == entities
    names = Counter(full_name(device["name"], entity) for device, entity in pairs)
    assert names["Kitchen Lamp"] == max(names.values()) == 1


def test_a_seed_always_grows_the_same_house(tmp_path):
    def grow(name, seed):
        plan = write_house(tmp_path / name, Options(entities=600, seed=seed), port=1)
        return plan["devices"], (tmp_path / name / "automations.yaml").read_text("utf-8")

    assert grow("a", 1) == grow("b", 1) != grow("c", 2)


async def test_a_clean_house_has_nothing_broken_or_dangling(tmp_path):
    async with boot(tmp_path, steward=False, faults=False, entities=400, automations=60) as house:
        states = house.hass.states
        assert [state for state in states.async_all() if state.state == "unavailable"] == []
        automations = list(house.hass.data["automation"].entities)
        assert len(automations) == 60
        used = {entity for automation in automations for entity in automation.referenced_entities}
        assert used <= set(states.async_entity_ids())


async def test_the_planted_faults_show(bare_house):
    hass = bare_house.hass
    pantry = hass.data["automation"].get_entity("automation.pantry_light")
    assert pantry.referenced_entities - set(hass.states.async_entity_ids()) == {
        "light.pantry_celing"
    }
    assert hass.states.get("sensor.shed_temperature").state == "unavailable"
    assert hass.states.get("sensor.workshop_smoke_battery").state == "4"
    silence = dt_util.utcnow() - hass.states.get("sensor.freezer_temperature").last_reported
    assert silence.days == 6

    bell = {"entity_id": "input_button.dinner_bell"}
    await hass.services.async_call("input_button", "press", bell, blocking=True)
    await hass.async_block_till_done()
    [trace] = await bare_house.ws("trace/list", domain="automation", item_id="dinner_bell")
    assert "float" in trace["error"]

    dashboard = await bare_house.ws("lovelace/config", url_path="family-home")
    assert dashboard["views"][0]["cards"][-1]["entity"] == "switch.christmas_tree"


@pytest.mark.parametrize(
    ("service", "entity_id", "data", "method", "state"),
    [
        ("turn_on", "light.bedroom_bedside_lamp", {"color_name": "red"}, "turn_on", "on"),
        ("toggle", "light.kitchen_lamp", {}, "turn_off", "off"),
        ("turn_on", "switch.coffee_maker", {}, "turn_on", "on"),
        ("open", "lock.front_door", {}, "open", "open"),
        ("toggle", "cover.garage_door", {}, "open_cover", "open"),
        ("set_cover_position", "cover.bedroom_blind", {"position": 0}, None, "closed"),
        ("alarm_disarm", "alarm_control_panel.home", {}, None, "disarmed"),
        ("turn_on", "siren.hallway_siren", {}, None, "on"),
        ("close_valve", "valve.water_main", {}, None, "closed"),
        ("turn_off", "climate.bedroom_thermostat", {}, "set_hvac_mode", "off"),
        ("set_temperature", "climate.living_room_thermostat", {"temperature": 19}, None, "heat"),
        ("turn_on", "fan.bedroom_fan", {}, None, "on"),
        ("media_play", "media_player.office_speaker", {}, None, "playing"),
        ("turn_off", "camera.driveway", {}, None, "idle"),
        ("install", "update.bedroom_thermostat_firmware", {}, None, "off"),
    ],
)
async def test_devices_obey(bare_house, service, entity_id, data, method, state):  # noqa: PLR0917
    bare_house.calls.clear()
    domain = entity_id.partition(".")[0]
    data = {"entity_id": entity_id, **data}

    await bare_house.ws("call_service", domain=domain, service=service, service_data=data)

    assert bare_house.calls == [(entity_id, method or service)]
    assert bare_house.hass.states.get(entity_id).state == state


async def test_only_the_admin_passes_admin_checks(bare_house):
    assert {user["name"] for user in await bare_house.ws("config/auth/list")} >= {"Alex", "Sam"}
    with pytest.raises(CommandError) as caught:
        await bare_house.ws("config/auth/list", user=bare_house.user)
    assert caught.value.code == "unauthorized"


async def test_a_restart_keeps_what_the_test_changed(bare_house, tmp_path):
    files = {"packages/extra.yaml": "input_boolean:\n  extra:\n"}
    async with boot(tmp_path, steward=False, files=files) as house:
        gate = await house.add("cover", "Gate", device="Motor", area="garden", device_class="gate")
        await house.add("switch", "Gate Relay", device="Motor", area="garage")
        ar.async_get(house.hass).async_delete("workshop")

        await house.restart()

        hass, entities = house.hass, er.async_get(house.hass)
        assert hass.states.get("input_boolean.extra").state == "off"
        assert hass.states.get(gate.entity_id).attributes["device_class"] == "gate"
        added = [entities.async_get(name) for name in ("cover.gate", "switch.gate_relay")]
        assert [er.async_get_effective_area_id(hass, it) for it in added] == ["garden", "garage"]
        assert added[0].device_id == added[1].device_id
        assert ar.async_get(hass).async_get_area("workshop") is None

        house.entity("binary_sensor.hallway_motion").report(is_on=True)
        await hass.async_block_till_done()
        assert house.calls == [("light.hallway_ceiling", "turn_on")]
    assert async_get_hass() is bare_house.hass


async def test_history_holds_the_known_peak(tmp_path):
    async with boot(tmp_path, steward=False, history=True) as house:
        start = (dt_util.utcnow() - timedelta(days=history.DAYS)).isoformat()
        raw = await house.ws(
            "history/history_during_period",
            start_time=start,
            entity_ids=[history.PEAK_ENTITY],
            minimal_response=True,
        )
        hourly = await house.ws(
            "recorder/statistics_during_period",
            start_time=start,
            statistic_ids=[history.PEAK_ENTITY],
            period="hour",
        )

    rows = raw[history.PEAK_ENTITY]
    assert len(rows) == pytest.approx(history.PEAK_READINGS, abs=2)
    peak = max(rows, key=lambda row: float(row["s"]))
    assert float(peak["s"]) == history.PEAK_VALUE
    assert peak["lu"] == datetime.fromisoformat(house.plan["peak_time"]).timestamp()
    assert max(row["max"] for row in hourly[history.PEAK_ENTITY]) == history.PEAK_VALUE


async def test_a_logged_error_fails_a_test_unless_expected(bare_house):
    logger = logging.getLogger("custom_components.mcp_steward.example")
    logger.error("first")
    with pytest.raises(AssertionError, match="first"):
        watchdog.check()

    bare_house.expect_error("second")
    logger.error("second")


async def test_only_the_integration_is_forbidden_to_block(bare_house):
    path = bare_house.config_dir / "secrets.yaml"
    path.read_text()
    watchdog.check()

    names = {"__name__": "custom_components.mcp_steward.example", "path": path}
    source = Path("/custom_components/mcp_steward/example.py")
    exec(compile("path.read_text()", source, "exec"), names)
    with pytest.raises(AssertionError, match="blocking call to read_text"):
        watchdog.check()


@pytest.mark.parametrize("era", ["modern", "handshake"])
async def test_a_client_outlives_a_restart(house, era):
    client = await house.client("read", era=era)
    await house.restart()

    reply = await client.call("ha_get_state", entity_ids=["light.kitchen_lamp"])
    assert reply["states"][0]["area"] == "kitchen"
    assert "code" in await client.fail("ha_get_state")


async def test_a_process_comes_back_from_sigkill(tmp_path):
    write_house(tmp_path, Options(), port=free_port())
    async with HouseProcess(tmp_path, lean=True) as house:
        devices = await house.ws("config/device_registry/list")
        await house.kill()
        await house.start()

        after = await house.ws("config/device_registry/list")
        assert {device["id"] for device in after} == {device["id"] for device in devices}
    assert await house.wait() == 0


async def test_a_process_refuses_a_taken_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        write_house(tmp_path, Options(), port=taken.getsockname()[1])
        with pytest.raises(BootError, match="not free"):
            await HouseProcess(tmp_path).start()
