"""Every call is answered before a client's own timeout of 60 s. The limits are shortened here."""

import asyncio

import pytest

from custom_components.mcp_steward.changes import engine
from custom_components.mcp_steward.features.history import watch
from custom_components.mcp_steward.features.objects import get_changes
from custom_components.mcp_steward.kinds import KINDS
from custom_components.mcp_steward.model import deadline
from custom_components.mcp_steward.sandbox import interpreter, simulations
from homeassistant.helpers import area_registry as ar, label_registry as lr
from tests.harness.waiting import until


@pytest.fixture(scope="module")
async def client(shared_house):
    return await shared_house.client()


def test_each_limit_leaves_time_for_the_answer():
    own = (deadline.WAIT_SECONDS, simulations.SECONDS, interpreter.TOTAL_SECONDS)
    assert max(own) + engine.PATIENCE_SECONDS <= deadline.ANSWER_SECONDS < 60


async def test_a_long_watch_ends_early_and_says_so(client, monkeypatch):
    monkeypatch.setattr(watch, "WAIT_SECONDS", 0.1)
    reply = await client.call("ha_watch", event_type="never_fired", seconds=120)
    assert (reply["events"], "Call again" in reply["next"]) == ([], True)
    assert "next" not in await client.call("ha_watch", event_type="never_fired", seconds=0.1)


async def test_a_long_wait_for_an_approval_ends_early(client, monkeypatch):
    monkeypatch.setattr(get_changes, "WAIT_SECONDS", 0.1)
    asked = await client.call("ha_call_service", service="lock.unlock", target="lock.front_door")
    reply = await client.call("ha_get_changes", change_id=asked["change_id"], wait=600)
    assert reply["status"] == "pending_approval"


async def test_a_read_that_hangs_is_ended(client, monkeypatch):
    async def hang(_):
        await asyncio.Event().wait()

    monkeypatch.setattr(KINDS["label"], "items", hang)
    monkeypatch.setattr(deadline, "ANSWER_SECONDS", 0.2)
    error = await client.fail("ha_list", kind="label")
    assert (error["code"], error["error"].startswith("Stopped after 0.2 s")) == ("limit", True)


async def test_an_edit_behind_one_that_hangs_is_given_up_for_good(
    shared_house, client, monkeypatch
):
    held, apply, hass = [True], KINDS["area"].apply, shared_house.hass

    async def slowly(*arguments):
        await until(lambda: not held)
        return await apply(*arguments)

    monkeypatch.setattr(KINDS["area"], "apply", slowly)
    with monkeypatch.context() as short:
        short.setattr(engine, "PATIENCE_SECONDS", 0.05)
        first = await client.call("ha_set", kind="area", id="kitchen", config={"icon": "mdi:pot"})
        short.setattr(engine, "PATIENCE_SECONDS", deadline.ANSWER_SECONDS - 0.2)
        second = await client.fail("ha_set", kind="label", config={"name": "Late"})
    assert (first["status"], "Nothing was done" in second["error"]) == ("outcome_unknown", True)

    held.clear()
    done = await client.call("ha_get_changes", change_id=first["change_id"], wait=20)
    assert (done["status"], ar.async_get(hass).async_get_area("kitchen").icon) == (
        "applied",
        "mdi:pot",
    )
    assert (await client.call("ha_set", kind="label", config={"name": "Next"}))[
        "status"
    ] == "applied"
    assert lr.async_get(hass).async_get_label_by_name("Late") is None
