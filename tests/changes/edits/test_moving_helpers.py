"""A helper in YAML moves to another file with its comments, and stays the entity that it was."""

import pytest

from tests.editing import yaml_files
from tests.harness import boot

HERE, THERE = "packages/here.yaml", "packages/there.yaml"
TEXT = """\
input_boolean:
  stays:
  # About flag
  flag:
    name: Flag  # inside flag
utility_meter:
  stays:
    source: sensor.coffee_maker_energy
  # About daily
  daily:
    source: sensor.coffee_maker_energy  # inside daily
sensor:
  - {platform: random, name: Stays too}
  # About mean
  - platform: min_max
    name: Mean  # inside mean
    entity_ids: [sensor.coffee_maker_power, sensor.washing_machine_power]
template:
  - sensor:
      - {name: Neighbour, state: "1"}
      # About mood
      - name: Mood  # inside mood
        state: >-
          {{ 1 +
             1 }}
  # About bell
  - triggers: [{trigger: event, event_type: ring}]
    actions: [{action: counter.increment, entity_id: counter.coffees}]
    sensor:
      - name: Bell  # inside bell
        state: rung
      - {name: Chime, state: rung}
  - sensor:
      - {name: Twin, state: "1"}
      - {name: Twin, state: "2"}
"""


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    files = {HERE: TEXT, THERE: "# The other one\ninput_button:\n  press:\n"}
    async with boot(tmp_path_factory.mktemp("moving"), files=files) as house:
        yield house, await house.client()


@pytest.mark.parametrize(
    "entity_id", ["input_boolean.flag", "sensor.daily", "sensor.mean", "sensor.mood", "sensor.bell"]
)
async def test_a_move_takes_the_comments_along_and_is_undone_to_the_byte(home, entity_id):
    house, client = home
    it, name, before = (
        {"kind": "helper", "id": entity_id},
        entity_id.split(".")[1],
        yaml_files(house),
    )
    config, state = (
        (await client.call("ha_get", **it))["config"],
        house.hass.states.get(entity_id).state,
    )
    reply = await client.call("ha_set", **it, file=THERE)
    assert (reply["status"], reply.get("comments_removed")) == ("applied", None)
    got, files = await client.call("ha_get", **it), yaml_files(house)
    assert (got["config"], got["file"], house.hass.states.get(entity_id).state) == (
        config,
        THERE,
        state,
    )
    for comment in (f"# About {name}", f"# inside {name}"):
        assert [files[file].count(comment.encode()) for file in (HERE, THERE)] == [0, 1]
    assert (b"Chime" in files[THERE]) == (name == "bell")
    assert b"Neighbour" in files[HERE]
    await client.call("ha_undo")
    assert yaml_files(house) == before


async def test_a_move_and_an_edit_in_one_step(home):
    house, client = home
    before = yaml_files(house)
    await client.call("ha_set", kind="helper", id="sensor.mood", file=THERE, config={"state": "7"})
    assert house.hass.states.get("sensor.mood").state == "7"
    assert b"# inside mood" in yaml_files(house)[THERE]
    await client.call("ha_undo")
    assert (yaml_files(house), house.hass.states.get("sensor.mood").state) == (before, "2")


async def test_what_does_not_move(home):
    _, client = home
    await client.call(
        "ha_set", kind="helper", config={"helper_type": "input_boolean", "name": "Kept"}
    )
    for entity_id, file, cause in (
        ("sensor.twin", THERE, "could swap"),
        ("input_boolean.kept", THERE, "is stored"),
        ("sensor.mood", "notes/loose.yaml", "notes/loose.yaml"),
    ):
        assert (
            cause in (await client.fail("ha_set", kind="helper", id=entity_id, file=file))["error"]
        )
