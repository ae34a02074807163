"""OAuth sign-in and bearer keys."""

import asyncio
import base64
import hashlib
import json
import secrets
import socket
import time
from types import SimpleNamespace
from unittest.mock import AsyncMock

from aiohttp import ThreadedResolver, encode_basic_auth
import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata
import pytest
from yarl import URL

from custom_components.mcp_steward.api.oauth import apps, sign_ins, tokens
from scripts.house.folder import free_port
from tests.harness import CommandError, boot

API = "/api/mcp_steward"
CALLBACK = "http://127.0.0.1:7777/callback"
VERIFIER = "v" * 50
CHALLENGE = (
    base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
)


class Memory:
    """The SDK's token storage."""

    tokens = client_info = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, value):
        self.tokens = value

    async def get_client_info(self):
        return self.client_info

    async def set_client_info(self, value):
        self.client_info = value


async def post(house, path, **body):
    async with house.http.post(house.url + API + path, **body) as response:
        return response.status, await response.json()


async def ping(house, token, base=None):
    message, headers = (
        {"jsonrpc": "2.0", "id": 1, "method": "ping"},
        {"Authorization": f"Bearer {token}"},
    )
    async with house.http.post(
        f"{base or house.url}{API}/mcp", json=message, headers=headers
    ) as response:
        return response.status


async def register(house, uri=CALLBACK, name=None):
    """Register an app. Without a name it is one that has never signed in."""
    metadata = {"client_name": name or f"App {secrets.token_hex(4)}", "redirect_uris": [uri]}
    return (await post(house, "/register", json=metadata))[1]


async def visit(house, url, **query):
    """Return the id on the consent page that the browser is sent to, or the error."""
    async with house.http.get(url, params=query, allow_redirects=False) as response:
        if response.status != 302:
            return await response.json()
        return response.headers["Location"].removeprefix("/mcp-steward/authorize/")


async def begin(house, app_id, **query):
    defaults = {
        "response_type": "code",
        "redirect_uri": CALLBACK,
        "code_challenge": CHALLENGE,
        "code_challenge_method": "S256",
    }
    return await visit(house, f"{house.url}{API}/authorize", client_id=app_id, **defaults | query)


async def consent(house, request_id, *, approve=True, profile="read"):
    answer = await house.ws(
        "mcp_steward/oauth/decide", request_id=request_id, approve=approve, profile=profile
    )
    return URL(answer["redirect"]).query


async def code_form(house, app_id):
    code = (await consent(house, await begin(house, app_id)))["code"]
    return {
        "grant_type": "authorization_code",
        "code": code,
        "code_verifier": VERIFIER,
        "client_id": app_id,
    }


async def sign_in(house):
    form = await code_form(house, (await register(house))["client_id"])
    status, issued = await post(house, "/token", data=form)
    assert status == 200
    return issued, {
        "grant_type": "refresh_token",
        "refresh_token": issued["refresh_token"],
        "client_id": form["client_id"],
    }


async def test_the_official_client_signs_in(house):
    memory, answer = Memory(), {}

    async def open_browser(url):
        request_id = await visit(house, url)
        shown = await house.ws("mcp_steward/oauth/request", request_id=request_id)
        assert (shown["client_name"], shown["redirect_host"]) == ("SDK", "127.0.0.1")
        answer.update(await consent(house, request_id))

    async def called_back():
        return AuthorizationCodeResult(**answer)

    url = f"{house.url}{API}/mcp"
    auth = OAuthClientProvider(
        url,
        OAuthClientMetadata(client_name="SDK", redirect_uris=[CALLBACK]),
        memory,
        open_browser,
        called_back,
    )
    async with (
        httpx2.AsyncClient(auth=auth, verify=False, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        names = [tool.name for tool in (await client.list_tools()).tools]
    assert "ha_search" in names
    assert "ha_call_service" not in names

    await house.restart()
    assert await ping(house, memory.tokens.access_token) == 200
    assert isinstance(await begin(house, memory.client_info.client_id), str)
    assert memory.tokens.access_token not in (house.config_dir / ".storage/mcp_steward").read_text()


async def test_each_sides_token_opens_only_its_own_side(shared_house):
    house = shared_house
    issued, _ = await sign_in(house)
    async with house.http.get(
        f"{house.url}/api/states", headers={"Authorization": f"Bearer {issued['access_token']}"}
    ) as response:
        assert response.status == 401
    assert (
        await ping(house, await house.token())
        == await ping(house, issued["refresh_token"])
        == await ping(house, "")
        == 401
    )


async def test_a_code_works_once(shared_house):
    house = shared_house
    form = await code_form(house, (await register(house))["client_id"])
    _, issued = await post(house, "/token", data=form)
    assert (await post(house, "/token", data=form))[1]["error"] == "invalid_grant"
    assert await ping(house, issued["access_token"]) == 401


@pytest.mark.parametrize(
    "wrong",
    [
        {"code_verifier": "w" * 50},
        {"client_id": "other"},
        {"redirect_uri": f"{CALLBACK}2"},
        {"resource": "https://x.invalid/api"},
    ],
)
async def test_a_code_is_bound_to_its_request(shared_house, wrong):
    form = await code_form(shared_house, (await register(shared_house))["client_id"])
    assert (await post(shared_house, "/token", data=form | wrong))[0] == 400


@pytest.fixture
def wait(monkeypatch):
    """Move the clock of the token endpoint on, by so many seconds."""
    waited = []
    for module in (tokens, sign_ins):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: time.time() + sum(waited)))
    return waited.append


