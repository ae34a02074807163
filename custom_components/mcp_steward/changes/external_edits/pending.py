"""Noting which kinds may have changed, and by whom. This is all that runs on Home Assistant's loop."""

from dataclasses import dataclass, field
from typing import Any

from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers.entity_registry import EVENT_ENTITY_REGISTRY_UPDATED

from ...compat.websocket_commands import async_editor_in_use, async_user_behind
from ...kinds import KINDS
from ...kinds.base import Kind
from ..engine import Engine

INTEGRATION_MANAGED = ("entity", "device")
"""Integrations add, remove and update these by the thousand. Only a person's edit of one counts."""
OURS = "ours"
_SILENT = ("tag", "pipeline", "dashboard_resource")
WATCHED = {
    name: kind.events
    for name, kind in KINDS.items()
    if (kind.events or kind.has_body or name in _SILENT) and type(kind).apply is not Kind.apply
}
"""The kinds that people can edit, with the events that tell of it."""


@dataclass(slots=True)
class PendingChanges:
    """The kinds and objects that may have changed since the last look, and who changed them."""

    kinds: dict[str, str | None] = field(default_factory=dict)
    """The kinds that may have changed, each with the user who changed it."""
    editors: dict[str, str | None] = field(default_factory=dict)
    """The same, for saves in the editors that write files."""
    objects: dict[tuple[str, str], str | None] = field(default_factory=dict)
    """Entities and devices, each with the id that it had before a rename."""

    def take(self) -> PendingChanges:
        """Remove and return what is noted.

        It goes key by key, since Home Assistant may be adding more.
        """
        parts: tuple[dict[Any, str | None], ...] = (self.kinds, self.editors, self.objects)
        return PendingChanges(*({key: part.pop(key) for key in part.copy()} for part in parts))

    def credit(self, taken: PendingChanges) -> None:
        """Add to `taken` the users that were noted since, as the running look may have read their edits already."""
        for own, earlier in ((self.kinds, taken.kinds), (self.editors, taken.editors)):
            earlier.update({name: earlier.get(name) or who for name, who in own.copy().items()})

    def put_back(self, taken: PendingChanges) -> None:
        """Keep what was noted for the next look."""
        self.kinds |= {name: who or self.kinds.get(name) for name, who in taken.kinds.items()}
        self.editors |= taken.editors
        self.objects |= taken.objects

    @callback
    def async_listen(self, hass: HomeAssistant, engine: Engine) -> list[CALLBACK_TYPE]:
        """Start noting events."""
        # An editor ends a save with a reload, and a deletion with the entity's removal.
        kinds: dict[str, list[str]] = {
            str(it): [] for it in (EVENT_CALL_SERVICE, EVENT_ENTITY_REGISTRY_UPDATED)
        }
        for name, events in WATCHED.items():
            for event in events:
                kinds.setdefault(event, []).append(name)

        @callback
        def note(event: Event[Any]) -> None:
            if domain := async_editor_in_use():
                self.editors[domain] = async_user_behind(event)
            for name in kinds[str(event.event_type)]:
                if name in INTEGRATION_MANAGED and (key := event.data.get(f"{name}_id")):
                    old = self.objects.get((name, key))
                    self.objects[name, key] = event.data.get("old_entity_id", old)
                # An approved edit runs within the approver's own request.
                if not engine.is_editing and (user_id := async_user_behind(event)):
                    self.kinds[name] = user_id
                else:
                    self.kinds.setdefault(name, OURS if engine.is_acting else None)

        return [hass.bus.async_listen(event, note) for event in kinds]
