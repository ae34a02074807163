"""What a change to helpers in YAML means for the policy, whether it is made in a file or by id."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from homeassistant.const import Platform

from ...automation.behavior import Behavior, Revision
from ...automation.layout import GROUP
from ...automation.reading import templates_in
from ...automation.references import references
from ...compat.blueprints import async_fill_in
from ...config_files import Draft
from ...config_files.definitions import BLUEPRINT, HYGROSTAT, KEYED, PLATFORMS, TEMPLATE, TOP_KEYS
from ...config_files.keys import KeyChange
from ...helpers.thread_bridge import call_on, yield_periodically
from ...index.targets import entity_ids
from ...model.effects import Effect, Hazard
from ...model.errors import StewardError
from ...model.trees import at
from ...model.values import as_list, encode
from ..base import Impact, Workspace
from ..common.regulators import SWITCH_KEYS, regulating
from .configs import resolved
from .identity import Identified, identify, identify_unedited, wanted_id

type Sides = tuple[Identified | None, Identified | None]
"""What has one entity id before a change, and after it."""

_TO_ENTITY = ("name", "unique_id")
_INSTANCE_KEYS = frozenset({BLUEPRINT, "variables", *_TO_ENTITY})


def is_helper_block(change: KeyChange, block: Any) -> bool:
    """Tell whether an item under a top-level key is one that `helpers_impact` judges."""
    # A namespace changes the entity ids, which could then not be foreseen.
    if not isinstance(block, dict) or "entity_namespace" in block:
        return False
    return (
        change.key in KEYED
        or change.domain == HYGROSTAT
        or change.domain in PLATFORMS.get(str(block.get("platform")), ())
    )


async def filled_in(workspace: Workspace, files: Draft, block: Any) -> Any:
    """Return a block of `template:` as its blueprint makes it, or as it is if that cannot be told."""
    path = at(block, (BLUEPRINT, "path"))
    file = f"blueprints/{TEMPLATE}/{path}"
    # Any other key overrides the blueprint's, also one in the old spelling.
    if not (path and block.keys() <= _INSTANCE_KEYS):
        return block
    try:
        blueprint = files.expanded(file, files.document(file).data)
        whole = await call_on(workspace.hass.loop, async_fill_in, TEMPLATE, blueprint, block)
    except StewardError:
        return block
    own = {key: whole.pop(key) for key in _TO_ENTITY if key in whole}
    for domain in whole.keys() & set(Platform):
        whole[domain] = [it | own for it in as_list(whole[domain]) if isinstance(it, dict)]
    return whole


async def changed_helpers(workspace: Workspace, changes: Iterable[KeyChange]) -> list[Sides]:
    """Return the helpers under these keys that the staged files define otherwise, by entity id."""
    if not (keys := {it.domain for it in changes} & TOP_KEYS - {TEMPLATE}):
        return []
    old = await _by_config(workspace.files.unedited(), await identify_unedited(workspace), keys)
    new = await _by_config(workspace.files, await identify(workspace), keys)
    gone, come = (
        {it.id: it for key, it in own.items() if key not in other}
        for own, other in ((old, new), (new, old))
    )
    return [(gone.get(it), come.get(it)) for it in gone | come]


async def _by_config(
    files: Draft, every: Sequence[Identified], keys: set[str]
) -> dict[Any, Identified]:
    found = {}
    async for it in yield_periodically(it for it in every if it.definition.top_key in keys):
        config = files.expanded(it.file, it.definition.options)
        found[it.definition.top_key, *it.entity_ids, encode(config)] = it
    return found


def helpers_impact(workspace: Workspace, changed: Iterable[Sides], impact: Impact) -> Impact:
    """Add what follows from changes to groups, thermostats and derived sensors."""
    hazards, revisions, entities = [*impact.hazards], [*impact.revisions], [*impact.entities]
    moved = {member: [*groups] for member, groups in impact.moved.items()}
    for old, new in changed:
        if (found := new or old) is None or found.definition.integration == TEMPLATE:
            continue
        before = _behavior(workspace, workspace.files.unedited(), old) if old else None
        after = _behavior(workspace, workspace.files, new) if new else None
        entities += (name for it in (old, new) if it for name in it.entity_ids)
        was, now = (set(it.members) if it else set() for it in (before, after))
        for member in sorted(was ^ now):
            moved.setdefault(member, []).append((GROUP, found.id))
        revisions.append(Revision(found.id, before, after))
        entities += (name for it in (before, after) if it for name in it.wrapped)
        if after and after.regulates:
            revisions.append(regulating(found.id, after))
        if new and not _has_sure_id(new, is_new=old is None):
            action = f"define a {new.definition.integration} whose entity id cannot be foreseen"
            hazards.append(Effect(action=action, kind="file", hazard=Hazard.UNRESOLVED))
    return replace(impact, hazards=hazards, revisions=revisions, entities=entities, moved=moved)


def _has_sure_id(found: Identified, *, is_new: bool) -> bool:
    """Tell whether a helper's entity id is certain.

    Helpers with one name and no unique id get their ids in the order in which they are loaded.
    """
    main = found.definition.entities[0]
    return main.domain == Platform.SENSOR or (
        bool(found.entity_ids)
        and (not is_new or bool(main.unique_id) or wanted_id(main) == found.id)
    )


def _behavior(workspace: Workspace, files: Draft, found: Identified) -> Behavior:
    integration, config = found.definition.integration, resolved(files, found.definition)
    registries, texts = workspace.registries, sorted(templates_in(config))
    named = [it.id for it in references(config) if it.kind in ("entity", "maybe")]
    sources = list(entity_ids(registries, named))
    if integration == GROUP:
        return Behavior(members=sources, sources=sources)
    wrapped = list(entity_ids(registries, config.get(SWITCH_KEYS.get(integration, ""))))
    return Behavior(
        sources=sources,
        templates={"state": texts} if texts else {},
        wrapped=wrapped,
        regulates=bool(wrapped),
    )
