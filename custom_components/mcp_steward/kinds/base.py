"""`Kind`, the base class of every sort of object, and the records that its methods exchange.

A kind that implements it gets diffs, the policy, undo and search with no more code.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence, Set as AbstractSet
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, ClassVar, Protocol

from homeassistant.core import Context

from ..automation.behavior import Behavior, Revision
from ..compat.services import call_service
from ..config_files import Draft, Sources
from ..index.registries import RegistryIndex
from ..model.arguments import Arg
from ..model.effects import Effect
from ..model.errors import Code, StewardError
from ..model.plan import Outcome
from ..model.validation import ValidationIssue
from ..policy.openings import Openings


@dataclass(frozen=True, kw_only=True, slots=True)
class Item:
    """An object as it is now. Nobody changes its `config` in place."""

    id: str
    name: str
    config: Any
    """All that can be written, as JSON-like data; YAML tags are `Tagged`."""
    entity_id: str | None = None
    device_id: str | None = None
    """The object's device.

    The object is hidden from a caller along with this device or `entity_id`.
    """
    file: str | None = None
    line: int | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    """A few read-only values, which lists show too."""
    tree: Any = None
    """What a path leads into, where that is not `config`: the data of a YAML file's text."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Edit:
    """The change of one object from one config to another. None means that it does not exist."""

    kind: str
    id: str
    before: Any
    after: Any
    file: str | None = None
    moved_from: str | None = None
    """The file that it was in before, if that is not `file`."""
    kept: Any = None
    """JSON that a kind sets aside to restore the object whole, such as an area's members."""
    restoring: bool = False
    """Part of an undo or a rollback, which must also bring back what was faulty."""

    def reversed(self) -> Edit:
        """Return the edit that takes this one back."""
        back = replace(self, before=self.after, after=self.before, restoring=True)
        return (
            replace(back, file=self.moved_from, moved_from=self.file) if self.moved_from else back
        )


class Undo(Enum):
    """How an edit can be taken back."""

    EXACT = auto()
    NEW_ID = auto()
    NONE = auto()


@dataclass(frozen=True, kw_only=True, slots=True)
class Impact:
    """What an edit means for the policy, beyond the object itself."""

    revisions: Sequence[Revision] = ()
    """The automations, scripts and the like that it alters, lets run or keeps from running."""
    hazards: Sequence[Effect] = ()
    undo: Undo = Undo.EXACT
    entities: Sequence[str] = ()
    """Entities that it redefines, removes or takes in: a zone, a helper, a wrapped switch."""
    moved: Mapping[str, Iterable[tuple[str, str]]] = field(default_factory=dict)
    """Entities with the places that they join or leave, such as `("area", "hall")` or a group."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Entity ids, old and new."""
    takes_over: bool = False
    """Whether the renamed entity is meant to serve all that names its new id."""
    exposed: Sequence[str] = ()
    """Entities that it exposes to a voice assistant."""


@dataclass(frozen=True, kw_only=True, slots=True)
class EditRequest:
    """A caller's request for one object: the arguments of `ha_set` or `ha_delete`."""

    kind: str
    op: str = "set"
    id: str | None = None
    config: Any = None
    patch: Sequence[Mapping[str, Any]] | None = None
    replace: bool = False
    create: bool = False
    if_hash: str | None = None
    allow_missing: bool = False
    force: bool = False
    file: str | None = None
    add_labels: Sequence[str] = ()
    remove_labels: Sequence[str] = ()
    origin: str | None = field(default=None, compare=False)
    """What an error calls this request, where it is one of several."""
    exact: Edit | None = None
    """Set by an operation that has worked out the edit itself, from unredacted data."""


@dataclass(frozen=True, slots=True)
class ServiceCall:
    """An operation that is a service call, judged and read back like any other."""

    service: str
    entity_id: str | None = None
    data: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, slots=True)
class Action:
    """An operation that is neither an edit nor a service call."""

    run: Callable[[Context], Awaitable[Mapping[str, Any] | Outcome]]
    """Acts, and returns what it read back, or an `Outcome` if the status is not `APPLIED`."""
    impact: Impact = Impact()
    progress: Callable[[], Any] | None = None
    """Says at once how far a long run is, for `ha_get_changes`."""
    preview: Mapping[str, Any] = field(default_factory=dict)
    """What the caller is told when it does not run now."""


@dataclass(frozen=True, slots=True)
class Handover:
    """An operation that takes or shows a secret, and so is left to the user."""

    needs: str
    """What the user does on the page."""
    page: str
    """The path of one of Home Assistant's own pages, after `/config/`."""


