"""Building the fixes of findings, as `ha_apply` steps that do nothing once they are out of date."""

from collections.abc import Mapping, Sequence
from typing import Any

from rapidfuzz.distance import OSA

from ...changes.edits.requests import hash_of
from ...kinds import KINDS
from ...kinds.index.configs import IndexedConfig
from ...model.trees import Path, at
from ...model.validation import pointer
from ...policy.shown import redacted
from .context import AuditContext
from .finding import Advice, Place, Step

_SHORTEST_WORD = 5


def is_slip(name: str, near: Sequence[str]) -> bool:
    """Tell whether a name can only be a typo for the first of its near matches.

    `lamp_2` for `lamp_1`, or `tim` for `tom`, is as likely to be something else that is gone.
    """
    close = [it for it in near if OSA.distance(name, it) <= 2]
    if len(close) != 1 or close[0] != near[0]:
        return False
    written, meant = (it.replace(".", "_").split("_") for it in (name.lower(), near[0]))
    if [*filter(str.isdecimal, written)] != [*filter(str.isdecimal, meant)]:
        return False
    if "".join(written) == "".join(meant):
        return True
    return (
        len(written) == len(meant)
        and OSA.distance(name, near[0]) == 1
        and all(
            ours == theirs or ((ours + theirs).isalpha() and len(theirs) >= _SHORTEST_WORD)
            for ours, theirs in zip(written, meant, strict=True)
        )
    )


def patched(
    context: AuditContext,
    entry: IndexedConfig,
    values: Mapping[Path, Any],
    keys: Mapping[Path, str] | None = None,
) -> list[Step]:
    """Return a step that gives paths new values or keys.

    It guards them with `test` operations, not a hash, so several fixes of one object can be
    combined.
    """
    config = entry.item.config
    if entry is context.draft or not context.is_open(config):
        return []
    if (
        entry.kind in ("automation", "scene")
        and len(context.files.find(entry.kind, entry.item.id)) > 1
    ):
        return []
    patch: list[Step] = []
    for path in (*values, *(keys or {})):
        old = at(config, path)
        if old is None or redacted(context.scope, {path[-1]: old}) != {path[-1]: old}:
            return []
        patch.append({"op": "test", "path": pointer(path), "value": old})
    patch += [{"op": "replace", "path": pointer(path), "value": it} for path, it in values.items()]
    for path, key in (keys or {}).items():
        if key in at(config, path[:-1]):
            return []
        patch.append({"op": "move", "from": pointer(path), "path": pointer((*path[:-1], key))})
    return [{"op": "set", "kind": entry.kind, "id": entry.item.id, "patch": patch}]


async def replacing(context: AuditContext, place: Place, old: Any, new: Any) -> Advice:
    """Advise a new value, if the old one is written at that very place."""
    if place.entry is None or at(place.entry.item.config, place.path) != old:
        return Advice()
    return Advice(patched(context, place.entry, {place.path: new}))


async def changing(context: AuditContext, place: Place, config: Mapping[str, Any] | None) -> Advice:
    """Advise new settings for an object, or with None its removal."""
    item = await KINDS[place.kind].get(context.workspace, place.id)
    if item is None or not context.is_open(item.config):
        return Advice()
    step = {"kind": place.kind, "id": place.id, "if_hash": hash_of(context.scope, item.config)}
    return Advice([{"op": "set", **step, "config": config} if config else {"op": "delete", **step}])
