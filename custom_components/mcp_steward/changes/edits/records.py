"""What the journal keeps of a change, so that it can be undone or settled after a crash."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from ...config_files import FileChange
from ...kinds import KINDS
from ...kinds.base import Edit
from ...model.errors import Code, StewardError
from ...yamledit import Document, Patch, Tagged, YamlEditError, dump

_VERSION = 2


@dataclass(frozen=True, slots=True)
class FilePatch:
    """The change to one file, as hunks."""

    file: str
    patch: Patch
    existed: bool
    exists: bool

    @classmethod
    def of(cls, change: FileChange) -> FilePatch:
        """Build the patch from a file's change, keeping only the lines that differ."""
        return cls(
            change.file,
            Patch.between(change.before or "", change.after or ""),
            change.before is not None,
            change.after is not None,
        )

    def reverted(self, current: str | None, *, exactly: bool = False) -> FileChange | None:
        """Return the change that takes this one out of the file as it is now, if there is one."""
        if exactly and Patch.between(current or "", "").before != self.patch.after:
            return None
        if (current is not None) != self.exists or (
            text := self.patch.revert(current or "")
        ) is None:
            return None
        return FileChange(self.file, current, text if self.existed or text else None)


@dataclass(frozen=True, slots=True)
class Record:
    """The edits and file patches of one change.

    It holds configs whole, with any secret that was typed into them.
    """

    edits: Sequence[Edit]
    files: Sequence[FilePatch]

    def as_json(self) -> dict[str, Any]:
        """Return the stored form. Its keys are on people's disks, and never change."""
        edits = [
            {
                "kind": it.kind,
                "id": it.id,
                "before": pack(it.before),
                "after": pack(it.after),
                "file": it.file,
                "kept": pack(it.kept),
                "moved_from": it.moved_from,
            }
            for it in self.edits
        ]
        files = [
            {
                "file": it.file,
                "patch": it.patch.as_json(),
                "existed": it.existed,
                "exists": it.exists,
            }
            for it in self.files
        ]
        return {"version": _VERSION, "edits": edits, "files": files}

    @classmethod
    def from_json(cls, data: Any) -> Record:
        """Read the stored form, of this or an earlier version."""
        try:
            return cls._read(data if "version" in data else _from_version_1(data))
        except (LookupError, TypeError, ValueError, YamlEditError) as err:
            message = "What the journal kept of that change is damaged, or of a newer release."
            raise StewardError(Code.FAILED, message) from err

    @classmethod
    def _read(cls, data: dict[str, Any]) -> Record:
        if data["version"] > _VERSION:
            raise ValueError(data["version"])
        edits = [
            Edit(
                kind=KINDS[it["kind"]].name,
                id=it["id"],
                before=unpack(it["before"]),
                after=unpack(it["after"]),
                file=it["file"],
                kept=unpack(it["kept"]),
                moved_from=it.get("moved_from"),
            )
            for it in data["edits"]
        ]
        files = [
            FilePatch(it["file"], Patch.from_json(it["patch"]), it["existed"], it["exists"])
            for it in data["files"]
        ]
        return cls(edits, files)


def _from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """Convert a record of version 1, which had lists in place of mappings."""
    keys = {
        "edits": ("kind", "id", "before", "after", "file", "kept"),
        "files": ("file", "patch", "existed", "exists"),
    }
    parts = {name: [dict(zip(keys[name], it, strict=True)) for it in data[name]] for name in keys}
    return {"version": _VERSION, **parts}


def pack(value: Any) -> Any:
    """Prepare a value for JSON.

    What only YAML has, such as tags, dates and numbers as keys, is written as YAML.
    """
    if isinstance(value, dict):
        if "$yaml" in value or not all(isinstance(key, str) for key in value):
            return {"$yaml": dump(value)}
        return {key: pack(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [pack(item) for item in value]
    odd_number = isinstance(value, (int, float)) and not abs(value) < 2**63
    return (
        {"$yaml": dump([value]), "one": True}
        if odd_number or isinstance(value, (Tagged, date, bytes))
        else value
    )


def unpack(value: Any) -> Any:
    """Read what `pack` wrote."""
    if isinstance(value, dict):
        if "$yaml" in value:
            data = Document.parse(value["$yaml"]).data
            return data[0] if value.get("one") else data
        return {key: unpack(item) for key, item in value.items()}
    return [unpack(item) for item in value] if isinstance(value, list) else value
