"""The effects of edits, for the policy to judge."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from ...graph.library import Library
from ...graph.reach import DIRECT, Reach
from ...graph.wiring import Wiring
from ...home.hop import paced
from ...home.sandbox import Sandbox
from ...kinds import KINDS
from ...kinds.base import Edit, Impact, Undo, Workspace
from ...model.effects import Effect, Hazard
from ...model.trees import Path
from ...policy.disclosure import derivations, disclosures, secret_paths, templates_in
from ...policy.policy import Policy
from ...policy.regrouping import regroupings
from ...policy.shown import VARIABLES
from ...policy.view import View
from .renames import carried_along, with_rename


def verb(edit: Edit) -> str:
    """Name what an edit does."""
    return "create" if edit.before is None else "delete" if edit.after is None else "change"


@dataclass(frozen=True, kw_only=True, slots=True)
class Services:
    """The long-lived parts that planning needs."""

    wiring: Wiring
    library: Library
    sandbox: Sandbox
    policy: Policy


async def impact_effects(
    services: Services, workspace: Workspace, impacts: Sequence[tuple[Effect, Impact]]
) -> list[Effect]:
    """Return all that follows from some acts, each given as its own effect with its impact."""
    reach = Reach(services.wiring)
    effects: list[Effect] = []
    if any(impact.moved or impact.renamed for _, impact in impacts):
        await services.library.refresh(workspace.fresh())
    async for own, impact in paced(impacts):
        for owner, body in impact.bodies:
            reach.body(owner, body)
        for entity_id in impact.entities:
            reach.changed(entity_id, None)
        effects += [own, *impact.hazards]
        if impact.undo is Undo.NONE:
            effects.append(replace(own, hazard=Hazard.FINAL))
        for reason in await regroupings(services.policy, services.library, impact):
            effects.append(replace(own, action=f"{own.action} {reason}", hazard=Hazard.PROTECTION))
    for kind in dict.fromkeys(own.kind for own, _ in impacts):
        for event in KINDS[kind].events if kind in KINDS else ():
            reach.event(event, {}, DIRECT)
    return effects + await reach.effects()


async def _is_handed_secret(
    services: Services, workspace: Workspace, view: View, edit: Edit
) -> bool:
    """Tell whether a user of a script or a blueprint passes it a secret that a new template could read."""
    if edit.kind not in ("script", "blueprint") or templates_in(edit.after) <= templates_in(
        edit.before
    ):
        return False
    await services.library.refresh(workspace.fresh(), thorough=True)
    for name in KINDS[edit.kind].provides(workspace, edit):
        for entry, places in services.library.users(*name):
            steps = {_step_of(it.path) for it in places}
            for path in secret_paths(view, entry.item.config):
                if VARIABLES.intersection(path) or any(path[: len(step)] == step for step in steps):
                    return True
    return False


def _step_of(path: Path) -> Path:
    return path[
        : max((n + 1 for n, key in enumerate(path[:-1]) if isinstance(key, int)), default=1)
    ]


async def effects_of(
    services: Services,
    workspace: Workspace,
    view: View,
    edits: Sequence[Edit],
    guessing: Container[tuple[str, str]],
) -> list[Effect]:
    """Return all that the edits can reach or disclose."""
    effects: list[Effect] = []
    impacts = []
    carried = await carried_along(edits)
    async for edit in paced(edits):
        kind = KINDS[edit.kind]
        entity_id = next(
            (name for what, name in kind.provides(workspace, edit) if what == "entity"), None
        )
        own = Effect(
            action=f"{verb(edit)} {edit.kind} {edit.id}", kind=edit.kind, subject=entity_id
        )
        follows = (edit.kind, edit.id) in carried
        impact = Impact() if follows else await kind.impact(workspace, edit)
        impact = await with_rename(services.wiring, services.library, workspace, impact)
        impacts.append((own, impact))
        written = filter(None, (edit.moved_from, edit.file))
        effects += [Effect(action=f"write {it}", kind="file", via=(edit.id,)) for it in written]
        reasons = ["replaces a secret"] if (edit.kind, edit.id) in guessing else []
        if edit.after is not None and kind.has_body and not (edit.restoring or follows):
            reasons += await disclosures(
                view,
                edit.before,
                edit.after,
                handed_secret=await _is_handed_secret(services, workspace, view, edit),
            )
            if edit.kind == "helper":
                reasons += derivations(view, edit.before, edit.after)
        effects += [
            replace(own, action=f"{edit.kind} {edit.id} {it}", hazard=Hazard.DISCLOSURE)
            for it in reasons
        ]
    return effects + await impact_effects(services, workspace, impacts)
