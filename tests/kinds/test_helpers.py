"""Helpers that are stored, made by a flow, or written in YAML."""

from aiohttp import ClientSession
import pytest

from homeassistant.helpers import entity_registry as er
from scripts.house.folder import Options, free_port, write_house
from scripts.house.process import HouseProcess
from tests.changes.test_crashes import call
from tests.editing import approve, automation, yaml_files

SENSOR, SWITCH, LOCK = "sensor.probe", "switch.relay", "lock.front_door"
UNLOCK = [{"action": "lock.unlock", "target": {"entity_id": LOCK}}]
SAMPLES = {
    "input_boolean": {},
    "input_button": {},
    "input_datetime": {"has_time": True},
    "input_number": {"min": 0, "max": 1},
    "input_select": {"options": ["a", "b"]},
    "input_text": {},
    "counter": {"step": 2},
    "timer": {"duration": "00:05:00"},
    "schedule": {"monday": [{"from": "07:00:00", "to": "08:00:00"}]},
    "derivative": {"source": SENSOR, "time_window": {"minutes": 5}},
    "generic_hygrostat": {
        "device_class": "humidifier",
        "target_sensor": SENSOR,
        "humidifier": SWITCH,
    },
    "generic_thermostat": {
        "ac_mode": False,
        "target_sensor": SENSOR,
        "heater": SWITCH,
        "away_temp": 16,
    },
    "group": {"entities": ["light.porch_light", "light.kitchen_lamp"]},
    "integration": {"source": SENSOR},
    "min_max": {"entity_ids": [SENSOR], "type": "max"},
    "random": {"entity_type": "binary_sensor"},
    "template": {"template_type": "switch", "availability": "{{ true }}"},
    "threshold": {"entity_id": SENSOR, "upper": 20},
    "tod": {"after_time": "07:00:00", "before_time": "09:00:00"},
    "trend": {"entity_id": SENSOR},
    "utility_meter": {"source": SENSOR, "cycle": "daily", "tariffs": ["day", "night"]},
}


@pytest.fixture(scope="module")
async def client(shared_house):
    await shared_house.add("sensor", "Probe", device="Probe", area="kitchen", native_value=3)
    await shared_house.add("switch", "Relay", device="Relay", area="kitchen")
    registry = er.async_get(shared_house.hass)
    for made, wanted in zip(list(registry.entities)[-2:], (SENSOR, SWITCH), strict=True):
        if made != wanted:
            registry.async_update_entity(made, new_entity_id=wanted)
    await shared_house.hass.async_block_till_done()
    return await shared_house.client()


async def make(client, helper_type, **config):
    return await client.call("ha_set", kind="helper", config={"helper_type": helper_type, **config})


@pytest.mark.parametrize("helper_type", SAMPLES)
async def test_each_type_is_made_renamed_deleted_and_brought_back(
    shared_house, client, helper_type
):
    hass = shared_house.hass
    registry = er.async_get(hass)
    made = await make(client, helper_type, name=f"My {helper_type}", **SAMPLES[helper_type])
    it = {"kind": "helper", "id": made["id"]}
    assert made["id"].endswith(f".my_{helper_type}")
    config = (await client.call("ha_get", **it))["config"]
    await client.call("ha_set", **it, config={"name": "Other"})
    assert (config | {"name": "Other"}).items() <= (await client.call("ha_get", **it))[
        "config"
    ].items()
    assert "Other" in hass.states.get(made["id"]).name
    before = registry.async_update_entity(made["id"], area_id="hallway")
    await client.call("ha_delete", **it)
    assert not hass.states.get(made["id"])
    await client.call("ha_undo")
    after = registry.async_get(made["id"])
    assert (after.id, after.config_entry_id, after.area_id) == (
        before.id,
        before.config_entry_id,
        "hallway",
    )
    assert hass.states.get(made["id"])
    assert await client.call("ha_describe", topic=f"helper:{helper_type}")


async def test_a_wrapper_hides_its_switch_until_it_is_undone(shared_house, client):
    registry = er.async_get(shared_house.hass)
    assert (await make(client, "switch_as_x", entity_id=SWITCH, target_domain="fan"))[
        "id"
    ] == "fan.relay"
    assert registry.async_get(SWITCH).hidden
    error = await client.fail(
        "ha_set", kind="helper", id="fan.relay", config={"target_domain": "light"}
    )
    assert "fixed" in error["error"]
    await client.call("ha_undo")
    assert not registry.async_get(SWITCH).hidden


async def test_one_change_makes_helpers_and_their_user(shared_house, client):
    configs = [
        {"type": "input_number", "name": "Level", "min": 0, "max": 9},
        {"type": "threshold", "name": "High", "entity_id": "sensor.rise", "upper": 5},
        {"type": "derivative", "name": "Rise", "source": SENSOR, "time_window": {"minutes": 1}},
    ]
    ids = ["input_number.level", "binary_sensor.high", "sensor.rise"]
    user = automation("User", triggers=[{"trigger": "state", "entity_id": ids}])
    changes = [{"kind": "helper", "config": it} for it in configs]
    await client.call("ha_apply", changes=[*changes, {"kind": "automation", "config": user}])
    assert all(map(shared_house.hass.states.get, ids))
    error = await client.fail("ha_delete", kind="helper", id=ids[2])
    assert "helper binary_sensor.high" in str(error["used_by"])
    await client.call("ha_undo")
    assert not any(map(shared_house.hass.states.get, [*ids, "automation.user"]))


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"name": "X"}, "helper_type"),
        ({"type": "template", "name": "X"}, "needs a template_type"),
        ({"type": "threshold", "name": "X", "entity_id": SENSOR}, "Lower and upper"),
        ({"type": "threshold", "name": "X", "entity_id": SENSOR, "uper": 1}, "'upper'"),
        ({"type": "threshold", "name": "X", "entity_id": "sensor.prob", "upper": 1}, SENSOR),
        (
            {"type": "template", "template_type": "button", "name": "X", "press": [{"a": 1}]},
            "/press",
        ),
        (
            {"type": "template", "template_type": "sensor", "name": "X", "state": "!secret a"},
            "YAML",
        ),
    ],
)
async def test_a_fault_names_its_cause(client, config, cause):
    assert cause in str(await client.fail("ha_set", kind="helper", config=config))


