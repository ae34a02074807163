"""ha_audit: running the checks on the home, or on an object that is not saved yet."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...automation.references import references
from ...changes.edits.checks import vet_templates
from ...changes.edits.effects import PlannerDeps
from ...helpers.thread_bridge import compute
from ...kinds import kind_named
from ...kinds.base import Edit, Item, Workspace
from ...kinds.common.yaml_object import YamlObject
from ...kinds.index.configs import IndexedConfig
from ...model.arguments import Arg, limit, texts
from ...model.errors import Code, StewardError
from ...model.near import nearest
from ...model.replies import Page
from ...model.text import Text
from ...model.values import drop_empty, truncate
from ...policy.scope import CallerScope
from ..base import Call, Tool
from .checks import CHECKS
from .context import AuditContext, Check, LoadedAutomation
from .finding import Finding, Place, Severity
from .report import Report, ranked

_KINDS = ("automation", "script", "scene", "dashboard", "helper")


async def take_draft(
    context: AuditContext, kind_name: str, config: dict[str, Any]
) -> list[Finding]:
    """Narrow the audit to a draft, and return what Home Assistant would refuse in it.

    Its tags stay text, so that no secret is read on behalf of a caller who cannot write.
    """
    kind, workspace = kind_named(kind_name), context.workspace
    if kind.name not in _KINDS:
        raise StewardError(
            Code.INVALID,
            f"A draft is one of: {', '.join(_KINDS)}.",
            next="For other kinds, use ha_set with dry_run.",
        )
    own_id = config.get("id") if kind.name == "automation" else None
    edit = Edit(kind=kind.name, id=str(own_id or "draft"), before=None, after=config)
    named = await compute(list, references(config), data=config)
    entry = IndexedConfig(kind.name, Item(id=edit.id, name="", config=config), tuple(named))
    await vet_templates(context.deps.sandbox, context.scope, edit)
    if not isinstance(kind, YamlObject):
        edit = await kind.stage(workspace, replace(edit, id=await kind.new_id(workspace, config)))
    issues = await kind.check(workspace, edit)
    automation = None
    if isinstance(kind, YamlObject) and kind.name != "scene" and not issues:
        with suppress(StewardError):
            plain = await kind.filled_in(workspace, config) if "use_blueprint" in config else config
            automation = LoadedAutomation(
                entry, f"{kind.name}.draft", await compute(type(kind).parse, plain)
            )
            await context.deps.behaviors.prepare(automation.entity_id, automation.behavior)
    if issues and kind.name in ("automation", "script"):
        context.unread.append("How it would behave is checked once it is valid.")
    context.draft, context.drafted = entry, automation
    return [Finding(Severity.ERROR, Place.of(entry, it.path), it.message) for it in issues]


ALL = "all"
_GAPS = 3


async def audit(  # noqa: PLR0913
    deps: PlannerDeps,
    workspace: Workspace,
    scope: CallerScope,
    checks: Collection[str] = (),
    *,
    draft: tuple[str, dict[str, Any]] | None = None,
    fold: bool = True,
) -> Report:
    """Run the named checks, or the usual ones. A draft is a kind and a config. Call on our loop."""
    chosen = _chosen(checks, for_draft=draft is not None)
    files = await deps.config_index.catch_up(workspace)
    await deps.behaviors.refresh()
    context = AuditContext(deps, workspace, files, scope)
    context.asked = [it.name for it in chosen] if checks else ()
    found = []
    if draft:
        context.unread.clear()
        found = [("invalid", it) for it in await take_draft(context, *draft)]
    gaps = {ALL: context.unread}
    for check in chosen:
        context.gaps = gaps[check.name] = []
        try:
            async for finding in check.run(context):
                found.append((check.name, finding))
        except Exception as err:  # noqa: BLE001
            context.gaps.append(Text("gap.failed", error=deps.policy.explain(err, scope)["error"]))
    return Report(
        context,
        await ranked(found, fold=fold),
        drop_empty(**{name: truncate([*dict.fromkeys(it)], _GAPS) for name, it in gaps.items()}),
        []
        if checks or draft
        else [it.name for it in CHECKS.values() if it.on_request or it.more_on_request],
    )


_FOR_AN_UPDATE = ("update", "updates", "upgrade", "breaking_changes", "deprecations")


def _chosen(names: Collection[str], *, for_draft: bool) -> list[Check]:
    usable = {name: it for name, it in CHECKS.items() if it.for_drafts or not for_draft}
    wanted = {name.strip().lower().replace(" ", "_") for name in names}
    wanted = {"deprecated" if it in _FOR_AN_UPDATE else it for it in wanted}
    if wrong := sorted(wanted - {ALL, *usable}):
        raise StewardError(
            Code.INVALID,
            f"No check {', '.join(repr(it[:60]) for it in wrong[:10])}"
            f"{' for a draft' if for_draft else ''}.",
            did_you_mean=nearest(wrong[0], usable),
            checks=[ALL, *usable],
        )
    if not wanted:
        return [it for it in usable.values() if for_draft or not it.on_request]
    return [it for name, it in usable.items() if wanted & {ALL, name}]


_PAGE = 15
_PAGE_BYTES = 4500


async def _run(call: Call) -> Page:
    arguments = call.arguments
    if ("kind" in arguments) != ("config" in arguments):
        raise StewardError(Code.INVALID, "A draft needs both kind and config; the home, neither.")
    report = await audit(
        call.context,
        call.workspace(),
        call.scope,
        arguments.get("checks", ()),
        draft=(arguments["kind"], arguments["config"]) if "kind" in arguments else None,
        fold=not arguments.get("unfold"),
    )
    room = _PAGE_BYTES if arguments["limit"] == _PAGE else float("inf")
    lines = await report.lines(call.window, room)
    return Page("findings", lines, len(report.groups), report.summary())


TOOL = Tool(
    name="ha_audit",
    title="Find what is wrong",
    description=(
        "Ranked faults of the home, or of a draft (kind + config): unknown references, broken or "
        "clashing automations, dead devices, batteries. Pass a finding's fix to ha_apply as changes."
    ),
    arguments={
        "checks": texts("Names of checks; all adds those for tidiness", aliases=("check",)),
        "kind": Arg("string"),
        "config": Arg("object"),
        "unfold": Arg("boolean", "List similar findings one by one"),
        "limit": limit(_PAGE),
    },
    run=_run,
    for_guests=False,
)
