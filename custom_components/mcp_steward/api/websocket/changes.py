"""Commands that show and decide changes."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import probatio

from homeassistant.helpers.dispatcher import dispatcher_send

from ...helpers.translation import async_get_translator
from ...model.errors import Code, StewardError
from ...model.plan import Status
from ...model.text import Text, Translator, stored_key
from ...policy.settings import Rule
from ..announcer import SIGNAL_UPDATE
from ..runtime import Runtime
from .base import Viewer, viewer_command

if TYPE_CHECKING:
    from ...changes.journal import Change
    from ...changes.wording.reader import Reader
    from ...server.app import App

type Reading = Callable[[App, dict[str, Any], Reader], Awaitable[Any]]

_CHANGE_ID = {probatio.Required("change_id"): str}


async def async_read[T](
    runtime: Runtime, viewer: Viewer, work: Callable[[App, Reader], Awaitable[T]]
) -> T:
    """Run work on the server's loop, with a reader that shows changes to this viewer."""
    hass = runtime.hass
    strings = (await async_get_translator(hass, viewer.language, with_core=True)).strings
    users = {it.id: it.name or "" for it in await hass.auth.async_get_users()}

    async def run(app: App) -> T:
        # It is first imported on the server's thread, which keeps it out of HA's start-up.
        from ...changes.wording.reader import Reader  # noqa: PLC0415

        return await work(app, Reader(app.policy.owner_scope, Translator(strings), users))

    return await runtime.thread.run(run)


def reading_command(name: str, schema: dict[Any, Any]) -> Callable[[Reading], Reading]:
    """Declare a command that runs on the server's loop, and shows changes."""

    def declare(work: Reading) -> Reading:
        viewer_command(name, schema)(
            lambda runtime, fields, viewer: async_read(
                runtime, viewer, lambda app, reader: work(app, fields, reader)
            )
        )
        return work

    return declare


def _shown(app: App, change: Change, reader: Reader) -> dict[str, Any]:
    """Return a change in the owner's words, beside the result that a model is given."""
    shown: dict[str, Any] = reader.scope.scrub(change.result) | reader.in_full(change)
    if change.status is Status.PENDING and (obstacle := _read_only(app, change)):
        shown["obstacle"] = obstacle
    announce = partial(dispatcher_send, app.registries.hass, SIGNAL_UPDATE, "changes")
    if app.trials and app.trials.is_simulating(change, announce):
        shown["simulating"] = True
    return shown


def _did_not_work(change: Change) -> bool:
    """Tell whether a change was refused, failed, or was contradicted by what a device reports.

    A call that nothing can confirm does not count.
    """
    is_contradicted = stored_key(change.story.get("cause")) == "cause.unconfirmed"
    return is_contradicted or change.status in (Status.DENIED, Status.VOID, Status.FAILED)


def _read_only(app: App, change: Change) -> Text | None:
    is_stopped = app.policy.store.settings.read_only and not change.caller.in_panel
    return Text("error.read_only") if is_stopped else None


def _hindrance(app: App, change: Change) -> Text | None:
    """Name a passing obstacle that keeps a request from being planned, through no fault of its own."""
    if obstacle := _read_only(app, change):
        return obstacle
    files = app.workspace().files
    # A file's problems come to light as the objects in it are read.
    for domain in ("automation", "script", "scene") if change.is_edit else ():
        files.objects(domain)
    for problem in files.problems:
        if problem.fatal:
            place = problem.line and Text("name.file_line", file=problem.file, line=problem.line)
            return Text("error.broken_file", file=place or problem.file)
    return None


@reading_command("changes/waiting", {})
async def _waiting(app: App, _: dict[str, Any], reader: Reader) -> Any:
    return [_shown(app, change, reader) for change in app.engine.approvals.waiting()]


@reading_command("changes/scheduled", {})
async def _scheduled(app: App, _: dict[str, Any], reader: Reader) -> Any:
    return [_shown(app, change, reader) for change in app.engine.scheduler.calls()]


@reading_command("changes/get", _CHANGE_ID)
async def _get(app: App, fields: dict[str, Any], reader: Reader) -> Any:
    if (change := app.engine.journal.get(fields["change_id"])) is None:
        raise StewardError(Code.NOT_FOUND, Text("error.no_change"))
    return _shown(app, change, reader)


@viewer_command("changes/cancel", _CHANGE_ID)
async def _async_cancel(runtime: Runtime, fields: dict[str, Any], viewer: Viewer) -> Any:
    async def work(app: App, reader: Reader) -> Any:
        name = reader.users.get(viewer.user_id) or viewer.user_id
        return _shown(app, app.engine.scheduler.cancel(fields["change_id"], name), reader)

    return await async_read(runtime, viewer, work)


@viewer_command(
    "changes/decide", {**_CHANGE_ID, probatio.Required("approve"): bool, "always": bool}
)
async def _async_decide(runtime: Runtime, fields: dict[str, Any], viewer: Viewer) -> Any:
    async def work(app: App, reader: Reader) -> tuple[Change, dict[str, Any]]:
        change = await app.engine.decide(
            fields["change_id"],
            viewer.user_id,
            app.pipeline.prepare_again,
            approve=fields["approve"],
            hindrance=partial(_hindrance, app),
        )
        return change, _shown(app, change, reader)

    change, shown = await async_read(runtime, viewer, work)
    always = bool(fields.get("always")) and not _did_not_work(change)
    if always:
        rule = Rule(
            decision="allow",
            name=shown["title"],
            clients=(change.caller.id,),
            fingerprint=change.fingerprint,
        )
        await runtime.store.async_always_allow(rule, about=f"{change.summary} {change.asks}")
    return shown | {"always_saved": always}
