"""Working out which thing an id or a name stands for."""

from ...changes.edits.missing import is_open
from ...compat.services import ServiceInfo
from ...kinds.index.configs import IndexedConfig
from ...model.errors import Code, StewardError
from ...model.values import ENTITY_ID
from ..names import Names
from .uses import Uses

_PLACES = ("area", "floor", "label", "device")
_BY_ID = (
    "automation",
    "script",
    "scene",
    "dashboard",
    "blueprint",
    "energy",
    "snapshot",
    "scenario",
)
KINDS = ("entity", *_PLACES, "service", *_BY_ID)


def entry_of(uses: Uses, kind: str, name: str) -> IndexedConfig | None:
    """Return the object that defines a thing, if it has one."""
    config_index = uses.config_index
    if kind == "entity":
        own = (it for it in config_index.entries.values() if it.kind != "energy")
        found = next((it for it in own if it.item.entity_id == name), None)
    else:
        keys = (f"{kind}:{it}" for it in (name, f"automation/{name}", f"script/{name}"))
        found = next(filter(None, map(config_index.entries.get, keys)), None)
        found = found or config_index.other_sources.get(f"{kind}:{name}")
    return found if found and is_open(uses.scope, found) else None


def _by_id(uses: Uses, kind: str, text: str) -> tuple[str, str] | None:
    scope = uses.scope
    if kind in _PLACES:
        known = text in getattr(scope.registries, f"{kind}s")
        return (kind, text) if known and (kind != "device" or scope.sees_device(text)) else None
    if kind == "service":
        known = bool(ENTITY_ID.fullmatch(text) and ServiceInfo.find(scope.registries.hass, text))
        # A script is known by its entity.
        return (kind, text) if known and not (scope.hidden and text.startswith("script.")) else None
    if (entry := entry_of(uses, kind, text)) is None:
        return None
    if kind == "blueprint":
        return kind, entry.item.id.partition("/")[2]
    own = entry.item.entity_id if kind != "energy" else None
    return ("entity", own) if own else (kind, entry.item.id)


async def subject(
    uses: Uses, names: Names, text: str, kind: str | None, *, exact: bool = False
) -> tuple[str, str]:
    """Return a kind and an id. What is gone is still found for as long as something names it."""
    kinds, lower = [kind] if kind else KINDS, text.lower()
    if uses.scope.has(lower) and kind in (None, "entity", lower.partition(".")[0]):
        return "entity", lower
    found = {it for name in kinds if name != "entity" and (it := _by_id(uses, name, text))}
    if not found and uses.scope.visibility is None:
        gone = (it for it in kinds if it in ("entity", "service", *_PLACES, "blueprint"))
        found = {(it, text) for it in gone if uses.direct(it, text)}
        found -= {("service", text)} if ("entity", text) in found else set()
    if found:
        return _only(text, found)
    try:
        return await _by_name(names, text, kind, exact=True)
    except StewardError as err:
        if exact or err.code is not Code.NOT_FOUND:
            raise
    return await _by_name(names, text, kind, exact=False)


async def _by_name(names: Names, text: str, kind: str | None, *, exact: bool) -> tuple[str, str]:
    found, errors = set(), []
    for name in ("entity", *_PLACES) if kind is None else [kind if kind in _PLACES else "entity"]:
        try:
            if name == "entity":
                found.add(
                    (name, await names.entity(text, [kind] if kind in _BY_ID else (), exact=exact))
                )
            else:
                found.add((name, names.place(name, text, exact=exact)))
        except StewardError as err:
            if err.code is Code.AMBIGUOUS:
                raise
            errors.append(err)
    if not found:
        near = [it for err in errors for it in err.details.get("did_you_mean", ())]
        message = f"There is no {kind or 'such thing as'} '{text[:200]}', and nothing names it."
        raise StewardError(Code.NOT_FOUND, message, did_you_mean=[*dict.fromkeys(near)][:5])
    # A device's main entity goes by its name, and is what people mean.
    if {name for name, _ in found} == {"entity", "device"}:
        found = {it for it in found if it[0] == "entity"}
    return _only(text, found)


def _only(text: str, found: set[tuple[str, str]]) -> tuple[str, str]:
    if len(found) > 1:
        raise StewardError(
            Code.AMBIGUOUS,
            f"'{text}' names more than one thing; give its kind.",
            candidates=[f"{kind} {name}" for kind, name in sorted(found)],
        )
    return next(iter(found))
