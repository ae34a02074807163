"""ha_find_references."""

from homeassistant.helpers import area_registry as ar

from .conftest import LAMP, METER, users


def sure(found):
    return [it for it in found if not {"via", "doubt"} & it.keys()]


async def test_every_user_with_the_line_of_the_reference(porch):
    found = await users(porch, LAMP)
    assert {(it["kind"], it["id"]) for it in sure(found)} == {
        ("automation", "porch_follows"),
        ("automation", "vacation_porch_light"),
        ("script", "porch_on"),
        ("script", "porch_off"),
        ("scene", "porch"),
        ("group", "group.outside"),
        ("group", "group.bare"),
        ("helper", "sensor.seen"),
        ("helper", "light.both"),
        ("helper", "sensor.porch_mood"),
        ("dashboard", "dashboard-porch"),
        ("dashboard", "family-home"),
        ("dashboard", "wall-panel"),
        ("file", "packages/porch.yaml"),
        ("file", "parts/steps.yaml"),
        ("file", "custom_templates/porch.jinja"),
    }
    for it in sure(found):
        if "file" in it:
            line = (porch.config_dir / it["file"]).read_text().splitlines()[it["line"] - 1]
            assert LAMP in line.replace(f"{LAMP}_2", "") or "*lamp" in line, it
    others = {(it["id"], it.get("via"), "doubt" in it) for it in found}
    assert {("porch_built", "area garden", False), ("porch_built", None, True)} <= others


async def test_other_things_and_the_other_direction(porch):
    client = porch.builder
    assert {"energy", "helper"} <= {it["kind"] for it in await users(porch, METER)}
    for name, user in (
        ("Garden", "porch_built"),
        ("ground_floor", "good_night"),
        ("lock.unlock", "porch_on"),
        ("house/motion_light.yaml", "office_motion_light"),
        ("scene.movie_night", "movie_time"),
    ):
        assert user in [it["id"] for it in await users(porch, name)]
    # A call to lights on a floor is no use of its sensors.
    assert "good_night" not in [it["id"] for it in await users(porch, METER)]
    reply = await client.call("ha_find_references", id="script.movie_time", direction="uses")
    assert [(it["kind"], it["id"], it["line"]) for it in reply["uses"][:2]] == [
        ("service", "scene.turn_on", 4),
        ("entity", "scene.movie_night", 6),
    ]
    error = await client.fail("ha_find_references", id="light.porch_ligt")
    assert LAMP in error["did_you_mean"]


async def test_it_is_never_stale_and_says_what_it_skipped(porch):
    hass, sensor = porch.hass, "sensor.bedroom_temperature"
    before = await users(porch, sensor)
    path = porch.config_dir / "packages/new.yaml"
    path.write_text(f"sensor:\n  - platform: filter\n    entity_id: {sensor}\n")
    assert [it["line"] for it in await users(porch, sensor) if it not in before] == [3]
    path.write_text("sensor: [")
    reply = await porch.builder.call("ha_find_references", id=sensor)
    assert "packages/new.yaml" in reply["skipped"][0]
    path.unlink()
    assert await users(porch, sensor) == before

    ar.async_get(hass).async_update("workshop", temperature_entity_id=sensor)
    (entry,) = hass.config_entries.async_entries("template")
    options = entry.options
    hass.config_entries.async_update_entry(
        entry, options=options | {"state": f"{{{{ states('{sensor}') }}}}"}
    )
    await porch.ws("energy/save_prefs", device_consumption_water=[{"stat_consumption": sensor}])
    new = {it["kind"] for it in await users(porch, sensor) if it not in before}
    assert new == {"area", "helper", "energy"}
    hass.config_entries.async_update_entry(entry, options=options)


async def test_a_delete_names_the_same_users(porch):
    path = porch.config_dir / "custom_templates/seen.jinja"
    path.write_text("\n{{ states.sensor.seen.state }}")
    error = await porch.builder.fail("ha_delete", kind="helper", id="sensor.seen")
    path.unlink()
    assert error["used_by"] == [
        "file custom_templates/seen.jinja at / (custom_templates/seen.jinja:2)"
    ]


async def test_a_hidden_entity_leaves_no_trace(porch):
    hide = {"hide": {"entities": [f"{LAMP}_2", "script.porch_on"]}}
    client = await porch.client(visibility=hide)
    hidden, absent = [await client.fail("ha_find_references", id=f"{LAMP}_{it}") for it in "23"]
    assert str(hidden).replace("_2", "_3") == str(absent)
    found = await users(porch, LAMP, client)
    assert not {"porch_on", "packages/porch.yaml"} & {it["id"] for it in found}
    reply = await client.call("ha_find_references", id="scene.porch", direction="uses")
    assert [it["id"] for it in reply["uses"]] == [LAMP]
    error = await client.fail("ha_refactor", old=LAMP, new="light.stoop")
    assert error["code"] == "denied"
