"""What people change without us is on the timeline too."""

import pytest

from homeassistant.helpers import area_registry as ar, entity_registry as er
from tests.editing import approve, automation, replace, script, yaml_files
from tests.harness import boot

HAND = "# Mine\nscript:\n  nap:\n    sequence: [{delay: 1}]\ncounter:\n  naps: {step: 1}\n"


class Timeline:
    def __init__(self, house, client):
        self.house, self.client, self.known = house, client, set()

    async def news(self):
        """Return the entries that others have made since the last call."""
        await self.house.hass.async_block_till_done()
        await self.house.entry.runtime_data.thread.run(lambda app: app.observer.look(thorough=True))
        lines = (await self.client.call("ha_get_changes", limit=200))["changes"]
        ids = [it["change_id"] for it in lines if it["by"] != "Assistant"]
        new = [
            await self.client.call("ha_get_changes", id=it) for it in ids if it not in self.known
        ]
        self.known.update(ids)
        return new

    async def undo(self, entry):
        reply = await self.client.call("ha_undo", id=entry["change_id"])
        assert reply["status"] == "applied", reply.get("needs_approval")
        assert await self.news() == []


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    files = {"packages/hand.yaml": HAND}
    async with boot(tmp_path_factory.mktemp("outside"), files=files) as running:
        yield running


@pytest.fixture(scope="module")
async def timeline(house):
    timeline = Timeline(house, await house.client(name="Assistant"))
    assert await timeline.news() == []
    return timeline


@pytest.mark.parametrize(
    ("kind", "config"),
    [
        ("automation", automation(variables={"password": "typed-in-77"})),
        ("script", script()),
        ("scene", {"name": "New", "entities": {"light.porch_light": "on"}}),
    ],
)
async def test_a_save_in_an_editor(house, timeline, kind, config):
    (house.config_dir / f"{kind}s.yaml").write_text(
        "# Comment\n" + ("{}" if kind == "script" else "[]")
    )
    await timeline.news()
    before = yaml_files(house)
    headers = {"Authorization": f"Bearer {await house.token()}"}
    url = f"{house.url}/api/config/{kind}/config/made"
    async with house.http.post(url, json=config, headers=headers) as response:
        assert response.status == 200
    (entry,) = await timeline.news()
    assert (entry["by"], entry["summary"]) == (house.admin.name, f"create {kind} made")
    assert "light.porch_light" in entry["diff"]
    assert "typed-in" not in entry["diff"]
    await timeline.undo(entry)
    assert yaml_files(house) == before
    assert er.async_get(house.hass).async_get(f"{kind}.made") is None


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        ("delay: 1", "delay: 2", "change script nap"),
        ("# Mine", "# password: by-hand-1", "change file packages/hand.yaml"),
    ],
)
async def test_an_edit_by_hand(house, timeline, old, new, summary):
    path = house.config_dir / "packages/hand.yaml"
    path.write_text(HAND.replace(old, new))
    (entry,) = await timeline.news()
    assert (entry["by"], entry["summary"]) == ("Someone, in the files", summary)
    assert "by-hand" not in entry["diff"]
    await timeline.undo(entry)
    assert path.read_text() == HAND


async def test_a_broken_file_is_not_taken_for_deletions(house, timeline):
    path = house.config_dir / "packages/hand.yaml"
    path.write_text(HAND + "  [")
    (entry,) = await timeline.news()
    assert entry["summary"] == "change file packages/hand.yaml"
    await timeline.undo(entry)
    assert path.read_text() == HAND


async def test_an_edit_just_before_ours_is_kept_apart(house, timeline):
    (house.config_dir / "packages/hand.yaml").write_text(HAND.replace("delay: 1", "delay: 5"))
    patch = replace("/sequence/0/delay", 9)
    await timeline.client.call("ha_set", kind="script", id="nap", patch=patch)
    (entry,) = await timeline.news()
    assert entry["diff"].endswith("- delay: 1\n+ delay: 5")


async def test_a_registry_command(house, timeline):
    await house.ws("config/area_registry/update", area_id="kitchen", name="Galley")
    (entry,) = await timeline.news()
    assert (entry["by"], entry["summary"]) == (house.admin.name, "change area kitchen")
    await timeline.undo(entry)
    assert ar.async_get(house.hass).async_get_area("kitchen").name == "Kitchen"

    await house.ws("config/entity_registry/update", entity_id="light.porch_light", name="Stoop")
    (entry,) = await timeline.news()
    assert "+ name: Stoop" in entry["diff"]
    await timeline.undo(entry)


async def test_a_helper_in_its_editor(house, timeline):
    await house.ws("input_number/create", name="Dial", min=0, max=5)
    (entry,) = await timeline.news()
    assert (entry["by"], entry["summary"]) == (house.admin.name, "create helper input_number.dial")
    await house.ws("input_number/update", input_number_id="dial", name="Dial", min=0, max=9)
    (entry,) = await timeline.news()
    assert "+ max: 9" in entry["diff"]
    await timeline.undo(entry)


async def test_our_own_changes_are_not_repeated(timeline):
    call = timeline.client.call
    await call("ha_set", kind="automation", config=automation())
    text = "script:\n  mine:\n    sequence: [{delay: 1}]\n"
    await call("ha_set", kind="file", id="packages/b.yaml", create=True, config={"text": text})
    await call("ha_set", kind="script", id="mine", config={"alias": "Mine"})
    await call("ha_delete", kind="area", id="kitchen", force=True)
    assert await timeline.news() == []


async def test_an_integration_s_entities_are_no_news(house, timeline):
    registry = er.async_get(house.hass)
    for number in range(1000):
        registry.async_get_or_create("sensor", "many", str(number))
    assert await timeline.news() == []


async def test_a_renamed_entity(house, timeline):
    await house.ws(
        "config/entity_registry/update", entity_id="light.kitchen_lamp", new_entity_id="light.other"
    )
    (entry,) = await timeline.news()
    assert "+ entity_id: light.other" in entry["diff"]
    # Automations still name the old id, so giving it back waits for a person.
    await approve(house, await timeline.client.call("ha_undo", id=entry["change_id"]))
    assert await timeline.news() == []
    assert house.hass.states.get("light.kitchen_lamp")


async def test_a_dashboard_in_its_editor(tmp_path):
    async with boot(tmp_path, components=["lovelace"]) as house:
        await house.ws("lovelace/dashboards/create", url_path="my-board", title="Mine")
        save = {"url_path": "my-board", "config": {"views": [{"title": "One"}]}}
        await house.ws("lovelace/config/save", **save)
        timeline = Timeline(house, await house.client(name="Assistant"))
        await timeline.news()
        await house.ws("lovelace/config/save", **save | {"config": {"views": [{"title": "Two"}]}})
        (entry,) = await timeline.news()
        assert (entry["by"], entry["summary"]) == (house.admin.name, "change dashboard my-board")
        await timeline.undo(entry)
        assert await house.ws("lovelace/config", url_path="my-board") == save["config"]


async def test_a_start_is_no_news(tmp_path):
    async with boot(tmp_path) as house:
        timeline = Timeline(house, await house.client(name="Assistant"))
        await house.restart()
        assert await timeline.news() + await timeline.news() == []
