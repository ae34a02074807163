"""The effects of edits, for the policy to judge."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from homeassistant.core import Context

from ...automation.index import BehaviorIndex
from ...automation.reading import templates_in
from ...compat.loading import RELOADED
from ...helpers.thread_bridge import yield_periodically
from ...kinds import KINDS
from ...kinds.base import Edit, Impact, Undo, Workspace
from ...kinds.index.configs import ConfigIndex
from ...model.effects import Effect, Hazard
from ...model.trees import Path
from ...policy.disclosure import derivations, disclosures, secret_paths
from ...policy.policy import Policy
from ...policy.redaction.places import VARIABLES
from ...policy.scope import CallerScope
from ...sandbox import Sandbox
from .consequences import consequences
from .regrouping import regroupings
from .renames import carried_along, renames_of, with_rename


def verb(edit: Edit) -> str:
    """Name what an edit does."""
    return "create" if edit.before is None else "delete" if edit.after is None else "change"


@dataclass(frozen=True, kw_only=True, slots=True)
class PlannerDeps:
    """The long-lived parts that planning needs."""

    behaviors: BehaviorIndex
    config_index: ConfigIndex
    sandbox: Sandbox
    policy: Policy


async def impact_effects(
    deps: PlannerDeps,
    workspace: Workspace,
    impacts: Sequence[tuple[Effect, Impact]],
    scope: CallerScope,
    *,
    unfired: Container[str] = (),
) -> list[Effect]:
    """Return all the effects of some edits or operations, each given as its own effect and its impact."""
    if any(impact.moved or impact.renamed for _, impact in impacts):
        await deps.config_index.refresh(workspace.fresh())
    effects: list[Effect] = []
    async for own, impact in yield_periodically(impacts):
        effects += [own, *impact.hazards]
        if impact.undo is Undo.NONE:
            effects.append(replace(own, hazard=Hazard.FINAL))
        for reason in await regroupings(deps.policy, impact):
            effects.append(replace(own, action=f"{own.action} {reason}", hazard=Hazard.PROTECTION))
    kinds = dict.fromkeys(own.kind for own, _ in impacts)
    events = [event for it in kinds if it in KINDS for event in KINDS[it].events]
    events = [it for it in events if it not in unfired]
    openings = await deps.policy.openings()
    return effects + await consequences(
        openings, deps.config_index, scope, [it for _, it in impacts], events
    )


async def _is_handed_secret(
    deps: PlannerDeps, workspace: Workspace, scope: CallerScope, edit: Edit
) -> bool:
    """Tell whether a script or a blueprint is passed a secret that a new template could read."""
    kind = KINDS[edit.kind]
    if not kind.takes_variables or templates_in(edit.after) <= templates_in(edit.before):
        return False
    await deps.config_index.refresh(workspace.fresh(), thorough=True)
    for name in kind.provides(workspace, edit):
        for entry, places in deps.config_index.users(*name):
            steps = {_step_of(it.path) for it in places}
            for path in secret_paths(scope, entry.item.config):
                if VARIABLES.intersection(path) or any(path[: len(step)] == step for step in steps):
                    return True
    return False


def _step_of(path: Path) -> Path:
    return path[
        : max((n + 1 for n, key in enumerate(path[:-1]) if isinstance(key, int)), default=1)
    ]


async def effects_of(
    deps: PlannerDeps,
    workspace: Workspace,
    scope: CallerScope,
    edits: Sequence[Edit],
    guessing: Container[tuple[str, str]],
) -> list[Effect]:
    """Return all that the edits can reach or disclose."""
    effects: list[Effect] = []
    impacts = []
    carried, renames = await carried_along(edits), renames_of(edits)
    if renames:
        await deps.config_index.catch_up(workspace)
    async for edit in yield_periodically(edits):
        kind = KINDS[edit.kind]
        entity_id = next(
            (name for what, name in kind.provides(workspace, edit) if what == "entity"), None
        )
        own = Effect(
            action=f"{verb(edit)} {edit.kind} {edit.id}", kind=edit.kind, subject=entity_id
        )
        follows = (edit.kind, edit.id) in carried
        impact = Impact() if follows else await kind.impact(workspace, edit)
        is_options = edit.kind == "integration_options"
        own = replace(
            own, verb="rename" if impact.renamed else "configure" if is_options else verb(edit)
        )
        impact = with_rename(deps.behaviors, deps.config_index, workspace, impact, renames)
        written = filter(None, (edit.moved_from, edit.file))
        effects += [Effect(action=f"write {it}", kind="file", via=(edit.id,)) for it in written]
        reasons = ["replaces a secret"] if (edit.kind, edit.id) in guessing else []
        if edit.after is not None and kind.has_body and not (edit.restoring or follows):
            reasons += await disclosures(
                deps.behaviors,
                scope,
                edit.before,
                edit.after,
                handed_secret=await _is_handed_secret(deps, workspace, scope, edit),
            )
            if kind.derives_entities:
                reasons += derivations(scope, edit.before, edit.after)
        revisions = [
            replace(
                it,
                by_owner=it.by_owner or edit.restoring,
                touches_secret=bool(reasons) and not it.on_tap,
            )
            for it in impact.revisions
        ]
        impacts.append((own, replace(impact, revisions=revisions)))
        effects += [
            replace(own, action=f"{edit.kind} {edit.id} {it}", hazard=Hazard.DISCLOSURE)
            for it in reasons
        ]
    return effects + await impact_effects(deps, workspace, impacts, scope, unfired=RELOADED)


async def announce(deps: PlannerDeps, edits: Sequence[Edit], context: Context) -> None:
    """Fire the events that follow a reload, except one that could lead to something that waits.

    Some homes run dozens of automations on each reload, and would ask about every edit.
    """
    for event in (it for it in RELOADED if any(it in KINDS[own.kind].events for own in edits)):
        if not await deps.policy.can_lead_to_question(event):
            deps.behaviors.registries.hass.bus.fire(event, context=context)
