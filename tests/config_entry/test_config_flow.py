"""Adding the integration."""

from pathlib import Path
from unittest.mock import patch

import pytest

from custom_components.mcp_steward import config_flow
from custom_components.mcp_steward.const import DOMAIN
from homeassistant.config_entries import SOURCE_USER, ConfigEntryState
from homeassistant.data_entry_flow import FlowResultType, InvalidData
from tests.harness.watchdog import watchdog


async def begin(hass):
    return await hass.config_entries.flow.async_init(DOMAIN, context={"source": SOURCE_USER})


async def add(hass, answers):
    form = await begin(hass)
    assert (form["type"], form["step_id"]) == (FlowResultType.FORM, "user")
    result = await hass.config_entries.flow.async_configure(form["flow_id"], answers)
    await hass.async_block_till_done()
    assert (result["type"], result["title"]) == (FlowResultType.CREATE_ENTRY, "MCP Steward")
    return result["result"]


@pytest.mark.parametrize(
    ("answers", "client"),
    [
        ({}, ("Assistant", "build")),
        ({"name": " Claude ", "profile": "read"}, ("Claude", "read")),
        ({"name": "  ", "profile": "control"}, ("Assistant", "control")),
    ],
)
async def test_the_answers_make_the_first_client(hass, hass_ws_client, answers, client):
    entry = await add(hass, answers)
    assert (entry.state, entry.data) == (ConfigEntryState.LOADED, {})
    socket = await hass_ws_client(hass)
    await socket.send_json_auto_id({"type": f"{DOMAIN}/clients/list"})
    listed = (await socket.receive_json())["result"]
    assert [(it["name"], it["profile"]) for it in listed] == [client]


@pytest.mark.parametrize("answers", [{"name": ""}, {"name": "x" * 65}, {"profile": "owner"}])
async def test_a_bad_answer_can_be_corrected(hass, answers):
    flows, form = hass.config_entries.flow, await begin(hass)
    with pytest.raises(InvalidData) as refusal:
        await flows.async_configure(form["flow_id"], answers)
    assert refusal.value.schema_errors.keys() == answers.keys()
    result = await flows.async_configure(form["flow_id"], {})
    assert result["type"] is FlowResultType.CREATE_ENTRY


async def test_there_is_only_one_entry(hass, entry):
    result = await begin(hass)
    assert (result["type"], result["reason"]) == (FlowResultType.ABORT, "single_instance_allowed")


async def test_a_home_assistant_that_is_too_old_gets_no_entry(hass):
    with patch.object(config_flow, "IS_SUPPORTED", new=False):
        result = await begin(hass)
    assert (result["type"], result["reason"]) == (FlowResultType.ABORT, "too_old")
    assert not hass.config_entries.async_entries(DOMAIN)


async def test_the_blueprint_is_installed_once(hass):
    entry = await add(hass, {})
    blueprint = Path(hass.config.path("blueprints/automation/mcp_steward/brief.yaml"))
    await hass.async_add_executor_job(blueprint.unlink)
    assert await hass.config_entries.async_reload(entry.entry_id)
    assert not await hass.async_add_executor_job(blueprint.exists)


async def test_it_ends_on_the_url_of_the_first_client(hass):
    await hass.config.async_update(external_url="https://home.example.org")
    result = await hass.config_entries.flow.async_configure((await begin(hass))["flow_id"], {})
    (client,) = result["result"].runtime_data.store.clients.values()
    shown = result["description_placeholders"]
    assert f"`https://home.example.org/api/webhook/{client.webhook_id}`" in shown["urls"]
    assert "[Claude Code](/mcp-steward/welcome?app=Claude%20Code)" in shown["apps"]


async def test_settings_that_cannot_be_read_end_it_with_a_repair(hass, tmp_path, issue_registry):
    watchdog.expected.append("(?s)Error setting up entry")
    (tmp_path / ".storage/mcp_steward").mkdir(parents=True)
    result = await hass.config_entries.flow.async_configure((await begin(hass))["flow_id"], {})
    assert result["result"].state is ConfigEntryState.SETUP_ERROR
    assert not result["description_placeholders"]
    repair = issue_registry.async_get_issue(DOMAIN, "cannot_start")
    assert "Is a directory" in repair.translation_placeholders["cause"]
