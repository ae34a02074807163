"""The same object is judged alike, whichever kinds a change reaches it through."""

import asyncio
from unittest.mock import patch

import pytest

from custom_components.mcp_steward.changes.edits.regrouping import regroupings
from custom_components.mcp_steward.changes.external_edits.observer import Observer
from custom_components.mcp_steward.kinds.base import Impact
from custom_components.mcp_steward.kinds.registries import places
from custom_components.mcp_steward.policy.redaction.files import mask_named
from tests.editing import approve, replace, yaml_files
from tests.harness import boot

PACKAGE = """\
input_text:
  wifi:
    mode: password
    initial: hunter2hunter
  motto:
    initial: carpe diem
input_boolean:
  yam: {name: Yam}
input_number:
  door_code: {min: 0, max: 9999, initial: 4711}
script:
  nap:
    sequence: [{delay: 1}]
  open_lamps:
    sequence: [{action: lock.unlock, entity_id: group.lamps}]
  doze:
    sequence: [{delay: 1}]
group:
  lamps: {name: Lamps, entities: [light.porch_light]}
  locks: {name: Locks, entities: [lock.front_door]}
"""
FILE = {"kind": "file", "id": "packages/seams.yaml"}
UNLOCK = {"action": "lock.unlock", "target": {"entity_id": "lock.front_door"}}
MAXIMUM = {"name": "Most", "entity_ids": ["input_number.door_code"], "type": "max"}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    files = {FILE["id"]: PACKAGE}
    async with boot(tmp_path_factory.mktemp("seams"), files=files, components=["group"]) as house:
        house.editor = await house.client()
        await look(house)
        yield house


async def look(house):
    """Return the latest entry of the timeline, with what people have changed."""
    await house.hass.async_block_till_done()
    await house.entry.runtime_data.thread.run(lambda app: app.observer.look(thorough=True))
    return next(iter((await house.editor.call("ha_get_changes"))["changes"]), None)


def in_file(path, value):
    return FILE | {"patch": [{"op": "add", "path": path, "value": value}]}


WAITING = {
    "a step that changes nothing, after the file's": [
        in_file("/script/nap/sequence/0", UNLOCK),
        {"kind": "script", "id": "nap", "patch": replace("/sequence/1/delay", 1)},
    ],
    "a new name, after the file's step": [
        in_file("/script/nap/sequence/0", UNLOCK),
        {"kind": "script", "id": "nap", "config": {"alias": "Nap"}},
    ],
    "a lock among commas": [in_file("/group/lamps/entities", "light.porch_light, LOCK.front_door")],
    "a group of locks in a group": [in_file("/group/lamps/entities/-", "group.locks")],
    "a password made text": [in_file("/input_text/wifi", {"mode": "text"})],
    "a helper made from a secret": [
        {"kind": "helper", "config": {"helper_type": "min_max", **MAXIMUM}}
    ],
    "a sensor made from a secret": [in_file("/sensor", [{"platform": "min_max", **MAXIMUM}])],
    "an image from an address": [
        in_file("/template", [{"image": [{"name": "Far", "url": "http://example.invalid/a.png"}]}])
    ],
}


@pytest.mark.parametrize("name", WAITING)
async def test_it_waits_for_a_person(home, name):
    before = yaml_files(home)
    reply = await home.editor.call("ha_apply", changes=WAITING[name])
    assert (reply["status"], yaml_files(home)) == ("pending_approval", before)
    assert "hunter2" not in str(reply)


async def test_a_file_and_an_object_in_it_change_together(home):
    before = yaml_files(home)
    changes = [
        in_file("/group/locks/name", "Doors"),
        in_file("/script/doze/alias", "Doze"),
        {"kind": "script", "id": "nap", "config": {"alias": "Nap"}},
    ]
    assert (await home.editor.call("ha_apply", changes=changes))["status"] == "applied"
    assert all(it in yaml_files(home)[FILE["id"]] for it in (b"Doors", b"Doze", b"Nap"))
    assert (await home.editor.call("ha_undo"))["status"] == "applied"
    assert yaml_files(home) == before


async def test_a_passwords_first_value_is_masked_in_its_file(home):
    client = home.editor
    text = (await client.call("ha_get", **FILE))["config"]["text"]
    assert "hunter2" not in text + str(await client.call("ha_get", **FILE, path="/input_text"))
    assert "carpe diem" in text
    error = await client.fail("ha_set", **FILE, patch=replace("/input_text/wifi/mode", "text"))
    assert "would show /input_text/wifi/initial" in error["error"]
    error = await client.fail("ha_set", **FILE, config={"text": text.replace("password", "text")})
    assert "keeps a secret only in its own line" in error["error"]
    await client.call("ha_set", **FILE, config={"text": text + "# More\n"})
    await client.call("ha_set", **in_file("/input_text/wifi/name", "Wifi"))
    assert b"initial: hunter2hunter" in yaml_files(home)[FILE["id"]]


