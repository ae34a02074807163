"""An OAuth app that signs in again is the same client, and consent changes only what it says."""

import asyncio
import time

import pytest
from yarl import URL

from tests.api.test_oauth import API, CALLBACK, CHALLENGE, VERIFIER, begin, ping, post, register
from tests.harness import CommandError

HIDE = {"hide": {"entities": ["person.alex"]}}


async def code_for(house, app_id, uri=CALLBACK, **choices):
    request_id = await begin(house, app_id, redirect_uri=uri)
    decide = {"request_id": request_id, "approve": True, **choices}
    first, second = await asyncio.gather(
        *(house.ws("mcp_steward/oauth/decide", **decide) for _ in range(2))
    )
    assert first == second
    return URL(first["redirect"]).query["code"]


async def redeem(house, app_id, code, **more):
    form = {"grant_type": "authorization_code", "code_verifier": VERIFIER, "client_id": app_id}
    return (await post(house, "/token", data=form | {"code": code} | more))[1]["access_token"]


async def sign_in(house, name, uri=CALLBACK, /, **choices):
    app_id = (await register(house, uri, name))["client_id"]
    return await redeem(house, app_id, await code_for(house, app_id, uri, **choices))


async def clients(house, name):
    return [it for it in await house.ws("mcp_steward/clients/list") if it["name"].startswith(name)]


async def call(house, token, tool, **arguments):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    async with house.http.post(
        f"{house.url}{API}/mcp",
        json=message | {"params": {"name": tool, "arguments": arguments}},
        headers={"Authorization": f"Bearer {token}"},
    ) as response:
        return (await response.json())["result"]


async def test_its_limits_stay(shared_house):
    house, expires = shared_house, round(time.time()) + 3600
    first = await sign_in(house, "Desk", profile="read")
    [client] = await clients(house, "Desk")
    own = {"client_id": client["client_id"]}
    await house.ws(
        "mcp_steward/clients/update", **own, name="Desk PC", visibility=HIDE, expires=expires
    )
    # It registers anew, from another port, as command-line apps do.
    second = await sign_in(house, "Desk", "http://127.0.0.1:8888/callback")
    assert await ping(house, first) == 200
    await house.ws("mcp_steward/clients/rotate", **own)
    third = await sign_in(house, "Desk", name="Desk")

    assert await ping(house, second) == 401
    [client] = await clients(house, "Desk")
    assert (client["name"], client["profile"], client["expires"]) == ("Desk PC", "read", expires)
    assert (await call(house, third, "ha_get_state", entity_id="person.alex"))["isError"]
    assert not (await call(house, third, "ha_get_state", entity_id="lock.front_door"))["isError"]


async def test_only_the_same_app_is_the_same_client_unless_the_admin_parts_them(shared_house):
    house = shared_house
    app_id = (await register(house, name="Twin"))["client_id"]
    codes = [await code_for(house, app_id) for _ in range(2)]
    await asyncio.gather(*(redeem(house, app_id, it) for it in codes))
    assert len(await clients(house, "Twin")) == 1
    await sign_in(house, "Twin", "https://elsewhere.invalid/callback", name="Twin elsewhere")
    await sign_in(house, "Twin", as_new=True, name="Twin of Sam")
    shown = await house.ws("mcp_steward/oauth/request", request_id=await begin(house, app_id))
    assert [(it["name"], it["sign_ins"]) for it in shown["clients"]] == [
        ("Twin", 2),
        ("Twin of Sam", 1),
    ]
    assert len(await clients(house, "Twin")) == 3


@pytest.mark.parametrize("preset", [False, True])
async def test_consent_raises_and_revives_no_earlier_token(shared_house, preset):
    house, name, secret = shared_house, f"Raised {preset}", {}
    if preset:
        made = await house.ws(
            "mcp_steward/clients/create", name=name, auth="oauth", redirect_uris=[CALLBACK]
        )
        app_id, secret = made["oauth_client_id"], {"client_secret": made["oauth_client_secret"]}
        [listed] = await clients(house, name)
        assert (listed["oauth_client_id"], listed["redirect_uris"]) == (app_id, [CALLBACK])
    else:
        app_id = (await register(house, name=name))["client_id"]

    async def again(**choices):
        return await redeem(house, app_id, await code_for(house, app_id, **choices), **secret)

    reader, builder = await again(profile="read"), await again(profile="build")
    assert (await ping(house, builder), await ping(house, reader)) == (200, 401)
    assert (await house.ws("mcp_steward/requests/list"))[0]["client"] == name

    [client] = await clients(house, name)
    own = {"client_id": client["client_id"]}
    await house.ws("mcp_steward/clients/update", **own, profile="read", expires=1)
    with pytest.raises(CommandError, match="has expired"):
        await again(profile="build")
    assert [(it["profile"], it["expired"]) for it in await clients(house, name)] == [("read", True)]
    revived = await again(expires=None)
    assert (await ping(house, revived), await ping(house, builder)) == (200, 401)


async def test_a_wrong_redirect_gives_a_page_and_names_the_client(shared_house):
    house = shared_house
    made = await house.ws(
        "mcp_steward/clients/create", name="Typo", auth="oauth", redirect_uris=[CALLBACK]
    )
    query = {
        "client_id": made["oauth_client_id"],
        "redirect_uri": "https://app.invalid/<b>",
        "response_type": "code",
        "code_challenge": CHALLENGE,
        "code_challenge_method": "S256",
    }
    async with house.http.get(
        f"{house.url}{API}/authorize",
        params=query,
        headers={"Accept": "text/html,*/*"},
        allow_redirects=False,
    ) as response:
        assert (response.status, response.content_type) == (400, "text/html")
        page = await response.text()
    assert "The app cannot sign in" in page
    assert "https://app.invalid/&lt;b&gt;" in page
    assert (await house.ws("mcp_steward/requests/list"))[0]["client"] == "Typo"
