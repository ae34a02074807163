"""ha_search: entities, devices, places and the insides of configs, by words and filters."""

from collections.abc import Iterable, Mapping, Set as AbstractSet
from functools import cache
import re
from typing import Any

from rapidfuzz import fuzz

from ...helpers.thread_bridge import compute, yield_periodically
from ...index.registries import device_name
from ...index.targets import indirect
from ...kinds.index.configs import BODY_KINDS, IndexedConfig
from ...model.arguments import Arg, limit, texts
from ...model.errors import Code, StewardError
from ...model.near import slug, unknown, words
from ...model.replies import Page
from ...model.trees import Path, leaves
from ...model.validation import pointer
from ...model.values import ENTITY_ID, drop_empty, truncate
from ...policy.scope import CallerScope
from ...policy.shown import redacted
from ..base import Call, Tool
from ..exposure import EXPOSURE_ARGUMENTS, by_exposure
from ..names import Names
from ..states import entity_line, main_attributes
from ..unlisted import UNLISTED_ARGUMENTS, left_out, unlisted
from .files import FILE, find_lines, may_read_files
from .index import SearchIndex
from .language import Meanings, forms
from .states import in_states
from .words import Hits


def find_inside(
    search_index: SearchIndex,
    scope: CallerScope,
    query: str,
    kinds: Iterable[str],
    entities: AbstractSet[str] | None,
) -> list[str]:
    """Return the config index's keys for the objects that hold every word, or that name the id."""
    config_index = search_index.config_index
    # One that names a hidden entity would give it away by being found.
    without = (
        config_index.naming.union(config_index.naming.sets.keys() & scope.hidden)
        if scope.hidden
        else set()
    )
    if ENTITY_ID.fullmatch(query.lower()) and (
        naming := config_index.naming[query.lower()] - without
    ):
        found = sorted(naming)
    else:
        hits = search_index.bodies.find(query, None, without, lenient=False)
        found = [key for tier in hits.tiers for key in sorted(tier)]
    prefixes = tuple(f"{kind}:" for kind in kinds)
    return [
        key
        for key in found
        if key.startswith(prefixes)
        and (entity_id := config_index.entries[key].item.entity_id) not in scope.hidden
        and (entities is None or entity_id in entities)
    ]


async def inside_line(scope: CallerScope, entry: IndexedConfig, query: str) -> dict[str, Any]:
    """Return an object with the place in it that matches best."""
    wanted = " ".join(dict.fromkeys(words(query)))

    @cache
    def likeness(text: str) -> float:
        text = " ".join(words(text))
        share = min(1, len(text) / len(wanted))
        return fuzz.token_set_ratio(wanted, text) + fuzz.partial_ratio(wanted, text) * share

    def best_place(config: Any) -> tuple[Path, Any]:
        return max(
            leaves(redacted(scope, config)),
            key=lambda it: max(likeness(str(text)) for text in (it[1], *it[0][-2:])),
            default=((), ""),
        )

    path, leaf = await compute(best_place, entry.item.config)
    return drop_empty(
        kind=entry.kind,
        id=entry.item.id,
        name=entry.item.name,
        path=pointer(path),
        text=str(leaf)[:120],
    )


KINDS = ("entity", "device", "area", "floor", "label", *BODY_KINDS, FILE)
_PLACES = ("area", "floor", "label")
_STATE_WORDS = frozenset(
    {"on", "off", "open", "closed", "locked", "unlocked", "playing", "unavailable", "low"}
)
_LIKE_CONFIG = re.compile(r"\w[_:./]")
_NO_AREA = frozenset({"none", "null", "no_area", "unassigned"})
_MOST_WORDS = 12
_MOST_VALUES = 6
_MOST_COMPARED = 200
# An attribute with one of these words describes the entity, and is no reading of it.
_ABOUT_THE_ENTITY = frozenset({"class", "friendly", "icon", "max", "min", "step", "supported"})
_FILTERS = {"domain", *_PLACES, "state", "device_class", *EXPOSURE_ARGUMENTS}


