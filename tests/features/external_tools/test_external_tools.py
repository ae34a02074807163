"""The tools of other integrations: an `llm` platform, LLM APIs, and a real MCP server."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
import re
from typing import Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
import probatio
import pytest
import uvicorn

from custom_components.mcp_steward.features.external_tools import providers, tool as external
from custom_components.mcp_steward.model.values import digest
from custom_components.mcp_steward.policy.settings import Rule
from homeassistant.core import Context
from homeassistant.helpers import llm
from scripts.house.folder import free_port
from tests.harness import CommandError, boot
from tests.kinds.specimens.household import add_entry
from tests.small_homes import settings

from .greenhouse.llm import Recording

CLIMATE, WATER = "ext_greenhouse__climate", "ext_greenhouse__water"
STOCK, ORDER = "ext_pantry__stock", "ext_pantry__order"
READING = {CLIMATE, STOCK, "ext_greenhouse__wiring"}


@asynccontextmanager
async def pantry(orders):
    server = MCPServer("Pantry")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    def stock(
        shelf: Literal["Top", "Low"], near: int | None = None, tags: list | None = None, x: Any = 0
    ):
        """What is on a shelf."""
        return {"shelf": shelf, "near": near, "password": "open-sesame"}

    @server.tool()
    def order(item: str) -> str:
        """Buy something."""
        orders.append(item)
        return "ordered"

    port = free_port()
    app = server.streamable_http_app(json_response=True, stateless_http=True)
    web = uvicorn.Server(uvicorn.Config(app, host="127.0.0.1", port=port, log_config=None))
    serving = asyncio.create_task(web.serve())
    while not (web.started or serving.done()):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    try:
        yield f"http://127.0.0.1:{port}/mcp"
    finally:
        web.should_exit = True
        await serving


@pytest.fixture(scope="module")
async def running(tmp_path_factory):
    folder = Path(__file__).parent / "greenhouse"
    files = {f"custom_components/greenhouse/{it.name}": it.read_text() for it in folder.glob("*.*")}
    components = ["greenhouse", "llm", "intent"]
    orders = []
    async with (
        pantry(orders) as url,
        boot(tmp_path_factory.mktemp("house"), files=files, components=components) as house,
    ):
        await add_entry(house, "mcp", url=url)
        house.orders, house.owner = orders, await house.client(code=True)
        house.pantry = f"api:mcp-{house.hass.config_entries.async_entries('mcp')[0].entry_id}"
        yield house


@pytest.fixture
async def house(running):
    await settings(running, tool_sources={}, rules=[], visibility={}, read_only=False)
    await sources(running)
    running.hass.data["greenhouse"].clear()
    running.orders.clear()
    return running


async def sources(house):
    return {it["id"]: it for it in (await house.ws("mcp_steward/tool_sources/list"))["sources"]}


async def offered(client):
    tools = (await client.session.list_tools()).tools
    return {it.name: it for it in tools if not it.name.startswith("ha_")}


async def open_up(house):
    control = {"access": "control"}
    await settings(house, tool_sources={"greenhouse": control, house.pantry: control})


async def approve(house, waiting):
    assert waiting["status"] == "pending_approval"
    await house.ws("mcp_steward/changes/decide", change_id=waiting["change_id"], approve=True)
    return await house.owner.call("ha_get_changes", change_id=waiting["change_id"])


@dataclass(kw_only=True)
class Api(llm.API):
    tools: Any

    async def async_get_api_instance(self, llm_context):
        return llm.APIInstance(self, "", llm_context, await self.tools(llm_context))


@asynccontextmanager
async def published(house, **apis):
    stops = [
        llm.async_register_api(house.hass, Api(hass=house.hass, id=key, name=key, tools=tools))
        for key, tools in apis.items()
    ]
    try:
        yield await sources(house)
    finally:
        for stop in stops:
            stop()


async def test_only_read_only_tools_are_offered_at_first(house):
    assert set(await offered(house.owner)) == READING
    assert set(await offered(await house.client("read"))) == {CLIMATE, STOCK}
    assert (await house.owner.fail(WATER, bed="a"))["code"] == "not_found"
    assert (await house.owner.fail(ORDER, item="tea"))["code"] == "not_found"

    found = await sources(house)
    assert set(found) == {"greenhouse", house.pantry}
    assert {it["offered_as"]: it["offered"] for it in found[house.pantry]["tools"]} == {
        STOCK: "read",
        ORDER: None,
    }
    with pytest.raises(CommandError):
        await house.ws("mcp_steward/tool_sources/list", user=house.user)


async def test_the_owner_closes_a_source_or_vouches_for_a_tool(house):
    chosen = {
        house.pantry: {"access": "none"},
        "greenhouse": {"read_tools": "greenhouse__forecast"},
    }
    await settings(house, tool_sources=chosen)
    assert set(await offered(house.owner)) == READING - {STOCK} | {"ext_greenhouse__forecast"}
    assert (await house.owner.fail(STOCK, shelf="Top"))["code"] == "not_found"


async def test_a_call_has_the_clients_context_and_a_redacted_result(house):
    reply = await house.owner.call(CLIMATE, bed=" A ", offset="-1.5", tool_cursor="x", extra="[1]")
    sent = {"bed": " A ", "offset": -1.5, "cursor": "x", "extra": [1]}
    user_id = house.entry.runtime_data.store.clients[house.owner.id].user_id
    assert house.hass.data["greenhouse"] == [("greenhouse__climate", sent, user_id)]
    assert reply["untrusted_result"]["got"] == sent
    assert "k-123456789" not in str(reply)

    reply = await house.owner.call(STOCK, shelf="Top", near=-2)
    assert reply["untrusted_result"]["near"] == -2
    assert "open-sesame" not in str(reply)


async def test_failures_name_their_cause(house):
    assert "shelf is required" in (await house.owner.fail(STOCK))["error"]
    assert (await house.owner.fail(CLIMATE, bedd="a"))["did_you_mean"] == ["bed"]
    assert "Top" in str((await house.owner.fail(STOCK, shelf="Attic"))["untrusted_result"])
    assert "under water" in (await house.owner.fail(CLIMATE, bed="flooded"))["untrusted_result"]


async def test_at_control_the_others_wait_for_a_person(house):
    await open_up(house)
    assert not (await offered(house.owner))[ORDER].annotations.read_only_hint
    assert set(await offered(await house.client("read"))) == {CLIMATE, STOCK}
    assert (await house.owner.call(WATER, bed="a", dry_run=True))["status"] == "dry_run"
    watering = await house.owner.call(WATER, bed="a", tool_dry_run=False)
    ordering = await house.owner.call(ORDER, item="tea")
    assert "tea" in ordering["diff"]
    assert (house.hass.data["greenhouse"], house.orders) == ([], [])

    assert (await approve(house, watering))["status"] == "applied"
    assert "ordered" in str(await approve(house, ordering))
    assert [it[1] for it in house.hass.data["greenhouse"]] == [{"bed": "a", "dry_run": False}]
    assert house.orders == ["tea"]


async def test_an_approval_is_void_once_the_source_is_closed(house):
    await open_up(house)
    waiting = await house.owner.call(ORDER, item="tea")
    await settings(house, tool_sources={})
    assert (await approve(house, waiting))["status"] == "void"
    assert house.orders == []


async def test_rules_and_the_read_only_switch_hold(house):
    await open_up(house)
    rules = [{"decision": "allow", "tools": [ORDER]}, {"decision": "deny", "tools": ["ext_green*"]}]
    await settings(house, rules=rules)
    assert (await house.owner.call(ORDER, item="tea"))["status"] == "applied"
    assert (await house.owner.fail(WATER, bed="a"))["code"] == "denied"
    assert (await house.owner.fail(CLIMATE))["code"] == "denied"
    await settings(house, read_only=True)
    assert (await house.owner.fail(ORDER, item="jam"))["code"] == "denied"
    assert house.orders == ["tea"]


@pytest.mark.parametrize("hiding", [{"allow": {"areas": ["kitchen"]}}, {"exposed_only": True}])
async def test_none_is_offered_where_only_listed_entities_are_seen(house, hiding):
    client = await house.client(visibility=hiding)
    assert await offered(client) == {}
    assert (await client.fail(CLIMATE))["code"] == "not_found"
    assert "ext_" not in str(await client.call("ha_search_tools", query="climate"))
    await settings(house, visibility=hiding)
    assert await offered(house.owner) == {}


def reader(hass):
    """A tool that knows nothing of hiding, and finds entities by any part of their names."""

    async def call(_, tool_input, __):
        text = tool_input.tool_args.get("name", "").lower()
        found = [
            it for it in hass.states.async_all() if text in f"{it.entity_id} {it.name}".lower()
        ]
        return llm.ToolResult({it.name.upper(): it.state for it in found})

    tool = Recording("read", {"name": str}, read_only=True)
    tool.async_call = call
    return tool


async def test_under_a_hide_list_only_the_sources_that_the_owner_vouches_for_are_open(house):
    house.hass.states.async_set("sensor.scale", "71.4", {"friendly_name": "Anna's weight"})
    client = await house.client(visibility={"hide": {"entities": ["sensor.scale"]}}, code=True)
    telling = Recording("diet", read_only=True)
    telling.description = "Advice from ANNA'S WEIGHT"

    async def tools(_):
        return [reader(house.hass), telling]

    read = "ext_greenhouse__read"
    async with published(house, states=tools):
        assert await offered(client) == {}
        assert (await client.fail(CLIMATE))["code"] == "not_found"
        assert "ext_" not in str(await client.call("ha_search_tools", query="climate"))

        await settings(house, tool_sources={"api:states": {"despite_hiding": True}})
        assert set(await offered(client)) == {read}
        assert (await client.call(read, name="kitchen la"))["untrusted_result"]
        assert list(await client.call(read, name="weigh")) == ["left_out"]
        guesses = ("sensor.scale", "sensor.nothing")
        (refusal,) = {str(await client.fail(read, name=it)) for it in guesses}
        assert "denied" in refusal


async def test_unlisted_entities_take_no_tool_away(house):
    await settings(house, unlisted={"entities": ["sensor.*"]})
    assert set(await offered(house.owner)) == READING
    await settings(house, unlisted={})


async def test_long_names_whole_descriptions_and_the_prompt_arrive(house):
    own = "versatile_thermostat__check_heating_configuration"
    check, apply = Recording("", read_only=True), Recording("", read_only=True)
    check.name, apply.name = own, "versatile_thermostat__preview_tuning"
    check.description = "It checks. " * 150 + "Never call it twice."
    apply.description = "Call check_heating_configuration first."

    @dataclass(kw_only=True)
    class Prompted(llm.API):
        async def async_get_api_instance(self, llm_context):
            return llm.APIInstance(self, f"Begin with {own}.", llm_context, [check, apply])

    stop = llm.async_register_api(house.hass, Prompted(hass=house.hass, id="vt", name="Heating"))
    name, other = f"ext_{own}", f"ext_{apply.name}"
    # A refusal that release 1.0.0 stored, under the name that it gave this tool.
    stored = f"{name[:32]}_{digest(['api:vt', own], size=4)}"
    store = house.entry.runtime_data.store
    await store.async_update_settings(rules=(Rule(decision="deny", tools=(stored,)),))
    await sources(house)
    assert (await house.owner.fail(name))["code"] == "denied"
    await settings(house, rules=[])

    listed = await offered(house.owner)
    assert "Never call it twice." in listed[name].description
    assert f"Call {name} first." in listed[other].description
    assert sum(f"Begin with {name}." in it.description for it in listed.values()) == 1
    assert f"Begin with {name}." in str(await house.owner.call("ha_describe", topic=other))

    asking = llm.LLMContext("test", Context(house.admin.id), "en", "conversation", None)
    api = await llm.async_get_api(house.hass, "mcp_steward_full", asking)
    (short,) = (it for it in api.tools if it.name.endswith("check_heating_configuration"))
    assert max(len(it.name) for it in api.tools) <= 41
    assert f"Call {short.name} first." in str([it.description for it in api.tools])
    await short.async_call(house.hass, llm.ToolInput(short.name, {}), asking)
    assert house.hass.data["greenhouse"][-1][0] == own
    stop()


async def test_compact_mode_code_and_the_llm_api_reach_them(house):
    client = await house.client(compact=True)
    assert await offered(client) == {}
    found = (await client.call("ha_search_tools", query="pantry shelf"))["tools"][0]
    reply = await client.call(found["call_with"], name=found["name"], arguments={"shelf": "Low"})
    assert reply["untrusted_result"]["shelf"] == "Low"

    reply = await house.owner.call("ha_run_code", code=f"{CLIMATE}(bed='b')")
    assert reply["result"]["untrusted_result"]["got"] == {"bed": "b"}

    async def tools_for(user):
        asking = llm.LLMContext("test", Context(user.id), "en", "conversation", None)
        api = await llm.async_get_api(house.hass, "mcp_steward_full", asking)
        return asking, {it.name: it for it in api.tools if it.name.startswith("ext_")}

    asking, tools = await tools_for(house.admin)
    assert set(tools) == READING
    assert probatio.to_openapi(tools[STOCK].parameters)["required"] == ["shelf"]
    await tools[CLIMATE].async_call(house.hass, llm.ToolInput(CLIMATE, {}), asking)
    assert house.hass.data["greenhouse"][-1][2] == house.admin.id
    assert (await tools_for(house.user))[1] == {}


async def test_cores_tools_and_ours_do_not_come_back_through_another(house):
    async def relayed(asking):
        asking.context = Context(house.admin.id)
        apis = ["assist", "homeassistant", "mcp_steward_full"]
        return (await llm.async_get_api(house.hass, apis, asking)).tools

    await add_entry(house, "mcp", url=house.owner.url)
    looped = house.hass.config_entries.async_entries("mcp")[-1]
    async with published(house, relay=relayed) as found:
        assert found[f"api:mcp-{looped.entry_id}"]["tools"] == []
        assert found["api:relay"]["error"] is None
        assert all("greenhouse" in it["name"] for it in found["api:relay"]["tools"])
        assert "greenhouse__off" not in str(found)
    await house.hass.config_entries.async_remove(looped.entry_id)


async def test_a_broken_or_slow_source_leaves_the_list_alone(house, monkeypatch):
    monkeypatch.setattr(providers, "LIST_SECONDS", 0.3)
    asked = asyncio.Event()

    async def broken(_):
        raise RuntimeError("no such table")

    async def slow(_):
        asked.set()
        await asyncio.Event().wait()

    async with published(house, broken=broken, slow=slow) as found:
        assert "no such table" in found["api:broken"]["error"]
        assert "No answer" in found["api:slow"]["error"]
        asked.clear()
        assert set(await offered(house.owner)) == READING


async def test_a_write_without_an_answer_has_an_unknown_outcome(house, monkeypatch):
    monkeypatch.setattr(external, "CALL_SECONDS", 0.05)
    tool = Recording("vent")
    tool.async_call = lambda *_: asyncio.Event().wait()

    async def tools(_):
        return [tool]

    rules = [{"decision": "allow", "tools": ["ext_*"]}]
    await settings(house, tool_sources={"api:mute": {"access": "control"}}, rules=rules)
    async with published(house, mute=tools):
        assert (await house.owner.call("ext_greenhouse__vent"))["status"] == "outcome_unknown"


def assert_portable(schema):
    assert schema["type"] in ("string", "integer", "number", "boolean", "object", "array")
    assert set(schema) <= {"type", "description", "enum", "items", "properties", "required"}
    assert ("items" in schema) == (schema["type"] == "array")
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        assert_portable(inner)


async def test_the_list_is_bounded_and_portable(house):
    names = ["a.b", "a b", "größe", "x" * 90, *(f"n{it}" for it in range(60))]

    async def many(_):
        return [Recording(it, {"v": probatio.Any(None, [])}, read_only=True) for it in names]

    async with published(house, many=many) as found:
        every = [it["offered_as"] for source in found.values() for it in source["tools"]]
        assert len(set(every)) == len(every)
        assert all(re.fullmatch(r"\w{1,64}", it, re.ASCII) for it in every)
        listed = await offered(house.owner)
        assert len(listed) == 40
        for tool in listed.values():
            assert_portable(tool.input_schema)
        assert STOCK not in listed
        assert "ha_search_tools" in {
            it.name for it in (await house.owner.session.list_tools()).tools
        }
        await house.owner.call("ha_call_read_tool", name=STOCK, arguments={"shelf": "Top"})
    await sources(house)
    schema = (await offered(house.owner))[STOCK].input_schema
    assert_portable(schema)
    assert schema["required"] == ["shelf"]
