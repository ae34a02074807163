"""Which states and attributes are secrets, or are computed from one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
import re
from typing import Any

from homeassistant.core import State

from ...automation.entity_sets import STATE
from ...automation.index import BehaviorIndex
from ...automation.reading import is_triggering, reads_of
from ...automation.templates import Macros
from ...compat.entities import live_platform
from ...helpers.thread_bridge import yield_periodically
from ...index import feed
from ...index.registries import Groups
from ...model.effects import ANY
from ...model.secret_names import is_password_entity
from ...model.trees import Path, leaves
from ...model.values import ENTITY_ID, VALUELESS, strings
from .places import SecretPlaces
from .text import CODE

type Parts = frozenset[str]
"""`STATE`, names of attributes, and `ANY` for every attribute that carries a value."""

TRIGGERING = "trigger"
"""Stands for the entity that has set a trigger off."""

_NONE: Parts = frozenset()
_UNSEEN = object()
_STATE_KEYS = ("state", "initial", "value_template", "state_template", "options")
_ATTRIBUTES = {"picture": "entity_picture", "icon": "icon", "name": "friendly_name"}
_NO_OUTPUT = ("availability", "conditions", "variables", "triggers", "actions", "unique_id")
_DESCRIPTIVE = frozenset({
    "device_class", "editable", "entity_id", "friendly_name", "icon", "max", "min", "mode",
    "state_class", "step", "supported_features", "unit_of_measurement",
})  # fmt: skip
_COPYING = ("number", "select", "sensor", "text")
"""The domains in which a derived helper passes on its source's value."""
_PASSWORD_DOMAINS = (f"input_text.{ANY}", f"text.{ANY}")
_IDENTIFIER = re.compile(r"(?<![\w.'\"])[a-zA-Z_]\w*")


def holds_secret(state: State) -> bool:
    """Tell whether an entity is a password helper, or is named like a secret."""
    return is_password_entity(state.entity_id, state.attributes)


def covers(parts: Parts, attribute: str) -> bool:
    """Tell whether an attribute is among the secret parts."""
    return attribute in parts or (ANY in parts and attribute not in _DESCRIPTIVE)


def template_reads(text: str, macros: Macros) -> set[tuple[str, str]]:
    """Return what a template reads: an entity, `light.*`, `*` or `TRIGGERING`, and the part of it."""
    return {
        (TRIGGERING if is_triggering(it) else ANY if ":" in key else key, it.part)
        for it in reads_of(text, macros)
        if it.is_live
        for key in it.entity_set.index_keys
    }


@dataclass(frozen=True, slots=True)
class _Inputs:
    """What some parts of an entity are computed from."""

    parts: Parts
    reads: frozenset[tuple[str, str]]
    source: str = ""
    """The templates, with those of the variables that they use."""
    has_secret: bool = False


