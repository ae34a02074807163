"""A command is `applied` only if the device then reports what it asked for."""

from itertools import count
from unittest.mock import AsyncMock, patch

import pytest

from custom_components.mcp_steward.changes.calls import run
from custom_components.mcp_steward.changes.calls.commands import COMMANDS, is_done_by_home_assistant
from custom_components.mcp_steward.changes.calls.expectation import Expectation
from homeassistant.const import Platform
from homeassistant.core import State, SupportsResponse
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.setup import async_setup_component
from tests.harness import boot
from tests.small_homes import do

from .devices import CASES, device

HELPERS = """
counter: {laps: {initial: 2, step: 2, maximum: 6}}
input_number: {level: {min: 0, max: 1, step: 0.1, initial: 0.2}}
input_select: {course: {options: [a, b, c]}}
input_text: {word: {pattern: "[a-z]*$", initial: old}}
input_button: {bell: {name: Bell}}
input_datetime: {both: {has_date: true, has_time: true}, clock: {has_time: true}}
switch: [{platform: group, name: Both, entities: [switch.left, switch.right]}]
timer: {egg: {duration: 600}}
"""
# These need a video stream or a map of rooms. Their rows share the rules of tested ones.
NOT_DRIVEN = {"camera.record", "camera.play_stream", "vacuum.clean_area"}
# Home Assistant itself keeps what these set, so no device can ignore them.
KEPT_BY_HOME_ASSISTANT = {"update.skip", "update.clear_skipped"}
_numbers = count()


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    folder = tmp_path_factory.mktemp("house")
    async with boot(folder, files={"packages/helpers.yaml": HELPERS}) as house:
        # Speech depends on FFmpeg, which nothing here runs.
        with patch("haffmpeg.tools.FFVersion.get_version", return_value="7"):
            for domain in Platform:
                assert await async_setup_component(house.hass, domain, {}), domain
        house.hass.config.allowlist_external_dirs.add(str(folder))
        await house.add("media_player", "Other")
        rules = [{"decision": "allow", "services": ["*"]}]
        await house.ws("mcp_steward/settings/update", settings={"rules": rules})
        house.owner = await house.client("build", cameras=True)
        with patch.object(run, "SETTLE_SECONDS", 0.01):
            yield house


async def command(house, case, *, obeys):
    entity = device(house.hass, case, f"{case.domain}.device_{next(_numbers)}", obeys=obeys)
    await house.hass.data[DATA_INSTANCES][case.domain].async_add_entities([entity])
    data = dict(case.data)
    if "filename" in data:
        data["filename"] = str(house.config_dir.parent / data["filename"])
    reply = await do(house.owner, case.service, entity.entity_id, data)
    assert entity.commanded, reply
    await entity.async_remove()
    return reply


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.service)
async def test_only_a_device_that_obeys_gets_applied(house, case):
    obeyed = await command(house, case, obeys=True)
    ignored = await command(house, case, obeys=False)
    assert (ignored["status"], len(ignored["unconfirmed"])) == ("outcome_unknown", 1)
    if case.after is None:
        assert obeyed["status"] == "outcome_unknown"
        assert "do not repeat" in obeyed["next"]
    else:
        assert obeyed["status"] == "applied", obeyed


async def test_no_service_of_an_entity_domain_is_left_out(house):
    services = house.hass.services.async_services()
    commands = {
        f"{domain}.{name}"
        for domain in Platform
        for name, service in services.get(domain, {}).items()
        if service.supports_response is not SupportsResponse.ONLY
    }
    on_devices = {it for it in commands if it in COMMANDS or not is_done_by_home_assistant(it)}
    # The first answers with what it did; the second names no device.
    on_devices -= {"conversation.process", "assist_satellite.ask_question"}
    assert on_devices <= COMMANDS.keys()
    assert on_devices == {it.service for it in CASES} | NOT_DRIVEN | KEPT_BY_HOME_ASSISTANT


async def test_the_values_of_the_table_meet_it(house):
    """A stand-in for a device can take them as its state."""
    before = State("light.a", "off", {"supported_color_modes": ["hs"]})
    expectation = Expectation.of(
        "light.toggle", {"brightness_pct": 40, "color_name": "red"}, before
    )
    values = {it.name: it.value for it in expectation.readings}
    assert values == {"state": "on", "brightness": 102, "hs_color": (0, 100)}
    assert expectation.met_by(State("light.a", values.pop("state"), values))


