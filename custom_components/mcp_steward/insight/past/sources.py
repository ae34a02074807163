"""Where the values in a run can come from, besides what it reads itself."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ...graph.aim import aimed_at, script_entity
from ...graph.steps import Call, Fire, each_action, steps
from ...graph.wiring import Wiring
from ...home.bodies import ACTION_KEYS, RUNNABLE, Body
from ...home.mirror import Groups
from ...model.effects import ANY

_NOT_AWAITED = ("script.turn_", "script.toggle", "automation.")


class Sources:
    """Valid for one call."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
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
        return [config, *([it, config_of(wiring.bodies[it])] for it in seen - {entity_id})]

    @cached_property
    def entities_with_actions(self) -> list[str]:
        """Template entities and the like."""
        bodies = self._wiring.bodies.items()
        return [key for key, it in bodies if it.raw is None and any(it.actions.values())]

    def _answering(self, sequence: Any, *, errors: bool) -> Iterator[str]:
        if not errors:
            sequence = [it for it in each_action(sequence) if "response_variable" in it]
        for step in steps(sequence):
            if isinstance(step, Call) and not step.service.startswith(_NOT_AWAITED):
                yield from (called := self._receivers(step))
                if f"script.{ANY}" in called:
                    yield from self._wiring.mirror.by_domain["script"]


def config_of(body: Body) -> Any:
    """Return what stands for a config, which a template entity has only in parts."""
    return body.raw or [body.actions, body.triggers, body.reads, body.follows]
