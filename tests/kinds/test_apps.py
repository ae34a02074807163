"""Apps, through the real client library and a stand-in Supervisor."""

from functools import partial
import subprocess
import sys

import pytest

from custom_components.mcp_steward.const import MASK
from homeassistant.helpers import entity_registry as er
from tests.editing import approve, replace

from .stand_ins import serve, settle
from .stand_ins.supervisor import NETWORK_KEY, add_supervisor

ZWAVE = {"kind": "app", "id": "core_zwave"}


@pytest.fixture(scope="module")
async def supervisor(shared_house):
    return await add_supervisor(shared_house)


@pytest.fixture(scope="module")
async def client(shared_house, supervisor):
    return await shared_house.client()


@pytest.fixture
def operate(shared_house, client):
    return partial(settle, shared_house, client, kind="app")


async def test_an_absent_integration_is_named_in_one_line(house):
    client = await house.client()
    for kind, word in (("app", "Supervisor"), ("package", "Marketplace"), ("radio", "ZHA")):
        for tool, more in (("ha_list", {}), ("ha_get", {"id": "x"}), ("ha_delete", {"id": "x"})):
            error = await client.fail(tool, kind=kind, **more)
            assert (error["code"], word in error["error"]) == ("unavailable", True)


def test_nothing_of_those_integrations_is_imported():
    code = "import homeassistant, sys, custom_components.mcp_steward.features.catalog; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, text=True
    )
    theirs = ("hassio", "marketplace", "zha", "zwave_js", "matter", "thread", "otbr", "knx")
    names = {"aiohasupervisor", *(f"homeassistant.components.{it}" for it in theirs)}
    assert not names & {*loaded.stdout.split()}


async def test_the_store_is_searched_and_read(client):
    found = await client.call("ha_list", kind="app", filter="mqtt")
    assert [it["id"] for it in found["objects"]] == ["core_broker"]
    assert len((await client.call("ha_list", kind="app", filter="installed"))["objects"]) == 2
    read = partial(client.call, "ha_get", kind="app")
    assert (await read(id="Broker", path="details"))["details"]["description"] == "An MQTT broker"
    assert "changelog of core_broker" in str(await read(id="Broker", path="changelog"))
    assert "documentation of core_broker" in str(await read(id="Broker", path="documentation"))
    assert (await read(id="Z-Wave", path="stats/cpu_percent"))["stats"] == 1.5
    assert (await read(id="Z-Wave", path="schema"))["schema"][0]["name"] == "phrase"
    assert (await client.fail("ha_get", kind="app", id="Broker", path="stats"))["code"] == "invalid"
    assert (await client.fail("ha_get", kind="app", id="../core"))["code"] == "not_found"


async def test_each_step_of_an_apps_life_waits_and_is_read_back(client, supervisor, operate):
    supervisor.posts.clear()
    await client.call("ha_operate", kind="app", id="Broker", operation="install", dry_run=True)
    assert not supervisor.posts
    for operation, state in (
        ("install", "stopped"),
        ("start", "started"),
        ("restart", "started"),
        ("stop", "stopped"),
        ("uninstall", "absent"),
    ):
        _, done = await operate(id="Broker", operation=operation)
        assert (done["status"], done["state"]) == ("applied", state)
        assert supervisor.posts.pop().endswith(f"/core_broker/{operation}")
    assert (await client.call("ha_operate", kind="app", operation="refresh"))["updates"] == {
        "core_old": "2.0"
    }
    asked, done = await operate(id="Old", operation="update")
    assert "from 1.0 to 2.0" in str(asked)
    assert done["version"] == "2.0"


async def test_an_app_that_dies_at_its_start_is_a_failure(supervisor, operate, monkeypatch):
    monkeypatch.setattr(supervisor, "starts_as", "error")
    _, done = await operate(id="Old", operation="start")
    assert (done["status"], done["state"]) == ("failed", "error")


@pytest.mark.parametrize(
    ("operation", "startup", "state", "status"),
    [
        ("start", "application", "startup", "outcome_unknown"),
        ("start", "application", "stopped", "failed"),
        ("start", "once", "stopped", "applied"),
        ("stop", "application", "error", "applied"),
    ],
)
async def test_the_state_after_a_start_or_a_stop(
    supervisor, operate, monkeypatch, *, operation, startup, state, status
):
    monkeypatch.setattr(supervisor, f"{operation}s_as", state)
    monkeypatch.setitem(supervisor.apps["core_old"], "startup", startup)
    _, done = await operate(id="Old", operation=operation)
    assert (done["status"], done["state"]) == (status, state)


async def test_a_repository_that_must_stay_is_refused_before_anyone_is_asked(
    client, supervisor, monkeypatch
):
    monkeypatch.setitem(supervisor.sources, "a1b2c3d4", "https://example.invalid/used")
    monkeypatch.setitem(supervisor.apps["core_old"], "repository", "a1b2c3d4")
    remove = partial(client.fail, "ha_operate", kind="app", operation="remove_repository")
    assert (await remove(data={"url": "https://example.invalid/used"}))["used_by"] == ["Old"]
    assert "its own repositories" in (await remove(data={"url": "core"}))["error"]


