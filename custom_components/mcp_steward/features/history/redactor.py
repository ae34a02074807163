"""Redacting history, logs and traces: what is hidden or masked now is so in old data too."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
import re
from typing import Any

from homeassistant.core import State, valid_entity_id

from ...automation.actions import Action
from ...automation.behavior import RUNNABLE, Behavior
from ...automation.index import BehaviorIndex
from ...automation.listeners import EVENT
from ...automation.loaded import read_behavior
from ...automation.parser import parse_automation, parse_call, parse_script
from ...automation.reading import entities_read, templates_in
from ...automation.references import references
from ...automation.targets import aimed_at, script_entity, services_of
from ...automation.triggers import event_types
from ...compat import lookups
from ...compat.services import ServiceInfo
from ...compat.traces import former_configs
from ...const import HIDDEN, MASK
from ...index.registries import Groups
from ...index.targets import TARGET_KEYS
from ...model.effects import ANY
from ...model.secret_names import is_secret_name
from ...model.trees import at, rebuilt
from ...model.values import ENTITY_ID, strings
from ...policy.redaction.entities import template_reads
from ...policy.redaction.places import can_spread
from ...policy.redaction.text import CODE, mask_assignments
from ...policy.scope import CallerScope
from ...policy.shown import masks

_NOT_AWAITED = ("script.turn_", "script.toggle", "automation.")
_LOG_FIELDS = ("logger", "message")
_DEFAULT_LOGGER = "homeassistant.components.system_log.external"
_ANY_TEXT = "{{ anything }}"
_STARTERS = (*RUNNABLE, "homeassistant", ANY)


class Sources:
    """Finds the automations and scripts that may have handed values to a run. Valid for one call."""

    def __init__(self, behaviors: BehaviorIndex, masked: Callable[[str, Any], Any]) -> None:
        """Index who passes values to whom. `masked` masks the secrets in an entity's loaded config."""
        self._behaviors, self._masked = behaviors, masked
        self._hass = behaviors.registries.hass
        self._senders = Groups[str]()
        for owner, behavior in behaviors.loaded.items():
            for action in self._actions(owner, behavior):
                if action.is_open_ended or action.fields.keys() - {*TARGET_KEYS}:
                    self._senders.move(owner, (), list(self._receivers(action)))

    def _actions(self, owner: str, behavior: Behavior) -> list[Action]:
        has_steps = behavior.steps or behavior.commands
        return self._behaviors.run(owner, behavior).actions if has_steps else []

    def _receivers(self, action: Action, *, awaited: bool = False) -> Iterator[str]:
        """Yield scripts and automations, `script.*` for any, or an event as it is listened to."""
        if action.step.call is None:
            yield from () if awaited else (f"{EVENT}{action.step.config['event']}", f"{EVENT}{ANY}")
            return
        for service in services_of(self._hass, action):
            if script := script_entity(self._hass, service):
                yield script
            elif (
                not service.startswith(_NOT_AWAITED)
                if awaited
                else service.partition(".")[0] in _STARTERS
            ):
                yield from aimed_at(self._behaviors.layout, service, action)

    def of(self, entity_id: str, config: Any, *, errors: bool) -> list[Any]:
        """Return an automation's config, and all that hand it values or answer its calls, with theirs.

        With `errors`, whatever it waits for answers too: an error is passed up, and quotes values.
        """
        loaded, owners, seen = self._behaviors.loaded, [entity_id], {entity_id}
        for owner in owners:
            keys = [owner, f"{owner.partition('.')[0]}.{ANY}", *_events(loaded.get(owner))]
            new = self._senders.union(keys) - seen
            seen |= new
            owners += new
        asking = [(it, loaded[it]) for it in owners if it in loaded]
        own = loaded.get(entity_id)
        if isinstance(config, dict) and not (own and config is own.config):
            parse = parse_script if "sequence" in config else parse_automation
            asking.append((entity_id, parse(config)))
        for owner, behavior in asking:
            for script in {*self._answering(owner, behavior, errors=errors)} - seen:
                if (called := loaded.get(script)) and (called.steps or called.commands):
                    seen.add(script)
                    asking.append((script, called))
        others = {it: config_of(loaded[it]) for it in seen - {entity_id}}
        return [
            self._masked(entity_id, config),
            *([it, self._masked(it, own)] for it, own in others.items()),
        ]

    @cached_property
    def entities_with_actions(self) -> list[str]:
        """The derived entities that also run actions, such as template entities."""
        loaded = self._behaviors.loaded.items()
        return [key for key, it in loaded if it.is_derived and (it.steps or it.commands)]

    def log_writers(self, logger: str, text: str) -> list[str]:
        """Return what has a `system_log.write` step that may have put a value in a line."""
        return [
            owner
            for owner, name, message in self._log_steps
            if _could_give(name, logger) and _could_give(message, text)
        ]

    @cached_property
    def _log_steps(self) -> list[tuple[str, str, str]]:
        """The steps whose message is not fixed, each with its owner, its logger and that message."""
        found = []
        for owner, behavior in self._behaviors.loaded.items():
            for step in behavior.all_steps():
                if step.call and step.call.service == "system_log.write":
                    call = parse_call(
                        at(self._masked(owner, behavior.config), step.path) or step.config
                    )
                    name, message = ("".join(strings(call.data.get(it))) for it in _LOG_FIELDS)
                    if call.templates or message == MASK:
                        name, message = _ANY_TEXT if call.templates else name, _ANY_TEXT
                    if CODE.search(message):
                        found.append((owner, name or _DEFAULT_LOGGER, message))
        return found

    def _answering(self, owner: str, behavior: Behavior, *, errors: bool) -> Iterator[str]:
        for action in self._actions(owner, behavior):
            if errors or "response_variable" in action.step.config:
                yield from (called := list(self._receivers(action, awaited=True)))
                if f"script.{ANY}" in called:
                    yield from self._behaviors.registries.by_domain["script"]


