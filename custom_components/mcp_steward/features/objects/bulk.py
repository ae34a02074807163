"""One step of `ha_set` for many objects: those that a filter finds, or that are given names."""

from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import filter as matching
from itertools import product
import re
from typing import Any

from ...changes.edits.planner import Planner
from ...changes.edits.requests import find, is_visible
from ...compat import lookups
from ...helpers.thread_bridge import yield_periodically
from ...index.entity_info import with_text_names
from ...index.registries import device_name
from ...kinds import KINDS, kind_named
from ...kinds.base import EditRequest, Item, Kind, Workspace
from ...model import limits
from ...model.arguments import Arg, texts
from ...model.errors import Code, StewardError, raise_all
from ...model.near import unknown
from ...model.plan import Plan
from ...model.values import as_list
from ..base import Call
from ..coercion import coerce, is_blank
from ..modernize.steps import MODERNIZE, modernizing
from ..search.tool import TOOL as SEARCH, filtered
from .arguments import request

_FILTERS = ("query", "domain", "area", "floor", "label", "state", "device_class")
_WHERE = Arg(
    "object",
    fields={
        **{name: SEARCH.arguments[name] for name in _FILTERS},
        "entity_id": texts(max_size=limits.STEPS_PER_CHANGE, splits_ids=True, aliases=("id",)),
    },
    example={"domain": ["light"], "area": ["Kitchen"]},
)
_FOR_ONE = ("id", "create", "replace", "if_hash")
_NAME_KEYS = ("name", "alias")
_PLACEHOLDER = re.compile(r"(?<!\{)\{(\w+)\}(?!\})")
_PARTS = ("area", "floor", "device", "name", "n")
_MOST_FAULTS = 25


async def plan_steps(call: Call, steps: Sequence[Mapping[str, Any]], *, atomic: bool) -> Plan:
    """Plan steps as one change, and say how many objects their filters found."""
    planner = call.planner()
    matched = await stage_steps(call, planner, steps)
    plan = await planner.plan(atomic=atomic or matched > 1)
    return plan.saying(matched=matched) if matched else plan


async def stage_steps(call: Call, planner: Planner, steps: Sequence[Mapping[str, Any]]) -> int:
    """Stage steps, and return how many objects their filters found."""
    requests: list[EditRequest] = []
    matched = 0
    # These rewrite whole files, so the other steps have to build on them.
    if modern := [it for it in steps if it.get("op") == MODERNIZE]:
        await planner.add(await modernizing(planner.workspace, modern))
    others = (it for it in enumerate(steps) if it[1].get("op") != MODERNIZE)
    async for number, step in yield_periodically(others):
        own = replace(
            request(step, step.get("op", "set")), origin=f"changes[{number}]" if steps[1:] else None
        )
        # Some models fill in every argument, so an empty one beside an id means nothing.
        if any(step.get(it) or (it in step and own.id is None) for it in ("where", "names")):
            count, many = await _for_each(call, planner.workspace, step, own)
            requests += many
            matched += count
        else:
            requests.append(own)
        if len(requests) > limits.STEPS_PER_CHANGE:
            message = f"A change has at most {limits.STEPS_PER_CHANGE} objects. Narrow the filter."
            raise StewardError(Code.LIMIT, message)
    await planner.add(
        [it async for own in _labelled(call, planner.workspace, requests) for it in own]
    )
    return matched


async def _labelled(
    call: Call, workspace: Workspace, requests: Sequence[EditRequest]
) -> AsyncIterator[list[EditRequest]]:
    """Put the labels of an automation, a script or a helper on its entity, which holds them."""
    async for own in yield_periodically(requests):
        kind = KINDS[own.kind]
        if not (own.add_labels or own.remove_labels) or "labels" in kind.fields:
            yield [own]
            continue
        item = (
            await find(kind, workspace, call.scope, own.id) if own.id and not own.create else None
        )
        if item is None or item.entity_id is None:
            raise StewardError(
                Code.INVALID, f"Only a {kind.name} that exists and has an entity can have labels."
            )
        labels = EditRequest(
            kind="entity",
            id=item.entity_id,
            add_labels=own.add_labels,
            remove_labels=own.remove_labels,
            origin=own.origin,
        )
        rest = replace(own, add_labels=(), remove_labels=())
        yield [rest, labels] if own.config or own.patch or own.file else [labels]


