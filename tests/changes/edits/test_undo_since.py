"""Undoing all the edits since a time as one change."""

import random

import pytest

from homeassistant.helpers import (
    area_registry as ar,
    entity_registry as er,
    label_registry as lr,
)
from homeassistant.util import dt as dt_util
from tests.editing import approve, automation, replace, running, script, yaml_files

HALL = {"kind": "automation", "id": "hallway_motion_light"}
LAMP = "light.kitchen_lamp"


@pytest.fixture
def house(shared_house):
    return shared_house


def now():
    return dt_util.utcnow().isoformat()


async def home(house):
    """Return all that edits can change, as Home Assistant and the disk have it."""
    hass = house.hass
    await hass.async_block_till_done()
    entities = {
        it.entity_id: (it.name, it.icon, it.area_id, it.labels)
        for it in er.async_get(hass).entities.values()
    }
    return {
        "files": yaml_files(house),
        "running": running(house),
        "entities": entities,
        "areas": {it.id: it.name for it in ar.async_get(hass).areas.values()},
        "labels": {it.label_id: it.name for it in lr.async_get(hass).labels.values()},
        "helpers": sorted(map(repr, await house.ws("input_boolean/list"))),
        "dashboard": await house.ws("lovelace/config", url_path="family-home"),
    }


async def made(house, reply):
    if reply["status"] == "pending_approval":
        reply = await approve(house, reply)
    assert reply["status"] in ("applied", "unchanged"), reply
    return reply


class Afternoon:
    """An assistant that edits at random: the same few objects over and over."""

    def __init__(self, house, client, seed):
        self.house, self.client, self.seed = house, client, seed
        self.random = random.Random(seed)
        self.lamp = LAMP

    async def do(self, tool, **arguments):
        """Make a call that may be refused, since its object may be gone or in use."""
        if not (await self.client.raw(tool, **arguments)).is_error:
            print(tool, str(arguments)[:150])  # noqa: T201
        for it in await self.house.ws("mcp_steward/changes/waiting"):
            await self.house.ws(
                "mcp_steward/changes/decide", change_id=it["change_id"], approve=True
            )

    async def step(self, number):
        pick, seed, hass = self.random.choice, self.seed, self.house.hass
        word, registry = f"w{seed}_{number}", er.async_get(hass)
        helper = registry.async_get_entity_id("input_boolean", "input_boolean", f"h{seed}")
        rule = {"kind": "automation", "id": pick([HALL["id"], f"a{seed}"])}
        entity = {"kind": "entity", "id": pick([self.lamp, helper or self.lamp])}
        place = pick([{"kind": "area", "id": f"p{seed}"}, {"kind": "label", "id": f"p{seed}"}])
        comment = f"# {word}\n" + (self.house.config_dir / "automations.yaml").read_text()
        new_rule = automation(f"A{seed}", entity=self.lamp)
        lamp = registry.async_get(self.lamp).id
        tool, arguments = pick(
            [
                ("ha_set", rule | {"config": {"description": word}}),
                ("ha_set", rule | {"config": {"mode": pick(["queued", "restart"])}}),
                ("ha_set", rule | {"config": new_rule, "create": True}),
                ("ha_set", rule | {"file": pick(["packages/security.yaml", "automations.yaml"])}),
                ("ha_delete", rule),
                ("ha_operate", rule | {"operation": pick(["enable", "disable"])}),
                ("ha_set", {"kind": "script", "config": script(word, entity=self.lamp)}),
                ("ha_set", {"kind": "file", "id": "automations.yaml", "config": {"text": comment}}),
                ("ha_set", place | {"config": {"name": word}, "create": True}),
                ("ha_set", place | {"config": {"name": word}, "create": True}),
                ("ha_delete", place | {"force": True}),
                ("ha_delete", {"kind": "area", "id": "kitchen", "force": True}),
                ("ha_set", entity | {"config": {"name": word, "area_id": f"p{seed}"}}),
                ("ha_set", entity | {"config": {"name": word, "area_id": "kitchen"}}),
                ("ha_set", entity | {"config": {"labels": [f"p{seed}"]}}),
                ("ha_refactor", {"old": self.lamp, "new": pick([f"light.{word}", LAMP])}),
                ("ha_refactor", {"old": helper or "x.y", "new": f"input_boolean.{word}"}),
                (
                    "ha_set",
                    {"kind": "helper", "id": helper, "config": {"name": word}}
                    if helper
                    else {
                        "kind": "helper",
                        "config": {"type": "input_boolean", "name": f"H{seed}"},
                    },
                ),
                ("ha_delete", {"kind": "helper", "id": helper or "x.y"}),
                ("ha_undo", {}),
            ]
        )
        await self.do(tool, **arguments)
        self.lamp = registry.async_get(lamp).entity_id


