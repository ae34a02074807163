"""Commands that list the tools and the notes."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...model.caller import Caller, Profile
from ...model.text import known
from ...model.values import as_plain, encode
from ...policy.rules import overriding
from ...policy.same_tools import DONE_BY
from .base import server_command

if TYPE_CHECKING:
    from ...server.app import App


@server_command("tools/list", {})
async def _list_tools(app: App, _: dict[str, Any]) -> Any:
    # The tools are first imported on the server's thread, which keeps them out of HA's start-up.
    from ...features.catalog import ALWAYS_PINNED, TOOLS  # noqa: PLC0415
    from ...features.satellite import SATELLITE_TOOLS  # noqa: PLC0415

    rules = app.policy.store.settings.rules
    full = Caller(id="any", name="", profile=Profile.BUILD)
    return {
        "tools": [
            {
                "name": it.name,
                "title": known(f"tool.{it.name}", it.title),
                "description": it.description,
                "profile": it.profile,
                "plans": it.writes and not it.forwards,
                "always_pinned": it.name in ALWAYS_PINNED or it in SATELLITE_TOOLS,
                "asks": any(rule.is_switch_of(it.name) for rule in rules),
                "overridden_by": [rule.id for rule in overriding(rules, it.name)],
                "also_holds_for": DONE_BY.get(it.name, ()),
            }
            for it in (*TOOLS, *SATELLITE_TOOLS)
        ],
        "bytes": {
            mode: len(encode([it.listing() for it in app.tool_registry.listed(caller)]))
            for mode, caller in (("full", full), ("compact", replace(full, compact=True)))
        },
    }


@server_command("notes/list", {})
async def _list_notes(app: App, _: dict[str, Any]) -> Any:
    from ...kinds import KINDS  # noqa: PLC0415

    notes = await KINDS["note"].items(app.workspace())
    return as_plain(app.policy.owner_scope.scrub([{"id": it.id, **it.config} for it in notes]))
