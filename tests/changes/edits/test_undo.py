"""Sets of edits, rollback, undo and edits made at the same time."""

import asyncio
import random

import pytest

from custom_components.mcp_steward.compat import loading
from custom_components.mcp_steward.config_files import Sources
from custom_components.mcp_steward.kinds import KINDS
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.util.yaml import load_yaml
from tests.editing import approve, automation, replace, running, script, yaml_files

HALL = {"kind": "automation", "id": "hallway_motion_light"}
THREE = [
    {
        "kind": "automation",
        "config": automation(service="script.turn_on", entity="script.new_script"),
    },
    {"kind": "script", "config": script()},
    {"op": "delete", "kind": "scene", "id": "cooking"},
]


async def test_a_set_is_applied_undone_and_redone(house):
    client, before = await house.client(), (yaml_files(house), running(house))
    done = await client.call("ha_apply", changes=THREE)
    after = yaml_files(house), running(house)
    house.hass.bus.async_fire("go")
    await house.hass.async_block_till_done()
    assert house.calls == [("light.porch_light", "turn_on")]

    await house.restart()
    undone = await client.call("ha_undo")
    assert (yaml_files(house), running(house)) == before
    assert (
        undone["change_id"] in (await client.fail("ha_undo", change_id=done["change_id"]))["error"]
    )
    await client.call("ha_undo", change_id=undone["change_id"])
    assert (yaml_files(house), running(house)) == after
    assert (await client.call("ha_undo"))["undoes"] == done["change_id"]
    assert (await client.fail("ha_undo"))["code"] == "not_found"


@pytest.mark.parametrize(
    ("owner", "name", "number"),
    [
        *((Sources, "commit", number) for number in range(3)),
        *((loading, "async_load", number) for number in range(3)),
        *((loading, "async_load", -number) for number in range(1, 4)),
        (type(KINDS["scene"]), "flush", 0),
    ],
)
async def test_a_failure_at_any_step_leaves_nothing_changed(
    house, monkeypatch, owner, name, number
):
    """A negative number fails that call after it has done its work."""
    client, before = await house.client(), (yaml_files(house), running(house))
    real, calls = getattr(owner, name), []

    def due():
        calls.append(None)
        return len(calls) == (number + 1 if number >= 0 else -number)

    def write(*args):
        if due():
            raise OSError(28, "No space left on device")
        return real(*args)

    async def step(*args):
        failing = due()
        result = None if failing and number >= 0 else await real(*args)
        if failing:
            raise HomeAssistantError("Injected")
        return result

    monkeypatch.setattr(owner, name, write if owner is Sources else step)
    error = await client.fail("ha_apply", changes=THREE)
    assert "Nothing was changed" in error["error"]
    assert (yaml_files(house), running(house)) == before
    assert (await client.call("ha_apply", changes=THREE))["status"] == "applied"


async def test_undo_keeps_later_edits_and_refuses_to_lose_one(house):
    client, path = await house.client(), house.config_dir / "automations.yaml"
    original = path.read_text()
    gone = await client.call("ha_delete", **HALL)
    await client.call("ha_set", kind="automation", id="leak_warning", config={"alias": "Leak"})
    first = await client.call(
        "ha_set", kind="automation", id="bathroom_fan", config={"alias": "One"}
    )
    path.write_text("# By hand\n" + path.read_text().replace("alias: One", "alias: Two"))

    await client.call("ha_undo", change_id=gone["change_id"])
    error = await client.fail("ha_undo", change_id=first["change_id"])
    assert error["diff"].splitlines()[1:] == ["- alias: One", "+ alias: Two"]
    expected = original.replace("Warn of a leak", "Leak").replace(
        "Bathroom fan after a shower", "Two"
    )
    assert path.read_text() == "# By hand\n" + expected


async def test_undoing_a_delete_restores_the_entity_as_it_was(house):
    client, registry = await house.client(), er.async_get(house.hass)
    entry = registry.async_update_entity(
        "automation.hallway_motion_light",
        new_entity_id="automation.mine",
        area_id="hallway",
        labels={"energy"},
    )
    await house.hass.async_block_till_done()
    await client.call("ha_operate", **HALL, operation="disable")
    await client.call("ha_delete", **HALL)
    assert registry.async_get("automation.mine") is None
    await client.call("ha_undo")
    back = registry.async_get("automation.mine")
    assert (back.id, back.area_id, back.labels) == (entry.id, "hallway", {"energy"})
    assert house.hass.states.get("automation.mine").state == "off"
    await client.call("ha_undo")
    assert house.hass.states.get("automation.mine").state == "on"


async def test_a_command_is_not_undone(house):
    client = await house.client()
    call = await client.call("ha_call_service", service="light.turn_on", target="light.porch_light")
    assert "opposite" in (await client.fail("ha_undo", change_id=call["change_id"]))["error"]


@pytest.mark.parametrize("seed", range(4))
async def test_any_run_of_edits_unwinds_to_the_same_bytes(house, seed):
    client, rng, history = await house.client(), random.Random(seed), []
    for number in range(12):
        history.append((yaml_files(house), running(house)))
        kind = rng.choice(["automation", "script"])
        ids = [it["id"] for it in (await client.call("ha_list", kind=kind))["objects"]]
        steps = [
            {
                "kind": kind,
                "config": (automation if kind == "automation" else script)(f"Made {number}"),
            }
        ]
        if ids:
            steps += [
                {
                    "kind": kind,
                    "id": rng.choice(ids),
                    "config": {"description": f"No. {number}: #1"},
                },
                {"kind": kind, "id": rng.choice(ids), "patch": replace("/alias", f"Name {number}")},
                {"kind": kind, "id": rng.choice(ids), "op": "delete"},
            ]
        reply = await client.call(
            "ha_apply", changes=[it for it in steps if rng.random() < 0.6] or steps[:1]
        )
        # Some of the house's automations and scripts secure it.
        if reply["status"] == "pending_approval":
            await approve(house, reply)
    while history:
        await client.call("ha_undo")
        assert (yaml_files(house), running(house)) == history.pop()


async def test_ten_clients_and_the_editor_lose_nothing(house):
    clients = [await house.client() for _ in range(10)]
    headers = {"Authorization": f"Bearer {await house.token()}"}

    async def work(number, client):
        await client.call("ha_set", kind="automation", config=automation(f"Client {number}"))
        await client.call(
            "ha_set",
            **HALL,
            patch=[{"op": "add", "path": "/actions/-", "value": {"delay": number}}],
        )

    async def save_in_editor():
        for number in range(5):
            url = f"{house.url}/api/config/automation/config/ui_{number}"
            async with house.http.post(
                url, json=automation(f"Editor {number}"), headers=headers
            ) as response:
                assert response.status == 200

    await asyncio.gather(save_in_editor(), *(work(*it) for it in enumerate(clients)))
    await house.hass.async_block_till_done()
    saved = {it["id"]: it for it in load_yaml(house.config_dir / "automations.yaml")}
    assert {f"client_{it}" for it in range(10)} | {f"ui_{it}" for it in range(5)} <= saved.keys()
    for config in (saved[HALL["id"]], running(house)["automation.hallway_motion_light"][1]):
        assert sorted(step["delay"] for step in config["actions"][1:]) == list(range(10))
    assert len(house.hass.states.async_all("automation")) == len(saved) + 1
