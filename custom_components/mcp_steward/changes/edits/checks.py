"""Validating staged edits, and reporting every issue at once."""

from contextlib import suppress
from dataclasses import replace

from ...automation.behavior import is_dynamic
from ...automation.reading import templates_in
from ...automation.references import references
from ...automation.states import STATES
from ...automation.templates import is_heavy
from ...automation.waits import can_be, waits
from ...helpers.thread_bridge import compute
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...kinds.common.shapes import entities_called
from ...model import limits
from ...model.errors import Code, StewardError
from ...model.trees import along, at
from ...model.validation import ValidationIssue, pointer
from ...model.values import ENTITY_ID, as_list
from ...policy.scope import CallerScope
from ...sandbox import Sandbox
from ...yamledit import Tagged
from .missing import Existence
from .service_data import DataCheck

_ENTITY_KEYS = frozenset({"entity", "entity_id", "entities"})
_SUGGESTED = 10


async def vet_templates(sandbox: Sandbox, scope: CallerScope, edit: Edit) -> None:
    """Try, in the sandbox, the new templates that could hold up Home Assistant."""
    new = await compute(templates_in, edit.after)
    new = new and new - await compute(templates_in, edit.before)
    most = limits.SAVED_TEMPLATE_CHARACTERS
    is_compiled = edit.kind in KINDS and KINDS[edit.kind].compiles_templates
    if is_compiled and not edit.restoring and any(len(it) > most for it in new):
        message = f"A saved template takes at most {most:,} characters. Split it into several."
        raise StewardError(Code.LIMIT, message)
    if heavy := await compute(_heavy, sorted(new)):
        await sandbox.vet(heavy)
    for text in heavy:
        try:
            await sandbox.render(scope, text, {})
        except StewardError as err:
            # Any other failure may come from the variables that only a run has.
            if err.code is Code.LIMIT:
                raise StewardError(
                    Code.LIMIT, f"A template would stall Home Assistant: {err}", template=text[:200]
                ) from err


def _heavy(templates: list[str]) -> list[str]:
    return [text for text in templates if is_heavy(text)]


async def check(
    workspace: Workspace, existence: Existence, edit: Edit, *, allow_missing: bool
) -> tuple[list[ValidationIssue], list[ValidationIssue]]:
    """Return the issues that the edit brings, and those that are only worth a warning."""
    kind = KINDS[edit.kind]
    invalid = [_discreet(edit, it) for it in await _invalid(workspace, edit)]
    missing = await existence.issues(edit.after) if kind.has_body else []
    if edit.restoring:
        return [], invalid + missing
    invalid = [await _with_ids(workspace, edit, it) for it in invalid[:_SUGGESTED]] + invalid[
        _SUGGESTED:
    ]
    known: set[str] = set()
    if edit.before is not None and (invalid or missing):
        # Judged in the home as it is, without this change.
        now = workspace.fresh()
        old = await existence.without_plan(now).issues(edit.before) if missing else []
        if invalid and kind.has_body:
            with suppress(StewardError):
                old += [
                    _discreet(edit.reversed(), it) for it in await _invalid(now, edit.reversed())
                ]
        known = {it.message for it in old}
    if allow_missing:
        known |= {it.message for it in missing} | {it.message for it in invalid if it.missing}
    issues = invalid + missing
    return [it for it in issues if it.message not in known], [
        it for it in issues if it.message in known
    ] + await compute(_never_met, edit, data=edit.after)


def _never_met(edit: Edit) -> list[ValidationIssue]:
    """Return an issue for each state that is waited for, and that no such entity ever has."""
    parse = type(KINDS[edit.kind]).parse
    issues = []
    for path, part, key, wanted in waits(parse(edit.after)) if parse else ():
        ids = [str(it) for it in as_list(part.get("entity_id"))]
        ranges = [STATES.get(it.partition(".")[0], ()) for it in ids]
        possible = list(dict.fromkeys(it for each in ranges for it in each))
        is_text = all(isinstance(it, str) and not is_dynamic(it) for it in wanted)
        if key and is_text and ranges and all(ranges) and not can_be(possible, wanted):
            message = (
                f"{ids[0]} is never '{wanted[0]}', so this is never met. "
                f"Its states are: {', '.join(possible)}."
            )
            issues.append(ValidationIssue(message, (*path, key)))
    return issues


async def _with_ids(workspace: Workspace, edit: Edit, issue: ValidationIssue) -> ValidationIssue:
    """Suggest the ids of the entities that a refused value calls by their names."""
    if issue.near or not _ENTITY_KEYS.intersection(issue.path[-2:]):
        return issue
    values = as_list(at(edit.after, issue.path))
    names = [it for it in values if isinstance(it, str) and not ENTITY_ID.fullmatch(it)]
    near = [it for name in names[:3] for it in await entities_called(workspace, name)]
    return replace(issue, near=near[:5])


async def _invalid(workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
    kind = KINDS[edit.kind]
    issues = await kind.check(workspace, edit)
    if kind.has_body:
        named = await compute(list, references(edit.after), data=edit.after)
        issues = issues + await DataCheck(workspace.hass).issues(edit.after, named)
    return issues


def _discreet(edit: Edit, issue: ValidationIssue) -> ValidationIssue:
    """Reword an issue about a tagged value, such as a `!secret`, so that it does not quote the value.

    A validator may quote it in a changed form that redaction would miss.
    """
    tag = next((it for it in along(edit.after, issue.path) if isinstance(it, Tagged)), None)
    return (
        replace(issue, message=f"What {tag.tag} {tag.value} stands for is not valid here.")
        if tag
        else issue
    )


def as_error(edit: Edit, issue: ValidationIssue, *, several: bool) -> StewardError:
    """Word an issue for the caller."""
    return StewardError(
        Code.INVALID,
        issue.message,
        object=f"{edit.kind} {edit.id}" if several else None,
        path=pointer(issue.path),
        did_you_mean=list(issue.near),
    )
