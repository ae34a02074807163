"""Real HTTPS on loopback: a reverse proxy in front, and an app known by its metadata document."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
import json
import socket
import ssl

from aiohttp import ThreadedResolver, web
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata
import pytest

from custom_components.mcp_steward.api.oauth import apps
from scripts.house.folder import free_port
from tests.api.test_oauth import API, CALLBACK, Memory, begin, consent
from tests.harness import CommandError, boot
from tests.small_homes import settings

APP_HOST = "app.test"
VISITOR = "203.0.113.7"


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """A server's context with a self-signed certificate, and a client's that trusts only that."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, APP_HOST)])
    names = [x509.DNSName(APP_HOST), x509.IPAddress(ip_address("127.0.0.1"))]
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1)
        )
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (pem := tmp_path_factory.mktemp("tls") / "server.pem").write_bytes(certificate + private)
    server, client = (
        ssl.SSLContext(it) for it in (ssl.PROTOCOL_TLS_SERVER, ssl.PROTOCOL_TLS_CLIENT)
    )
    server.load_cert_chain(pem)
    client.load_verify_locations(cadata=certificate.decode())
    return server, client


@asynccontextmanager
async def serving(handler, context):
    app, port = web.Application(), free_port()
    app.router.add_route("*", "/{path:.*}", handler)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port, ssl_context=context).start()
    try:
        yield port
    finally:
        await runner.cleanup()


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    """A house that trusts a proxy on loopback."""
    async with boot(tmp_path_factory.mktemp("https")) as house:
        await house.stop()
        stored = json.loads((path := house.config_dir / ".storage/http").read_text())
        stored["data"]["stable"] |= {
            "use_x_forwarded_for": True,
            "trusted_proxies": ["127.0.0.1/32"],
        }
        path.write_text(json.dumps(stored))
        await house.start()
        yield house


@asynccontextmanager
async def proxy(house, context, *, tells_scheme=True):
    """Pass requests on as nginx does, as if they came from the internet."""

    async def forward(request):
        headers = {**request.headers, "X-Forwarded-For": VISITOR}
        async with house.http.request(
            request.method,
            house.url + request.path_qs,
            headers=headers | ({"X-Forwarded-Proto": "https"} if tells_scheme else {}),
            data=await request.read(),
            allow_redirects=False,
        ) as answer:
            kept = ("Content-Type", "Location", "WWW-Authenticate")
            own = {key: answer.headers[key] for key in kept if key in answer.headers}
            return web.Response(status=answer.status, headers=own, body=await answer.read())

    async with serving(forward, context) as port:
        yield f"https://127.0.0.1:{port}"


async def signed_in_tools(house, base, trust, **identity):
    """Sign in and list the tools with the official client. Returns what the consent page showed too."""
    answer, shown = {}, {}

    async def open_browser(url):
        assert url.startswith(f"{base}{API}/authorize")
        async with house.http.get(url, ssl=trust, allow_redirects=False) as response:
            request_id = response.headers["Location"].removeprefix("/mcp-steward/authorize/")
        shown.update(await house.ws("mcp_steward/oauth/request", request_id=request_id))
        answer.update(await consent(house, request_id))

    async def called_back():
        return AuthorizationCodeResult(**answer)

    url = f"{base}{API}/mcp"
    metadata = OAuthClientMetadata(client_name="Behind a proxy", redirect_uris=[CALLBACK])
    auth = OAuthClientProvider(url, metadata, Memory(), open_browser, called_back, **identity)
    async with (
        httpx2.AsyncClient(auth=auth, verify=trust, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        assert answer["iss"] == base + API
        return [it.name for it in (await client.list_tools()).tools], shown


@pytest.mark.parametrize("tells_scheme", [True, False])
async def test_a_proxy_with_https_in_front(home, tls, tells_scheme):
    path = (await home.client()).url.removeprefix(home.url)
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    async with proxy(home, tls[0], tells_scheme=tells_scheme) as base:
        # A proxy that hides the scheme works once the address is Home Assistant's external one.
        await home.hass.config.async_update(external_url=None if tells_scheme else base)
        tools, _ = await signed_in_tools(home, base, tls[1])
        assert "ha_search" in tools
        for local_only, status in ((True, 403), (False, 200)):
            await settings(home, local_only=local_only)
            async with home.http.post(base + path, json=ping, ssl=tls[1]) as response:
                assert response.status == status
    assert (await home.ws("mcp_steward/requests/list"))[0]["forwarded"]


class AppOnLoopback(ThreadedResolver):
    """Takes the place of public DNS, which cannot lead to a test's server."""

    async def resolve(self, host, port=0, family=socket.AF_INET):
        assert host == APP_HOST
        return [found | {"hostname": host} for found in await super().resolve("127.0.0.1", port)]


async def test_an_app_known_by_a_metadata_document(home, tls, monkeypatch):
    async def document(request):
        own = {"client_id": str(request.url), "client_name": "Doc", "redirect_uris": [CALLBACK]}
        return {
            "/client.json": web.json_response(own),
            "/borrowed.json": web.json_response(own | {"client_id": "https://other.test/a"}),
            "/moved.json": web.Response(status=302, headers={"Location": "/client.json"}),
            "/large.json": web.json_response(own | {"padding": "x" * 20_000}),
        }[request.path]

    monkeypatch.setattr(apps, "_PublicResolver", AppOnLoopback)
    async with serving(document, tls[0]) as port:
        site = f"https://{APP_HOST}:{port}"
        with pytest.raises(CommandError, match="certificate"):
            await consent(home, await begin(home, f"{site}/client.json"))
        monkeypatch.setattr(apps, "client_context", lambda: tls[1])
        for name, cause in (("borrowed", "another client id"), ("moved", "302"), ("large", "over")):
            with pytest.raises(CommandError, match=cause):
                await consent(home, await begin(home, f"{site}/{name}.json"))

        for known in ([], ["Doc"]):
            tools, shown = await signed_in_tools(
                home, home.url, tls[1], client_metadata_url=f"{site}/client.json"
            )
            assert "ha_search" in tools
            assert shown["identified_by"] == "document"
            assert [it["name"] for it in shown["clients"]] == known
    assert [it["name"] for it in await home.ws("mcp_steward/clients/list")].count("Doc") == 1