async def _search(call: Call) -> Page:
    """Return ranked hits: those by name, then the objects and the files that hold the words."""
    search_index, scope, arguments, window = (
        call.context.search_index,
        call.scope,
        call.arguments,
        call.window,
    )
    await search_index.refresh()
    within = filtered(search_index, scope, call.names, arguments)
    entities = scope.registries.entities.keys()
    candidates = (it for it in (entities if within is None else within) if it in entities)
    if (passing := await by_exposure(scope.registries.hass, candidates, arguments)) is not None:
        within = passing
    query = arguments.get("query", "").strip("* ")
    if query:
        hits = _by_name(search_index, scope, query, within, devices="kinds" in arguments)
    elif within is not None:
        hits = Hits([within - scope.hidden_keys], [])
    else:
        raise StewardError(
            Code.INVALID, "Give a query or a filter.", example={"query": "kitchen lamp"}
        )
    inside: list[str] = []
    if query and not call.caller.guest:
        kinds = [it for it in arguments.get("kinds", BODY_KINDS) if it in BODY_KINDS]
        narrowed = within if _FILTERS.intersection(arguments) else None
        inside = find_inside(search_index, scope, query, kinds, narrowed)
        # In "open windows", the word that no name has is no sign that a config is meant.
        if inside and not _STATE_WORDS.issuperset(hits.ignored):
            hits = Hits([], [])
    in_files = await _in_files(
        call, query, is_found=bool(inside or (any(hits.tiers) and not hits.ignored))
    )
    if in_files and hits.ignored:
        hits = Hits([], [])
    hits, extra = _decluttered(call, query, hits)
    entries = search_index.config_index.entries
    named = sum(map(len, hits.tiers))
    inside = [
        key for key in inside if not any(entries[key].item.entity_id in tier for tier in hits.tiers)
    ]
    asked = set[str]().union(*map(forms, words(query)[:_MOST_WORDS]))
    lines = [
        _line(scope, key, asked)
        for key in search_index.index.ranked(hits.tiers, window.stop)[window]
    ]
    shown = [
        entries[key] for key in inside[max(0, window.start - named) : max(0, window.stop - named)]
    ]
    lines += [await inside_line(scope, entry, query) async for entry in yield_periodically(shown)]
    before = named + len(inside)
    lines += in_files[max(0, window.start - before) : max(0, window.stop - before)]
    if hits.ignored:
        extra["ignored_words"] = scope.echo(hits.ignored)
    if query and not (before or in_files or extra or "kinds" in arguments) and may_read_files(call):
        extra["next"] = "For text in the configuration's files, add kinds: [file]."
    return Page("results", lines, before + len(in_files), extra)


async def _in_files(call: Call, query: str, *, is_found: bool) -> list[dict[str, Any]]:
    """Search the files if they are asked for, or if nothing else has what may be a key of theirs."""
    arguments = call.arguments
    is_asked = FILE in arguments.get("kinds", ())
    is_open_ended = "kinds" not in arguments and _FILTERS.isdisjoint(arguments)
    # Reading hundreds of files would slow down each everyday search that misses.
    is_last_resort = is_open_ended and not is_found and _LIKE_CONFIG.search(query)
    if is_asked and not query:
        raise StewardError(Code.INVALID, "Give a query to look for.", next="ha_list lists files.")
    if not (is_asked or is_last_resort):
        return []
    if may_read_files(call):
        return await find_lines(call, query, everywhere=is_asked)
    if is_asked:
        raise StewardError(Code.DENIED, "Files are not open to this client.")
    return []


def _decluttered(call: Call, query: str, hits: Hits) -> tuple[Hits, dict[str, Any]]:
    """Leave out the unlisted entities, except one whose id or whole name is the query."""
    if not (clutter := unlisted(call)):
        return hits, {}
    entities, wanted = call.scope.registries.entities, slug(query)
    dropped = {
        it
        for tier in hits.tiers
        for it in tier & clutter
        if not query or wanted not in (slug(it), slug(entities[it].name))
    }
    return Hits([it - dropped for it in hits.tiers], hits.ignored), left_out(len(dropped))


def _by_name(
    search_index: SearchIndex,
    scope: CallerScope,
    query: str,
    within: AbstractSet[str] | None,
    *,
    devices: bool,
) -> Hits:
    hits = search_index.index.find(
        query, within, scope.hidden_keys, meanings=Meanings(scope.registries)
    )
    tiers = hits.tiers
    # A device mostly has the name of its entities, and would double the reply.
    if not devices and any(rest := [tier - search_index.by_kind["device"] for tier in tiers]):
        tiers = list(rest)
    entities = scope.registries.entities
    alike = search_index.index.ranked([{it for it in hits.exact if it in entities}], _MOST_COMPARED)
    first = hits.exact & {query.lower()} or {
        it for it in alike if slug(entities[it].name) == slug(query)
    }
    tiers = [first, *(tier - first for tier in tiers)] if first else tiers
    return Hits(tiers, hits.ignored)


