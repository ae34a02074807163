"""The file and the line on which a reference is written."""

from contextlib import suppress

from ...automation.mentions import Sense, in_text
from ...automation.references import Reference
from ...config_files.access import is_yaml
from ...config_files.includes import Spot
from ...config_files.trees import Trees
from ...model.errors import StewardError
from ...model.trees import Path, at
from ...yamledit import YamlEditError
from ..yaml_helpers.configs import written_path
from .configs import IndexedConfig
from .other_sources import Files


def written_at(
    files: Files, entry: IndexedConfig, reference: Reference
) -> tuple[str | None, int | None]:
    """Return the file and the line, which an object in Home Assistant's storage does not have."""
    item = entry.item
    # The file may have been saved again since it was read.
    with suppress(StewardError, YamlEditError, LookupError):
        if item.file and (version := files.draft.version(item.file)):
            if not is_yaml(item.file):
                return item.file, 1 + version.text.count("\n", 0, _offset(version.text, reference))
            file, path = item.file, reference.path
            if entry.kind == "dashboard":
                file, path = _through_includes(Trees(files.draft), file, path)
            elif entry.kind == "helper" and (definition := files.definition(item)):
                file, path = written_path(definition, path)
            elif found := files.located(item):
                # A group may be written as its bare list of entities.
                path = (*found.path, *path[not isinstance(found.data, dict) :])
            return file, _line(files, file, path, reference)
    return item.file, item.line


def _through_includes(trees: Trees, file: str, path: Path) -> tuple[str, Path]:
    spot: Spot = trees.open(file)
    for step in path:
        spot = trees.walk.follow(spot)
        inside = trees.walk.items(spot) if spot.is_list else dict(trees.walk.entries(spot))
        spot = inside[step]
    return spot.file, spot.path


def _offset(text: str, reference: Reference) -> int:
    sense = reference.kind if reference.kind in Sense else Sense.ENTITY
    found = sorted(in_text(text, reference.path), key=lambda it: it.sense != sense)
    spelt = (it.name[0] for it in found if it.id == reference.id)
    return next(spelt, max(text.find(reference.id), 0))


def _line(files: Files, file: str, path: Path, reference: Reference) -> int:
    """Find the line of a reference.

    A text may span lines, folded in any way, so its words are counted in the source.
    """
    document = files.draft.document(file)
    line, text = document.line(path), at(document.data, path)
    version = files.draft.version(file)
    if version is None or not isinstance(text, str) or path[-1:] == (reference.id,):
        return line
    if "lines" not in version.indexes:
        version.indexes["lines"] = version.text.split("\n")
    rows: list[str] = version.indexes["lines"]
    start = _offset(text, reference)
    word = reference.id if reference.id in text else reference.id.partition(".")[2]
    wanted = text.count(word, 0, start + len(word))
    for number in range(line, min(line + len(text.split()) + text.count("\n") + 1, len(rows)) + 1):
        if (wanted := wanted - rows[number - 1].count(word)) <= 0:
            return number
    return line
