"""Commands that show what the policy covers, and what it would decide."""

from typing import TYPE_CHECKING, Any

import probatio

from ...helpers.thread_bridge import yield_periodically
from ...index.entity_info import EntityInfo
from ...model.errors import Code, StewardError
from ...model.near import words
from ...model.request import Request
from ...model.values import as_plain
from ...policy.selection import select
from .base import server_command

if TYPE_CHECKING:
    from ...server.app import App

_MOST_SUGGESTIONS = 12
_SWITCHING = frozenset({"button", "input_boolean", "input_button", "switch"})
_RISKY_WORDS = frozenset(
    {"alarm", "boiler", "buzzer", "door", "freezer", "garage", "gate", "heater", "oven", "pump"}
    | {"router", "sauna", "server", "stove", "unlock"}
)
_PERSONAL = frozenset({"camera", "device_tracker", "person"})


def _looks_risky(info: EntityInfo) -> bool:
    if info.domain not in _SWITCHING or info.entity_category:
        return info.domain == "water_heater"
    return not _RISKY_WORDS.isdisjoint(words(f"{info.entity_id} {info.name}"))


@server_command("policy/coverage", {})
async def _coverage(app: App, _: dict[str, Any]) -> Any:
    from ...kinds import KINDS  # noqa: PLC0415
    from ...policy.outside_calls import outside_calls  # noqa: PLC0415

    await app.registries.refresh()
    guards = await app.policy.guards()
    hidden = select(app.registries, app.policy.store.settings.visibility.hide)
    protect, hide = [], []
    async for info in yield_periodically(
        [it for it in app.registries.entities.values() if not it.disabled]
    ):
        if info.entity_id not in guards and _looks_risky(info):
            protect.append(info.entity_id)
        if info.entity_id not in hidden and info.domain in _PERSONAL:
            hide.append(info.entity_id)
    return {
        "protected": {entity_id: guards[entity_id].why for entity_id in sorted(guards)},
        "kinds": sorted(KINDS),
        "outside_calls": app.policy.owner_scope.scrub(
            await outside_calls(await app.policy.openings())
        ),
        "suggested": {
            "protect": sorted(protect)[:_MOST_SUGGESTIONS],
            "hide": sorted(hide)[:_MOST_SUGGESTIONS],
        },
    }


@server_command(
    "policy/try",
    {
        probatio.Required("client_id"): str,
        probatio.Required("tool"): str,
        probatio.Required("arguments"): probatio.Any(dict, str),
    },
)
async def _try(app: App, fields: dict[str, Any]) -> Any:
    """A dry run with a client's rights. It is kept out of the call log: that client made no call."""
    from ...features.coercion import coerce  # noqa: PLC0415

    caller = app.policy.store.client(fields["client_id"]).as_caller()
    scope = await app.policy.scope(caller)
    try:
        tool = app.tool_registry.find(caller, fields["tool"])
        if not tool.writes or tool.forwards:
            raise StewardError(Code.INVALID, f"{tool.name} has no dry run.")  # noqa: TRY301
        arguments = {**coerce(tool.schema, fields["arguments"]), "dry_run": True}
        job = await app.pipeline.prepare_again(Request(caller, tool.name, arguments))
        return as_plain(scope.scrub(await app.engine.submit(job)))
    except StewardError as err:
        return as_plain(app.policy.explain(err, scope))
