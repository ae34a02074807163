"""Each check finds its faults, and exactly those: the look-alikes in the house are left alone."""

import json
from unittest.mock import patch

import pytest

from custom_components.mcp_steward.features.audit.checks import CHECKS
from custom_components.mcp_steward.features.audit.fixes import is_slip

from .messy import LAMP, PORCH, do, findings, flip, messy, rule, say, when

EXPECTED = {
    "not_loaded": ["invalid"],
    "deprecated": [],
    "unknown_reference": [
        *("typo", "typo_in_template", "typo_in_service", "typo_in_area", "typo_in_label"),
        *("gone_device", "gone_sibling", "dusk", "packages/messy.yaml", "sensor.loose"),
    ],
    "failing": ["raises", "bad_data", "no_default"],
    "never_fires": ["wrong_case", "wrong_state", "wrong_condition"],
    "loop": ["ping"],
    "fight": ["noon_off"],
    "disabled_in_use": ["needs_disabled"],
    "unavailable": [f"sensor.dead_{number}" for number in range(40)],
    "low_battery": ["sensor.remote_battery"],
    "stale": ["sensor.silent"],
    "orphaned": ["sensor.left", "sensor.left_in_use"],
    "protected": ["unlocks"],
    "native_form": ["templated"],
    "idle": ["forgotten"],
    "duplicate": ["twin_a", "switch.socket"],
    "unused": [
        *("counter.coffees", "input_datetime.wake_up", "timer.laundry", "input_boolean.spare"),
        *("spare", "script/spare.yaml"),
    ],
    "no_area": ["Office Heater", "Plug"],
    "disabled": ["switch.retired", "resting"],
    "empty_device": ["Husk"],
}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with messy(tmp_path_factory.mktemp("messy")) as house:
        yield house


@pytest.fixture(scope="module")
async def client(home):
    return await home.client("read")


@pytest.mark.parametrize("check", CHECKS)
async def test_a_check_finds_its_faults_and_no_look_alike(client, check):
    found = await findings(client, check)
    names = [it["message"] if it["kind"] == "device" else it["id"] for it in found]
    assert len(names) == len(EXPECTED[check]), found
    for wanted in EXPECTED[check]:
        assert any(it == wanted or it.startswith(f"{wanted} ") for it in names), found


async def test_findings_are_ranked_folded_and_paged(client):
    pages = [await client.call("ha_audit", checks=["all"])]
    while "cursor" in pages[-1]:
        pages.append(await client.call("ha_audit", checks=["all"], cursor=pages[-1]["cursor"]))
    assert all(len(json.dumps(it, separators=(",", ":"))) < 5000 for it in pages)
    found = [it for page in pages for it in page["findings"]]
    assert found == (await client.call("ha_audit", checks=["all"], limit=500))["findings"]
    severities = [it["severity"] for it in found]
    assert severities == sorted(severities, key=["error", "warning", "info"].index)
    assert sum(pages[0]["counts"].values()) == len(found)
    (down,) = (it for it in found if it["check"] == "unavailable")
    assert (down["count"], down["also"][-1]) == (40, "+34 more")


async def test_loose_yaml_has_its_line(home, client):
    (loose,) = (it for it in await findings(client, "unknown_reference") if it["kind"] == "file")
    lines = (home.config_dir / loose["file"]).read_text().splitlines()
    assert "sensor.vanished" in lines[loose["line"] - 1]


async def test_a_check_that_breaks_says_so_and_the_rest_runs(home, client):
    home.expect_error("Unexpected failure")
    with patch("custom_components.mcp_steward.compat.traces.runs", side_effect=KeyError("trace")):
        reply = await client.call("ha_audit", checks=["failing", "loop"])
    assert "did not finish" in reply["incomplete"]["failing"][0]
    assert reply["findings"][-1]["check"] == "loop"


async def test_an_unreadable_file_is_reported_and_nothing_is_called_unused(home, client):
    broken = home.config_dir / "packages/broken.yaml"
    broken.write_text("automation: [")
    try:
        reply = await client.call("ha_audit", checks=["unused", "not_loaded"])
    finally:
        broken.unlink()
    assert "packages/broken.yaml" in str(reply["incomplete"]["all"])
    assert "packages/broken.yaml" in [it["id"] for it in reply["findings"]]
    assert {it["check"] for it in reply["findings"]} == {"not_loaded"}


@pytest.mark.parametrize(
    ("kind", "config", "checks"),
    [
        ("automation", rule("new", do("light.turn_on", LAMP)), []),
        ("automation", {"alias": "x", "triggers": 5}, ["invalid"]),
        ("automation", rule("new", do("light.turn_on", "light.x")), ["unknown_reference"]),
        ("automation", rule("new", say("x"), on=when(LAMP, to="On")), ["never_fires"]),
        ("automation", flip("new", "e", "off", "turn_on", "e"), ["loop"]),
        ("automation", flip("pong", "a", "off", "turn_on", "e"), []),
        (
            "automation",
            rule("new", do("light.turn_off", PORCH), on={"trigger": "time", "at": "12:00:07"}),
            ["fight"],
        ),
        ("automation", {"use_blueprint": {"path": "nowhere.yaml"}}, ["invalid"]),
        ("script", {"sequence": [do("lock.unlock", "lock.front_door")]}, ["protected"]),
        ("scene", {"name": "x", "entities": {"light.x": "on"}}, ["unknown_reference"]),
        (
            "dashboard",
            {"title": "x", "views": [{"cards": [{"type": "tile", "entity": "light.x"}]}]},
            ["unknown_reference"],
        ),
        ("helper", {"helper_type": "input_number", "name": "x", "min": 0, "max": 1}, []),
    ],
)
async def test_a_draft_is_audited_alone(client, kind, config, checks):
    found = (await client.call("ha_audit", kind=kind, config=config))["findings"]
    assert sorted({it["check"] for it in found}) == checks
    assert not any("fix" in it for it in found)


async def test_wrong_arguments_name_the_way_on(client):
    assert (await client.fail("ha_audit", checks="stail"))["did_you_mean"][0] == "stale"
    assert "both" in (await client.fail("ha_audit", kind="automation"))["error"]
    assert "dry_run" in (await client.fail("ha_audit", kind="area", config={"name": "x"}))["next"]


@pytest.mark.parametrize(
    ("name", "near", "slip"),
    [
        ("light.pantry_celing", ["light.pantry_ceiling", "light.kitchen_ceiling"], True),
        ("light.livingroom", ["light.living_room"], True),
        ("light.lamp_2", ["light.lamp_1"], False),
        ("light.lamp_1_1", ["light.lamp_11"], False),
        ("light.ceiling2", ["light.ceiling"], False),
        ("light.tim_lamp", ["light.tom_lamp"], False),
        ("sensor.grid_import", ["sensor.grid_export"], False),
        ("light.windov", ["light.window", "light.windows"], False),
        ("light.x", [], False),
    ],
)
def test_only_a_clear_slip_is_mended(name, near, slip):
    assert is_slip(name, near) is slip
