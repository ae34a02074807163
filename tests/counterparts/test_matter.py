"""Home Assistant's Matter integration with the real Matter server, a virtual light and a virtual lock.

The tests of this file build on each other, from pairing to removal.
"""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
import re
import sys

from matter_server.client import MatterClient
from playwright.async_api import expect
import pytest

from homeassistant.helpers import device_registry as dr
from scripts.house.folder import free_port
from tests.harness import boot
from tests.harness.waiting import until
from tests.kinds.stand_ins import settle
from tests.panel.browser import Panel, chromium

from .multicast import INTERFACE, multicast_link
from .programs import serving

# The server and the client both call their package `matter_server`, so each has an environment.
SERVER = Path(sys.prefix).parent / "matter-server"
DEVICE = Path(__file__).with_name("matter_device.mjs")
LIGHT, LOCK = "light.virtual_light", "lock.virtual_lock"


def matter_server(folder, name, port):
    """Start a server with its own /data and /tmp, since the Matter SDK writes to fixed paths there."""
    shared = [it for it in Path("/").iterdir() if it.exists() and it.name not in ("data", "tmp")]
    # The clone, with its Python, may be under /tmp too.
    shared += [SERVER.parent, sys.base_prefix, folder]
    binds = [word for it in shared for word in ("--dev-bind", it, it)]
    return serving(
        *("setpriv", "--ambient-caps=-all", "bwrap", "--dir", "/data", "--dir", "/tmp", *binds),
        *(SERVER / "bin/python", "-m", "matter_server.server", "--storage-path", folder / name),
        *("--paa-root-cert-dir", folder / "roots", "--primary-interface", INTERFACE),
        *("--listen-address", "127.0.0.1", "--port", port),
        port=port,
        log=folder / f"{name}.log",
    )


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matter")
    (folder / "roots").mkdir()
    # With this file, the server takes its root certificates to be up to date.
    (folder / "roots/.version").touch()
    async with AsyncExitStack() as stack:
        stack.enter_context(multicast_link())
        ports = {}
        for sort, port, passcode in (("light", 5541, 20202021), ("lock", 5542, 30303031)):
            ports[sort] = free_port()
            command = ("node", DEVICE, sort, port, passcode, ports[sort], folder)
            await stack.enter_async_context(
                serving(*command, port=ports[sort], log=folder / f"{sort}.log")
            )
        await stack.enter_async_context(matter_server(folder, "server", port := free_port()))
        house = await stack.enter_async_context(boot(folder, frontend=True))
        flows = house.hass.config_entries.flow
        form = await flows.async_init("matter", context={"source": "user"})
        await flows.async_configure(form["flow_id"], {"url": f"ws://127.0.0.1:{port}/ws"})
        await house.hass.async_block_till_done()
        house.folder, house.device_ports = folder, ports
        yield house


@pytest.fixture(scope="module")
async def client(house):
    return await house.client()


@pytest.fixture(scope="module")
async def tab(house):
    async with chromium() as browser:
        yield await Panel.open(browser, house)


@pytest.fixture
def waits(house, client):
    return partial(settle, house, client, kind="radio")


@pytest.fixture
def device(house):
    """Ask a virtual device for its own state."""

    async def ask(sort):
        async with house.http.get(f"http://127.0.0.1:{house.device_ports[sort]}") as response:
            return await response.json()

    return ask


async def read(client, target, path):
    return (await client.call("ha_get", kind="radio", id=target, path=path))[path]


async def follow(tab, client, target, operation):
    reply = await client.call("ha_operate", kind="radio", id=target, operation=operation)
    await tab.page.goto(reply["link"])
    return re.search("'(.+)'", reply["needs_person"])[1]


async def test_a_wrong_setup_code_fails(waits):
    _, done = await waits(id="matter", operation="pair", data={"code": "12345"})
    assert done["status"] == "failed"


@pytest.mark.parametrize(("sort", "form"), [("light", "code"), ("lock", "qr_code")])
async def test_pairing_waits_and_names_who_joined(house, waits, device, sort, form):
    code = (await device(sort))[form]
    asked, done = await waits(id="matter", operation="pair", data={form: code})
    assert done["status"] == "applied"
    assert dr.async_get(house.hass).async_get(*done["joined"]).name == f"Virtual {sort}"
    assert (await device(sort))["fabrics"] == [1]
    assert code not in str([asked, done, await house.ws("mcp_steward/calls/list")])
    await until(lambda: house.hass.states.get(f"{sort}.virtual_{sort}"))


