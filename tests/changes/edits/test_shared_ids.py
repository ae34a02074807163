"""Objects that share an id, or have none, are each an object of their own."""

import re

import pytest

from homeassistant.helpers import entity_registry as er
from tests.editing import running, yaml_files
from tests.harness import boot
from tests.harness.watchdog import watchdog

LAMP = "light.porch_light"


def block(key, alias, event, service="light.turn_on"):
    return (
        f"  - # about {event}\n"
        + (f"    id: '{key}'\n" if key else "")
        + (f"    alias: {alias}\n" if alias else "")
        + f"    triggers: [{{trigger: event, event_type: {event}}}]\n"
        + f"    actions: [{{service: {service}, entity_id: {LAMP}}}]\n"
    )


def script(alias, service):
    return f"script:\n  both:\n    alias: {alias}\n    sequence: [{{action: {service}, entity_id: {LAMP}}}]\n"


FILES = {
    "automations.yaml": "[]\n",
    "scripts.yaml": "{}\n",
    "scenes.yaml": "".join(
        f"- id: mood\n  name: Mood {state}\n  entities:\n    {LAMP}: '{state}'\n"
        for state in ("on", "off")
    ),
    "packages/a.yaml": "automation:\n"
    + block(42, "First", "one")
    + block(42, "Second", "two", "light.turn_off")
    + block("copy", "Copy", "same")
    + block("copy", "Copy", "same").replace("about", "again")
    + block(None, "Namesake", "left")
    + block(None, "Namesake", "right")
    + block(None, None, "nameless")
    + script("Both A", "light.turn_on"),
    "packages/b.yaml": "automation:\n"
    + block(42, "Third", "three", "light.toggle")
    + script("Both B", "light.turn_off"),
}
NAMELESS = "packages/a.yaml:30"
IDS = {
    "automation": [
        *("42#1", "42#2", "42#3", "copy#1", "copy#2"),
        *("packages/a.yaml:22", "packages/a.yaml:26", NAMELESS),
    ],
    "script": ["both#1", "both#2"],
    "scene": ["mood#1", "mood#2"],
}
EACH = [(kind, it) for kind, ids in IDS.items() for it in ids]
COMPLAINTS = "(?s).*(does not generate unique IDs|has duplicate key)"


@pytest.fixture(scope="module")
async def twins(tmp_path_factory):
    watchdog.expected.append(COMPLAINTS)
    async with boot(tmp_path_factory.mktemp("twins"), files=FILES, recorder=False) as house:
        yield house, await house.client()


@pytest.fixture
def home(twins):
    """Each test leaves the files, and what runs, as it found them."""
    house, _ = twins
    house.expect_error(COMPLAINTS)
    before = yaml_files(house), loaded(house)
    yield twins
    assert (yaml_files(house), loaded(house)) == before


def loaded(house):
    """An automation with neither id nor alias is numbered anew whenever it is loaded."""
    found = running(house)
    del found["states"]
    return {re.sub(r"automation_\d+", "nameless", key): it for key, it in found.items()}


async def configs(client):
    return {
        (kind, row["id"]): (await client.call("ha_get", kind=kind, id=row["id"]))["config"]
        for kind in IDS
        for row in (await client.call("ha_list", kind=kind))["objects"]
        if row["file"] in FILES
    }


async def fired(house, event):
    house.calls.clear()
    house.hass.bus.async_fire(event)
    await house.hass.async_block_till_done()
    return [service for _, service in house.calls]


async def test_each_is_listed_read_and_found(home):
    _, client = home
    assert sorted(await configs(client)) == sorted(EACH)
    rows = {it["id"]: it for it in (await client.call("ha_list", kind="automation"))["objects"]}
    assert [(rows[f"42#{n}"]["name"], rows[f"42#{n}"]["state"]) for n in (1, 2, 3)] == [
        ("First", "on"),
        ("Second", "not loaded"),
        ("Third", "not loaded"),
    ]
    assert rows[NAMELESS]["state"] == "on"
    assert (await client.call("ha_get", kind="automation", id="automation.first"))["id"] == "42#1"
    right = await client.call("ha_get", kind="automation", id="automation.namesake_2")
    assert right["config"]["triggers"][0]["event_type"] == "right"
    error = await client.fail("ha_set", kind="automation", id="42", config={"mode": "queued"})
    assert error["candidates"] == ["42#1", "42#2", "42#3"]
    users = (await client.call("ha_find_references", id=LAMP, limit=100))["used_by"]
    assert {(it["kind"], it["id"]) for it in users} >= set(EACH)


