"""The effects of edits, for the policy to judge."""

from collections.abc import Container, Sequence
from dataclasses import replace

from ...graph.reach import Reach
from ...graph.wiring import Wiring
from ...home.hop import paced
from ...kinds import KINDS
from ...kinds.base import Edit, Impact, Undo, Workspace
from ...model.effects import Effect, Hazard
from ...policy.disclosure import disclosures
from ...policy.view import View


def verb(edit: Edit) -> str:
    """Name what an edit does."""
    return "create" if edit.before is None else "delete" if edit.after is None else "change"


def add_impact(reach: Reach, own: Effect, impact: Impact) -> list[Effect]:
    """Start the walk for an impact, and return the effects that need none."""
    for owner, body in impact.bodies:
        reach.body(owner, body)
    final = [replace(own, hazard=Hazard.FINAL)] if impact.undo is Undo.NONE else []
    return [own, *final, *impact.hazards]


async def effects_of(
    wiring: Wiring,
    workspace: Workspace,
    view: View,
    edits: Sequence[Edit],
    guessing: Container[tuple[str, str]],
) -> list[Effect]:
    """Return all that the edits can reach or disclose."""
    reach = Reach(wiring)
    effects: list[Effect] = []
    async for edit in paced(edits):
        kind = KINDS[edit.kind]
        entity_id = next(
            (name for what, name in kind.provides(workspace, edit) if what == "entity"), None
        )
        own = Effect(
            action=f"{verb(edit)} {edit.kind} {edit.id}", kind=edit.kind, subject=entity_id
        )
        impact = await kind.impact(workspace, edit)
        effects += add_impact(reach, own, impact)
        if edit.file:
            effects.append(Effect(action=f"write {edit.file}", kind="file", via=(edit.id,)))
        reasons = ["replaces a secret"] if (edit.kind, edit.id) in guessing else []
        if edit.after is not None and kind.has_body and not edit.restoring:
            reasons += await disclosures(view, edit.before, edit.after)
        effects += [
            replace(own, action=f"{edit.kind} {edit.id} {it}", hazard=Hazard.DISCLOSURE)
            for it in reasons
        ]
    return effects + await reach.effects()
