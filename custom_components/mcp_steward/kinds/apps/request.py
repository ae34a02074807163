"""A request to an app's own API."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from yarl import URL

from homeassistant.core import Context
from homeassistant.util.json import json_loads

from ...compat.supervisor import through_ingress
from ...helpers.web import Answer, fetch
from ...model.arguments import Arg
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError
from ...model.values import drop_empty, strings
from ...policy.redaction.data import mask_keys
from ..base import Action, Item, Operation, Workspace
from ..common.extensions import waits
from .operations import installed

if TYPE_CHECKING:
    from aiohasupervisor.models import InstalledAddonComplete

_MOST_BYTES = 256 * 1024
_METHODS = ("get", "post", "put", "patch", "delete")
_CLOSED_FILES = (".storage", "secrets.yaml")


def _target(path: str) -> URL:
    plain = unquote(unquote(path.partition("?")[0]))
    if not path.startswith("/") or plain.startswith("//") or ".." in plain or "\\" in plain:
        raise StewardError(Code.INVALID, "path must be one inside the app, such as /api/status.")
    return URL(path)


def _check_route(app: InstalledAddonComplete, port: int | None) -> None:
    ports = [int(it.partition("/")[0]) for it in app.network or () if it.endswith("/tcp")]
    if app.state != "started":
        raise StewardError(Code.UNAVAILABLE, f"{app.name} is not running.")
    if port not in ports if port else not app.ingress_entry:
        cause = f"does not declare port {port}" if port else "has no web interface; give a port"
        raise StewardError(Code.INVALID, f"{app.name} {cause}.", ports=ports)


def _shown(answer: Answer) -> dict[str, Any]:
    try:
        body: Any = json_loads(answer.body)
    except ValueError:
        text = answer.body.decode(errors="replace")
        body = f"{len(answer.body)} bytes that are not text" if "\0" in text else text
    return drop_empty(http_status=answer.status, untrusted_body=mask_keys(body))


async def _plan(workspace: Workspace, item: Item, data: Mapping[str, Any]) -> Action:
    hass, app = workspace.hass, await installed(workspace, item)
    method, target, port = data["method"].upper(), _target(data["path"]), data.get("port")
    _check_route(app, port)
    if "json" in data and "text" in data:
        raise StewardError(Code.INVALID, "Give json or text, not both.")
    options = {"json": data.get("json"), "data": data.get("text"), "most": _MOST_BYTES}

    async def run(context: Context) -> Mapping[str, Any]:
        if port:
            base = URL.build(scheme="http", host=str(app.ip_address), port=port)
            answer = await fetch(method, base.join(target), **options)
        else:
            answer = await through_ingress(
                hass, app.ingress_entry or "", method, target, user_id=context.user_id, **options
            )
        if answer.status >= 300:
            raise StewardError(Code.FAILED, f"{app.name} did not take it.", **_shown(answer))
        return _shown(answer)

    # An editor's API would open them.
    closed = [
        Effect(action=f"reach {name}", hazard=Hazard.FORBIDDEN)
        for name in _CLOSED_FILES
        if any(name in unquote(it).lower() for it in strings(data))
    ]
    action = f"send {method} {target} to {app.name}"
    return Action(run=run, impact=waits(action, Hazard.CODE, *closed))


REQUEST = Operation(
    "Call the app's own API, through its web interface or a port. Even a get waits for a person",
    _plan,
    {
        "path": Arg(
            "string", "with any query", required=True, example="/api/status", max_size=8000
        ),
        "method": Arg("string", "|".join(_METHODS), default="get", choices=_METHODS),
        "json": Arg("object", "a JSON body", aliases=("body",)),
        "text": Arg("string", "a body that is not JSON", max_size=_MOST_BYTES),
        "port": Arg("integer", "one that the app declares", bounds=(1, 65535)),
    },
)
