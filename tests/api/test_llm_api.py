"""The tools through a conversation agent's chat log, with a scripted model."""

import probatio
import pytest

from homeassistant.components import conversation
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er, intent, llm
from tests.harness import boot

FLOOR_OFF = {
    "service": "light.turn_off",
    "target": {"floor_id": "ground_floor"},
    "exclude": {"area_id": "kitchen"},
}


class ScriptedAgent(conversation.ConversationEntity):
    """Makes the tool calls that it is given, as a model's answers would."""

    _attr_name = "Scripted"
    supported_languages = "*"

    async def _async_handle_message(self, user_input, chat_log):
        await chat_log.async_provide_llm_data(user_input.as_llm_context("scripted"), self.api)
        self.tools, self.prompt, self.results = (
            [it.name for it in chat_log.llm_api.tools],
            chat_log.content[0].content,
            [],
        )
        for name, arguments in self.script:
            turn = conversation.AssistantContent(
                self.entity_id, tool_calls=[llm.ToolInput(name, arguments)]
            )
            self.results += [it.result async for it in chat_log.async_add_assistant_content(turn)]
        return conversation.ConversationResult(intent.IntentResponse("en"))


@pytest.fixture
async def house(tmp_path):
    async with boot(tmp_path, components=["conversation"]) as running:
        running.agent = ScriptedAgent()
        await running.hass.data[conversation.DATA_COMPONENT].async_add_entities([running.agent])
        yield running


async def converse(house, *script, api="mcp_steward", user_id=None, device_id=None):
    house.agent.api, house.agent.script = api, script
    await conversation.async_converse(
        house.hass,
        "hello",
        None,
        Context(user_id),
        agent_id=house.agent.entity_id,
        device_id=device_id,
    )
    return [result.data for result in house.agent.results]


def satellite(house):
    return er.async_get(house.hass).async_get("media_player.office_speaker").device_id


@pytest.mark.parametrize("api", ["mcp_steward", "mcp_steward_full"])
async def test_as_an_admin(house, api):
    async_expose_entity(house.hass, "conversation", "light.hallway_ceiling", should_expose=False)
    found, done = await converse(
        house,
        ("ha_search", {"query": "kichen lamp"}),
        ("ha_call_service", FLOOR_OFF),
        api=api,
        user_id=house.admin.id,
    )
    assert found["results"][0]["entity_id"] == "light.kitchen_lamp"
    assert (done["status"], done["result"]) == ("applied", "4 off")
    assert house.hass.states.get("light.hallway_ceiling").context.user_id == house.admin.id
    assert ("ha_search_tools" in house.agent.tools) == (api == "mcp_steward")


@pytest.mark.parametrize("who", ["satellite", "plain user"])
async def test_others_reach_only_what_is_exposed(house, who):
    async_expose_entity(house.hass, "conversation", "light.hallway_ceiling", should_expose=False)
    template = {
        "name": "ha_eval_template",
        "arguments": {"template": "{{ states('light.hallway_ceiling') }}"},
    }
    found, done, direct, lock, rendered, restart = await converse(
        house,
        ("ha_search", {"query": "kichen lamp"}),
        ("ha_call_service", FLOOR_OFF),
        ("ha_call_service", {"service": "light.turn_off", "target": "light.hallway_ceiling"}),
        ("ha_get_state", {"entity_ids": "lock.front_door"}),
        ("ha_call_read_tool", template),
        ("ha_call_service", {"service": "homeassistant.restart"}),
        **({"device_id": satellite(house)} if who == "satellite" else {"user_id": house.user.id}),
    )
    assert found["results"][0]["entity_id"] == "light.kitchen_lamp"
    assert done["result"] == "3 off"
    assert house.hass.states.get("light.hallway_ceiling").state == "on"
    assert (direct["code"], lock["code"], restart["code"]) == ("not_found", "not_found", "denied")
    assert rendered["result"] == "unknown"
    assert ('user is in "Office"' in house.agent.prompt) == (who == "satellite")


async def test_an_exposed_lock_still_waits(house):
    async_expose_entity(house.hass, "conversation", "lock.front_door", should_expose=True)
    unlock = ("ha_call_service", {"service": "lock.unlock", "target": "front door"})
    (reply,) = await converse(house, unlock, device_id=satellite(house))
    assert (reply["status"], house.calls) == ("pending_approval", [])
    await house.ws("mcp_steward/changes/decide", change_id=reply["change_id"], approve=True)
    assert house.calls == [("lock.front_door", "unlock")]


async def test_the_owner_can_raise_a_satellite(house):
    await house.ws(
        "mcp_steward/settings/update", settings={"llm_profiles": {satellite(house): "build"}}
    )
    (reply,) = await converse(
        house, ("ha_get_state", {"entity_ids": "lock.front_door"}), device_id=satellite(house)
    )
    assert reply["states"][0]["state"] == "locked"


async def test_a_clients_user_keeps_the_clients_profile(house):
    await house.client("read")
    user_id = (await house.ws("mcp_steward/clients/list"))[-1]["user_id"]
    await converse(house, api="mcp_steward_full", user_id=user_id)
    assert "ha_search" in house.agent.tools
    assert "ha_call_service" not in house.agent.tools


def context(platform, user_id):
    return llm.LLMContext(platform, Context(user_id), "en", "conversation", None)


async def test_cores_mcp_server_gets_nothing_unless_the_owner_says(house):
    asking = context("mcp_server", house.admin.id)
    assert (await llm.async_get_api(house.hass, "mcp_steward", asking)).tools == []
    await house.ws("mcp_steward/settings/update", settings={"llm_republish": True})
    assert (await llm.async_get_api(house.hass, "mcp_steward", asking)).tools
    await house.ws("mcp_steward/settings/update", settings={"llm_api": False})
    with pytest.raises(HomeAssistantError, match="not found"):
        await llm.async_get_api(house.hass, "mcp_steward", asking)


async def test_schemas_are_the_same_as_over_mcp(house):
    def shape(schema):
        fields = {name: shape(it) for name, it in schema.get("properties", {}).items()}
        return (
            schema["type"],
            fields,
            schema.get("required") or [],
            "items" in schema and shape(schema["items"]),
        )

    api = await llm.async_get_api(house.hass, "mcp_steward_full", context("test", house.admin.id))
    listed = (await (await house.client()).session.list_tools()).tools
    assert [(it.name, shape(probatio.to_openapi(it.parameters))) for it in api.tools] == [
        (it.name, shape(it.input_schema)) for it in listed
    ]