async def refresh(house, form, issued=None):
    latest = {"refresh_token": issued["refresh_token"]} if issued else {}
    return (await post(house, "/token", data=form | latest))[1]


async def test_a_refresh_replaces_the_access_token(shared_house, wait):
    house = shared_house
    first, form = await sign_in(house)
    second = await refresh(house, form)
    assert [await ping(house, it["access_token"]) for it in (first, second)] == [401, 200]
    wait(3601)
    assert await ping(house, second["access_token"]) == 401


async def test_an_app_may_repeat_a_refresh_for_two_minutes(shared_house, wait):
    house = shared_house
    _, form = await sign_in(house)
    replies = [*await asyncio.gather(refresh(house, form), refresh(house, form))]
    wait(76)
    replies.append(await refresh(house, form))
    assert [await ping(house, it["access_token"]) for it in replies] == [200] * 3
    # Whichever reply the app has kept, its refresh token is the valid one.
    assert len({it["refresh_token"] for it in replies}) == 1
    assert "error" in await refresh(house, form | {"client_id": "another"})

    newest = await refresh(house, form, replies[0])
    assert (await refresh(house, form))["refresh_token"] == newest["refresh_token"]
    wait(86400)
    assert await ping(house, (await refresh(house, form, newest))["access_token"]) == 200


@pytest.mark.parametrize("refreshes_since", [0, 3])
async def test_later_reuse_of_a_refresh_token_ends_the_sign_in(shared_house, wait, refreshes_since):
    house = shared_house
    _, form = await sign_in(house)
    newest = await refresh(house, form)
    for _ in range(refreshes_since):
        newest = await refresh(house, form, newest)
    wait(100)
    assert "access_token" in await refresh(house, form)
    wait(25)
    assert (await refresh(house, form))["error"] == "invalid_grant"
    assert await ping(house, newest["access_token"]) == 401
    assert (await refresh(house, form, newest))["error"] == "invalid_grant"


async def test_a_refresh_token_of_the_first_release_still_works(shared_house, wait, monkeypatch):
    with monkeypatch.context() as first_release:
        unmarked = tokens.new_secret
        first_release.setattr(tokens, "new_secret", lambda *_: unmarked())
        _, form = await sign_in(shared_house)
    issued = await refresh(shared_house, form)
    assert (await refresh(shared_house, form))["refresh_token"] == issued["refresh_token"]
    wait(125)
    assert (await refresh(shared_house, form))["error"] == "invalid_grant"
    assert await ping(shared_house, issued["access_token"]) == 401


async def test_a_spent_code_is_no_refresh_token(shared_house):
    form = await code_form(shared_house, (await register(shared_house))["client_id"])
    await post(shared_house, "/token", data=form)
    reply = await refresh(
        shared_house, form | {"grant_type": "refresh_token", "refresh_token": form["code"]}
    )
    assert reply["error"] == "invalid_grant"


async def test_a_refresh_whose_reply_a_restart_lost_can_be_repeated(house, wait):
    _, form = await sign_in(house)
    await refresh(house, form)
    await house.restart()
    wait(60)
    again = await refresh(house, form)
    assert await ping(house, again["access_token"]) == 200
    wait(65)
    assert (await refresh(house, form))["error"] == "invalid_grant"


@pytest.mark.parametrize("how", ["app revokes", "owner revokes", "owner rotates", "expires"])
async def test_an_ended_client_fails_at_once(shared_house, how):
    house = shared_house
    issued, form = await sign_in(house)
    client_id = (await house.ws("mcp_steward/clients/list"))[-1]["client_id"]
    if how == "app revokes":
        await post(
            house,
            "/revoke",
            data={"token": issued["refresh_token"], "client_id": form["client_id"]},
        )
    elif how == "expires":
        await house.ws("mcp_steward/clients/update", client_id=client_id, expires=1)
    else:
        await house.ws(f"mcp_steward/clients/{how.split()[1][:-1]}", client_id=client_id)
    assert await ping(house, issued["access_token"]) == 401
    assert (await post(house, "/token", data=form))[1]["error"] == "invalid_grant"
    assert [it["status"] for it in (await house.ws("mcp_steward/requests/list"))[:2]] == [400, 401]


async def test_a_401_bans_no_address(tmp_path):
    async with boot(tmp_path) as house:
        assert {await ping(house, "wrong") for _ in range(5)} == {401}
        assert "http-login" not in house.hass.data.get("persistent_notification", {})


