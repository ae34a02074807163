"""The home as one audit reads it. Checks see only what the caller may."""

from collections.abc import AsyncIterator, Callable, Collection, Iterable, Set as AbstractSet
from dataclasses import dataclass, replace
from functools import cached_property

from homeassistant.core import State
from homeassistant.helpers import config_validation as cv

from ...automation.actions import Action
from ...automation.behavior import RUNNABLE, Behavior, is_dynamic
from ...automation.index import BehaviorIndex
from ...automation.listeners import EVENT
from ...automation.states import predict
from ...automation.targets import aimed_at
from ...changes.edits.effects import PlannerDeps
from ...changes.edits.missing import kind_of
from ...changes.edits.requests import is_visible
from ...config_files.access import is_yaml
from ...helpers.thread_bridge import yield_periodically
from ...index.entity_info import EntityInfo
from ...index.registries import Device, device_name
from ...kinds.base import Workspace
from ...kinds.index.configs import IndexedConfig
from ...kinds.index.other_sources import FILE, Files
from ...model.trees import Path
from ...model.values import strings
from ...policy.scope import CallerScope
from ..history.redactor import HistoryRedactor
from .finding import Finding, Place


@dataclass(frozen=True, slots=True, eq=False)
class LoadedAutomation:
    """What is written, and the behavior that Home Assistant loaded, with its blueprint filled in."""

    entry: IndexedConfig
    entity_id: str
    behavior: Behavior

    @classmethod
    def of(cls, entry: IndexedConfig, behaviors: BehaviorIndex) -> LoadedAutomation | None:
        """Pair an automation or a script with its behavior, if it is loaded."""
        entity_id = entry.item.entity_id or ""
        behavior = behaviors.loaded.get(entity_id) if entry.kind in RUNNABLE else None
        return cls(entry, entity_id, behavior) if behavior and behavior.config else None

    def place(self, path: Path = ()) -> Place:
        """Point at where a part of the behavior is written."""
        from_blueprint = path and "use_blueprint" in self.entry.item.config
        return Place.of(self.entry, ("use_blueprint",) if from_blueprint else path)


TOGGLE = "toggle"


def outcomes(
    automation: LoadedAutomation, behaviors: BehaviorIndex, hidden: AbstractSet[str] = frozenset()
) -> dict[str, str]:
    """Return the states that every run brings about at once, before any wait or branch.

    An event is given as `event:<type>`, and a state that flips as `TOGGLE`.
    """
    found: dict[str, str | None] = {}
    actions = {
        it.step: it for it in behaviors.run(automation.entity_id, automation.behavior).actions
    }

    for step in automation.behavior.steps:
        if step.kind == cv.SCRIPT_ACTION_VARIABLES:
            continue
        if (action := actions.get(step)) is None or step.config.get("enabled", True) is not True:
            break
        if step.call is None:
            found[f"{EVENT}{step.config['event']}"] = "fired"
            continue
        services = action.name.texts or []
        if len(services) == 1:
            found |= _results(behaviors, services[0].lower(), action)
    return {
        key: it
        for key, it in found.items()
        if it is not None
        and key not in hidden
        and (key in behaviors.registries.entities or key.startswith(EVENT))
    }


def _results(behaviors: BehaviorIndex, service: str, action: Action) -> dict[str, str | None]:
    """Return the state that a call leaves each entity in that it is sure to reach."""
    found: dict[str, str | None] = {}
    name = service.partition(".")[2]
    # A templated level is a level, not a way to switch off.
    data = {key: it for key, it in action.plain.items() if not is_dynamic(it)}
    aimed = (
        aimed_at(behaviors.layout, service, action)
        if len(action.get("entity_id").options) == 1
        else {}
    )
    for target in (it for it, guessed in aimed.items() if not guessed):
        domain = target.partition(".")[0]
        if (domain, name) == ("scene", "turn_on") and (scene := behaviors.loaded.get(target)):
            found |= scene.states
        elif name == TOGGLE:
            found[target] = TOGGLE if predict(f"{domain}.{name}", {}, "on") else None
        else:
            found[target] = predict(f"{domain}.{name}", data)
    return found


@dataclass(frozen=True, slots=True)
class Check:
    """One check of the audit, which yields findings."""

    name: str
    run: Callable[[AuditContext], AsyncIterator[Finding]]
    on_request: bool = False
    """Whether it runs only when it is asked for, because a healthy home has such findings too."""
    more_on_request: bool = False
    """It always runs, and finds more if it is among those that were asked for."""
    for_drafts: bool = False


def _as_written(entry: IndexedConfig) -> tuple[str, str, int, str]:
    return entry.kind, entry.item.file or "", entry.item.line or 0, entry.item.id


