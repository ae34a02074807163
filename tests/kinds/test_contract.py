"""What every kind must do, checked against Home Assistant itself."""

import inspect

import pytest

from custom_components.mcp_steward.kinds import LISTED
from tests.editing import approve
from tests.harness import boot

from .specimens import all_specimens

SPECIMENS = all_specimens()


def test_every_kind_has_joined():
    assert {it.kind for it in SPECIMENS} == set(LISTED)


class Subject:
    """One object, through the tools and from outside."""

    def __init__(self, house, client, specimen):
        self.house, self.client, self.specimen = house, client, specimen
        self.id = specimen.id(house) if callable(specimen.id) else specimen.id

    @property
    def address(self):
        return {"kind": self.specimen.kind, "id": self.id}

    async def write(self, tool, **arguments):
        reply = await self.client.call(tool, **arguments)
        if reply["status"] == "pending_approval":
            reply = await approve(self.house, reply)
        assert reply["status"] == "applied", reply
        self.id = reply.get("id", self.id)
        await self.house.hass.async_block_till_done()
        return reply

    async def read(self):
        return await self.client.call("ha_get", **self.address)

    async def outside(self):
        found = self.specimen.outside(self.house, self.id)
        return await found if inspect.isawaitable(found) else found


@pytest.mark.parametrize("specimen", SPECIMENS, ids=lambda it: f"{it.kind} {it.label}".strip())
async def test_the_contract(tmp_path, specimen):
    async with boot(tmp_path, **specimen.boot) as house:
        if specimen.prepare:
            await specimen.prepare(house)
        subject = Subject(house, await house.client(), specimen)
        assert (await subject.client.call("ha_describe", topic=f"kind:{specimen.kind}"))[
            "description"
        ]
        if specimen.create is not None:
            await create(subject)
        listed = await subject.client.call("ha_list", kind=specimen.kind, limit=1000)
        assert (await subject.read())["id"] in [it["id"] for it in listed["objects"]]
        assert await subject.outside() is not None
        if specimen.update is None:
            assert (await subject.client.fail("ha_set", **subject.address, config={"x": 1}))[
                "code"
            ] == "invalid"
        else:
            await update(subject)
        if specimen.deletes:
            await delete(subject)


async def create(subject):
    specimen, client = subject.specimen, subject.client
    arguments = {**subject.address, "config": specimen.create, "create": True}
    listed = await client.call("ha_list", kind=specimen.kind)
    assert (await client.call("ha_set", **arguments, dry_run=True))["diff"]
    assert await client.call("ha_list", kind=specimen.kind) == listed
    await subject.write("ha_set", **arguments)
    config = (await subject.read())["config"]
    assert {key: config.get(key) for key in specimen.create} == specimen.create


async def update(subject):
    specimen, client = subject.specimen, subject.client
    read, seen = await subject.read(), await subject.outside()
    arguments = {**subject.address, "config": specimen.update}
    assert (await client.call("ha_set", **arguments, dry_run=True))["diff"]
    assert (await client.fail("ha_set", **arguments, if_hash="stale"))["code"] == "conflict"
    assert specimen.cause
    assert specimen.cause in str(
        await client.fail("ha_set", **subject.address, config=specimen.bad)
    )
    assert (await client.call("ha_set", **subject.address, config=read["config"]))[
        "status"
    ] == "unchanged"
    assert await subject.outside() == seen

    reply = await subject.write("ha_set", **arguments, if_hash=read["hash"])
    after = await subject.read()
    assert (after["config"], after["hash"]) == (read["config"] | specimen.update, reply["hash"])
    assert await subject.outside() != seen
    await subject.write("ha_undo")
    assert ((await subject.read())["config"], await subject.outside()) == (read["config"], seen)


async def delete(subject):
    read, seen, known_as = await subject.read(), await subject.outside(), subject.id
    await subject.write("ha_delete", **subject.address)
    assert await subject.outside() is None
    assert (await subject.client.fail("ha_get", **subject.address))["code"] == "not_found"
    await subject.write("ha_undo")
    assert (await subject.read())["config"] == read["config"]
    assert await subject.outside() is not None
    if subject.specimen.same_id:
        assert (subject.id, await subject.outside()) == (known_as, seen)
