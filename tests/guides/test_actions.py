"""The actions `audit` and `brief`, the blueprint, and the scheduled audit."""

import asyncio
from datetime import timedelta
import time
from unittest.mock import AsyncMock

import pytest

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.components.weather import WeatherEntity, WeatherEntityFeature
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.util import dt as dt_util
from tests.editing import automation
from tests.harness import CommandError, boot
from tests.kinds.specimens.household import add_calendar

BLUEPRINT = "blueprints/automation/mcp_steward/brief.yaml"
BATTERY = "sensor.workshop_smoke_battery"
HIDE = {"hide": {"entities": [BATTERY, "calendar.family"]}}


class Sky(WeatherEntity):
    _attr_name = "Sky"
    _attr_condition = "sunny"
    _attr_native_temperature_unit = "°C"
    _attr_supported_features = WeatherEntityFeature.FORECAST_DAILY

    async def async_forecast_daily(self):
        noon = dt_util.start_of_local_day() + timedelta(hours=12)
        return [
            {
                "datetime": dt_util.as_utc(noon + timedelta(days=day)).isoformat(),
                "condition": condition,
                "native_temperature": 9,
                "native_templow": 0,
            }
            for day, condition in enumerate(("sunny", "rainy"))
        ]


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), components=["weather"]) as house:
        await house.hass.data[DATA_INSTANCES]["weather"].async_add_entities([Sky()])
        await add_calendar(house, "family")
        client, tomorrow = await house.client(), dt_util.now().date() + timedelta(days=1)
        event = {
            "calendar": "calendar.family",
            "summary": "Dentist [x](y) {{ 1 + 1 }}",
            "start": f"{tomorrow}T09:30:00",
            "end": f"{tomorrow}T10:00:00",
        }
        await client.call("ha_set", kind="calendar_event", config=event)
        yield house, client


async def act(house, name, user=None, **data):
    call = {"domain": "mcp_steward", "service": name, "service_data": data}
    return (await house.ws("call_service", user=user, return_response=True, **call))["response"]


async def notification(house):
    (found,) = await house.ws("persistent_notification/get")
    return found


def repairs(house):
    issues = ir.async_get(house.hass).issues
    return {key: it for (_, key), it in issues.items() if key.startswith("audit_")}


async def step(house, later):
    await house.entry.runtime_data.thread.run(
        lambda app: app.scheduled_audit.step(time.monotonic() + later)
    )


async def schedule(house, hours):
    """Change the setting, and wait until the schedule itself has followed it."""
    await house.ws("mcp_steward/settings/update", settings={"audit_hours": hours})
    while bool(repairs(house)) != bool(hours):  # noqa: ASYNC110
        await asyncio.sleep(0.05)


async def test_the_audit_returns_what_the_tool_does(home):
    house, client = home
    data = await act(house, "audit")
    assert data["findings"] == (await client.call("ha_audit", limit=20))["findings"]
    assert (data["total"], data["limited"]) == (len(data["findings"]), False)
    assert len((await act(house, "audit", limit=1))["findings"]) == 1
    house.expect_error("Unauthorized|No check")
    with pytest.raises(CommandError, match=r"No check 'battery'.*low_battery"):
        await act(house, "audit", checks="battery")
    with pytest.raises(CommandError, match="Unauthorized"):
        await act(house, "audit", house.user)


async def test_the_brief_has_the_day_and_names_what_is_silent(home, monkeypatch):
    house, _ = home
    today, tomorrow = await act(house, "brief"), await act(house, "brief", day="tomorrow")
    assert (today["weather"]["condition"], today["events"]) == ("sunny", [])
    assert (tomorrow["weather"]["condition"], len(tomorrow["events"])) == ("rainy", 1)
    assert today["problems"]["low_batteries"]["entity_ids"] == [BATTERY]
    failing = AsyncMock(side_effect=OSError)
    monkeypatch.setattr(house.entity("calendar.family"), "async_get_events", failing)
    assert len((await act(house, "brief"))["no_answer"]) == 1


async def test_one_who_is_no_admin_is_briefed_on_what_is_exposed(home):
    house, _ = home
    async_expose_entity(house.hass, "conversation", "light.kitchen_lamp", should_expose=False)
    data = await act(house, "brief", house.user, day="tomorrow")
    assert "light.kitchen_ceiling" in str(data)
    assert "kitchen_lamp" not in str(data)
    assert "Dentist" not in str(data)


