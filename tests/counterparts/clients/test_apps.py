"""Gemini CLI, Codex, OpenCode and mcp-remote, each over plain HTTP on the home network."""

import asyncio
from contextlib import AsyncExitStack
from io import BytesIO
from itertools import product
import re

from PIL import Image
import pytest

from custom_components.mcp_steward.model import deadline, limits
from custom_components.mcp_steward.server.instructions import INSTRUCTIONS
from tests.harness import until

from .apps import APPS, Codex, GeminiCli, McpRemote, OpenCode

LAMP, LOCK = "light.kitchen_lamp", "lock.front_door"
WAYS = ("webhook", "key")


@pytest.fixture(scope="module")
async def apps(set_up):
    return {(kind, way): await set_up(kind, way) for kind in APPS for way in WAYS}


@pytest.fixture(scope="module")
async def catalog(home):
    client = await home.client(cameras=True, code=True)
    return {it.name: it for it in (await client.session.list_tools()).tools}


@pytest.fixture(params=list(product(APPS, WAYS)), ids=lambda it: f"{it[0].__name__}-{it[1]}")
def app(request, apps):
    return apps[request.param]


def words(schema):
    """Yield the name of each argument, at any depth, and each value that one may take."""
    yield from schema.get("enum", ())
    for name, part in schema.get("properties", {}).items():
        yield name
        yield from words(part)
    if "items" in schema:
        yield from words(schema["items"])


async def check_tools(model, catalog, kind):
    offered = await model.tools()
    assert offered.keys() == catalog.keys()
    for name, (description, schema) in offered.items():
        ours = catalog[name]
        if kind is Codex:
            about, declaration = description.split("declare const tools")
            assert about.startswith(ours.description)
            assert set(words(ours.input_schema)) <= set(re.findall(r"[\w.]+", declaration)), name
        else:
            assert (description, schema) == (ours.description, ours.input_schema)
    assert " ".join(INSTRUCTIONS.split()) in " ".join((await model.instructions()).split())


async def check_reading(model):
    (state,) = (await model.call("ha_get_state", entity_ids=[LAMP])).reply["states"]
    assert state["name"] == "Kitchen Lamp"
    error = (await model.call("ha_get_state", entity_ids=["light.kitchen_lump"])).reply
    assert (error["code"], error["did_you_mean"]) == ("not_found", [LAMP])

    seen = await model.call("ha_get_image", id="camera.driveway")
    (picture,) = seen.pictures
    assert Image.open(BytesIO(picture)).size == (seen.reply["width"], seen.reply["height"])

    # Apps cut the middle out of a long answer, so our longest has to be within their limits.
    for letter in ("a", "ü"):
        times = limits.REPLY_BYTES - 20
        first = await model.call("ha_eval_template", template=f"{{{{ '{letter}' * {times} }}}}")
        assert "truncated" not in first.text
        assert letter * 1000 in str(first.reply)


async def check_control(model, home, app):
    await home.hass.services.async_call("light", "turn_off", {"entity_id": LAMP}, blocking=True)
    call = {"service": "light.turn_on", "target": {"entity_id": [LAMP]}, "data": {"brightness": 77}}
    done = (await model.call("ha_call_service", **call)).reply
    lamp = home.hass.states.get(LAMP)
    assert (done["status"], lamp.state, lamp.attributes["brightness"]) == ("applied", "on", 77)
    assert (await home.hass.auth.async_get_user(lamp.context.user_id)).name.count(
        app.client_name
    ) == 1


async def ask_to_unlock(model, home):
    await home.hass.services.async_call("lock", "lock", {"entity_id": LOCK}, blocking=True)
    await until(lambda: home.hass.states.is_state(LOCK, "locked"))
    home.calls.clear()
    call = {"service": "lock.unlock", "target": {"entity_id": [LOCK]}}
    asked = (await model.call("ha_call_service", **call)).reply
    assert asked["status"] == "pending_approval"
    assert (LOCK, "unlock") not in home.calls
    assert home.hass.states.is_state(LOCK, "locked")
    return asked["change_id"]


async def test_a_conversation(home, panel, catalog, app):
    """One test for all of it, since starting an app takes longer than the rest."""
    async with app.chat() as model:
        await check_tools(model, catalog, type(app))
        await check_reading(model)
        await check_control(model, home, app)

        change_id = await ask_to_unlock(model, home)
        waiting = asyncio.create_task(model.call("ha_get_changes", change_id=change_id, wait=30))
        await panel.go(f"approvals/{change_id}")
        await panel.press("Approve", panel.card(app.client_name))
        assert (await waiting).reply["status"] == "applied"
        assert home.hass.states.is_state(LOCK, "unlocked")
    requests = await home.ws("mcp_steward/requests/list")
    assert [it for it in requests if it["client"] == app.client_name and it["reason"]] == []


@pytest.mark.timeout(240)
async def test_no_app_gives_up_before_our_latest_answer(home, apps, monkeypatch):
    async def never(*_, **__):
        await asyncio.Future()

    async with AsyncExitStack() as stack:
        models = [await stack.enter_async_context(apps[it, "webhook"].chat()) for it in APPS]
        # A call that never ends is answered at the deadline, with no progress report before it.
        monkeypatch.setattr("custom_components.mcp_steward.server.pipeline.Pipeline._run", never)
        for answer in await asyncio.gather(*(it.call("ha_get_overview") for it in models)):
            assert f"Stopped after {deadline.ANSWER_SECONDS} s" in answer.reply["error"]


REFUSED = {
    GeminiCli: "Disconnected",
    Codex: "authentication required",
    OpenCode: "(401)",
    McpRemote: "The URL, key or token is missing, has expired or was revoked.",
}


@pytest.mark.parametrize("kind", APPS)
async def test_a_revoked_url_is_refused(home, apps, kind):
    app = apps[kind, "webhook"]
    await home.ws("mcp_steward/clients/revoke", client_id=app.client_id)
    assert REFUSED[kind] in await app.complaint()
    latest = (await home.ws("mcp_steward/requests/list"))[0]
    assert "has expired or was revoked" in latest["reason"]


@pytest.mark.parametrize("kind", APPS)
async def test_a_wrong_key_is_refused(set_up, kind):
    app = await set_up(kind, "key", lambda text: text.replace("Bearer ", "Bearer x"))
    assert REFUSED[kind] in await app.complaint()


async def test_mcp_remote_signs_in_through_the_panel(home, panel, tmp_path):
    app = McpRemote(tmp_path)
    await panel.go("connect/oauth")
    await panel.press("Use OAuth")
    await panel.dialog.get_by_role("combobox").first.select_option(app.name)
    await app.paste("", await panel.dialog.locator("#text").inner_text())

    async def allow():
        link = re.compile(r"http\S+/authorize\?\S+(?=\s)")
        await until(lambda: link.search(app.log.read_text()), 60)
        await panel.page.goto(link.search(app.log.read_text())[0])
        await panel.main.get_by_label("Profile").select_option("control")
        await panel.press("Allow")

    app.log.touch()
    allowing = asyncio.create_task(allow())
    async with app.chat() as model:
        await allowing
        assert "ha_set" not in await model.tools()
        await ask_to_unlock(model, home)
    app.log.write_text("")
    async with app.chat() as model:
        assert "ha_search" in await model.tools()
    assert "/authorize" not in app.log.read_text()
