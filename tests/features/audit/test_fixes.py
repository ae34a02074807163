"""Fixes go through ha_apply as they are, and hidden entities stay hidden."""

import json

from homeassistant.helpers import entity_registry as er
from tests.harness import boot
from tests.small_homes import settings, text

from .messy import do, findings, messy, rule


async def test_every_fix_applies_once_and_ends_its_finding(tmp_path):
    async with messy(tmp_path) as house:
        client = await house.client()
        before = (await client.call("ha_audit", checks="all", limit=500))["findings"]
        fixable = [it for it in before if "fix" in it]
        assert sorted((it["check"], it["kind"]) for it in fixable) == [
            ("disabled_in_use", "automation"),
            ("native_form", "automation"),
            ("never_fires", "automation"),
            ("no_area", "device"),
            ("orphaned", "entity"),
            *[("unknown_reference", "automation")] * 4,
            ("unknown_reference", "scene"),
            ("unused", "blueprint"),
            ("unused", "label"),
        ]
        earlier = await findings(client)
        for finding in fixable:
            reply = await client.call("ha_apply", changes=finding["fix"])
            if reply["status"] == "pending_approval":
                await house.ws(
                    "mcp_steward/changes/decide", change_id=reply["change_id"], approve=True
                )
                reply = await client.call("ha_get_changes", change_id=reply["change_id"], wait=5)
            assert reply["status"] == "applied", (finding, reply)
            again = await client.fail("ha_apply", changes=finding["fix"])
            assert again["code"] in ("conflict", "not_found"), again
        after = await findings(client)
        assert [it for it in after if "fix" in it] == []
        kept = {(it["check"], it["id"]) for it in earlier if "fix" not in it}
        assert {(it["check"], it["id"]) for it in after} == kept
        written = (house.config_dir / "packages/messy.yaml").read_text()
        assert "celing" not in written
        assert "light.spot_2" in written


async def test_a_dashboard_and_a_blueprint_input_are_mended_in_one_change(house):
    client = await house.client()
    card = {"op": "replace", "path": "/views/0/cards/4/entity", "value": "switch.cofee_maker"}
    light = {"op": "replace", "path": "/use_blueprint/input/light", "value": "light.porch_ligt"}
    slips = [
        {"kind": "dashboard", "id": "family-home", "patch": [card]},
        {"kind": "automation", "id": "office_motion_light", "patch": [light]},
    ]
    await client.call("ha_apply", changes=slips, allow_missing=True)
    found = await findings(client, "unknown_reference")
    assert len(found) == 3
    await client.call("ha_apply", changes=[step for it in found for step in it["fix"]])
    assert await findings(client, "unknown_reference") == []


async def test_an_id_that_once_existed_is_no_typo(house):
    registry = er.async_get(house.hass)
    old = registry.async_get_or_create("light", "test", "old", suggested_object_id="pantry_celing")
    registry.async_remove(old.entity_id)
    typo = (await findings(await house.client(), "unknown_reference"))[0]
    assert typo["did_you_mean"][0] == "light.pantry_ceiling"
    assert "fix" not in typo


async def test_hidden_entities_leave_no_trace(tmp_path):
    hidden = [
        *("sensor.shed_temperature", "sensor.shed_humidity", "sensor.freezer_temperature"),
        *("sensor.workshop_smoke_battery", "light.pantry_ceiling", "lock.front_door"),
        "automation.secret",
    ]
    package = {
        "automation": [
            rule("secret", do("light.turn_on", "light.classified")),
            rule("opens", do("lock.unlock", "lock.front_door")),
        ]
    }
    async with boot(tmp_path, files={"packages/more.yaml": json.dumps(package)}) as house:
        client = await house.client()
        house.hass.bus.async_fire("secret")
        await house.hass.services.async_call(
            "input_button", "press", {"entity_id": "input_button.dinner_bell"}, blocking=True
        )
        await house.hass.async_block_till_done()
        words = ("shed", "freezer", "smoke", "pantry_ceiling", "front_door", "classified")
        seen = (await text(client, "ha_audit", checks="all", limit=500)).lower()
        assert all(it in seen for it in words)

        await settings(house, visibility={"hide": {"entities": hidden}})
        seen = (await text(client, "ha_audit", checks="all", limit=500)).lower()
        assert [it for it in (*words, "hidden", "secret", "opens") if it in seen] == []
        reply = json.loads(seen)
        assert sum(reply["counts"].values()) == len(reply["findings"])

        async def draft(entity_id):
            config = rule("new", do("lock.unlock", entity_id))
            return await text(client, "ha_audit", kind="automation", config=config)

        assert await draft("lock.front_door") == (await draft("lock.front_doer")).replace(
            "doer", "door"
        )


async def test_yaml_outside_any_object_is_mended_in_its_own_line(tmp_path):
    package = """\
template:
  # For the tablet.
  - sensor:
      - name: Outside
        state: "{{ states('sensor.outdoor_temprature') }}"
"""
    async with boot(tmp_path, faults=False, files={"packages/more.yaml": package}) as house:
        client = await house.client()
        (found,) = await findings(client, "unknown_reference")
        assert (await client.call("ha_apply", changes=found["fix"]))["status"] == "applied"
        written = (house.config_dir / "packages/more.yaml").read_text()
        assert written == package.replace("temprature", "temperature")
        assert await findings(client, "unknown_reference") == []


async def test_a_secret_is_not_quoted(tmp_path):
    package = """\
automation:
  - id: knock
    triggers: [{trigger: state, entity_id: sun.sun, to: !secret knock}]
    actions: [{action: light.turn_on, data: {brightness_pct: !secret knock}}]
"""
    files = {"packages/more.yaml": package, "secrets.yaml": "alarm_code: '1'\nknock: Opensesame42"}
    async with boot(tmp_path, faults=False, files=files) as house:
        client = await house.client("read")
        seen = await text(client, "ha_audit", checks="all")
        assert "never_fires" in seen
        config = rule("new", do("light.turn_on", "!secret knock"))
        seen += await text(client, "ha_audit", kind="automation", config=config)
        assert "opensesame" not in seen.lower()
