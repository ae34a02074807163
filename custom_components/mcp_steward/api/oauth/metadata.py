"""The OAuth discovery documents.

They are served under our own paths, so that no client finds Home Assistant's login instead.
"""

from contextlib import suppress
from typing import Any

from aiohttp import web
from yarl import URL

from homeassistant.components.http import KEY_HASS
from homeassistant.helpers.http import HomeAssistantView

from ...const import DOMAIN, NAME
from ...helpers.urls import base_urls

ISSUER_PATH = f"/api/{DOMAIN}"
MCP_PATH = f"{ISSUER_PATH}/mcp"
WEBHOOK_PATHS = "/api/webhook/mcp_"
_RESOURCE = "/.well-known/oauth-protected-resource"


def origin_of(request: web.Request) -> str:
    """Return the address that the client used. A proxy may have hidden that it was HTTPS."""
    try:
        used = request.url.origin()
    except ValueError:
        raise web.HTTPBadRequest(text="The Host header is not valid.") from None
    known = (URL(url) for url in base_urls(request.app[KEY_HASS]).values())
    return str(next((it for it in known if it.host_port_subcomponent == request.host), used))


def challenge(request: web.Request) -> str:
    """Return the `WWW-Authenticate` header of a 401."""
    # The LAN port does not serve the documents.
    if KEY_HASS in request.app:
        with suppress(web.HTTPBadRequest):
            url = URL(origin_of(request)).with_path(_RESOURCE + request.path)
            return f'Bearer resource_metadata="{url}"'
    return 'Bearer error="invalid_token"'


class OpenView(HomeAssistantView):
    """A view that any origin may call, since it accepts no Home Assistant token and no cookie."""

    requires_auth = False
    cors_allowed = True
    max_body_size = 16 * 1024


class ResourceView(OpenView):
    """Serves the protected resource metadata of RFC 9728.

    It answers alike for every secret path, right or wrong.
    """

    name = f"{DOMAIN}:resource"
    url = _RESOURCE + MCP_PATH
    extra_urls = [f"{_RESOURCE}{WEBHOOK_PATHS}{{secret}}"]  # noqa: RUF012

    async def get(self, request: web.Request, **_: Any) -> web.Response:
        """Name our authorization server."""
        origin = origin_of(request)
        return self.json(
            {
                "resource": origin + request.path.removeprefix(_RESOURCE),
                "resource_name": NAME,
                "authorization_servers": [origin + ISSUER_PATH],
                "bearer_methods_supported": ["header"],
            }
        )


class ServerView(OpenView):
    """Serves the authorization server metadata of RFC 8414.

    It also answers where clients look that derive the address from the MCP URL.
    """

    name = f"{DOMAIN}:server"
    url = f"/.well-known/oauth-authorization-server{ISSUER_PATH}"
    extra_urls = [  # noqa: RUF012
        f"/.well-known/oauth-authorization-server{MCP_PATH}",
        f"/.well-known/oauth-authorization-server{WEBHOOK_PATHS}{{secret}}",
    ]

    async def get(self, request: web.Request, **_: Any) -> web.Response:
        """Describe our authorization server."""
        issuer = origin_of(request) + ISSUER_PATH
        methods = ["none", "client_secret_post", "client_secret_basic"]
        return self.json(
            {
                "issuer": issuer,
                "authorization_endpoint": f"{issuer}/authorize",
                "token_endpoint": f"{issuer}/token",
                "registration_endpoint": f"{issuer}/register",
                "revocation_endpoint": f"{issuer}/revoke",
                "response_types_supported": ["code"],
                "grant_types_supported": ["authorization_code", "refresh_token"],
                "code_challenge_methods_supported": ["S256"],
                "token_endpoint_auth_methods_supported": methods,
                "revocation_endpoint_auth_methods_supported": methods,
                "client_id_metadata_document_supported": True,
                "authorization_response_iss_parameter_supported": True,
            }
        )
