"""Finding why a client might not be able to connect, without making any request."""

from collections.abc import Iterator
from ipaddress import ip_address
import logging
import time
from typing import override

from yarl import URL

from homeassistant.core import HomeAssistant
from homeassistant.util.network import is_ip_address

from ..helpers.urls import base_urls
from ..policy.settings import Settings

PROXY_LOGGER = logging.getLogger("homeassistant.components.http.forwarded")
_RECENT_SECONDS = 3600
_PRIVATE_ENDINGS = (".local", ".lan", ".internal", ".home.arpa", ".localhost")


class ProxyRefusals(logging.Handler):
    """A log handler that notes when Home Assistant refuses a request for its proxy headers.

    Core answers with a 400 before we see the request, and only logs why.
    """

    _last = (0.0, "")

    @override
    def emit(self, record: logging.LogRecord) -> None:
        """Remember the latest refusal."""
        self._last = record.created, record.getMessage()[:300]

    @property
    def recent(self) -> str | None:
        """Core's message about the latest refusal, if that was in the last hour."""
        at, message = self._last
        return message if time.time() - at < _RECENT_SECONDS else None


def addresses(hass: HomeAssistant, settings: Settings) -> dict[str, str]:
    """Return the bases of a client's URL, of `cloud`, `external`, `local` and `lan`."""
    bases = base_urls(hass)
    if settings.lan_enabled and "local" in bases:
        bases["lan"] = str(URL(bases["local"]).with_scheme("http").with_port(settings.lan_port))
    return bases


def obstacles(
    hass: HomeAssistant, settings: Settings, refusals: ProxyRefusals
) -> Iterator[tuple[str, str]]:
    """Yield each reason why a client might not connect, with the value that shows it."""
    bases = base_urls(hass)
    if message := refusals.recent:
        yield "proxy_refused", message
    if settings.local_only:
        yield "local_only", ""
    if "external" in bases:
        yield from ((it, bases["external"]) for it in _faults(hass, URL(bases["external"])))
    elif "cloud" not in bases:
        yield "no_external_url", ""


def _faults(hass: HomeAssistant, url: URL) -> Iterator[str]:
    if _is_private(url.host or ""):
        yield "private_host"
    if not url.is_default_port():
        yield "port"
    if url.scheme == "http":
        yield "plain_http"
    elif not (hass.http.ssl_certificate or hass.http.trusted_proxies):
        # Something else ends the TLS connection, and Home Assistant has not been told of it.
        yield "proxy_untrusted"


def _is_private(host: str) -> bool:
    if is_ip_address(host):
        return not ip_address(host).is_global
    return "." not in host or host.endswith(_PRIVATE_ENDINGS)
