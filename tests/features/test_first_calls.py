"""Calls that a model makes when it knows only the tool list: each works, or leads to one that does."""

import pytest

from tests.harness import boot

WINDOW = "binary_sensor.bedroom_window"
NOTIFY = [{"action": "persistent_notification.create", "data": {"message": "Open"}}]


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), history=True) as house:
        house.owner = await house.client()
        for integration, data in (
            ("local_todo", {"todo_list_name": "Weekly groceries"}),
            ("local_calendar", {"calendar_name": "Family"}),
        ):
            await house.owner.call("ha_run_flow", integration=integration, data=data)
        yield house


async def found(house, **filters):
    reply = await house.owner.call("ha_search", **filters)
    return {it["entity_id"] for it in reply["results"]}


@pytest.mark.parametrize(
    ("states", "levels"),
    [
        (["<20"], {5}),
        (["below 20%"], {5}),
        (["<=20"], {5, 20}),
        ([">5", "<90"], {20}),
        (["<10", ">80"], {5, 90}),
        (["<10", "unknown"], {5, "unknown"}),
    ],
)
async def test_a_search_compares_numbers(house, states, levels):
    for level in (5, 20, 90, "unknown"):
        house.hass.states.async_set(f"sensor.soil_{level}", level, {"device_class": "ph"})
    await house.hass.async_block_till_done()
    expected = {f"sensor.soil_{it}" for it in levels}
    assert await found(house, device_class="ph", state=states) == expected


async def test_a_window_that_is_on_is_open(house):
    for name in ("window", "motion"):
        house.hass.states.async_set(f"binary_sensor.attic_{name}", "on", {"device_class": name})
    await house.hass.async_block_till_done()
    assert await found(house, query="attic", state="open") == {"binary_sensor.attic_window"}
    assert "binary_sensor.attic_window" not in await found(house, query="attic", state="closed")


async def test_an_undo_after_a_command_does_not_guess(house):
    edit = await house.owner.call("ha_set", kind="label", config={"name": "Kept"})
    await house.owner.call("ha_call_service", service="light.toggle", target="light.kitchen_lamp")
    error = await house.owner.fail("ha_undo")
    assert edit["change_id"] in error["next"]
    await house.owner.call("ha_get", kind="label", id="kept")
    await house.owner.call("ha_undo", change_id=edit["change_id"])
    await house.owner.fail("ha_get", kind="label", id="kept")


async def test_a_state_that_never_comes_is_named(house):
    def config(state):
        trigger = {"trigger": "state", "entity_id": WINDOW, "to": state}
        return {"alias": f"Window {state}", "triggers": [trigger], "actions": NOTIFY}

    error = await house.owner.fail("ha_backtest", config=config("open"))
    assert "on, off" in error["error"]
    saved = await house.owner.call("ha_set", kind="automation", config=config("open"))
    assert "never 'open'" in saved["warnings"][0]
    assert "warnings" not in await house.owner.call(
        "ha_set", kind="automation", config=config("on")
    )


async def test_a_name_in_a_config_leads_to_its_id(house):
    trigger = {"trigger": "state", "entity_id": "Bedroom Window"}
    config = {"alias": "By name", "triggers": [trigger], "actions": NOTIFY}
    error = await house.owner.fail("ha_set", kind="automation", config=config)
    assert error["did_you_mean"] == [WINDOW]
    for card in (
        {"type": "tile", "entity": "Bedroom Window"},
        {"type": "entities", "entities": ["sun.sun", "Bedroom Window"]},
        {"type": "glance", "entities": [{"entity": "bedroom window"}]},
    ):
        config = {"title": "By name", "views": [{"cards": [card]}]}
        error = await house.owner.fail("ha_set", kind="dashboard", config=config)
        assert error["did_you_mean"] == [WINDOW]


async def test_lists_and_calendars_go_by_name(house):
    item = {"list": "groceries", "summary": "Milk"}
    await house.owner.call("ha_set", kind="todo_item", config=item)
    assert house.hass.states.get("todo.weekly_groceries").state == "1"
    data = {"item": "milk", "status": "done"}
    await house.owner.call("ha_call_service", service="todo.update_item", data=data)
    assert house.hass.states.get("todo.weekly_groceries").state == "0"
    error = await house.owner.fail("ha_set", kind="todo_item", config=item | {"list": "Chores"})
    assert error["candidates"] == ["todo.weekly_groceries"]
    event = {"calendar": "Family", "summary": "Dentist", "start": "tomorrow 14:00"}
    reply = await house.owner.call("ha_set", kind="calendar_event", config=event)
    assert reply["entity_id"] == "calendar.family"


@pytest.mark.parametrize("key", ["capture", "snapshot_entities", "entities"])
async def test_a_scene_is_made_of_the_present_states(house, key):
    lamp = "light.living_room_floor_lamp"
    data = {"brightness": 77, "color_name": "warm white"}
    await house.owner.call("ha_call_service", service="light.turn_on", target=lamp, data=data)
    scene = await house.owner.call("ha_set", kind="scene", config={"name": key, key: [lamp]})
    data = {"brightness": 200, "color_name": "cool"}
    await house.owner.call("ha_call_service", service="light.turn_on", target=lamp, data=data)
    await house.owner.call("ha_call_service", service="scene.turn_on", target=scene["entity_id"])
    attributes = house.hass.states.get(lamp).attributes
    assert (attributes["brightness"], attributes["color_temp_kelvin"]) == (77, 2700)


async def test_a_helper_type_as_the_interface_names_it(house):
    await house.owner.call("ha_set", kind="helper", config={"type": "Toggle", "name": "Sitter"})
    assert house.hass.states.get("input_boolean.sitter")


async def test_a_change_of_state_is_about_a_device(house):
    reply = await house.owner.call("ha_explain", id="hall light", state="on")
    assert "light.hallway_ceiling" in str(reply)


async def test_an_audit_for_an_update(house):
    replies = [await house.owner.call("ha_audit", checks=it) for it in ("update", "deprecated")]
    assert replies[0] == replies[1]


@pytest.mark.parametrize(
    ("tool", "arguments", "hint"),
    [
        ("ha_search", {"area": "none"}, "no_area"),
        ("ha_list", {"kind": "calendar_event", "start": "this week"}, "ha_get_state"),
        ("ha_call_service", {"service": "todo.add_item", "data": {"item": ["a", "b"]}}, "ha_apply"),
        ("ha_analyze", {"analysis": "energy"}, "sensor.coffee_maker_energy is a meter"),
    ],
)
async def test_a_refusal_leads_on(house, tool, arguments, hint):
    assert hint in str(await house.owner.fail(tool, **arguments))
