"""What a model would otherwise have to know by itself."""

import pytest

from homeassistant.helpers import entity_registry as er
from tests.harness import boot

FILES = {
    "packages/wall.yaml": (
        "lovelace:\n  dashboards:\n    wall-panel: {mode: yaml, title: Wall, filename: wall.yaml}\n"
    ),
    "wall.yaml": "views:\n  - cards:\n      - !include popups/note.yaml\n",
    "popups/note.yaml": "type: markdown\ncontent: Hello\n",
}


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), files=FILES) as house:
        house.owner = await house.client()
        yield house


async def test_a_patch_appends_to_a_list_that_is_left_out(house):
    patch = [{"op": "add", "path": "/labels/-", "value": "energy"}]
    await house.owner.call("ha_set", kind="entity", id="light.kitchen_lamp", patch=patch)
    assert er.async_get(house.hass).async_get("light.kitchen_lamp").labels == {"energy"}


async def test_a_file_in_www_is_said_to_be_public(house):
    for file, is_public in (("www/note.txt", True), ("custom_templates/note.jinja", False)):
        reply = await house.owner.call(
            "ha_set", kind="file", id=file, config={"text": "Hello"}, create=True, dry_run=True
        )
        assert ("without a login" in str(reply)) == is_public


async def test_cameras_are_said_to_be_off(house):
    for client, is_off in ((house.owner, True), (await house.client(cameras=True), False)):
        overview = await client.call("ha_get_overview")
        state = await client.call("ha_get_state", entity_ids="camera.driveway")
        assert ["cameras are off" in str(it) for it in (overview, state)] == [is_off] * 2


async def test_a_file_that_a_dashboard_includes_is_open(house):
    reply = await house.owner.call("ha_get", kind="file", id="popups/note.yaml")
    assert reply["config"]["text"] == FILES["popups/note.yaml"]
