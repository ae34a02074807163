"""Commands that show what the policy covers."""

from typing import TYPE_CHECKING, Any

from ...helpers.thread_bridge import yield_periodically
from ...index.entity_info import EntityInfo
from ...model.near import words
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
            await outside_calls(await app.policy.openings(), app.policy.store.settings.protected)
        ),
        "suggested": {
            "protect": sorted(protect)[:_MOST_SUGGESTIONS],
            "hide": sorted(hide)[:_MOST_SUGGESTIONS],
        },
    }