@pytest.mark.parametrize("seed", range(8))
async def test_any_afternoon_is_undone_and_redone(house, seed):
    client = await house.client()
    if seed % 2:
        await client.call(
            "ha_set", kind="helper", config={"type": "input_boolean", "name": f"H{seed}"}
        )
        client = await house.client()
    afternoon, start, before = Afternoon(house, client, seed), now(), await home(house)
    for number in range(30):
        await afternoon.step(number)
    after = await home(house)
    assert after != before

    undo = await client.call("ha_undo", since=start)
    await made(house, undo)
    assert "not_undone" not in undo, str(undo["not_undone"])
    assert await home(house) == before

    redo = await client.call("ha_undo", change_id=undo["change_id"])
    await made(house, redo)
    again = await home(house)
    # An edit of a whole file is not loaded, while an undo loads what it changes.
    assert again | {"running": None} == after | {"running": None}

    await made(house, await client.call("ha_undo", since=start))
    assert await home(house) == before
    nothing = await client.call("ha_undo", since=start, dry_run=True)
    assert (nothing["status"], nothing.get("not_undone")) == ("unchanged", None), str(nothing)


async def test_what_others_did_meanwhile_is_kept_or_named(house):
    client, other, start = await house.client(), await house.client(), now()
    file, registry = house.config_dir / "automations.yaml", er.async_get(house.hass)
    text = file.read_text()
    await client.call("ha_set", **HALL, config={"description": "Mine"})
    contested = await client.call("ha_set", kind="script", config=script("Contested"))
    await client.call("ha_set", kind="entity", id=LAMP, config={"icon": "mdi:star"})
    label = await client.call("ha_set", kind="label", config={"name": "Shared"})
    file.write_text(f"# By hand\n{file.read_text()}")
    await other.call("ha_set", kind="script", id="contested", config={"mode": "queued"})
    await other.call("ha_refactor", old=LAMP, new="light.theirs")
    registry.async_update_entity("light.theirs", name="By hand", labels={"shared"})
    await client.call("ha_set", **HALL, config={"mode": "queued"})
    scripts = (house.config_dir / "scripts.yaml").read_text()

    undo = await client.call("ha_undo", since=start)
    assert undo["undone"] == 3
    assert {it["change_id"] for it in undo["not_undone"]} == {
        it["change_id"] for it in (contested, label)
    }
    assert file.read_text() == f"# By hand\n{text}"
    assert (house.config_dir / "scripts.yaml").read_text() == scripts
    entry = registry.async_get("light.theirs")
    assert (entry.icon, entry.name, entry.labels) == (None, "By hand", {"shared"})
    await other.call("ha_undo", since=start)
    assert registry.async_get(LAMP).name == "By hand"


async def test_one_approval_covers_all_and_a_late_one_keeps_its_place(house):
    client, start = await house.client(), now()
    securing = script("Secure", "lock.lock", "lock.front_door")
    await (await house.client()).call("ha_set", kind="script", config=script("Theirs"))
    before = yaml_files(house)
    opening = script("Open", "lock.unlock", "lock.front_door")
    waiting = await client.call("ha_set", kind="script", config=opening)
    await client.call("ha_set", kind="script", config=securing)
    await approve(house, waiting)
    await client.call("ha_set", **HALL, config={"description": "Later"})

    undo = await client.call("ha_undo", since=start)
    assert len(await house.ws("mcp_steward/changes/waiting")) == 1
    await approve(house, undo)
    assert yaml_files(house) == before
    rows = await house.ws("mcp_steward/changes/list", caller=client.id, status="undone")
    assert [it["undone_by"] for it in rows] == [undo["change_id"]] * 3

    await made(house, await client.call("ha_undo", change_id=undo["change_id"]))
    rows = await house.ws("mcp_steward/changes/list", caller=client.id, status="undone")
    assert [it["change_id"] for it in rows] == [undo["change_id"]]
    await made(house, await client.call("ha_undo", since="1h"))
    assert yaml_files(house) == before


