"""Keeping an entity id with the helper that has it, so that its history and its users stay."""

from collections.abc import Sequence
from typing import Any

from ...compat import lookups
from ...config_files.definitions import TEMPLATE
from ...model.errors import Code, StewardError
from ...model.validation import ValidationIssue
from ..base import Workspace
from ..integrations.flow_helpers import TYPE
from .configs import without_type
from .identity import Identified, wanted_id
from .writing import has_unique_ids


def with_identity(found: Identified, config: dict[str, Any]) -> dict[str, Any]:
    """Return a caller's config with the keys that say what the helper is, if it leaves them out."""
    definition = found.definition
    old, integration = definition.own.spot.value, definition.integration
    if {config.get(key, integration) for key in (TYPE, "platform")} != {integration}:
        raise StewardError(Code.INVALID, f"{found.id} can only be of the type {integration}.")
    left_out = {
        key: old[key] for key in ("platform", "unique_id") if key in old and key not in config
    }
    return left_out | without_type(config)


def require_same_entity(workspace: Workspace, old: Identified, new: Identified) -> None:
    """Refuse an edit after which the helper would be another entity."""
    if old.entity_ids and new.definition.entities and (cause := _id_change(workspace, old, new)):
        raise StewardError(Code.INVALID, cause)


def _id_change(workspace: Workspace, old: Identified, new: Identified) -> str | None:
    integration = old.definition.integration
    was, now = old.definition.entities[0], new.definition.entities[0]
    if was.domain != now.domain:
        return f"That would make {old.id} a {now.domain}. Delete it, and create another."
    if lookups.entity(workspace.hass, old.id):
        stays = f"The unique_id of {old.id} stays: its entity and history hang on it."
        return None if was.unique_id == now.unique_id else stays
    if new.is_duplicate or lookups.entity_id(
        workspace.hass, now.domain, integration, now.unique_id or ""
    ):
        return "Another entity has that unique_id."
    if new.id == old.id and wanted_id(now) in (wanted_id(was), old.id):
        return None
    if integration == TEMPLATE and old.definition.inner:
        advice = f"Add default_entity_id: {old.id} to keep it."
    elif has_unique_ids(integration):
        advice = "First give it a unique_id, and have that loaded."
    else:
        advice = "Delete it, and create another."
    return f"That would change the entity id {old.id}, which follows its name. {advice}"


def lost_id(old: Identified, new: Identified) -> list[ValidationIssue]:
    """Return an issue if a helper's entity id changes with its name, because it has no unique id."""
    was, now = (it.definition.entities[:1] for it in (old, new))
    if (
        was
        and now
        and not was[0].unique_id
        and wanted_id(now[0]) not in (wanted_id(was[0]), old.id)
    ):
        return [ValidationIssue(f"It has no unique_id, so its entity id changes to {new.id}.")]
    return []


def require_no_rival(found: Identified, every: Sequence[Identified]) -> None:
    """Refuse to move a helper whose entity id depends on the order in which the files are read."""
    rivals = (it for it in every if it is not found and found.claim and it.claim == found.claim)
    if rival := next(rivals, None):
        raise StewardError(
            Code.CONFLICT,
            f"A move could swap {found.id} with the helper at {rival.file}:{rival.definition.line}.",
            next="First give each a unique_id of its own.",
        )


def require_no_heir(found: Identified, every: Sequence[Identified]) -> None:
    """Refuse to delete a helper whose entity id would pass to another at the next start."""
    later = every[every.index(found) + 1 :] if found.entity_ids and found.claim else ()
    if heir := next((it for it in later if it.claim == found.claim), None):
        raise StewardError(
            Code.CONFLICT,
            f"The helper at {heir.file}:{heir.definition.line} would take over {found.id}.",
            next=f"First give {heir.id} a unique_id of its own.",
        )
