"""A loaded config entry: the store, the server thread, and the endpoints that follow the settings."""

import asyncio
from collections.abc import Hashable
from contextlib import suppress
import errno
import logging
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_send

from ..compat.repairs import async_follow_probes, async_report_parts
from ..const import DOMAIN
from ..helpers.repairs import async_report
from ..model.errors import Code, StewardError
from ..model.text import Text
from ..policy.settings import Settings
from ..policy.store import PolicyStore
from ..server.thread import ServerThread
from . import llm_api
from .announcer import SIGNAL_UPDATE, Announcer
from .cloudhooks import async_replace_exposed_urls
from .connection import PROXY_LOGGER, ProxyRefusals
from .lan import LanPort
from .unmatched import async_watch_names
from .webhook import async_get_webhooks

_LOGGER = logging.getLogger(__name__)

type StewardEntry = ConfigEntry[Runtime]


@callback
def async_runtime(hass: HomeAssistant) -> Runtime:
    """Return the runtime of the one entry."""
    entries: list[StewardEntry] = hass.config_entries.async_loaded_entries(DOMAIN)
    if not entries:
        raise StewardError(Code.UNAVAILABLE, Text("error.not_loaded"))
    return entries[0].runtime_data


class Runtime:
    """The state of the loaded config entry. Use it on Home Assistant's loop."""

    def __init__(self, hass: HomeAssistant, store: PolicyStore, version: str) -> None:
        self.hass = hass
        self.store = store
        self.thread = ServerThread(hass, store, version)
        self.announcer = Announcer(hass, store)
        self.proxy_refusals = ProxyRefusals(logging.WARNING)
        self.editing = asyncio.Lock()
        """Held from checking an edit of the settings or of a client until it is saved."""
        self.answers: dict[Hashable, tuple[float, asyncio.Future[Any]]] = {}
        """The recent answers to commands that must not run twice, each with its time."""
        self._lan = LanPort()
        self._lan_turn = asyncio.Lock()
        self._llm_apis: list[CALLBACK_TYPE] = []
        self._watching_names: list[CALLBACK_TYPE] = []
        self._open = True

    def is_client(self, user_id: str) -> bool:
        """Tell whether a Home Assistant user was made for a client, and so is not a person."""
        return self.store.by_user(user_id) is not None

    async def async_start(self, entry: StewardEntry) -> None:
        """Open the endpoints, which hold their requests until the server is up."""
        webhooks = async_get_webhooks(self.hass)
        webhooks.backend = self.store, self.thread
        await async_replace_exposed_urls(self.hass)
        webhooks.async_sync(self.store)
        self._async_follow_llm()
        self.store.on_change.append(self._async_follow)
        self._watching_names = async_watch_names(self.hass, self.thread)
        PROXY_LOGGER.addHandler(self.proxy_refusals)
        try:
            await async_follow_probes(self.hass, entry)
            await self.thread.async_start()
        except Exception as err:
            _LOGGER.exception("The server could not start")
            async_report(self.hass, "cannot_start", err)
        else:
            async_report(self.hass, "cannot_start", None)
            async_report_parts(self.hass)
            with suppress(StewardError):
                await self.thread.run(self.announcer.follow)
            await self._async_follow_lan()

    async def _async_follow(self) -> None:
        async_dispatcher_send(self.hass, SIGNAL_UPDATE, "settings")
        async_get_webhooks(self.hass).async_sync(self.store)
        self._async_follow_llm()
        await self._async_follow_lan()

    @callback
    def _async_follow_llm(self) -> None:
        if not (self._open and self.store.settings.llm_api):
            while self._llm_apis:
                self._llm_apis.pop()()
        elif not self._llm_apis:
            self._llm_apis = llm_api.async_register(self.hass, self.store, self.thread)

    def _lan_address(self, settings: Settings) -> tuple[str, int] | None:
        is_wanted = self._open and settings.lan_enabled
        return (settings.lan_host, settings.lan_port) if is_wanted else None

    async def async_open_lan(self, wanted: Settings) -> None:
        """Open the LAN port of settings that are about to be saved, or refuse them."""
        address = self._lan_address(wanted)
        if address is None or address == self._lan_address(self.store.settings):
            return
        try:
            async with self._lan_turn:
                await self.thread.run(lambda app: self._lan.follow(app, address))
        except OSError as err:
            host, port = address
            if err.errno == errno.EADDRINUSE:
                field, message = "lan_port", Text("error.port_in_use", port=port)
            elif err.errno == errno.EACCES:
                field, message = "lan_port", Text("error.port_forbidden", port=port)
            else:
                field, message = "lan_host", Text("error.not_our_address", host_id=host)
            raise StewardError(Code.INVALID, message, field=field) from err

    async def _async_follow_lan(self) -> None:
        async with self._lan_turn:
            address = self._lan_address(self.store.settings)
            try:
                await self.thread.run(lambda app: self._lan.follow(app, address))
            except OSError as err:
                async_report(self.hass, "lan_port", err)
            except StewardError:
                return
            else:
                async_report(self.hass, "lan_port", None)

    async def async_stop(self, _: object = None) -> None:
        """Close the endpoints, then the server."""
        self._open = False
        self.store.on_change.clear()
        while self._watching_names:
            self._watching_names.pop()()
        async_get_webhooks(self.hass).backend = None
        self._async_follow_llm()
        await self._async_follow_lan()
        await self.thread.async_stop()
        PROXY_LOGGER.removeHandler(self.proxy_refusals)
        self.announcer.async_withdraw()