def filtered(
    search_index: SearchIndex, scope: CallerScope, names: Names, arguments: Mapping[str, Any]
) -> AbstractSet[str] | None:
    """Return the keys that pass the filters, or None if there are none."""
    registries = scope.registries
    sets: list[AbstractSet[str]] = []
    kinds = arguments.get("kinds", ())
    places = {
        f"{kind}_id": [_place(names, kind, it) for it in arguments[kind]]
        for kind in _PLACES
        if kind in arguments
    }
    for key, ids in places.items():
        placed = indirect(registries, {key: ids}, everything=True)
        if "device" in kinds:
            placed |= {
                f"device:{registries.entities[it].device_id}" for it in placed
            } & search_index.by_kind["device"]
        if "area" in kinds:
            placed |= {
                f"area:{it.id}"
                for it in registries.areas.values()
                if {it.id, it.floor_id, *it.labels}.intersection(ids)
            }
        sets.append(placed)
    for name, index in (("domain", registries.by_domain), ("device_class", registries.by_class)):
        if wanted := [it.lower() for it in arguments.get(name, ())]:
            if not (found := index.union(wanted)) - scope.hidden:
                raise unknown(
                    f"entity with the {name}",
                    wanted[0],
                    (key for key, it in index.sets.items() if it - scope.hidden),
                )
            sets.append(found)
    if states := arguments.get("state"):
        sets = [in_states(scope, states, sets)]
    if kinds:
        sets.append(
            set[str]().union(
                *(
                    registries.entities
                    if it == "entity"
                    else search_index.by_kind[it] | registries.by_domain[it]
                    for it in kinds
                )
            )
        )
    sets.sort(key=len)
    return set(sets[0]).intersection(*sets[1:]) if sets else None


def _place(names: Names, kind: str, text: str) -> str:
    try:
        return names.place(kind, text)
    except StewardError as err:
        if kind == "area" and slug(text) in _NO_AREA:
            err.details["next"] = "ha_audit with checks: [no_area] lists what has no area."
        raise


def _asked_values(scope: CallerScope, entity_id: str, asked: AbstractSet[str]) -> dict[str, Any]:
    """Return the attributes that the query names. The weather's state alone would say little."""
    if (state := scope.registries.hass.states.get(entity_id)) is None:
        return {}
    attributes = scope.redactor.mask_attributes(entity_id, state.attributes)
    values = (
        main_attributes(state.domain, attributes) if state.domain in ("weather", "climate") else {}
    )
    for name, value in attributes.items() if asked else ():
        is_brief = isinstance(value, (int, float)) or (isinstance(value, str) and len(value) < 60)
        own = slug(str(name)).split("_")
        is_asked = not asked.isdisjoint(own) and _ABOUT_THE_ENTITY.isdisjoint(own)
        if is_brief and is_asked and len(values) < _MOST_VALUES:
            values[name] = value
    return values


def _line(scope: CallerScope, key: str, asked: AbstractSet[str]) -> dict[str, Any]:
    registries = scope.registries
    kind, _, item_id = key.partition(":")
    if not item_id:
        return entity_line(scope, key) | drop_empty(attributes=_asked_values(scope, key, asked))
    if kind == "device":
        device = registries.devices[item_id]
        entities = truncate(sorted(registries.by_device[item_id] - scope.hidden), 5)
        return drop_empty(
            device_id=item_id, name=device_name(device), area=device.area_id, entities=entities
        )
    place = getattr(registries, f"{kind}s")[item_id]
    return drop_empty(
        **{f"{kind}_id": item_id}, name=place.name, floor=place.floor_id if kind == "area" else None
    )


async def _run(call: Call) -> Page:
    if call.context.config_index.stale:
        await call.context.config_index.refresh(call.workspace())
    return await _search(call)


TOOL = Tool(
    name="ha_search",
    title="Search the home",
    description=(
        "Find entities (with states), devices, areas and text in configs and files. Forgives typos. "
        "Filters alone list what matches, such as all lights that are on."
    ),
    arguments={
        "query": Arg(
            "string",
            "Words from a name, id or room",
            example="kitchen lamp",
            aliases=("name", "q", "search"),
            max_size=500,
        ),
        "kinds": Arg("array", items=Arg("string", choices=KINDS)),
        "domain": texts(),
        "area": texts("Ids or names", aliases=("area_id",)),
        "floor": texts(aliases=("floor_id",)),
        "label": texts(aliases=("label_id",)),
        "state": texts("Such as on or <20"),
        "device_class": texts(),
        **EXPOSURE_ARGUMENTS,
        **UNLISTED_ARGUMENTS,
        "limit": limit(10),
    },
    run=_run,
)
