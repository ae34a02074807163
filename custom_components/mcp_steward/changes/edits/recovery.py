"""Taking back a change that a crash cut short. Nobody was told that it was made."""

from homeassistant.core import Context

from ...config_files import FileChange
from ...kinds import KINDS
from ...kinds.base import Edit, Workspace
from ...model.errors import StewardError
from ...yamledit import Patch, same
from .records import Record
from .transaction import holds, roll_back


async def recover(workspace: Workspace, record: Record) -> list[str]:
    """Restore what is as the change left it. Returns what somebody has edited since."""
    left: list[str] = []
    files: list[FileChange] = []
    for patch in record.files:
        current = workspace.files.read(patch.file)
        if (current is not None) == patch.existed and Patch.between(
            current or "", ""
        ).before == patch.patch.before:
            continue
        if change := patch.reverted(current):
            files.append(change)
        else:
            left.append(patch.file)
    edits: list[Edit] = []
    for edit in record.edits:
        try:
            item = await KINDS[edit.kind].current(workspace, edit)
        except StewardError:
            left.append(f"{edit.kind} {edit.id}")
            continue
        now = item.config if item else None
        if edit.file in left:
            continue
        # Home Assistant may have loaded a file before it was put back, so those are all loaded again.
        if edit.file or (not same(now, edit.before) and holds(now, edit.after)):
            edits.append(edit)
        elif not same(now, edit.before):
            left.append(f"{edit.kind} {edit.id}")
    return left + await roll_back(workspace, files, edits, Context())
