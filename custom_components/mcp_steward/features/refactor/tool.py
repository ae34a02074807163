"""ha_refactor."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from homeassistant.core import Context

from ...automation.listeners import Role
from ...automation.swap import Swap
from ...changes.edits.planner import Planner
from ...changes.edits.regrouping import named_selections
from ...changes.edits.renames import set_off
from ...compat.recorder import first_recorded, has_recorder
from ...compat.statistics import metadata
from ...helpers.thread_bridge import yield_periodically
from ...kinds import KINDS
from ...kinds.index.other_sources import FILE
from ...kinds.registries.entity import renaming
from ...kinds.yaml_remainder import needing_restart
from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.errors import Code, StewardError
from ...model.plan import Outcome, Plan, Status
from ...model.text import Text
from ...model.values import drop_empty, truncate
from ..base import Call, Tool, always
from ..references.subjects import subject
from ..references.tool import current_uses
from ..references.uses import Use, Uses
from .edits import Rewriting
from .replacing import Replacement, paired
from .rewrite_ids import rewrite_ids

_LISTED = 20
_OUTSIDE = "Anything outside Home Assistant (Node-RED, voice bridges, apps) keeps the old id."


async def _rename(
    call: Call, uses: Uses, planner: Planner
) -> tuple[str, Rewriting, dict[str, Any]]:
    workspace, old = planner.workspace, await call.names.entity(call.arguments["old"], exact=True)
    new = call.arguments["new"].strip()
    new = new if "." in new else f"{old.partition('.')[0]}.{new}"
    rewriting = Rewriting(uses, workspace, Swap({old: new}))
    if old == new or (item := await KINDS["entity"].get(workspace, old)) is None:
        return "", rewriting, {}
    try:
        await planner.add([renaming(item, new)])
    except StewardError as err:
        err.details["next"] = (
            "To point its users at another entity, use mode: replace. "
            "For the name that people see, use ha_set with kind: entity."
        )
        raise
    await planner.add(await rewriting.requests([("entity", old)], []))
    hass = workspace.hass
    taken = has_recorder(hass) and (await first_recorded(hass, new) or await metadata(hass, new))
    woken = {it.owner for it in set_off(call.context.behaviors, old) if it.role is Role.TRIGGER}
    notes = drop_empty(
        entity_id=new,
        history=f"Stays with {old}: the recorder already has some for {new}." if taken else None,
        may_trigger=sorted(woken - call.scope.hidden)[:_LISTED],
    )
    return (
        Text("summary.rename", old_id=old, new_id=new),
        rewriting,
        notes | _policy_note(call, [old]),
    )


async def _replace(
    call: Call, uses: Uses, planner: Planner
) -> tuple[str, Rewriting, dict[str, Any]]:
    kind, old = await subject(
        uses, call.names, call.arguments["old"], call.arguments.get("kind"), exact=True
    )
    if kind not in ("entity", "device"):
        raise StewardError(Code.INVALID, f"Only an entity or a device is replaced, not a {kind}.")
    text, scope = call.arguments["new"], call.scope
    new = (
        await call.names.entity(text, exact=True)
        if kind == "entity"
        else call.names.place(kind, text, exact=True)
    )
    if kind == "entity":
        pairs, things = {old: new}, [(kind, old)]
    else:
        own = sorted(scope.registries.by_device[old] - scope.hidden)
        pairs, things = paired(scope, old, new), [(kind, old), *(("entity", it) for it in own)]
    replacement = Replacement(scope, pairs, {old: new} if kind == "device" else {})
    rewriting = Rewriting(uses, planner.workspace, replacement.swap)
    if old == new:
        return "", rewriting, {}
    await planner.add(await rewriting.requests(things, replacement.held))
    notes = drop_empty(entities=pairs if kind == "device" else None) | _policy_note(call, pairs)
    return Text("summary.replace", old=old, new=new), rewriting, notes


def _policy_note(call: Call, entity_ids: Iterable[str]) -> dict[str, str]:
    patterns = {
        it for own in named_selections(call.context.policy) for it in own.entities if it != "*"
    }
    if any(fnmatchcase(it, pattern) for it in entity_ids for pattern in patterns):
        return {"policy": "The owner's policy goes by the old id, and only the owner can edit it."}
    return {}


async def _run(call: Call) -> Plan:
    uses, planner = await current_uses(call), call.planner()
    work_out = _rename if call.arguments["mode"] == "rename" else _replace
    summary, rewriting, notes = await work_out(call, uses, planner)
    await rewrite_ids(planner.workspace.files, rewriting.ids)
    plan, left = await planner.plan(atomic=True), rewriting.left
    edits = [it for it in planner.workspace.planned.values() if it.kind != "entity"]
    hass = planner.workspace.hass
    restart = {name for it in edits if it.kind == FILE for name in needing_restart(hass, it)}
    restart.update(plan.preview.get("needs_restart", ()))
    rewritten: dict[str, list[str]] = {}
    for edit in edits:
        rewritten.setdefault("file" if edit.kind == FILE else edit.kind, []).append(edit.id)
    notes |= drop_empty(
        rewritten={kind: truncate(ids, _LISTED) for kind, ids in rewritten.items()},
        not_rewritten=[
            drop_empty(**uses.user(use) | {"doubt": None}, why=why)
            async for use, why in yield_periodically(left[:_LISTED])
        ],
        more_not_rewritten=max(len(left) - _LISTED, 0) or None,
        more_places=await _places(uses, (use for use, _ in left[_LISTED:])),
        needs_restart=sorted(restart),
        skipped=uses.skipped(),
        note=_OUTSIDE if plan.run else None,
    )
    story = plan.story and replace(plan.story, title=summary)
    return _telling(replace(plan, summary=summary, story=story), notes)


async def _places(uses: Uses, left: Iterable[Use]) -> dict[str, list[Any]]:
    """Return the lines by file, and the paths by object for what is not in a file."""
    found: dict[str, list[Any]] = {}
    async for use in yield_periodically(left):
        user = uses.user(use)
        holder = user.get("file") or f"{user['kind']} {user['id']}"
        found.setdefault(holder, []).append(user.get("line") or user.get("path"))
    return found


def _telling(plan: Plan, notes: dict[str, Any]) -> Plan:
    """Put the notes in the place of the planner's long list of objects."""

    def told(details: Mapping[str, Any]) -> dict[str, Any]:
        return notes | {it: details[it] for it in ("warnings", "comments_removed") if it in details}

    if (make := plan.run) is None:
        return replace(plan, preview=notes)

    async def run(context: Context) -> Outcome:
        outcome = await make(context)
        # The ids are changed, and `needs_restart` names what has yet to follow.
        status = Status.APPLIED if outcome.status.is_saved else outcome.status
        return replace(outcome, status=status, details=told(outcome.details))

    return replace(plan, preview=told(plan.preview), run=run)


TOOL = Tool(
    name="ha_refactor",
    title="Rename or replace",
    description=(
        "Give an entity a new id, keeping its history, or replace an entity or device by another. "
        "Rewrites every reference as one change, and lists those that it cannot."
    ),
    arguments={
        "old": Arg("string", required=True, aliases=("id", "entity_id", "from")),
        "new": Arg("string", required=True, aliases=("new_entity_id", "to")),
        "mode": Arg("string", choices=("rename", "replace"), default="rename"),
        "kind": Arg("string", choices=("entity", "device"), listed=False),
    },
    run=_run,
    profile=Profile.BUILD,
    idempotent=False,
    needs_edit_lock=always,
)
