"""Commands that show what a change would do, and that make one as the administrator."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import orjson
import probatio

from ...model.caller import Caller, Profile
from ...model.errors import Code, StewardError, general_cause
from ...model.plan import Status
from ...model.request import Request
from ...model.text import Text
from ..runtime import Runtime
from .base import Viewer, viewer_command
from .changes import async_read, reading_command

if TYPE_CHECKING:
    from ...changes.wording.reader import Reader
    from ...server.app import App

_USED_BY_THE_PANEL = ("ha_apply", "ha_undo")
_OF_A_PREVIEW = ("status", "title", "cause", "lines", "reaches", "diff")


async def _preview(
    app: App, reader: Reader, caller: Caller, name: str, arguments: Any
) -> dict[str, Any]:
    """Plan and judge a call. It is kept out of the call log, since nobody has made it."""
    try:
        tool = app.tool_registry.find(caller, name)
        if not tool.writes or tool.forwards:
            raise StewardError(Code.INVALID, Text("error.no_dry_run"))  # noqa: TRY301
        request = Request(caller, tool.name, tool.accept(arguments) | {"dry_run": True})
        change = await app.engine.foresee(await app.pipeline.prepare_again(request))
    except StewardError as err:
        return _failure(reader, app.policy.explain(err, reader.scope), err.for_owner)
    return {key: it for key, it in reader.in_full(change).items() if key in _OF_A_PREVIEW}


def _failure(reader: Reader, reply: Mapping[str, Any], cause: Text) -> dict[str, Any]:
    return {
        "status": Status.DENIED if reply["code"] == Code.DENIED else Status.FAILED,
        "code": reply["code"],
        "cause": cause,
        "detail": reader.detail(reply),
        "lines": [],
        "reaches": [],
    }


@reading_command(
    "policy/try",
    {
        probatio.Required("client_id"): str,
        probatio.Required("tool"): str,
        probatio.Required("arguments"): probatio.Any(dict, str),
    },
)
async def _try(app: App, fields: dict[str, Any], reader: Reader) -> Any:
    caller = app.policy.store.client(fields["client_id"]).as_caller()
    return await _preview(app, reader, caller, fields["tool"], fields["arguments"])


@viewer_command(
    "tools/call",
    {
        probatio.Required("tool"): probatio.In(_USED_BY_THE_PANEL),
        probatio.Required("arguments"): dict,
    },
)
async def _async_call_tool(runtime: Runtime, fields: dict[str, Any], viewer: Viewer) -> Any:
    """Call a tool as the administrator.

    The call goes through the pipeline, so it is judged, journalled and verified like any other.
    """
    tool, arguments, user_id = fields["tool"], fields["arguments"], viewer.user_id

    async def work(app: App, reader: Reader) -> Any:
        name = reader.users.get(user_id) or "Administrator"
        caller = Caller(id=f"panel:{user_id}", name=name, profile=Profile.BUILD, user_id=user_id)
        if arguments.get("dry_run"):
            return await _preview(app, reader, caller, tool, arguments)
        reply = orjson.loads((await app.pipeline.call(caller, tool, arguments)).text)
        if change := app.engine.journal.get(reply.get("change_id", "")):
            return reader.in_full(change)
        if "code" in reply:
            return _failure(reader, reply, general_cause(Code(reply["code"])))
        return {
            "status": reply["status"],
            "cause": Text("cause.unchanged"),
            "lines": [],
            "reaches": [],
        }

    return await async_read(runtime, viewer, work)
