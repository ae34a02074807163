"""The options that a flow changed, so that the change can be undone."""

from collections.abc import Mapping, Sequence
from typing import Any, override

from homeassistant.core import Context, HomeAssistant

from ...compat import config_entries, lookups
from ...helpers.thread_bridge import run_on
from ..base import Edit, Impact, Item, Kind, Workspace
from .entry_impact import answers_impact


def options_edit(entry_id: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Edit:
    """Record only what differs: the rest may hold secrets that no name gives away."""
    keys = [key for key in {**old, **new} if old.get(key) != new.get(key)]
    before, after = ({key: side.get(key) for key in keys} for side in (old, new))
    return Edit(kind=EntryOptions.name, id=entry_id, before=before, after=after)


class EntryOptions(Kind):
    """The kind `integration_options`.

    A config holds some of an entry's options, with None for one that is absent.
    """

    name = "integration_options"
    description = "What an options flow changed."
    listed = False

    @override
    async def current(self, workspace: Workspace, edit: Edit) -> Item | None:
        if (entry := lookups.config_entry(workspace.hass, edit.id)) is None:
            return None
        config = {key: entry.options.get(key) for key in edit.after}
        return Item(id=edit.id, name=entry.title, config=config)

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        entry = config_entries.known(workspace.hass, edit.id)
        return answers_impact(workspace, entry.domain, entry, edit.after)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await run_on(workspace.hass.loop, _async_apply(workspace.hass, edit))
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        await config_entries.save_entries(workspace.hass)


async def _async_apply(hass: HomeAssistant, edit: Edit) -> None:
    entry = config_entries.known(hass, edit.id)
    merged = {**entry.options, **edit.after}
    options = {key: it for key, it in merged.items() if it is not None or key not in edit.after}
    if (
        hass.config_entries.async_update_entry(entry, options=options)
        and not entry.update_listeners
    ):
        await hass.config_entries.async_reload(edit.id)
    await config_entries.async_settled(entry)