async def test_no_token_is_issued_for_another_server(shared_house):
    house = shared_house
    app_id = (await register(house))["client_id"]
    for other in (f"https://other.invalid{API}/mcp", "https://other.invalid/api/webhook/mcp_x"):
        assert "invalid_target" in str(await begin(house, app_id, resource=other))
    # A proxy may have hidden that the client used HTTPS.
    for own in (house.url, house.url.replace("http:", "https:")):
        assert "code" in await consent(
            house, await begin(house, app_id, resource=f"{own}{API}/mcp")
        )


async def test_bad_requests_are_never_redirected(shared_house):
    house = shared_house
    app_id = (await register(house))["client_id"]
    for query in (
        {"redirect_uri": "https://other.invalid/"},
        {"code_challenge_method": "plain"},
        {"response_type": "token"},
    ):
        assert "error" in await begin(house, app_id, **query)
    assert "error" in await begin(house, "unknown")
    for uri in (
        "javascript:alert(1)",
        " javascript:alert(1)",
        "http://example.invalid/",
        "https://a.invalid/#x",
        "data:text/html,x",
        5,
    ):
        assert (await register(house, uri))["error"] == "invalid_redirect_uri"
    assert "client_id" in await register(house, "cursor://anysphere.cursor-mcp/oauth/callback")

    request_id = await begin(house, app_id, redirect_uri="http://127.0.0.1:9/callback", state="a&b")
    with pytest.raises(CommandError):
        await house.ws(
            "mcp_steward/oauth/decide", user=house.user, request_id=request_id, approve=True
        )
    assert dict(await consent(house, request_id, approve=False)) == {
        "error": "access_denied",
        "state": "a&b",
        "iss": house.url + API,
    }
    with pytest.raises(CommandError):
        await consent(house, request_id)


async def test_a_preset_client(shared_house):
    house = shared_house
    made = await house.ws(
        "mcp_steward/clients/create", name="Preset", auth="oauth", redirect_uris=[CALLBACK]
    )
    app_id, secret = made["oauth_client_id"], made["oauth_client_secret"]
    form = await code_form(house, app_id)
    assert (await post(house, "/token", data=form))[0] == await ping(house, secret) == 401
    _, issued = await post(
        house, "/token", data=form, headers={"Authorization": encode_basic_auth(app_id, secret)}
    )
    assert await ping(house, issued["access_token"]) == 200


async def test_a_client_identified_by_a_document(shared_house, monkeypatch):
    """The download is a stand-in, and so is the name lookup that must keep it out of the LAN."""
    house, app_id = shared_house, "https://app.invalid/client.json"
    loopback = {
        "hostname": "app.invalid",
        "host": "127.0.0.1",
        "port": free_port(),
        "family": socket.AF_INET,
        "proto": 0,
        "flags": 0,
    }
    monkeypatch.setattr(ThreadedResolver, "resolve", AsyncMock(return_value=[loopback]))
    with pytest.raises(CommandError, match="not a public address"):
        await consent(house, await begin(house, app_id))

    download = AsyncMock(
        return_value=json.dumps(
            {"client_id": app_id, "client_name": "Documented", "redirect_uris": [CALLBACK]}
        )
    )
    monkeypatch.setattr(apps, "_async_download", download)
    elsewhere = await begin(house, app_id, redirect_uri="https://other.invalid/")
    download.assert_not_called()
    with pytest.raises(CommandError, match="redirect_uri"):
        await consent(house, elsewhere, approve=False)
    assert (await post(house, "/token", data=await code_form(house, app_id)))[0] == 200


async def test_a_secret_url_leads_to_our_login_and_not_cores(shared_house):
    house = shared_house
    path = (await house.client()).url.removeprefix(house.url)
    async with house.http.get(
        f"{house.url}/.well-known/oauth-protected-resource{path}"
    ) as response:
        resource = await response.json()
    assert (resource["resource"], resource["authorization_servers"]) == (
        house.url + path,
        [house.url + API],
    )
    for suffix in (API, path):
        async with house.http.get(
            f"{house.url}/.well-known/oauth-authorization-server{suffix}"
        ) as response:
            assert (await response.json())[
                "authorization_endpoint"
            ] == f"{house.url}{API}/authorize"


async def test_a_bearer_key(house):
    made, port = await house.ws("mcp_steward/clients/create", name="CLI", auth="key"), free_port()
    await house.ws(
        "mcp_steward/settings/update",
        settings={"lan_enabled": True, "lan_host": "127.0.0.1", "lan_port": port},
    )
    assert (
        await ping(house, made["key"])
        == await ping(house, made["key"], f"http://127.0.0.1:{port}")
        == 200
    )
    rotated = await house.ws("mcp_steward/clients/rotate", client_id=made["client_id"])
    assert (await ping(house, made["key"]), await ping(house, rotated["key"])) == (401, 200)
    listed = (await house.ws("mcp_steward/clients/list"))[-1]
    assert listed["last_seen"]
    assert rotated["key"] not in str(listed)