async def test_repositories(client, operate):
    url = "https://example.invalid/apps"
    assert (await operate(operation="add_repository", data={"url": url}))[1]["status"] == "applied"
    assert url in str(await client.call("ha_get", kind="app", id="store", path="repositories"))
    _, done = await operate(operation="remove_repository", data={"url": url})
    assert done.items() >= {"removed": url}.items()
    _, done = await operate(operation="add_repository", data={"url": f"{url}/broken"})
    assert "Not a valid app repository" in done["error"]


async def test_options_wait_and_their_secrets_stay(shared_house, client, supervisor):
    before = dict(supervisor.apps["core_zwave"]["options"])
    shown = (await client.call("ha_get", **ZWAVE))["config"]["options"]
    assert shown == dict.fromkeys(before, MASK) | {"log_level": "info"}
    refused = await client.fail("ha_set", **ZWAVE, patch=replace("/options/log_level", "loud"))
    assert refused["error"].endswith("['debug', 'info'].")
    for path, value in (
        ("/options/s2_access_control_key", "00"),
        ("/options/log_level", "!secret wifi"),
        ("/options", {"log_level": "info"}),
    ):
        error = await client.fail("ha_set", **ZWAVE, patch=replace(path, value))
        assert error["code"] == "invalid"

    asked = await client.call("ha_set", **ZWAVE, patch=replace("/options/log_level", "debug"))
    assert supervisor.apps["core_zwave"]["options"] == before
    await approve(shared_house, asked)
    assert supervisor.apps["core_zwave"]["options"] == before | {"log_level": "debug"}
    await approve(shared_house, await client.call("ha_undo"))
    assert supervisor.apps["core_zwave"]["options"] == before
    assert (await client.call("ha_set", **ZWAVE, config={"watchdog": True}))["status"] == "applied"


async def test_a_request_to_an_app(shared_house, client, supervisor, operate):
    request = partial(operate, id="core_zwave", operation="request")
    asked, done = await request(data={"path": "/api/a b?x=1", "method": "POST", "json": {"a": 1}})
    assert "POST /api/a%20b?x=1" in str(asked)
    assert supervisor.requests == [("POST", "/ingress/ticket/api/a%20b?x=1", '{"a": 1}')]
    body = done["untrusted_body"]
    assert body == {"securityKeys": MASK, "log": f"using {MASK}", "nodes": 3}
    assert NETWORK_KEY not in str(done)

    _, done = await request(data={"path": "/moved"})
    assert (done["status"], len(supervisor.requests)) == ("failed", 2)

    port = (await serve(shared_house, supervisor.own_api)).port
    supervisor.apps["core_zwave"]["network"][f"{port}/tcp"] = None
    assert (await request(data={"path": "/direct", "port": port}))[1]["status"] == "applied"
    assert supervisor.requests[-1][1] == "/direct"

    for data, code in (
        ({"path": "/../../addons"}, "invalid"),
        ({"path": "/%2e%2e/addons"}, "invalid"),
        ({"path": "//127.0.0.1/"}, "invalid"),
        ({"path": "/", "port": int(shared_house.url.rpartition(":")[2])}, "invalid"),
        ({"path": "/file?name=%2Estorage/auth"}, "denied"),
    ):
        error = await client.fail("ha_operate", **ZWAVE, operation="request", data=data)
        assert error["code"] == code


async def test_ingress_tells_the_app_who_asks_and_from_where(
    shared_house, client, supervisor, operate
):
    await operate(id="core_zwave", operation="request", data={"path": "/"})
    listed = await shared_house.ws("mcp_steward/clients/list")
    user_id = next(it["user_id"] for it in listed if it["client_id"] == client.id)
    saw = supervisor.app_saw
    assert saw["X-Remote-User-Id"] == user_id
    assert saw["X-Forwarded-Prefix"] == saw["X-Ingress-Path"] == "/api/hassio_ingress/ticket"
    assert saw["X-Forwarded-For"] == "127.0.0.1, 127.0.0.1"
    assert f"{saw['X-Forwarded-Proto']}://{saw['X-Forwarded-Host']}" == shared_house.url

    _, done = await operate(id="core_zwave", operation="request", data={"path": "/hang_up"})
    assert done["status"] == "outcome_unknown"


async def test_a_request_without_an_answer_may_have_acted(shared_house, supervisor, operate):
    async def hang_up(request):
        request.transport.abort()
        return await supervisor.own_api(request)

    port = (await serve(shared_house, hang_up)).port
    supervisor.apps["core_zwave"]["network"][f"{port}/tcp"] = None
    data = {"path": "/act", "method": "post", "port": port}
    _, done = await operate(id="core_zwave", operation="request", data=data)
    assert done["status"] == "outcome_unknown"


async def test_an_apps_switch_waits_as_its_operations_do(shared_house, client):
    hass = shared_house.hass
    entry = er.async_get(hass).async_get_or_create("switch", "hassio", "core_ssh_state")
    hass.states.async_set(entry.entity_id, "off")
    data = {"entities": {entry.entity_id: "on"}}
    reply = await client.call("ha_call_service", service="scene.apply", data=data, dry_run=True)
    assert "an app" in str(reply.get("needs_approval"))
