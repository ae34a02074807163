"""Commands that show and decide changes."""

from typing import TYPE_CHECKING, Any

import probatio

from ...changes.timeline import in_full
from ...model.errors import Code, StewardError
from ...model.plan import Status
from ...model.values import as_plain
from ...policy.settings import Rule
from ..runtime import Runtime
from .base import command, server_command

if TYPE_CHECKING:
    from ...changes.journal import Change
    from ...server.app import App


def _shown(app: App, change: Change) -> Any:
    scope = app.policy.owner_scope
    shown = in_full(change, scope) | {
        "asks": change.asks,
        "can_undo": change.is_edit
        and not (change.is_final or change.undone_by)
        and change.status.is_saved,
    }
    if change.arguments and not change.diff:
        # With no diff, only these say which values are sent.
        shown["arguments"] = {key: it for key, it in change.arguments.items() if key != "reason"}
    return as_plain(scope.scrub(shown))


@server_command("changes/waiting", {})
async def _waiting(app: App, _: dict[str, Any]) -> Any:
    return [_shown(app, change) for change in app.engine.approvals.waiting()]


@server_command("changes/scheduled", {})
async def _scheduled(app: App, _: dict[str, Any]) -> Any:
    return [_shown(app, change) for change in app.engine.scheduler.calls()]


@command("changes/cancel", {probatio.Required("change_id"): str})
async def _cancel(runtime: Runtime, fields: dict[str, Any], user_id: str) -> Any:
    user = await runtime.hass.auth.async_get_user(user_id)

    async def work(app: App) -> Any:
        name = (user and user.name) or user_id
        return _shown(app, app.engine.scheduler.cancel(fields["change_id"], name))

    return await runtime.thread.run(work)


@server_command("changes/get", {probatio.Required("change_id"): str})
async def _get(app: App, fields: dict[str, Any]) -> Any:
    if (change := app.engine.journal.get(fields["change_id"])) is None:
        raise StewardError(Code.NOT_FOUND, f"No change '{fields['change_id']}'.")
    return _shown(app, change)


@command(
    "changes/decide",
    {probatio.Required("change_id"): str, probatio.Required("approve"): bool, "always": bool},
)
async def _decide(runtime: Runtime, fields: dict[str, Any], user_id: str) -> Any:
    async def work(app: App) -> tuple[Change, Any]:
        change = await app.engine.decide(
            fields["change_id"], user_id, app.pipeline.prepare_again, approve=fields["approve"]
        )
        return change, _shown(app, change)

    change, shown = await runtime.thread.run(work)
    if fields.get("always") and change.status not in (Status.DENIED, Status.VOID):
        rule = Rule(
            decision="allow",
            name=change.summary,
            clients=(change.caller.id,),
            fingerprint=change.fingerprint,
        )
        rules = runtime.store.settings.rules
        await runtime.store.async_update_settings(rules=(*rules, rule))
    return shown
