"""The git history of the configuration folder."""

import asyncio
from collections.abc import Sequence
import re
from typing import override

from ...config_files.git import Commit, Git
from ...model.errors import Code, StewardError
from ...model.values import drop_empty, truncate
from ...policy.redaction.files import mask_named
from ..base import Edit, Item, Kind, Workspace
from .texts import MOST_BYTES, Configuration, text_diff

_LISTED = 200
_FILES = 30
_LINES = 200
_NAME = re.compile(r"[0-9a-f]{4,64}|HEAD(?:~\d{1,4})?")
_OFF = "Git is off for this client. The owner turns it on with the setting git_commits."


class GitCommit(Kind):
    """Shows only the files that are open as files."""

    name = "commit"
    description = (
        "A commit in the configuration folder's git history, with its diff, if the owner has turned "
        "git on. Read-only; its id is a hash, HEAD or such as HEAD~2."
    )

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        if not _is_on(workspace):
            return []
        commits = await asyncio.to_thread(Git(workspace.sources.root).log, _LISTED)
        return [_item(it) for it in commits]

    @override
    def problems(self, workspace: Workspace) -> list[str]:
        return [] if _is_on(workspace) else [_OFF]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        if not (_is_on(workspace) and _NAME.fullmatch(item_id)):
            return None
        return await asyncio.to_thread(_read, workspace, item_id)

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        raise StewardError(Code.INVALID, "A commit can only be read. ha_undo takes a change back.")


def _is_on(workspace: Workspace) -> bool:
    """A commit's message may name anything, hidden or not."""
    return workspace.sources.access.git() and not workspace.hidden


def _item(commit: Commit, **more: object) -> Item:
    message = mask_named("", commit.message)
    return Item(
        id=commit.id,
        name=message.partition("\n")[0],
        config=drop_empty(message=message, **more),
        facts={"by": commit.author, "at": commit.at},
    )


def _read(workspace: Workspace, name: str) -> Item | None:
    git = Git(workspace.sources.root)
    if not (found := git.log(1, name)):
        return None
    files = git.files(found[0].id)
    diffs = {}
    for file in list(filter(Configuration(workspace).is_open, files))[:_FILES]:
        old, new = (git.text(blob, MOST_BYTES) for blob in files[file])
        if old is not None and new is not None:
            # Whole texts are masked first: a hunk alone may not show that its lines are secret.
            lines = text_diff(mask_named(file, old), mask_named(file, new))
            diffs[file] = "\n".join(truncate(lines, _LINES)) or "Only secrets or line ends differ."
    return _item(found[0], diff=diffs, files_not_shown=len(files) - len(diffs) or None)
