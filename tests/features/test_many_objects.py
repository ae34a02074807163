"""One call for many objects: `where`, `names`, labels, `*` in a patch, and several ids in a read."""

import pytest

from homeassistant.helpers import device_registry as dr, entity_registry as er
from tests.editing import approve, automation, yaml_files
from tests.small_homes import settings

KITCHEN = {"domain": "light", "area": "Kitchen"}
LIGHTS = ["light.kitchen_ceiling", "light.kitchen_lamp", "light.pantry_ceiling"]


def registry(house):
    entities, devices = er.async_get(house.hass).entities, dr.async_get(house.hass)
    return {
        key: (
            it.name,
            it.labels,
            it.icon,
            it.device_id and devices.async_get(it.device_id).name_by_user,
        )
        for key, it in entities.items()
    }


def labels(house, entity_id):
    return er.async_get(house.hass).async_get(entity_id).labels


def names(house, ids):
    return [house.hass.states.get(it).name for it in ids]


@pytest.fixture
async def home(shared_house):
    """Each test leaves the home as it found it."""
    await settings(shared_house, rules=[], visibility={})
    before = registry(shared_house), yaml_files(shared_house)
    yield shared_house, await shared_house.client()
    assert (registry(shared_house), yaml_files(shared_house)) == before


async def test_a_pattern_names_all_that_match_as_the_preview_said(home):
    house, client = home
    step = {"kind": "entity", "where": KITCHEN, "config": {"name": "{area} {name}"}}
    expected = ["Kitchen Ceiling", "Kitchen Lamp", "Kitchen Pantry Ceiling"]
    preview = await client.call("ha_set", **step, add_labels="Night Lights", dry_run=True)
    assert (preview["matched"], preview["shown_as"]) == (
        3,
        dict(zip(LIGHTS, expected, strict=True)),
    )
    assert names(house, LIGHTS) != expected

    reply = await client.call("ha_set", **step, add_labels="Night Lights")
    assert (reply["status"], reply["matched"]) == ("applied", 3)
    assert names(house, LIGHTS) == expected
    assert [labels(house, it) for it in LIGHTS] == [{"night_lights"}] * 3
    assert (await client.call("ha_set", **step))["status"] == "unchanged"
    await client.call("ha_undo")


async def test_numbers_count_within_a_room_and_names_can_be_given_one_by_one(home):
    house, client = home
    where = {"entity_id": ["light.kitchen_*", "light.garage_light"]}
    await client.call("ha_set", kind="device", where=where, config={"name": "{area} light {n}"})
    ids = ["light.garage_light", *LIGHTS[:2]]
    assert sorted(names(house, ids)) == ["Garage light 1", "Kitchen light 1", "Kitchen light 2"]
    await client.call("ha_undo")

    given = {LIGHTS[0]: "Big {one}", "sensor.coffee_maker_power": "Draw"}
    await client.call("ha_set", kind="entity", names=given)
    assert names(house, given) == ["Big {one}", "Coffee Maker Draw"]
    await client.call("ha_undo")


async def test_labels_are_added_and_removed_beside_the_others(home):
    house, client = home
    step = {"where": {"label": "Night Lights"}, "add_labels": ["energy", "Security"]}
    await client.call("ha_set", kind="entity", **step, remove_labels="night lights")
    assert labels(house, "light.hallway_ceiling") == {"energy", "security"}
    await client.call("ha_undo")

    reply = await client.call(
        "ha_set", kind="script", where={"domain": "script"}, add_labels="energy"
    )
    scripts = house.hass.states.async_entity_ids("script")
    assert reply["matched"] == len(scripts)
    assert all("energy" in labels(house, it) for it in scripts)
    await client.call("ha_undo")


