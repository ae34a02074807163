"""Planning edits of files, which hold other objects and have secrets in the middle of their text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ...automation.index import BehaviorIndex
from ...config_files.access import is_yaml
from ...config_files.definitions import TEMPLATE, TOP_KEYS
from ...const import MASK
from ...helpers.thread_bridge import compute
from ...kinds import KINDS
from ...kinds.base import Edit, EditRequest, Impact, Workspace
from ...kinds.files.checking import require_confined, require_loadable, skipped
from ...kinds.files.contents import how_to_load, implied_edits
from ...kinds.files.file import File, writable
from ...kinds.files.judging import OBJECTS, keys_impact
from ...kinds.files.texts import TEXT, config_of, data_of, read
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError, raise_all
from ...model.trees import at, check_depth
from ...model.validation import pointer
from ...model.values import digest
from ...policy.disclosure import derivations, disclosures
from ...policy.redaction.data import mask_file_data
from ...policy.redaction.restore import overwrites_secret, restored, restored_text
from ...policy.scope import CallerScope
from ...policy.shown import masks, redacted
from ...yamledit import YamlEditError, same
from .compose import compose
from .requests import require_visible

_FILE = KINDS[File.name]
_DERIVING = tuple(TOP_KEYS - {TEMPLATE})
_BOM = "\ufeff"


async def file_edit(
    workspace: Workspace, scope: CallerScope, request: EditRequest
) -> tuple[Edit, bool]:
    """Return the edit, and whether it puts a value in the place of a secret."""
    if (path := request.id or request.file) is None:
        raise StewardError(Code.INVALID, "A file needs its path as the id, and create: true.")
    file = writable(workspace, path)
    item = await _FILE.get(workspace, file)
    if item is None and (request.op == "delete" or not (request.create or request.id is None)):
        raise StewardError(
            Code.NOT_FOUND, f"No file '{file}'.", next="ha_list lists them; create makes one."
        )
    if item and (request.create or request.id is None):
        raise StewardError(
            Code.CONFLICT, f"{file} exists already.", next="To change it, leave out create."
        )
    before = item.config if item else None
    await compute(require_visible, scope, before)
    if item and request.if_hash not in (None, digest(redacted(scope, before))):
        raise StewardError(
            Code.CONFLICT,
            f"{file} has changed since you read it.",
            next="Read it again with ha_get, and make your edit on that.",
        )
    edit = Edit(kind=File.name, id=file, before=before, after=None, file=file)
    if request.op == "delete":
        return edit, False
    if request.exact:
        return replace(edit, after={}, kept=request.exact.kept), False
    data = before, request.config, request.patch
    if is_yaml(file) and not _is_whole(request):
        text, guessing = await compute(_by_keys, workspace, scope, file, request, data=data)
    else:
        old = read(workspace, file) or ""
        text, guessing = await compute(_whole, scope, file, request, before, old, data=data)
    return replace(edit, after={}, kept=text), guessing


def _is_whole(request: EditRequest) -> bool:
    if request.config is not None:
        return isinstance(request.config.get(TEXT), str)
    return any(it.get("path") == f"/{TEXT}" for it in request.patch or ())


def _whole(
    scope: CallerScope, file: str, request: EditRequest, before: Any, old: str
) -> tuple[str, bool]:
    shown = redacted(scope, before)
    sent = compose(_FILE, request, shown)
    if (request.config or {}).get(TEXT) == "":
        sent = sent | {TEXT: ""}
    if list(sent) != [TEXT] or not isinstance(text := sent[TEXT], str):
        raise StewardError(
            Code.INVALID, f"Give the whole of {file} as text alone.", example=_FILE.example
        )
    if sent == shown:
        return old, False
    # A model writes neither of these, and the whole file would differ without them.
    if "\r\n" in old and "\r" not in text:
        text = text.replace("\n", "\r\n")
    if old.startswith(_BOM) and not text.startswith(_BOM):
        text = _BOM + text
    return restored_text(scope, file, old, text)


def _by_keys(
    workspace: Workspace, scope: CallerScope, file: str, request: EditRequest
) -> tuple[str, bool]:
    document = workspace.files.document(file)
    data = document.data
    named = mask_file_data(file, data)
    shown = redacted(scope, named)
    if isinstance(data, list):
        if request.config is not None:
            raise StewardError(Code.INVALID, f"{file} is a list. Give a patch, or all of its text.")
        sent = compose(_FILE, _within_list(request), {"list": shown}).get("list")
    else:
        sent = compose(_FILE, request, shown if isinstance(shown, dict) else None)
    check_depth(sent)
    real = restored(data, shown, sent)
    will_name = mask_file_data(file, real)
    will_show = redacted(scope, will_name)
    # A password helper's value is known only while it runs, so its place must go on masking it.
    if bared := [
        path
        for path, _ in masks(sent)
        if MASK not in str(at(will_name if at(named, path) == MASK else will_show, path))
    ]:
        message = f"That would show {pointer(bared[0])}. Remove it in the same patch."
        raise StewardError(Code.DENIED, message)
    try:
        text = document.set((), real).text
    except YamlEditError as err:
        raise StewardError(Code.INVALID, f"{file} cannot be edited: {err}.") from err
    return text, overwrites_secret(shown, sent)


def _within_list(request: EditRequest) -> EditRequest:
    """Point a patch at a list that is held in a mapping, as `compose` needs."""
    patch = [
        {
            key: f"/list/{it.lstrip('/')}".rstrip("/")
            if key in ("path", "from") and isinstance(it, str)
            else it
            for key, it in operation.items()
        }
        for operation in request.patch or ()
    ]
    return replace(request, patch=patch if request.patch is not None else None)


async def spanning(workspace: Workspace, edit: Edit) -> Edit:
    """Give a file's edit the text before and after the whole change, which may also edit objects in it."""
    if not KINDS[edit.kind].is_text:
        return edit
    sides = workspace.files.unedited(), workspace.files
    before, after = [await compute(config_of, workspace, edit.id, it.read(edit.id)) for it in sides]
    return replace(edit, before=before, after=after)


