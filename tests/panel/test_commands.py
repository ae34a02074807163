"""The panel's commands, and what it tells Home Assistant, without a browser."""

import asyncio

import pytest

from homeassistant.components.frontend import DATA_PANELS
from homeassistant.core import Context, callback
from homeassistant.helpers import llm
from tests.harness import CommandError

UNLOCK = {"service": "lock.unlock", "target": "lock.front_door"}
SENSOR = "sensor.mcp_steward_waiting_approvals"
# A value for each field that some command requires.


async def configure(house, **settings):
    await house.ws("mcp_steward/settings/update", settings=settings)


async def notices(house):
    await house.ws("mcp_steward/changes/waiting")
    await house.hass.async_block_till_done()
    return await house.ws("persistent_notification/get")


async def test_a_non_admin_gets_nothing_from_any_command(shared_house):
    house = shared_house
    handlers = house.hass.data["websocket_api"]
    ours = {name for name in handlers if name.startswith("mcp_steward/")}
    assert len(ours) > 20
    for name in ours:
        house.expect_error("Unauthorized")
        with pytest.raises(CommandError) as refusal:
            await house.ws(name, user=house.user)
        assert refusal.value.code == "unauthorized", name
    assert "mcp-steward" in house.hass.data[DATA_PANELS]
    assert house.hass.data[DATA_PANELS]["mcp-steward"].require_admin


async def test_a_waiting_change_is_announced_until_it_is_decided(house):
    hass, pushes, events = house.hass, [], []
    hass.services.async_register(
        "notify", "mobile_app_pixel", callback(lambda it: pushes.append(it.data))
    )
    hass.bus.async_listen("mcp_steward_change", callback(lambda it: events.append(it.data)))
    await configure(house, phones=["mobile_app_gone", "mobile_app_pixel"])
    client = await house.client(name="Butler")
    change_id = (await client.call("ha_call_service", **UNLOCK, reason="Plumber"))["change_id"]
    link = f"/mcp-steward/approvals/{change_id}"
    (notice,) = await notices(house)
    assert (
        notice["message"]
        == f"An assistant is waiting for your approval.\n\n[Review the request]({link})"
    )
    assert pushes[0]["data"]["url"] == pushes[0]["data"]["clickAction"] == link
    assert not any(it in str(pushes) for it in ("Butler", "Plumber", "front_door"))
    assert hass.states.get(SENSOR).state == "1"

    await house.ws("mcp_steward/changes/decide", change_id=change_id, approve=True)
    assert await notices(house) == []
    assert pushes[1]["message"] == "clear_notification"
    assert pushes[1]["data"] == {"tag": pushes[0]["data"]["tag"]}
    assert hass.states.get(SENSOR).state == "0"

    await client.call("ha_call_service", service="light.turn_on", target="light.porch_light")
    await client.call("ha_set", kind="automation", id="leak_warning", config={"alias": "Drip"})
    await client.call("ha_undo")
    await notices(house)
    assert [(it["tool"], it["status"]) for it in events] == [
        ("ha_call_service", "pending_approval"),
        ("ha_call_service", "applied"),
        ("ha_call_service", "applied"),
        ("ha_set", "applied"),
        ("ha_undo", "applied"),
    ]


async def test_the_notice_returns_after_a_restart_in_the_homes_language(house):
    await (await house.client()).call("ha_call_service", **UNLOCK)
    await house.hass.config.async_update(language="de")
    await house.restart()
    await notices(house)
    (notice,) = await notices(house)
    assert "Ein Assistent wartet" in notice["message"]
    assert house.hass.states.get(SENSOR).state == "1"
    await house.hass.config_entries.async_remove(house.entry.entry_id)
    assert await house.ws("persistent_notification/get") == []
    assert "mcp-steward" not in house.hass.data[DATA_PANELS]


async def test_the_owner_undoes_while_read_only_and_is_still_judged(house):
    file = house.config_dir / "automations.yaml"
    before = file.read_bytes()
    edit = await (await house.client()).call(
        "ha_set", kind="automation", id="leak_warning", config={"alias": "Drip"}
    )
    await configure(house, read_only=True, llm_api=False, ask_always=True)
    undo = await house.ws(
        "mcp_steward/tools/call", tool="ha_undo", arguments={"change_id": edit["change_id"]}
    )
    assert undo["status"] == "pending_approval"
    await house.ws("mcp_steward/changes/decide", change_id=undo["change_id"], approve=True)
    assert file.read_bytes() == before


