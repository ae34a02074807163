"""Dashboards in storage, and their resources."""

import asyncio
import json
from pathlib import Path
import re
from unittest.mock import patch

import hass_frontend
import pytest

from custom_components.mcp_steward.changes.edits import planner
from custom_components.mcp_steward.kinds.lovelace.cards import CARDS, UNLISTED
from custom_components.mcp_steward.kinds.lovelace.layout import layout_issues
from tests.editing import approve, automation, replace, yaml_files

from .specimens.household import stored
from .specimens.looks import TILE

FAMILY = {"kind": "dashboard", "id": "family-home"}


def add(card, view="overview"):
    return [{"op": "add", "path": f"/views/[path={view}]/cards/-", "value": card}]


def text_card(text):
    return {"type": "markdown", "content": text}


@pytest.fixture(scope="module")
async def client(shared_house):
    return await shared_house.client()


async def saved(house, path="family-home"):
    return await house.ws("lovelace/config", url_path=path)


async def save_in_editor(house, title):
    config = await saved(house)
    config["views"][0]["title"] = title
    await house.ws("lovelace/config/save", url_path="family-home", config=config)
    return config


async def big(house, path, paths, cards):
    await house.ws("lovelace/dashboards/create", url_path=path, title="Big")
    views = [
        {"path": it, "cards": [TILE | {"name": f"Tile {n} of {it}" * 2} for n in range(cards)]}
        for it in paths
    ]
    await house.ws("lovelace/config/save", url_path=path, config={"views": views})
    return views


async def test_a_hash_lasts_from_patch_to_patch_until_the_editor_saves(shared_house, client):
    reply = await client.call("ha_get", **FAMILY)
    for text in ("one", "two"):
        reply = await client.call(
            "ha_set", **FAMILY, patch=add(text_card(text)), if_hash=reply["hash"]
        )
    theirs = await save_in_editor(shared_house, "Edited")
    error = await client.fail("ha_set", **FAMILY, patch=add(TILE), if_hash=reply["hash"])
    assert error["code"] == "conflict"
    assert await saved(shared_house) == theirs
    assert stored(shared_house, "lovelace.family_home")["config"]["title"] == "Family Home"


async def test_a_large_dashboard_gives_an_outline_and_one_view(shared_house, client):
    views = await big(shared_house, "big-one", [*(f"room{n}" for n in range(12)), "office"], 65)
    assert len(json.dumps(views)) > 74_000
    address = {"kind": "dashboard", "id": "big-one"}
    outline = await client.call("ha_get", **address)
    assert outline["outline"]["views"][12] == {"path": "office", "cards": 65}
    assert len(json.dumps(outline)) < 1000
    assert (await client.call("ha_get", **address, path="/views/[path=office]"))["config"] == views[
        12
    ]


async def test_a_card_for_a_hundred_views_gets_a_short_reply(shared_house, client):
    await big(shared_house, "big-two", [f"room{n}" for n in range(100)], 10)
    reply = await client.raw("ha_set", kind="dashboard", id="big-two", patch=add(TILE, "room57"))
    assert len(reply.content[0].text) < 1000
    assert (await saved(shared_house, "big-two"))["views"][57]["cards"][10] == TILE


async def test_ten_clients_add_a_card_at_once(shared_house):
    clients = [await shared_house.client() for _ in range(10)]
    cards = [text_card(f"From {it.id}") for it in clients]
    await asyncio.gather(
        *(
            it.call("ha_set", **FAMILY, patch=add(card))
            for it, card in zip(clients, cards, strict=True)
        )
    )
    there = stored(shared_house, "lovelace.family_home")["config"]["views"][0]["cards"]
    assert all(there.count(card) == 1 for card in cards)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("ha_set", {"config": {"icon": "mdi:cat"}, "patch": add(TILE)}), ("ha_delete", {})],
)
async def test_a_save_between_plan_and_write_is_kept(shared_house, client, tool, arguments):
    commit, theirs = planner.commit, []
    entries = await shared_house.ws("lovelace/dashboards/list")

    async def late(*given):
        work = asyncio.run_coroutine_threadsafe(
            save_in_editor(shared_house, tool), shared_house.hass.loop
        )
        theirs.append(await asyncio.wrap_future(work))
        return await commit(*given)

    with patch.object(planner, "commit", late):
        error = await client.fail(tool, **FAMILY, **arguments)
    assert (error["code"], "Nothing was changed" in error["error"]) == ("conflict", True)
    assert [await saved(shared_house)] == theirs
    assert await shared_house.ws("lovelace/dashboards/list") == entries


async def test_all_faults_of_a_card_come_at_once(client):
    cards = [{"type": "guage"}, {"type": "tile"}, TILE | {"entity": "light.porch_lite"}]
    error = await client.fail("ha_set", **FAMILY, patch=add({"type": "grid", "cards": cards}))
    assert [it.get("did_you_mean", [None])[0] for it in error["faults"]] == [
        "gauge",
        None,
        "light.porch_light",
    ]
    assert "!secret a" in str(
        await client.fail("ha_set", **FAMILY, patch=add(text_card("!secret a")))
    )


