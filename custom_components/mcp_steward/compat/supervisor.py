"""The Supervisor, through the client that Home Assistant keeps. Imported only where there is one."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from importlib import import_module
from typing import TYPE_CHECKING, Any

from aiohttp import hdrs
from yarl import URL

from homeassistant.core import HomeAssistant

from ..helpers.thread_bridge import run_on
from ..helpers.urls import base_urls
from ..helpers.web import Answer, exchange
from ..model.errors import Code, StewardError, UnansweredError
from .probes import Feature, Private

if TYPE_CHECKING:
    from aiohasupervisor import SupervisorClient

HANDLER = Private(
    Feature.APPS,
    "components.hassio.handler",
    *("get_supervisor_client", "get_supervisor_passthrough_client", "get_supervisor_connection"),
    "HassioAPIError",
)
_WORK_SECONDS = 30 * 60


def has_supervisor(hass: HomeAssistant) -> bool:
    """Tell whether there is a Supervisor to ask."""
    return "hassio" in hass.config.components


def require_supervisor(hass: HomeAssistant) -> None:
    """Raise unless this installation has a Supervisor, without which it cannot have apps."""
    if not has_supervisor(hass):
        raise StewardError(Code.UNAVAILABLE, "Apps need a Supervisor; this installation has none.")
    HANDLER.require()


def model(name: str) -> Any:
    """Return a request class of the client library, for use inside `ask`."""
    return getattr(import_module("aiohasupervisor.models"), name)


def without_options(message: str) -> str:
    """Cut a complaint about options before it quotes them all, passwords included."""
    return message.partition(" Got ")[0]


async def ask[T](hass: HomeAssistant, question: Callable[[SupervisorClient], Awaitable[T]]) -> T:
    """Use the client on Home Assistant's loop."""
    require_supervisor(hass)

    async def work() -> T:
        return await question(HANDLER.get_supervisor_client(hass))

    try:
        return await run_on(hass.loop, work())
    except import_module("aiohasupervisor").SupervisorError as err:
        raise _failure(err, is_answer=not isinstance(err, (TimeoutError, ConnectionError))) from err


async def carry_out(
    hass: HomeAssistant, path: str, payload: Any = None, *, method: str = "post"
) -> None:
    """Have the Supervisor do something slow, and wait for its end.

    The client library gives up first: after 10 s on cloning a repository, and after 60 s on a
    start that the Supervisor watches for 120 s. So this takes the way of Home Assistant's frontend.
    """
    require_supervisor(hass)

    async def work() -> None:
        client = HANDLER.get_supervisor_passthrough_client(hass)
        await client.send_command(path, method, payload, timeout=_WORK_SECONDS)

    try:
        await run_on(hass.loop, work())
    except HANDLER.HassioAPIError as err:
        raise _failure(err, is_answer=bool(err.args)) from err


def _failure(err: Exception, *, is_answer: bool) -> StewardError:
    if is_answer:
        return StewardError(Code.FAILED, f"The Supervisor: {without_options(str(err))}")
    return UnansweredError(Code.UNAVAILABLE, "The Supervisor did not answer.")


async def through_ingress(
    hass: HomeAssistant,
    entry: str,
    method: str,
    target: URL,
    *,
    user_id: str | None,
    **options: Any,
) -> Answer:
    """Send a request to an app as its panel would. `entry` is the app's `ingress_entry`."""
    # The Supervisor tells the app who the session's user is, and some apps serve nobody without.
    session = model("CreateSessionOptions")(user_id=user_id) if user_id else None
    cookie = await ask(hass, lambda it: it.ingress.create_session(session))

    async def work() -> Answer:
        connection = HANDLER.get_supervisor_connection(hass)
        path = f"/ingress/{entry.rpartition('/')[2]}{target.raw_path_qs}"
        origin = URL(base_urls(hass).get("local", "http://localhost"))
        headers = {
            "Cookie": f"ingress_session={cookie}",
            "X-Hass-Source": "core.ingress",
            "X-Ingress-Path": entry,
            "X-Forwarded-Prefix": entry,
            hdrs.X_FORWARDED_FOR: "127.0.0.1",
            hdrs.X_FORWARDED_HOST: origin.raw_authority,
            hdrs.X_FORWARDED_PROTO: origin.scheme,
        }
        url = connection.base_url.join(URL(path, encoded=True))
        return await exchange(connection.session, method, url, headers=headers, **options)

    answer = await run_on(hass.loop, work())
    if answer.status == HTTPStatus.BAD_GATEWAY:
        # The Supervisor's word for a connection to the app that broke, before the request or after.
        raise UnansweredError(Code.UNAVAILABLE, "The app did not answer.")
    return answer
