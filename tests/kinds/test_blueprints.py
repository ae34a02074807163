"""Blueprints, operations, and the examples that ha_describe gives."""

import asyncio
from unittest.mock import AsyncMock, Mock

from custom_components.mcp_steward.features.describe import syntax
from homeassistant.helpers import aiohttp_client
from tests.editing import automation, replace, running, yaml_files

MOTION = {"kind": "blueprint", "id": "automation/house/motion_light.yaml"}
PUBLISHED = "# By its author\nblueprint:\n  name: Wait\n  domain: script\nsequence:\n  - delay: 1 # A while\n"


async def test_a_blueprint_and_its_first_user_in_one_change(house):
    client, before = await house.client(), yaml_files(house)
    example = (await client.call("ha_describe", topic="blueprint"))["example"]
    use = {"path": "local/on_at_sunset.yaml", "input": {"light": "light.porch_light"}}
    steps = [
        {"kind": "blueprint", "config": example},
        {"kind": "automation", "config": {"alias": "Dusk", "use_blueprint": use}},
    ]
    await client.call("ha_apply", changes=steps)
    assert (
        "entity_id: !input light"
        in (house.config_dir / "blueprints/automation" / use["path"]).read_text()
    )
    assert running(house)["automation.dusk"][1]["actions"][0]["target"] == {
        "entity_id": "light.porch_light"
    }
    await client.call("ha_undo")
    assert yaml_files(house) == before


async def test_editing_a_blueprint_reloads_and_checks_its_users(house):
    client = await house.client()
    assert (await client.call("ha_get", **MOTION))["used_by"] == ["office_motion_light"]
    await client.call(
        "ha_set", **MOTION, patch=[{"op": "add", "path": "/actions/0", "value": {"delay": 7}}]
    )
    assert running(house)["automation.office_motion_light"][1]["actions"][0] == {"delay": 7}
    breaking = [{"op": "add", "path": "/blueprint/input/more", "value": {"name": "More"}}]
    assert "office_motion_light" in (await client.fail("ha_set", **MOTION, patch=breaking))["error"]
    assert (await client.fail("ha_delete", **MOTION))["used_by"]


async def test_wrong_inputs(house):
    client, office = await house.client(), {"kind": "automation", "id": "office_motion_light"}
    for patch, near in (
        (replace("/use_blueprint/path", "house/motion_lite.yaml"), "house/motion_light.yaml"),
        (replace("/use_blueprint/input/light", "light.office_desk_lam"), "light.office_desk_lamp"),
        (
            [
                {
                    "op": "move",
                    "from": "/use_blueprint/input/light",
                    "path": "/use_blueprint/input/ligth",
                }
            ],
            "light",
        ),
    ):
        assert (await client.fail("ha_set", **office, patch=patch))["did_you_mean"][0] == near


async def test_taking_control(house):
    client, before = await house.client(), running(house)["automation.office_motion_light"]
    await client.call(
        "ha_operate", kind="automation", id="office_motion_light", operation="take_control"
    )
    assert "use_blueprint" not in (house.config_dir / "automations.yaml").read_text()
    assert running(house)["automation.office_motion_light"] == before


async def test_import(house, monkeypatch):
    """The download is a stand-in; Home Assistant's importer is real."""
    session = Mock(get=AsyncMock(return_value=Mock(text=AsyncMock(return_value=PUBLISHED))))
    monkeypatch.setattr(aiohttp_client, "async_get_clientsession", lambda _: session)
    client, url = await house.client(), "https://github.com/someone/blueprints/blob/main/wait.yaml"
    importing = {"kind": "blueprint", "operation": "import"}
    reply = await client.call("ha_operate", **importing, data={"url": url})
    text = (house.config_dir / reply["file"]).read_text()
    assert (reply["id"], text) == (
        "script/someone/wait.yaml",
        PUBLISHED.replace("script\n", f"script\n  source_url: {url}\n"),
    )
    assert (await client.fail("ha_operate", **importing, data={"url": url}))["code"] == "conflict"
    session.get.reset_mock()
    assert (await client.fail("ha_operate", **importing, data={"url": f"{house.url}/x.yaml"}))[
        "code"
    ] == "invalid"
    session.get.assert_not_called()


async def test_run_stop_disable_and_enable(house):
    client = await house.client()
    await client.call("ha_set", kind="automation", config=automation(actions=[{"delay": 600}]))

    async def operate(operation):
        return await client.call("ha_operate", kind="automation", id="new_one", operation=operation)

    house.hass.bus.async_fire("go")
    await asyncio.sleep(0)
    assert (await operate("stop"))["stopped_runs"] == 1
    assert house.hass.states.get("automation.new_one").state == "on"
    assert [(await operate(it))["status"] for it in ("disable", "disable")] == [
        "applied",
        "unchanged",
    ]
    await client.call("ha_set", kind="automation", id="new_one", config=automation())
    assert house.hass.states.get("automation.new_one").state == "off"
    await operate("enable")
    assert (await operate("run"))["result"].endswith(": finished")
    assert house.calls == [("light.porch_light", "turn_on")]
    assert (
        "enable"
        in (await client.fail("ha_operate", kind="automation", id="new_one", operation="x"))[
            "operations"
        ]
    )


async def test_every_example_is_valid(house):
    client = await house.client()

    async def example(topic):
        return (await client.call("ha_describe", topic=topic))["example"]

    for kind in ("automation", "script", "scene", "blueprint"):
        await client.call("ha_set", kind=kind, config=await example(kind), dry_run=True)
    config = {
        "triggers": [
            await example(f"trigger:{it}") for it in (*syntax.TRIGGERS, "light.turned_on")
        ],
        "conditions": [
            await example(f"{it} condition") for it in (*syntax.CONDITIONS, "light.is_on")
        ],
        "actions": (await client.call("ha_describe", topic="actions"))["steps"],
    }
    assert (await client.call("ha_set", kind="automation", config=config))["status"] == "applied"
    assert "light" in (await client.call("ha_describe", topic="triggers"))["for_a_purpose"]
    assert len((await client.call("ha_describe", topic="trigger:light"))["triggers"]) >= 2
