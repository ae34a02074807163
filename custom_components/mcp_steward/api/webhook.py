"""One secret webhook for each client."""

import logging

from aiohttp import web

from homeassistant.components import webhook
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.singleton import singleton

from ..const import DOMAIN, NAME
from ..policy.store import PolicyStore
from ..server.thread import ServerThread
from .http import RETRY, Refusal, bearer_token, serve
from .oauth.tokens import async_bearer

_LOGGER = logging.getLogger(__name__)
_NO_CLOUDHOOKS = (
    "Cloudhooks are not served, since every Home Assistant user can read their URLs. "
    f"Use the address that the {NAME} panel shows."
)


class Webhooks:
    """Registers and answers the clients' webhooks.

    It outlives a reload, during which core would answer an unregistered id with an empty 200.
    """

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._registered: set[str] = set()
        self.backend: tuple[PolicyStore, ServerThread] | None = None

    @callback
    def async_sync(self, store: PolicyStore | None) -> None:
        """Register the ids that the store has, and no others. Without a backend they answer 503."""
        wanted = (
            {*store.retired, *(it.webhook_id for it in store.clients.values())} - {""}
            if store
            else set()
        )
        for webhook_id in self._registered - wanted:
            webhook.async_unregister(self._hass, webhook_id)
        for webhook_id in wanted - self._registered:
            # Core logs the secret id when it refuses a method or a remote caller, so we refuse those.
            webhook.async_register(
                self._hass,
                DOMAIN,
                NAME,
                webhook_id,
                self._handle,  # type: ignore[arg-type]
                allowed_methods=webhook.SUPPORTED_METHODS,
            )
        self._registered = wanted

    async def _handle(
        self, _: HomeAssistant, webhook_id: str, request: web.Request
    ) -> web.StreamResponse:
        if not isinstance(request, web.Request):
            # Core imitates a request for a cloudhook and for the websocket command webhook/handle.
            return Refusal(403, _NO_CLOUDHOOKS).response()
        return await self.async_answer(request, webhook_id)

    async def async_answer(
        self, request: web.Request, webhook_id: str | None
    ) -> web.StreamResponse:
        """Serve the client of a secret URL, or failing that of a bearer token."""
        if self.backend is None:
            return Refusal(503, f"{NAME} is starting, reloading or turned off.", RETRY).response()
        hass, (store, thread) = self._hass, self.backend
        try:
            client = store.by_webhook(webhook_id or "") or await async_bearer(
                hass, store, bearer_token(request)
            )
            return await serve(
                hass,
                client,
                request,
                lambda *parts: thread.run(lambda app: app.exchange(*parts)),
                route="webhook" if webhook_id else "bearer",
                local_only=store.settings.local_only,
                former=store.former_holder(webhook_id or bearer_token(request)),
            )
        except Exception:
            # Core would log the secret id, and answer with an empty 200.
            _LOGGER.exception("A request failed")
            return Refusal(
                500, "An unexpected failure; Home Assistant's log has the details."
            ).response()


@singleton(f"{DOMAIN}_webhooks")
@callback
def async_get_webhooks(hass: HomeAssistant) -> Webhooks:
    """Return the one set of webhooks."""
    return Webhooks(hass)
