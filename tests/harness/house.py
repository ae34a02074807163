"""The running house that a test drives."""

from contextlib import asynccontextmanager
from itertools import count

from aiohttp import ClientSession

from homeassistant.components.recorder import get_instance
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers.entity_component import DATA_INSTANCES
from scripts.house import storage
from scripts.house.folder import Options, free_port, write_house
from scripts.house.websocket import Websocket

from . import instance
from .client import McpClient
from .watchdog import watchdog

DOMAIN = "mcp_steward"


class House:
    """`hass`, `admin` and `user` are replaced by `restart`; the rest lasts."""

    def __init__(self, config_dir, port, plan, **boot_options):
        self.config_dir = config_dir
        self.url = f"http://{storage.HOST}:{port}"
        self.plan = plan
        self.calls = []
        self.http = ClientSession()
        self.hass = self.admin = self.user = None
        self._boot_options = boot_options
        self._websockets = {}
        self._clients = []
        self._client_numbers = count(1)
        self._added = []

    @property
    def entry(self):
        """The integration's config entry, or None."""
        return next(iter(self.hass.config_entries.async_entries(DOMAIN)), None)

    @property
    def _simulation(self):
        return self.hass.config_entries.async_entries("house_sim")[0].runtime_data

    async def token(self, user=None):
        """Return an access token for a user, by default the admin."""
        refresh = await self.hass.auth.async_create_refresh_token(user or self.admin, self.url)
        return self.hass.auth.async_create_access_token(refresh)

    async def websocket(self, user=None):
        """Return a user's connection, whose `events` queue receives subscriptions."""
        user = user or self.admin
        if user.id not in self._websockets:
            socket = await Websocket.connect(self.http, self.url, await self.token(user))
            if self._websockets.setdefault(user.id, socket) is not socket:
                await socket.close()
        return self._websockets[user.id]

    async def ws(self, command, /, *, user=None, **fields):
        """Return a websocket command's result, or raise `CommandError` with its `code`."""
        return await (await self.websocket(user)).command(command, **fields)

    async def client(self, profile="build", *, name=None, era="modern", extensions=(), **fields):
        """Create a client and connect with its URL. More `fields` go to the create command."""
        name = name or f"Client {next(self._client_numbers)}"
        created = await self.ws(f"{DOMAIN}/clients/create", name=name, profile=profile, **fields)
        return await self.connect(
            self.url + created["path"], era=era, id=created["client_id"], extensions=extensions
        )

    async def connect(self, url, *, era="modern", id=None, extensions=()):  # noqa: A002
        """Connect to a URL that already exists: a rotated one, or one on the LAN port."""
        client = McpClient(id, url, extensions)
        self._clients.append(client)
        await client.connect(era)
        return client

    async def add(self, domain, name, *, device=None, area=None, **attrs):
        """Add a simulated entity, and return it.

        `device` is the name of a new or known device, `area` an area id, and each of `attrs` sets
        an `_attr_*` of the entity class: `device_class="gate"`, `is_on=True`.
        """
        self._added.append((domain, name, device, area, attrs))
        entity = await self._simulation.add(*self._added[-1])
        await self.hass.async_block_till_done()
        return entity

    def entity(self, entity_id):
        """Return the object behind a simulated entity, to patch it or to `report` a change."""
        return self.hass.data[DATA_INSTANCES][entity_id.partition(".")[0]].get_entity(entity_id)

    def expect_error(self, pattern):
        """Let the current test log errors that match this regular expression."""
        watchdog.expected.append(pattern)

    async def install(self):
        """Add the integration through its config flow."""
        flows = self.hass.config_entries.flow
        form = await flows.async_init(DOMAIN, context={"source": "user"})
        await flows.async_configure(form["flow_id"], {})
        await self.hass.async_block_till_done()
        assert self.entry.state is ConfigEntryState.LOADED

    async def start(self):
        self.hass = await instance.start(self.config_dir, **self._boot_options)
        self.admin = await self.hass.auth.async_get_user(storage.USER_IDS[storage.ADMIN])
        self.user = await self.hass.auth.async_get_user(storage.USER_IDS[storage.USER])
        self.hass.data["house_sim.calls"] = self.calls
        for domain, name, device, area, attrs in self._added:
            await self._simulation.add(domain, name, device, area, attrs)
        if "recorder" in self.hass.config.components:
            await get_instance(self.hass).async_block_till_done()

    async def stop(self):
        while self._websockets:
            await self._websockets.popitem()[1].close()
        hass, self.hass = self.hass, None
        if hass:
            await instance.stop(hass)

    async def restart(self):
        """Stop, and boot again on the same folder and port. Devices return to their first state."""
        await self.stop()
        await self.start()

    async def close(self):
        for client in self._clients:
            await client.close()
        await self.stop()
        await self.http.close()


@asynccontextmanager
async def boot(tmp_path, *, files=None, steward=True, components=(), frontend=False, **options):
    """Write a house under `tmp_path`, and run it.

    `files` maps relative paths to contents, which replace or add to the house's own. `components`
    names more integrations to load, such as "conversation". The `options` are those of
    `scripts.house.folder.Options`: `recorder`, `history`, `faults`, `entities`, `automations`.
    """
    config_dir, port = tmp_path / "config", free_port()
    plan = write_house(config_dir, Options(**options), port=port, files=files)
    house = House(config_dir, port, plan, components=components, frontend=frontend)
    with watchdog.watching():
        try:
            await house.start()
            if steward:
                await house.install()
            yield house
        finally:
            await house.close()
    watchdog.check()
