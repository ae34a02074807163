"""Decluttering, what hiding leaves open, and the filters of searches, lists, changes and logs."""

from datetime import timedelta

import pytest

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.const import EntityCategory
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util
from tests.editing import automation
from tests.harness import boot
from tests.small_homes import settings

FILES = {
    "packages/tuning.yaml": "# purge_keep_days was 30\ninput_boolean:\n  party:\n    name: Party\n",
    "packages/health.yaml": "input_number:\n  waistline: !include ../parts/range.yaml\n",
    "parts/range.yaml": "min: 61\nmax: 140\n",
    "packages/diary.yaml": "# Measured around the belly on Sundays\n{}\n",
    "custom_templates/body.jinja": "{% set cm = states('input_number.waistline') %}\n",
    "dashboards/notes.yaml": "title: Spare\npassword: heron-at-dusk\n",
}
HIDING = {"hide": {"entities": ["input_number.waistline"]}}
SIGNAL, SPARE, USUAL = (f"sensor.gizmo_{it}" for it in ("signal", "spare", "reading"))


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("finding"), files=FILES) as house:
        await house.add("sensor", "Gizmo signal", entity_category=EntityCategory.DIAGNOSTIC)
        await house.add("sensor", "Gizmo spare")
        await house.add("sensor", "Gizmo reading")
        er.async_get(house.hass).async_update_entity(SPARE, hidden_by=er.RegistryEntryHider.USER)
        yield house


@pytest.fixture
async def client(home):
    await settings(home, unlisted={}, unlist_hidden=False, rules=[])
    return await home.client()


async def found(client, **arguments):
    results = (await client.call("ha_search", **arguments))["results"]
    return {it.get("entity_id") or it["id"] for it in results}


async def listed(client, **arguments):
    reply = await client.call("ha_list", kind="entity", filter="gizmo", **arguments)
    return {it["id"] for it in reply["objects"]}


async def test_unlisted_entities_leave_searches_and_lists_but_stay_reachable(home, client):
    assert await found(client, query="gizmo") == {SIGNAL, SPARE, USUAL}
    await settings(home, unlisted={"categories": ["diagnostic"]}, unlist_hidden=True)
    assert await found(client, query="gizmo") == await listed(client) == {USUAL}
    assert "2 more" in (await client.call("ha_search", query="gizmo"))["left_out"]
    assert await found(client, query="gizmo", unlisted=True) == {SIGNAL, SPARE, USUAL}
    assert await listed(client, unlisted=True) == {SIGNAL, SPARE, USUAL}
    assert SIGNAL in await found(client, query="Gizmo signal")
    assert SPARE in str(await client.call("ha_get_state", entity_ids=[SPARE]))
    assert await client.call("ha_get", kind="file", id="packages/health.yaml")

    await settings(home, unlisted={"entities": ["light.*"]}, unlist_hidden=False)
    assert await found(client, domain="light") == set()
    await client.call("ha_call_service", service="light.turn_on", entity_id="light.kitchen_lamp")
    assert home.hass.states.get("light.kitchen_lamp").state == "on"
    assert "lights_on" not in (await client.call("ha_get_overview"))["now"]


async def test_an_entity_category_can_be_hidden(home):
    client = await home.client(visibility={"hide": {"categories": ["diagnostic"]}})
    assert await found(client, query="gizmo") == {SPARE, USUAL}
    assert (await client.fail("ha_get", kind="entity", id=SIGNAL))["code"] == "not_found"


@pytest.mark.parametrize("hiding", [HIDING, {"allow": {"areas": ["kitchen"]}}])
async def test_hiding_closes_the_yaml_files_since_any_may_describe_the_entity(home, hiding):
    client = await home.client(visibility=hiding)
    files = {it["id"] for it in (await client.call("ha_list", kind="file"))["objects"]}
    for file in ("packages/health.yaml", "packages/diary.yaml", "parts/range.yaml"):
        assert file not in files
        assert (await client.fail("ha_get", kind="file", id=file))["code"] == "denied"
    assert await found(client, query="Sundays", kinds=["file"]) == set()


async def test_a_hidden_id_cannot_be_spelt_out_by_searching_files(home):
    client = await home.client(visibility=HIDING)
    assert await found(client, query="set cm", kinds=["file"]) == {"custom_templates/body.jinja"}
    assert await found(client, query="input_number.wai", kinds=["file"]) == set()


async def test_text_in_files_is_found_as_it_is_shown(home, client):
    results = (await client.call("ha_search", query="purge_keep_days"))["results"]
    hit = {"kind": "file", "id": "packages/tuning.yaml", "line": 1}
    assert hit | {"text": "# purge_keep_days was 30"} in results
    assert "kinds: [file]" in (await client.call("ha_search", query="Sundays"))["next"]
    assert await found(client, query="MIN: 61", kinds=["file"]) == {"parts/range.yaml"}
    assert "dashboards/notes.yaml" in await found(client, query="password", kinds=["file"])
    assert await found(client, query="heron", kinds=["file"]) == set()

    await settings(home, rules=[{"decision": "deny", "tools": ["ha_get"], "kinds": ["file"]}])
    assert (await client.fail("ha_search", query="min", kinds=["file"]))["code"] == "denied"
    assert "packages/tuning.yaml" not in await found(client, query="purge_keep_days")


async def test_searches_and_lists_filter_on_exposure(home, client):
    async_expose_entity(home.hass, "conversation", USUAL, True)
    async_expose_entity(home.hass, "cloud.alexa", SPARE, True)
    assert await found(client, query="gizmo", exposed=True) == {USUAL}
    assert await listed(client, exposed=False) == {SIGNAL, SPARE}
    assert await listed(client, exposed=True, assistant="alexa") == {SPARE}
    assert USUAL in await found(client, exposed=True, limit=1000)


async def test_changes_by_object_and_time(home, client):
    async def changes(**filters):
        reply = await client.call("ha_get_changes", **filters)
        return [it["change_id"] for it in reply["changes"]]

    start = dt_util.utcnow().isoformat()
    made = await client.call("ha_set", kind="automation", config=automation() | {"alias": "Dusk"})
    middle = dt_util.utcnow().isoformat()
    area = await client.call("ha_set", kind="area", id="kitchen", config={"icon": "mdi:pot"})
    call = await client.call("ha_call_service", service="input_boolean.toggle", entity_id="Party")
    made, area, call = (it["change_id"] for it in (made, area, call))
    assert await changes(start=middle) == [call, area]
    assert await changes(start=start, end=middle) == [made]
    for name in ("Dusk", "automation.dusk", "automations.yaml"):
        assert await changes(object=name) == [made]
    assert await changes(object="Kitchen", start=start) == [area]
    assert await changes(object="input_boolean.party") == [call]
    hiding = await home.client(visibility=HIDING)
    assert (await hiding.call("ha_get_changes", start=start))["changes"] == []


async def test_logs_up_to_an_end(home, client):
    now = dt_util.now()
    lines = [
        f"{now - timedelta(hours=it):%Y-%m-%d %H:%M:%S}.000 WARNING (MainThread) [pump] {word}\n"
        for it, word in ((5, "dry"), (3, "slow"), (1, "stuck"))
    ]
    (path := home.config_dir / "pump.log").write_text("".join(lines))
    home.hass.data["logging"] = str(path)
    reply = await client.call("ha_get_logs", start="4h", end="2h")
    assert [it["message"] for it in reply["entries"]] == ["slow"]