class SecretEntities:
    """Follows secrets through template entities and derived helpers, to any depth."""

    def __init__(
        self, behaviors: BehaviorIndex, places: SecretPlaces, has_secret: Callable[[str, Any], bool]
    ) -> None:
        """`has_secret` tells whether a named value holds a secret by its name, shape or value."""
        self._behaviors, self._registries, self._hass = (
            behaviors,
            behaviors.registries,
            behaviors.registries.hass,
        )
        self._places, self._has_secret = places, has_secret
        self._stale = self._registries.feed.follow(feed.STATE, feed.BEHAVIOR)
        self._configs: dict[str, Any] = {}
        self._inputs: dict[str, list[_Inputs]] = {}
        self._readers = Groups[str]()
        self._held: dict[str, Parts] = {}
        self._derived: dict[str, Parts] = {}
        self._left_over: dict[str, dict[str, Any]] = {}
        self._ever: dict[str, Parts] = {}

    def parts(self, entity_id: str) -> Parts:
        """Return the parts that are secret by where they come from."""
        derived = self._derived.get(entity_id, _NONE)
        left_over = self._left_over.get(entity_id)
        return derived.union(left_over) if left_over else derived

    def past_parts(self, entity_id: str) -> Parts:
        """Return the parts that are or were secret, for reading history."""
        return self._ever.get(entity_id, _NONE)

    def are_read_by(self, template: str, named: Iterable[str]) -> bool:
        """Tell whether a template reads a secret.

        One that may read any entity is taken to read those in `named`.
        """
        return any(
            _takes(self._held_now(it) | self.past_parts(it), part, template)
            for entity, part in template_reads(template, self._behaviors.macros)
            for it in (named if entity == TRIGGERING or entity.endswith(ANY) else [entity])
        )

    async def refresh(self, with_new_places: set[str], *, new_values: bool) -> None:
        """Catch up with the entities that have changed."""
        stale = with_new_places.union(self._stale.take())
        stale.update((*self._inputs, *self._readers.sets) if new_values else ())
        changed = bool(with_new_places)
        try:
            async for entity_id in yield_periodically(list(stale)):
                if self._read_inputs(entity_id, again=new_values or entity_id in with_new_places):
                    changed = True
                    stale.update(
                        it for own in self._inputs.get(entity_id, ()) for it, _ in own.reads
                    )
            async for entity_id in yield_periodically(stale):
                changed |= self._read_held(entity_id)
            if changed:
                await self._spread()
        except BaseException:
            # A call that is cancelled midway must not leave the next one with half an answer.
            self._stale.update(stale)
            self._configs.clear()
            self._held.clear()
            raise
        for entity_id in list(self._left_over):
            self._release(entity_id)

    def _template_config(self, entity_id: str) -> dict[str, Any] | None:
        """Return the options that give a template entity its state, with its block's shared keys."""
        behavior = self._behaviors.loaded.get(entity_id)
        if behavior is None or live_platform(self._hass, entity_id) != "template":
            return None
        return {
            **behavior.templates,
            "triggers": [it.config for it in behavior.triggers],
            "actions": [it.config for it in behavior.steps],
            "variables": list(behavior.variables),
        }

    def _read_inputs(self, entity_id: str, *, again: bool) -> bool:
        """Note what an entity is computed from, and tell whether that has changed."""
        config = self._template_config(entity_id)
        behavior = self._behaviors.loaded.get(entity_id)
        follows = behavior.sources if behavior and entity_id.partition(".")[0] in _COPYING else None
        places = self._places.by_entity.get(entity_id, frozenset())
        known = self._configs.get(entity_id)
        if config is None and follows is None and not places and entity_id not in self._inputs:
            return False
        if known is not None and known == (config, follows) and not again:
            return False
        self._configs[entity_id] = config, follows
        inputs = [_Inputs(_placed_parts(places), frozenset(), has_secret=True)] if places else []
        if config is not None:
            inputs += _TemplateEntity(
                entity_id, config, places, self._has_secret, self._behaviors.macros
            ).inputs()
        elif follows is not None:
            sources = {(it, STATE) for text in strings(follows) for it in ENTITY_ID.findall(text)}
            inputs.append(_Inputs(frozenset({STATE, ANY}), frozenset(sources)))
        old = self._inputs.pop(entity_id, [])
        if inputs:
            self._inputs[entity_id] = inputs
        self._readers.move(
            entity_id, *({it for one in side for it, _ in one.reads} for side in (old, inputs))
        )
        return inputs != old or known is None

    def _read_held(self, entity_id: str) -> bool:
        """Note which parts of a source hold a secret themselves, and tell whether that has changed."""
        is_read = self._readers[entity_id] or self._readers[_all_of(entity_id)]
        old = self._held.pop(entity_id, _NONE)
        if held := self._held_now(entity_id) if is_read else _NONE:
            self._held[entity_id] = held
        return held != old

    def _held_now(self, entity_id: str) -> Parts:
        if (state := self._hass.states.get(entity_id)) is None:
            return _NONE
        held = {str(key) for key, it in state.attributes.items() if self._has_secret(key, it)}
        if holds_secret(state) or self._has_secret(STATE, state.state):
            held.add(STATE)
        return frozenset(held)

    async def _spread(self) -> None:
        derived: dict[str, Parts] = {}
        queue = [it for it, own in self._inputs.items() if any(one.has_secret for one in own)]
        queue += self._readers.union(key for it in self._held for key in (it, _all_of(it)))
        queue += self._readers.union(_PASSWORD_DOMAINS)
        async for entity_id in yield_periodically(queue):
            parts = _NONE.union(
                *(it.parts for it in self._inputs[entity_id] if self._is_secret(it, derived))
            )
            if parts != derived.get(entity_id, _NONE):
                derived[entity_id] = parts
                queue += self._readers.union((entity_id, _all_of(entity_id)))
        if derived == self._derived:
            return
        for entity_id, parts in self._derived.items():
            if gone := parts - derived.get(entity_id, _NONE):
                self._left_over.setdefault(entity_id, {}).update(dict.fromkeys(gone, _UNSEEN))
        for entity_id, parts in derived.items():
            self._ever[entity_id] = self.past_parts(entity_id) | parts
        for entity_id, _ in derived.items() ^ self._derived.items():
            self._registries.feed.mark(feed.SECRET_PARTS, entity_id)
        self._derived = derived

    def _release(self, entity_id: str) -> None:
        """Stop masking the parts that no longer come from a secret, once they have a new value.

        Only a template without triggers is sure to have one at once. Others restore their last.
        """
        state, left_over = self._hass.states.get(entity_id), self._left_over[entity_id]
        if state is None or state.state in VALUELESS:
            return
        config = self._template_config(entity_id) or {}
        is_rendered = "state" in config and not config["triggers"]
        for part, old in list(left_over.items()):
            if is_rendered or old not in (_UNSEEN, _value(state, part)):
                del left_over[part]
                self._registries.feed.mark(feed.SECRET_PARTS, entity_id)
            else:
                left_over[part] = _value(state, part)
        if not left_over:
            del self._left_over[entity_id]

    def _is_secret(self, inputs: _Inputs, derived: Mapping[str, Parts]) -> bool:
        if inputs.has_secret:
            return True
        for entity_id, part in inputs.reads:
            if entity_id in _PASSWORD_DOMAINS:
                members = self._registries.by_domain[entity_id.partition(".")[0]]
                states = filter(None, map(self._hass.states.get, members))
                if any(holds_secret(it) or STATE in derived.get(it.entity_id, ()) for it in states):
                    return True
                continue
            secret = self._held.get(entity_id, _NONE) | derived.get(entity_id, _NONE)
            if _takes(secret, part, inputs.source):
                return True
        return False


