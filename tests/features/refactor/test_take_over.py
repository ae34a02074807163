"""ha_refactor with `mode: take_over`."""

from datetime import timedelta
from functools import partial

import pytest

from homeassistant.components.recorder import get_instance, statistics
from homeassistant.components.recorder.tasks import StatisticsTask
from homeassistant.helpers import area_registry as ar, device_registry as dr, entity_registry as er
from homeassistant.util import dt as dt_util, slugify
from tests.editing import approve, automation, yaml_files
from tests.features.history.support import add_statistic, hours_ago, settle, stored
from tests.harness import boot
from tests.policy.test_renames import is_hidden, switching
from tests.small_homes import settings

from .conftest import applied
from .test_refactor import history

WARMTH = {
    "device_class": "temperature",
    "native_unit_of_measurement": "°C",
    "state_class": "measurement",
}
METER = {
    "device_class": "energy",
    "native_unit_of_measurement": "kWh",
    "state_class": "total_increasing",
}


@pytest.fixture(scope="module")
async def shared(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("take_over"), recorder=True) as house:
        house.builder = await house.client()
        yield house


@pytest.fixture
async def home(shared):
    # The recorder says so when it leaves the newcomer's statistics behind.
    shared.expect_error("Cannot rename statistic_id")
    await settings(shared, rules=[], protected={}, visibility={})
    yield shared
    await settle(shared)


def entry(house, entity_id):
    return er.async_get(house.hass).async_get(entity_id)


def state(house, entity_id):
    return house.hass.states.get(entity_id).state


async def plug(house, name, area=None, **sensor):
    """Add a device with a switch and a thermometer, and return both."""
    own = {"device": name, "area": area}
    switch = await house.add("switch", name, **own)
    reading = WARMTH | {"native_value": 20} | sensor
    return switch, await house.add("sensor", f"{name} Temperature", device=name, **reading)


async def take_over(house, old, new, client=None, **more):
    client = client or house.builder
    reply = await client.call("ha_refactor", old=old, new=new, mode="take_over", **more)
    await house.hass.async_block_till_done()
    return reply


async def by_device(house, name, switch):
    """Write an automation with a device's trigger, condition and action."""
    own = entry(house, switch.entity_id)
    step = {"device_id": own.device_id, "entity_id": own.id, "domain": "switch"}
    config = {
        "alias": name,
        "triggers": [{"trigger": "device", "type": "turned_on", **step}],
        "conditions": [{"condition": "device", "type": "is_on", **step}],
        "actions": [{"type": "turn_off", **step, "entity_id": own.entity_id}],
    }
    await house.builder.call("ha_set", kind="automation", config=config)


async def is_turned_off_again(house, switch):
    switch.report(is_on=True)
    await house.hass.async_block_till_done()
    return state(house, switch.entity_id) == "off"


async def test_an_entity_carries_on_the_id_settings_history_and_helpers(home):
    client, old_id, new_id = home.builder, "sensor.attic", "sensor.fresh"
    old = await home.add("sensor", "Attic", area="office", native_value=17, **WARMTH)
    new = await home.add("sensor", "Fresh", native_value=21, **WARMTH)
    await client.call("ha_set", kind="entity", id=new_id, config={"unit": "°F"})
    config = {"labels": ["energy"], "icon": "mdi:roofing", "aliases": ["Loft"]}
    await client.call("ha_set", kind="entity", id=old_id, config=config)
    await client.call("ha_set", kind="area", id="office", config={"temperature_entity_id": old_id})
    helper = {"helper_type": "threshold", "name": "Attic warm", "entity_id": old_id, "upper": 25}
    await client.call("ha_set", kind="helper", config=helper)
    early = automation(
        "Early", triggers=[{"trigger": "numeric_state", "entity_id": new_id, "above": 40}]
    )
    await client.call("ha_set", kind="automation", config=early)
    await add_statistic(home, old_id, hours_ago(5), [15, 16])
    old.report(available=False)
    past, files, was = await history(home, old_id), yaml_files(home), entry(home, new_id)
    dead = entry(home, old_id)

    preview = await take_over(home, old_id, new_id, dry_run=True)
    assert {"stays_behind", "cannot_be_undone"} <= preview.keys()
    assert (await take_over(home, old_id, new_id))["status"] == "applied"
    heir = entry(home, old_id)
    assert (heir.id, heir.area_id, heir.labels, heir.icon) == (
        was.id,
        "office",
        {"energy"},
        "mdi:roofing",
    )
    assert (home.hass.states.get(old_id).name, float(state(home, old_id))) == ("Attic", 21)
    assert entry(home, f"{old_id}_replaced").disabled
    assert new_id.encode() not in yaml_files(home)["automations.yaml"]
    assert ar.async_get(home.hass).async_get_area("office").temperature_entity_id == old_id
    new.report(native_value=30)
    await settle(home)
    assert state(home, "binary_sensor.attic_warm") == "on"
    assert home.hass.states.get("automation.early").attributes["last_triggered"] is None
    later = await history(home, old_id)
    assert later[: len(past)] == past
    assert len(later) > len(past)
    assert await stored(home, old_id, "mean") == [15, 16]

    await applied(home, await client.call("ha_undo"))
    await settle(home)
    assert [entry(home, it).id for it in (old_id, new_id)] == [dead.id, was.id]
    assert not entry(home, old_id).disabled
    assert (entry(home, new_id).options, entry(home, new_id).labels) == (was.options, set())
    assert yaml_files(home) == files
    got = await client.call("ha_get", kind="helper", id="binary_sensor.attic_warm")
    assert got["config"]["entity_id"] == old_id
    assert ar.async_get(home.hass).async_get_area("office").temperature_entity_id == old_id
    # The newcomer has no statistics of its own yet, so a bare rename would take these along.
    assert await stored(home, old_id, "mean") == [15, 16]
    assert (await history(home, old_id))[: len(past)] == past


