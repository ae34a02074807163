"""Keys and includes as people write them."""

import pytest

from tests.editing import replace, yaml_files
from tests.harness import boot
from tests.harness.watchdog import watchdog

SHADOWED = "already exists - ignoring: group.night_lights|invalid slug Porch On"
FILES = {
    "packages/porch.yaml": """\
group:
  Porch Lights:  # by the door
    entities: [light.porch_light]
  Night-lights: [light.porch_light, light.bedroom_ceiling]
  Café: light.bedroom_ceiling
  night_lights: [light.porch_light]
script:
  Porch On:
    sequence: [{action: light.turn_on, target: {entity_id: light.porch_light}}]
""",
    "packages/wall.yaml": (
        "lovelace:\n  dashboards:\n    wall-panel:\n      mode: yaml\n      title: Wall\n"
        "      filename: ui/wall.yaml\n"
    ),
    "ui/wall.yaml": "views:\n  - !include .views/hall.yaml\n",
    "ui/.views/hall.yaml": "cards: !include_dir_list ../../cards\n",
    "ui-lovelace.yaml": "views: !include ui/former.yaml\n",
    "ui/former.yaml": "[]\n",
    "cards/clock.yaml": "type: clock\n",
    "packages/.old/unused.yaml": "private: true\n",
    "ui/unused.yaml": "private: true\n",
}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    watchdog.expected.append(SHADOWED)
    async with boot(tmp_path_factory.mktemp("h"), files=FILES, components=["frontend"]) as house:
        yield house, await house.client()


def members(house, group):
    return list(house.hass.states.get(group).attributes["entity_id"])


async def test_a_group_is_known_by_the_slug_of_its_key(home):
    house, client = home
    house.expect_error(SHADOWED)
    before = yaml_files(house)
    for group, line in ("group.porch_lights", 2), ("group.night_lights", 4), ("group.cafe", 5):
        got = await client.call("ha_get", kind="group", id=group)
        assert (got["file"], got["line"]) == ("packages/porch.yaml", line)
        assert got["state"] == house.hass.states.get(group).state
    patch = replace("/entities/0", "light.bedroom_ceiling")
    reply = await client.call("ha_set", kind="group", id="group.porch_lights", patch=patch)
    assert reply["status"] == "applied"
    assert members(house, "group.porch_lights") == ["light.bedroom_ceiling"]
    await client.call("ha_undo")
    await client.call("ha_delete", kind="group", id="group.cafe")
    assert house.hass.states.get("group.cafe") is None
    await client.call("ha_undo")
    assert yaml_files(house) == before


async def test_a_rename_reaches_them_and_a_script_that_its_key_keeps_from_loading(home):
    house, client = home
    house.expect_error(SHADOWED)
    before = yaml_files(house)
    reply = await client.call("ha_refactor", old="light.porch_light", new="light.stoop")
    assert reply["status"] == "applied"
    assert members(house, "group.porch_lights") == ["light.stoop"]
    assert members(house, "group.night_lights") == ["light.stoop", "light.bedroom_ceiling"]
    assert "invalid slug Porch On" in str(reply["warnings"])
    assert b"porch_light" not in yaml_files(house)["packages/porch.yaml"]
    await client.call("ha_undo")
    assert yaml_files(house) == before


async def test_what_a_yaml_dashboard_includes_is_a_file(home):
    _, client = home
    listed = {it["id"] for it in (await client.call("ha_list", kind="file", limit=500))["objects"]}
    for file in ("ui/wall.yaml", "ui/.views/hall.yaml", "cards/clock.yaml", "ui/former.yaml"):
        assert file in listed
        assert (await client.call("ha_get", kind="file", id=file))["config"]["text"] == FILES[file]
    for file in ("ui/unused.yaml", "packages/.old/unused.yaml"):
        assert file not in listed
        assert (await client.fail("ha_get", kind="file", id=file))["code"] == "denied"
