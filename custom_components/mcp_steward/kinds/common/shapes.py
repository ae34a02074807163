"""Checking the shape of a config that is kept as JSON."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import probatio

from ...compat.services import issues_of
from ...helpers.thread_bridge import yield_periodically
from ...model.near import nearest, words
from ...model.trees import leaves
from ...model.validation import ValidationIssue
from ...yamledit import Tagged
from ..base import Edit, Workspace


def tag_issues(config: Any) -> list[ValidationIssue]:
    """Return an issue for each YAML tag, which only a YAML file can resolve."""
    return [
        ValidationIssue(f"{leaf.tag} works only in a YAML file.", path)
        for path, leaf in leaves(config)
        if isinstance(leaf, Tagged)
    ]


def schema_issues(schema: Callable[[Any], Any], config: Any) -> list[ValidationIssue]:
    """Return an issue for each error that a schema finds."""
    if tags := tag_issues(config):
        return tags
    try:
        schema(config)
    except probatio.Invalid as err:
        return issues_of(err)
    return []


def normalised(schema: Callable[[Any], Any], edit: Edit) -> Edit:
    """Normalize `edit.after` to how it will read back. A faulty one is left for `check` to explain."""
    if edit.after is not None and not edit.restoring and not tag_issues(edit.after):
        with suppress(probatio.Invalid):
            return replace(edit, after=filled(schema(edit.after)))
    return edit


def filled(config: dict[str, Any]) -> dict[str, Any]:
    """Leave out the fields without a value."""
    return {key: it for key, it in config.items() if it not in (None, "")}


def unknown_name(what: str, config: Any, key: str, names: Iterable[str]) -> list[ValidationIssue]:
    """Return an issue if a field's value is not among the names."""
    value, names = config.get(key), sorted(names)
    if not isinstance(value, str) or value in names:
        return []
    return [
        ValidationIssue(f"Unknown {what} '{value}'.", (key,), nearest(value, names) or names[:5])
    ]


async def entities_called(workspace: Workspace, name: str, domain: str | None = None) -> list[str]:
    """Return the caller's entities that have this name, or else those whose names hold its words."""
    entities, wanted = workspace.registries.entities, words(name[:200])
    ids = is_visible(workspace, domain) if domain else sorted(entities.keys() - workspace.hidden)
    holding = {
        it: own
        async for it in yield_periodically(ids if wanted else ())
        if (info := entities.get(it)) and {*wanted} <= {*words(info.name)}
        # Only what is shown may match, or a caller could test guesses at a secret in a name.
        if {*wanted} <= {*(own := words(workspace.scrub(info.name)))}
    }
    return [it for it, own in holding.items() if own == wanted] or list(holding)


def is_visible(workspace: Workspace, domain: str) -> list[str]:
    """Return the entities of a domain that exist for the caller."""
    return sorted(workspace.registries.by_domain[domain] - workspace.hidden)
