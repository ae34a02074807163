"""The home as one audit reads it. Checks see only what the caller may."""

from collections.abc import AsyncIterator, Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from homeassistant.core import State

from ...automation.behavior import RUNNABLE
from ...changes.edits.effects import Services
from ...changes.edits.lookup import is_visible
from ...changes.edits.missing import kind_of
from ...graph.library import Entry
from ...graph.outskirts import FILE, Files
from ...home.cards import Card
from ...home.hop import paced
from ...home.mirror import Device, device_name
from ...home.sources.access import is_yaml
from ...kinds.base import Workspace
from ...model.values import strings
from ...policy.view import View
from .finding import Finding
from .parts import outcomes
from .routine import Routine


@dataclass(frozen=True, slots=True)
class Check:
    """One question that is asked of the home."""

    name: str
    run: Callable[[Survey], AsyncIterator[Finding]]
    on_request: bool = False
    """A healthy home has such findings too, so they are not offered unasked."""
    for_drafts: bool = False


def _as_written(entry: Entry) -> tuple[str, str, int, str]:
    return entry.kind, entry.item.file or "", entry.item.line or 0, entry.item.id


class Survey:
    """What checks share."""

    def __init__(
        self,
        services: Services,
        workspace: Workspace,
        files: Files,
        view: View,
    ) -> None:
        self.services = services
        self.workspace = workspace
        self.files = files.draft
        """As the library read them, so for reading only."""
        self.view = view
        self.mirror = view.mirror
        self.hass = view.mirror.hass
        self.draft: Entry | None = None
        """It is audited alone, in the place of the saved object with its id."""
        self.drafted: Routine | None = None
        """The draft, if it can run."""
        self.gaps: list[str] = []
        """What the running check could not see."""
        self.unread = list(services.library.skipped)
        """What no check could see."""
        self._outcomes: dict[str, dict[str, str]] = {}

    async def _saved(self, kinds: Collection[str]) -> AsyncIterator[Entry]:
        library = self.services.library
        files = (library.outskirts[it] for it in library.by_kind[FILE])
        found = (it for it in (*library.entries.values(), *files) if not kinds or it.kind in kinds)
        async for entry in paced(sorted(found, key=_as_written)):
            if not is_visible(self.view, entry.item):
                continue
            if entry.kind != FILE:
                yield entry
            elif is_yaml(entry.item.id):
                yield replace(entry, kind=kind_of(entry))

    async def entries(self, *kinds: str) -> AsyncIterator[Entry]:
        """Yield the objects that the caller sees, of any kind unless some are given, or else the draft."""
        if self.draft:
            yield self.draft
            return
        async for entry in self._saved(kinds):
            yield entry

    def _running(self, entry: Entry) -> Routine | None:
        state = self.state(entry.item.entity_id or "")
        if state is None or state.state == "unavailable":
            return None
        return Routine.of(entry, self.services.behaviors)

    async def routines(self) -> AsyncIterator[Routine]:
        """Yield the automations and scripts that Home Assistant has loaded, or else the draft."""
        async for entry in self.entries(*RUNNABLE):
            if routine := self.drafted if self.draft else self._running(entry):
                yield routine

    async def automations(self) -> list[Routine]:
        """Return the draft, which has to get along with them, and the automations that are on."""
        on = (it async for it in self._saved(["automation"]) if not self.is_off(it))
        found = [it async for entry in on if (it := self._running(entry))]
        if (own := self.drafted) is None or own.entry.kind != "automation":
            return found
        return [own, *(it for it in found if it.entry.item.id != own.entry.item.id)]

    async def armed(self) -> list[Routine]:
        """Return the automations that are on, or else the draft."""
        return [*filter(None, [self.drafted])] if self.draft else await self.automations()

    def outcomes(self, routine: Routine) -> dict[str, str]:
        """Return the states that every run brings about at once, as far as the caller sees them."""
        if (key := "" if routine is self.drafted else routine.entity_id) not in self._outcomes:
            self._outcomes[key] = outcomes(routine, self.services.behaviors, self.view.hidden)
        return self._outcomes[key]

    def is_off(self, entry: Entry) -> bool:
        """Tell whether an object is an automation that is turned off."""
        state = self.state(entry.item.entity_id or "") if entry.kind == "automation" else None
        return state is not None and state.state == "off"

    def state(self, entity_id: str) -> State | None:
        """Return the state of an entity that the caller sees."""
        return self.hass.states.get(entity_id) if self.view.has(entity_id) else None

    async def cards(self, entity_ids: Iterable[str]) -> AsyncIterator[Card]:
        """Yield those of the entities that the caller sees."""
        async for entity_id in paced(list(entity_ids)):
            if self.view.has(entity_id):
                yield self.mirror.cards[entity_id]

    async def devices(self, device_ids: Iterable[str]) -> AsyncIterator[Device]:
        """Yield those of the devices that the caller sees."""
        async for device_id in paced(sorted(device_ids)):
            if (device := self.mirror.devices.get(device_id)) and self.view.sees_device(device_id):
                yield device

    def family(self, card: Card) -> list[Card]:
        """Return the entities in use on the same device, or the entity alone."""
        ids = self.mirror.by_device[card.device_id] or [card.entity_id]
        cards = (self.mirror.cards[it] for it in ids if self.view.has(it))
        return [it for it in cards if not it.disabled]

    def owner_name(self, card: Card) -> str:
        """Name an entity by its device, if it has one."""
        device = self.mirror.devices.get(card.device_id or "")
        return device_name(device) if device else card.name

    @cached_property
    def _loosely_named(self) -> set[str]:
        return {key for it in self.services.library.outskirts.values() for key in it.keys}

    def is_used(self, key: str) -> bool:
        """Tell whether anything names a key of the library. A hidden user would break too."""
        services = self.services
        return bool(
            services.library.naming[key]
            or services.behaviors.listening_to(key)
            or key in self._loosely_named
        )

    def is_open(self, config: object) -> bool:
        """Tell whether a config names nothing hidden, so that it may be quoted and edited."""
        view = self.view
        return not view.hidden or all(view.conceal(it) == it for it in strings(config))
