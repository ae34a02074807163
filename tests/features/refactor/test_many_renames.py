"""ha_refactor with `renames`."""

import re
from unittest.mock import patch

import pytest

from custom_components.mcp_steward.kinds.script import Script
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util
from tests.editing import automation

from .conftest import LAMP, METER, applied
from .test_refactor import everything, history, switch

SECOND, THIRD = f"{LAMP}_2", "light.garage_light"


def holders(house, ids):
    return [er.async_get(house.hass).async_get(it).id for it in ids]


@pytest.mark.parametrize(
    "ids",
    [
        {LAMP: SECOND, SECOND: "light.spare", METER: "sensor.espresso"},
        {LAMP: SECOND, SECOND: LAMP},
        {LAMP: SECOND, SECOND: THIRD, THIRD: LAMP},
    ],
    ids=["chain", "swap", "cycle"],
)
async def test_renames_hold_all_at_once_with_history_and_one_undo(porch, ids):
    client = porch.builder
    await switch(porch, LAMP, "on")
    await switch(porch, SECOND, "off")
    before, entries = await everything(porch), holders(porch, ids)
    past = {it: await history(porch, it) for it in (LAMP, SECOND)}

    reply = await client.call("ha_refactor", renames=ids)
    assert (reply["status"], reply["renamed"]) == ("applied", len(ids))
    assert "history" not in reply
    assert holders(porch, ids.values()) == entries
    assert await everything(porch) == {
        key: re.sub(r"(light|sensor)\.\w+", lambda it: ids.get(it[0], it[0]), text)
        for key, text in before.items()
    }
    for old, rows in past.items():
        assert (await history(porch, ids[old]))[: len(rows)] == rows
    assert porch.hass.states.get("sensor.seen").state == "on"

    assert (await client.call("ha_undo"))["status"] == "applied"
    assert (await everything(porch), holders(porch, ids)) == (before, entries)
    for old, rows in past.items():
        assert (await history(porch, old))[: len(rows)] == rows


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        ({LAMP: "light.a", SECOND: "light.a"}, "2 entities would be light.a"),
        ({LAMP: "light.a", SECOND: THIRD}, f"{THIRD} is taken"),
        ({LAMP: "light.a", SECOND: "switch.a"}, f"{SECOND}: The new id must look like light."),
        ({LAMP: "light.a", "light.nowhere": "light.b"}, "light.nowhere"),
        ({LAMP: "light.a", LAMP.upper(): "light.b"}, "more than once"),
        ({LAMP: None}, "an id or a name on each side"),
        ({}, "old is required"),
    ],
)
async def test_one_fault_refuses_them_all(porch, ids, cause):
    assert cause in (await porch.builder.fail("ha_refactor", renames=ids))["error"]
    assert porch.hass.states.get(LAMP)


async def test_a_failure_takes_a_cycle_back(porch):
    ids = {LAMP: SECOND, SECOND: THIRD, THIRD: LAMP}
    before, entries = await everything(porch), holders(porch, ids)
    with patch.object(Script, "flush", side_effect=[HomeAssistantError("No"), None]):
        error = await porch.builder.fail("ha_refactor", renames=ids)
    assert "Nothing was changed" in error["error"]
    assert (await everything(porch), holders(porch, ids)) == (before, entries)


async def test_a_device_trigger_goes_on_hearing_its_entity(porch):
    client, entry = porch.builder, er.async_get(porch.hass).async_get(THIRD)
    step = {"device_id": entry.device_id, "entity_id": entry.id, "domain": "light"}
    config = automation("By device", "counter.increment", "counter.coffees")
    config["triggers"] = [{"trigger": "device", "type": "turned_on", **step}]
    await client.call("ha_set", kind="automation", config=config)
    await client.call("ha_refactor", old=THIRD, new="light.carport")
    for entity_id in ("light.carport", THIRD):
        await switch(porch, entity_id, "off")
        runs = int(porch.hass.states.get("counter.coffees").state)
        await switch(porch, entity_id, "on")
        assert int(porch.hass.states.get("counter.coffees").state) == runs + 1
        await client.call("ha_undo")


async def test_a_swap_in_three_changes_is_undone_as_one(porch):
    client, before, entries = porch.builder, await everything(porch), holders(porch, [LAMP, SECOND])
    start = dt_util.utcnow().isoformat()
    for old, new in ((LAMP, "light.aside"), (SECOND, LAMP), ("light.aside", SECOND)):
        await client.call("ha_refactor", old=old, new=new)
    await applied(porch, await client.call("ha_undo", since=start))
    assert (await everything(porch), holders(porch, [LAMP, SECOND])) == (before, entries)