@dataclass(frozen=True, slots=True)
class Operation:
    """Something that `ha_operate` can do to an object, or to the kind as a whole."""

    description: str
    plan: Callable[
        [Workspace, Any, Mapping[str, Any]],
        Awaitable[Sequence[EditRequest] | ServiceCall | Action | Handover],
    ]
    """Plans the operation from the workspace, the `Item` (None without `needs_id`) and the data."""
    fields: Mapping[str, Arg] | None = field(default_factory=dict)
    """None passes the data on as it is."""
    needs_id: bool = True
    edits: bool = False
    """Whether it returns edit requests, and so needs the edit lock."""
    hands_over: bool = False
    """Whether it returns a `Handover`, and so refuses all data."""


@dataclass(frozen=True, slots=True)
class Query:
    """An operation that only reads, so that it is neither judged nor journalled."""

    description: str
    answer: Callable[[Workspace, Item | None, Mapping[str, Any]], Awaitable[Mapping[str, Any]]]
    """Gets the `Item` if the caller has named one, and the data."""
    fields: Mapping[str, Arg] = field(default_factory=dict)
    needs_id: ClassVar[bool] = False


@dataclass(frozen=True, slots=True)
class Review:
    """What simulations add to a plan."""

    notes: dict[str, Any] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    kept: dict[tuple[str, str], Any] = field(default_factory=dict)
    """By kind and id, what takes the place of an edit's `kept`."""


class Simulating(Protocol):
    """Simulates the home as one caller may see it."""

    async def run_scenarios(self, one: str | None, several: Sequence[str]) -> Mapping[str, Any]:
        """Run one scenario, some or all."""

    async def review(self, workspace: Workspace, edits: Sequence[Edit]) -> Review:
        """Raise if checked edits would break a scenario."""


class ScheduledCalls(Protocol):
    """The scheduled service calls that one caller may know of."""

    def items(self) -> Sequence[Item]:
        """Return the calls, the next one first."""

    def require_cancellable(self, change_id: str) -> None:
        """Raise unless the caller may cancel the call."""

    def cancel(self, change_id: str) -> None:
        """Keep a call from running."""


class Workspace:
    """The home as one call or one plan reads it. Kinds are used on our loop."""

    def __init__(self, registries: RegistryIndex, sources: Sources) -> None:
        self.registries = registries
        self.hass = registries.hass
        self.sources = sources
        self.hidden: AbstractSet[str] = frozenset()
        """The entities that the caller cannot see. A fresh workspace has no caller."""
        self.scrub: Callable[[str], str] = str
        """Turns a text into what the caller is shown of it."""
        self.scheduled_calls: ScheduledCalls | None = None
        self.simulator: Simulating | None = None
        self.openings: Callable[[], Awaitable[Openings]] | None = None
        self.planned: dict[tuple[str, str], Edit] = {}
        """The edits of the change so far, by kind and id."""
        self._reloaded: set[str] = set()

    async def reload(self, service: str, context: Context) -> None:
        """Call a reload service, once in a change: all its files are written before the first call."""
        if service not in self._reloaded:
            if service.startswith("homeassistant."):
                # What was loaded so far has the old macros or customizations.
                self._reloaded = {it for it in self._reloaded if it.startswith("homeassistant.")}
            self._reloaded.add(service)
            await call_service(self.hass, service, {}, context)

    @cached_property
    def files(self) -> Draft:
        """The configuration files, with the edits that are staged."""
        return self.sources.draft()

    def fresh(self) -> Workspace:
        """Return a workspace that reads the home anew."""
        return Workspace(self.registries, self.sources)