@pytest.mark.parametrize(
    "block",
    [
        "a: {initial: sesame, mode: password}",
        "a:\n  initial: 'sesame'\n\n# Note\n  mode: \"password\"",
        "a:\n  mode: password\n  initial: >\n    sesame",
        "a: {mode: password,\n  initial: sesame}",
        "a: {initial: sesame,\n  mode: password}",
    ],
)
def test_only_a_passwords_own_block_is_masked(block):
    masked = mask_named("a.yaml", f"b: {{initial: one}}\n{block}\nc: {{initial: two}}\n")
    assert [it in masked for it in ("one", "sesame", "two")] == [True, False, True]


async def test_a_new_helper_does_not_inherit_a_password(home):
    client, safe = home.editor, {"kind": "helper", "id": "input_text.safe"}
    await client.call("ha_set", **safe, create=True, config={"name": "Safe", "mode": "password"})
    data = {"entity_id": safe["id"], "value": "sesame"}
    await home.hass.services.async_call("input_text", "set_value", data, blocking=True)
    await client.call("ha_delete", **safe)
    await approve(home, await client.call("ha_set", **safe, create=True, config={"name": "Safe"}))
    assert home.hass.states.get(safe["id"]).state == "sesame"


async def test_a_helper_is_deleted_and_made_anew_in_one_change(home):
    def anew(key):
        address = {"kind": "helper", "id": key}
        return [{"op": "delete", **address}, {**address, "create": True, "config": {"name": "New"}}]

    client = home.editor
    await client.call("ha_set", kind="helper", config={"type": "counter", "name": "Old", "step": 5})
    await client.call("ha_apply", changes=anew("counter.old"))
    assert [(it["name"], it["step"]) for it in await home.ws("counter/list")] == [("New", 1)]
    assert "two changes" in str(await client.fail("ha_apply", changes=anew("input_boolean.yam")))


async def test_an_entity_that_the_change_itself_makes(home):
    changes = [
        {"kind": "helper", "config": {"type": "input_boolean", "name": "Soon"}},
        {"kind": "entity", "id": "input_boolean.soon", "config": {"area_id": "kitchen"}},
    ]
    assert "second one" in (await home.editor.fail("ha_apply", changes=changes))["next"]


async def test_a_hand_edit_of_a_yaml_helper_is_undone(home):
    before, path = yaml_files(home), home.config_dir / FILE["id"]
    await look(home)
    path.write_text(path.read_text().replace("name: Yam", "name: Yum"))
    await home.editor.call("ha_undo", id=(await look(home))["change_id"])
    assert yaml_files(home) == before


async def test_a_field_that_was_not_cleared_is_not_said_to_be(home):
    area = {"kind": "area", "id": "kitchen"}
    await home.editor.call("ha_set", **area, config={"icon": "mdi:stove"})
    with patch.object(places.registries, "async_update"):
        error = await home.editor.fail("ha_set", **area, patch=[{"op": "remove", "path": "/icon"}])
    assert "read back" in error["error"]


async def test_an_entity_and_its_device_are_read_with_their_names(home):
    entity = await home.editor.call("ha_get", kind="entity", id="light.porch_light")
    device = await home.editor.call("ha_get", kind="device", id=entity["device"])
    assert entity["name"] == device["name"] == "Porch Light"


@pytest.mark.parametrize("content", ["[[[ return 1 ]]]", "{{ states('input_text.wifi') }}"])
async def test_bringing_back_what_a_person_took_out(home, content):
    for cards in ([{"type": "markdown", "content": content}], []):
        config = {"views": [{"cards": cards}]}
        await home.ws("lovelace/config/save", url_path="family-home", config=config)
        entry = await look(home)
    await approve(home, await home.editor.call("ha_undo", id=entry["change_id"]))
    await home.editor.call("ha_delete", kind="dashboard", id="family-home")
    assert (await home.editor.call("ha_undo"))["status"] == "applied"


async def test_a_save_during_a_look_names_its_user(home):
    await look(home)
    read, hass = Observer._read, home.hass

    async def late(*given, **more):
        save = home.ws("lovelace/config/save", url_path="family-home", config={"views": [{}]})
        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(save, hass.loop))
        return await read(*given, **more)

    with patch.object(Observer, "_read", late):
        assert (await look(home))["by"] == home.admin.name


async def test_a_rename_that_would_unmask_a_state_waits(home):
    old, new = "input_number.door_code", "input_number.plain"

    async def reasons(app):
        return await regroupings(app.policy, Impact(renamed={old: new}))

    assert "masked" in str(await home.entry.runtime_data.thread.run(reasons))
