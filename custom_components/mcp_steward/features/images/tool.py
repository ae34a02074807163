"""ha_get_image: a camera's frame, an image entity, or a screenshot of a dashboard."""

import asyncio
from importlib import import_module
import re
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ...changes.edits.requests import find
from ...helpers.thread_bridge import run_on
from ...kinds import KINDS
from ...kinds.base import Item
from ...model.arguments import Arg
from ...model.errors import Code, StewardError
from ...model.near import unknown
from ...model.replies import Picture
from ...model.trees import leaves
from ...policy.disclosure import derivations, reads_hidden
from ..base import Call, Tool
from .screenshots import Shot, screenshot


async def frame(hass: HomeAssistant, entity_id: str) -> bytes:
    """Return what a camera or image entity shows, whole: given a size, it is scaled on HA's loop."""
    component = import_module(f"homeassistant.components.{entity_id.partition('.')[0]}")

    async def read() -> bytes:
        try:
            return bytes((await component.async_get_image(hass, entity_id)).content)
        except HomeAssistantError as err:
            raise StewardError(Code.UNAVAILABLE, f"{entity_id} gave no picture. {err}") from err

    return await run_on(hass.loop, read())


_DOMAINS = ("camera", "image")
_SCREENS = {"phone": (390, 844), "tablet": (820, 1180), "desktop": (1440, 900)}
_FRAME_PIXELS = 1024
_PAGE_PIXELS = 4000
"""The height at which the Puppet app cuts a full page. Scaled down, its text could not be read."""
_FRAME = re.compile(r"iframe|webpage|ingress")
_STEP = re.compile(r"[\w-]+")


async def _picture(data: bytes, longest: int, **about: Any) -> Picture:
    def work() -> Picture:
        # Pillow is loaded by the first picture, not with the server.
        jpeg, (width, height) = import_module(f"{__package__}.scaling").scaled(data, longest)
        return Picture(jpeg, {**about, "width": width, "height": height})

    return await asyncio.to_thread(work)


def _view(board: Item, wanted: str) -> str:
    views = board.config.get("views")
    if not isinstance(views, list):
        # A strategy makes its views in the browser.
        return wanted
    paths = [str(it["path"]) for it in views if isinstance(it, dict) and "path" in it]
    if wanted not in (*paths, *map(str, range(len(views) or 1))):
        raise unknown("view", wanted, paths)
    return wanted


async def _require_showable(call: Call, board: Item, wanted: str) -> None:
    """Refuse a screenshot of a view that could show something hidden or secret, or that embeds a web page.

    Pixels cannot be redacted, and the browser that draws them is signed in.
    """
    shown = dict(board.config)
    if isinstance(views := shown.get("views"), list):
        # The frontend takes the first view that has this path or this number.
        shown["views"] = [
            it
            for at, it in enumerate(views)
            if isinstance(it, dict)
            and (str(it.get("path")) == wanted or (wanted.isdecimal() and at == int(wanted)))
        ]
    if any(path[-1:] == ("type",) and _FRAME.search(str(it)) for path, it in leaves(shown)):
        raise StewardError(Code.DENIED, "No screenshot is taken of a view that embeds a web page.")
    if derivations(call.scope, None, shown) or await reads_hidden(
        call.context.behaviors, call.scope, shown
    ):
        raise StewardError(Code.DENIED, "No screenshot is taken of a view that can show a secret.")


async def _dashboard(call: Call, board: Item, view: str) -> Picture:
    if call.scope.hidden:
        raise StewardError(Code.DENIED, "The owner has not opened screenshots to this client.")
    page = [board.id, _view(board, view or "0")]
    # The service is signed in, and would show any page of Home Assistant's.
    if not all(map(_STEP.fullmatch, page)):
        raise StewardError(Code.INVALID, "Name that view by its number.")
    await _require_showable(call, board, page[1])
    width, height = _SCREENS[call.arguments.get("screen", "desktop")]
    is_full = call.arguments.get("full_page")
    # A dashboard in YAML has its settings apart from its file.
    settings = board.facts.get("settings", board.config)
    shot = Shot(
        page=page,
        width=width,
        height=None if is_full else height,
        dark=call.arguments.get("dark"),
        needs_admin=bool(settings.get("require_admin")),
    )
    service = call.context.policy.store.settings.screenshot_url
    data = await screenshot(call.scope.registries.hass, service, shot, call.context.screenshot_turn)
    longest = call.arguments.get("pixels", _PAGE_PIXELS if is_full else max(width, height))
    return await _picture(data, longest, dashboard="/".join(page))


async def _entity(call: Call, entity_id: str) -> Picture:
    if entity_id.partition(".")[0] not in _DOMAINS:
        raise StewardError(Code.INVALID, f"{entity_id} is neither a camera nor an image.")
    data = await frame(call.scope.registries.hass, entity_id)
    return await _picture(data, call.arguments.get("pixels", _FRAME_PIXELS), entity_id=entity_id)


async def _run(call: Call) -> Picture:
    text = call.arguments["id"]
    name, slash, view = text.strip("/").partition("/")
    miss = None
    if not slash and not any(map(call.arguments.get, ("screen", "full_page", "dark"))):
        try:
            entity_id = await call.names.entity(text, _DOMAINS)
        except StewardError as err:
            miss = err
        else:
            if entity_id == text or entity_id.partition(".")[0] in _DOMAINS:
                return await _entity(call, entity_id)
    engine = call.context.engine
    edits = None if engine.is_editing else engine.edits_begun
    try:
        board = await find(KINDS["dashboard"], call.workspace(), call.scope, name)
    except StewardError as err:
        raise (miss or err) from None
    picture = await _dashboard(call, board, view)
    # The browser loads the view later than we judged it.
    if edits != engine.edits_begun:
        raise StewardError(Code.CONFLICT, "An edit was made during the screenshot. Ask again.")
    return picture


TOOL = Tool(
    name="ha_get_image",
    title="See a camera or a dashboard",
    description="A camera's or image entity's current picture, or a screenshot of a dashboard.",
    arguments={
        "id": Arg(
            "string",
            "An entity, or dashboard[/view]",
            required=True,
            example="camera.driveway",
            aliases=("entity_id", "dashboard"),
        ),
        "screen": Arg("string", "For a dashboard", choices=tuple(_SCREENS), aliases=("size",)),
        "full_page": Arg("boolean", aliases=("full",)),
        "dark": Arg("boolean", aliases=("dark_mode",)),
        "pixels": Arg("integer", "Longest side", bounds=(64, 2048), aliases=("width",)),
    },
    run=_run,
    for_guests=False,
    needs_cameras=True,
)