@pytest.mark.parametrize("is_gone", [False, True])
async def test_a_whole_device_with_its_steps(home, is_gone):
    name, devices = f"Heater {is_gone}", dr.async_get(home.hass)
    switch, sensor = await plug(home, name, "bathroom")
    new_switch, new_sensor = await plug(home, f"Plug {is_gone}", native_value=23)
    ids, own = [switch.entity_id, sensor.entity_id], [new_switch.entity_id, new_sensor.entity_id]
    old, new = (entry(home, it.entity_id).device_id for it in (switch, new_switch))
    devices.async_update_device(old, name_by_user=f"My {name}", labels={"energy"})
    await by_device(home, name, switch)
    past, files = await history(home, ids[1]), yaml_files(home)
    if is_gone:
        devices.async_remove_device(old)
        await home.hass.async_block_till_done()

    reply = await take_over(home, f"My {name}", f"Plug {is_gone}")
    assert (reply["status"], reply["entities"]) == ("applied", dict(zip(ids, own, strict=True)))
    assert reply["rewritten"] == {"automation": [slugify(name)]}
    assert [new_switch.entity_id, new_sensor.entity_id] == ids
    heir = devices.async_get(new)
    assert (heir.name_by_user, heir.area_id, heir.labels) == (f"My {name}", "bathroom", {"energy"})
    assert old.encode() not in yaml_files(home)["automations.yaml"]
    assert await is_turned_off_again(home, new_switch)
    assert (await history(home, ids[1]))[: len(past)] == past

    await applied(home, await home.builder.call("ha_undo"))
    assert [new_switch.entity_id, new_sensor.entity_id] == own
    assert (yaml_files(home), devices.async_get(new).name_by_user) == (files, None)


async def test_what_has_no_counterpart_stays_and_is_named(home):
    switch, _ = await plug(home, "Pump")
    await home.add("sensor", "Probe Temperature", device="Probe", native_value=5, **WARMTH)
    await by_device(home, "Pump guard", switch)
    files = yaml_files(home)
    reply = await take_over(home, "Pump", "Probe")
    assert reply["without_counterpart"] == ["switch.pump"]
    assert {it["why"] for it in reply["not_rewritten"]} == {
        "its entity has no counterpart on the new device"
    }
    assert yaml_files(home) == files
    assert await is_turned_off_again(home, switch)


async def test_one_entity_of_a_device_takes_its_steps_along(home):
    switch, _ = await plug(home, "Fan plug", "office")
    new, _ = await plug(home, "Strip")
    await by_device(home, "Fan guard", switch)
    old_device = entry(home, switch.entity_id).device_id
    await take_over(home, switch.entity_id, new.entity_id)
    assert old_device.encode() not in yaml_files(home)["automations.yaml"]
    assert entry(home, "switch.fan_plug").area_id == "office"
    assert await is_turned_off_again(home, new)


@pytest.mark.parametrize(
    ("name", "domain", "attrs", "cause"),
    [
        (
            "Watts",
            "sensor",
            {"native_value": 1, "native_unit_of_measurement": "W"},
            "cannot be converted",
        ),
        ("Bare", "sensor", {"native_value": 1}, "no unit"),
        (
            "Gauge",
            "sensor",
            METER | {"device_class": None, "state_class": "measurement"},
            "is a meter",
        ),
        ("Contact", "binary_sensor", {}, "keeps its domain"),
    ],
)
async def test_what_cannot_carry_on_is_refused(home, name, domain, attrs, cause):
    await add_statistic(home, "sensor.long_gone", hours_ago(5), [1, 2], meter=True)
    new = await home.add(domain, name, **attrs)
    error = await home.builder.fail(
        "ha_refactor", old="sensor.long_gone", new=new.entity_id, mode="take_over"
    )
    assert cause in error["error"]


