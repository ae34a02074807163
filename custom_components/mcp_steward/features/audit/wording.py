"""Findings as the owner reads them, on the Health page and under Repairs."""

from typing import Any

from ...changes.wording.edits import name_of
from ...changes.wording.names import Names, word
from ...model.text import Text
from ...model.values import drop_empty
from .finding import Place
from .report import Group, Report

_FIXED_AT_ONCE = 100


def worded(report: Report, group: Group) -> dict[str, Any]:
    """Word a group of findings, without secrets and without what the report's scope hides."""
    names, (first, *others) = Names(report.context.registries), group.members
    title = name = _name(names, first.place)
    message = report.message(first)
    text = first.for_owner or message
    if others and (alike := first.alike_for_owner or first.alike):
        title = Text(alike.key, **{**alike.values, "count": len(group.members)})
        text = Text("finding.example", name=name, finding=text)
    where = report.where(first.place)
    shown = drop_empty(
        key=group.key,
        check=group.check,
        severity=group.severity.value,
        title=title,
        text=text,
        detail=str(message) if first.for_owner else None,
        entity_id=first.place.id if first.place.kind == "entity" else None,
        place=":".join(str(where[it]) for it in ("file", "line") if where.get(it)),
    )
    also = [_name(names, it.place) for it in others]
    return report.context.scope.scrub(shown | {"also": also})  # type: ignore[no-any-return]


async def advice(report: Report, group: Group) -> dict[str, Any]:
    """Return the fix for a group and how many of it that mends, or else what may have been meant."""
    found, steps, mends = await group.advice(_FIXED_AT_ONCE)
    if steps:
        shown = {"fix": {"changes": steps, "mends": mends, "of": len(group.members)}}
    else:
        shown = drop_empty(
            near=found and list(map(Names(report.context.registries).thing, found[0].near))
        )
    return report.context.scope.scrub(shown)  # type: ignore[no-any-return]


def gaps(report: Report) -> list[str]:
    """Say what each check could not see."""
    found = (
        Text(
            "gap.of",
            check=word("check", check),
            gap=it if isinstance(it, Text) else Text("gap.unread"),
        )
        for check, texts in report.incomplete.items()
        for it in texts
    )
    return report.context.scope.scrub(list(dict.fromkeys(found)))  # type: ignore[no-any-return]


def _name(names: Names, place: Place) -> str:
    if place.entry and (name := place.entry.item.name) not in ("", place.id):
        return name
    return name_of(names, place.kind, place.id)
