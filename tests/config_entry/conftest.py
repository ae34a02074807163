"""The integration on the plugin's bare `hass`, with a lamp and a lock."""

import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry

import custom_components
from custom_components.mcp_steward.const import DOMAIN
from homeassistant.setup import async_setup_component
from scripts.house.folder import STEWARD
from tests.harness import McpClient
from tests.harness.watchdog import watchdog

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
DEVICES = {
    "light": [{"name": "Lamp", "turn_on": [], "turn_off": []}],
    "lock": [{"name": "Front Door", "state": "{{ true }}", "lock": [], "unlock": []}],
}


@pytest.fixture
def hass_config_dir(tmp_path):
    (tmp_path / "configuration.yaml").write_text("")
    return str(tmp_path)


@pytest.fixture
def hass_storage():
    """Leave the stores on the disk, from which the integration reads back what it has saved."""
    return {}


@pytest.fixture(autouse=True)
async def _home(hass, enable_custom_integrations, monkeypatch):
    monkeypatch.setattr(custom_components, "__path__", [str(STEWARD.parent)])
    assert await async_setup_component(hass, "homeassistant", {})
    assert await async_setup_component(hass, "template", {"template": [DEVICES]})
    await hass.async_block_till_done()
    with watchdog.watching():
        yield
    try:
        watchdog.check()
    finally:
        watchdog.expected.clear()


@pytest.fixture
async def entry(hass):
    """A loaded entry, as the config flow makes it."""
    entry = MockConfigEntry(domain=DOMAIN, data={"name": "Assistant", "profile": "build"})
    entry.add_to_hass(hass)
    assert await hass.config_entries.async_setup(entry.entry_id)
    await hass.async_block_till_done()
    return entry


class Steward:
    """The integration as the panel and an MCP client reach it."""

    def __init__(self, socket, http):
        self._socket, self._http = socket, http
        self.clients = []

    async def ws(self, command, /, **fields):
        await self._socket.send_json_auto_id({"type": f"{DOMAIN}/{command}", **fields})
        reply = await self._socket.receive_json()
        assert reply["success"], reply
        return reply["result"]

    async def client(self, name="Laptop"):
        made = await self.ws("clients/create", name=name, profile="build")
        return await self.connect(self.url + made["path"], made["client_id"])

    async def connect(self, url, client_id=None):
        self.clients.append(client := McpClient(client_id, url))
        await client.connect("modern")
        return client

    async def ping(self, client):
        """Return the HTTP status."""
        async with self._http.session.post(client.url, json=PING) as response:
            return response.status

    @property
    def url(self):
        return str(self._http.make_url(""))


@pytest.fixture
async def steward(hass, entry, hass_ws_client, hass_client_no_auth):
    steward = Steward(await hass_ws_client(hass), await hass_client_no_auth())
    yield steward
    for client in steward.clients:
        await client.close()