async def test_the_jump_in_a_meter_is_the_one_that_the_recorder_makes(home):
    recorder = get_instance(home.hass)

    async def total_after(start):
        await settle(home)
        recorder.queue_task(StatisticsTask(start, False))
        await settle(home)
        read = partial(statistics.get_last_short_term_statistics, home.hass, 1, "sensor.old_meter")
        return (await recorder.async_add_executor_job(read, False, {"sum"}))["sensor.old_meter"][0][
            "sum"
        ]

    now = dt_util.utcnow()
    start = now.replace(minute=now.minute // 5 * 5, second=0, microsecond=0) + timedelta(hours=1)
    await home.add("sensor", "Old meter", native_value=500, **METER)
    await home.add(
        "sensor", "New meter", native_value=12_000, **METER | {"native_unit_of_measurement": "Wh"}
    )
    before = await total_after(start)
    reply = await take_over(home, "sensor.old_meter", "sensor.new_meter")
    assert "will jump by +12.000 kWh" in reply["warnings"][0]
    assert await total_after(start + timedelta(minutes=5)) - before == 12


@pytest.mark.parametrize("is_gone", [False, True])
async def test_limits_pass_to_the_newcomer_and_go_back_with_an_undo(home, is_gone):
    word = f"limit_{is_gone}".lower()
    sorts = ("protected", "hidden", "unseen", "denied", "wild")
    olds = [(await home.add("switch", f"{word} {it}")).entity_id for it in sorts]
    news = [(await home.add("switch", f"new {word} {n}")).entity_id for n in range(len(sorts))]
    await settings(
        home,
        protected={"entities": [olds[0]]},
        rules=[{"decision": "deny", "services": ["switch.turn_on"], "entities": [olds[3]]}],
    )
    hide = {"entities": [olds[1], olds[2], f"switch.{word}_w*"]}
    client = await home.client(visibility={"hide": hide})
    for it in olds if is_gone else ():
        er.async_get(home.hass).async_remove(it)
    await home.hass.async_block_till_done()
    before = await home.ws("mcp_steward/settings/get")

    assert (await client.fail("ha_refactor", old=olds[1], new=news[1], mode="take_over"))[
        "code"
    ] == "not_found"
    reply = await take_over(home, None, None, renames=dict(zip(olds, news, strict=True)))
    assert (await approve(home, reply))["status"] == "applied"
    for ids in [olds] if is_gone else [olds, [f"{it}_replaced" for it in olds]]:
        assert [await is_hidden(client, ids[n]) for n in (1, 2, 4)] == [True] * 3
    assert [await switching(client, olds[n]) for n in (0, 3)] == ["ask", "deny"]

    await applied(home, await home.builder.call("ha_undo", change_id=reply["change_id"]))
    assert await home.ws("mcp_steward/settings/get") == before
    assert not any([await is_hidden(client, it) for it in news])
    assert is_gone or all([await is_hidden(client, olds[n]) for n in (1, 2, 4)])


async def test_nothing_comes_into_view(home):
    """The first newcomer leaves a hidden area. The second is allowed, and the old history is not."""
    ids = [
        (await home.add("switch", name, area=area)).entity_id
        for name, area in (
            ("Open a", "office"),
            ("Shut a", "bedroom"),
            ("Shut b", None),
            ("Open b", None),
        )
    ]
    by_area = await home.client(visibility={"hide": {"areas": ["bedroom"]}})
    by_list = await home.client(visibility={"allow": {"entities": [ids[3], "switch.coffee_maker"]}})
    await approve(home, await take_over(home, None, None, renames={ids[0]: ids[1], ids[2]: ids[3]}))
    assert entry(home, ids[0]).area_id == "office"
    for client, entity_id in ((by_area, ids[0]), (by_list, ids[2])):
        assert (await client.fail("ha_get_state", entity_id=entity_id))["code"] == "not_found"


async def test_it_waits_if_the_id_can_open_the_house(home):
    for name in ("Keypad", "Fake"):
        await home.add("binary_sensor", name)
    config = automation("Let in", "lock.unlock", "lock.front_door")
    config["triggers"] = [
        {"trigger": "state", "entity_id": "binary_sensor.keypad", "from": "off", "to": "on"}
    ]
    await applied(home, await home.builder.call("ha_set", kind="automation", config=config))
    for _ in ("there", "gone"):
        preview = await take_over(home, "binary_sensor.keypad", "binary_sensor.fake", dry_run=True)
        assert "lock.front_door" in str(preview["needs_approval"])
        er.async_get(home.hass).async_remove("binary_sensor.keypad")
        await home.hass.async_block_till_done()