async def test_a_set_of_changes_makes_the_label_that_it_hands_out(home):
    house, client = home
    steps = [
        {"kind": "label", "config": {"name": "Cooking"}},
        {"kind": "entity", "where": KITCHEN, "add_labels": ["Cooking"]},
    ]
    assert (await client.call("ha_apply", changes=steps))["matched"] == 3
    assert labels(house, LIGHTS[0]) == {"cooking"}
    await client.call("ha_undo")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"where": {}}, "is blank"),
        ({"where": {"domain": "light", "area": " "}}, "area is blank"),
        ({"where": {"domain": "light", "area": [""]}}, "area is blank"),
        ({"where": {"domain": "lock", "area": "Kitchen"}}, "No entity matches"),
        ({"where": {"query": "kitchen zeppelin"}}, "No entity matches"),
        ({"where": {"query": "*"}}, "No entity matches"),
        ({"where": {"colour": "red"}}, "where.colour"),
        ({"where": KITCHEN, "id": LIGHTS[0]}, "`id` is for one object"),
        ({"where": KITCHEN, "config": {"name": "{room} lamp"}}, "no {room}"),
        ({"where": KITCHEN, "add_labels": "Nite"}, "no label 'Nite'"),
        ({"names": {LIGHTS[0]: ""}}, "needs one name"),
    ],
)
async def test_what_is_refused(home, more, cause):
    error = await home[1].fail(
        "ha_set", **{"kind": "entity", "config": {"icon": "mdi:lamp"}} | more
    )
    assert cause in str(error)


async def test_what_is_hidden_never_matches(home):
    house, _ = home
    client = await house.client(visibility={"hide": {"entities": [LIGHTS[0]]}})
    reply = await client.call("ha_set", kind="entity", where=KITCHEN, add_labels="energy")
    assert (reply["matched"], labels(house, LIGHTS[0])) == (2, set())
    await client.call("ha_undo")
    for kind in ("entity", "device"):
        where = {"entity_id": "light.kitchen_c*"}
        error = await client.fail("ha_set", kind=kind, where=where, add_labels="energy")
        assert error["code"] == "not_found"


async def test_an_approval_holds_only_for_the_objects_that_were_shown(home):
    house, client = home
    await settings(house, rules=[{"decision": "ask", "kinds": ["entity"]}])
    step = {"kind": "entity", "where": KITCHEN | {"state": "on"}, "add_labels": "energy"}
    reply = await client.call("ha_set", **step)
    assert reply["matched"] == 2
    house.entity(LIGHTS[2]).report(is_on=True)
    assert (await approve(house, reply))["status"] == "void"
    assert not any(labels(house, it) for it in LIGHTS)


async def test_a_star_in_a_patch_stands_for_each_item_that_has_the_rest(home):
    _, client = home
    step = {"service": "light.turn_on", "entity_id": LIGHTS[0], "data": {"brightness": 1}}
    config = automation("Starry", actions=[step, {"delay": 1}, step])
    await client.call("ha_set", kind="automation", config=config)
    patch = [
        {"op": "add", "path": "/actions/*/data/transition", "value": 2},
        {"op": "remove", "path": "/actions/*/data/brightness"},
        {"op": "move", "from": "/actions/*/service", "path": "/actions/*/action"},
    ]
    await client.call("ha_set", kind="automation", id="starry", patch=patch)
    got = await client.call("ha_get", kind="automation", id="starry", path="/actions")
    step = {"action": "light.turn_on", "entity_id": LIGHTS[0], "data": {"transition": 2}}
    assert got["config"] == [step, {"delay": 1}, step]
    error = await client.fail("ha_set", kind="automation", id="starry", patch=patch[1:2])
    assert "Nothing is at /actions/*/data/brightness" in error["error"]
    for _ in range(2):
        await client.call("ha_undo")


@pytest.mark.parametrize("argument", ["id", "ids"])
async def test_several_objects_in_one_read(home, argument):
    house, _ = home
    client = await house.client(visibility={"hide": {"entities": [LIGHTS[2]]}})
    deny = {"path": "id", "equals": "light.garage_light"}
    await settings(house, rules=[{"decision": "deny", "tools": ["ha_get"], "argument": deny}])
    ids = [*LIGHTS, "light.garage_light"]
    found = (await client.call("ha_get", kind="entity", **{argument: ids}))["objects"]
    assert found[:2] == [await client.call("ha_get", kind="entity", id=it) for it in ids[:2]]
    assert [(it["id"], it["code"]) for it in found[2:]] == [
        (ids[2], "not_found"),
        (ids[3], "denied"),
    ]
