"""The Supervisor, through the client that Home Assistant keeps. Imported only where there is one."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from yarl import URL

from homeassistant.core import HomeAssistant

from ..model.errors import Code, StewardError, UnansweredError
from .hop import run_on
from .logs import has_supervisor
from .web import Answer, exchange

if TYPE_CHECKING:
    from aiohasupervisor import SupervisorClient

_HANDLER = "homeassistant.components.hassio.handler"


def require_supervisor(hass: HomeAssistant) -> None:
    """Say so if this installation cannot have apps."""
    if not has_supervisor(hass):
        raise StewardError(Code.UNAVAILABLE, "Apps need a Supervisor; this installation has none.")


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
        return await question(import_module(_HANDLER).get_supervisor_client(hass))

    try:
        return await run_on(hass.loop, work())
    except import_module("aiohasupervisor").SupervisorError as err:
        if isinstance(err, (TimeoutError, ConnectionError)):
            raise UnansweredError(Code.UNAVAILABLE, "The Supervisor did not answer.") from err
        raise StewardError(Code.FAILED, f"The Supervisor: {without_options(str(err))}") from err


async def through_ingress(
    hass: HomeAssistant, entry: str, method: str, target: URL, **options: Any
) -> Answer:
    """Send a request to an app as its panel would. `entry` is the app's `ingress_entry`."""
    cookie = await ask(hass, lambda it: it.ingress.create_session())

    async def work() -> Answer:
        connection = import_module(_HANDLER).get_supervisor_connection(hass)
        path = f"/ingress/{entry.rpartition('/')[2]}{target.raw_path_qs}"
        headers = {
            "Cookie": f"ingress_session={cookie}",
            "X-Hass-Source": "core.ingress",
            "X-Ingress-Path": entry,
        }
        url = connection.base_url.join(URL(path, encoded=True))
        return await exchange(connection.session, method, url, headers=headers, **options)

    return await run_on(hass.loop, work())