async def _for_each(
    call: Call, workspace: Workspace, step: Mapping[str, Any], own: EditRequest
) -> tuple[int, list[EditRequest]]:
    """Return how many objects a step is about, and its requests for them."""
    kind = kind_named(own.kind)
    if own.op != "set":
        raise StewardError(Code.INVALID, "A deletion takes an id, and no filter.")
    if single := next((it for it in _FOR_ONE if step.get(it)), None):
        raise StewardError(Code.INVALID, f"`{single}` is for one object. Leave it out.")
    if step.get("where") and step.get("names"):
        raise StewardError(Code.INVALID, "Give `where` or `names`, not both.")
    config = dict(own.config or {})
    key = next((it for it in _NAME_KEYS if it in config), None)
    if step.get("names"):
        items, names = await _named(call, workspace, kind, step["names"])
    else:
        items = await _matching(call, workspace, kind, step.get("where") or {})
        if key is None or not _PLACEHOLDER.search(str(config[key])):
            return len(items), [replace(own, id=it.id, origin=it.id) for it in items]
        names = await _from_pattern(call, kind, items, str(config[key]))
    config.pop(key or "", None)
    key = "alias" if "alias" in (kind.example or ()) else "name"
    devices = _going_by_device(workspace, items) if kind.name == "entity" else {}
    requests = []
    for item, name in zip(items, names, strict=True):
        one, named = replace(own, id=item.id, origin=item.id), {key: name}
        if device := devices.get(item.id):
            requests.append(EditRequest(kind="device", id=device, config=named, origin=item.id))
        requests.append(replace(one, config=config if device else config | named))
    return len(items), requests


async def _matching(
    call: Call, workspace: Workspace, kind: Kind, where: Mapping[str, Any]
) -> list[Item]:
    """Return the objects whose entities pass the filters."""
    # Leaving a blank filter out, as a search does, would widen the edit.
    blank = [key for key, it in where.items() if any(map(is_blank, (it, *as_list(it))))]
    if blank or not where:
        raise StewardError(
            Code.INVALID,
            f"The filter {str(blank[0])[:100] if blank else '`where`'} is blank.",
            example={"where": _WHERE.example},
        )
    filters, scope = coerce(_WHERE, where, "where"), call.scope
    entities, search_index = scope.registries.entities, call.context.search_index
    await search_index.refresh()
    kinds = {"kinds": ["area"]} if kind.name == "area" else {}
    within = filtered(search_index, scope, call.names, filters | kinds)
    keys = set(entities if within is None else within) - scope.hidden_keys
    if "entity_id" in filters:
        wanted = [it.lower() for it in filters["entity_id"]]
        if absent := next((it for it in wanted if "*" not in it and not scope.has(it)), None):
            raise unknown("entity", absent, entities.keys() - scope.hidden)
        found = [
            matching(keys, it) if "*" in it else [it] async for it in yield_periodically(wanted)
        ]
        keys &= set[str]().union(*found)
    if "query" in filters:
        hits = search_index.index.find(filters["query"], keys, scope.hidden_keys, lenient=False)
        keys = set[str]().union(*hits.tiers)
    if kind.name == "device":
        keys = {device for it in keys if (device := entities[it].device_id)}
    if kind.name in ("entity", "device", "area"):
        ids = sorted(it.removeprefix("area:") for it in keys)
        items = [
            it async for key in yield_periodically(ids) if (it := await kind.get(workspace, key))
        ]
    else:
        items = [it for it in await kind.items(workspace) if it.entity_id in keys]
    if not (items := [it for it in items if is_visible(scope, it)]):
        raise StewardError(
            Code.NOT_FOUND,
            f"No {kind.name} matches the filter.",
            next="ha_search takes the same filters, and shows what they find.",
        )
    return items


