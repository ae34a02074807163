"""The automation or the draft under test, with blueprints filled in and without secrets."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from homeassistant.util import slugify

from ...changes.edits.checks import as_error, check, vet_templates
from ...changes.edits.missing import Existence
from ...changes.edits.planner import Planner
from ...changes.edits.requests import find
from ...config_files.overlay import CONFIGURATION
from ...config_files.secret_tags import is_secret_tag
from ...const import MASK
from ...helpers.thread_bridge import yield_periodically
from ...kinds import KINDS
from ...kinds.base import Edit, Item, Workspace
from ...kinds.common.yaml_object import YamlObject
from ...kinds.integrations.flow_helpers import TYPE
from ...model.errors import Code, StewardError, raise_all
from ...model.trees import Path, at, leaves, rebuilt
from ...model.validation import pointer
from ...policy.scope import CallerScope
from ...policy.shown import as_text
from ...sandbox import Sandbox

_KIND = cast("YamlObject", KINDS["automation"])
_ACTIONS = ("actions", "action")
_NOT_RUNNING = {"off": "turned off", "unavailable": "unavailable", "not loaded": "not loaded"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Subject:
    """What is replayed."""

    config: dict[str, Any]
    entity_id: str | None = None
    notes: Collection[str] = ()


@dataclass(frozen=True, kw_only=True)
class Variant:
    """How a simulated home differs from the real one, and what in it runs by itself."""

    configs: Mapping[str, Any] = field(default_factory=dict)
    """By entity id, with blueprints filled in and secrets masked. None for one that is deleted."""
    helpers: Mapping[str, Item | None] = field(default_factory=dict)
    leading: frozenset[str] | None = None
    """The automations whose every trigger counts, or None for all. The others only follow."""
    switched: Mapping[str, bool] = field(default_factory=dict)
    """Automations that are on or off at the start. One that leads is on, unless it is named here."""

    @property
    def gone(self) -> set[str]:
        """The entities that it deletes."""
        return {key for key, it in {**self.configs, **self.helpers}.items() if it is None}


def as_switched(
    scope: CallerScope, variant: Variant, given: Mapping[str, bool] | None = None
) -> Variant:
    """Leave off the leading automations that are off today, unless `given` or the variant says."""
    states = scope.registries.hass.states
    off = {it: False for it in variant.leading or () if states.is_state(it, "off")}
    return replace(variant, switched={**off, **variant.switched, **(given or {})})


async def saved(workspace: Workspace, scope: CallerScope, name: str) -> Subject:
    """Find an automation of the home."""
    item = await find(_KIND, workspace, scope, name)
    if not isinstance(item.config, dict):
        raise StewardError(Code.INVALID, f"The automation at {item.id} is not a mapping.")
    idle = _NOT_RUNNING.get(item.facts.get("state", ""))
    file = item.file or CONFIGURATION
    config = without_secrets(workspace, scope, file, workspace.files.expanded(file, item.config))
    return Subject(
        config=shown(scope, await _KIND.plain(workspace, file, config)),
        entity_id=item.entity_id,
        notes=[f"It is {idle} now, and was replayed as if on."] if idle else [],
    )


async def draft(
    workspace: Workspace,
    scope: CallerScope,
    sandbox: Sandbox,
    config: Any,
    invented: Collection[str],
) -> Subject:
    """Validate a draft. It needs no actions, and may name entities whose states are invented."""
    if not config.keys() & {*_ACTIONS, "use_blueprint"}:
        config = config | {"actions": []}
    edit = Edit(kind=_KIND.name, id="draft", before=None, after=config)
    await vet_templates(sandbox, scope, edit)
    issues, missing = await check(workspace, Existence(workspace, scope), edit, allow_missing=True)
    missing = [it for it in missing if not any(f"'{name}'" in it.message for name in invented)]
    issues += [it for it in missing if it.path[0] not in _ACTIONS]
    raise_all([as_error(edit, it, several=False) for it in issues])
    if "use_blueprint" in config:
        config = _masked(scope, await _KIND.filled_in(workspace, config), config)
    notes = [f"{pointer(it.path)}: {it.message}" for it in missing[:5]]
    return Subject(config=config, notes=notes)


def without_secrets(workspace: Workspace, scope: CallerScope, file: str | None, config: Any) -> Any:
    """Put a mask in the place of each secret, unless that is an entity id or a service name."""

    def masked(_: Path, value: Any) -> Any:
        return value if scope.redactor.values.is_id(str(value)) else MASK

    def resolved(_: Path, leaf: Any) -> Any:
        return (
            rebuilt(workspace.files.resolve(file or CONFIGURATION, leaf), masked)
            if is_secret_tag(leaf)
            else leaf
        )

    return rebuilt(config, resolved)


def shown(scope: CallerScope, config: Any) -> Any:
    """Mark hidden entities. Dropping one from a list would change the outcome without a word."""
    marked = rebuilt(config, lambda _, leaf: scope.conceal(leaf) if isinstance(leaf, str) else leaf)
    return scope.scrub(as_text(marked))


def _masked(scope: CallerScope, filled: Any, sent: Any) -> Any:
    """Mask the blueprint's secrets. Masking the caller's own values would confirm a guess."""
    own, masked = {repr(leaf) for _, leaf in leaves(sent)}, shown(scope, filled)
    return rebuilt(filled, lambda path, leaf: leaf if repr(leaf) in own else at(masked, path))


async def drafted(planner: Planner, scope: CallerScope) -> Variant:
    """Return the home as it would be after the edits that a planner has staged."""
    edits = planner.workspace.planned.values()
    for edit in edits:
        if not can_draft(edit):
            raise StewardError(
                Code.INVALID,
                f"A simulation takes changes of automations, scripts, scenes and helpers, not of the kind {edit.kind}.",
            )
    return await variant_of(planner.workspace, scope, edits)


def can_draft(edit: Edit) -> bool:
    """Tell whether an edit is of an automation, a script, a scene or a helper."""
    return isinstance(KINDS[edit.kind], YamlObject) or edit.kind == "helper"


async def variant_of(workspace: Workspace, scope: CallerScope, edits: Iterable[Edit]) -> Variant:
    """Return the home as it would be after staged edits that can be drafted."""
    configs, helpers, today = {}, {}, workspace.fresh()
    async for edit in yield_periodically(edits):
        kind = KINDS[edit.kind]
        known = await kind.get(today, edit.id) if edit.before is not None else None
        if isinstance(kind, YamlObject):
            config = edit.after and without_secrets(
                workspace,
                scope,
                edit.file,
                workspace.files.expanded(edit.file or CONFIGURATION, edit.after),
            )
            provided = (it for sort, it in kind.provides(workspace, edit) if sort == "entity")
            entity_id = (known and known.entity_id) or next(
                provided, f"{kind.name}.{slugify(edit.id)}"
            )
            configs[entity_id] = config and shown(
                scope, await kind.plain(workspace, edit.file, config)
            )
        else:
            item = await kind.current(workspace, edit) if edit.file else None
            facts = item.facts if item else {TYPE: (edit.after or {}).get(TYPE)}
            helpers[edit.id] = edit.after and Item(
                id=edit.id,
                name=edit.after.get("name", ""),
                config=edit.after,
                file=edit.file,
                facts=facts,
            )
    return Variant(configs=configs, helpers=helpers)