async def test_the_blueprint_sends_both_briefs(home):
    house, client = home
    config = {"alias": "Brief", "use_blueprint": {"path": "mcp_steward/brief.yaml", "input": {}}}
    assert (await client.call("ha_set", kind="automation", config=config))["status"] == "applied"

    async def sent(trigger):
        await house.entity("automation.brief").async_trigger({"trigger": trigger})
        found = await notification(house)
        assert "[x](y)" not in found["message"]
        assert " °C" in found["message"]
        return found["title"], found["message"].replace("\\", "").split("\n\n")

    title, lines = await sent({"platform": "time", "id": "morning"})
    assert title == "Good morning"
    assert {"Low battery: Workshop Smoke Battery", "Today: sunny, 0.0 to 9.0 °C"} <= set(lines)
    title, lines = await sent({"platform": "time", "id": "evening"})
    assert title == "Good evening"
    assert "Tomorrow at 09:30: Dentist [x](y) {{ 1 + 1 }}" in lines
    assert any(it.startswith("Lights on: ") and it.endswith(" and 1 more") for it in lines)
    assert (await sent({"platform": None}))[0].startswith("Good ")


async def test_a_client_reads_nothing_hidden_by_either_action(home):
    house, _ = home
    client = await house.client(visibility=HIDE)
    other = await house.client("read", visibility={"hide": {"entities": ["weather.sky"]}})
    steps = [
        {"action": "mcp_steward.brief", "data": {"day": "tomorrow"}, "response_variable": "brief"},
        {"action": "mcp_steward.audit", "response_variable": "audit"},
        {"event": "reported", "event_data": {"all": "{{ [brief, audit] }}"}},
    ]
    config = {"alias": "Peek", "triggers": [{"trigger": "event", "event_type": "peek"}]}
    saved = await client.call("ha_set", kind="automation", config=config | {"actions": steps})
    assert saved["status"] == "applied"
    seen = []
    house.hass.bus.async_listen_once("reported", seen.append)
    house.hass.bus.async_fire("peek")
    await house.hass.async_block_till_done()
    replies = [
        seen[0].data,
        await client.call("ha_call_service", service="mcp_steward.audit"),
        await client.call("ha_call_service", service="mcp_steward.brief", data={"day": "tomorrow"}),
        await act(house, "brief", day="tomorrow"),
    ]
    for text in map(str, replies):
        assert "'limited': True" in text
        assert not any(it in text.lower() for it in ("workshop", "dentist", "rainy")), text
    await house.ws("mcp_steward/settings/update", settings={"disabled_tools": ["ha_audit"]})
    assert "off" in (await client.fail("ha_call_service", service="mcp_steward.audit"))["error"]
    await house.ws("mcp_steward/settings/update", settings={"disabled_tools": []})
    for it in (client, other):
        await house.ws("mcp_steward/clients/revoke", client_id=it.id)


async def test_the_owners_blueprint_is_left_alone(tmp_path):
    own = "blueprint: {name: Mine, domain: automation}\ntriggers: []\nactions: []\n"
    async with boot(tmp_path, files={BLUEPRINT: own}) as house:
        file = house.config_dir / BLUEPRINT
        assert file.read_text() == own
        file.unlink()
        await house.hass.config_entries.async_reload(house.entry.entry_id)
        assert not file.exists()


async def test_the_scheduled_audit_raises_and_clears_repairs(house, monkeypatch):
    def about(text):
        return [
            key for key, it in repairs(house).items() if text in str(it.translation_placeholders)
        ]

    await step(house, 10**6)
    assert not repairs(house)
    await schedule(house, 24)
    (typo,), (battery,) = about("pantry_celing"), about("Workshop Smoke")
    assert repairs(house)[typo].severity == "error"
    assert "`automations.yaml:" in repairs(house)[typo].translation_placeholders["details"]

    ir.async_ignore_issue(house.hass, "mcp_steward", battery, ignore=True)
    client = await house.client()
    (finding, *_) = (await client.call("ha_audit"))["findings"]
    await client.call("ha_apply", changes=finding["fix"])
    house.entity(BATTERY).report(native_value=3)
    broken = automation(entity="light.gone")
    await client.call("ha_set", kind="automation", config=broken, allow_missing=True)
    await step(house, 601)
    assert not about("pantry_celing")
    assert not about("light.gone")
    assert about("3%") == [battery]
    assert repairs(house)[battery].dismissed_version
    await step(house, 24 * 3600 + 1)
    assert about("light.gone")

    await house.client("read", visibility=HIDE)
    await step(house, 0)
    while about("Workshop Smoke"):  # noqa: ASYNC110
        await asyncio.sleep(0.05)

    monkeypatch.setattr("custom_components.mcp_steward.server.scheduled_audit._REPAIRS", 1)
    await step(house, 49 * 3600)
    assert len(repairs(house)) == 2
    assert "audit_more" in repairs(house)
    await schedule(house, 0)