async def test_devices_and_what_cannot_be_undone_are_named(house):
    client, start = await house.client(), now()

    async def command(service, entity_id, **data):
        return await client.call(
            "ha_call_service", service=service, target={"entity_id": [entity_id]}, data=data
        )

    was = house.hass.states.get("light.porch_light").state
    await command("light.toggle", "light.porch_light")
    await command("light.toggle", LAMP)
    await command("light.toggle", LAMP)
    # A button has no state to put back.
    await command("button.press", "button.bedroom_thermostat_identify")
    message = await client.call(
        "ha_call_service", service="persistent_notification.create", data={"message": "Hi"}
    )
    await client.call("ha_set", **HALL, config={"description": "Mine"})

    arguments = {"since": message["change_id"], "dry_run": True}
    shown = await house.ws("mcp_steward/tools/call", tool="ha_undo", arguments=arguments)
    assert shown["title"].startswith("Take back one change: change the automation")
    assert [it["about"] for it in shown["lines"]][-1] == "Stays as it is"

    undo = await client.call("ha_undo", since=start, dry_run=True)
    state = house.hass.states.get("light.porch_light").state
    assert undo["not_put_back"] == [f"light.porch_light: {state}, was {was}"]
    assert [it["change_id"] for it in undo["not_undone"]] == [message["change_id"]]

    done = await house.ws(
        "mcp_steward/tools/call", tool="ha_undo", arguments={"since": start}, language="de"
    )
    assert (done["status"], done["can_undo"]) == ("applied", True)
    assert done["lines"][-1]["about"] == "Nicht zurückgestellt"
    assert done["lines"][-1]["text"].startswith("Porch Light: jetzt ")
    assert (await client.call("ha_undo", since=start))["status"] == "unchanged"


async def test_ids_that_were_exchanged_or_taken_over_go_back(house):
    client, registry = await house.client(), er.async_get(house.hass)
    one, two, dead, heir = [
        (await house.add("light", name)).entity_id for name in ("One", "Two", "Dead", "Heir")
    ]
    await client.call("ha_set", kind="script", config=script("Uses", entity=one))
    client, start = await house.client(), now()
    before, entries = await home(house), {key: it.id for key, it in registry.entities.items()}
    await client.call("ha_set", kind="entity", id=dead, config={"icon": "mdi:skull"})
    for old, new in ((one, "light.spare"), (two, one), ("light.spare", two)):
        await made(house, await client.call("ha_refactor", old=old, new=new))
    await made(house, await client.call("ha_refactor", old=dead, new=heir, mode="take_over"))
    await client.call("ha_set", kind="entity", id=f"{dead}_replaced", config={"name": "Gone"})
    await client.call("ha_set", kind="entity", id=dead, config={"name": "Alive"})
    after = await home(house)

    undo = await made(house, await client.call("ha_undo", since=start))
    assert await home(house) == before
    assert {key: it.id for key, it in registry.entities.items()} == entries
    await made(house, await client.call("ha_undo", change_id=undo["change_id"]))
    assert await home(house) == after


async def test_automations_without_ids_are_followed(house):
    client, file = await house.client(), house.config_dir / "automations.yaml"
    file.write_text(
        file.read_text()
        + "- alias: Nameless  # mine\n  triggers: []\n  actions: []\n"
        + "- alias: Other\n  triggers: []\n  actions: []\n"
    )
    await house.hass.services.async_call("automation", "reload", blocking=True)
    start, before = now(), await home(house)
    for old, new in (("nameless", "Second"), ("second", "Third")):
        patch = replace("/alias", new)
        await client.call("ha_set", kind="automation", id=f"automation.{old}", patch=patch)
    await client.call("ha_delete", kind="automation", id="automation.other")
    await client.call("ha_undo", since=start)
    assert await home(house) == before


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"since": "whenever"}, "invalid"),
        ({"since": "in 2h"}, "invalid"),
        ({"since": "ch_0"}, "not_found"),
        ({"since": "1h", "change_id": "ch_0"}, "invalid"),
    ],
)
async def test_a_bad_time_is_refused(house, arguments, code):
    assert (await (await house.client()).fail("ha_undo", **arguments))["code"] == code