UNLOCK = {
    "action": "perform-action",
    "perform_action": "lock.unlock",
    "target": {"entity_id": "lock.front_door"},
}


@pytest.mark.parametrize(
    ("card", "waits"),
    [
        ({"type": "custom:anything", "cards": [{"type": "its-own"}]}, False),
        ({"type": "button", "tap_action": UNLOCK}, True),
        (text_card("{{ states('light.porch_light') }}"), False),
        (text_card("{{ states('person.' ~ 'alex') }}"), True),
        ({"type": "custom:button-card", "name": "[[[ return 1 ]]]"}, True),
    ],
)
async def test_what_waits(shared_house, card, waits):
    client = await shared_house.client(visibility={"hide": {"entities": ["person.alex"]}})
    config = {"title": "New", "views": [{"cards": [card]}]}
    reply = await client.call("ha_set", kind="dashboard", config=config, dry_run=True)
    assert ("needs_approval" in reply) == waits


async def test_the_main_dashboard_and_the_default(shared_house, client):
    config = {"title": "Overview", "views": [{"cards": [TILE]}]}
    await client.call("ha_set", kind="dashboard", id="lovelace", create=True, config=config)
    assert await shared_house.ws("lovelace/config") == {"views": config["views"]}
    assert "lovelace" in str(stored(shared_house, "lovelace_dashboards"))
    await client.call("ha_operate", **FAMILY, operation="set_default")
    assert stored(shared_house, "frontend.system_data") == {
        "core": {"default_panel": "family-home"}
    }
    assert (await client.call("ha_get", kind="dashboard", id="default"))["id"] == "family-home"
    await client.call("ha_undo")
    assert (await client.call("ha_get", kind="dashboard", id="default"))["id"] == "lovelace"


async def test_a_view_is_found_by_search_and_can_be_renamed(client):
    await client.call("ha_set", **FAMILY, patch=replace("/views/0/title", "Zebrafish"))
    assert "family-home" in str(await client.call("ha_search", query="zebrafish"))


async def test_a_script_waits_and_a_style_does_not(shared_house, client):
    kind = {"kind": "dashboard_resource"}
    assert (await client.call("ha_set", **kind, config={"url": "/local/a.css"}))[
        "status"
    ] == "applied"
    reply = await client.call("ha_set", **kind, config={"url": "/local/a.js"})
    assert [it["type"] for it in await shared_house.ws("lovelace/resources/list")] == ["css"]
    await approve(shared_house, reply)
    assert [it["type"] for it in stored(shared_house, "lovelace_resources")["items"]] == [
        "css",
        "module",
    ]
    turned = await client.call("ha_set", **kind, id="/local/a.css", config={"type": "js"})
    assert turned["status"] == "pending_approval"


async def test_one_change_makes_a_helper_an_automation_and_a_card(shared_house, client):
    house, toggle = shared_house, "input_boolean.movie_night"
    files, board = yaml_files(house), await saved(house)
    uses = automation(
        "Movie", conditions=[{"condition": "state", "entity_id": toggle, "state": "on"}]
    )
    card = {"type": "tile", "entity": toggle}
    await client.call(
        "ha_apply",
        changes=[
            {
                "op": "set",
                "kind": "helper",
                "config": {"type": "input_boolean", "name": "Movie night"},
            },
            {"op": "set", "kind": "automation", "config": uses},
            {"op": "set", **FAMILY, "patch": add(card)},
        ],
    )
    states = house.hass.states
    assert (states.get(toggle).state, states.get("automation.movie").state) == ("off", "on")
    assert (await saved(house))["views"][0]["cards"][-1] == card
    await client.call("ha_undo")
    assert (states.get(toggle), states.get("automation.movie")) == (None, None)
    assert (yaml_files(house), await saved(house)) == (files, board)


def test_the_card_types_are_those_of_the_frontend():
    scripts = (Path(hass_frontend.where()) / "frontend_latest").glob("*.js")
    code = next(text for it in scripts if b'{"alarm-panel":()=>' in (text := it.read_bytes()))
    eager, lazy = re.search(
        r'new Set\((\[[^\]]*\])\),\w+=\{("alarm-panel":.*?)\}[,;]', code.decode()
    ).groups()
    assert {*json.loads(eager), *re.findall(r'([\w-]+)"?:\(\)=>', lazy)} == {*CARDS, *UNLISTED}


async def test_each_card_is_described_with_a_valid_example(client):
    listing = await client.call("ha_describe", topic="cards")
    assert {*listing["cards"], *listing["energy_cards"]} == set(CARDS)
    for name in CARDS:
        example = (await client.call("ha_describe", topic=f"card:{name}"))["example"]
        assert not await layout_issues({"views": [{"cards": [example]}]})
    assert (await client.fail("ha_describe", topic="card:tiles"))["did_you_mean"] == ["tile"]
