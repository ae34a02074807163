"""An edit keeps comments or shows their loss, a move takes them along, and "applied" has effect."""

import asyncio

import pytest

from custom_components.mcp_steward.compat import loading
from custom_components.mcp_steward.config_files import Draft
from homeassistant.components import webhook
from homeassistant.exceptions import HomeAssistantError
from tests.editing import running, yaml_files
from tests.harness import boot

STEP = {"delay": 1}
OLD_STYLE = """\
- id: old
  alias: Old style
  trigger:  # when
    # the hall sensor
    platform: state  # not a device trigger
    entity_id: 'binary_sensor.hallway_motion'  # by the stairs
  action:
    # Only the porch:
    service: light.turn_on  # softly
    entity_id: light.porch_light
    # brightness: 3
"""
TRAVELLER = """\
# Runs at dusk.
- id: traveller
  alias: 'Traveller'   # named by Robin
  triggers: [{trigger: sun, event: sunset}]
  actions:
    # password: hunter2hunter2
    - delay: 5  # settle
"""
USER = """\
- id: user
  use_blueprint:
    path: house/motion_light.yaml
    input: {motion: binary_sensor.hallway_motion, light: light.porch_light}
"""
TWICE = """\
twice:  # the first try
  sequence: [{action: light.turn_on, entity_id: light.porch_light}]
twice:
  sequence: [{action: light.turn_off, entity_id: 'light.porch_light'}]
"""
FILES = {
    "automations.yaml": f"{OLD_STYLE}\n{TRAVELLER}\n{USER}",
    "scripts.yaml": TWICE,
    "packages/there.yaml": "automation: []\nscript:\n  a: !include ../a.yaml\n  b: !include ../a.yaml\n",
    "packages/flag.yaml": "input_boolean:\n  flag:\n    name: Flag  # of the shed\n",
    "a.yaml": "sequence: []\n",
}
OLD = {"kind": "automation", "id": "old"}
THERE = "packages/there.yaml"
BLUEPRINT = {
    "path": "house/motion_light.yaml",
    "input": {"motion": "binary_sensor.hallway_motion", "light": "light.porch_light"},
}


@pytest.fixture(scope="module")
async def shared(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("comments"), files=FILES, recorder=False) as house:
        yield house, await house.client()


@pytest.fixture
def home(shared):
    """Each test leaves the files, and what runs, as it found them."""
    house, _ = shared
    before = yaml_files(house), running(house)
    yield shared
    assert (yaml_files(house), running(house)) == before


def text(house, file="automations.yaml"):
    return (house.config_dir / file).read_text()


async def test_a_lone_step_becomes_a_list_with_its_comments(home):
    house, client = home
    patch = [
        {"op": "add", "path": "/actions/-", "value": STEP},
        {"op": "add", "path": "/actions/0/enabled", "value": True},
    ]
    await client.call("ha_set", **OLD, patch=patch)
    assert (
        "  action:\n    # Only the porch:\n    - service: light.turn_on  # softly\n"
        "      entity_id: light.porch_light\n      enabled: true\n      # brightness: 3\n"
        "    - delay: 1\n"
    ) in text(house)
    await client.call("ha_undo")


async def test_old_syntax_set_in_the_new_keeps_its_comments(home):
    house, client = home
    triggers = [{"trigger": "state", "entity_id": "binary_sensor.hallway_motion", "to": "on"}]
    await client.call("ha_set", **OLD, config={"triggers": triggers})
    await client.call(
        "ha_set", **OLD, patch=[{"op": "move", "from": "/trigger", "path": "/triggers"}]
    )
    assert (
        "  triggers:  # when\n    # the hall sensor\n    - trigger: state  # not a device trigger\n"
        "      entity_id: 'binary_sensor.hallway_motion'  # by the stairs\n"
    ) in text(house)
    await client.call("ha_undo")
    await client.call("ha_undo")


