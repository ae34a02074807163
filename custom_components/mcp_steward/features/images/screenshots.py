"""Screenshots by the Puppet app, or by a service that answers as it does.

Puppet keeps one page open, signed in as one user. To change between light and dark, it chooses a
theme as that user, which Home Assistant stores and applies to all of the user's screens. So we put
the user's own choice back afterwards.
"""

import asyncio
from dataclasses import dataclass
from secrets import token_hex
from time import monotonic
from typing import Any

from yarl import URL

from homeassistant.auth.models import User
from homeassistant.core import Context, HomeAssistant

from ...compat.lovelace import default_themes
from ...compat.supervisor import ask, has_supervisor
from ...compat.websocket_commands import Command
from ...helpers.thread_bridge import run_on
from ...helpers.web import fetch
from ...model.errors import Code, StewardError

PUPPET_PORT = 10000
_MOST_BYTES = 16 * 1024 * 1024
_LEAST_WAIT, _MOST_WAIT = 0.5, 8
"""The seconds that a page is given to finish drawing."""
_GET_USER_DATA = Command("frontend/get_user_data")
_SET_USER_DATA = Command("frontend/set_user_data")


@dataclass(frozen=True, kw_only=True, slots=True)
class Shot:
    """What to take a picture of."""

    page: list[str]
    width: int
    height: int | None
    """None for the whole page."""
    dark: bool | None
    """None for the mode that the service's user has chosen."""
    needs_admin: bool


async def screenshot(hass: HomeAssistant, service: str, shot: Shot, turn: asyncio.Lock) -> bytes:
    """Have the service at the owner's URL, or else the Puppet app, take a picture.

    One picture takes several requests, and `turn` keeps those of two pictures apart.
    """
    base = URL(service) if service else await _puppet(hass)
    viewport = f"{shot.width}x{shot.height or 'auto'}"
    url = base.joinpath(*shot.page).with_query({**base.query, "viewport": viewport})

    async def take() -> bytes:
        try:
            if shot.dark is None and not shot.needs_admin:
                return await _settled(url)
            return await _with_theme_kept(hass, url, shot)
        finally:
            turn.release()

    await turn.acquire()
    # The user's theme is put back even if the client has gone.
    return await asyncio.shield(take())


async def _puppet(hass: HomeAssistant) -> URL:
    apps = await ask(hass, lambda it: it.addons.list()) if has_supervisor(hass) else []
    slug = next(
        (it.slug for it in apps if it.slug.endswith("_puppet") and it.state == "started"), ""
    )
    if not slug:
        raise StewardError(
            Code.UNAVAILABLE,
            "Screenshots need the Puppet app running, or a screenshot URL in the owner's settings.",
        )
    app = await ask(hass, lambda it: it.addons.addon_info(slug))
    return URL.build(scheme="http", host=str(app.ip_address), port=PUPPET_PORT)


async def _request(url: URL) -> bytes:
    try:
        answer = await fetch("GET", url, most=_MOST_BYTES)
    except StewardError as err:
        raise StewardError(
            err.code, f"The screenshot service gave no picture. {err.message}"
        ) from err
    if answer.status == 200:
        return answer.body
    cause = "Its log says why."
    if answer.status == 500 and answer.body.startswith(b"Cannot open page"):
        cause = "It could not sign in to Home Assistant. The owner should check its access token."
    elif answer.status == 400 and url.query["viewport"].endswith("auto"):
        cause = "Older versions cannot take a full page."
    raise StewardError(Code.FAILED, f"The screenshot service answered {answer.status}. {cause}")


async def _settled(url: URL) -> bytes:
    """Open the page, and then take its picture.

    On its own, Puppet catches cards in mid-change on a page that is already open, and the loading
    screen on a slow machine. A page that was slow to open is slow to draw, so it gets as long again.
    """
    began = monotonic()
    await _request(url)
    wait = min(max(monotonic() - began, _LEAST_WAIT), _MOST_WAIT)
    return await _request(url.with_query({"wait": round(wait * 1000), **url.query}))


async def _with_theme_kept(hass: HomeAssistant, url: URL, shot: Shot) -> bytes:
    light = default_themes(hass)["light"]
    # Puppet has no word for light mode, but uses it for any theme that is named.
    modes: dict[bool | None, dict[str, str]] = {True: {"dark": ""}, False: {"theme": light}}
    users = await run_on(hass.loop, hass.auth.async_get_users())
    before = [(user, await _theme(hass, user)) for user in users if not user.system_generated]
    # Puppet chooses a theme only if it differs from the last that it was asked for. So a name that no
    # theme has makes it heed the next request, and finding that name stored shows which user it is.
    marker = f"screenshot-{token_hex(4)}"
    asked = ("", light, url.query.get("theme"), marker)
    is_admin = False
    try:
        picture = await _settled(url.update_query(modes.get(shot.dark, {})))
        await _request(url.update_query(theme=marker))
    finally:
        for user, own in before:
            now = await _theme(hass, user)
            if now and now != own and now.get("theme", "") in asked:
                is_admin |= user.is_admin and now.get("theme") == marker
                await _put_back(hass, user, own)
    if shot.needs_admin and not is_admin:
        # The frontend shows other users the default dashboard instead, which we have not judged.
        raise StewardError(
            Code.DENIED,
            "Only administrators see this dashboard, and the screenshot service is not known to be one.",
        )
    return picture


async def _theme(hass: HomeAssistant, user: User) -> dict[str, Any] | None:
    stored = (await _GET_USER_DATA(hass, {"key": "theme"}, Context(user.id)))["value"]
    return stored if isinstance(stored, dict) else None


async def _put_back(hass: HomeAssistant, user: User, theme: dict[str, Any] | None) -> None:
    # An open page ignores None, and returns to the default theme for an empty choice.
    values: list[dict[str, Any] | None] = [{}, None] if theme is None else [theme]
    for value in values:
        await _SET_USER_DATA(hass, {"key": "theme", "value": value}, Context(user.id))
