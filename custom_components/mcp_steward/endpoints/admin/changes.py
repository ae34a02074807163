"""Commands for changes and the call log."""

from typing import TYPE_CHECKING, Any

import orjson
import probatio

from ...changes.timeline import in_full
from ...model.plan import Status
from ...model.values import encode
from ...policy.settings import Rule
from ..runtime import Runtime
from .base import command

if TYPE_CHECKING:
    from ...changes.journal import Change
    from ...server.app import App


def _shown(app: App, change: Change) -> Any:
    view = app.policy.owner_view
    return orjson.loads(encode(view.scrub(in_full(change, None, view) | {"asks": change.asks})))


@command("changes/waiting", {})
async def _waiting(runtime: Runtime, _fields: dict[str, Any], _: str) -> Any:
    async def work(app: App) -> Any:
        return [_shown(app, change) for change in app.engine.approvals.waiting()]

    return await runtime.thread.run(work)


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


@command(
    "calls/list",
    {probatio.Optional("limit", default=100): probatio.All(int, probatio.Range(1, 1000))},
)
async def _list_calls(runtime: Runtime, fields: dict[str, Any], _: str) -> Any:
    async def work(app: App) -> Any:
        return app.log.recent(fields["limit"])

    return await runtime.thread.run(work)