async def test_helpers_are_read_back(house):
    update = "update.bedroom_thermostat_firmware"
    for service, entity_id, data, state in [
        ("counter.increment", "counter.laps", {}, "4"),
        ("counter.set_value", "counter.laps", {"value": 6}, "6"),
        ("counter.increment", "counter.laps", {}, "6"),
        ("counter.decrement", "counter.laps", {}, "4"),
        ("counter.reset", "counter.laps", {}, "2"),
        ("input_number.decrement", "input_number.level", {}, "0.1"),
        ("input_select.select_previous", "input_select.course", {"cycle": False}, "a"),
        ("input_select.set_options", "input_select.course", {"options": ["x", "y"]}, "x"),
        ("input_datetime.set_datetime", "input_datetime.clock", {"time": "7:30"}, "07:30:00"),
        (
            "input_datetime.set_datetime",
            "input_datetime.both",
            {"date": "2031-05-06"},
            "2031-05-06 00:00:00",
        ),
        ("input_button.press", "input_button.bell", {}, None),
        ("timer.start", "timer.egg", {}, "active"),
        ("timer.change", "timer.egg", {"duration": -60}, "active"),
        ("timer.pause", "timer.egg", {}, "paused"),
        ("timer.finish", "timer.egg", {}, "idle"),
        ("update.skip", update, {}, "off"),
        ("update.clear_skipped", update, {}, "on"),
    ]:
        reply = await do(house.owner, service, entity_id, data)
        assert reply.get("status") == "applied", (service, reply)
        assert state in (None, house.hass.states.get(entity_id).state)


async def test_a_feature_that_a_lamp_lacks_is_refused_or_named(house):
    plain = await house.add("light", "Plain", area="garden", supported_color_modes=["onoff"])
    await house.add("light", "Party", area="garden", supported_color_modes=["hs"])
    for data, says in [
        ({"color_name": "red"}, "has no colours"),
        ({"brightness_pct": 30}, "has no brightness"),
        ({"color_temp_kelvin": 3000}, "has no colour temperature"),
        ({"effect": "rainbow"}, "has no effects"),
    ]:
        assert says in (await do(house.owner, "light.turn_on", plain.entity_id, data))["error"]
    refused = await do(house.owner, "light.turn_on", "light.party", {"color_name": "blurple"})
    assert "no colour named 'blurple'" in refused["error"]
    assert not plain.is_on

    reply = await do(house.owner, "light.turn_on", {"area": "garden"}, {"color_name": "red"})
    assert reply["status"] == "applied"
    assert plain.entity_id in reply["entities"]["on, has no colours"]


async def test_a_scene_is_read_back_from_its_members_settings(house):
    lamp = await house.add("light", "Reading", is_on=True, brightness=200)
    entities = {lamp.entity_id: {"state": "on", "brightness": 20}, "input_number.level": "0.50"}
    created = await do(house.owner, "scene.create", data={"scene_id": "dim", "entities": entities})
    assert created["status"] == "applied"
    assert (await do(house.owner, "scene.turn_on", "scene.dim"))["status"] == "applied"

    lamp.report(brightness=200)
    lamp.async_turn_on = AsyncMock()
    for reply in (
        await do(house.owner, "scene.turn_on", "scene.dim"),
        await do(house.owner, "scene.apply", data={"entities": entities}),
    ):
        assert (reply["status"], reply["unconfirmed"]) == ("outcome_unknown", [lamp.entity_id])


async def test_a_group_is_read_back_from_its_members(house):
    await house.add("switch", "Left", is_on=False)
    right = await house.add("switch", "Right", is_on=False)
    with patch.object(right, "async_turn_on", AsyncMock()):
        reply = await do(house.owner, "switch.turn_on", "switch.both")
    assert (reply["status"], reply["unconfirmed"][-1]) == ("outcome_unknown", "switch.right")
    assert (await do(house.owner, "switch.turn_on", "switch.both"))["status"] == "applied"


async def test_an_unavailable_device_among_several_is_unconfirmed(house):
    dead = await house.add("switch", "Dead", available=False)
    reply = await do(house.owner, "switch.turn_on", [dead.entity_id, "switch.coffee_maker"])
    assert (reply["status"], reply["unconfirmed"]) == ("outcome_unknown", [dead.entity_id])


@pytest.mark.parametrize(
    ("service", "response", "outcome"),
    [
        ("notify.phone", None, "outcome_unknown"),
        ("mqtt.publish", None, "outcome_unknown"),
        ("rest_command.ping", {"status": 200}, "applied"),
        ("rest_command.ping", {"status": 503}, "failed"),
        ("shell_command.tidy", {"returncode": 1}, "failed"),
        ("logbook.log", None, "applied"),
    ],
)
async def test_a_service_without_entities_needs_an_answer(house, service, response, outcome):
    responds = SupportsResponse.OPTIONAL if response else SupportsResponse.NONE
    house.hass.services.async_register(
        *service.split("."), AsyncMock(return_value=response), supports_response=responds
    )
    reply = await do(house.owner, service)
    assert reply.get("status", reply.get("code")) == outcome
