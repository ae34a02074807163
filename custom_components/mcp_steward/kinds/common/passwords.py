"""Helpers whose state is a secret, whichever kind edits them."""

from typing import Any

from ...compat.collections import last_states
from ...model.effects import Effect, Hazard
from ...model.secret_names import is_password_entity
from ..base import Edit, Workspace


def unmasking(workspace: Workspace, edit: Edit, key: str) -> list[Effect]:
    """Return the effect that needs approval if an edit would reveal a secret state.

    A new helper can inherit the state of a removed one.
    """
    if edit.after is None or is_password_entity(edit.id, edit.after):
        return []
    earlier: list[tuple[str, Any]] = [(edit.id, edit.before)]
    if edit.before is None:
        earlier = [
            (it.entity_id, it.attributes) for it in last_states(workspace.hass, edit.id, key)
        ]
    shows = Effect(action=f"show the text of {edit.id}", hazard=Hazard.DISCLOSURE)
    return [shows] if any(is_password_entity(*it) for it in earlier) else []
