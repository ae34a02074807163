"""Entities, devices, areas, floors, labels and services that are named and do not exist."""

from collections.abc import AsyncIterator, Sequence
from functools import partial
import re

from ....automation.behavior import is_dynamic
from ....automation.references import Reference, is_switched_off
from ....changes.edits.missing import Existence
from ....compat import lookups
from ....helpers.thread_bridge import yield_periodically
from ....kinds.index.configs import IndexedConfig, index_key
from ....model.near import nearest
from ....model.text import Text, known
from ....model.trees import at
from ....model.values import REGISTRY_ID
from ..context import AuditContext, Check
from ..finding import SEVERAL, Advice, Finding, Place, Severity
from ..fixes import is_slip, patched

_HARMLESS = frozenset({"exclude", "include", "filter"})


async def _run(context: AuditContext) -> AsyncIterator[Finding]:
    # Calling a hidden entity unknown in a saved object would point at it.
    scope = context.scope if context.draft else context.deps.policy.owner_scope
    drafts = [context.drafted.behavior] if context.drafted else []
    existence = Existence(context.workspace, scope, drafts)
    removed = lookups.deleted_entity_ids(context.hass)
    async for entry in context.entries():
        missing: dict[str, list[Reference]] = {}
        async for it in yield_periodically(entry.references):
            if not existence.has(it) and _counts(context, entry, it):
                missing.setdefault(index_key(it.kind, it.id), []).append(it)
        for mentions in missing.values():
            first = mentions[0]
            kind = "entity" if first.kind == "maybe" else first.kind
            what = {"kind": known(f"unknown.{kind}", kind), "id": f"'{first.id}'"}
            is_code = bool(REGISTRY_ID.fullmatch(first.id))
            yield Finding(
                _severity(context, entry, first),
                Place.of(entry, first.path),
                Text("finding.unknown", **what),
                Text("findings.unknown", count=SEVERAL, **what),
                partial(_advice, context, entry, mentions, once_real=first.id in removed),
                for_owner=Text("finding.gone") if is_code else None,
                alike_for_owner=Text("findings.gone", count=SEVERAL) if is_code else None,
            )


def _counts(context: AuditContext, entry: IndexedConfig, it: Reference) -> bool:
    config = entry.item.config
    if is_switched_off(config, it.path):
        return False
    if entry.kind == "blueprint":
        return it.path[0] != "blueprint" and bool(entry.item.facts.get("used_by"))
    if entry.kind == "file":
        readers = [own.owner for own in context.deps.behaviors.listening_to(it.id)]
        # Many integrations have a device_id of their own.
        return (it.kind != "device" or "target" in it.path) and (
            not readers or any(map(context.scope.has, readers))
        )
    return entry.kind not in ("snapshot", "theme")


def _severity(context: AuditContext, entry: IndexedConfig, it: Reference) -> Severity:
    if entry.kind == "blueprint" or not _HARMLESS.isdisjoint(it.path):
        return Severity.INFO
    sure = it.kind != "maybe" or it.path[0] == "use_blueprint"
    dormant = context.is_off(entry)
    return (
        Severity.ERROR if sure and not dormant and entry.kind != "dashboard" else Severity.WARNING
    )


async def _advice(
    context: AuditContext, entry: IndexedConfig, mentions: Sequence[Reference], *, once_real: bool
) -> Advice:
    name = mentions[0].id
    near = await Existence(context.workspace, context.scope).near(mentions[0])
    # A shared domain alone makes any two ids look alike.
    stem = name.rpartition(".")[2]
    near = [it for it in near if nearest(stem, [it.rpartition(".")[2]])]
    if once_real or not is_slip(name, near):
        return Advice(near=near)
    whole = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    quoted = re.compile(rf"(?<=['\"]){re.escape(name)}(?=['\"])")
    values, keys = {}, {}
    for it in mentions:
        text = at(entry.item.config, it.path)
        if it.path[-1] == name:
            keys[it.path] = near[0]
        else:
            # In a template, the bare name of an area could be a variable or a word.
            pattern = quoted if "." not in name and is_dynamic(text) else whole
            values[it.path] = pattern.sub(near[0], text)
    return Advice(patched(context, entry, values, keys), near)


CHECK = Check("unknown_reference", _run, for_drafts=True)
