"""After a rename, each place that spells the old id has the new one or is in the reply."""

import pytest

from tests.editing import yaml_files
from tests.harness import boot

OLD, NEW = "light.porch_light", "light.stoop"
PACKAGE = """\
homeassistant:
  customize:
    Light.Porch_Light: {icon: "mdi:coach-lamp"}
  customize_glob:
    "light.porch_light*": {assumed_state: false}
template:
  - sensor:
      - name: Commented
        state: >-
          {# Once light.porch_light #} 1
      - name: Both
        state: >-
          {{ states('light.porch_light') }}
          {# Why light.porch_light? #}
      - {name: Spare, unique_id: spare, default_entity_id: sensor.reserve, state: "1"}
      - {name: Moved, unique_id: moved, default_entity_id: sensor.long_gone, state: "1"}
script:
  tell:
    description: Tells of light.porch_light.
    sequence:
      - action: persistent_notification.create
        data: {message: "light.porch_light is {{ states('light.porch_light') }}"}
"""
FILES = {
    "packages/porch.yaml": PACKAGE,
    "ui-lovelace.yaml": "views:\n  - cards: [{entity: light.porch_light}]\n  - !include ui/a.yaml\n",
    "ui/a.yaml": "cards:\n" + "  - entity: light.porch_light\n" * 25,
    "dashboards/old.yaml": "views:\n  - title: \"{{ states('light.porch_light') }}\"\n",
    "dashboards/broken.yaml": "entity: light.porch_light\n- [\n",
    "private/closed.yaml": "entity: light.porch_light\n",
}
SCRIPT = "[[[ return states['light.porch_light'].state == 'on' ? 'toggle' : 'none' ]]]"


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("h"), files=FILES, components=["frontend"]) as house:
        card = {"type": "custom:button-card", "tap_action": {"action": SCRIPT}}
        await house.ws("lovelace/dashboards/create", url_path="a-b", title="Cards")
        await house.ws(
            "lovelace/config/save", url_path="a-b", config={"views": [{"cards": [card]}]}
        )
        yield house, await house.client()


async def test_no_old_id_is_left_unlisted(home):
    house, client = home
    before = yaml_files(house)
    reply = await client.call("ha_refactor", old=OLD, new=NEW)
    assert reply["status"] == "applied"
    left = {
        (file, None if "broken" in file else number)
        for file, text in yaml_files(house).items()
        for number, line in enumerate(text.decode().splitlines(), 1)
        if OLD in line.lower() and not file.startswith("private/")
    }
    listed = [(it["file"], it.get("line")) for it in reply["not_rewritten"]]
    listed += [(file, it) for file, lines in reply["more_places"].items() for it in lines]
    assert sorted(listed) == sorted(left), set(listed) ^ left
    assert len(listed) == len(reply["not_rewritten"]) + reply["more_not_rewritten"] == 33
    await client.call("ha_undo")
    assert yaml_files(house) == before


async def test_a_cards_javascript_and_a_key_with_capitals_are_rewritten(home):
    house, client = home
    await client.call("ha_refactor", old=OLD, new=NEW)
    await house.hass.async_block_till_done()
    assert house.hass.states.get(NEW).attributes["icon"] == "mdi:coach-lamp"
    (card,) = (await house.ws("lovelace/config", url_path="a-b"))["views"][0]["cards"]
    assert card["tap_action"]["action"] == SCRIPT.replace(OLD, NEW)
    await client.call("ha_undo")
    assert (house.config_dir / "packages/porch.yaml").read_text() == PACKAGE


async def test_a_text_that_uses_an_entity_is_no_doubt_as_well(home):
    users = (await home[1].call("ha_find_references", id=OLD))["used_by"]
    assert [it.get("doubt") for it in users if it["id"] == "sensor.both"] == [None]


async def test_a_default_entity_id_is_no_reference_but_follows_a_rename(home):
    house, client = home
    assert not (await client.call("ha_find_references", id="sensor.reserve")).get("used_by")
    config = {"default_entity_id": "sensor.nowhere_yet"}
    reply = await client.call("ha_set", kind="helper", id="sensor.long_gone", config=config)
    assert (reply["status"], reply.get("warnings")) == ("applied", None)
    assert "nowhere_yet" not in str(await client.call("ha_audit", checks="unknown_reference"))
    await client.call("ha_undo")

    await client.call("ha_refactor", old="sensor.reserve", new="sensor.extra")
    written = (house.config_dir / "packages/porch.yaml").read_text()
    assert written == PACKAGE.replace("sensor.reserve", "sensor.extra")
    await client.call("ha_undo")


async def test_a_universal_players_attribute_sources_follow_a_rename(tmp_path):
    text = f"""\
media_player:
  - platform: universal
    name: Lounge
    attributes:
      state: {OLD}
      volume_level: {OLD}|brightness
      source: {OLD} | effect
"""
    async with boot(tmp_path, faults=False, files={"packages/player.yaml": text}) as house:
        reply = await (await house.client()).call("ha_refactor", old=OLD, new=NEW)
        assert reply["status"] == "applied"
        assert (house.config_dir / "packages/player.yaml").read_text() == text.replace(OLD, NEW)
