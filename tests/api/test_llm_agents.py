"""The LLM API through core's own Gemini and Ollama converters. A script plays the model."""

import json

import ollama
import probatio
import pytest

from homeassistant.components.google_generative_ai_conversation import entity as gemini_agent
from homeassistant.components.ollama import entity as ollama_agent
from homeassistant.helpers import llm
from tests.small_homes import settings

from .test_llm_api import context

GEMINI = "google_generative_ai_conversation"
LAMP = "light.kitchen_lamp"
DIM = {"service": "light.turn_on", "target": {"entity_id": [LAMP]}}


class Recorder(llm.Tool):
    """Another integration's tool, with a nested object, a free-form one and a text."""

    name, description, integration = "record", "Keeps its arguments", "test"
    annotations = llm.ToolAnnotations(read_only=True, destructive=False)
    parameters = probatio.Schema(
        {
            probatio.Optional("where"): {
                probatio.Required("room", description="As on the door"): str,
                probatio.Optional("side"): probatio.In(["left", "right"]),
            },
            probatio.Optional("extra"): dict,
            probatio.Optional("payload"): str,
        }
    )

    async def async_call(self, hass, tool_input, llm_context):
        return llm.ToolResult(tool_input.tool_args)


class Provider(llm.API):
    async def async_get_api_instance(self, llm_context):
        return llm.APIInstance(self, "", llm_context, [Recorder()])


@pytest.fixture(scope="module")
async def home(shared_house):
    llm.async_register_api(
        shared_house.hass, Provider(hass=shared_house.hass, id="lab", name="Lab")
    )
    await settings(shared_house, tool_sources={"api:lab": {"access": "read"}})
    await shared_house.ws("mcp_steward/tool_sources/list")
    return shared_house


async def tool_of(house, platform, name, api_id="mcp_steward_full"):
    api = await llm.async_get_api(house.hass, api_id, context(platform, house.admin.id))
    return api, next(it for it in api.tools if it.name.endswith(name))


def as_declared(schema, value):
    """Write a value as a model must that keeps to Gemini's schema."""
    if schema.type == "ARRAY":
        return [as_declared(schema.items, it) for it in value]
    if schema.type != "OBJECT":
        return value
    if schema.properties.keys() == {"json"}:
        return {"json": json.dumps(value, ensure_ascii=False)}
    return {key: as_declared(schema.properties[key], it) for key, it in value.items()}


async def through_gemini(house, name, arguments, *api_id):
    api, tool = await tool_of(house, GEMINI, name, *api_id)
    (declared,) = gemini_agent._format_tool(tool, api.custom_serializer).function_declarations
    sent = gemini_agent._escape_decode(as_declared(declared.parameters, arguments))
    return (await api.async_call_tool(llm.ToolInput(tool.name, sent))).data


async def through_ollama(house, name, arguments):
    api, tool = await tool_of(house, "ollama", name)
    sent = ollama_agent._parse_tool_args(arguments)
    return (await api.async_call_tool(llm.ToolInput(tool.name, sent))).data


async def test_gemini_dims_a_lamp(home):
    arguments = DIM | {"data": {"brightness_pct": 30}}
    reply = await through_gemini(home, "ha_call_service", arguments, "mcp_steward")
    assert reply["status"] == "applied"
    assert round(home.hass.states.get(LAMP).attributes["brightness"] / 2.55) == 30


async def test_gemini_reaches_tools_through_the_forwarders(home):
    template = {"template": "{{ a + 1 }}", "variables": {"a": 2}}
    read = {"name": "ha_eval_template", "arguments": template}
    assert (await through_gemini(home, "ha_call_read_tool", read, "mcp_steward"))["result"] == 3
    edit = {"kind": "area", "id": "kitchen", "config": {"icon": "mdi:pot"}}
    write = {"name": "ha_set", "arguments": edit}
    reply = await through_gemini(home, "ha_call_write_tool", write, "mcp_steward")
    assert reply["status"] == "applied"


async def test_gemini_writes_objects_inside_lists_with_their_line_breaks(home):
    text = "Première ligne\nsecond line"
    patch = [{"op": "add", "path": "/description", "value": text}]
    changes = [{"kind": "automation", "id": "office_motion_light", "patch": patch}]
    assert (await through_gemini(home, "ha_apply", {"changes": changes}))["status"] == "applied"
    read = {"kind": "automation", "id": "office_motion_light"}
    assert (await through_gemini(home, "ha_get", read))["config"]["description"] == text


async def test_gemini_is_told_how_a_quotation_mark_gets_through(home):
    quoted = {"template": "{{ a }}", "variables": {"a": 'say "hi" twice'}}
    assert r"\u0022" in (await through_gemini(home, "ha_eval_template", quoted))["error"]
    api, tool = await tool_of(home, GEMINI, "ha_eval_template")
    mended = quoted | {"variables": {"json": r'{"a": "say \u0022hi\u0022 twice"}'}}
    with pytest.warns(DeprecationWarning, match="invalid escape"):
        sent = gemini_agent._escape_decode(mended)
    reply = await api.async_call_tool(llm.ToolInput(tool.name, sent))
    assert reply.data["result"] == 'say "hi" twice'


async def test_a_real_key_named_json_stays(home):
    arguments = {"template": "{{ json is string }}", "variables": {"json": '{"a": 1}'}}
    api, tool = await tool_of(home, "anthropic", "ha_eval_template")
    assert (await api.async_call_tool(llm.ToolInput(tool.name, arguments))).data["result"] is True
    assert (await through_ollama(home, "ha_eval_template", arguments))["result"] is True
    arguments["variables"] = {"json": "text"}
    assert (await through_gemini(home, "ha_eval_template", arguments))["result"] is True


@pytest.mark.parametrize("through", [through_gemini, through_ollama])
async def test_another_integrations_tool_gets_what_the_model_meant(home, through):
    arguments = {"where": {"room": "hall"}, "extra": {"depth": [1]}, "payload": '{"on": true}'}
    assert (await through(home, "record", arguments))["untrusted_result"] == arguments


def keys_in(schema):
    inner = [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]
    return {*schema.get("properties", {}), *schema.get("enum", ())}.union(*map(keys_in, inner))


@pytest.mark.parametrize("api_id", ["mcp_steward", "mcp_steward_full"])
async def test_ollama_is_sent_every_key_of_every_tool(home, api_id):
    api = await llm.async_get_api(home.hass, api_id, context("ollama", home.admin.id))
    for tool in api.tools:
        formatted = ollama_agent._format_tool(tool, api.custom_serializer)
        sent = ollama.Tool.model_validate(formatted).model_dump(exclude_none=True)
        for name, whole in formatted["function"]["parameters"]["properties"].items():
            kept = str(sent["function"]["parameters"]["properties"][name])
            assert [it for it in keys_in(whole) if it not in kept] == [], (tool.name, name)


async def test_gemini_takes_every_tool(home):
    api = await llm.async_get_api(home.hass, "mcp_steward_full", context(GEMINI, home.admin.id))
    declared = [gemini_agent._format_tool(it, api.custom_serializer) for it in api.tools]
    assert [it.function_declarations[0].name for it in declared] == [it.name for it in api.tools]