def _takes(secret: Parts, part: str, source: str) -> bool:
    """Tell whether a template that reads a part of an entity gets one of its secret parts."""
    if part == ANY:
        # A whole state object: nearly every camera's and player's has a token somewhere.
        return any(it in (STATE, ANY) or it in source for it in secret)
    return STATE in secret if part == STATE else covers(secret, part)


def _all_of(entity_id: str) -> str:
    return f"{entity_id.partition('.')[0]}.{ANY}"


def _value(state: State, part: str) -> Any:
    if part == STATE:
        return state.state
    return state.attributes if part == ANY else state.attributes.get(part)


def _placed_parts(places: Iterable[Path]) -> Parts:
    """Return the parts of an entity that are written as a `!secret`.

    An attribute has the name of its setting.
    """
    parts = set()
    for key, *rest in filter(None, places):
        if key == "attributes":
            parts.add(str(rest[0]) if rest else ANY)
        elif key not in ("name", "icon", *_NO_OUTPUT):
            parts.add(_ATTRIBUTES.get(key, str(key)))
        if key in _STATE_KEYS:
            parts.add(STATE)
    return frozenset(parts)


class _TemplateEntity:
    """Works out what each part of a template entity is computed from."""

    def __init__(
        self,
        entity_id: str,
        config: Mapping[str, Any],
        places: Iterable[Path],
        has_secret: Callable[[str, Any], bool],
        macros: Macros,
    ) -> None:
        self._macros = macros
        self._entity_id, self._config, self._has_secret = entity_id, config, has_secret
        self._variables: dict[str, list[Any]] = {}
        self._tagged = {name for it in places if (name := _variable_at(it)) is not None}
        for path, leaf in leaves(dict(config)):
            if name := _variable_at(path):
                self._variables.setdefault(name, []).append(leaf)

    def inputs(self) -> Iterator[_Inputs]:
        outputs = [(key, it) for key, it in self._config.items() if key not in _NO_OUTPUT]
        for key, value in outputs:
            if key == "attributes" and isinstance(value, dict):
                yield from (self._of({str(name)}, it) for name, it in value.items())
            elif any(map(CODE.search, strings(value))):
                parts = {STATE} if key == "state" else {_ATTRIBUTES.get(key, ANY)}
                yield self._of(parts, value)

    def _of(self, parts: set[str], value: Any) -> _Inputs:
        texts, used = list(strings(value)), set[str]()
        has_secret = False
        for text in texts:
            code = " ".join(CODE.findall(text))
            has_secret |= bool(code) and self._has_secret(STATE, code)
            for name in set(_IDENTIFIER.findall(code)) - used:
                used.add(name)
                own = self._variables.get(name, ())
                # An empty name stands for variables that are one secret as a whole.
                has_secret |= bool(own) and not self._tagged.isdisjoint((name, ""))
                has_secret |= any(self._has_secret(name, it) for it in own)
                texts += strings(own)
        source = "\n".join(texts)
        reads = {
            it for text in texts if CODE.search(text) for it in template_reads(text, self._macros)
        }
        return _Inputs(frozenset(parts), self._narrowed(reads, used, source), source, has_secret)

    def _narrowed(
        self, reads: set[tuple[str, str]], names: set[str], source: str
    ) -> frozenset[tuple[str, str]]:
        """Narrow a read of "any entity" to the entities that the config names.

        Otherwise one password helper would mask every sensor that counts lights.
        """
        triggering = ENTITY_ID.findall(" ".join(strings(self._config.get("triggers"))))
        found = {(self._entity_id, ANY)} if "this" in names and "this" in source else set()
        for entity, part in reads:
            if entity == TRIGGERING:
                found.update((it, part) for it in triggering)
            elif entity.endswith(ANY) and entity not in _PASSWORD_DOMAINS:
                found.update((it, part) for it in ENTITY_ID.findall(source))
            else:
                found.add((entity, part))
        return frozenset(found)


def _variable_at(path: Path) -> str | None:
    """Return the name of the variable that a place is in."""
    if "variables" not in path:
        return None
    rest = path[path.index("variables") + 1 :]
    return next((it for it in rest if isinstance(it, str)), "")
