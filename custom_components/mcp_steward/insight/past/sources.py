"""Where the values in a run can come from, besides what it reads itself."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from ...automation.actions import Action
from ...automation.behavior import RUNNABLE, Behavior
from ...automation.index import BehaviorIndex
from ...automation.listeners import EVENT
from ...automation.parser import parse_automation, parse_call, parse_script
from ...automation.targets import aimed_at, script_entity, services_of
from ...automation.triggers import event_types
from ...home.mirror import Groups
from ...home.targets import TARGET_KEYS
from ...model.const import MASK
from ...model.effects import ANY
from ...model.trees import at
from ...model.values import strings
from ...policy.redaction.text import CODE

_NOT_AWAITED = ("script.turn_", "script.toggle", "automation.")
_LOG_FIELDS = ("logger", "message")
_DEFAULT_LOGGER = "homeassistant.components.system_log.external"
_ANY_TEXT = "{{ anything }}"
_STARTERS = (*RUNNABLE, "homeassistant", ANY)


class Sources:
    """Valid for one call."""

    def __init__(self, behaviors: BehaviorIndex, masked: Callable[[str, Any], Any]) -> None:
        """`masked` masks the secrets in the config that an entity was loaded with."""
        self._behaviors, self._masked = behaviors, masked
        self._hass = behaviors.mirror.hass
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
        """Return a routine's config, and all that hand it values or answer its calls, with theirs.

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
        """Template entities and the like."""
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
                    yield from self._behaviors.mirror.by_domain["script"]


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
    """Return what stands for a config, which a group or a helper does not have."""
    return behavior.config or [behavior.identity, behavior.templates, list(behavior.sources)]