@pytest.mark.parametrize(("kind", "item_id"), EACH)
async def test_each_is_edited_and_deleted_alone(home, kind, item_id):
    house, client = home
    files, before = yaml_files(house), list((await configs(client)).items())
    field = {"icon": "mdi:star"} if kind == "scene" else {"description": "Mine"}
    await client.call("ha_set", kind=kind, id=item_id, config=field)
    assert list((await configs(client)).values()) == [
        config | field if key == (kind, item_id) else config for key, config in before
    ]
    await client.call("ha_undo")
    assert yaml_files(house) == files
    await client.call("ha_delete", kind=kind, id=item_id)
    assert list((await configs(client)).values()) == [
        config for key, config in before if key != (kind, item_id)
    ]
    await client.call("ha_undo")


async def test_a_rename_goes_through_each(home):
    house, client = home
    before = yaml_files(house)
    await client.call("ha_refactor", old=LAMP, new="light.attic")
    after = yaml_files(house)
    for file in FILES:
        assert after[file] == before[file].replace(LAMP.encode(), b"light.attic")
    assert await fired(house, "one") == ["turn_on"]
    assert await fired(house, "two") == []
    await client.call("ha_undo")


async def test_ids_hold_through_the_steps_of_one_change(home):
    house, client = home
    steps = [
        {"op": "delete", "id": "42#1"},
        {"id": "42#2", "config": {"alias": "Was second"}},
        {"id": "packages/a.yaml:22", "config": {"mode": "queued"}},
        {"op": "delete", "id": "copy#2"},
    ]
    await client.call("ha_apply", changes=[it | {"kind": "automation"} for it in steps])
    text = (house.config_dir / "packages/a.yaml").read_text()
    assert text == "automation:\n" + (
        block(42, "Was second", "two", "light.turn_off")
        + block("copy", "Copy", "same")
        + block(None, "Namesake", "left")
        + "    mode: queued\n"
        + block(None, "Namesake", "right")
        + block(None, None, "nameless")
        + script("Both A", "light.turn_on")
    )
    assert (await fired(house, "one"), await fired(house, "two")) == ([], ["turn_off"])
    await client.call("ha_undo")


async def test_a_twin_that_gets_its_own_id_starts_to_run(home):
    house, client = home
    entry = er.async_get(house.hass).async_get("automation.first")
    reply = await client.call("ha_set", kind="automation", id="42#2", config={"id": "43"})
    assert (reply["id"], reply["entity_id"]) == ("43", "automation.second")
    assert (await fired(house, "one"), await fired(house, "two")) == (["turn_on"], ["turn_off"])
    await client.call("ha_undo")
    assert er.async_get(house.hass).async_get("automation.first").id == entry.id


async def test_the_audit_names_each_one_that_does_not_run(home):
    _, client = home
    report = str(await client.call("ha_audit", checks=["not_loaded"]))
    assert [it for _, it in EACH if f"'{it}'" in report] == [
        *("42#2", "42#3", "copy#2", "both#2", "mood#2")
    ]


async def test_deleting_a_twin_waits_if_the_next_one_would_unlock(tmp_path):
    door = block(7, "Door", "go", "lock.unlock").replace(LAMP, "lock.front_door")
    files = {"packages/a.yaml": "automation:\n" + block(7, "Lamp", "go") + door}
    watchdog.expected.append(COMPLAINTS)
    async with boot(tmp_path, files=files, recorder=False) as house:
        reply = await (await house.client()).call("ha_delete", kind="automation", id="7#1")
        assert reply["status"] == "pending_approval"