async def test_steps_that_are_nested_deeper_keep_their_comments(home):
    house, client = home
    config = {"actions": [{"parallel": [{"delay": 5}, STEP]}]}
    reply = await client.call("ha_set", kind="automation", id="traveller", config=config)
    assert "comments_removed" not in reply
    assert "        - delay: 5  # settle\n" in text(house)
    await client.call("ha_undo")


async def test_comments_that_must_go_are_shown_masked(home):
    _, client = home
    reply = await client.call("ha_delete", kind="automation", id="traveller", dry_run=True)
    gone = ["# named by Robin", "# password: [redacted]", "# settle"]
    assert reply["comments_removed"] == [f"automations.yaml: {it}" for it in gone]
    assert reply["diff"].endswith("- automations.yaml: # settle")


async def test_undoing_a_creation_leaves_what_the_owner_wrote_in_it(home):
    house, client = home
    config = {"alias": "Made", "triggers": [], "actions": [STEP]}
    await client.call("ha_set", kind="automation", config=config)
    path = house.config_dir / "automations.yaml"
    path.write_text(text(house).replace("  alias: Made\n", "  # Ask Sam\n  alias: Made  # mine\n"))
    await client.call("ha_undo")
    assert text(house) == FILES["automations.yaml"] + "# Ask Sam\n# mine\n"
    path.write_text(FILES["automations.yaml"])


@pytest.mark.parametrize("in_two_steps", [True, False])
async def test_an_object_moves_with_its_comments(home, in_two_steps):
    house, client = home
    it, was = {"kind": "automation", "id": "traveller"}, running(house)
    config = (await client.call("ha_get", **it))["config"]
    steps = [it | {"op": "delete"}, it | {"create": True, "config": config, "file": THERE}]
    reply = await client.call("ha_apply", changes=steps if in_two_steps else [it | {"file": THERE}])
    assert (reply["status"], reply["file"], reply.get("comments_removed")) == (
        "applied",
        THERE,
        None,
    )
    assert text(house) == f"{OLD_STYLE}\n{USER}"
    assert "".join(f"  {line}" for line in TRAVELLER.splitlines(True)) in text(house, THERE)
    assert running(house) == was
    await client.call("ha_undo")


async def test_a_move_is_undone_though_both_files_were_rewritten_since(home):
    house, client = home
    await client.call("ha_set", kind="automation", id="traveller", file=THERE)
    (house.config_dir / THERE).write_text(
        text(house, THERE).replace("alias: 'Traveller'", "alias: Traveller")
    )
    await client.call("ha_undo")
    assert "traveller" not in text(house, THERE)
    assert TRAVELLER.replace("'Traveller'", "Traveller") in text(house)
    for file in ("automations.yaml", THERE):
        (house.config_dir / file).write_text(FILES[file])


async def test_a_deleted_object_comes_back_with_its_comments_in_a_rewritten_file(home):
    house, client = home
    await client.call("ha_delete", kind="automation", id="traveller")
    path = house.config_dir / "automations.yaml"
    path.write_text("[]\n")
    await client.call("ha_undo")
    assert text(house) == TRAVELLER.removeprefix("# Runs at dusk.\n")
    path.write_text(FILES["automations.yaml"])


async def test_a_failed_change_is_taken_out_from_beside_a_hand_edit(home, monkeypatch):
    house, client = home
    path, load = house.config_dir / "automations.yaml", loading.async_load

    async def fail_after_a_hand_edit(*_):
        monkeypatch.setattr(loading, "async_load", load)
        await asyncio.to_thread(lambda: path.write_text(path.read_text() + "# by hand\n"))
        raise HomeAssistantError("Injected")

    monkeypatch.setattr(loading, "async_load", fail_after_a_hand_edit)
    error = await client.fail("ha_set", **OLD, config={"alias": "New"})
    assert "Nothing was changed" in error["error"]
    assert text(house) == FILES["automations.yaml"] + "# by hand\n"
    path.write_text(FILES["automations.yaml"])


