"""Home Assistant's Thread integration, with no border router."""

from functools import partial
from unittest.mock import patch

from playwright.async_api import expect
import pytest

from homeassistant.components.thread import async_add_dataset, async_get_preferred_dataset
from tests.harness import boot
from tests.kinds.stand_ins import settle
from tests.panel.browser import Panel, chromium

from .multicast import multicast_link

KEY = "8f1d6c0b7a52e4938f1d6c0b7a52e493"


def dataset(name, number):
    """Return an operational dataset as hex, in which each field is a type, a length and a value."""
    fields = {
        0: bytes([0, 0, 10 + number]),  # The channel.
        1: bytes([number]) * 2,  # The PAN id.
        2: bytes([number]) * 8,  # The extended PAN id.
        3: name.encode(),
        5: bytes.fromhex(KEY),
        14: (1 << 16).to_bytes(8),  # The timestamp.
    }
    return b"".join(bytes([sort, len(it)]) + it for sort, it in fields.items()).hex()


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    # The catcher would hand this house's Zeroconf to every later house in the process.
    with (
        multicast_link(),
        patch("homeassistant.components.zeroconf.install_multiple_zeroconf_catcher"),
    ):
        folder = tmp_path_factory.mktemp("house")
        async with boot(folder, frontend=True, components=["thread"]) as house:
            yield house


@pytest.fixture(scope="module")
async def client(house):
    return await house.client()


async def networks(client):
    status = (await client.call("ha_get", kind="radio", id="thread", path="status"))["status"]
    assert KEY not in str(status).lower()
    return {it["network_name"]: it for it in status}


async def test_the_user_imports_a_dataset_at_the_link(house, client):
    assert await networks(client) == {}
    reply = await client.call("ha_operate", kind="radio", id="thread", operation="import_dataset")
    label = "Add dataset from TLV"
    assert label in reply["needs_person"]
    async with chromium() as browser:
        page = (await Panel.open(browser, house)).page
        await page.goto(reply["link"])
        await page.locator("ha-dropdown [slot=trigger]").first.click()
        await page.get_by_text(label).click()
        await page.get_by_role("textbox", name="Operational dataset TLV").fill(dataset("Attic", 5))
        await page.get_by_role("button", name="Add dataset", exact=True).click()
        await expect(page.get_by_text("Attic").first).to_be_visible()
    assert (await networks(client))["Attic"]["channel"] == 15


async def test_preferring_and_forgetting_wait(house, client):
    for name, number in (("Old", 1), ("New", 2)):
        await async_add_dataset(house.hass, "test", dataset(name, number))
    known = await networks(client)
    old, new = ({"dataset_id": known[it]["dataset_id"]} for it in ("Old", "New"))
    waits = partial(settle, house, client, kind="radio", id="thread")

    assert (await waits(operation="prefer", data=new))[1]["status"] == "applied"
    assert await async_get_preferred_dataset(house.hass) == dataset("New", 2)
    assert (await waits(operation="forget", data=old))[1]["status"] == "applied"
    assert "Old" not in await networks(client)

    for data, code in ((old, "not_found"), (new, "conflict")):
        error = await client.fail(
            "ha_operate", kind="radio", id="thread", operation="forget", data=data
        )
        assert error["code"] == code


async def test_without_a_border_router_the_cause_is_named(client):
    thread, move = {"kind": "radio", "id": "thread"}, {"router": "aa", "channel": 20}
    for error in (
        await client.fail("ha_get", **thread, path="routers"),
        await client.fail("ha_operate", **thread, operation="set_channel", data=move),
    ):
        assert error["code"] == "unavailable"
        assert "otbr" in str(error)
