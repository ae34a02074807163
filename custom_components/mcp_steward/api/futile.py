"""Refusing settings and rules that name real things, and still could never take effect."""

import asyncio
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.errors import Code, StewardError
from ..model.text import Text
from ..policy.rules import entities_of
from ..policy.settings import Rule, Settings
from .runtime import Runtime

if TYPE_CHECKING:
    from ..server.app import App


async def async_refuse_futile(
    runtime: Runtime, old: Settings, new: Settings, *, from_form: bool
) -> None:
    """Check only what an edit adds, so that what has lost its effect since blocks no other edit."""
    rules = [it for it in new.rules if it not in old.rules and (it.tools or _lists(it) > 1)]
    folders = [it for it in new.file_roots if it not in old.file_roots]
    git = [it for it in ("git_commits", "git_history") if getattr(new, it) > getattr(old, it)]

    async def check(app: App) -> None:
        await app.registries.refresh()
        for rule in rules:
            _check_reads(rule)
            # A script may save a rule before its entities exist.
            if from_form and _lists(rule) > 1 and not entities_of(app.registries, rule):
                raise StewardError(Code.INVALID, Text("error.rule_disjoint"), field="entities")
        await asyncio.to_thread(_check_disk, Path(runtime.hass.config.config_dir), folders, git)

    if rules or folders or git:
        await runtime.thread.run(check)


def _lists(rule: Rule) -> int:
    return sum(map(bool, (rule.entities, rule.areas, rule.labels)))


def _check_reads(rule: Rule) -> None:
    """A tool that only reads is either refused as a whole, or answers."""
    # The tools are first imported on the server's thread, which keeps them out of HA's start-up.
    from ..features.catalog import TOOLS  # noqa: PLC0415

    named = [[it for it in TOOLS if fnmatchcase(it.name, pattern)] for pattern in rule.tools]
    if not (named and all(named)) or any(it.writes or it.runs_code for own in named for it in own):
        return
    if rule.decision == "ask":
        raise StewardError(Code.INVALID, Text("error.read_cannot_wait"), field="tools")
    if _lists(rule):
        raise StewardError(Code.INVALID, Text("error.read_of_entities"), field="tools")


def _check_disk(root: Path, folders: list[str], git: list[str]) -> None:
    from ..config_files.git import Git  # noqa: PLC0415

    for folder in folders:
        path = root.resolve() / folder
        if not path.is_dir() or path.resolve() != path:
            message = Text("error.no_folder", folder_id=folder[:100])
            raise StewardError(Code.INVALID, message, field="file_roots")
    if git and not Git(root).is_usable():
        raise StewardError(Code.INVALID, Text("error.no_repository"), field=git[0])
