"""How a request ends, as the owner is told."""

from unittest.mock import AsyncMock

import pytest

from homeassistant.exceptions import HomeAssistantError
from tests.editing import approve, automation
from tests.harness import CommandError

UNLOCKING = automation("Let in", "lock.unlock", "lock.front_door")


async def configure(house, **settings):
    await house.ws("mcp_steward/settings/update", settings=settings)


async def unlock(house, target):
    client = await house.client()
    return await client.call("ha_call_service", service="lock.unlock", target=target)


async def always(house, reply):
    return await house.ws(
        "mcp_steward/changes/decide", change_id=reply["change_id"], approve=True, always=True
    )


async def test_a_call_that_nothing_confirms_can_be_allowed_for_good(shared_house):
    shared_house.hass.services.async_register("rest_command", "open_gate", AsyncMock())
    client = await shared_house.client()
    call = {"service": "rest_command.open_gate"}
    change = await always(shared_house, await client.call("ha_call_service", **call))
    assert change["cause"].endswith("Nothing reports whether it had an effect.")
    assert (await client.call("ha_call_service", **call))["status"] == "outcome_unknown"
    await configure(shared_house, rules=[])


async def test_a_jammed_lock_is_called_jammed(shared_house):
    lock = await shared_house.add("lock", "Shed", is_locked=True)
    lock.async_unlock = AsyncMock(side_effect=lambda **_: lock.report(is_jammed=True))
    change = await always(shared_house, await unlock(shared_house, lock.entity_id))
    assert (change["status"], change["always_saved"]) == ("outcome_unknown", False)
    assert change["cause"] == "The command was sent, but not confirmed: Shed reports “Jammed”."
    german = await shared_house.ws(
        "mcp_steward/changes/get", change_id=change["change_id"], language="de"
    )
    assert german["cause"].endswith("Shed meldet „Verklemmt“.")


async def test_a_failure_names_the_device_and_is_not_allowed_for_good(shared_house):
    lock = await shared_house.add("lock", "Cellar", is_locked=True)
    lock.async_unlock = AsyncMock(side_effect=HomeAssistantError("E42"))
    change = await always(shared_house, await unlock(shared_house, lock.entity_id))
    assert change["status"] == "failed"
    assert change["cause"] == "Home Assistant reported an error for Cellar."
    assert "E42" in change["detail"]
    assert change["always_saved"] is False
    assert (await shared_house.ws("mcp_steward/settings/get"))["rules"] == []


async def test_a_void_request_says_why(shared_house):
    reply = await unlock(shared_house, {"area_id": "hallway"})
    await shared_house.add("lock", "Safe", area="hallway")
    change = await approve(shared_house, reply)
    assert change["status"] == "void"
    assert change["cause"].startswith("Nothing was done. The home has changed")

    reply = await unlock(shared_house, "lock.front_door")
    await configure(shared_house, rules=[{"decision": "deny", "name": "No doors"}])
    change = await approve(shared_house, reply)
    await configure(shared_house, rules=[])
    assert change["status"] == "void"
    assert "No doors" in change["cause"]


async def test_a_typo_in_a_file_keeps_the_request(shared_house):
    house, client = shared_house, await shared_house.client()
    patch = [{"op": "add", "path": "/actions/-", "value": UNLOCKING["actions"][0]}]
    reply = await client.call("ha_set", kind="automation", id="leak_warning", patch=patch)
    file = house.config_dir / "automations.yaml"
    whole = file.read_text()
    file.write_text(f"{whole}\n- alias: [oops\n")
    with pytest.raises(CommandError, match=r"automations\.yaml, line \d+ has a mistake"):
        await approve(house, reply)
    file.write_text(whole)
    assert (await approve(house, reply))["status"] == "applied"


async def test_approving_while_read_only_is_refused_and_keeps_the_request(shared_house):
    house = shared_house
    reply = await unlock(house, "lock.front_door")
    await configure(house, read_only=True)
    (waiting,) = await house.ws("mcp_steward/changes/waiting")
    assert waiting["obstacle"].startswith("Read-only is on")
    with pytest.raises(CommandError, match="Read-only is on"):
        await approve(house, reply)
    assert house.hass.states.get("lock.front_door").state == "locked"
    await configure(house, read_only=False)
    assert (await approve(house, reply))["status"] == "applied"
    assert house.hass.states.get("lock.front_door").state == "unlocked"
