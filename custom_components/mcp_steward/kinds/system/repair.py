"""The problems that Home Assistant lists under Repairs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
import re
from typing import Any, ClassVar, override

from homeassistant.core import Context

from ...compat import lookups
from ...compat.components import require_loaded
from ...compat.flows import async_texts
from ...compat.storage import save
from ...compat.websocket_commands import Command
from ...const import MASK
from ...helpers.thread_bridge import run_on
from ...model.secret_names import is_secret_name
from ...model.validation import ValidationIssue
from ...model.values import drop_empty
from ..base import Edit, EditRequest, Impact, Item, Operation, Workspace
from ..common.operations import Operated
from ..integrations.entry_impact import forbidden

_LIST = Command("repairs/list_issues")
_IGNORE = Command("repairs/ignore_issue")
_SEVERITIES = ("critical", "error", "warning")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")

type Issue = Mapping[str, Any]


def issue_id(issue: Issue) -> str:
    """Return the id that an issue has as an object."""
    return f"{issue['domain']}/{issue['issue_id']}"


async def open_issues(workspace: Workspace) -> list[Issue]:
    """Return the open issues, worst first, without those that are about a hidden entity."""
    require_loaded(workspace.hass, "repairs")
    shown = []
    for issue in (await _LIST(workspace.hass))["issues"]:
        # An integration may join an entity id to other words in any way.
        text = f"{issue['issue_id']} {issue['translation_placeholders']}"
        if not any(it in text for it in workspace.hidden):
            shown.append(issue)
    return sorted(
        shown, key=lambda it: (it["ignored"], _SEVERITIES.index(it["severity"]), issue_id(it))
    )


async def _texts(workspace: Workspace, issue: Issue) -> dict[str, str]:
    hass, values = workspace.hass, issue["translation_placeholders"] or {}
    section = f"issues.{issue['translation_key'] or issue['issue_id']}"
    texts = await run_on(hass.loop, async_texts(hass, issue["domain"], section))

    def fill(found: re.Match[str]) -> str:
        return MASK if is_secret_name(found[1]) else str(values.get(found[1], found[0]))

    return {key: _PLACEHOLDER.sub(fill, text) for key, text in texts.items()}


def _item(issue: Issue, texts: Mapping[str, str]) -> Item:
    return Item(
        id=issue_id(issue),
        name=texts.get("title") or issue["translation_key"] or issue["issue_id"],
        config={"ignored": issue["ignored"]},
        facts=drop_empty(
            severity=issue["severity"],
            fixable=issue["is_fixable"] or None,
            ignored=issue["ignored"] or None,
            breaks_in=issue["breaks_in_ha_version"],
        ),
    )


def _ignoring(description: str, *, ignored: bool) -> Operation:
    async def plan(_: Workspace, item: Item, __: Mapping[str, Any]) -> list[EditRequest]:
        return [EditRequest(kind=Repair.name, id=item.id, config={"ignored": ignored})]

    return Operation(description, plan, edits=True)


class Repair(Operated):
    """The kind `repair`. Ignoring one is an edit, and can be undone."""

    name = "repair"
    description = (
        "Problems that Home Assistant reports; the id is integration/issue_id. Fix a fixable "
        "one with ha_run_flow (flow: repair)."
    )
    fields: ClassVar[Mapping[str, str]] = {"ignored": "true hides it from the user's list"}
    example: ClassVar[Any] = {"ignored": True}
    operations: ClassVar[Mapping[str, Operation]] = {
        "ignore": _ignoring("Hide it from the user's list", ignored=True),
        "unignore": _ignoring("Show it again", ignored=False),
    }

    async def items(self, workspace: Workspace) -> Sequence[Item]:
        """Return every open issue, with its title in the home's language."""
        return [_item(it, await _texts(workspace, it)) for it in await open_issues(workspace)]

    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        """Return an issue with its whole text."""
        issue = next((it for it in await open_issues(workspace) if issue_id(it) == item_id), None)
        if issue is None:
            return None
        item = _item(issue, texts := await _texts(workspace, issue))
        # A fixable one explains itself in the first step of its flow.
        steps = (it for key, it in texts.items() if key.endswith(".description"))
        fix = {"flow": "repair", "integration": issue["domain"], "issue_id": issue["issue_id"]}
        more = drop_empty(
            title=item.name,
            description=texts.get("description") or next(steps, None),
            learn_more=issue["learn_more_url"],
            fix={"ha_run_flow": fix} if issue["is_fixable"] else None,
        )
        return replace(item, facts={**item.facts, **more})

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        """Refuse to create or delete an issue, which only its integration can do."""
        if edit.before is None or edit.after is None:
            raise self._not_editable()
        return edit

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        """Allow `ignored` and nothing else."""
        issues = [
            ValidationIssue("Only ignored can be set.", (it,))
            for it in edit.after
            if it != "ignored"
        ]
        if not isinstance(edit.after.get("ignored"), bool):
            issues.append(ValidationIssue("It must be true or false.", ("ignored",)))
        return issues

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        """Forbid ignoring this integration's own Repairs, which are warnings to the owner."""
        return Impact(hazards=forbidden(edit.id.partition("/")[0]))

    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        """Ignore it, or stop ignoring it."""
        domain, _, issue_id = edit.id.partition("/")
        fields = {"domain": domain, "issue_id": issue_id, "ignore": edit.after["ignored"]}
        await _IGNORE(workspace.hass, fields, context)
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        """Save the issue registry."""
        await save(workspace.hass, lookups.registry(workspace.hass, "issue"))
