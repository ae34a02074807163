"""YAML that no longer loads and, on request, what still does but is on its way out."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from functools import cache, partial

from ....compat.deprecations import async_exists, template_repairs
from ....config_files.definitions import TEMPLATE
from ....config_files.includes import Spot
from ....config_files.old_keys import OldKey, old_keys
from ....config_files.written import Block, Written
from ....helpers.thread_bridge import in_thread, run_on, yield_periodically
from ....kinds.files.file import File
from ....kinds.files.texts import Configuration
from ....kinds.system.repair import Issue, Repair, issue_id, open_issues
from ....model.errors import StewardError
from ....model.text import Text
from ...modernize.legacy_templates import obstacle
from ...modernize.steps import EVERY_FILE, Part, step_for
from ..context import AuditContext, Check
from ..finding import SEVERAL, Advice, Finding, Place, Severity

_NAME = "deprecated"
_MOVED = "platform_config_not_supported"
_UNSUPPORTED = ("platform_setup_not_supported", "config_entry_only", "no_platform_setup")


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    is_asked, is_open = _NAME in context.asked, cache(Configuration(context.workspace).is_open)
    async for finding in _everything(context, is_open, is_asked=is_asked):
        place = finding.place
        # A file that tells of a hidden entity is closed to the caller.
        if not context.scope.hidden or place.kind != File.name or is_open(place.id):
            yield finding


async def _everything(
    context: AuditContext, is_open: Callable[[str], bool], *, is_asked: bool
) -> AsyncIterator[Finding]:
    issues: list[Issue] = []
    with suppress(StewardError):
        issues = await open_issues(context.workspace)
    written = Written(context.files)
    placed: list[Issue] = []
    async for finding in _integrations(context, written, issues, placed):
        if is_asked or finding.severity is Severity.ERROR:
            yield finding
    async for key in yield_periodically(await in_thread(old_keys, context.files)):
        if is_asked or key.is_removed:
            yield _old_key(key, can_edit=is_open(key.file))
    for issue in issues if is_asked else ():
        if (version := issue["breaks_in_ha_version"]) and not _is_placed(issue, placed):
            text = Text("finding.breaks_in", integration=_integration(issue), version=version)
            yield Finding(Severity.WARNING, Place(Repair.name, issue_id(issue)), text)


def _is_placed(issue: Issue, placed: list[Issue]) -> bool:
    """The options of template entities in YAML are found in the files, by Home Assistant's rules."""
    key = issue["translation_key"] or ""
    return issue in placed or key.removesuffix("_blueprint") in template_repairs()


async def _advise(part: Part, file: str) -> Advice:
    return Advice([step_for(part, file)], for_all=[step_for(part, EVERY_FILE)])


def _old_key(key: OldKey, *, can_edit: bool) -> Finding:
    place, old = Place(File.name, key.file, path=key.path), str(key.path[-1])
    if key.is_removed:
        alike = Text("findings.removed_keys", count=SEVERAL) if can_edit else None
        advise = partial(_advise, Part.REMOVED_KEYS, key.file) if can_edit else None
        return Finding(Severity.WARNING, place, Text("finding.removed_key", key=old), alike, advise)
    severity = Severity.WARNING if key.is_warned_of else Severity.INFO
    if key.new:
        name = "finding.old_key_twice" if key.is_twin else "finding.old_key"
        text = Text(name, old=old, new=key.new)
    else:
        text = Text("finding.deprecated_key", key=key.advice or old)
    if key.breaks_in:
        text = Text("finding.until", finding=text, version=key.breaks_in)
    if not (key.can_be_renamed and can_edit):
        return Finding(severity, place, text, Text("findings.by_hand", count=SEVERAL))
    alike = Text("findings.old_keys", count=SEVERAL)
    return Finding(severity, place, text, alike, partial(_advise, Part.SYNTAX, key.file))


def _integration(issue: Issue) -> str:
    return str(issue["issue_domain"] or issue["domain"])


def _place(spot: Spot, *key: str) -> Place:
    return Place(File.name, spot.file, path=(*spot.path, *key))


async def _integrations(
    context: AuditContext, written: Written, issues: list[Issue], placed: list[Issue]
) -> AsyncIterator[Finding]:
    """Yield the keys and platforms that Home Assistant lacks, or has raised a Repair about."""
    hass = context.hass
    uses: list[tuple[str, str | None, Place]] = [
        (domain, None, _place(spot)) for domain, spot, _ in written.keys
    ]
    async for block in yield_periodically(written.blocks):
        if block.platform == TEMPLATE:
            yield await _legacy_template(context, written, block)
        else:
            uses.append((block.platform, block.domain, _place(block.spot, "platform")))
    exists = {
        it: await run_on(hass.loop, async_exists(hass, *it)) for it in {use[:2] for use in uses}
    }
    for name, domain, place in uses:
        if not exists[name, domain]:
            text = Text("finding.no_integration", integration=name)
            yield Finding(Severity.ERROR, place, text, Text("findings.gone", count=SEVERAL))
        for issue in _about(issues, name, domain):
            placed.append(issue)
            yield _repair(issue, name, place)


def _about(issues: list[Issue], name: str, domain: str | None) -> Iterator[Issue]:
    """Yield the Repairs about an integration's own key, or about its platform under a domain."""
    for issue in (it for it in issues if _integration(it) == name):
        key = issue["translation_key"] or ""
        platform = (issue["translation_placeholders"] or {}).get("platform_domain")
        if (key in (_MOVED, *_UNSUPPORTED) and platform == domain) or "yaml" in key:
            yield issue


def _repair(issue: Issue, name: str, place: Place) -> Finding:
    alike = Text("findings.unsupported", count=SEVERAL, integration=name)
    if issue["translation_key"] == _MOVED:
        return Finding(Severity.ERROR, place, Text("finding.own_key", integration=name), alike)
    if issue["translation_key"] in _UNSUPPORTED:
        return Finding(Severity.ERROR, place, Text("finding.no_yaml", integration=name), alike)
    text = Text("finding.yaml_deprecated", integration=name)
    if version := issue["breaks_in_ha_version"]:
        text = Text("finding.until", finding=text, version=version)
    return Finding(Severity.WARNING, place, text)


async def _legacy_template(context: AuditContext, written: Written, block: Block) -> Finding:
    place, text = _place(block.spot, "platform"), Text("finding.legacy_template")
    if why := await obstacle(context.workspace, written, block):
        alike = Text("findings.legacy_templates_by_hand", count=SEVERAL)
        return Finding(Severity.ERROR, place, Text("finding.both", first=text, second=why), alike)
    alike = Text("findings.legacy_templates", count=SEVERAL)
    return Finding(Severity.ERROR, place, text, alike, partial(_advise, Part.TEMPLATES, place.id))


CHECK = Check(_NAME, _run, more_on_request=True)
