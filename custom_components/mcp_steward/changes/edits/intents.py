"""Working out the edit that one intent asks for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ...home.hop import compute
from ...kinds import KINDS
from ...kinds.base import Edit, Intent, Item, Kind, Workspace
from ...model.errors import Code, StewardError
from ...model.trees import check_depth
from ...model.values import digest, strings
from ...policy.redaction.restore import overwrites_secret, restored
from ...policy.shown import redacted_in_steps, retyped
from ...policy.view import View
from .compose import compose
from .lookup import find


def patch_runs(intents: Sequence[Intent]) -> list[range]:
    """Group the steps by position: patches of one body that follow each other, and the rest singly."""

    def target(number: int) -> Any:
        intent = intents[number]
        bare = Intent(kind=intent.kind, id=intent.id, allow_missing=intent.allow_missing)
        is_patch = intent.id and intent.patch and replace(intent, patch=None) == bare
        return bare if is_patch and KINDS[intent.kind].has_body else number

    groups = (list(group) for _, group in groupby(range(len(intents)), target))
    return [range(it[0], it[-1] + 1) for it in groups]


def joined(run: Sequence[Intent]) -> Intent:
    """Return one step that does what a run of steps does."""
    if len(run) == 1:
        return run[0]
    return replace(run[0], patch=[operation for it in run for operation in it.patch or ()])


async def edit_for(workspace: Workspace, view: View, intent: Intent) -> tuple[Edit, bool]:
    """Return the edit, and whether it puts a value in the place of a secret."""
    if intent.exact:
        await compute(require_in_sight, view, intent.exact.before)
        return intent.exact, False
    kind = KINDS[intent.kind]
    for pair in kind.synonyms:
        if all((intent.config or {}).get(key) is not None for key in pair):
            raise StewardError(Code.INVALID, f"{' and '.join(pair)} mean the same. Give only one.")
    if intent.op != "delete" and (intent.id is None or intent.create):
        return await _creation(kind, workspace, intent), False
    item = await _existing(kind, workspace, view, intent)
    await compute(require_in_sight, view, item.config)
    shown = await redacted_in_steps(view, item.config)
    if intent.if_hash is not None and intent.if_hash != await compute(digest, shown):
        raise StewardError(
            Code.CONFLICT,
            f"The {kind.name} '{item.id}' has changed since you read it.",
            next="Read it again with ha_get, and make your edit on that.",
        )
    if intent.op == "delete":
        return Edit(
            kind=kind.name, id=item.id, before=item.config, after=None, file=item.file
        ), False
    is_move = intent.file not in (None, item.file)
    if is_move and not kind.movable:
        raise StewardError(
            Code.INVALID, f"'{item.id}' is edited where it lives; `file` is for new objects."
        )
    data = intent.config, intent.patch
    after, guessing = await compute(_edited, kind, intent, item.config, shown, data=data)
    edit = Edit(
        kind=kind.name,
        id=item.id,
        before=item.config,
        after=after,
        file=intent.file or item.file,
        moved_from=item.file if is_move else None,
    )
    return edit, guessing


def _edited(kind: Kind, intent: Intent, config: Any, shown: Any) -> tuple[Any, bool]:
    """Return the new config, and whether it puts a value in the place of a secret."""
    only_moves = intent.file and intent.config is None and intent.patch is None
    sent = shown if only_moves else retyped(shown, compose(kind, intent, shown))
    check_depth(sent)
    return restored(config, shown, sent), overwrites_secret(shown, sent)


async def _existing(kind: Kind, workspace: Workspace, view: View, intent: Intent) -> Item:
    if intent.id is None:
        raise StewardError(Code.INVALID, "An id is required.")
    planned = workspace.planned.get((kind.name, intent.id))
    if planned is None:
        try:
            item = await find(kind, workspace, view, intent.id)
        except StewardError as err:
            if err.code is Code.NOT_FOUND and intent.op != "delete":
                err.details["next"] = _next_for_missing(kind, workspace, intent.id)
            raise
        if (planned := workspace.planned.get((kind.name, item.id))) is None:
            return item
    if planned.after is None:
        raise StewardError(Code.CONFLICT, f"An earlier step deletes '{planned.id}'.")
    return Item(id=planned.id, name="", config=planned.after, file=planned.file)


def _next_for_missing(kind: Kind, workspace: Workspace, item_id: str) -> str:
    if kind.name != "entity":
        return "To make a new one, set create or leave out the id."
    for edit in workspace.planned.values():
        if ("entity", item_id) in KINDS[edit.kind].provides(workspace, edit):
            return (
                "It exists only once this change is made. Set its area or labels in a second one."
            )
    return "ha_search finds an entity by its name."


def _new_config(kind: Kind, intent: Intent) -> Any:
    sent = compose(kind, intent, None)
    check_depth(sent)
    # A new object takes the current spelling of a key.
    sent = {
        next((new for new, old in kind.synonyms if old == key and new not in sent), key): it
        for key, it in sent.items()
    }
    return restored(None, None, sent)


async def _creation(kind: Kind, workspace: Workspace, intent: Intent) -> Edit:
    after = await compute(_new_config, kind, intent, data=(intent.config, intent.patch))
    item_id = intent.id or await kind.new_id(workspace, after)
    planned = workspace.planned.get((kind.name, item_id))
    if planned.after is not None if planned else await kind.get(workspace, item_id):
        raise StewardError(
            Code.CONFLICT,
            f"The {kind.name} '{item_id}' exists already.",
            next="To change it, give its id without create.",
        )
    return Edit(kind=kind.name, id=item_id, before=None, after=after, file=intent.file)


def require_in_sight(view: View, config: Any) -> None:
    """Refuse to edit what the caller is shown only in part, since the rest would be lost."""
    if view.hidden and any(view.conceal(text) != text for text in strings(config)):
        raise StewardError(
            Code.DENIED, "The owner has not opened all of this object to this client."
        )