def _could_give(template: str, text: str) -> bool:
    """Tell whether a text has the words that a template always writes."""
    always = template.partition("{%")[0].partition("{#")[0]
    return all(it.strip() in text for it in CODE.split(always))


def _events(behavior: Behavior | None) -> list[str]:
    """Return the keys of the events that start a behavior, or that it waits for."""
    if behavior is None:
        return []
    triggers = [*behavior.triggers, *(it for step in behavior.all_steps() for it in step.triggers)]
    return [f"{EVENT}{name}" for it in triggers for name in event_types(it)]


def config_of(behavior: Behavior) -> Any:
    """Return a behavior's config, or a substitute for a group or a helper, which has none."""
    return behavior.config or [behavior.identity, behavior.templates, list(behavior.sources)]


NO_VALUE = ("unknown", "unavailable", None)
_WORD = re.compile(r"\w+")
_INDIRECT = re.compile(r"\b(?:expand|closest)\b")
"""These reach entities that the config does not name, even from a variable that is not known."""
_UNKNOWN = "{{ expand(states.input_text, states.text) }}"
"""Stands for the config of an author that is gone, which may have read anything hidden or typed."""


class HistoryRedactor:
    """Masks secrets and hidden entities in recorded data, for one caller. Valid for one call."""

    def __init__(self, scope: CallerScope, behaviors: BehaviorIndex) -> None:
        self.scope = scope
        self.behaviors = behaviors
        self.hass = scope.registries.hass
        self._masks: dict[str, bool] = {}
        self._former: dict[str, list[Any]] | None = None
        self._authors: dict[str, str | None] = {}

    def masks(self, entity_id: str) -> bool:
        """Tell whether every value of the entity is a secret."""
        if not valid_entity_id(entity_id):
            return False
        if entity_id not in self._masks:
            now = self.hass.states.get(entity_id)
            probe = State(entity_id, "on", now.attributes if now else self._left_of(entity_id))
            self._masks[entity_id] = self.scope.redactor.masks_state(probe, past=True)
        return self._masks[entity_id]

    def _left_of(self, entity_id: str) -> Mapping[str, Any]:
        """Return attributes for an entity that has no state.

        A text entity that is gone may have been a password.
        """
        if not entity_id.startswith(("input_text.", "text.")):
            return {}
        entry = lookups.entity(self.hass, entity_id)
        return {"mode": "password", **((entry and entry.capabilities) or {})}

    def _names_secret(self, text: str) -> bool:
        """Tell whether an id in a text is that of a secret entity.

        It may be a service or a typo instead.
        """
        return self.masks(text) and (
            text in self.scope.registries.entities
            or text in self._removed
            or is_secret_name(text.partition(".")[2])
        )

    @cached_property
    def _removed(self) -> set[str]:
        return lookups.deleted_entity_ids(self.hass)

    @cached_property
    def sources(self) -> Sources:
        """The finder of what may have handed values to a run."""
        return Sources(self.behaviors, self.scope.redactor.mask_loaded)

    def state(self, entity_id: str, state: str | None) -> str | None:
        """Return an old state as it may be shown."""
        if state in NO_VALUE:
            return state
        return MASK if self.masks(entity_id) else str(self.scope.scrub(state))

    def text(self, text: str) -> str:
        """Mask the secrets in free text, where no field names them but `password=` may."""
        if any(map(self._names_secret, ENTITY_ID.findall(text))):
            return MASK
        return mask_assignments(self.scope.scrub(text))

    def texts(self, data: Any) -> Any:
        """Mask the secrets in every text of some data, leaving entity ids as they are."""
        return rebuilt(
            data,
            lambda _, it: (
                self.text(it) if isinstance(it, str) and not ENTITY_ID.fullmatch(it) else it
            ),
        )

    def tells_hidden(self, data: Any) -> bool:
        """Tell whether data has the id or the name of a hidden entity or device."""
        return bool(self.scope.hidden) and any(
            self.scope.conceal(text) != text
            or any(
                re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
                for word in set(_WORD.findall(text))
                for name in self._hidden_names.get(word, ())
                if name in text
            )
            for text in strings(data)
        )

    def reads_hidden(self, config: Any) -> bool:
        """Tell whether a config names a hidden entity, or has a template that could find one."""
        hidden = self.scope.hidden
        return bool(hidden) and (
            any(self.scope.conceal(it) != it for it in strings(config))
            or any(_INDIRECT.search(it) for it in templates_in(config))
            or not hidden.isdisjoint(entities_read(self.behaviors, config))
        )

    def reads_secret(self, data: Any) -> bool:
        """Tell whether values in a run of this could be secrets, or be computed from some."""
        redactor = self.scope.redactor
        named = {it for text in strings(data) for it in ENTITY_ID.findall(text.lower())}
        named.update(
            entity
            for it in templates_in(data)
            for entity, _ in template_reads(it, self.behaviors.macros)
        )
        for entity_id in chain(entities_read(self.behaviors, data), self._gone(data)):
            # A template that goes through many entities is after their readings. Counting it as
            # reading each sensor that is made from a secret would mask most runs of a home.
            if self.masks(entity_id) and (
                entity_id in named or not redactor.entities.past_parts(entity_id)
            ):
                return True
        if not (templates := templates_in(data)):
            return False
        shown = self.scope.scrub(data)
        return any(can_spread(shown, path) for path, _ in masks(shown)) or any(
            redactor.entities.are_read_by(it, named) for it in templates
        )

    async def former(self) -> Mapping[str, list[Any]]:
        """Return the configs, since edited or removed, that took part in kept runs, by run and by entity."""
        if self._former is None:
            self._former = await former_configs(self.hass)
        return self._former

    async def past_taint(self, authors: Collection[str]) -> str | None:
        """Do what `taint` does, also counting the configs that the authors had earlier."""
        if authors:
            await self.former()
        return self.taint(authors)

    def taint(self, authors: Iterable[str]) -> str | None:
        """Return HIDDEN or MASK if what these automations or scripts write may hold hidden or secret data."""
        found = set()
        for author in authors:
            if author not in self._authors:
                behavior = read_behavior(self.hass, author)
                own = (
                    self.sources.of(author, config_of(behavior), errors=True)
                    if behavior
                    else _UNKNOWN
                )
                configs = [own, (self._former or {}).get(author)]
                hidden = author in self.scope.hidden or self.reads_hidden(configs)
                secret = self.scope.redactor.has_tags(author) or self.reads_secret(configs)
                self._authors[author] = HIDDEN if hidden else MASK if secret else None
            found.add(self._authors[author])
            if HIDDEN in found or (MASK in found and not self.scope.hidden):
                break
        return next((it for it in (HIDDEN, MASK) if it in found), None)

    def _gone(self, data: Any) -> Iterable[str]:
        """Yield the entities that are named, but have been renamed or removed since."""
        for it in references(data):
            if it.kind in ("entity", "maybe") and not (
                it.id in self.scope.registries.entities or ServiceInfo.find(self.hass, it.id)
            ):
                yield it.id

    @cached_property
    def _hidden_names(self) -> dict[str, list[str]]:
        """The names of the hidden entities, by their first word.

        One that a visible entity has too is left out.
        """
        entities, hidden = self.scope.registries.entities, self.scope.hidden
        names = {entities[it].name for it in hidden if it in entities}
        names -= {info.name for key, info in entities.items() if key not in hidden}
        found: dict[str, list[str]] = {}
        for name in names:
            if first := _WORD.search(name):
                found.setdefault(first[0], []).append(name)
        return found
