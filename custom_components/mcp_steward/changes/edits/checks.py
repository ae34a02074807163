"""Validating staged edits, and reporting every issue at once."""

from contextlib import suppress
from dataclasses import replace

from ...automation.reading import templates_in
from ...automation.references import references
from ...automation.templates import is_heavy
from ...helpers.thread_bridge import compute
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...model import limits
from ...model.errors import Code, StewardError
from ...model.trees import along
from ...model.validation import ValidationIssue, pointer
from ...policy.scope import CallerScope
from ...sandbox import Sandbox
from ...yamledit import Tagged
from .missing import Existence
from .service_data import DataCheck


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
    ]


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
