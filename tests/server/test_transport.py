"""HTTP, the tool list, clients and limits."""

import asyncio
import json
import re
import time

import pytest

from custom_components.mcp_steward.model import limits
from scripts.house.folder import free_port
from tests.harness import CommandError

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
READ = PING | {
    "method": "tools/call",
    "params": {"name": "ha_get_state", "arguments": {"entity_ids": "sun.sun"}},
}


async def status(house, url, body=PING, method="POST", **headers):
    data = body if isinstance(body, bytes) else json.dumps(body)
    async with house.http.request(method, url, data=data, headers=headers) as response:
        return response.status


async def names(client):
    return [tool.name for tool in (await client.session.list_tools()).tools]


def check_schema(schema):
    assert isinstance(schema["type"], str)
    assert not {"anyOf", "oneOf", "$ref", "additionalProperties"} & schema.keys()
    assert ("items" in schema) == (schema["type"] == "array")
    assert set(schema.get("required", ())) <= set(schema.get("properties", ()))
    for part in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        check_schema(part)


@pytest.mark.parametrize(("compact", "most"), [(False, 24_000), (True, 5_000)])
async def test_the_catalog_suits_every_client(shared_house, compact, most):
    listing = await (await shared_house.client(compact=compact)).session.list_tools()
    assert len(listing.model_dump_json(by_alias=True, exclude_none=True)) <= most
    assert len(listing.tools) >= 6
    for tool in listing.tools:
        assert re.fullmatch(r"[a-z_]{1,32}", tool.name)
        assert "properties" in tool.input_schema
        check_schema(tool.input_schema)
        hints = tool.annotations
        assert None not in (
            hints.read_only_hint,
            hints.destructive_hint,
            hints.idempotent_hint,
            hints.open_world_hint,
        )


@pytest.mark.parametrize("compact", [False, True])
async def test_the_argument_that_gemini_cli_adds_to_every_tool_is_ignored(shared_house, compact):
    client = await shared_house.client(compact=compact)
    for tool in await names(client):
        result = await client.raw(tool, wait_for_previous=True, no_such_argument=1)
        assert "no_such_argument" in result.content[0].text, tool
        assert "wait_for_previous" not in result.content[0].text, tool
    assert await client.call("ha_get_state", entity_ids=["sun.sun"], wait_for_previous=False)


async def test_a_connected_apps_try_for_a_stream_is_not_listed_as_a_refusal(shared_house):
    made = await shared_house.ws("mcp_steward/clients/create", name="Streamer")
    url = shared_house.url + made["path"]

    async def refusals_after_a_get():
        assert await status(shared_house, url, b"", "GET", Accept="text/event-stream") == 405
        listed = await shared_house.ws("mcp_steward/requests/list")
        return sum(it["client"] == "Streamer" and it["status"] == 405 for it in listed)

    # An app that is set to the old SSE transport begins so, and its owner needs to see it.
    assert await refusals_after_a_get() == 1
    assert await status(shared_house, url) == 200
    assert await refusals_after_a_get() == 1


async def test_compact_mode_reaches_the_other_tools(shared_house):
    client = await shared_house.client(compact=True)
    found = (await client.call("ha_search_tools", query="render a template"))["tools"][0]
    assert (found["name"], found["call_with"]) == ("ha_eval_template", "ha_call_read_tool")
    assert await client.call("ha_call_read_tool", name="ha_get_overview")
    unlock = {"name": "ha_call_service", "arguments": '{"service": "lock.unlock", "target": "all"}'}
    assert "ha_call_write_tool" in (await client.fail("ha_call_read_tool", **unlock))["error"]
    assert (await client.call("ha_call_write_tool", **unlock))["status"] == "pending_approval"
    error = await client.fail("ha_call_read_tool", name="ha_call_read_tool")
    assert error["code"] == "not_found"


async def test_a_client_sees_and_gets_only_what_it_may_use(house):
    reader, builder = await house.client("read"), await house.client()
    assert "ha_call_service" not in await names(reader)
    assert (await reader.fail("ha_call_service", service="light.turn_off", target="all"))[
        "code"
    ] == "denied"
    await house.ws("mcp_steward/settings/update", settings={"disabled_tools": ["ha_search"]})
    assert "ha_search" not in await names(builder)
    assert (await builder.fail("ha_search", query="x"))["code"] == "denied"
    assert (await builder.fail("ha_get_states"))["did_you_mean"][0] == "ha_get_state"
    assert house.calls == []


