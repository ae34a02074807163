"""The git history of the configuration folder, and what is not committed yet."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
import re
from typing import override

from ...config_files.git import Commit, Git
from ...model.errors import Code, StewardError
from ...model.values import drop_empty, truncate
from ...policy.redaction.files import mask_file, mask_named
from ..base import Edit, Item, Kind, Workspace
from .texts import MOST_BYTES, Configuration, read, text_diff

_LISTED = 200
_FILES = 30
_LINES = 200
_NAME = re.compile(r"[0-9a-f]{4,64}|HEAD(?:~\d{1,4})?")
_OFF = (
    "Git is off for this client. It takes the setting git_history, and a client that may see "
    "the whole home."
)
_UNCOMMITTED = "uncommitted"


class GitCommit(Kind):
    """The kind `commit`. It shows only the files that the caller could also read as a `file`."""

    name = "commit"
    description = (
        "A commit in the configuration folder's git history, with its diff, if the owner has turned "
        "git on. Read-only; its id is a hash, HEAD or such as HEAD~2. The id uncommitted gives "
        "the branch, the status of each file and the diff since the last commit."
    )

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        if not _is_on(workspace):
            return []
        return await asyncio.to_thread(_listed, workspace)

    @override
    def problems(self, workspace: Workspace) -> list[str]:
        return [] if _is_on(workspace) else [_OFF]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        if not _is_on(workspace):
            return None
        if item_id.lower() in (_UNCOMMITTED, "status", "diff"):
            return await asyncio.to_thread(_uncommitted, workspace)
        return (
            await asyncio.to_thread(_read, workspace, item_id) if _NAME.fullmatch(item_id) else None
        )

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        raise StewardError(Code.INVALID, "A commit can only be read. ha_undo takes a change back.")


def _is_on(workspace: Workspace) -> bool:
    """A commit's message or an old version of a file may tell of anything, hidden or not."""
    return workspace.sources.access.git_history() and not workspace.hidden


def _item(commit: Commit, **more: object) -> Item:
    message = mask_named("", commit.message)
    return Item(
        id=commit.id,
        name=message.partition("\n")[0],
        config=drop_empty(message=message, **more),
        facts={"by": commit.author, "at": commit.at},
    )


def _listed(workspace: Workspace) -> list[Item]:
    git = Git(workspace.sources.root)
    commits = [_item(it) for it in git.log(_LISTED)]
    if changed := git.status()[1]:
        pending = Item(id=_UNCOMMITTED, name="", config={}, facts={"files": len(changed)})
        return [pending, *commits]
    return commits


def _diff(workspace: Workspace, file: str, old: str | None, new: str | None) -> dict[str, str]:
    if old is None or new is None:
        return {}
    # Whole texts are masked first: a hunk alone may not show that its lines are secret.
    lines = text_diff(*(mask_file(workspace.hass, file, it) for it in (old, new)))
    return {file: "\n".join(truncate(lines, _LINES)) or "Only secrets or line ends differ."}


def _read(workspace: Workspace, name: str) -> Item | None:
    git = Git(workspace.sources.root)
    if not (found := git.log(1, name)):
        return None
    files = git.files(found[0].id)
    diffs: dict[str, str] = {}
    for file in islice(filter(Configuration(workspace).is_open, files), _FILES):
        diffs |= _diff(workspace, file, *(git.text(blob, MOST_BYTES) for blob in files[file]))
    return _item(found[0], diff=diffs, files_not_shown=len(files) - len(diffs) or None)


def _uncommitted(workspace: Workspace) -> Item:
    git = Git(workspace.sources.root)
    branch, files = git.status()
    status = {
        it: files[it] for it in islice(filter(Configuration(workspace).is_open, files), _LISTED)
    }
    diffs: dict[str, str] = {}
    for file in islice(status, _FILES):
        # One that is too large, or is no text, has only its status.
        with suppress(StewardError):
            old = git.text(git.committed_blob(file), MOST_BYTES)
            diffs |= _diff(workspace, file, old, read(workspace, file) or "")
    config = drop_empty(
        branch=branch,
        clean=not files,
        status=status,
        diff=diffs,
        files_not_shown=len(files) - len(status) or None,
    )
    return Item(id=_UNCOMMITTED, name="", config=config)
