"""One git commit for each change that writes files, if the owner wants that."""

import asyncio
from typing import Any

from ..config_files import FileChange, Sources
from ..config_files.git import Git
from ..model.errors import StewardError
from ..model.values import drop_empty
from ..policy.redaction.files import mask_named
from .edits.records import Record
from .journal import Change


async def commit_files(sources: Sources, change: Change, record: Record) -> dict[str, Any]:
    """Commit what an applied change wrote, and return what its reply should say of that."""
    if not (record.files and sources.access.git()):
        return {}
    try:
        return {"git": await asyncio.to_thread(_commit, sources, change, record)}
    except (StewardError, OSError, ValueError) as err:
        return {"git": {"not_committed": str(err)}}


def _commit(sources: Sources, change: Change, record: Record) -> dict[str, Any]:
    files, changes, moved = sources.draft(), [], {}
    for patch in record.files:
        if back := patch.reverted(now := files.read(patch.file), exactly=True):
            changes.append(FileChange(patch.file, back.after, now))
        else:
            moved[patch.file] = "it has uncommitted edits"
    paragraphs = (change.summary, change.reason, f"Change: {change.id}\n")
    message = mask_named("", "\n\n".join(filter(None, paragraphs)).replace("\0", ""))
    commit, left = Git(sources.root).commit(changes, message, change.caller.name)
    return drop_empty(commit=commit, left_out=moved | left)