class Kind:
    """A sort of object that the generic tools work on.

    A subclass overrides `items`, and whatever else applies to it.
    """

    name: ClassVar[str]
    description: ClassVar[str]
    """For `ha_describe`: what the id is, and what a model needs to know."""
    fields: ClassVar[Mapping[str, str]] = {}
    example: ClassVar[Any] = None
    """A small config that `ha_set` would accept."""
    operations: ClassVar[Mapping[str, Operation]] = {}
    queries: ClassVar[Mapping[str, Query]] = {}
    delete_operation: ClassVar[str | None] = None
    """The operation that `ha_delete` stands for, where deleting is no edit of configuration."""
    synonyms: ClassVar[Sequence[tuple[str, str]]] = ()
    """Pairs of top-level keys that mean the same. An object keeps the one that it has."""
    events: ClassVar[Sequence[str]] = ()
    """Events after which its objects may have changed."""
    has_body: ClassVar[bool] = False
    """Whether its configs are searched and scanned for references, and blanks in them count."""
    listed: ClassVar[bool] = True
    movable: ClassVar[bool] = False
    """Whether `stage` takes an edit with `moved_from`."""
    load_order: ClassVar[int] = 0
    """In a change that renames an entity, the kinds with a higher number are loaded later."""
    if_missing: ClassVar[str] = "To make a new one, set create or leave out the id."
    """The next step for a caller who edits one that does not exist."""
    is_text: ClassVar[bool] = False
    """Whether an object is the text of a file, which may hold objects of other kinds."""
    is_yaml_domain: ClassVar[bool] = False
    """Whether its objects are those that `Draft.objects` finds under the kind's name."""
    compiles_templates: ClassVar[bool] = False
    """Whether Home Assistant compiles the templates of a config when it loads it."""
    takes_variables: ClassVar[bool] = False
    """Whether its users hand it values, which its templates can read."""
    derives_entities: ClassVar[bool] = False
    """Whether it makes entities out of the states of those that its config names."""
    names_entity: ClassVar[bool] = False
    """Whether the `name` or `alias` in a config becomes the name of the object's entity."""
    parse: ClassVar[Callable[[Mapping[str, Any]], Behavior] | None] = None
    """Works out what an object with a config does when it runs."""

    @property
    def offered(self) -> dict[str, Operation | Query]:
        """All that `ha_operate` takes."""
        return {**self.operations, **self.queries}

    async def items(self, workspace: Workspace) -> Sequence[Item]:  # noqa: ARG002
        """Return every object."""
        if self.listed:
            raise NotImplementedError
        return []

    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        """Return the object with this id or entity id."""
        return next(
            (it for it in await self.items(workspace) if item_id in (it.id, it.entity_id)), None
        )

    async def current(self, workspace: Workspace, edit: Edit) -> Item | None:
        """Return the object that an edit is about, as it is now."""
        return await self.get(workspace, edit.id)

    def problems(self, workspace: Workspace) -> list[str]:  # noqa: ARG002
        """Say what `items` could not read."""
        return []

    async def describe(self, workspace: Workspace, topic: str) -> Any:  # noqa: ARG002
        """Answer a topic of `ha_describe` that belongs to this kind, such as `card:tile`."""
        return None

    def outline(self, item: Item) -> Any:  # noqa: ARG002
        """Return what `ha_get` shows in place of a config that is too large to be of use."""
        return None

    async def new_id(self, workspace: Workspace, config: Any) -> str:  # noqa: ARG002
        """Return the id that a new object will get."""
        raise StewardError(Code.INVALID, f"A new {self.name} needs an id, and create: true.")

    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:  # noqa: ARG002
        """Complete an edit, and make it in `workspace.files` if the object lives in a file.

        Changes nothing in the home. Raises if the edit cannot be made at all.
        """
        return edit

    async def side_edits(self, workspace: Workspace, edit: Edit) -> Sequence[Edit]:  # noqa: ARG002
        """Return the other objects that a staged edit changes, through lines that they share."""
        return []

    async def needing_restart(self, workspace: Workspace, edit: Edit) -> Sequence[str]:  # noqa: ARG002
        """Name the integrations in which a staged edit takes effect only after a restart."""
        return []

    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:  # noqa: ARG002
        """Return all that is wrong with `edit.after`. Called once all edits are staged."""
        return []

    def warnings(self, workspace: Workspace, edit: Edit) -> list[str]:  # noqa: ARG002
        """Return warnings about a valid edit whose result the caller might not expect."""
        return []

    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:  # noqa: ARG002
        """Say what the edit means for the policy."""
        return Impact()

    def provides(self, workspace: Workspace, edit: Edit) -> Iterable[tuple[str, str]]:  # noqa: ARG002
        """Yield what others can refer to while the object exists, as `("entity", "script.x")`."""
        return [(self.name, edit.id)]

    def renamed(self, edit: Edit) -> tuple[str, str] | None:  # noqa: ARG002
        """Return the old and the new entity id, if the edit changes one."""
        return None

    def customized(self, workspace: Workspace, edit: Edit) -> Sequence[str]:  # noqa: ARG002
        """Return the entities of integrations whose name and area follow this object's."""
        return ()

    def tap_actions(self, config: Any) -> Behavior | None:  # noqa: ARG002
        """Parse what an object with this config does when a person taps it."""
        return None

    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:  # noqa: ARG002
        """Make the running home match `edit.after`, or raise. Staged files are already written.

        Returns the edit, with the id that Home Assistant gave. A rollback calls this with the
        reversed edit, whether or not the edit itself got through.
        """
        raise StewardError(Code.INVALID, f"A {self.name} cannot be changed.")

    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        """Make applied edits survive a crash, where Home Assistant would save them late."""


class Reporting(Kind):
    """A kind that has reports, which are made only on request.

    `ha_get` reads one by a path that begins with its name.
    """

    reports: ClassVar[Sequence[str]]

    async def report(self, workspace: Workspace, item: Item, name: str) -> Any:
        """Return JSON data, or raise if it would tell of the hidden entities."""
        raise NotImplementedError
