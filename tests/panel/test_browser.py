"""The panel in Chromium, inside Home Assistant's real frontend."""

import json
import re
import tomllib
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.test_utils import RawTestServer
import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata
from playwright.async_api import expect
import pytest
from yarl import URL

from tests.api.test_oauth import CALLBACK, VERIFIER, Memory, begin, code_form, post

from .browser import PAGES, UNLOCK, configure, ping, settings_become

MARKUP = "<img src=x onerror=window.hacked=1><b>bold</b>"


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
    await expect(panel.row("Refused").first).to_contain_text("401")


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


@pytest.mark.parametrize("auth", ["webhook", "key", "oauth"])
async def test_only_an_oauth_clients_text_lets_its_app_start_a_sign_in(home, panel, auth):
    name = f"By {auth}"
    redirects = {"redirect_uris": [CALLBACK]} if auth == "oauth" else {}
    await home.ws("mcp_steward/clients/create", name=name, auth=auth, **redirects)
    await panel.go("connect")
    await panel.press("Set up", panel.row(name).first)
    for app, switch in (("Claude Desktop", '"--no-oauth"'), ("OpenCode", '"oauth": false')):
        await panel.dialog.get_by_role("combobox").first.select_option(app)
        assert (switch in await panel.dialog.locator("#text").inner_text()) == (auth != "oauth")


async def test_a_sign_in_is_not_offered_over_plain_http_without_a_warning(home, panel, monkeypatch):
    monkeypatch.setattr(home.hass.config, "internal_url", "http://192.168.1.9:8123")
    monkeypatch.setattr(home.hass.config, "external_url", "https://home.example.org")
    await panel.go("connect")
    await panel.press("Use OAuth")
    await expect(panel.dialog.locator("#url")).to_contain_text("https://home.example.org/")
    await expect(panel.dialog).not_to_contain_text("plain HTTP")
    await panel.dialog.get_by_label("Address").select_option("local")
    await expect(panel.dialog).to_contain_text("refuse to sign in over plain HTTP")


async def test_set_up_opens_on_the_clients_own_app(home, panel):
    await home.client(name="Work Cursor")
    nameless = await home.client(name="Upstairs")
    await panel.go("connect")
    app = panel.dialog.get_by_role("combobox").first
    await panel.press("Set up", panel.row("Work Cursor").first)
    await expect(app).to_have_value("Cursor")
    await panel.press("Close")
    await panel.press("Set up", panel.row("Upstairs").first)
    await expect(app).to_have_value("")
    await expect(panel.dialog.locator("#url")).to_have_text(nameless.url)
    await app.select_option("Codex")

    await panel.go("connect/again")
    await panel.press("Set up", panel.row("Upstairs").first)
    await expect(panel.dialog).to_contain_text("~/.codex/config.toml")


async def test_an_oauth_client_can_be_looked_up_and_is_named_when_it_fails(home, panel):
    fields = {"name": "Hosted", "auth": "oauth", "redirect_uris": [CALLBACK]}
    made = await home.ws("mcp_steward/clients/create", **fields)
    query = {"client_id": made["client_id"], "redirect_uri": f"{home.url}/elsewhere"}
    other = await panel.page.context.new_page()
    await other.goto(f"{home.url}/api/mcp_steward/authorize?{urlencode(query)}")
    await expect(other.get_by_role("heading")).to_be_visible()
    assert "{" not in await other.locator("body").inner_text()
    await other.close()

    await panel.go("connect")
    await expect(panel.row("OAuth sign-in").first).to_contain_text("Hosted")
    await panel.press("Set up", panel.row("Hosted").first)
    await expect(panel.dialog.locator("#oauth-id")).to_have_text(made["oauth_client_id"])
    await expect(panel.dialog).not_to_contain_text(made["oauth_client_secret"])


@pytest.fixture
async def redirect():
    """Serve an app's redirect address."""

    async def signed_in(_):
        return web.Response(text="Signed in")

    async with RawTestServer(signed_in) as app:
        yield str(app.make_url("/callback"))


async def redirected(panel):
    await panel.page.get_by_text("Signed in").wait_for()
    return URL(panel.page.url).query