@dataclass(frozen=True, kw_only=True, slots=True)
class Contents:
    """The edits of objects, and their effects, that follow from editing files as text."""

    edits: Sequence[Edit] = ()
    """The edits of the objects in the files.

    They are checked and judged like any other, but not loaded.
    """
    parts: Sequence[Edit] = ()
    """The edits of the other keys, and of the YAML files that are not part of the configuration."""
    effect: ClassVar[Effect] = Effect(action="edit the configuration", kind=File.name)
    impact: Impact = field(default_factory=Impact)
    notes: dict[str, Any] = field(default_factory=dict)


def _is_planned(workspace: Workspace, implied: Edit) -> bool:
    """Tell whether the change already has a step that makes exactly this edit.

    A step sees the file as edited, so it may cover only a part of what changes.
    """
    step = workspace.planned.get((implied.kind, implied.id))
    return bool(step and same([step.before, step.after], [implied.before, implied.after]))


async def contents_of(
    behaviors: BehaviorIndex,
    workspace: Workspace,
    scope: CallerScope,
    edits: Sequence[Edit],
    *,
    anew: bool,
) -> Contents:
    """Look inside the files that are edited as files. Raises if they would not load."""
    if not (own := [it for it in edits if KINDS[it.kind].is_text]):
        return Contents()
    files, restoring = [it.id for it in own], own[0].restoring
    new, old = workspace.files, workspace.files.unedited()
    for file in () if restoring else files:
        require_confined(workspace, file)
    require_loadable(workspace)
    if not restoring:
        raise_all([StewardError(Code.INVALID, it) for it in skipped(workspace)])
    inner = [
        replace(it, restoring=restoring)
        for it in implied_edits(workspace, files)
        if not _is_planned(workspace, it)
    ]
    sides = [(it.key, it.before, it.after) for it in new.key_changes() if it.domain not in OBJECTS]
    apart = set(files) - new.loaded() - {it.file for it in inner}
    sides += [(it, data_of(old, it), data_of(new, it)) for it in sorted(apart)]
    parts = [
        Edit(kind=File.name, id=key, before={key: was}, after={key: now}) for key, was, now in sides
    ]
    impact = await keys_impact(workspace)
    revealing = [
        Effect(action=f"{part.id} {reason}", kind=File.name, hazard=Hazard.DISCLOSURE)
        for part in (() if restoring and not anew else parts)
        for reason in await disclosures(behaviors, scope, part.before, part.after)
        + (derivations(scope, part.before, part.after) if part.id.startswith(_DERIVING) else [])
    ]
    return Contents(
        edits=inner,
        parts=parts,
        impact=replace(impact, hazards=[*impact.hazards, *revealing]),
        notes=how_to_load(workspace, files),
    )