async def _named(
    call: Call, workspace: Workspace, kind: Kind, names: Mapping[str, Any]
) -> tuple[list[Item], list[str]]:
    if len(names) > limits.STEPS_PER_CHANGE:
        raise StewardError(Code.LIMIT, f"names takes at most {limits.STEPS_PER_CHANGE} objects.")
    items: dict[str, Item] = {}
    errors: list[StewardError] = []
    async for text, name in yield_periodically(names.items()):
        try:
            item = await find(kind, workspace, call.scope, str(text))
        except StewardError as err:
            errors.append(err)
        else:
            if is_blank(name) or not isinstance(name, str) or item.id in items:
                errors.append(StewardError(Code.INVALID, f"{item.id} needs one name, as a text."))
            items[item.id] = item
        if len(errors) == _MOST_FAULTS:
            break
    raise_all(errors)
    return list(items.values()), list(names.values())


def _going_by_device(workspace: Workspace, items: Sequence[Item]) -> dict[str, str]:
    """Return the device of each entity that has no name but its device's.

    A name of its own would be shown after the device's, so it is the device that gets named.
    """
    entries = (lookups.entity(workspace.hass, it.id) for it in items)
    found = {
        it.entity_id: it.device_id
        for it in entries
        if it and it.device_id and not with_text_names(it).entity_name
    }
    counts = Counter(found.values())
    return {key: it for key, it in found.items() if counts[it] == 1}


async def _from_pattern(call: Call, kind: Kind, items: Sequence[Item], pattern: str) -> list[str]:
    """Fill in a pattern for each object. `{n}` counts those that would get the same name."""
    used = _PLACEHOLDER.findall(pattern)
    if wrong := next((it for it in used if it not in _PARTS), None):
        known = ", ".join(f"{{{it}}}" for it in _PARTS)
        raise StewardError(Code.INVALID, f"A name has no {{{wrong[:50]}}}. It can have {known}.")
    counts = Counter[str]()
    names = []
    async for item in yield_periodically(items):
        parts = _parts(call, kind, item)
        # "Kitchen Lamp" in the kitchen is not to become "Kitchen Kitchen Lamp".
        for whole, start in (("name", "device"), *product(("device", "name"), ("floor", "area"))):
            if start in used and parts[start]:
                lead = rf"^{re.escape(parts[start])}(\s+|$)"
                parts[whole] = re.sub(lead, "", parts[whole], flags=re.IGNORECASE)
        counts[unnumbered := _filled(pattern, parts | {"n": ""})] += 1
        if not (name := _filled(pattern, parts | {"n": str(counts[unnumbered])})):
            raise StewardError(Code.INVALID, f"The pattern leaves {item.id} without a name.")
        names.append(name)
    return names


def _filled(pattern: str, parts: Mapping[str, str]) -> str:
    return " ".join(_PLACEHOLDER.sub(lambda it: parts[it[1]], pattern).split())


def _parts(call: Call, kind: Kind, item: Item) -> dict[str, str]:
    """Return what the placeholders stand for. What an object lacks is empty."""
    registries = call.scope.registries
    info = registries.entities.get(item.entity_id or "")
    device = registries.devices.get((info.device_id if info else item.device_id) or "")
    own_area = item.id if kind.name == "area" else item.facts.get("area")
    area = registries.areas.get((info.area_id if info else own_area) or "")
    floor = registries.floors.get(area.floor_id or "") if area else None
    entry = lookups.entity(registries.hass, item.id) if kind.name == "entity" else None
    parts = {
        "area": area.name if area else "",
        "floor": floor.name if floor else "",
        "device": device_name(device) if device else "",
        "name": (with_text_names(entry).entity_name if entry else "") or item.name,
    }
    return dict(call.scope.scrub(parts))
