"""What the registries' kinds share: flat configs, checked field by field."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, override

import probatio

from homeassistant.helpers import config_validation as cv

from ...compat import registries
from ...compat.services import error_text
from ...model.errors import Code, StewardError, raise_all
from ...model.near import nearest, words
from ...model.validation import ValidationIssue
from ...model.values import as_list
from ..base import Edit, Kind, Workspace

TEXT = probatio.All(cv.string, str.strip, probatio.Length(min=1, max=1000))
TEXTS = probatio.All(cv.ensure_list, [TEXT], lambda texts: list(dict.fromkeys(texts)))
TEXT_SET = probatio.All(TEXTS, lambda texts: sorted(texts))  # noqa: PLW0108


@dataclass(frozen=True, slots=True)
class Field:
    """One setting."""

    valid: Callable[[Any], Any]
    help: str = ""
    names: str | None = None
    """The kind of place that it holds ids of. Names are turned into those."""


NAME = Field(TEXT)
ICON = Field(cv.icon, "Such as mdi:sofa")
AREA = Field(TEXT, "An area's id or name", "area")
LABELS = Field(TEXTS, "All of its labels, by id or name", "label")
ALIASES = Field(TEXT_SET, "Other names, for voice assistants")


def _is_empty(value: Any) -> bool:
    return value is None or value is False or value in ([], {})


def changed(edit: Edit) -> set[str]:
    """Name the fields that an edit changes."""
    before, after = edit.before or {}, edit.after or {}
    return {key for key in {*before, *after} if before.get(key) != after.get(key)}


def place_names(workspace: Workspace, kind: str, scope: str | None = None) -> dict[str, str]:
    """Return the names of places by id, as they are after the edits so far."""
    hass = workspace.hass
    found = {
        key: it.name
        for key, it in registries.entries(hass, kind).items()
        if scope is None or registries.scope_of(hass, key) == scope
    }
    for edit in [it for (own, _), it in workspace.planned.items() if own == kind]:
        found.pop(edit.id, None)
        if edit.after is not None and scope in (None, edit.after.get("scope")):
            found[edit.id] = str(edit.after.get("name"))
    return found


def _exists(workspace: Workspace, kind: str, key: str, scope: str | None) -> bool:
    if edit := workspace.planned.get((kind, key)):
        return edit.after is not None and scope in (None, edit.after.get("scope"))
    if scope:
        return registries.scope_of(workspace.hass, key) == scope
    return registries.entry(workspace.hass, kind, key) is not None


class Registered(Kind):
    """Base class of the registry kinds.

    A config holds only the fields that are set, in the order of `settings`.
    """

    settings: ClassVar[Mapping[str, Field]]
    required: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.fields = {key: it.help for key, it in getattr(cls, "settings", {}).items()}

    def shown(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return the config for these values."""
        ordered = dict.fromkeys(self.settings) | dict(values)
        return {key: it for key, it in ordered.items() if not _is_empty(it)}

    def _tidy(
        self, workspace: Workspace, edit: Edit
    ) -> tuple[dict[str, Any], list[ValidationIssue]]:
        """Return `edit.after` as it would read back, and what is wrong with its new values."""
        values, before = dict(edit.after), edit.before or {}
        issues: list[ValidationIssue] = []
        for key, other in self.synonyms:
            if other in values:
                values[key] = values.pop(other)
        for key, value in values.items():
            if (field := self.settings.get(key)) is None:
                if key not in before:
                    message = f"'{key}' is not a field of this {self.name}."
                    issues.append(ValidationIssue(message, (key,), nearest(key, self.settings)))
            elif not _is_empty(value) and value != before.get(key):
                try:
                    values[key] = field.valid(value)
                except probatio.Invalid as err:
                    issues.append(ValidationIssue(f"{key}: {error_text(err.msg)}", (key,)))
                else:
                    if field.names:
                        values[key] = _Finder(workspace, field.names, key, issues).ids(
                            values[key], before.get(key)
                        )
        config = self.shown(values)
        issues += [
            ValidationIssue(f"{it} is required.", (it,)) for it in self.required if it not in config
        ]
        return config, issues

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.after is None or edit.restoring:
            return edit
        return replace(edit, after=self._tidy(workspace, edit)[0])

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        config, issues = self._tidy(workspace, edit)
        if issues:
            return issues
        return [
            ValidationIssue(message, (key,))
            for key, field in self.settings.items()
            if field.names
            for place in ids_in(config.get(key))
            if (message := _out_of_step(workspace, edit, key, (field.names, place)))
        ]


def label_ids(workspace: Workspace, texts: Iterable[str]) -> list[str]:
    """Return the ids of labels that are given by id or name, or raise."""
    issues: list[ValidationIssue] = []
    ids: list[str] = _Finder(workspace, "label", "labels", issues).ids(list(texts), ())
    raise_all([StewardError(Code.NOT_FOUND, it.message, did_you_mean=it.near) for it in issues])
    return ids


def ids_in(value: Any) -> Iterable[str]:
    """Return the ids in a field that names places: one, several, or one for each scope."""
    return value.values() if isinstance(value, dict) else as_list(value)


def _out_of_step(workspace: Workspace, edit: Edit, key: str, place: tuple[str, str]) -> str | None:
    """Say why a place cannot be used here, if another step of the change deletes it or makes it too late."""
    if (step := workspace.planned.get(place)) is None:
        return None
    if step.after is None:
        return f"This change deletes the {step.kind} '{step.id}'; leave it out."
    first = next(it for it in workspace.planned if it in (place, (edit.kind, edit.id)))
    if (step.before is None and first != place) or step.id not in ids_in(edit.after.get(key)):
        return f"A later step makes or names this {step.kind}; put that step first."
    return None


@dataclass(frozen=True, slots=True)
class _Finder:
    """Turns the names in one field into ids."""

    workspace: Workspace
    kind: str
    field: str
    issues: list[ValidationIssue]

    def ids(self, value: Any, old: Any) -> Any:
        """Resolve a field's names to ids.

        An id that the field had already stays, even if it leads nowhere.
        """
        if isinstance(value, dict):
            return {
                scope: it if it == (old or {}).get(scope) else self._id(it, scope)
                for scope, it in sorted(value.items())
                if it
            }
        if isinstance(value, list):
            return sorted({it if it in (old or ()) else self._id(it) for it in value})
        return self._id(value)

    def _id(self, text: str, scope: str | None = None) -> str:
        if _exists(self.workspace, self.kind, text, scope):
            return text
        names, wanted = place_names(self.workspace, self.kind, scope), words(text)
        found = [key for key, name in names.items() if name == text] or [
            key for key, name in names.items() if wanted and wanted == words(name)
        ]
        if len(found) == 1:
            return found[0]
        what = f"{scope} {self.kind}" if scope else self.kind
        spellings = {it.lower(): key for key, name in names.items() for it in (key, name)}
        near = found or list(dict.fromkeys(spellings[it] for it in nearest(text, spellings)))
        message = (
            f"'{text}' names more than one {what}; use its id."
            if found
            else f"There is no {what} '{text}'. An earlier step of ha_apply can create one."
        )
        self.issues.append(ValidationIssue(message, (self.field,), near))
        return text
