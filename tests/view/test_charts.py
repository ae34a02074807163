"""Who gets the data of a chart, and that it agrees with the text."""

import json

import pytest

from scripts.house.history import PEAK_ENTITY, PEAK_VALUE
from tests.features.history.support import add_statistic, hours_ago, live
from tests.features.history.test_energy import OCTOBER

from .conftest import APPS, SECRET

KEY = "mcp_steward/chart"
LAMP = "light.kitchen_lamp"


async def ask(client, tool, **arguments):
    result = await client.raw(tool, **arguments)
    assert not result.is_error, result.content[0].text
    assert result.structured_content is None
    (text,) = result.content
    return json.loads(text.text), (result.meta or {}).get(KEY)


@pytest.mark.parametrize("era", ["modern", "handshake"])
async def test_only_a_client_with_the_extension_gets_a_chart_and_the_text_is_the_same(home, era):
    plain, viewer = await home.client(era=era), await home.client(era=era, extensions=APPS)
    past = {"entity_ids": [PEAK_ENTITY], "start": "yesterday"}
    for tool, arguments in (("ha_get_history", past), ("ha_analyze", OCTOBER)):
        text, chart = await ask(viewer, tool, **arguments)
        assert chart
        assert await ask(plain, tool, **arguments) == (text, None)
    listed = [
        {it.uri for it in (await own.session.list_resources()).resources} for own in (plain, viewer)
    ]
    (uri,) = listed[1] - listed[0]
    linked = {it.name: it.meta for it in (await viewer.session.list_tools()).tools if it.meta}
    names = ("ha_get_history", "ha_analyze", "ha_backtest")
    assert linked == {it: {"ui": {"resourceUri": uri}} for it in names}


async def test_fetching_the_view_tells_of_a_client_whose_handshake_did_not(home):
    client = await home.client(era="handshake")
    await client.session.read_resource("ui://mcp_steward/chart")
    assert (await ask(client, "ha_analyze", **OCTOBER))[1]


async def test_nothing_is_drawn_where_no_view_would_show(home):
    compact = await home.client(extensions=APPS, compact=True)
    assert not (await ask(compact, "ha_call_read_tool", name="ha_analyze", arguments=OCTOBER))[1]
    later = {"entity_ids": [PEAK_ENTITY], "view": "changes", "cursor": "5"}
    assert not (await ask(home.viewer, "ha_get_history", **later))[1]


async def test_folding_keeps_the_peak_and_the_mean(home):
    text, chart = await ask(home.viewer, "ha_get_history", entity_ids=[PEAK_ENTITY], start="14d")
    (summary,), slots = text["entities"], [it for it in chart["series"][0]["slots"] if it]
    assert max(high for _, _, high in slots) == summary["max"]["value"] == PEAK_VALUE
    assert min(low for _, low, _ in slots) == summary["min"]["value"]
    assert sum(mean for mean, _, _ in slots) / len(slots) == pytest.approx(
        summary["mean"], abs=0.05
    )


async def test_a_brief_state_and_a_gap_are_kept(home):
    flicker = [(600, "off"), *((300 - it / 100, ("on", "off")[it % 2]) for it in range(40))]
    await live(home, "binary_sensor.hatch", flicker)
    _, chart = await ask(
        home.viewer, "ha_get_history", entity_ids=["binary_sensor.hatch", "sensor.odd"]
    )
    states = [it["state"] for it in chart["series"][0]["states"]]
    assert (states[:2], states[-1]) == (["off", "on"], "off")
    assert len(states) < 10
    means = [it and it[0] for it in chart["series"][1]["slots"]]
    assert [b for a, b in zip([0, *means], means, strict=False) if a != b] == [None, 1, None, 3]


async def test_statistics_stand_in_for_states_and_a_meter_gets_bars(home):
    await add_statistic(home, "cellar:warmth", hours_ago(48), [10] * 24 + [14] * 24)
    await add_statistic(home, "cellar:pump", hours_ago(48), range(48), meter=True)
    both = {"entity_ids": ["cellar:warmth", "cellar:pump"], "start": "3d", "view": "statistics"}
    text, chart = await ask(home.viewer, "ha_get_history", **both)
    warmth, pump = chart["series"]
    assert [it for it in warmth["slots"] if it][-1] == [14, 13, 15]
    change = text["columns"].index("change")
    assert [it["value"] for it in pump["bars"]] == [
        it[change] for it in text["rows"] if it[0] == "cellar:pump"
    ]


async def test_the_bars_of_energy_add_up_to_its_figures(home):
    text, chart = await ask(home.viewer, "ha_analyze", **OCTOBER)
    assert len(chart["edges"]) == 32
    assert len(chart["stacks"]) == 5
    for stack in chart["stacks"]:
        assert abs(sum(stack["kwh"])) == pytest.approx(text[stack["name"]], abs=0.05)
    assert sum(sum(it["kwh"]) for it in chart["stacks"]) == pytest.approx(
        text["total_kwh"], abs=0.1
    )
    text, chart = await ask(home.viewer, "ha_analyze", entity_ids=["sensor.fridge"], **OCTOBER)
    (stack,) = chart["stacks"]
    assert sum(stack["kwh"]) == pytest.approx(text["top"][0]["kwh"], abs=0.05)


async def test_secrets_and_hidden_entities_stay_out(home):
    home.hass.states.async_set("input_text.pin", "73", {"mode": "password"})
    await live(home, "input_text.pin", [(0, "4096")], mode="password")
    _, chart = await ask(
        home.viewer, "ha_get_history", entity_ids=["sensor.router", "input_text.pin"]
    )
    router, pin = chart["series"]
    assert (router["name"], router["states"][-1]["state"]) == (
        "Router [redacted]",
        "key [redacted]",
    )
    assert {it["state"] for it in pin["states"]} == {"[redacted]"}
    assert SECRET not in str(chart)
    hide = {"hide": {"entities": ["sensor.fridge", "sensor.solar_yield"]}}
    for key in hide["hide"]["entities"]:
        home.hass.states.async_set(key, "1")
    _, chart = await ask(
        await home.client(extensions=APPS, visibility=hide), "ha_analyze", **OCTOBER
    )
    assert "fridge" not in str(chart).lower()
    assert "solar" not in str(chart).lower()


async def test_a_timeline_has_every_call_that_the_text_folds(home):
    config = {
        "triggers": [{"trigger": "time_pattern", "minutes": "/5"}],
        "actions": [{"action": "light.toggle", "target": {"entity_id": LAMP}}],
    }
    day = {"start": "2040-01-02T00:01", "end": "2040-01-02T23:59"}
    text, chart = await ask(home.viewer, "ha_backtest", config=config, **day)
    (call,), (row,) = text["calls"], chart["rows"]
    assert row["name"] == "Kitchen Lamp"
    assert sum(it["times"] for it in row["marks"]) == call["times"] == chart["calls"] == 287
    assert 100 < len(row["marks"]) <= 150
