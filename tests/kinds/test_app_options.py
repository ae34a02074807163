"""An app's options, which the Supervisor does not store as they are sent."""

from copy import deepcopy

import pytest

from tests.editing import approve, replace

from .stand_ins.supervisor import add_supervisor, refuse, running

RELAY = {"kind": "app", "id": "local_relay"}
DECLARES = {
    "workers": "int",
    "ratio": "float",
    "verbose": "bool",
    "version": "list(3|5)",
    "topic": "match(.+)",
    "banner": "str?",
    "login": "password?",
    "peers": [{"host": "str", "port": "port"}],
}
OPTIONS = {
    "workers": 2,
    "ratio": 0.5,
    "verbose": False,
    "version": "3",
    "topic": "home",
    "peers": [{"host": "attic", "port": 1883}],
}


@pytest.fixture(scope="module")
async def client(shared_house):
    await add_supervisor(shared_house)
    return await shared_house.client()


@pytest.fixture
def relay(shared_house, client):
    supervisor = shared_house.supervisor
    supervisor.posts.clear()
    supervisor.secrets = {"relay": "walnut-harbor-9"}
    it = running("local_relay", "Relay", declares=DECLARES, options=deepcopy(OPTIONS))
    supervisor.apps[it["slug"]] = it
    return it


def add(path, value):
    return [{"op": "add", "path": f"/options/{path}", "value": value}]


async def outcome(house, client, asked):
    await approve(house, asked)
    return await client.call("ha_get_changes", change_id=asked["change_id"], wait=10)


async def edit(house, client, patch):
    return await outcome(house, client, await client.call("ha_set", **RELAY, patch=patch))


async def test_values_are_stored_in_their_declared_types_and_undone(shared_house, client, relay):
    sent = {"workers": "4", "ratio": "2", "verbose": "yes", "version": 5, "topic": 7}
    patch = [it for key, value in sent.items() for it in add(key, value)]
    done = await edit(shared_house, client, patch + add("peers/-", {"host": "shed", "port": "88"}))
    assert done["status"] == "applied"
    assert relay["options"] == {
        "workers": 4,
        "ratio": 2.0,
        "verbose": True,
        "version": "5",
        "topic": "7",
        "peers": [*OPTIONS["peers"], {"host": "shed", "port": 88}],
    }
    await approve(shared_house, await client.call("ha_undo"))
    assert relay["options"] == OPTIONS
    assert (await client.call("ha_set", **RELAY, patch=add("workers", "2")))[
        "status"
    ] == "unchanged"


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("worker", 3, "'did_you_mean': ['workers'"),
        ("peers/0/hots", "shed", "/options/peers/0/hots"),
        ("workers", 2.5, "whole number"),
        ("workers", "many", "int"),
        ("topic", "!secret relay", "secret"),
    ],
)
async def test_what_would_not_be_stored_is_refused(client, relay, path, value, cause):
    error = await client.fail("ha_set", **RELAY, patch=add(path, value))
    assert (error["code"], cause in str(error)) == ("invalid", True), error
    assert relay["options"] == OPTIONS


@pytest.mark.parametrize(
    "own",
    [
        {"login": "!secret relay"},
        {"banner": "!secret relay"},
        {"peers": [{"host": "!secret relay", "port": 1}]},
    ],
)
async def test_a_secret_is_never_written_out(client, relay, own):
    relay["options"] |= deepcopy(own)
    for patch in (add("workers", 3), replace("/options", OPTIONS)):
        assert "plain text" in (await client.fail("ha_set", **RELAY, patch=patch))["error"]
    assert (await client.call("ha_set", **RELAY, config={"watchdog": True}))["status"] == "applied"
    assert (await client.call("ha_undo"))["status"] == "applied"
    assert relay["options"] == OPTIONS | own


async def test_a_leftover_of_an_earlier_version_goes_in_plain_sight(shared_house, client, relay):
    relay["options"]["legacy_mode"] = True
    asked = await client.call("ha_set", **RELAY, patch=add("workers", 3))
    assert any(it.startswith("-") and "legacy_mode" in it for it in asked["diff"].splitlines())
    assert (await outcome(shared_house, client, asked))["status"] == "applied"
    assert relay["options"] == OPTIONS | {"workers": 3}
    assert (await approve(shared_house, await client.call("ha_undo")))["status"] == "applied"
    assert relay["options"] == OPTIONS


async def test_a_default_cannot_be_removed(shared_house, client, relay):
    relay["defaults"] = {"banner": "Welcome"}
    done = await edit(shared_house, client, [{"op": "remove", "path": "/options/banner"}])
    assert (done["status"], "default" in done["error"]) == ("failed", True)


async def test_a_refused_edit_is_not_followed_by_a_write(shared_house, client, relay, monkeypatch):
    monkeypatch.setattr(shared_house.supervisor, "set_options", lambda *_: refuse("Busy"))
    done = await edit(shared_house, client, add("workers", 3))
    assert done["error"] == "The Supervisor: Busy. Nothing was changed."
    assert len(shared_house.supervisor.posts) == 1


@pytest.mark.parametrize("leftover", [{}, {"legacy_mode": True}])
async def test_nothing_was_changed_is_said_only_if_so(shared_house, client, relay, leftover):
    relay["options"] |= leftover
    # The Supervisor stores this as "True", and its schema does not tell `match` from `str`.
    done = await edit(shared_house, client, add("topic", True))
    assert (done["status"], relay["options"]) == ("failed", OPTIONS)
    assert ("Nothing was changed" in done["error"]) == (not leftover)
    assert ("not_restored" in done) == bool(leftover)


@pytest.mark.parametrize(
    ("own", "config", "cause"),
    [
        ({"boot_config": "manual_only", "boot": "manual"}, {"boot": "auto"}, "by hand"),
        ({"startup": "once"}, {"watchdog": True}, "no watchdog"),
        ({}, {"ingress_panel": True}, "no page"),
        (
            {"schema": None, "declares": None},
            {"options": OPTIONS | {"workers": 3}},
            "declares no options",
        ),
    ],
)
async def test_a_setting_that_the_app_lacks_is_refused(client, relay, own, config, cause):
    relay |= own
    assert cause in (await client.fail("ha_set", **RELAY, config=config))["error"]