async def test_a_change_that_would_touch_another_object_is_refused(home, monkeypatch):
    _, client = home
    update = Draft.update

    def update_the_wrong_one(files, _, data):
        return update(files, files.find("automation", "user")[0], data)

    monkeypatch.setattr(Draft, "update", update_the_wrong_one)
    error = await client.fail("ha_set", **OLD, config={"alias": "New"})
    assert "would also change another automation" in error["error"]


async def test_a_trigger_that_was_already_failing_does_not_block_a_rename(house):
    client = await house.client()
    house.expect_error("(?s).*Handler is already defined")
    webhook.async_register(house.hass, "other", "Other", "doorbell", None)
    path = house.config_dir / "packages/bell.yaml"
    path.write_text(
        "automation:\n  - id: bell\n    actions: []\n    triggers:\n"
        "      - {trigger: webhook, webhook_id: doorbell, local_only: true}\n"
        "      - {trigger: state, entity_id: light.porch_light}\n"
    )
    await house.hass.services.async_call("automation", "reload", blocking=True)
    await client.call("ha_refactor", old="light.porch_light", new="light.stoop")
    assert "light.stoop" in path.read_text()


async def test_a_helper_moves_too(home):
    house, client = home
    it = {"kind": "helper", "id": "input_boolean.flag"}
    config = (await client.call("ha_get", **it))["config"]
    steps = [it | {"op": "delete"}, it | {"create": True, "config": config, "file": THERE}]
    await client.call("ha_apply", changes=steps)
    assert "name: Flag  # of the shed" in text(house, THERE)
    assert "Flag" not in text(house, "packages/flag.yaml")
    await client.call("ha_undo")


async def test_a_script_defined_twice_in_one_file_is_two_objects(home):
    house, client = home
    rows = (await client.call("ha_list", kind="script"))["objects"]
    assert {it["id"]: it["state"] for it in rows if "shared_id" in it} == {
        "twice#1": "not loaded",
        "twice#2": "off",
    }
    await client.call("ha_refactor", old="light.porch_light", new="light.stoop")
    assert text(house, "scripts.yaml") == TWICE.replace("porch_light", "stoop")
    await client.call("ha_undo")
    await client.call("ha_set", kind="script", id="twice#1", config={"mode": "queued"})
    assert text(house, "scripts.yaml") == TWICE.replace("}]\ntwice", "}]\n  mode: queued\ntwice")
    await client.call("ha_undo")
    await client.call("ha_delete", kind="script", id="twice#2")
    assert text(house, "scripts.yaml") == "".join(TWICE.splitlines(True)[:2])
    assert running(house)["script.twice"][1]["sequence"][0]["action"] == "light.turn_on"
    await client.call("ha_undo")


@pytest.mark.parametrize(
    ("kind", "item_id", "config", "cause"),
    [
        ("automation", "old", {"use_blueprint": BLUEPRINT}, "take the place of the blueprint's"),
        ("automation", "user", {"actions": [STEP]}, "take_control"),
        ("automation", "user", {"trigger": []}, "take_control"),
        ("automation", "old", {"trigger": [], "triggers": []}, "mean the same"),
        ("script", "a", {"sequence": [STEP], "actions": []}, "mean the same"),
        ("automation", "old", {"max": 3}, "no effect in mode single"),
        (
            "automation",
            "user",
            {"use_blueprint": BLUEPRINT | {"input": BLUEPRINT["input"] | {"lihgt": "x"}}},
            "no input 'lihgt'",
        ),
        ("script", "a", {"alias": "Only A"}, "More than one script includes a.yaml"),
    ],
)
async def test_what_would_not_hold_is_refused(home, kind, item_id, config, cause):
    _, client = home
    assert cause in str(await client.fail("ha_set", kind=kind, id=item_id, config=config))


async def test_a_blueprint_takes_over_when_the_body_goes_with_it(home):
    house, client = home
    config = {"alias": "Old style", "use_blueprint": BLUEPRINT}
    await client.call("ha_set", **OLD, config=config, replace=True)
    assert running(house)["automation.old_style"][1]["triggers"][0]["to"] == "on"
    await client.call("ha_undo")
