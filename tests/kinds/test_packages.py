"""Packages, through the real Marketplace. Only its servers are stand-ins."""

from functools import partial

import pytest

from .stand_ins import settle
from .stand_ins.marketplace import FILES, README, add_marketplace

MOON = {"kind": "package", "id": "ada/moon"}


@pytest.fixture(scope="module")
async def client(shared_house):
    await add_marketplace(shared_house)
    return await shared_house.client()


@pytest.fixture
async def operate(shared_house, client):
    await shared_house.ws("marketplace/warning/accept")
    return partial(settle, shared_house, client, kind="package")


async def test_nobodys_warning_is_accepted_for_them(house):
    marketplace, client = await add_marketplace(house), await house.client()
    assert "warning" in (await client.fail("ha_operate", **MOON, operation="install"))["error"]
    assert not marketplace.warning_acceptances


async def test_search_and_details(shared_house, client):
    listed = (await client.call("ha_list", kind="package"))["objects"]
    assert [it["id"] for it in listed] == ["bob/kettle", "ada/moon", "eve/twin"]
    panel = await shared_house.ws("marketplace/repositories/list")
    assert {it["full_name"] for it in panel} == {it["id"] for it in listed}
    found = await client.call("ha_list", kind="package", filter="boils")
    assert [it["name"] for it in found["objects"]] == ["Kettle"]
    assert (await client.call("ha_get", **MOON, path="details/available_version"))["details"]
    assert (await client.call("ha_get", **MOON, path="releases/0/tag"))["releases"] == "1.0.0"
    readme = await client.call("ha_get", **MOON, path="readme")
    assert readme["readme"] == {"untrusted_text": README}
    missed = await client.fail("ha_get", kind="package", id="ada/mon")
    assert missed["did_you_mean"] == ["ada/moon"]


async def test_install_and_remove(shared_house, client, operate):
    file = shared_house.config_dir / "custom_templates/moon.jinja"
    asked, done = await operate(id="ada/moon", operation="install")
    assert "ada/moon 1.0.0" in str(asked["needs_approval"])
    assert (done["status"], done["installed"]) == ("applied", "1.0.0")
    assert file.read_text() == FILES["moon.jinja"]
    found = await client.call("ha_list", kind="package", filter="installed")
    assert [it["id"] for it in found["objects"]] == ["ada/moon"]
    assert (await operate(id="ada/moon", operation="remove"))[1]["status"] == "applied"
    assert not file.exists()
    assert (await client.fail("ha_operate", **MOON, operation="remove"))["code"] == "conflict"


async def test_no_package_takes_this_integrations_place(client, operate):
    error = await client.fail("ha_operate", kind="package", id="eve/twin", operation="install")
    assert error["code"] == "denied"


async def test_a_custom_repository(shared_house, client, operate, monkeypatch):
    data = {"repository": "https://github.com/cy/tides.git", "category": "template"}
    _, done = await operate(operation="add_repository", data=data)
    assert (done["status"], "GitHub" in done["error"]) == ("failed", True)
    monkeypatch.setattr(type(shared_house.marketplace), "github_connected", True)
    _, done = await operate(operation="add_repository", data=data)
    assert done["status"] == "applied", done
    assert (await client.call("ha_get", kind="package", id="cy/tides"))["custom"]
    _, done = await operate(id="cy/tides", operation="remove_repository")
    assert done.items() >= {"id": "cy/tides", "listed": False}.items()
