"""The names and areas that entities show after an edit, which may differ from what was set."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import attr

from ...compat import lookups
from ...compat.entities import customized
from ...index.entity_info import with_text_names
from ...kinds import KINDS
from ...kinds.base import Edit, Item, Workspace
from ...model.values import drop_empty
from ...policy.scope import CallerScope

_LISTED = 10
_PREVIEWED = 200


async def expected_names(
    workspace: Workspace, scope: CallerScope, edits: Sequence[Edit]
) -> dict[str, Any]:
    """Return `shown_as`: the names that the edits will give entities."""
    names: dict[str, str] = {}
    for edit in islice((it for it in edits if it.before is not None and _renames(it)), _PREVIEWED):
        if KINDS[edit.kind].names_entity:
            item = await KINDS[edit.kind].get(workspace, edit.id)
            if item and item.entity_id and (asked := _name(edit.after)):
                shown = _predicted_name(workspace, item.entity_id, asked)
                names |= {item.entity_id: shown} if shown != asked else {}
        else:
            names |= {it: _predicted_name(workspace, it) for it in _entities(workspace, edit)}
    return drop_empty(shown_as=_some(scope, _edited_first(workspace, names), _PREVIEWED))


def actual_names(
    workspace: Workspace, scope: CallerScope, results: Sequence[tuple[Edit, Item | None]]
) -> dict[str, Any]:
    """Return `shown_as` as it is read back after the edits."""
    names: dict[str, str] = {}
    entities = workspace.registries.entities
    for edit, item in islice((it for it in results if it[1] and _renames(it[0])), _LISTED):
        if not KINDS[edit.kind].names_entity:
            names |= {it: entities[it].name for it in _entities(workspace, edit) if it in entities}
        elif item and (info := entities.get(item.entity_id or "")) and (asked := _name(edit.after)):
            names |= {info.entity_id: info.name} if info.name != asked else {}
    return drop_empty(shown_as=_some(scope, names.items()))


def other_areas(workspace: Workspace, scope: CallerScope, edits: Sequence[Edit]) -> dict[str, Any]:
    """Return `shown_in`: the entities that end up in another area than the one that is set."""
    areas = (pair for edit in edits for pair in _other_areas(workspace, edit))
    return drop_empty(shown_in=_some(scope, areas))


def _edited_first(workspace: Workspace, names: dict[str, str]) -> list[tuple[str, str]]:
    """Order the names with the edited entities first, so that their devices' sensors do not crowd them out."""

    def is_side_effect(entity_id: str) -> bool:
        entry = lookups.entity(workspace.hass, entity_id)
        is_main = not (entry and with_text_names(entry).entity_name)
        return not is_main and ("entity", entity_id) not in workspace.planned

    return sorted(names.items(), key=lambda it: is_side_effect(it[0]))


def _some(
    scope: CallerScope, pairs: Iterable[tuple[str, str]], most: int = _LISTED
) -> dict[str, str]:
    return dict(islice((it for it in pairs if scope.sees(it[0])), most))


def _name(config: Any) -> str | None:
    name = config.get("alias", config.get("name")) if isinstance(config, dict) else None
    return name if isinstance(name, str) else None


def _renames(edit: Edit) -> bool:
    return edit.after is not None and _name(edit.before) != _name(edit.after)


def _entities(workspace: Workspace, edit: Edit) -> Sequence[str]:
    return KINDS[edit.kind].customized(workspace, edit)


def _predicted_name(workspace: Workspace, entity_id: str, own: str | None = None) -> str:
    """Work out the friendly name. `own` is a new name from the entity's integration."""
    hass, planned = workspace.hass, workspace.planned
    custom = customized(hass, entity_id)
    if "friendly_name" in custom:
        return str(custom["friendly_name"])
    if (entry := lookups.entity(hass, entity_id)) is None:
        return own or entity_id
    entry = with_text_names(entry)
    if (edit := planned.get(("entity", entity_id))) and _renames(edit):
        entry = attr.evolve(entry, name=_name(edit.after), compat_name=None)
    device = lookups.device(hass, entry.device_id or "")
    if device and (edit := planned.get(("device", device.id))) and _renames(edit):
        alone = attr.evolve(entry, device_id=None, compat_name=None)
        parts = _name(edit.after) or device.name, lookups.friendly_name(hass, alone)
        return " ".join(filter(None, parts))
    return lookups.friendly_name(hass, entry, own or entry.original_name) or entity_id


def _other_areas(workspace: Workspace, edit: Edit) -> Iterator[tuple[str, str]]:
    if edit.before is None or edit.after is None or not _entities(workspace, edit):
        return
    if (asked := edit.after.get("area_id")) == edit.before.get("area_id"):
        return
    hass = workspace.hass
    for entry in filter(None, (lookups.entity(hass, it) for it in _entities(workspace, edit))):
        own = workspace.planned.get(("entity", entry.entity_id))
        area = (own.after or {}).get("area_id") if own else entry.area_id
        device = lookups.device(hass, entry.device_id or "")
        if area is None and device:
            moved = workspace.planned.get(("device", device.id))
            area = (
                (moved.after or {}).get("area_id")
                if moved
                else lookups.device_area_id(hass, device)
            )
        if area and area != asked:
            yield entry.entity_id, area
