"""Home Assistant's own agents, with their real client libraries, against a scripted provider."""

import json
from unittest.mock import patch

from aiohttp.test_utils import TestServer as Server
import pytest

from homeassistant.components import conversation
from homeassistant.config_entries import ConfigEntryState, ConfigSubentry
from homeassistant.core import Context
from homeassistant.helpers import entity_registry as er

from .providers import ANSWER, Provider

LAMP = "light.kitchen_lamp"


@pytest.fixture(scope="module")
async def provider():
    provider = Provider()
    async with Server(provider.app, host="127.0.0.1") as server:
        provider.url = f"http://127.0.0.1:{server.port}"
        addresses = {
            "OPENAI_BASE_URL": f"{provider.url}/openai",
            "ANTHROPIC_BASE_URL": f"{provider.url}/anthropic",
            "GOOGLE_GEMINI_BASE_URL": f"{provider.url}/gemini",
        }
        with patch.dict("os.environ", addresses):
            yield provider


async def add_agent(hass, provider, domain):
    data = {"url": provider.url} if domain == "ollama" else {"api_key": "scripted"}
    form = await hass.config_entries.flow.async_init(domain, context={"source": "user"})
    entry = (await hass.config_entries.flow.async_configure(form["flow_id"], data))["result"]
    await hass.async_block_till_done()
    agent = ConfigSubentry(
        data={"llm_hass_api": ["mcp_steward"], "recommended": True, "model": "scripted"},
        subentry_type="conversation",
        title="Scripted",
        unique_id=None,
    )
    hass.config_entries.async_add_subentry(entry, agent)
    await hass.async_block_till_done()
    assert entry.state is ConfigEntryState.LOADED
    return er.async_get(hass).async_get_entity_id("conversation", domain, agent.subentry_id)


@pytest.mark.parametrize(
    "domain", ["openai_conversation", "anthropic", "google_generative_ai_conversation", "ollama"]
)
async def test_an_agent_dims_a_lamp_and_forwards_a_tool(house, provider, domain):
    agent_id = await add_agent(house.hass, provider, domain)
    house.entity(LAMP).report(brightness=255)
    dim = {"service": "light.turn_on", "target": {"entity_id": ["the kitchen lamp"]}}
    template = {"template": "{{ a * 111 }}", "variables": {"a": 777}}
    provider.requests.clear()
    provider.script = [
        ("ha_call_service", dim | {"data": {"brightness_pct": 30}}),
        ("ha_call_read_tool", {"name": "ha_eval_template", "arguments": template}),
    ]
    result = await conversation.async_converse(
        house.hass,
        "Dim the kitchen lamp to 30%",
        None,
        Context(),
        agent_id=agent_id,
        device_id=house.voice.satellites["kitchen"],
    )
    assert result.response.speech["plain"]["speech"] == ANSWER
    assert round(house.hass.states.get(LAMP).attributes["brightness"] / 2.55) == 30
    first, second, third = map(json.dumps, provider.requests)
    assert f"{LAMP} on, brightness 100%" in first
    assert "ha_timer" in first
    assert "Kitchen Lamp: on, brightness 30%" in second
    assert "86247" in third
