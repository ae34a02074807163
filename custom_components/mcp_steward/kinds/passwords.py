"""Helpers whose state is a secret, whichever kind edits them."""

from typing import Any

from ..home.collections import last_states
from ..model.effects import Effect, Hazard
from ..model.secret_names import is_secret_name
from .base import Edit, Workspace


def holds_secret(entity_id: str, config: Any) -> bool:
    """Tell it from a helper's config, or from the attributes of its state."""
    domain, _, name = entity_id.partition(".")
    return domain in ("input_text", "input_number") and (
        is_secret_name(name) or (config or {}).get("mode") == "password"
    )


def unmasking(workspace: Workspace, edit: Edit, key: str) -> list[Effect]:
    """Return what asks a person before a secret is shown. A new helper inherits a removed one's."""
    if edit.after is None or holds_secret(edit.id, edit.after):
        return []
    earlier: list[tuple[str, Any]] = [(edit.id, edit.before)]
    if edit.before is None:
        earlier = [
            (it.entity_id, it.attributes) for it in last_states(workspace.hass, edit.id, key)
        ]
    shows = Effect(action=f"show the text of {edit.id}", hazard=Hazard.DISCLOSURE)
    return [shows] if any(holds_secret(*it) for it in earlier) else []
