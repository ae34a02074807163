"""A dashboard is refused for a feature that would not show, or a link that leads nowhere."""

import json

import pytest

LAMP = "light.kitchen_lamp"


def tile(entity_id, feature):
    return {"type": "tile", "entity": entity_id, "features": [{"type": feature}]}


def link(path):
    return {"type": "button", "tap_action": {"action": "navigate", "navigation_path": path}}


def board(*cards):
    config = {"title": "Test", "views": [{"cards": list(cards)}, {"path": "attic"}]}
    return {"kind": "dashboard", "id": "test-board", "create": True, "config": config}


@pytest.fixture(scope="module")
async def client(shared_house):
    await shared_house.add("light", "Plain", supported_color_modes=["onoff"])
    client = await shared_house.client()
    await client.call("ha_set", **board() | {"id": "other-board"})
    return client


@pytest.mark.parametrize(
    ("card", "says"),
    [
        (tile("light.plain", "light-brightness"), "does not support the feature"),
        (tile(LAMP, "cover-position"), "light-brightness"),
        (tile("climate.bedroom_thermostat", "climate-fan-modes"), "climate-preset-modes"),
        (tile(LAMP, "light-brightnes"), "No card feature"),
        ({"type": "grid", "cards": [{"type": "thermostat", "entity": LAMP}]}, "shows a climate"),
        (link("/test-board/atic"), "/test-board/attic"),
        (link("atic"), "No view 'atic'"),
        (link("/other-board/7"), "No view '7' in /other-board"),
        (link("/othr-board/attic"), "/other-board"),
    ],
)
async def test_a_dry_run_refuses_what_would_not_work(client, card, says):
    assert says in json.dumps(await client.fail("ha_set", **board(card), dry_run=True))


async def test_what_works_passes(client):
    paths = ("/test-board/attic", "attic", "/other-board/1?edit=1", "/other-board/", "#popup")
    cards = [
        *map(link, (*paths, "/config/areas", "/lovelace", "[[[ return path ]]]")),
        tile(LAMP, "light-brightness"),
        tile(LAMP, "custom:glow"),
        tile("climate.bedroom_thermostat", "target-temperature"),
    ]
    assert "warnings" not in await client.call("ha_set", **board(*cards), dry_run=True)


async def test_a_link_to_a_later_page_needs_allow_missing_or_the_same_change(client):
    early = board(link("/later-board/attic"))
    reply = await client.call("ha_set", **early, allow_missing=True, dry_run=True)
    assert "No page '/later-board'" in reply["warnings"][0]
    both = [early, board() | {"id": "later-board"}]
    assert "warnings" not in await client.call("ha_apply", changes=both, dry_run=True)
