"""No body or form gets a 500, or a traceback in the log."""

import base64
import json
import random
from urllib.parse import urlencode

import pytest

from tests.fuzzing import ODD_TEXTS, ROUNDS, SEED, bent, mutated
from tests.harness.client import MODERN_VERSION

_META = {
    "io.modelcontextprotocol/protocolVersion": MODERN_VERSION,
    "io.modelcontextprotocol/clientInfo": {"name": "fuzz", "version": "1"},
    "io.modelcontextprotocol/clientCapabilities": {},
    "progressToken": 1,
}
_PARAMS = {
    "initialize": {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "fuzz", "version": "1"},
    },
    "ping": {},
    "server/discover": {},
    "tools/list": {"cursor": "1"},
    "tools/call": {"name": "ha_search", "arguments": {"query": "lamp"}},
    "prompts/get": {"name": "explain", "arguments": {"entity": "lamp"}},
    "resources/read": {"uri": "steward://guides/automations"},
    "completion/complete": {
        "ref": {"type": "ref/prompt", "name": "explain"},
        "argument": {"name": "entity", "value": "la"},
    },
    "notifications/cancelled": {"requestId": 1},
}
_REDIRECT = "http://127.0.0.1:1/back"
_FORM = "application/x-www-form-urlencoded"
_TYPES = (
    *("application/json", "application/json; charset=nothing", "application/json; charset=utf-16"),
    *(_FORM, f"{_FORM}; charset=nothing", "multipart/form-data", "multipart/form-data; boundary=x"),
)
_ODD_HEADERS = (
    *({"Content-Encoding": it} for it in ("gzip", "deflate")),
    *({"Content-Type": it} for it in _TYPES),
    *({"Origin": it} for it in ("null", "http://[", "http://a:b")),
    *({"Host": it} for it in ("[", "a:b", "a b", "a:99999")),
    *({"Authorization": it} for it in ("Basic", "Basic é", "Basic /w==", "Bearer é")),
)


@pytest.fixture(autouse=True)
def _undecodable_bodies(shared_house):
    """After our refusal, aiohttp meets such a body again as it drains it, and logs that."""
    shared_house.expect_error("(?s)^Unhandled exception.*Can not decode content-encoding")


@pytest.mark.parametrize(
    ("path", "headers", "body", "status"),
    [
        ("token", {"Content-Type": _FORM}, b"code=\xff", 400),
        ("token", {"Content-Type": f"{_FORM}; charset=nothing"}, b"code=1", 400),
        ("revoke", {"Content-Type": "multipart/form-data"}, b"token=1", 400),
        ("register", {"Content-Encoding": "gzip"}, b"not compressed", 400),
        ("register", {}, b'{"client_name": "\\ud800", "redirect_uris": ["app:back"]}', 400),
        ("mcp", {"Host": "a:b"}, b"{}", 401),
    ],
)
async def test_what_once_gave_a_500(shared_house, path, headers, body, status):
    url = f"{shared_house.url}/api/mcp_steward/{path}"
    headers = headers | {"Connection": "close"}
    async with shared_house.http.post(url, data=body, headers=headers) as response:
        assert response.status == status


def torn(rng, text):
    data = text.encode()
    if rng.random() < 0.85:
        return data
    at = rng.randint(0, len(data))
    return data[:at] + rng.choice((b"\xff", b"\\ud800", b"%ff", b"[" * 3000, b"\0")) + data[at:]


def odd_headers(rng):
    return rng.choice(_ODD_HEADERS) if rng.random() < 0.25 else {}


async def test_any_message_gets_an_answer_in_json_rpc(shared_house):
    rng, url = random.Random(SEED), (await shared_house.client("read")).url
    for _ in range(250 * ROUNDS):
        method = rng.choice(list(_PARAMS))
        params, headers = _PARAMS[method], {"Connection": "close"}
        if rng.random() < 0.5:
            params = params | {"_meta": _META}
            headers |= {"MCP-Protocol-Version": MODERN_VERSION, "Mcp-Method": method}
            if name := params.get("name") or params.get("uri"):
                headers["Mcp-Name"] = name
        whole = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        sent = bent(rng, whole) if rng.random() < 0.3 else whole | {"params": bent(rng, params)}
        body, headers = torn(rng, json.dumps(sent)), headers | odd_headers(rng)
        target = url if rng.random() < 0.9 else f"{shared_house.url}/api/mcp_steward/mcp"
        async with shared_house.http.post(target, data=body, headers=headers) as response:
            assert response.status < 500, (body, headers)
            if response.content_type == "application/json":
                answer = await response.json()
                assert answer.get("error", {}).get("code") != -32603, (body, headers)
                assert '"code":"internal"' not in str(answer), (body, headers)


async def test_any_oauth_request_gets_a_refusal_and_no_token(shared_house):
    rng, base = random.Random(SEED), f"{shared_house.url}/api/mcp_steward"
    registration = {"client_name": "Fuzz", "redirect_uris": [_REDIRECT]}

    def form():
        packed = json.dumps(bent(rng, registration) if rng.random() < 0.3 else registration)
        fields = {
            "client_id": "app_" + base64.b32encode(packed.encode()).decode().rstrip("="),
            "redirect_uri": rng.choice((_REDIRECT, mutated(rng, _REDIRECT))),
            "response_type": "code",
            "code_challenge_method": "S256",
            "code_challenge": "x" * 43,
            "resource": f"{base}/mcp",
            "grant_type": rng.choice(("authorization_code", "refresh_token")),
            **{key: rng.choice(ODD_TEXTS)[:50] for key in ("code", "refresh_token", "token")},
        }
        key = rng.choice(list(fields))
        return urlencode(fields | {key: mutated(rng, fields[key])})

    for _ in range(250 * ROUNDS):
        step = rng.choice(("register", "authorize", "token", "revoke"))
        text = json.dumps(bent(rng, registration)) if step == "register" else form()
        headers = {"Content-Type": _FORM, "Connection": "close"} | odd_headers(rng)
        request = (
            shared_house.http.get(
                f"{base}/{step}?{text[:4000]}", headers=headers, allow_redirects=False
            )
            if step == "authorize"
            else shared_house.http.post(f"{base}/{step}", data=torn(rng, text), headers=headers)
        )
        async with request as response:
            assert response.status < 500, (step, text, headers)
            assert b"access_token" not in await response.read()
