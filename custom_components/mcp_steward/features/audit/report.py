"""Ranking findings, folding those that are alike, and writing them out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...config_files.secret_tags import is_secret_tag
from ...helpers.thread_bridge import yield_periodically
from ...model.trees import along, leaves
from ...model.validation import pointer
from ...model.values import digest, drop_empty, encode, truncate
from ...policy.redaction.text import mask_quotes
from .context import AuditContext
from .finding import SEVERAL, Advice, Finding, Place, Severity, Step

_RANKS = {severity: rank for rank, severity in enumerate(Severity)}
_EXAMPLES = 5
_FIXED_AT_ONCE = 10
_MESSAGE = 400


@dataclass(frozen=True, slots=True)
class Group:
    """The findings of one check that are told as one."""

    check: str
    members: list[Finding]

    @property
    def severity(self) -> Severity:
        """The severity of its worst member."""
        return self.members[0].severity

    @property
    def key(self) -> str:
        """A key that stays the same for as long as the fault is there.

        It is stored, so its form must not change.
        """
        first = self.members[0]
        return digest(
            [self.check, first.alike or [first.place.kind, first.place.id, first.place.path]]
        )

    async def advice(self, most: int) -> tuple[list[Advice], list[Step], int]:
        """Return the advice for the first members, its steps each once, and how many those mend."""
        found = [await it.advise() for it in self.members[:most] if it.advise]
        if len(found) > 1 and found[0].for_all:
            return found, list(found[0].for_all), len(self.members)
        steps = {encode(step): step for it in found for step in it.fix}
        return found, list(steps.values()), sum(bool(it.fix) for it in found)


async def ranked(found: Sequence[tuple[str, Finding]], *, fold: bool) -> list[Group]:
    """Order findings by severity, then as the checks are ordered, then by how many are alike."""
    groups: dict[tuple[str, object], Group] = {}
    checks: dict[str, int] = {}
    async for number, (check, finding) in yield_periodically(enumerate(found)):
        checks.setdefault(check, len(checks))
        key = check, (fold and finding.alike) or number
        groups.setdefault(key, Group(check, [])).members.append(finding)
    keyed = []
    async for number, group in yield_periodically(enumerate(groups.values())):
        group.members.sort(key=lambda it: (_RANKS[it.severity], it.place.kind, it.place.id))
        order = _RANKS[group.severity], checks[group.check], -len(group.members)
        keyed.append((*order, group.members[0].place.id, number, group))
    return [it[-1] for it in sorted(keyed)]


@dataclass(frozen=True, slots=True)
class Report:
    """The outcome of an audit. Pass its lines through `CallerScope.scrub` before anyone reads them."""

    context: AuditContext
    groups: Sequence[Group]
    incomplete: dict[str, list[str]]
    """By check, what it could not see."""
    not_run: Sequence[str]

    def summary(self) -> dict[str, Any]:
        """Count the findings, and say what was left out."""
        return {"counts": dict(Counter(it.severity.value for it in self.groups))} | drop_empty(
            incomplete=self.incomplete, on_request=list(self.not_run)
        )

    async def lines(self, window: slice = slice(None), room: float = float("inf")) -> list[Any]:
        """Write out some findings: at least one, and no more than fit in `room` bytes."""
        lines: list[Any] = []
        async for group in yield_periodically(self.groups[window]):
            line = await self._line(group)
            room -= len(encode(line))
            if room < 0 and lines:
                break
            lines.append(self.context.scope.echo(line) if self.context.draft else line)
        return lines

    def message(self, finding: Finding) -> str:
        """Return a finding's message, which must not quote a value that is written as a secret."""
        place = finding.place
        written = list(along(place.entry.item.config, place.path))[-1] if place.entry else None
        if any(is_secret_tag(it) for _, it in leaves(written)):
            return mask_quotes(finding.message)
        return finding.message

    async def _line(self, group: Group) -> dict[str, Any]:
        first, *others = group.members
        message = self.message(first)
        if others and first.alike:
            message = f"{first.alike.replace(SEVERAL, str(len(group.members)), 1)} One: {message}"
        if len(message) > _MESSAGE:
            # Cut afterwards, a secret or a hidden id would no longer be recognised.
            shown = message if self.context.draft else self.context.scope.scrub(message)
            message = f"{shown[:_MESSAGE]}..."
        advice, fix, mended = await group.advice(_FIXED_AT_ONCE)
        return drop_empty(
            severity=group.severity.value,
            check=group.check,
            message=message,
            **self.where(first.place),
            count=len(group.members) if others else None,
            also=self._also(first.place, [it.place for it in others]),
            did_you_mean=list(advice[0].near) if advice and not fix else None,
            fix=fix,
            fix_covers=mended if 0 < mended < len(group.members) else None,
        )

    def _also(self, first: Place, others: Sequence[Place]) -> list[str]:
        labels = [it.id if it.kind == first.kind else f"{it.kind} {it.id}" for it in others]
        for index, place in enumerate(others[:_EXAMPLES]):
            if place.entry is None and (line := self.where(place).get("line")):
                labels[index] += f":{line}"
        return truncate(labels, _EXAMPLES)

    def where(self, place: Place) -> dict[str, Any]:
        """Return a place with its file and line."""
        where: dict[str, Any] = {"kind": place.kind, "id": place.id}
        if place.entry is None:
            if place.kind == "file" and place.path:
                where |= {
                    "file": place.id,
                    "line": self.context.files.document(place.id).line(place.path),
                }
            return where
        item, files = place.entry.item, self.context.files
        line = item.line
        if item.file and (place.path or line is None):
            document, start = files.document(item.file), ()
            if place.kind in ("automation", "script", "scene"):
                found = files.find(place.kind, item.id) or files.objects(place.kind)
                start = next((it.path for it in found if it.data is item.config), ())
            if start or line is None:
                # An include ends the path in this file.
                path = (*start, *place.path)
                line = document.line(path[: len(list(along(document.data, path))) - 1])
        name = item.name if item.name not in ("", place.id) else None
        return where | {"name": name, "file": item.file, "line": line, "path": pointer(place.path)}
