"""Reading and editing files, by key path and whole."""

import pytest

from tests.editing import approve, automation, replace, yaml_files
from tests.harness import boot

GARDEN = """\
# Garden. Old router password: tulip-7781
input_boolean:
  watering:  # by the shed
    name: 'Watering'

rest_command:
  north:
    url: http://north.invalid/
    password: first-one-91
    username: me
  south:
    url: http://south.invalid/
    password: second-one-92
    username: me
"""
UNLOCK = {"action": "lock.unlock", "target": {"entity_id": "lock.front_door"}}
LIGHT = {"action": "light.turn_on", "target": {"entity_id": "light.porch_light"}}
FILES = {
    "packages/garden.yaml": GARDEN,
    "packages/door.yaml": "script:\n  door:\n    sequence: !include ../steps/door.yaml\n",
    "steps/door.yaml": "- delay: 1\n",
    "packages/open.yaml": (
        "script:\n  open:\n    alias: Open\n"
        "    sequence: [{action: lock.unlock, target: {entity_id: lock.front_door}}]\n"
    ),
    "www/notes.txt": "wifi quartz-heron-lantern-58\napi_key = abc-123-def\nbins: Monday\n",
    "custom_components/gadget/const.py": 'TOKEN = "tok-55-aa"\ntoken = fetch()\n',
}
ID = {"kind": "file", "id": "packages/garden.yaml"}


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("files"), files=FILES) as running:
        yield running


@pytest.fixture(scope="module")
async def client(house):
    return await house.client()


@pytest.fixture
def garden(house):
    path = house.config_dir / ID["id"]
    yield path
    path.write_text(GARDEN)


def new(file="packages/new.yaml", **config):
    return {"id": file, "create": True, "config": config}


def add(path, value, file="configuration.yaml"):
    return {"id": file, "patch": [{"op": "add", "path": path, "value": value}]}


def switch(step):
    return [{"switch": [{"name": "Thing", "state": "{{ true }}", "turn_on": [step]}]}]


async def test_a_key_path_changes_only_its_own_text(house, client, garden):
    path = "/input_boolean/watering/name"
    assert (await client.call("ha_get", **ID, path=path))["config"] == "Watering"
    reply = await client.call("ha_set", **ID, patch=replace(path, "Hose"))
    assert garden.read_text() == GARDEN.replace("'Watering'", "'Hose'")
    assert reply["reload_with"] == ["input_boolean.reload"]
    await client.call("ha_call_service", service=reply["reload_with"][0])
    assert house.hass.states.get("input_boolean.watering").name == "Hose"
    await client.call("ha_undo")
    assert garden.read_text() == GARDEN


async def test_a_file_that_is_a_list_takes_a_patch(house, client):
    before = yaml_files(house)
    await client.call("ha_set", kind="file", **add("/-", automation(id="n"), "automations.yaml"))
    assert yaml_files(house)["automations.yaml"].startswith(before["automations.yaml"])
    assert (await client.call("ha_get", kind="automation", id="n"))["state"] == "not loaded"
    await client.call("ha_undo")
    assert yaml_files(house) == before


async def test_text_is_redacted(client):
    replies = [
        await client.call("ha_get", kind="file", id=file) for file in (*FILES, "secrets.yaml")
    ]
    replies.append(await client.call("ha_get", **ID, path="/rest_command"))
    replies.append(await client.call("ha_delete", **ID, dry_run=True))
    for secret in ("tulip", "first-one", "second-one", "quartz", "abc-123", "tok-55", "73914862"):
        assert secret not in str(replies)
    for kept in ("by the shed", "Monday", "token = fetch()", "'alarm_code', 'wifi_password'"):
        assert kept in str(replies)


async def test_masks_sent_back_keep_their_values(client, garden):
    text = (await client.call("ha_get", **ID))["config"]["text"]
    await client.call("ha_set", **ID, config={"text": "# New\n" + text.replace("shed", "gate")})
    assert garden.read_text() == "# New\n" + GARDEN.replace("shed", "gate")


async def test_a_mask_follows_its_own_block(house, client, garden):
    text = (await client.call("ha_get", **ID))["config"]["text"]
    north = slice(text.index("  north"), text.index("  south"))
    reply = await client.call("ha_set", **ID, config={"text": text.replace(text[north], "")})
    result = await approve(house, reply)
    assert result["status"] == "applied", result
    assert "second-one-92" in garden.read_text()
    assert "first-one-91" not in garden.read_text()


@pytest.mark.parametrize(
    ("old", "sent"),
    [
        ("name: 'Watering'", "name: [redacted]"),
        ("  north:\n    url: http://north.invalid/\n", "  north:\n   payload: |\n"),
        ("# Garden", "input_text:\n a:\n  name: |\n   x\n# Garden, moved"),
    ],
)
async def test_a_mask_cannot_be_moved(client, garden, old, sent):
    text = (await client.call("ha_get", **ID))["config"]["text"]
    error = await client.fail("ha_set", **ID, config={"text": text.replace(old, sent)})
    assert "keeps a secret only" in error["error"]
    assert garden.read_text() == GARDEN


