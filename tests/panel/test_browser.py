"""The panel in Chromium, inside Home Assistant's real frontend."""

import asyncio
import json
import re
import tomllib

from aiohttp import web
from aiohttp.test_utils import RawTestServer
import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata
from playwright.async_api import expect
import pytest

from tests.api.test_oauth import Memory, begin, post
from tests.harness import boot

from .browser import PAGES, Panel, chromium

MARKUP = "<img src=x onerror=window.hacked=1><b>bold</b>"
UNLOCK = {"service": "lock.unlock", "target": "lock.front_door"}
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.fixture(scope="module")
async def home(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house"), frontend=True, faults=True) as house:
        yield house


@pytest.fixture(scope="module")
async def tab(home):
    async with chromium() as browser:
        yield await Panel.open(browser, home, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
async def panel(tab, home):
    """The one tab, with no page open, since loading the frontend is most of a test's time."""
    if tab.page.url.startswith(home.url):
        await tab.go("settings/between-tests")
    else:
        await tab.page.goto(f"{home.url}/mcp-steward")
        await tab.loaded("connect")
    yield tab
    assert not tab.errors


async def settings_become(home, **wanted):
    async with asyncio.timeout(20):
        while not wanted.items() <= (await home.ws("mcp_steward/settings/get")).items():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def ping(home, url, **headers):
    async with home.http.post(url, json=PING, headers=headers) as response:
        return response.status


async def test_a_client_is_added_used_and_revoked(home, panel):
    await panel.go("connect")
    await panel.press("Add client")
    await panel.dialog.get_by_label("Name").fill("Laptop")
    await panel.dialog.get_by_label("Profile").select_option("read")
    await panel.press("Add")
    await panel.press("Copy URL")
    await expect(panel.dialog.get_by_label("Copied URL")).to_be_visible()
    url = await panel.page.evaluate("navigator.clipboard.readText()")
    tools = [it.name for it in (await (await home.connect(url)).session.list_tools()).tools]
    assert "ha_search" in tools
    assert "ha_call_service" not in tools

    await panel.press("Close")
    await panel.press("Edit Laptop")
    await panel.press("Revoke")
    await panel.press("Revoke")
    await expect(panel.main.get_by_label("Edit Laptop")).to_have_count(0)
    assert await ping(home, url) == 401
    await panel.go("connect/again")
    await expect(panel.row("Unknown caller")).to_contain_text("401")


async def test_each_apps_text_holds_a_key_that_works(home, panel):
    await panel.go("connect")
    await panel.press("Add client")
    await panel.dialog.get_by_label("Name").fill("Keyed")
    await panel.dialog.get_by_label("Connects with").select_option("key")
    await panel.press("Add")
    url, key = [await panel.dialog.locator(it).inner_text() for it in ("#url", "#key")]
    assert await ping(home, url, Authorization=f"Bearer {key}") == 200
    readers = dict.fromkeys(("Claude Desktop", "VS Code", "Cursor", "OpenCode"), json.loads)
    for app, read in (
        readers | {"Codex": tomllib.loads, "Claude Code": str, "Gemini CLI": str}
    ).items():
        await panel.dialog.get_by_role("combobox").first.select_option(app)
        text = str(read(await panel.dialog.locator("#text").inner_text()))
        assert url in text
        assert f"Bearer {key}" in text


async def test_a_waiting_unlock_appears_and_is_approved(home, panel):
    client = await home.client("control", name="Butler")
    await panel.go("approvals")
    await expect(panel.main).to_contain_text("Nothing is waiting")
    reply = await client.call("ha_call_service", **UNLOCK, reason="The plumber is here")
    await expect(panel.main).to_contain_text("Butler asks")
    await expect(panel.row("Front Door: Unlock")).to_contain_text("a lock")
    assert home.hass.states.get("lock.front_door").state == "locked"

    await panel.page.goto(reply["link"])
    await expect(panel.main).to_contain_text("The plumber is here")
    await panel.press("Approve")
    await expect(panel.main.get_by_role("status")).to_have_text("Applied")
    assert home.hass.states.get("lock.front_door").state == "unlocked"


async def test_an_edit_is_undone(home, panel):
    file = home.config_dir / "automations.yaml"
    before = file.read_bytes()
    client = await home.client()
    await client.call("ha_set", kind="automation", id="leak_warning", config={"alias": "Drip"})
    await panel.go("timeline")
    await panel.row("leak_warning").click()
    await expect(panel.dialog.locator(".added")).to_have_text("+ alias: Drip")
    await panel.press("Undo")
    await expect(panel.dialog.locator(".removed")).to_have_text("- alias: Drip")
    assert file.read_bytes() != before
    await panel.press("Undo")
    await expect(panel.row("Undone")).to_be_visible()
    assert file.read_bytes() == before
    assert (await client.call("ha_get_changes"))["changes"][0]["by"] == home.admin.name


async def test_an_audit_fix_is_applied(home, panel):
    file = home.config_dir / "automations.yaml"
    await panel.go("health")
    await panel.press("Preview fix", panel.row("light.pantry_celing"))
    await expect(panel.dialog.locator(".added")).to_contain_text("light.pantry_ceiling")
    assert "pantry_celing" in file.read_text()
    await panel.press("Apply")
    await expect(panel.row("light.pantry_celing")).to_have_count(0)
    assert "pantry_celing" not in file.read_text()


async def test_a_rule_is_written_and_tried(home, panel):
    await panel.go("policy")
    await panel.press("Add rule")
    await panel.dialog.get_by_label("Decision").select_option("deny")
    await panel.dialog.get_by_label("Areas").fill("Kitchen")
    await panel.page.keyboard.press("Enter")
    await panel.press("Save")
    await expect(panel.row("Areas: Kitchen")).to_contain_text("Deny")
    arguments = panel.main.get_by_label("Arguments")
    await arguments.fill("service: light.turn_on\ntarget: light.kitchen_lamp")
    await panel.press("Try it")
    await expect(panel.row("Kitchen Lamp: Turn on")).to_contain_text("the owner's rule")
    await panel.press("Remove Rule 1")
    await settings_become(home, rules=[])
    await panel.press("Try it")
    await expect(panel.main).to_contain_text("It would go ahead.")
    assert ("light.kitchen_lamp", "turn_on") not in home.calls


async def test_an_outside_call_is_marked_and_allowed(home, panel):
    home.hass.services.async_register("rest_command", "buzz", lambda _: None)
    (home.config_dir / "packages/buzzer.yaml").write_text(
        "script: {let_in: {sequence: [{action: rest_command.buzz}]}}"
    )
    await home.hass.services.async_call("script", "reload", blocking=True)
    client = await home.client()

    async def waits(service):
        reply = await client.call("ha_call_service", service=service, dry_run=True)
        return "needs_approval" in reply

    assert (await waits("script.let_in"), await waits("rest_command.buzz")) == (False, True)
    await panel.go("policy")
    await panel.main.get_by_text("Mark what opens something").click()
    await panel.main.get_by_text("Let assistants call a service themselves").click()
    allow = panel.main.get_by_role("switch", name="rest_command.buzz", exact=True)
    await allow.click()
    await expect(panel.row("Actions: rest_command.buzz")).to_contain_text("Allow")
    assert not await waits("rest_command.buzz")

    mark = panel.main.get_by_role("switch", name="rest_command.buzz opens something")
    await mark.click()
    await settings_become(home, marked_openings=["rest_command.buzz"])
    assert (await waits("script.let_in"), await waits("rest_command.buzz")) == (True, True)
    assert await panel.violations() == []
    await mark.click()
    await settings_become(home, marked_openings=[])
    await allow.click()
    await settings_become(home, rules=[])


async def test_tools_and_settings_apply_at_once(home, panel):
    client = await home.client()
    await panel.go("tools")
    await panel.main.get_by_label("Enabled: ha_delete").click()
    await panel.main.get_by_label("Always ask: ha_call_service").click()
    await panel.go("settings")
    assert "ha_delete" not in [it.name for it in (await client.session.list_tools()).tools]
    lamp = {"service": "light.turn_on", "target": "light.porch_light", "dry_run": True}
    assert "needs_approval" in await client.call("ha_call_service", **lamp)

    await panel.main.get_by_label("New note").fill("The study is the den.")
    await panel.press("Add")
    await expect(panel.main.get_by_label("Note", exact=True)).to_have_value("The study is the den.")
    await panel.main.get_by_role("switch", name="Read-only").click()
    await expect(panel.main).to_contain_text("Read-only is on")
    assert (await client.fail("ha_call_service", **lamp))["code"] == "denied"

    await panel.main.get_by_role("switch", name="Read-only").click()
    await panel.go("tools")
    await panel.main.get_by_label("Enabled: ha_delete").click()
    await panel.main.get_by_label("Always ask: ha_call_service").click()
    await settings_become(home, read_only=False, disabled_tools=[], rules=[])


@pytest.fixture(scope="module")
async def marked_up(home):
    """Put markup wherever a client can, and return the paths of all pages."""
    client = await home.client(name=MARKUP)
    await home.add("lock", MARKUP)
    (lock,) = (it for it in home.hass.states.async_all("lock") if it.name == MARKUP)
    broken = {"triggers": [], "actions": [{"action": "light.turn_on", "entity_id": "light.nope"}]}
    await client.call("ha_set", kind="note", config={"text": MARKUP}, reason=MARKUP)
    await client.call(
        "ha_set", kind="automation", config=broken | {"alias": MARKUP}, allow_missing=True
    )
    await client.call(
        "ha_call_service", service="lock.unlock", target=lock.entity_id, reason=MARKUP
    )
    script = {"alias": MARKUP, "sequence": [{"action": "lock.unlock", "entity_id": lock.entity_id}]}
    await client.call("ha_set", kind="script", config=script)
    rules = [{"decision": "deny", "name": MARKUP, "clients": [client.id]}]
    await home.ws("mcp_steward/settings/update", settings={"rules": rules})
    app = {"client_name": MARKUP, "redirect_uris": ["http://127.0.0.1:7777/callback"]}
    request_id = await begin(home, (await post(home, "/register", json=app))[1]["client_id"])
    return (*PAGES, f"authorize/{request_id}")


async def test_markup_stays_text(panel, marked_up):
    for path in marked_up:
        await panel.go(path)
        if path not in ("tools", "settings"):
            await expect(panel.main).to_contain_text(MARKUP)
        await expect(panel.main.locator("img")).to_have_count(0)
    assert await panel.page.evaluate("window.hacked") is None


@pytest.mark.parametrize(("scheme", "width"), [("dark", 360), ("light", 1280)])
async def test_every_page_is_accessible_and_fits(panel, marked_up, scheme, width):
    await panel.page.emulate_media(color_scheme=scheme)
    await panel.page.set_viewport_size({"width": width, "height": 900})
    openers = {"connect": "Add client|Set up", "timeline": "Create note", "policy": "Add rule"}
    for path in marked_up:
        await panel.go(path)
        assert await panel.violations() == [], path
        assert await panel.main.evaluate("(it) => it.scrollWidth <= it.clientWidth"), path
        for name in filter(None, openers.get(path, "").split("|")):
            await panel.main.get_by_role(
                "button", name=re.compile(name, re.IGNORECASE)
            ).first.click()
            await panel.dialog.locator(".field, pre").first.wait_for()
            assert await panel.violations() == [], name
            await panel.page.keyboard.press("Escape")


async def test_the_official_client_signs_in_through_the_panel(home, panel):
    answer = asyncio.get_running_loop().create_future()

    async def callback(request):
        if request.path == "/callback":
            answer.set_result(AuthorizationCodeResult(**request.query))
        return web.Response(text="Signed in")

    async def open_browser(url):
        await panel.page.goto(url)
        await expect(panel.main).to_contain_text("Let “SDK” into your home?")
        await expect(panel.main).to_contain_text("Access goes to: 127.0.0.1")
        await panel.main.get_by_label("Name").fill("My notebook")
        await panel.main.get_by_label("Profile").select_option("read")
        await panel.press("Allow")

    url = f"{home.url}/api/mcp_steward/mcp"
    async with RawTestServer(callback) as app:
        metadata = OAuthClientMetadata(
            client_name="SDK", redirect_uris=[str(app.make_url("/callback"))]
        )
        auth = OAuthClientProvider(url, metadata, Memory(), open_browser, lambda: answer)
        async with (
            httpx2.AsyncClient(auth=auth, verify=False, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            tools = [tool.name for tool in (await client.list_tools()).tools]
    assert "ha_search" in tools
    assert "ha_call_service" not in tools
    assert "My notebook" in [it["name"] for it in await home.ws("mcp_steward/clients/list")]
