"""The home as one audit reads it. Checks see only what the caller may."""

from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, replace

from homeassistant.core import State

from ...changes.edits.effects import Services
from ...changes.edits.lookup import is_visible
from ...changes.edits.missing import kind_of
from ...graph.library import Entry
from ...graph.outskirts import FILE
from ...home.bodies import Body
from ...home.cards import Card
from ...home.hop import paced
from ...home.mirror import Device, device_name
from ...home.sources.access import is_yaml
from ...kinds.base import Workspace
from ...model.trees import Path
from ...model.values import strings
from ...policy.view import View
from .finding import Finding, Place


@dataclass(frozen=True, slots=True, eq=False)
class Routine:
    """An automation or a script as it runs, with its blueprint filled in."""

    entry: Entry
    entity_id: str
    body: Body

    def place(self, path: Path = ()) -> Place:
        """Point at where a part of the body is written."""
        from_blueprint = path and "use_blueprint" in self.entry.item.config
        return Place.of(self.entry, ("use_blueprint",) if from_blueprint else path)


@dataclass(frozen=True, slots=True)
class Check:
    """One question that is asked of the home."""

    name: str
    run: Callable[[Survey], AsyncIterator[Finding]]
    on_request: bool = False
    """A healthy home has such findings too, so they are not offered unasked."""
    for_drafts: bool = False


class Survey:
    """What checks share."""

    def __init__(self, services: Services, workspace: Workspace, view: View) -> None:
        self.services = services
        self.workspace = workspace
        self.view = view
        self.mirror = view.mirror
        self.hass = view.mirror.hass
        self.entries: list[Entry] = []
        """The objects under audit."""
        self.routines: list[Routine] = []
        """Those of them that run."""
        self.automations: list[Routine] = []
        """All that are on, which a draft has to get along with too."""
        self.draft: Entry | None = None
        self.gaps: list[str] = []
        """What the running check could not see."""
        self.unread: list[str] = []
        """What no check could see."""
        self._loosely_named: set[str] = set()

    async def read(self) -> None:
        """Take in the saved objects."""
        library, bodies = self.services.library, self.services.wiring.bodies
        await library.refresh(self.workspace.fresh(), thorough=True)
        self.unread += library.skipped
        outskirts = list(library.outskirts.values())
        self._loosely_named = {key async for it in paced(outskirts) for key in it.keys}
        loose = [
            replace(it, kind=kind_of(it))
            for it in outskirts
            if it.kind == FILE and is_yaml(it.item.id)
        ]
        async for entry in paced([*library.entries.values(), *loose]):
            if not is_visible(self.view, entry.item):
                continue
            self.entries.append(entry)
            entity_id = entry.item.entity_id or ""
            state = self.state(entity_id)
            if (
                entry.kind in ("automation", "script")
                and state
                and state.state != "unavailable"
                and (body := bodies.get(entity_id))
                and body.raw
            ):
                self.routines.append(routine := Routine(entry, entity_id, body))
                if entry.kind == "automation" and state.state == "on":
                    self.automations.append(routine)

    def narrow(self, draft: Entry, routine: Routine | None) -> None:
        """Audit only a draft, which takes the place of the saved object with its id."""
        self.draft, self.entries, self.routines = draft, [draft], [routine] if routine else []
        if routine and draft.kind == "automation":
            others = (it for it in self.automations if it.entry.item.id != draft.item.id)
            self.automations = [routine, *others]

    def state(self, entity_id: str) -> State | None:
        """Return the state of an entity that the caller sees."""
        return self.hass.states.get(entity_id) if self.view.has(entity_id) else None

    async def cards(self, entity_ids: Iterable[str]) -> AsyncIterator[Card]:
        """Yield those of the entities that the caller sees."""
        async for entity_id in paced(list(entity_ids)):
            if self.view.has(entity_id):
                yield self.mirror.cards[entity_id]

    async def devices(self, wanted: Callable[[Device], object]) -> AsyncIterator[Device]:
        """Yield those of the wanted devices that the caller sees."""
        async for device in paced(list(filter(wanted, self.mirror.devices.values()))):
            if self.view.sees_device(device.id):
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

    def is_used(self, key: str) -> bool:
        """Tell whether anything names a key of the library. A hidden user would break too."""
        services = self.services
        return bool(
            services.library.naming[key]
            or services.wiring.watching[key]
            or key in self._loosely_named
        )

    def is_open(self, config: object) -> bool:
        """Tell whether a config names nothing hidden, so that it may be quoted and edited."""
        view = self.view
        return not view.hidden or all(view.conceal(it) == it for it in strings(config))
