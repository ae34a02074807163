"""Spotting a config that would hand out a secret or a hidden entity once Home Assistant runs it."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

from homeassistant.helpers.template import is_template_string

from ..automation.entity_sets import STATE
from ..automation.index import BehaviorIndex
from ..automation.reading import is_triggering, reads_of, templates_in
from ..automation.references import references
from ..config_files.access import can_disclose
from ..helpers.thread_bridge import compute, yield_periodically
from ..index.targets import entity_ids, indirect
from ..model.effects import ANY
from ..model.trees import Path, leaves
from ..model.values import SECRET_TAGS, strings
from ..yamledit import Tagged
from .redaction.places import VARIABLES
from .scope import CallerScope
from .shown import masks, redacted, setting


def secret_paths(scope: CallerScope, config: Any) -> list[Path]:
    """Return the places of a config that hold a secret, typed in or as a tag."""
    tagged = [
        path
        for path, leaf in leaves(config)
        if isinstance(leaf, Tagged) and leaf.tag in SECRET_TAGS
    ]
    return tagged + [path for path, _ in masks(redacted(scope, config))]


def _overhears(config: Any) -> bool:
    """Tell whether a config's templates receive events that carry data about the whole home."""
    types = (str(leaf) for path, leaf in leaves(config) if "event_type" in path[-2:])
    return any(
        it.startswith(("state_", "call_service", ANY)) or is_template_string(it) for it in types
    ) and any(is_triggering(it) for text in templates_in(config) for it in reads_of(text))


def _tags(config: Any) -> Counter[tuple[Hashable, str]]:
    return Counter(
        (setting(config, path), f"{leaf.tag} {leaf.value}")
        for path, leaf in leaves(config)
        if isinstance(leaf, Tagged) and can_disclose(leaf)
    )


async def disclosures(
    behaviors: BehaviorIndex,
    scope: CallerScope,
    before: Any,
    after: Any,
    *,
    handed_secret: bool = False,
) -> list[str]:
    """Say in what ways the new config could disclose more than the old one.

    `handed_secret` is for a script or a blueprint that one of its users gives a secret to.
    """
    tags, templates = await compute(_tags, after), await compute(templates_in, after)
    found = [f"adds {tag}" for _, tag in (tags and tags - _tags(before))]
    new = templates and templates - await compute(templates_in, before)
    if scope.hidden and not scope.hidden.isdisjoint(
        _named(scope, after, places=False) - _named(scope, before, places=False)
    ):
        found.append("names an entity that is not known to this client")
    # A secret in a step's own data is out of a template's reach; one in a variable is not.
    if new and (
        handed_secret or any(VARIABLES.intersection(path) for path in secret_paths(scope, after))
    ):
        found.append("adds a template that can read a secret variable")
    if templates and _overhears(after) and (new or not _overhears(before)):
        found.append("has a template that reads every state change or service call")
    reads = {text: await compute(reads_of, text, behaviors.macros) for text in sorted(templates)}
    follows = any(is_triggering(it) for own in reads.values() for it in own)
    named = _named(scope, after) if follows else set()
    fresh_entities = named and named - _named(scope, before)
    for text, own in reads.items():
        for read in sorted(own, key=repr):
            triggering = is_triggering(read)
            if text in new or (triggering and fresh_entities):
                candidates = named if triggering else behaviors.layout.select(read.entity_set)
                if await _reveals(scope, candidates, read.part):
                    found.append(
                        f"has a template that reads {'any entity' if triggering else read.entity_set}"
                    )
    return list(dict.fromkeys(found))


def derivations(scope: CallerScope, before: Any, after: Any) -> list[str]:
    """Say which secret states a helper is newly derived from.

    The maximum of a single one, say, reveals it.
    """
    old, new = (
        {it for text in set(strings(side)) for it in entity_ids(scope.registries, text)}
        for side in (before, after)
    )
    states = map(scope.registries.hass.states.get, sorted(new - old))
    return [
        f"is made from the secret in {it.entity_id}"
        for it in states
        if it and scope.redactor.masks_state(it)
    ]


async def reads_hidden(behaviors: BehaviorIndex, scope: CallerScope, config: Any) -> bool:
    """Tell whether a template of the config can read a hidden entity or a secret in a state."""
    for read in {it for text in templates_in(config) for it in reads_of(text, behaviors.macros)}:
        if await _reveals(scope, behaviors.layout.select(read.entity_set), read.part):
            return True
    return False


def _named(scope: CallerScope, config: Any, *, places: bool = True) -> set[str]:
    found: set[str] = set()
    for it in references(config):
        if it.kind in ("entity", "maybe"):
            found.update(entity_ids(scope.registries, it.id))
        elif (
            places
            and it.kind in ("area", "floor", "label", "device")
            and "actions" not in it.path[:1]
        ):
            found |= indirect(scope.registries, {f"{it.kind}_id": it.id})
    return found


async def _reveals(scope: CallerScope, candidates: Iterable[str], part: str) -> bool:
    async for entity_id in yield_periodically(candidates):
        if entity_id in scope.hidden:
            return True
        if (state := scope.registries.hass.states.get(entity_id)) is None:
            continue
        if part in (STATE, ANY) and scope.state_of(state) != state.state:
            return True
        attributes = {key: it for key, it in state.attributes.items() if part in (key, ANY)}
        if attributes and list(strings(scope.attributes_of(entity_id, attributes))) != list(
            strings(attributes)
        ):
            return True
    return False
