"""Dashboards and themes that live in files."""

import random

import pytest

from custom_components.mcp_steward.config_files import Sources
from custom_components.mcp_steward.config_files.trees import Trees
from homeassistant.util.yaml import load_yaml
from tests.editing import replace, yaml_files
from tests.harness import boot

from .specimens.household import stored
from .specimens.looks import THEMES, TILE, YAML_DASHBOARD

WALL = {"kind": "dashboard", "id": "wall-panel"}
FILES = {
    "dashboards/wall.yaml": (
        "# The tablet\ntitle: Wall\nviews:\n  - !include hall.yaml  # first\n"
        "  - path: more\n    cards: !include_dir_list more\n"
        "  - path: rest\n    cards: !include_dir_merge_list rest\n"
    ),
    "dashboards/hall.yaml": "path: hall\ncards:\n  # Keep\n  - {type: markdown, content: Hi}\n",
    "dashboards/more/a.yaml": "type: markdown\ncontent: A\n",
    "dashboards/more/b.yaml": "type: markdown\ncontent: B\n",
    "dashboards/rest/a.yaml": "- type: markdown\n  content: C\n- type: clock\n",
    "dashboards/rest/b.yaml": "- type: markdown\n  content: D\n",
}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    files = FILES | THEMES | {"packages/wall.yaml": YAML_DASHBOARD}
    async with boot(tmp_path_factory.mktemp("h"), files=files, components=["frontend"]) as house:
        yield house, await house.client()


def changed(house, before):
    after = yaml_files(house)
    return {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}


async def test_an_edit_goes_to_the_included_file_and_shows_at_once(home):
    house, client = home
    before = yaml_files(house)
    await house.ws("lovelace/config", url_path="wall-panel")
    await client.call("ha_set", **WALL, patch=replace("/views/[path=hall]/cards/0/content", "Yo"))
    assert changed(house, before) == {
        "dashboards/hall.yaml": FILES["dashboards/hall.yaml"].replace("Hi", "Yo").encode()
    }
    shown = await house.ws("lovelace/config", url_path="wall-panel")
    assert shown["views"][0]["cards"][0]["content"] == "Yo"
    await client.call("ha_undo")
    assert not changed(house, before)


async def test_folders_gain_and_lose_files_and_an_undo_brings_them_back(home):
    house, client = home
    before = yaml_files(house)
    patch = [
        {"op": "remove", "path": "/views/1/cards/0"},
        {"op": "add", "path": "/views/1/cards/-", "value": TILE},
        {"op": "add", "path": "/views/2/cards/-", "value": TILE},
    ]
    await client.call("ha_set", **WALL, patch=patch)
    assert set(changed(house, before)) == {
        "dashboards/more/a.yaml",
        "dashboards/more/b_2.yaml",
        "dashboards/rest/b.yaml",
    }
    await client.call("ha_undo")
    assert not changed(house, before)


@pytest.mark.parametrize(
    "arguments",
    [
        {"config": {"icon": "mdi:cat"}},
        {"config": {"extra": "!include ../secrets.yaml"}},
        {"config": {"extra": "!include ../.storage/auth"}},
        {"config": {"extra": "!include ../automations.yaml"}},
        {"config": {"extra": "!secret no_such_thing"}},
    ],
)
async def test_what_a_yaml_dashboard_refuses(home, arguments):
    house, client = home
    before = yaml_files(house)
    assert (await client.fail("ha_set", **WALL, **arguments))["code"] != "internal"
    assert not changed(house, before)


@pytest.mark.parametrize("seed", range(25))
def test_edited_trees_load_as_they_were_written(tmp_path, seed):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    sources, chance = Sources(tmp_path), random.Random(seed)
    trees = Trees(draft := sources.draft())
    tree = trees.read(trees.open("dashboards/wall.yaml"))
    for number in range(4):
        cards = chance.choice(tree["views"])["cards"]
        place = chance.randint(0, len(cards))
        cards[place : place + chance.randint(0, 1)] = [{"type": f"t{number}"}] * chance.randint(
            0, 1
        )
    chance.shuffle(tree["views"])
    trees.write(lambda: trees.open("dashboards/wall.yaml"), tree)
    for change in draft.changes():
        sources.commit(change)
    assert load_yaml(tmp_path / "dashboards/wall.yaml") == tree
    assert (tmp_path / "dashboards/wall.yaml").read_text().count("!include") == 3


async def test_a_theme_is_edited_in_place_and_can_be_the_default(home):
    house, client = home
    sea, before = {"kind": "theme", "id": "Sea"}, yaml_files(house)
    await client.call("ha_set", **sea, config={"primary-color": "blue"})
    assert changed(house, before) == {
        "themes/sea.yaml": THEMES["themes/sea.yaml"].replace("teal", "blue").encode()
    }
    await client.call("ha_operate", **sea, operation="set_default", data={"mode": "dark"})
    assert stored(house, "frontend_theme")["frontend_default_dark_theme"] == "Sea"
    assert (await client.fail("ha_delete", **sea))["code"] == "conflict"
    await client.call("ha_undo")
    assert (await house.ws("frontend/get_themes"))["default_dark_theme"] is None
    outside = {"id": "Stray", "create": True, "config": {"a": "b"}, "file": "www/stray.yaml"}
    assert (await client.fail("ha_set", kind="theme", **outside))["code"] == "invalid"
