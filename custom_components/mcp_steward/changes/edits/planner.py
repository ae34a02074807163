"""Turning edit requests into one checked plan."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from homeassistant.core import Context

from ...helpers.thread_bridge import compute, yield_if_busy, yield_periodically
from ...kinds import KINDS, require_editable
from ...kinds.base import Edit, EditRequest, Item, Review, Workspace
from ...model import limits
from ...model.effects import Hazard
from ...model.errors import Code, StewardError, raise_all
from ...model.plan import Outcome, Plan, Status
from ...model.validation import pointer
from ...model.values import digest, drop_empty, truncate
from ...policy.scope import CallerScope
from ...yamledit import same
from ..wording.edits import edit_story
from .appearance import actual_names, expected_names, other_areas
from .checks import as_error, check, vet_templates
from .collateral import removed_comments, require_others_unchanged
from .diff import edit_diff, title_of
from .effects import PlannerDeps, announce, effects_of, impact_effects
from .files import Contents, contents_of, file_edit, spanning
from .missing import Existence, still_using
from .records import FilePatch, Record
from .renames import carried_along, renames_first, renames_of, require_free_ids
from .requests import edit_for, hash_of, joined, patch_runs
from .transaction import commit

_LISTED = 10
_MOST_ERRORS = 25


class Planner:
    """Plans one change. Each edit sees the ones before it."""

    def __init__(self, deps: PlannerDeps, workspace: Workspace, scope: CallerScope) -> None:
        self._deps = deps
        self.workspace = workspace
        self._scope = scope
        self._requests: dict[tuple[str, str], EditRequest] = {}
        self._guessing: set[tuple[str, str]] = set()
        self.anew = False
        """Whether what an undo brings back is judged as if the caller had written it."""

    async def add(self, requests: Sequence[EditRequest]) -> None:
        """Stage requests, and raise with the errors of all of them."""
        if len(requests) > limits.STEPS_PER_CHANGE:
            raise StewardError(Code.LIMIT, f"A change has at most {limits.STEPS_PER_CHANGE} steps.")
        errors: list[StewardError] = []
        # A patch costs as much as its whole object, so those that follow each other go as one.
        runs = patch_runs(requests)[::-1]
        while runs and len(errors) < _MOST_ERRORS:
            await yield_if_busy()
            run = runs.pop()
            try:
                await self._stage(joined([requests[it] for it in run]))
            except StewardError as err:
                if len(run) > 1:
                    # Halving finds the step at fault.
                    runs += [run[len(run) // 2 :], run[: len(run) // 2]]
                elif len(requests) == 1:
                    raise
                else:
                    origin = requests[run[0]].origin or f"changes[{run[0]}]"
                    message = f"{origin}: {err}"
                    errors.append(StewardError(err.code, message, **err.details))
        raise_all(errors)

    async def _stage(self, request: EditRequest) -> None:
        require_editable(request.kind)
        work_out = file_edit if KINDS[request.kind].is_text else edit_for
        edit, guessing = await work_out(self.workspace, self._scope, request)
        await vet_templates(self._deps.sandbox, self._scope, edit)
        edit = await KINDS[edit.kind].stage(self.workspace, edit)
        others = await KINDS[edit.kind].side_edits(self.workspace, edit)
        key = self.note(edit)
        self._requests |= dict.fromkeys([key, *map(self.note, others)], request)
        if guessing:
            self._guessing.add(key)

    def note(self, edit: Edit) -> tuple[str, str]:
        """Add a staged edit to the plan. Several edits of one object are merged."""
        require_editable(edit.kind)
        key = edit.kind, edit.id
        if first := self.workspace.planned.get(key):
            edit = one_edit(first, edit)
        self.workspace.planned[key] = edit
        if edit.before is None and edit.after is None:
            del self.workspace.planned[key]
        return key

    async def plan(self, *, atomic: bool = False, undoes: str | None = None) -> Plan:
        """Check all that is staged. `atomic` refuses a step that cannot be taken back."""
        workspace, scope = self.workspace, self._scope
        asked = [await spanning(workspace, it) for it in workspace.planned.values()]
        require_free_ids(workspace, asked)
        is_rename = bool(renames_of(asked))
        edits = [
            it
            async for it in yield_periodically(asked)
            if (it.kind, it.id) in self._guessing
            or it.moved_from
            or not await compute(same, it.before, it.after)
            # Its masked text is the same when an undo puts a secret back.
            # In a rename, what is unchanged is there to be loaded again.
            or (it.restoring and (KINDS[it.kind].is_text or is_rename))
        ]
        if not edits:
            known = (
                {"id": asked[0].id, "hash": await compute(hash_of, scope, asked[0].after)}
                if len(asked) == 1
                else {}
            )
            return Plan(summary="", effects=(), run=None, preview=known)
        edits = renames_first(edits)
        require_others_unchanged(workspace.files, asked)
        contents = await self._contents(edits)
        judged = [*edits, *contents.edits]
        warnings = await self._check(judged)
        new = [replace(it, restoring=False) for it in judged] if self.anew else judged
        effects = await effects_of(self._deps, workspace, scope, new, self._guessing)
        if contents.parts or contents.impact.hazards:
            effects += await impact_effects(
                self._deps, workspace, [(contents.effect, contents.impact)], scope
            )
        if (
            atomic
            and len(asked) > 1
            and (final := [it for it in effects if it.hazard is Hazard.FINAL])
        ):
            raise StewardError(
                Code.INVALID,
                f"'{final[0].action}' cannot be undone, so it cannot be part of a set. Make it alone.",
            )
        simulator = workspace.simulator
        review = await simulator.review(workspace, judged) if simulator else Review()
        effects += review.effects
        edits = [
            replace(it, kept=kept) if (kept := review.kept.get((it.kind, it.id))) else it
            for it in edits
        ]
        files = workspace.files.changes()
        record = Record(edits, [FilePatch.of(it) for it in files])
        restart = {
            name for it in edits for name in await KINDS[it.kind].needing_restart(workspace, it)
        }
        comments = removed_comments(workspace, scope, edits)
        notes = drop_empty(
            undoes=undoes,
            warnings=truncate(warnings, _LISTED),
            comments_removed=truncate([it[:200] for it in comments], _LISTED),
            needs_restart=sorted(restart),
            **contents.notes,
            **review.notes,
        )
        notes |= other_areas(workspace, scope, edits)

        async def run(context: Context) -> Outcome:
            try:
                results = await commit(workspace, record, files, context)
            finally:
                self._deps.config_index.stale.update(it.kind for it in judged)
            await announce(self._deps, edits, context)
            details = _listing(
                [await _result(scope, *it) for it in results[:_LISTED]], len(results)
            )
            return Outcome(
                Status.NEEDS_RESTART if restart else Status.APPLIED,
                details | actual_names(workspace, scope, results) | notes,
                await _stored(replace(record, edits=[edit for edit, _ in results])),
            )

        sides = [(it.before, it.after) for it in judged]
        carried = await carried_along(judged)
        titles = list(map(title_of, edits))
        diffs = [
            await compute(edit_diff, scope, it, data=(it.before, it.after))
            async for it in yield_periodically(edits)
        ]
        if comments:
            diffs += ["=== comments that are removed", *(f"- {it}" for it in comments)]
        return Plan(
            summary=("undo: " if undoes else "") + ", ".join(truncate(titles, 5)),
            effects=effects,
            run=run,
            preview=_listing(
                [drop_empty(kind=it.kind, id=it.id, file=it.file) for it in edits[:_LISTED]],
                len(edits),
            )
            | await expected_names(workspace, scope, edits)
            | notes,
            diff="\n".join(diffs),
            story=await compute(edit_story, scope, judged, comments, undoes, carried, data=sides),
            payload=await compute(digest, [it.after for it in edits], 16),
            record=await _stored(record),
            undoes=undoes,
        )

    async def _contents(self, edits: Sequence[Edit]) -> Contents:
        """Add the objects that change with an edited file, as if each edit had been asked for."""
        contents = await contents_of(
            self._deps.behaviors, self.workspace, self._scope, edits, anew=self.anew
        )
        for edit in (*contents.edits, *contents.parts):
            await vet_templates(self._deps.sandbox, self._scope, edit)
        asked = next((it for it in self._requests.values() if KINDS[it.kind].is_text), None)
        for edit in contents.edits:
            key = self.note(edit)
            if asked:
                self._requests[key] = asked
        return contents

    async def _check(self, edits: Sequence[Edit]) -> list[str]:
        workspace, config_index = self.workspace, self._deps.config_index
        existence = Existence(workspace, self._scope)
        errors: list[StewardError] = []
        warnings: list[str] = []
        if any(it.after is None for it in edits):
            await config_index.refresh(workspace.fresh(), thorough=True)
        async for edit in yield_periodically(edits):
            request = self._requests.get((edit.kind, edit.id)) or EditRequest(kind=edit.kind)
            if edit.after is not None:
                issues, tolerated = await check(
                    workspace, existence, edit, allow_missing=request.allow_missing
                )
                errors += [as_error(edit, it, several=len(edits) > 1) for it in issues]
                warnings += [f"{pointer(it.path) or edit.id}: {it.message}" for it in tolerated]
                warnings += KINDS[edit.kind].warnings(workspace, edit)
            elif users := still_using(config_index, workspace, self._scope, edit):
                if request.force or edit.restoring:
                    warnings += [f"{edit.id} is still used by {user}" for user in users]
                else:
                    message = (
                        f"The {edit.kind} '{edit.id}' is still in use. Mend its users first, or "
                        "set force."
                    )
                    errors.append(
                        StewardError(Code.CONFLICT, message, used_by=truncate(users, _LISTED))
                    )
        raise_all(errors, **_help(edits, errors))
        return warnings


def one_edit(first: Edit, later: Edit) -> Edit:
    """Return one edit for two of the same object. Deleting it and creating it elsewhere moves it."""
    was_in = first.moved_from or first.file
    edit = replace(later, before=first.before, kept=later.kept or first.kept, moved_from=None)
    if first.before is None:
        return edit
    if later.after is None:
        return replace(edit, file=was_in)
    if first.after is None and (was_in is None) != (later.file is None):
        raise StewardError(
            Code.INVALID,
            f"To move '{later.id}' between YAML and Home Assistant's storage, delete it in one "
            "change and create it in the next.",
        )
    return replace(edit, moved_from=was_in if was_in != later.file else None)


def _help(edits: Sequence[Edit], errors: Iterable[StewardError]) -> dict[str, Any]:
    """Return advice for the errors: an example for a wrong shape, or how to allow a name that is not there yet."""
    invalid = [str(it) for it in errors if it.code is Code.INVALID]
    if any(not text.startswith("No ") for text in invalid):
        return (
            {"example": KINDS[edits[0].kind].example}
            if len(edits) == 1 and edits[0].before is None
            else {}
        )
    return (
        {"next": "Mend the names. If one will exist only later, set allow_missing."}
        if invalid
        else {}
    )


async def _stored(record: Record) -> dict[str, Any]:
    return await compute(record.as_json, data=[(it.before, it.after) for it in record.edits])


async def _result(scope: CallerScope, edit: Edit, item: Item | None) -> dict[str, Any]:
    if item is None:
        return {"kind": edit.kind, "id": edit.id, "deleted": True}
    entity_id = item.entity_id if item.entity_id != item.id else None
    return drop_empty(
        kind=edit.kind,
        id=item.id,
        entity_id=entity_id,
        hash=await compute(hash_of, scope, item.config),
        file=item.file,
        line=item.line,
    )


def _listing(lines: list[dict[str, Any]], total: int) -> dict[str, Any]:
    return (
        lines[0]
        if total == 1
        else drop_empty(objects=lines, more_objects=total - len(lines) or None)
    )
