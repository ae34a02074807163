"""Keys, ids and names that YAML reads as numbers."""

import pytest

from tests.editing import yaml_files
from tests.harness import boot
from tests.harness.watchdog import watchdog

COMPLAINTS = "(?s).*(non string unique_id|Error adding entity script.12|expected str)"
PACKAGE = """\
script:
  123:
    sequence: [{action: light.turn_on, entity_id: light.porch_light, alias: 5}]
automation:
  - id: 1735829912399
    triggers: [{trigger: state, entity_id: light.porch_light}]
    actions: []
  - alias: 2025
    description: 12
    triggers: [{trigger: state, entity_id: light.porch_light, id: 1}]
    actions: []
scene:
  - {id: 9, name: 1999, entities: {light.porch_light: on}}
template:
  - unique_id: 3
    sensor: {name: 12, unique_id: 13, state: 14}
"""


@pytest.fixture(scope="module")
async def booted(tmp_path_factory):
    watchdog.expected.append(COMPLAINTS)
    async with boot(tmp_path_factory.mktemp("h"), files={"packages/n.yaml": PACKAGE}) as house:
        yield house, await house.client()


@pytest.fixture
def home(booted):
    booted[0].expect_error(COMPLAINTS)
    return booted


@pytest.mark.parametrize(
    ("kind", "name", "change"),
    [
        ("automation", "automation.2025", {"mode": "queued"}),
        ("scene", "scene.1999", {"icon": "mdi:cat"}),
        ("helper", "sensor.12", {"icon": "mdi:cat"}),
    ],
)
async def test_each_is_read_and_edited(home, kind, name, change):
    house, client = home
    before = yaml_files(house)
    assert (await client.call("ha_get", kind=kind, id=name))["name"] == name.partition(".")[2]
    assert (await client.call("ha_set", kind=kind, id=name, config=change))["status"] == "applied"
    await client.call("ha_undo")
    assert yaml_files(house) == before


async def test_a_script_that_home_assistant_cannot_name_is_found(home):
    _, client = home
    assert (await client.call("ha_get", kind="entity", id="script.123"))["id"] == "script.123"
    assert (await client.call("ha_get", kind="script", id="123"))["state"] == "not loaded"
    assert (await client.fail("ha_get", kind="script", id="script.123"))["code"] == "not_found"
    config = {"icon": "mdi:cat"}
    reply = await client.call("ha_set", kind="script", id="123", config=config, dry_run=True)
    assert "in quotes" in str(reply["warnings"])


async def test_a_rename_passes_through_those_that_do_not_load(home):
    house, client = home
    reply = await client.call("ha_refactor", old="light.porch_light", new="light.stoop")
    assert reply["status"] == "applied"
    assert yaml_files(house)["packages/n.yaml"].decode() == PACKAGE.replace("porch_light", "stoop")
    assert "expected str" in str(reply["warnings"])
    await client.call("ha_undo")
    assert yaml_files(house)["packages/n.yaml"].decode() == PACKAGE