async def test_a_wrong_shape_gets_every_fault_and_an_example(shared_house):
    client = await shared_house.client()
    error = await client.fail("ha_call_service", targt="x", data=5, dry_run="perhaps")
    assert len(error["faults"]) == 4
    assert (await client.call("ha_call_service", **error["example"], dry_run=True))[
        "status"
    ] == "dry_run"


async def test_http_refusals(shared_house):
    house, url = shared_house, (await shared_house.client()).url
    assert await status(house, url) == 200
    assert (
        await status(house, url, {"jsonrpc": "2.0", "method": "notifications/initialized"}) == 202
    )
    assert await status(house, url, method="GET") == 405
    assert await status(house, url, b"{") == await status(house, url, [PING]) == 400
    assert await status(house, url, Origin="http://rebound.invalid") == 403
    assert await status(house, url, Origin=house.url) == 200
    assert await status(house, url, **{"MCP-Protocol-Version": "2026-07-28"}) == 400
    assert await status(house, url, [0] * (limits.REQUEST_VALUES + 2)) == 413
    assert await status(house, url, b" " * (limits.REQUEST_BYTES + 1)) == 413


async def test_nesting_is_limited(shared_house):
    client = await shared_house.client()
    deep = '{"a":' * 70 + "1" + "}" * 70
    for variables in (deep, json.loads(deep)):
        assert (await client.fail("ha_eval_template", template="x", variables=variables))[
            "code"
        ] == "limit"


async def test_the_queue_of_calls_is_bounded(house, monkeypatch):
    client = await house.client()
    waiting = await client.call("ha_call_service", service="lock.unlock", target="all")
    monkeypatch.setattr(limits, "CALLS_IN_FLIGHT", 2)
    calls = [
        asyncio.create_task(client.raw("ha_get_changes", change_id=waiting["change_id"], wait=30))
        for _ in range(3)
    ]
    assert '"limit"' in (await next(asyncio.as_completed(calls))).content[0].text
    await house.ws("mcp_steward/changes/decide", change_id=waiting["change_id"], approve=False)
    assert sum(result.is_error for result in await asyncio.gather(*calls)) == 1


async def test_expiry_rotation_and_revocation(house):
    client = await house.client(expires=time.time() + 3600)
    rotated = (
        house.url + (await house.ws("mcp_steward/clients/rotate", client_id=client.id))["path"]
    )
    assert re.fullmatch(r".*/api/webhook/mcp_[0-9a-f]{48}", rotated)
    await house.restart()
    assert (await status(house, client.url), await status(house, rotated)) == (401, 200)
    await house.ws("mcp_steward/clients/update", client_id=client.id, expires="2020-01-01T00:00")
    assert await status(house, rotated) == 401
    user_id = (await house.ws("mcp_steward/clients/list"))[-1]["user_id"]
    await house.ws("mcp_steward/clients/revoke", client_id=client.id)
    assert await house.hass.auth.async_get_user(user_id) is None


async def test_commands_are_for_admins(shared_house):
    for command, fields in (
        ("clients/create", {"name": "x", "profile": "build"}),
        ("clients/list", {}),
        ("settings/get", {}),
    ):
        with pytest.raises(CommandError) as refused:
            await shared_house.ws(f"mcp_steward/{command}", user=shared_house.user, **fields)
        assert refused.value.code == "unauthorized"


@pytest.mark.parametrize("era", ["modern", "handshake"])
async def test_the_lan_port(house, era):
    port, path = free_port(), (await house.client()).url.removeprefix(house.url)
    await house.ws(
        "mcp_steward/settings/update",
        settings={"lan_enabled": True, "lan_host": "127.0.0.1", "lan_port": port},
    )
    client = await house.connect(f"http://127.0.0.1:{port}{path}", era=era)
    assert (await client.call("ha_call_service", service="light.turn_off", target="Kitchen Lamp"))[
        "result"
    ] == "Kitchen Lamp: off"
    assert await status(house, f"http://127.0.0.1:{port}/api/webhook/mcp_wrong") == 401
    await house.ws("mcp_steward/settings/update", settings={"lan_enabled": False})
    with pytest.raises(ConnectionRefusedError):
        await asyncio.open_connection("127.0.0.1", port)