@pytest.mark.parametrize("guess", ["abc-123-def", "wrong"])
async def test_a_guess_is_not_confirmed(client, guess):
    notes = {"kind": "file", "id": "www/notes.txt"}
    text = (await client.call("ha_get", **notes))["config"]["text"]
    sent = {"text": text.replace("= [redacted]", f"= {guess}")}
    reply = await client.call("ha_set", **notes, config=sent, dry_run=True)
    assert "replaces a secret" in reply["needs_approval"][0]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (new(automation=[automation(actions=[UNLOCK])]), "lock.front_door"),
        (new(script={"x": {"sequence": [UNLOCK]}}), "lock.front_door"),
        (new(scene=[{"name": "x", "entities": {"lock.front_door": "unlocked"}}]), "lock.front"),
        (new(template=switch(UNLOCK)), "lock.front_door"),
        (
            new(
                template={
                    "triggers": [{"trigger": "event", "event_type": "x"}],
                    "actions": [UNLOCK],
                }
            ),
            "lock.front",
        ),
        (add("/-", UNLOCK, "steps/door.yaml"), "lock.front_door"),
        (add("/script/open/sequence/0", {"delay": 5}, "packages/open.yaml"), "lock.front_door"),
        ({"id": "packages/open.yaml", "config": {"text": ""}}, "lock.front_door"),
        (new(shell_command={"x": "true"}), "adds or runs code"),
        (new(**{"command_line two": []}), "adds or runs code"),
        (new(sensor=[{"platform": "rest"}]), "the key sensor"),
        (new(mystery={}), "the key mystery"),
        (add("/http", {}), "the key http"),
        (add("/lovelace", {}), "the key lovelace"),
        (add("/homeassistant/name", "x"), "the key homeassistant"),
        (new(input_text={"x": {"initial": "!secret wifi_password"}}), "!secret wifi_password"),
        (new(input_text={"x": {"initial": "!env_var PATH"}}), "!env_var"),
        (new("dashboards/a.yaml", title="!secret wifi_password"), "!secret"),
        (new("dashboards/a.yaml", title="[[[ return 1 ]]]"), "code"),
        (new("www/a.js", text="1"), "code"),
        (new("www/a.svg", text="<svg/>"), "code"),
        (new("custom_templates/a.jinja", text="x"), "code"),
        (new("known_devices.yaml", text="{}"), "known_devices"),
        (new(automation=[automation()]), None),
        (new(template=switch(LIGHT)), None),
        (new(counter={"x": {}}, sensor=[{"platform": "time_date"}]), None),
        (add("/script/open/alias", "Renamed", "packages/open.yaml"), None),
        (add("/input_boolean/more", {}, "packages/garden.yaml"), None),
        (new("dashboards/a.yaml", views=[]), None),
        (new("www/a.css", text="a {}"), None),
    ],
)
async def test_yaml_is_judged_key_by_key(client, step, reason):
    reply = await client.call("ha_set", kind="file", **step, dry_run=True)
    asks = reply.get("needs_approval")
    assert reason in str(asks) if reason else asks is None


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (new(text="a: [1"), "not valid YAML"),
        (new(automation=[automation(mode="sometimes")]), "/mode"),
        (new(automation=[automation(entity="light.porch_lite")]), "light.porch_light"),
        (new(automation=[automation(id="a"), automation(id="a")]), "the id a"),
        (new(template=[{"sensor": [{"name": "x", "state": "{{ 1"}]}]), "template"),
        (new(input_boolean={"guest_mode": {"name": "Twice"}}), "duplicate"),
        (new(counter="!include nowhere.yaml"), "does not exist"),
        (new(counter="!secret nothing"), "not defined"),
        (new("packages/Not A Slug.yaml", counter={}), "slug"),
        ({"id": "packages/garden.yaml", "config": {"text": "- 1"}}, "not a mapping"),
    ],
)
async def test_a_fault_is_named_and_nothing_is_written(house, client, step, cause):
    before = yaml_files(house)
    assert cause in str(await client.fail("ha_set", kind="file", **step))
    assert yaml_files(house) == before


@pytest.mark.parametrize("file", ["configuration.yaml", "scripts.yaml"])
async def test_what_the_start_needs_cannot_be_deleted(client, file):
    assert "could not load" in (await client.fail("ha_delete", kind="file", id=file))["error"]


async def test_a_failed_check_rolls_back(house, client):
    before = yaml_files(house)
    changes = [
        {"op": "set", "kind": "file", **it}
        for it in (add("/shell_command", {"Not A Slug": "true"}), new(counter={"x": {}}))
    ]
    result = await approve(house, await client.call("ha_apply", changes=changes))
    assert result["status"] == "failed"
    assert "configuration check failed: shell_command" in result["error"]
    assert yaml_files(house) == before


async def test_a_new_integration_takes_a_restart(house, client):
    before = yaml_files(house)
    changes = [
        {"op": "set", "kind": "file", **it}
        for it in (add("/shell_command", "!include sh/all.yaml"), new("sh/all.yaml", nap="true"))
    ]
    result = await approve(house, await client.call("ha_apply", changes=changes))
    assert (result["status"], result["takes_effect"]) == ("applied", "after a restart")
    await approve(house, await client.call("ha_undo"))
    assert yaml_files(house) == before


async def test_line_ends_and_a_bom_survive_a_whole_text(client, garden):
    garden.write_bytes(b"\xef\xbb\xbf" + GARDEN.replace("\n", "\r\n").encode())
    before = garden.read_bytes()
    text = (await client.call("ha_get", **ID))["config"]["text"]
    sent = text.lstrip("\ufeff").replace("\r", "").replace("shed", "gate")
    await client.call("ha_set", **ID, config={"text": sent})
    assert garden.read_bytes() == before.replace(b"shed", b"gate")
