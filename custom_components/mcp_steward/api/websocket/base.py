"""Declaring a websocket command for administrators."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import probatio

from homeassistant.components.websocket_api import (
    ERR_INVALID_FORMAT,
    ActiveConnection,
    async_response,
    error_message,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import Unauthorized

from ...const import DOMAIN
from ...helpers.translation import async_get_translator
from ...model.errors import StewardError
from ...model.text import ENGLISH, Text
from ...model.values import as_plain, drop_empty
from ..runtime import Runtime, async_runtime

if TYPE_CHECKING:
    from ...server.app import App


@dataclass(frozen=True, slots=True)
class Viewer:
    """The administrator who sent a command."""

    user_id: str
    language: str | None


type ViewerHandler = Callable[[Runtime, dict[str, Any], Viewer], Awaitable[Any]]
type Handler = Callable[[Runtime, dict[str, Any], str], Awaitable[Any]]
type Work = Callable[[App, dict[str, Any]], Awaitable[Any]]

COMMANDS: list[Any] = []
_ENVELOPE = ("id", "type", "language")


def viewer_command(name: str, schema: dict[Any, Any]) -> Callable[[ViewerHandler], ViewerHandler]:
    """Declare a command. Its handler gets the runtime, the fields and who sent them.

    Every command takes the viewer's `language`, and answers with each `Text` put into it.
    """
    envelope = probatio.Schema(
        {
            probatio.Required("type"): f"{DOMAIN}/{name}",
            "language": probatio.Match(r"[a-z]{2,3}(-\w{1,8})?$"),
        },
        extra=probatio.ALLOW_EXTRA,
    )
    # The fields are validated here, as Home Assistant would answer in the validator's words.
    validate = probatio.Schema(schema)

    def declare(handler: ViewerHandler) -> ViewerHandler:
        @require_admin
        @websocket_command(probatio.All(envelope))
        @async_response
        async def run(
            hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]
        ) -> None:
            translator = await async_get_translator(hass, msg.get("language"))
            fields = {key: value for key, value in msg.items() if key not in _ENVELOPE}
            try:
                runtime = async_runtime(hass)
                # A client's own user must never decide, whatever runs a command in its name.
                if runtime.is_client(connection.user.id):
                    raise Unauthorized
                viewer = Viewer(connection.user.id, msg.get("language"))
                result = await handler(runtime, validate(fields), viewer)
            except probatio.Invalid as err:
                message = translator.translate(_what_is_invalid(err))
                _send_error(connection, msg["id"], ERR_INVALID_FORMAT, message, field=_field(err))
            except StewardError as err:
                message, field = translator.translate(err.for_owner), err.details.get("field")
                detail = None if isinstance(err.message, Text) else err.message
                _send_error(connection, msg["id"], err.code, message, field=field, detail=detail)
            else:
                connection.send_result(msg["id"], as_plain(translator.translate(result)))

        COMMANDS.append(run)
        return handler

    return declare


def command(name: str, schema: dict[Any, Any]) -> Callable[[Handler], Handler]:
    """Declare a command whose handler gets the runtime, the fields and the admin's user id."""

    def declare(handler: Handler) -> Handler:
        viewer_command(name, schema)(
            lambda runtime, fields, viewer: handler(runtime, fields, viewer.user_id)
        )
        return handler

    return declare


def server_command(name: str, schema: dict[Any, Any]) -> Callable[[Work], Work]:
    """Declare a command that runs wholly on the server's loop."""

    def declare(work: Work) -> Work:
        command(name, schema)(
            lambda runtime, fields, _: runtime.thread.run(lambda app: work(app, fields))
        )
        return work

    return declare


def _send_error(
    connection: ActiveConnection, msg_id: int, code: str, message: str, **more: str | None
) -> None:
    """Send an error that can also name the field at fault, and give the technical detail."""
    reply = error_message(msg_id, code, message)
    connection.send_message(reply | {"error": reply["error"] | drop_empty(**more)})


def _field(err: probatio.Invalid) -> str:
    return ".".join(map(str, err.path))


def _what_is_invalid(err: probatio.Invalid) -> Text:  # noqa: PLR0911
    """Say in plain words what is wrong with a field. A validator can bring its own `Text`."""
    first = err.errors[0] if isinstance(err, probatio.MultipleInvalid) else err
    if isinstance(first.error_message, Text):
        return first.error_message
    labels = [f"field.{step}" for step in reversed(first.path)]
    field = Text(next(filter(ENGLISH.knows, labels), "field.other"))
    limits = first.placeholders
    match first:
        case probatio.RangeInvalid(translation_key="expected_port"):
            return Text("invalid.port", field=field)
        case probatio.RangeInvalid() if "min" in limits:
            return Text("invalid.too_low", field=field, limit=limits["min"])
        case probatio.RangeInvalid() if "max" in limits:
            return Text("invalid.too_high", field=field, limit=limits["max"])
        case probatio.LengthInvalid() if "max" in limits:
            return Text("invalid.too_long", field=field, limit=limits["max"])
        case probatio.LengthInvalid() | probatio.RequiredFieldInvalid():
            return Text("invalid.missing", field=field)
    return Text("invalid.value", field=field)
