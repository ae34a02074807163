"""Finding the object that an edit request means, and working out the edit."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ...helpers.thread_bridge import compute, yield_periodically
from ...kinds import KINDS
from ...kinds.base import Edit, EditRequest, Item, Kind, Workspace
from ...kinds.registries.fields import label_ids
from ...model.errors import Code, StewardError
from ...model.near import nearest, words
from ...model.trees import check_depth
from ...model.values import as_list, digest, strings
from ...policy.redaction.restore import overwrites_secret, restored
from ...policy.scope import CallerScope
from ...policy.shown import redacted, redacted_in_steps, retyped
from .compose import compose


def is_visible(scope: CallerScope, item: Item) -> bool:
    """Tell whether the object exists for the caller."""
    return item.entity_id not in scope.hidden and (
        item.device_id is None or scope.sees_device(item.device_id)
    )


def hash_of(scope: CallerScope, config: object) -> str:
    """Hash a config as it is shown. Hashing a PIN in it would let a caller work the PIN out."""
    return digest(redacted(scope, config))


async def find(kind: Kind, workspace: Workspace, scope: CallerScope, text: str) -> Item:
    """Resolve an id, an entity id or an unambiguous name."""
    item = await _find(kind, workspace, scope, text)
    if item.entity_id and item.facts.get("editable") is False and item.file is None:
        # Such a config is made from the entity's attributes, in which no tag is left.
        return replace(item, config=scope.redactor.mask_attributes(item.entity_id, item.config))
    return item


async def _find(kind: Kind, workspace: Workspace, scope: CallerScope, text: str) -> Item:
    if (item := await kind.get(workspace, text)) and is_visible(scope, item):
        return item
    items = [it for it in await kind.items(workspace) if is_visible(scope, it)]
    wanted = words(text)
    named = [
        it
        async for it in yield_periodically(items)
        if wanted
        and wanted in (words(scope.redactor.text(it.name)), words(it.id), words(it.entity_id or ""))
    ]
    if len(named) == 1:
        return await kind.get(workspace, named[0].id) or named[0]
    if named:
        raise StewardError(
            Code.AMBIGUOUS,
            f"'{text}' names more than one {kind.name}; use its id.",
            candidates=[it.id for it in named[:10]],
        )
    spellings = {
        name.lower(): it.id
        async for it in yield_periodically(items)
        for name in (scope.redactor.text(it.name), it.entity_id, it.id)
        if name
    }
    near = list(dict.fromkeys(spellings[it] for it in nearest(text, spellings)))
    raise StewardError(
        Code.NOT_FOUND,
        f"No {kind.name} '{text[:200]}'.",
        did_you_mean=near,
        unreadable=kind.problems(workspace)[:5],
    )


def patch_runs(requests: Sequence[EditRequest]) -> list[range]:
    """Group the steps into ranges: consecutive patches of one object together, and each other step alone."""

    def target(number: int) -> Any:
        request = requests[number]
        bare = EditRequest(kind=request.kind, id=request.id, allow_missing=request.allow_missing)
        is_patch = request.id and request.patch and replace(request, patch=None) == bare
        return bare if is_patch and KINDS[request.kind].has_body else number

    groups = (list(group) for _, group in groupby(range(len(requests)), target))
    return [range(it[0], it[-1] + 1) for it in groups]


def joined(run: Sequence[EditRequest]) -> EditRequest:
    """Return one step that does what a run of steps does."""
    if len(run) == 1:
        return run[0]
    return replace(run[0], patch=[operation for it in run for operation in it.patch or ()])


async def edit_for(
    workspace: Workspace, scope: CallerScope, request: EditRequest
) -> tuple[Edit, bool]:
    """Return the edit, and whether it puts a value in the place of a secret."""
    if request.exact:
        await compute(require_visible, scope, request.exact.before)
        return request.exact, False
    kind = KINDS[request.kind]
    for pair in kind.synonyms:
        if all((request.config or {}).get(key) is not None for key in pair):
            raise StewardError(Code.INVALID, f"{' and '.join(pair)} mean the same. Give only one.")
    if request.op != "delete" and (request.id is None or request.create):
        return await _creation(kind, workspace, request), False
    item = await _existing(kind, workspace, scope, request)
    await compute(require_visible, scope, item.config)
    shown = await redacted_in_steps(scope, item.config)
    if request.if_hash is not None and request.if_hash != await compute(digest, shown):
        raise StewardError(
            Code.CONFLICT,
            f"The {kind.name} '{item.id}' has changed since you read it.",
            next="Read it again with ha_get, and make your edit on that.",
        )
    if request.op == "delete":
        return Edit(
            kind=kind.name, id=item.id, before=item.config, after=None, file=item.file
        ), False
    is_move = request.file not in (None, item.file)
    if is_move and kind.movable and item.file is None:
        raise StewardError(
            Code.INVALID,
            f"'{item.id}' is stored by Home Assistant, not in a file.",
            next="To have it in YAML, delete it in one change and create it with `file` in the next.",
        )
    if is_move and not kind.movable:
        raise StewardError(
            Code.INVALID, f"'{item.id}' is edited where it lives; `file` is for new objects."
        )
    data = request.config, request.patch
    after, guessing = await compute(_edited, kind, request, item.config, shown, data=data)
    after = _relabelled(workspace, request, after)
    edit = Edit(
        kind=kind.name,
        id=item.id,
        before=item.config,
        after=after,
        file=request.file or item.file,
        moved_from=item.file if is_move else None,
    )
    return edit, guessing


def _edited(kind: Kind, request: EditRequest, config: Any, shown: Any) -> tuple[Any, bool]:
    """Return the new config, and whether it puts a value in the place of a secret."""
    asks_else = request.file or request.add_labels or request.remove_labels
    stays = asks_else and request.config is None and request.patch is None
    sent = shown if stays else retyped(shown, compose(kind, request, shown))
    check_depth(sent)
    return restored(config, shown, sent), overwrites_secret(shown, sent)


def _relabelled(workspace: Workspace, request: EditRequest, config: Any) -> Any:
    """Add and remove labels, and leave the others."""
    if not (request.add_labels or request.remove_labels):
        return config
    own = map(str, as_list(config.get("labels")))
    removed = label_ids(workspace, request.remove_labels)
    labels = [*own, *label_ids(workspace, request.add_labels)]
    return config | {"labels": sorted({*labels} - {*removed})}


async def _existing(
    kind: Kind, workspace: Workspace, scope: CallerScope, request: EditRequest
) -> Item:
    if request.id is None:
        raise StewardError(Code.INVALID, "An id is required.")
    planned = workspace.planned.get((kind.name, request.id))
    if planned is None:
        try:
            item = await find(kind, workspace, scope, request.id)
        except StewardError as err:
            if err.code is Code.NOT_FOUND and request.op != "delete":
                err.details["next"] = _next_for_missing(kind, workspace, request.id)
            raise
        if (planned := workspace.planned.get((kind.name, item.id))) is None:
            return item
    if planned.after is None:
        raise StewardError(Code.CONFLICT, f"An earlier step deletes '{planned.id}'.")
    return Item(id=planned.id, name="", config=planned.after, file=planned.file)


def _next_for_missing(kind: Kind, workspace: Workspace, item_id: str) -> str:
    for edit in workspace.planned.values():
        if (kind.name, item_id) in KINDS[edit.kind].provides(workspace, edit):
            return (
                "It exists only once this change is made. Set its area or labels in a second one."
            )
    return kind.if_missing


def _new_config(kind: Kind, request: EditRequest) -> Any:
    sent = compose(kind, request, None)
    check_depth(sent)
    # A new object takes the current spelling of a key.
    sent = {
        next((new for new, old in kind.synonyms if old == key and new not in sent), key): it
        for key, it in sent.items()
    }
    return restored(None, None, sent)


async def _creation(kind: Kind, workspace: Workspace, request: EditRequest) -> Edit:
    after = await compute(_new_config, kind, request, data=(request.config, request.patch))
    after = _relabelled(workspace, request, after)
    item_id = request.id or await kind.new_id(workspace, after)
    planned = workspace.planned.get((kind.name, item_id))
    if planned.after is not None if planned else await kind.get(workspace, item_id):
        raise StewardError(
            Code.CONFLICT,
            f"The {kind.name} '{item_id}' exists already.",
            next="To change it, give its id without create.",
        )
    return Edit(kind=kind.name, id=item_id, before=None, after=after, file=request.file)


def require_visible(scope: CallerScope, config: Any) -> None:
    """Refuse to edit what the caller is shown only in part, since the rest would be lost."""
    if scope.hidden and any(scope.conceal(text) != text for text in strings(config)):
        raise StewardError(
            Code.DENIED, "The owner has not opened all of this object to this client."
        )