async def test_every_read(client):
    listed = (await client.call("ha_list", kind="radio"))["objects"]
    assert [it["name"] for it in listed] == ["Matter", "Virtual light", "Virtual lock"]
    paths = (await client.call("ha_get", kind="radio", id=LOCK))["paths"]
    seen = {it: await read(client, LOCK, it) for it in paths}
    assert list(seen) == ["status", "ping", "firmware"]
    assert seen["status"]["available"]
    assert [it["fabric_index"] for it in seen["status"]["active_fabrics"]] == [1]
    assert "fd00:6d::1" in seen["status"]["ip_adresses"]
    assert seen["ping"]["fd00:6d::1"] is True


async def test_the_light_switches_and_unlocking_waits(house, client, device):
    call = partial(client.call, "ha_call_service")
    assert (await call(service="light.turn_on", target=LIGHT))["status"] == "applied"
    assert (await device("light"))["on"]

    asked = await call(service="lock.unlock", target=LOCK)
    assert (asked["status"], (await device("lock"))["locked"]) == ("pending_approval", True)
    await house.ws("mcp_steward/changes/decide", change_id=asked["change_id"], approve=True)
    done = await client.call("ha_get_changes", change_id=asked["change_id"], wait=10)
    assert (done["status"], (await device("lock"))["locked"]) == ("applied", False)

    assert (await call(service="lock.lock", target=LOCK))["status"] == "applied"
    assert (await device("lock"))["locked"]


async def test_giving_the_lock_a_new_pin_waits(house, client):
    data = {"credential_type": "pin", "credential_data": "73914682"}
    asked = await client.call(
        "ha_call_service", service="matter.set_lock_credential", target=LOCK, data=data
    )
    assert asked["status"] == "pending_approval"
    assert "73914682" not in str([asked, await house.ws("mcp_steward/calls/list")])


async def test_an_interview_waits_only_for_the_lock(house, client, waits):
    def interviews():
        return (house.folder / "server.log").read_text().count("Interviewing node")

    before = interviews()
    done = await client.call("ha_operate", kind="radio", id=LIGHT, operation="interview")
    assert done["status"] == "applied"
    assert (await waits(id=LOCK, operation="interview"))[1]["status"] == "applied"
    assert interviews() == before + 2


@pytest.mark.parametrize(
    ("operation", "prompt"),
    [("set_wifi_credentials", "Network name"), ("set_thread_credentials", "Dataset")],
)
async def test_a_link_leads_to_the_form_for_credentials(client, tab, operation, prompt):
    label = await follow(tab, client, "matter", operation)
    row = tab.page.locator("matter-options-page").get_by_text(label, exact=True).locator("..")
    await row.get_by_role("button").click()
    await expect(tab.page.get_by_role("textbox", name=prompt)).to_be_visible()


async def test_the_user_shares_a_device_at_the_link_and_we_shut_the_other_out(
    house, client, tab, waits, device
):
    label = await follow(tab, client, LIGHT, "share")
    assert not (await device("light"))["shared"]
    await tab.page.get_by_role("button", name=label).click()
    dialog = tab.page.locator("dialog-matter-open-commissioning-window")
    await dialog.get_by_role("button", name=label).click()
    code = await dialog.get_by_text(re.compile(r"\d{4}-\d{3}-\d{4}")).inner_text()
    assert (await device("light"))["shared"]

    async with (
        matter_server(house.folder, "other", port := free_port()),
        MatterClient(f"ws://127.0.0.1:{port}/ws", house.http) as other,
    ):
        listening = asyncio.create_task(other.start_listening(ready := asyncio.Event()))
        await ready.wait()
        await other.commission_with_code(code.strip().replace("-", ""), network_only=True)
    await listening
    assert (await device("light"))["fabrics"] == [1, 2]
    _, done = await waits(id=LIGHT, operation="remove_fabric", data={"fabric_index": 2})
    assert (done["status"], (await device("light"))["fabrics"]) == ("applied", [1])


@pytest.mark.parametrize(("index", "code"), [(1, "invalid"), (7, "not_found")])
async def test_our_own_fabric_and_an_unknown_one_are_refused(client, index, code):
    remove = {"operation": "remove_fabric", "data": {"fabric_index": index}}
    assert (await client.fail("ha_operate", kind="radio", id=LIGHT, **remove))["code"] == code


async def test_removing_takes_the_device_out_of_the_fabric(house, waits, device):
    _, done = await waits(id=LOCK, operation="remove")
    assert (done["status"], len(done["left"])) == ("applied", 1)
    assert house.hass.states.get(LOCK) is None
    assert (await device("lock"))["fabrics"] == []