async def test_a_trial_does_nothing_and_leaves_no_trace(shared_house):
    house = shared_house
    client = await house.client("control")

    async def attempt(tool, **arguments):
        return await house.ws(
            "mcp_steward/policy/try", client_id=client.id, tool=tool, arguments=arguments
        )

    lamp = {"service": "light.turn_on", "target": "light.kitchen_lamp", "dry_run": False}
    assert (await attempt("ha_call_service", **lamp))["status"] == "dry_run"
    assert (await attempt("ha_call_service", **UNLOCK))["reaches"][0]["text"] == "Unlock Front Door"
    assert (await attempt("ha_delete", kind="script", id="movie_time"))["code"] == "denied"
    forwarded = await attempt("ha_call_write_tool", name="ha_call_service", arguments=lamp)
    assert forwarded["code"] == "invalid"
    assert house.calls == []
    for log in ("calls", "changes"):
        assert await house.ws(f"mcp_steward/{log}/list", caller=client.id) == []


async def test_the_timeline_filters_and_pages(house):
    one, other = await house.client(name="One"), await house.client(name="Other")
    await one.call(
        "ha_call_service", service="light.turn_on", target="light.porch_light", reason="100% dark"
    )
    await other.call("ha_call_service", **UNLOCK)
    await other.fail("ha_get_state", entity_ids=["light.nowhere"])

    async def who(log, **filters):
        entries = await house.ws(f"mcp_steward/{log}/list", **filters)
        return [it.get("by") or it["name"] for it in entries]

    assert await who("changes") == ["Other", "One"]
    assert await who("changes", offset=1) == await who("changes", text="100% DARK") == ["One"]
    assert (
        await who("changes", status="pending_approval")
        == await who("changes", caller=other.id)
        == ["Other"]
    )
    assert await who("changes", text="' OR 1 --") == await who("changes", text="%_") == []
    assert await who("changes", text="null") == []
    assert await who("changes", text="100% DAR\N{KELVIN SIGN}") == ["One"]
    assert await who("calls", status="failed") == await who("calls", text="nowhere") == ["Other"]
    activity = await house.ws("mcp_steward/calls/activity")
    assert activity["callers"] == {one.id: "One", other.id: "Other"}
    assert [sum(it[key] for it in activity["hours"]) for key in ("calls", "failed")] == [3, 1]


async def test_an_open_panel_hears_of_news_through_a_reload(house):
    await house.ws("mcp_steward/subscribe")
    await house.hass.config_entries.async_reload(house.entry.entry_id)
    await configure(house, ask_always=True)
    events, topics = (await house.websocket()).events, set()
    async with asyncio.timeout(20):
        while topics != {"changes", "settings"}:
            topics.add((await events.get())["topic"])


@pytest.mark.parametrize(
    ("url", "causes"),
    [
        (None, ["no_external_url"]),
        ("http://home.example.org:8123", ["port", "plain_http"]),
        ("https://home.example.org:443", ["proxy_untrusted"]),
        ("http://192.168.1.5", ["private_host", "plain_http"]),
        ("http://homeassistant.local", ["private_host", "plain_http"]),
    ],
)
async def test_the_connection_check_names_the_cause(shared_house, url, causes):
    shared_house.hass.config.external_url = url
    check = await shared_house.ws("mcp_steward/connection/check")
    assert [it["cause"] for it in check["obstacles"]] == causes


async def test_the_connection_check_sees_what_core_refused(house):
    client = await house.client()
    house.expect_error("reverse proxy")
    async with house.http.post(client.url, headers={"X-Forwarded-For": "203.0.113.9"}) as response:
        assert response.status == 400
    first, *_ = (await house.ws("mcp_steward/connection/check"))["obstacles"]
    assert first["cause"] == "proxy_refused"
    assert "127.0.0.1" in first["value"]


async def test_instructions_and_voice_tools_follow_the_settings(house):
    await configure(house, instructions="Answer in Dutch.", voiceless_tools=["ha_search"])
    for era in ("modern", "handshake"):
        session = (await house.client(era=era)).session
        assert session.instructions.endswith("Answer in Dutch.")
    assert "ha_search" in [it.name for it in (await session.list_tools()).tools]
    context = llm.LLMContext("test", Context(house.admin.id), "en", "conversation", None)
    api = await llm.async_get_api(house.hass, "mcp_steward_full", context)
    assert "Answer in Dutch." in api.api_prompt
    assert "ha_search" not in [it.name for it in api.tools]


async def test_suggestions_leave_out_what_is_covered(house):
    await house.add("switch", "Sauna Heater")
    assert (
        "switch.sauna_heater"
        in (await house.ws("mcp_steward/policy/coverage"))["suggested"]["protect"]
    )
    await configure(house, protected={"entities": ["switch.sauna_*"]})
    coverage = await house.ws("mcp_steward/policy/coverage")
    assert "switch.sauna_heater" not in coverage["suggested"]["protect"]
    assert coverage["protected"]["switch.sauna_heater"] == "protected by the owner"