async def test_an_app_that_signs_in_again_is_the_same_client(home, panel, redirect):
    app = {"client_name": "Returning", "redirect_uris": [CALLBACK, redirect]}
    app_id = (await post(home, "/register", json=app))[1]["client_id"]
    await post(home, "/token", data=await code_form(home, app_id))

    async def returning():
        return [it for it in await home.ws("mcp_steward/clients/list") if it["name"] == "Returning"]

    (client,) = await returning()
    hidden = {"hide": {"areas": ["kitchen"]}}
    await home.ws(
        "mcp_steward/clients/update", client_id=client["client_id"], visibility=hidden, expires=1
    )
    await panel.go(f"authorize/{await begin(home, app_id, redirect_uri=redirect)}")
    await expect(panel.main.get_by_label("Sign in as")).to_have_value(client["client_id"])
    await expect(panel.main).to_contain_text("The access of Returning ended")
    await panel.main.get_by_label("Profile").select_option("build")
    await expect(panel.main).to_contain_text("Its earlier sign-ins will end")

    await panel.press("Renew and allow")
    form = {"code": (await redirected(panel))["code"], "code_verifier": VERIFIER}
    form |= {"grant_type": "authorization_code", "client_id": app_id, "redirect_uri": redirect}
    assert (await post(home, "/token", data=form))[0] == 200
    (again,) = await returning()
    assert (again["client_id"], again["profile"]) == (client["client_id"], "build")
    assert (again["expires"], again["visibility"]["hide"]["areas"]) == (None, ["kitchen"])


async def test_a_rule_is_written_and_tried(home, panel):
    await panel.go("policy")
    await panel.press("Add rule")
    await panel.dialog.get_by_label("Decision").select_option("deny")
    await panel.enter(panel.dialog.get_by_role("combobox", name="Areas"), "Kitchen")
    await panel.press("Save")
    await expect(panel.row("Areas: Kitchen")).to_contain_text("Deny")
    arguments = panel.main.get_by_label("Arguments")
    await arguments.fill("service: light.turn_on\ntarget: light.kitchen_lamp")
    await panel.press("Try it")
    await expect(panel.row("Turn on Kitchen Lamp")).to_contain_text("rule", ignore_case=True)
    await panel.press("Remove Rule 1")
    await panel.press("Remove")
    await settings_become(home, rules=[])
    await expect(panel.main).not_to_contain_text("What is refused")
    await panel.press("Try it")
    await expect(panel.main).to_contain_text("It would go ahead.")
    assert ("light.kitchen_lamp", "turn_on") not in home.calls
    await arguments.fill("service: lock.unlock")
    await expect(panel.main).not_to_contain_text("It would go ahead.")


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
    await panel.main.get_by_text("Let assistants call a service themselves").click()
    allow = panel.main.get_by_role("switch", name="rest_command.buzz", exact=True)
    await panel.tap(allow)
    await expect(panel.row("Actions: rest_command.buzz")).to_contain_text("Allow")
    assert not await waits("rest_command.buzz")

    mark = panel.main.get_by_role("switch", name="rest_command.buzz opens something")
    await panel.tap(mark)
    await settings_become(home, marked_openings=["rest_command.buzz"])
    assert (await waits("script.let_in"), await waits("rest_command.buzz")) == (True, True)
    assert await panel.violations() == []
    await panel.tap(mark)
    await settings_become(home, marked_openings=[])
    await panel.tap(allow)
    await settings_become(home, rules=[])


