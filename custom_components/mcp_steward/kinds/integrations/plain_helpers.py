"""The helpers that are stored or written in YAML: inputs, counters, timers and schedules."""

from dataclasses import replace
from typing import Any, override

from homeassistant.core import Context

from ...compat import collections
from ...helpers.thread_bridge import run_on
from ...model.errors import Code, StewardError
from ...model.secret_names import is_password_entity
from ...model.values import drop_empty
from ..base import Edit, Impact, Item, Workspace
from ..common.collection import Collection
from ..common.passwords import unmasking

INITIAL, SECRET_INITIAL = "initial", "initial_secret"

FIELDS = {
    "input_boolean": ["initial (boolean): At each start; without it the last state comes back"],
    "input_button": [],
    "input_datetime": ["has_date, has_time (boolean): At least one must be true", "initial"],
    "input_number": [
        "min, max (number, required)",
        "step (number, default 1)",
        "mode (slider|box)",
        "unit_of_measurement",
        "device_class",
        "initial (number): Home Assistant forgets it at a restart, unless the helper is in YAML",
    ],
    "input_select": ["options (list of texts, required)", "initial"],
    "input_text": ["min, max (0..255): Length", "mode (text|password)", "pattern", "initial"],
    "counter": ["initial, step, minimum, maximum (integer)", "restore (boolean, default true)"],
    "timer": ["duration (H:MM:SS)", "restore (boolean): Keep running through a restart"],
    "schedule": ["monday ... sunday (list of {from: 'HH:MM:SS', to: 'HH:MM:SS', data})"],
}


def _rekeyed(config: Any, old: str, new: str) -> Any:
    return config and {new if key == old else key: it for key, it in config.items()}


def _shown(entity_id: str, config: Any) -> Any:
    """Return a config as it is shown.

    A password helper's `initial` gets a key under which it is masked.
    """
    return (
        _rekeyed(config, INITIAL, SECRET_INITIAL)
        if is_password_entity(entity_id, config)
        else config
    )


def _real(edit: Edit) -> Edit:
    before, after = (_rekeyed(it, SECRET_INITIAL, INITIAL) for it in (edit.before, edit.after))
    return replace(edit, before=before, after=after)


class PlainHelpers(Collection):
    """The stored and YAML helpers of one domain."""

    name = "helper"

    @override
    def _item(self, workspace: Workspace, key: str) -> Item | None:
        if (item := super()._item(workspace, key)) is None:
            return None
        # Any other state could be a password, and is `ha_get_state`'s to show.
        absent = None if workspace.hass.states.get(item.id) else "not loaded"
        return replace(item, config=_shown(item.id, item.config), facts=drop_empty(state=absent))

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        masked = all(SECRET_INITIAL in (it or ()) for it in (edit.before, edit.after))
        if masked and not is_password_entity(edit.id, edit.after):
            raise StewardError(
                Code.DENIED, f"That would show /{SECRET_INITIAL}. Remove it in the same patch."
            )
        staged = await super().stage(workspace, _real(edit))
        return replace(staged, before=edit.before, after=_shown(staged.id, staged.after))

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> Any:
        issues = await super().check(workspace, _real(edit))
        if SECRET_INITIAL not in edit.after:
            return issues
        # The validators quote the value.
        message = f"{SECRET_INITIAL} does not fit the other fields."
        return [replace(it, message=message) if INITIAL in str(it).lower() else it for it in issues]

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        shows = unmasking(workspace, edit, self._key_of(workspace, edit))
        return replace(await super().impact(workspace, edit), hazards=shows)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        if self.domain == "counter" and edit.file:
            hass, config = workspace.hass, workspace.files.resolve(edit.file, edit.after)
            key = self._key_of(workspace, edit)
            await run_on(hass.loop, collections.async_load(hass, key, config))
            return replace(edit, id=self._entity_id(workspace, key)) if config else edit
        return replace(edit, id=(await super().apply(workspace, _real(edit), context)).id)
