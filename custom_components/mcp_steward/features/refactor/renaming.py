"""Renaming entities, and rewriting the automations and all else that refers to them."""

from collections.abc import Iterable, Mapping

from ...automation.listeners import Role
from ...automation.swap import Swap
from ...changes.edits.planner import Planner
from ...changes.edits.renames import in_order, set_off
from ...compat.recorded_ids import recorded
from ...helpers.thread_bridge import yield_periodically
from ...kinds import KINDS
from ...kinds.registries.entity import renaming
from ...model.errors import Code, StewardError, raise_all
from ...model.text import Text
from ...model.values import drop_empty, truncate
from ..base import Call
from ..references.uses import Uses
from .edits import LISTED, Refactoring, Rewriting


async def rename(call: Call, uses: Uses, planner: Planner, asked: Mapping[str, str]) -> Refactoring:
    """Stage the renames, and the edits of everything that refers to the entities."""
    workspace, ids = planner.workspace, await _resolved(call, asked)
    rewriting = Rewriting(uses, workspace, Swap(ids))
    requests = [
        renaming(item, new)
        async for old, new in yield_periodically(ids.items())
        if (item := await KINDS["entity"].get(workspace, old))
    ]
    await planner.add(requests)
    await planner.add(await rewriting.requests([("entity", it) for it in ids], []))
    notes = drop_empty(history=await _history(call, ids), may_trigger=await may_trigger(call, ids))
    if len(ids) != 1:
        shown = dict(list(ids.items())[:LISTED])
        notes = drop_empty(renamed=len(ids) or None, entity_ids=shown) | notes
        return Refactoring(Text("summary.rename_many", count=len(ids)), rewriting, notes)
    ((old, new),) = ids.items()
    return Refactoring(
        Text("summary.rename", old_id=old, new_id=new), rewriting, {"entity_id": new} | notes
    )


async def _resolved(call: Call, asked: Mapping[str, str]) -> dict[str, str]:
    """Return the new ids by the old ones, without those that stay."""
    ids: dict[str, str] = {}
    errors: list[StewardError] = []
    names = call.names
    async for text, new in yield_periodically(asked.items()):
        try:
            old = await names.entity(text, exact=True)
        except StewardError as err:
            errors.append(err)
        else:
            if old in ids:
                errors.append(StewardError(Code.INVALID, f"{old} is given more than once."))
            ids[old] = new if "." in new else f"{old.partition('.')[0]}.{new}"
        if len(errors) > LISTED:
            break
    raise_all(errors)
    return {old: new for old, new in ids.items() if old != new}


async def _history(call: Call, ids: Mapping[str, str]) -> str | None:
    """Say whose history does not follow, because the recorder has some under the new id."""
    known = await recorded(call.scope.registries.hass, {*ids, *ids.values()})
    staying: dict[str, set[str]] = {}
    for old, in_cycle in in_order(ids).items():
        if not in_cycle:
            staying[old] = known[old] & staying.get(ids[old], known[ids[old]])
    if not (stuck := sorted(it for it, parts in staying.items() if parts)):
        return None
    olds, news = (", ".join(truncate(it, LISTED)) for it in (stuck, [ids[it] for it in stuck]))
    return f"Stays with {olds}: the recorder already has some for {news}."


async def may_trigger(call: Call, entity_ids: Iterable[str]) -> list[str]:
    """Name the automations that can start as these ids lose their states."""
    woken = {
        it.owner
        async for old in yield_periodically(entity_ids)
        for it in set_off(call.context.behaviors, old)
        if it.role is Role.TRIGGER
    }
    return sorted(woken - call.scope.hidden)[:LISTED]