class AuditContext:
    """The home as all the checks of one audit read it, limited to what the caller may see."""

    def __init__(
        self,
        deps: PlannerDeps,
        workspace: Workspace,
        files: Files,
        scope: CallerScope,
    ) -> None:
        self.deps = deps
        self.workspace = workspace
        self.files = files.draft
        """As the config index read them, so for reading only."""
        self.scope = scope
        self.registries = scope.registries
        self.hass = scope.registries.hass
        self.draft: IndexedConfig | None = None
        """The unsaved object to audit.

        It is audited alone, in the place of the saved object with its id.
        """
        self.drafted: LoadedAutomation | None = None
        """The draft, if it can run."""
        self.asked: Collection[str] = ()
        """The checks that the caller has named."""
        self.gaps: list[str] = []
        """What the running check could not see."""
        self.unread = list(deps.config_index.skipped)
        """What no check could see."""
        self.history_redactor = HistoryRedactor(scope, deps.behaviors)
        self._outcomes: dict[str, dict[str, str]] = {}

    async def _saved(self, kinds: Collection[str]) -> AsyncIterator[IndexedConfig]:
        config_index = self.deps.config_index
        files = (config_index.other_sources[it] for it in config_index.by_kind[FILE])
        found = (
            it for it in (*config_index.entries.values(), *files) if not kinds or it.kind in kinds
        )
        async for entry in yield_periodically(sorted(found, key=_as_written)):
            if not is_visible(self.scope, entry.item):
                continue
            if entry.kind != FILE:
                yield entry
            elif is_yaml(entry.item.id):
                yield replace(entry, kind=kind_of(entry))

    async def entries(self, *kinds: str) -> AsyncIterator[IndexedConfig]:
        """Yield the objects that the caller sees, of any kind unless some are given, or else the draft."""
        if self.draft:
            yield self.draft
            return
        async for entry in self._saved(kinds):
            yield entry

    def _running(self, entry: IndexedConfig) -> LoadedAutomation | None:
        state = self.state(entry.item.entity_id or "")
        if state is None or state.state == "unavailable":
            return None
        return LoadedAutomation.of(entry, self.deps.behaviors)

    async def automations_and_scripts(self) -> AsyncIterator[LoadedAutomation]:
        """Yield the automations and scripts that Home Assistant has loaded, or else the draft."""
        async for entry in self.entries(*RUNNABLE):
            if automation := self.drafted if self.draft else self._running(entry):
                yield automation

    async def automations(self) -> list[LoadedAutomation]:
        """Return the automations that are on, and the draft, which must not conflict with them."""
        on = (it async for it in self._saved(["automation"]) if not self.is_off(it))
        found = [it async for entry in on if (it := self._running(entry))]
        if (own := self.drafted) is None or own.entry.kind != "automation":
            return found
        return [own, *(it for it in found if it.entry.item.id != own.entry.item.id)]

    async def armed(self) -> list[LoadedAutomation]:
        """Return the automations that are on, or else the draft."""
        return [*filter(None, [self.drafted])] if self.draft else await self.automations()

    def outcomes(self, automation: LoadedAutomation) -> dict[str, str]:
        """Return the states that every run brings about at once, as far as the caller sees them."""
        if (
            key := "" if automation is self.drafted else automation.entity_id
        ) not in self._outcomes:
            self._outcomes[key] = outcomes(automation, self.deps.behaviors, self.scope.hidden)
        return self._outcomes[key]

    def is_off(self, entry: IndexedConfig) -> bool:
        """Tell whether an object is an automation that is turned off."""
        state = self.state(entry.item.entity_id or "") if entry.kind == "automation" else None
        return state is not None and state.state == "off"

    def state(self, entity_id: str) -> State | None:
        """Return the state of an entity that the caller sees."""
        return self.hass.states.get(entity_id) if self.scope.has(entity_id) else None

    async def entities(self, entity_ids: Iterable[str]) -> AsyncIterator[EntityInfo]:
        """Yield those of the entities that the caller sees."""
        async for entity_id in yield_periodically(list(entity_ids)):
            if self.scope.has(entity_id):
                yield self.registries.entities[entity_id]

    async def devices(self, device_ids: Iterable[str]) -> AsyncIterator[Device]:
        """Yield those of the devices that the caller sees."""
        async for device_id in yield_periodically(sorted(device_ids)):
            if (device := self.registries.devices.get(device_id)) and self.scope.sees_device(
                device_id
            ):
                yield device

    def family(self, info: EntityInfo) -> list[EntityInfo]:
        """Return the entities in use on the same device, or the entity alone."""
        ids = self.registries.by_device[info.device_id] or [info.entity_id]
        entities = (self.registries.entities[it] for it in ids if self.scope.has(it))
        return [it for it in entities if not it.disabled]

    def owner_name(self, info: EntityInfo) -> str:
        """Name an entity by its device, if it has one."""
        device = self.registries.devices.get(info.device_id or "")
        return device_name(device) if device else info.name

    @cached_property
    def _loosely_named(self) -> set[str]:
        return {key for it in self.deps.config_index.other_sources.values() for key in it.keys}

    def is_used(self, key: str) -> bool:
        """Tell whether anything names a key of the config index. A hidden user would break too."""
        deps = self.deps
        return bool(
            deps.config_index.naming[key]
            or deps.behaviors.listening_to(key)
            or key in self._loosely_named
        )

    def is_open(self, config: object) -> bool:
        """Tell whether a config names nothing hidden, so that it may be quoted and edited."""
        scope = self.scope
        return not scope.hidden or all(scope.conceal(it) == it for it in strings(config))
