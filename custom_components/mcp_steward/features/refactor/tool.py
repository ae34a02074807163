"""ha_refactor: renaming, replacing or taking over an entity or a device, wherever it is used."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from homeassistant.core import Context

from ...changes.edits.planner import Planner
from ...changes.edits.regrouping import named_selections
from ...helpers.thread_bridge import yield_periodically
from ...kinds.index.other_sources import FILE
from ...kinds.yaml_remainder import needing_restart
from ...model import limits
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
from .edits import LISTED, Refactoring, Rewriting
from .renaming import rename
from .replacing import Replacement, paired
from .rewrite_ids import rewrite_ids
from .take_over import take_over

_OUTSIDE = "Anything outside Home Assistant (Node-RED, voice bridges, apps) keeps the old id."


async def _replace(
    call: Call, uses: Uses, planner: Planner, asked: Mapping[str, str]
) -> Refactoring:
    scope, pairs, devices = call.scope, dict[str, str](), dict[str, str]()
    things: list[tuple[str, str]] = []
    async for old_text, text in yield_periodically(asked.items()):
        kind, old = await subject(
            uses, call.names, old_text, call.arguments.get("kind"), exact=True
        )
        if kind == "entity":
            pairs[old] = await call.names.entity(text, exact=True)
        elif kind == "device":
            devices[old] = call.names.place(kind, text, exact=True)
            pairs = paired(scope, old, devices[old]) | pairs
            things += (("entity", it) for it in scope.registries.by_device[old] - scope.hidden)
        else:
            message = f"Only an entity or a device is replaced, not a {kind}."
            raise StewardError(Code.INVALID, message)
        things.append((kind, old))
    replacement = Replacement(scope, pairs, devices)
    rewriting = Rewriting(uses, planner.workspace, replacement.swap)
    given = devices or pairs
    if all(old == new for old, new in given.items()):
        return Refactoring("", rewriting, {})
    await planner.add(await rewriting.requests(things, replacement.held))
    notes = drop_empty(entities=pairs if devices else None) | _policy_note(call, pairs)
    olds, news = (truncate(list(it), 3) for it in (given, given.values()))
    return Refactoring(Text("summary.replace", old=olds, new=news), rewriting, notes)


def _policy_note(call: Call, entity_ids: Iterable[str]) -> dict[str, str]:
    patterns = {
        it for own in named_selections(call.context.policy) for it in own.entities if it != "*"
    }
    if any(fnmatchcase(it, pattern) for it in entity_ids for pattern in patterns):
        return {"policy": "The owner's policy goes by the old id, and only the owner can edit it."}
    return {}


_MODES = {"rename": rename, "replace": _replace, "take_over": take_over}


def _asked(arguments: Mapping[str, Any]) -> dict[str, str]:
    """Return the pairs of a call, each old one with its new one."""
    pairs = dict(arguments.get("renames", {}))
    if "old" in arguments or "new" in arguments or not pairs:
        if missing := next((it for it in ("old", "new") if it not in arguments), None):
            example = {"old": "light.lamp_1", "new": "light.desk_lamp"}
            raise StewardError(Code.INVALID, f"{missing} is required.", example=example)
        pairs = {arguments["old"]: arguments["new"]} | pairs
    if len(pairs) > limits.STEPS_PER_CHANGE:
        raise StewardError(Code.LIMIT, f"renames takes at most {limits.STEPS_PER_CHANGE} pairs.")
    for pair in pairs.items():
        if not all(
            isinstance(it, str) and 0 < len(it.strip()) <= limits.TEXT_CHARACTERS for it in pair
        ):
            message = f"renames needs an id or a name on each side of '{str(pair[0])[:200]}'."
            raise StewardError(Code.INVALID, message)
    return {old.strip(): new.strip() for old, new in pairs.items()}


async def _run(call: Call) -> Plan:
    asked = _asked(call.arguments)
    uses, planner = await current_uses(call), call.planner()
    staged = await _MODES[call.arguments["mode"]](call, uses, planner, asked)
    summary, rewriting, notes = staged.summary, staged.rewriting, staged.notes
    await rewrite_ids(planner.workspace.files, rewriting.ids)
    plan, left = await planner.plan(atomic=True), rewriting.left
    edits = [
        it
        for it in planner.workspace.planned.values()
        if it.kind not in ("entity", "device") and it.before != it.after
    ]
    hass = planner.workspace.hass
    restart = {name for it in edits if it.kind == FILE for name in needing_restart(hass, it)}
    restart.update(plan.preview.get("needs_restart", ()))
    rewritten: dict[str, list[str]] = {}
    for edit in edits:
        rewritten.setdefault("file" if edit.kind == FILE else edit.kind, []).append(edit.id)
    notes |= drop_empty(
        rewritten={kind: truncate(ids, LISTED) for kind, ids in rewritten.items()},
        not_rewritten=[
            drop_empty(**uses.user(use) | {"doubt": None}, why=why)
            async for use, why in yield_periodically(left[:LISTED])
        ],
        more_not_rewritten=max(len(left) - LISTED, 0) or None,
        more_places=await _places(uses, (use for use, _ in left[LISTED:])),
        needs_restart=sorted(restart),
        skipped=uses.skipped(),
        note=_OUTSIDE if plan.run and call.arguments["mode"] != "take_over" else None,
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
        lists = ("warnings", "comments_removed")
        own = {it: [*notes.get(it, ()), *details.get(it, ())] for it in lists}
        return notes | drop_empty(**own)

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
        "take_over gives new the id, settings and history of a dead entity or device. "
        "Rewrites every reference as one change, and lists those that it cannot."
    ),
    arguments={
        "old": Arg("string", aliases=("id", "entity_id", "from")),
        "new": Arg("string", aliases=("new_entity_id", "to")),
        "renames": Arg("object", "Many at once: {old: new}"),
        "mode": Arg("string", choices=tuple(_MODES), default="rename"),
        "kind": Arg("string", choices=("entity", "device"), listed=False),
    },
    run=_run,
    profile=Profile.BUILD,
    idempotent=False,
    needs_edit_lock=always,
)