async def test_tools_and_settings_apply_at_once(home, panel):
    client = await home.client()
    await panel.go("tools")
    await panel.tap(panel.main.get_by_label("Enabled: ha_delete"))
    await panel.tap(panel.main.get_by_label("Always ask: ha_call_service"))
    await expect(panel.row("ha_delete")).to_contain_text("This also holds when")
    await panel.go("settings")
    assert "ha_delete" not in [it.name for it in (await client.session.list_tools()).tools]
    lamp = {"service": "light.turn_on", "target": "light.porch_light", "dry_run": True}
    assert "needs_approval" in await client.call("ha_call_service", **lamp)

    await panel.tap(panel.main.get_by_role("switch", name="Read-only"))
    await expect(panel.main).to_contain_text("Read-only is on")
    assert (await client.fail("ha_call_service", **lamp))["code"] == "denied"

    await panel.tap(panel.main.get_by_role("switch", name="Read-only"))
    await panel.go("tools")
    await panel.tap(panel.main.get_by_label("Enabled: ha_delete"))
    await panel.tap(panel.main.get_by_label("Always ask: ha_call_service"))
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
    await client.call("ha_call_service", **UNLOCK | {"target": lock.entity_id}, reason=MARKUP)
    script = {"alias": MARKUP, "sequence": [{"action": "lock.unlock", "entity_id": lock.entity_id}]}
    await client.call("ha_set", kind="script", config=script)
    rules = [{"decision": "deny", "name": MARKUP, "clients": [client.id]}]
    await configure(home, rules=rules)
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
    openers = {"connect": "Add client|Set up", "timeline": "Note", "policy": "Add rule"}
    for path in marked_up:
        await panel.go(path)
        assert await panel.violations() == [], path
        assert await panel.main.evaluate("(it) => it.scrollWidth <= it.clientWidth"), path
        for name in filter(None, openers.get(path, "").split("|")):
            await panel.main.get_by_role(
                "button", name=re.compile(name, re.IGNORECASE)
            ).first.click()
            await panel.dialog.locator(".field, .footer").first.wait_for()
            assert await panel.violations() == [], name
            await panel.page.keyboard.press("Escape")


async def test_the_official_client_signs_in_through_the_panel(home, panel, redirect):
    async def open_browser(url):
        await panel.page.goto(url)
        await expect(panel.main).to_contain_text("Let “SDK” into your home?")
        await expect(panel.main).to_contain_text("Access goes to: 127.0.0.1")
        await panel.main.get_by_label("Name").fill("My notebook")
        await panel.main.get_by_label("Profile").select_option("read")
        await panel.press("Allow")

    async def answer():
        return AuthorizationCodeResult(**await redirected(panel))

    url = f"{home.url}/api/mcp_steward/mcp"
    metadata = OAuthClientMetadata(client_name="SDK", redirect_uris=[redirect])
    auth = OAuthClientProvider(url, metadata, Memory(), open_browser, answer)
    async with (
        httpx2.AsyncClient(auth=auth, verify=False, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        tools = [tool.name for tool in (await client.list_tools()).tools]
    assert "ha_search" in tools
    assert "ha_call_service" not in tools
    assert "My notebook" in [it["name"] for it in await home.ws("mcp_steward/clients/list")]


async def test_set_up_ends_on_the_url_and_leads_to_the_review(home, panel):
    """It comes last, since it removes the integration with all that the other tests stored."""
    await home.hass.config_entries.async_remove(home.entry.entry_id)
    page = panel.page
    await page.goto(f"{home.url}/config/integrations/dashboard/add?domain=mcp_steward")
    await page.get_by_role("button", name="OK", exact=True).click()
    await page.get_by_role("button", name="Submit").click()
    url = await page.locator("step-flow-create-entry code").first.inner_text()
    assert await ping(home, url) == 200
    links = page.locator("step-flow-create-entry").get_by_role("link")
    offered = await links.all_inner_texts()
    await links.filter(has_text="Claude Code").click()

    await panel.loaded("welcome")
    await expect(panel.main.locator("#text")).to_contain_text(f"home-assistant '{url}'")
    assert {*offered} <= {
        *await panel.main.get_by_label("App").get_by_role("option").all_inner_texts()
    }
    await expect(panel.card("Protected entities")).to_contain_text("Front Door")
    await panel.tap(panel.main.get_by_role("switch", name="rest_command.buzz opens something"))
    await panel.press("Finish the review")
    await panel.loaded("connect")
    await settings_become(home, reviewed=True, marked_openings=["rest_command.buzz"])
    await expect(panel.main.get_by_role("link", name="Review what is protected")).to_have_count(0)
    assert (await home.ws("mcp_steward/clients/list"))[0]["app"] == "Claude Code"
