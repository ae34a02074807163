"""Where the values in a run can come from, besides what it reads itself."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from ...graph.aim import aimed_at, script_entity
from ...graph.steps import Call, Fire, each_action, steps
from ...graph.wiring import Wiring
from ...home.bodies import ACTION_KEYS, RUNNABLE, Body
from ...home.mirror import Groups
from ...model.const import MASK
from ...model.effects import ANY
from ...model.values import strings
from ...policy.redaction.text import CODE

_NOT_AWAITED = ("script.turn_", "script.toggle", "automation.")
_LOG_FIELDS = ("logger", "message")
_DEFAULT_LOGGER = "homeassistant.components.system_log.external"
_ANY_TEXT = "{{ anything }}"


class Sources:
    """Valid for one call."""

    def __init__(self, wiring: Wiring, masked: Callable[[str, Any], Any]) -> None:
        """`masked` masks the secrets in the config that an entity was loaded with."""
        self._wiring, self._masked = wiring, masked
        self._senders = Groups[str]()
        for owner in wiring.bodies:
            for step in wiring.handovers(owner):
                self._senders.move(owner, (), self._receivers(step))

    def _receivers(self, step: Call | Fire) -> list[str]:
        """Return scripts and automations, `script.*` for any, or an event as it is watched."""
        mirror = self._wiring.mirror
        if isinstance(step, Fire):
            return [f"event:{step.event_type}", f"event:{ANY}"]
        if step.service in (ANY, f"homeassistant.{ANY}"):
            return [f"{domain}.{ANY}" for domain in RUNNABLE]
        script = script_entity(mirror.hass, step.service)
        return [script] if script else aimed_at(mirror, step)

    def of(self, entity_id: str, config: Any, *, errors: bool) -> list[Any]:
        """Return a routine's config, and all that hand it values or answer its calls, with theirs.

        With `errors`, whatever it waits for answers too: an error is passed up, and quotes values.
        """
        wiring, owners, seen = self._wiring, [entity_id], {entity_id}
        for owner in owners:
            events = (key for it in wiring.watches_of(owner) for key in it.keys if ":" in key)
            keys = [owner, f"{owner.partition('.')[0]}.{ANY}", *events]
            new = {it for it in self._senders.union(keys) - seen if it in wiring.bodies}
            seen |= new
            owners += new
        asking = [[config.get(it) for it in ACTION_KEYS] if isinstance(config, dict) else []]
        asking += [[*body.actions.values()] for it in owners if (body := wiring.bodies.get(it))]
        for sequence in asking:
            for script in {*self._answering(sequence, errors=errors)} - seen:
                if (body := wiring.bodies.get(script)) and body.actions:
                    seen.add(script)
                    asking.append([*body.actions.values()])
        others = {it: config_of(wiring.bodies[it]) for it in seen - {entity_id}}
        return [
            self._masked(entity_id, config),
            *([it, self._masked(it, own)] for it, own in others.items()),
        ]

    @cached_property
    def entities_with_actions(self) -> list[str]:
        """Template entities and the like."""
        bodies = self._wiring.bodies.items()
        return [key for key, it in bodies if it.raw is None and any(it.actions.values())]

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
        for owner, body in self._wiring.bodies.items():
            config = self._masked(owner, body.raw)
            actions = [config.get(it) for it in ACTION_KEYS] if config else [*body.actions.values()]
            for step in steps(actions):
                if isinstance(step, Call) and step.service == "system_log.write":
                    name, message = ("".join(strings(step.data.get(it))) for it in _LOG_FIELDS)
                    if step.open_ended or message == MASK:
                        name, message = _ANY_TEXT if step.open_ended else name, _ANY_TEXT
                    if CODE.search(message):
                        found.append((owner, name or _DEFAULT_LOGGER, message))
        return found

    def _answering(self, sequence: Any, *, errors: bool) -> Iterator[str]:
        if not errors:
            sequence = [it for it in each_action(sequence) if "response_variable" in it]
        for step in steps(sequence):
            if isinstance(step, Call) and not step.service.startswith(_NOT_AWAITED):
                yield from (called := self._receivers(step))
                if f"script.{ANY}" in called:
                    yield from self._wiring.mirror.by_domain["script"]


def _could_give(template: str, text: str) -> bool:
    """Tell whether a text has the words that a template always writes."""
    always = template.partition("{%")[0].partition("{#")[0]
    return all(it.strip() in text for it in CODE.split(always))


def config_of(body: Body) -> Any:
    """Return what stands for a config, which a template entity has only in parts."""
    return body.raw or [body.actions, body.triggers, body.reads, body.follows]
