"""The types of event on Home Assistant's bus."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from homeassistant.const import MATCH_ALL, MAX_LENGTH_EVENT_EVENT_TYPE
from homeassistant.core import Context, Event, HomeAssistant, callback

from ...automation.behavior import Revision
from ...automation.loaded import read_behavior
from ...automation.parser import parse_actions
from ...const import DOMAIN, MASK
from ...helpers.thread_bridge import call_on, run_on, yield_periodically
from ...model.errors import Code, StewardError
from ...model.values import as_list, drop_empty, strings, truncate
from ..base import Action, Impact, Item, Operation, Workspace
from ..common.operations import Operated

_START_SECONDS = 0.05
_SHOWN = 10


async def _async_fire(
    hass: HomeAssistant, event_type: str, data: Mapping[str, Any], context: Context
) -> list[str]:
    """Fire, and return the automations that start on it at once."""
    started: list[str] = []

    @callback
    def note(event: Event) -> None:
        if event.context.parent_id == context.id:
            started.append(event.data["entity_id"])

    stop = hass.bus.async_listen("automation_triggered", note)
    try:
        hass.bus.async_fire(event_type, dict(data), context=context)
        await asyncio.sleep(_START_SECONDS)
    finally:
        stop()
    return started


async def _fire(workspace: Workspace, item: Item, data: Mapping[str, Any] | None) -> Action:
    hass, event_type, payload = workspace.hass, item.id, data or {}
    # The listeners of these expect objects that JSON cannot hold, or act on them unchecked.
    if event_type in ("state_changed", "state_reported") or (
        event_type.endswith("_registry_updated") or event_type.startswith(f"{DOMAIN}_")
    ):
        raise StewardError(Code.DENIED, f"Only Home Assistant itself fires {event_type}.")
    if any(MASK in it for it in strings(payload)):
        raise StewardError(Code.INVALID, f"{MASK} stands for a secret, and cannot be sent.")

    async def run(context: Context) -> Mapping[str, Any]:
        started = await run_on(hass.loop, _async_fire(hass, event_type, payload, context))
        shown = sorted(set(started) - workspace.hidden)
        return {"fired": event_type, "automations_started": truncate(shown, _SHOWN)}

    # As a script's step, it is followed to all that it would trigger.
    step = parse_actions([{"event": event_type, "event_data": payload}])
    return Action(run=run, impact=Impact(revisions=[Revision("the event bus", None, step)]))


async def _automations(workspace: Workspace) -> dict[str, list[str]]:
    """Return, by event type, the automation of each trigger on it."""
    found: dict[str, list[str]] = {}
    async for entity_id in yield_periodically(sorted(workspace.registries.by_domain["automation"])):
        behavior = read_behavior(workspace.hass, entity_id)
        for trigger in behavior.triggers if behavior else ():
            for event_type in as_list(trigger.config.get("event_type")):
                found.setdefault(str(event_type), []).append(entity_id)
    return found


def _item(workspace: Workspace, event_type: str, automations: Sequence[str]) -> Item:
    shown = sorted(set(automations) - workspace.hidden)
    return Item(
        id=event_type, name="", config={}, facts=drop_empty(automations=truncate(shown, _SHOWN))
    )


class EventType(Operated):
    """The kind `event`.

    Any name is a type of event, and the list has those that something listens to.
    """

    name = "event"
    description = (
        "Types of event, with the automations that they trigger; the id is the type, listed or "
        "not. ha_watch listens for one."
    )
    operations: ClassVar[Mapping[str, Operation]] = {
        "fire": Operation("Fire the type that id names, with any data", _fire, fields=None)
    }

    async def items(self, workspace: Workspace) -> Sequence[Item]:
        """Return the types that have a listener, other than hidden automations."""
        hass, automations = workspace.hass, await _automations(workspace)
        listeners = await call_on(hass.loop, hass.bus.async_listeners)
        items = [
            _item(workspace, name, automations.get(name, ()))
            for name, count in sorted((str(key), it) for key, it in listeners.items())
            if name != MATCH_ALL
            and count > sum(it in workspace.hidden for it in automations.get(name, ()))
        ]
        return sorted(items, key=lambda it: not it.facts)

    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        """Return a type, whether or not anything listens to it."""
        if item_id == MATCH_ALL or len(item_id) > MAX_LENGTH_EVENT_EVENT_TYPE:
            raise StewardError(
                Code.INVALID,
                f"An event type is a name of at most {MAX_LENGTH_EVENT_EVENT_TYPE} characters.",
            )
        return _item(workspace, item_id, (await _automations(workspace)).get(item_id, ()))
