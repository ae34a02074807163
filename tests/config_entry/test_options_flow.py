"""The Configure screen."""

import pytest
from yarl import URL

from homeassistant.data_entry_flow import FlowResultType, InvalidData


async def test_the_configure_screen_shows_working_urls(hass, entry, steward):
    await hass.config.async_update(
        internal_url=steward.url, external_url="https://home.example.org"
    )
    await steward.client(name="![x](y) <b>")
    options = hass.config_entries.options
    form = await options.async_init(entry.entry_id)
    text = form["description_placeholders"]["urls"]
    assert "**Assistant** (build)" in text
    assert "External: `https://home.example.org/api/webhook/mcp_" in text
    assert "<b>" not in text
    client = await steward.connect(text.split("Local: `")[1].split("`")[0])
    await options.async_configure(form["flow_id"], {"read_only": True})
    error = await client.fail("ha_call_service", service="light.turn_on", target="all")
    assert error["code"] == "denied"


async def test_it_saves_what_changed_and_keeps_the_rest(hass, entry, steward):
    await steward.ws("settings/update", settings={"ask_always": True, "instructions": "Be brief."})
    before, options = await steward.ws("settings/get"), hass.config_entries.options
    form = await options.async_init(entry.entry_id)
    result = await options.async_configure(form["flow_id"], {"local_only": True})
    assert result["type"] is FlowResultType.CREATE_ENTRY
    assert await hass.config_entries.async_reload(entry.entry_id)
    assert await steward.ws("settings/get") == before | {"local_only": True}


async def test_a_port_that_cannot_be_is_refused(hass, entry):
    form = await hass.config_entries.options.async_init(entry.entry_id)
    with pytest.raises(InvalidData, match="lan_port"):
        await hass.config_entries.options.async_configure(form["flow_id"], {"lan_port": 70000})


async def test_it_needs_a_loaded_entry(hass, entry):
    assert await hass.config_entries.async_unload(entry.entry_id)
    result = await hass.config_entries.options.async_init(entry.entry_id)
    assert (result["type"], result["reason"]) == (FlowResultType.ABORT, "not_loaded")


async def test_a_client_with_a_key_has_no_url_to_show(hass, entry, steward):
    made = await steward.ws("clients/create", name="Keyed", auth="key")
    shown = str(await hass.config_entries.options.async_init(entry.entry_id))
    assert ("Assistant" in shown, "Keyed" in shown, made["key"] in shown) == (True, False, False)


async def test_a_taken_port_is_refused_and_only_what_the_person_changed_is_saved(
    hass, entry, steward
):
    options = hass.config_entries.options
    await steward.ws("settings/update", settings={"lan_host": "127.0.0.1"})
    flow_id = (await options.async_init(entry.entry_id))["flow_id"]
    await steward.ws("settings/update", settings={"read_only": True})
    typed = {"ask_always": True, "lan_enabled": True, "lan_port": URL(steward.url).port}
    form = await options.async_configure(flow_id, typed | {"read_only": False})
    assert form["errors"] == {"base": "refused"}
    assert "already in use" in form["description_placeholders"]["refusal"]
    assert not (await steward.ws("settings/get"))["ask_always"]

    await options.async_configure(flow_id, {"lan_enabled": False})
    saved = await steward.ws("settings/get")
    assert (saved["read_only"], saved["ask_always"], saved["lan_enabled"]) == (True, True, False)


async def test_a_value_that_was_changed_elsewhere_meanwhile_is_shown_first(hass, entry, steward):
    options = hass.config_entries.options
    form = await options.async_init(entry.entry_id)
    await steward.ws("settings/update", settings={"lan_port": 9001})
    form = await options.async_configure(form["flow_id"], {"lan_port": 9002})
    assert (form["errors"], form["data_schema"]({})["lan_port"]) == ({"base": "refused"}, 9001)
    await options.async_configure(form["flow_id"], {"lan_port": 9002})
    assert (await steward.ws("settings/get"))["lan_port"] == 9002