async def test_describing_a_sort(client):
    assert "sensor" in (await client.call("ha_describe", topic="helper:template"))["template_type"]
    fields = (await client.call("ha_describe", topic="helper:template.sensor"))["fields"]
    assert any(it.startswith("state (template, required): ") for it in fields)


@pytest.mark.parametrize(
    "config",
    [
        {"type": "template", "template_type": "switch", "name": "In", "turn_on": UNLOCK},
        {"type": "template", "template_type": "image", "name": "Out", "url": "http://a.invalid"},
    ],
)
async def test_a_helper_is_judged_by_effect(client, config):
    assert (await client.call("ha_set", kind="helper", config=config))[
        "status"
    ] == "pending_approval"


async def test_guards_relays_and_hidden_entities(house):
    client = await house.client()
    guard = {"condition": "state", "entity_id": "input_boolean.guest_mode", "state": "on"}
    config = automation("Let in", "lock.unlock", LOCK, conditions=[guard])
    await approve(house, await client.call("ha_set", kind="automation", config=config))
    it = {"kind": "helper", "id": "input_boolean.guest_mode"}
    assert (await client.call("ha_set", **it, config={"icon": "mdi:star"}))["status"] == "applied"
    assert "lock.unlock" in str(
        (await client.call("ha_set", **it, config={"initial": True}))["needs_approval"]
    )

    relay = (await house.add("switch", "Strike")).entity_id
    door = await make(client, "switch_as_x", entity_id=relay, target_domain="lock")
    assert "relay" in str(
        (await make(client, "switch_as_x", entity_id=relay, target_domain="fan"))["needs_approval"]
    )
    assert (await client.call("ha_delete", kind="helper", id=door["id"]))["needs_approval"]

    blind = await house.client(visibility={"hide": {"entities": [relay, it["id"], door["id"]]}})
    assert (await blind.fail("ha_get", **it))["code"] == "not_found"
    assert "strike" not in str(await blind.call("ha_list", kind="helper")).lower()
    errors = [
        (await blind.fail(tool, **arguments))["error"].replace(name, "")
        for name in (relay, "switch.strika")
        for data in [{"entity_id": name, "target_domain": "fan"}]
        for tool, arguments in (
            ("ha_set", {"kind": "helper", "config": {"type": "switch_as_x", **data}}),
            ("ha_run_flow", {"integration": "switch_as_x", "data": data}),
        )
    ]
    assert errors == ["No entity ''."] * 4


async def test_a_passwords_first_value_is_not_shown(shared_house, client):
    await shared_house.ws("input_text/create", name="Safe", mode="password", initial="tulip")
    it = {"kind": "helper", "id": "input_text.safe"}
    replies = [
        await client.call("ha_get", **it),
        await client.call("ha_list", kind="helper"),
        await client.call("ha_set", **it, config={"max": 50}),
        await client.fail("ha_set", **it, config={"max": 2}),
        await client.fail("ha_set", **it, config={"mode": "text"}, dry_run=True),
        await client.call("ha_delete", **it, dry_run=True),
    ]
    assert "tulip" not in str(replies)
    assert (await shared_house.ws("input_text/list"))[-1]["initial"] == "tulip"


async def test_a_new_name_keeps_every_other_field(house):
    client = await house.client()
    config = {
        "min": 0,
        "max": 9,
        "step": 0.5,
        "unit_of_measurement": "K",
        "initial": 2,
        "icon": "mdi:fan",
    }
    files = yaml_files(house)
    for key, file in (("stored", None), ("written", "configuration.yaml")):
        it = {"kind": "helper", "id": f"input_number.{key}"}
        await client.call("ha_set", **it, create=True, file=file, config={"name": "Old", **config})
        await client.call("ha_set", **it, config={"name": "New"})
        assert config.items() <= (await client.call("ha_get", **it))["config"].items()
    await house.restart()
    for key in ("stored", "written"):
        attributes = house.hass.states.get(f"input_number.{key}").attributes
        # Home Assistant itself drops a stored number's `initial` when it starts.
        wanted = config | {"friendly_name": "New", "initial": 2 if key == "written" else None}
        assert wanted.items() <= attributes.items()
    await client.call("ha_delete", kind="helper", id="input_number.written")
    assert yaml_files(house) == files


async def test_a_change_survives_a_kill_right_after_its_reply(tmp_path):
    write_house(folder := tmp_path / "config", Options(), port=free_port())
    configs = [
        {"type": "timer", "name": "Tea"},
        {"type": "template", "template_type": "sensor", "name": "Seven", "state": "{{ 7 }}"},
    ]
    async with HouseProcess(folder, lean=True) as house, ClientSession() as http:
        await house.add_integration("mcp_steward")
        url = await house.create_client("Editor", "build")
        changes = [{"kind": "helper", "config": it} for it in configs]
        assert (await call(http, url, "ha_apply", changes=changes))["status"] == "applied"
        await house.kill()
        await house.start()
        states = {it["entity_id"]: it["state"] for it in await house.ws("get_states")}
        assert (states["timer.tea"], states["sensor.seven"]) == ("idle", "7")
