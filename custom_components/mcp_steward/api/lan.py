"""The optional port on the local network, served wholly by the server thread."""

from typing import TYPE_CHECKING

from aiohttp import web

from homeassistant.components.webhook import URL_WEBHOOK_PATH

from .http import bearer_token, serve
from .oauth.metadata import MCP_PATH

if TYPE_CHECKING:
    from ..server.app import App


class LanPort:
    """The listener on the LAN port.

    It takes the same secret paths as the webhook, and bearer keys. Use it on the server's loop
    only.
    """

    def __init__(self) -> None:
        self._runner: web.AppRunner | None = None
        self._address: tuple[str, int] | None = None

    async def follow(self, app: App, address: tuple[str, int] | None) -> None:
        """Listen at the address, or not at all. If it cannot be opened, the old one stays."""
        old, runner = self._address, self._runner
        if address == old:
            return
        # One port cannot be opened twice, so only here is the old one closed first.
        if runner and old and address and address[1] == old[1]:
            await self.follow(app, None)
            try:
                await self.follow(app, address)
            except OSError:
                await self.follow(app, old)
                raise
            return
        self._runner = await self._open(app, address) if address else None
        self._address = address
        if runner:
            await runner.cleanup()

    @staticmethod
    async def _open(app: App, address: tuple[str, int]) -> web.AppRunner:
        store = app.policy.store

        async def handle(request: web.Request) -> web.StreamResponse:
            # It is plain HTTP, so it stays local even if a router forwards the port.
            webhook_id, key = request.match_info.get("webhook_id", ""), bearer_token(request)
            return await serve(
                app.registries.hass,
                store.by_webhook(webhook_id) or store.by_key(key),
                request,
                app.exchange,
                route="lan",
                local_only=True,
                former=store.former_holder(webhook_id or key),
            )

        site = web.Application()
        for path in (URL_WEBHOOK_PATH, MCP_PATH):
            site.router.add_route("*", path, handle)
        # An access log would hold the secret paths.
        runner = web.AppRunner(
            site, access_log=None, handler_cancellation=True, shutdown_timeout=0.5
        )
        await runner.setup()
        try:
            await web.TCPSite(runner, address[0] or None, address[1]).start()
        except OSError:
            await runner.cleanup()
            raise
        return runner
