"""The part of the kind `helper` that is defined in YAML, other than inputs, counters and timers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, override
from weakref import WeakKeyDictionary

from homeassistant.const import Platform
from homeassistant.core import Context, valid_entity_id
from homeassistant.util.hass_dict import HassKey

from ...compat import lookups
from ...compat.storage import save
from ...compat.yaml_helpers import RELOADABLE
from ...config_files.definitions import INTEGRATIONS, KEYED, PLATFORMS, TREND, Definition
from ...config_files.keys import KeyChange
from ...config_files.overlay import tags_in
from ...const import DOMAIN
from ...helpers.thread_bridge import yield_periodically
from ...model.errors import Code, StewardError
from ...model.near import unknown
from ...model.validation import ValidationIssue
from ...model.values import drop_empty
from ...yamledit import same
from ..base import Edit, Impact, Item, Kind, Workspace
from ..files.checking import require_confined
from ..files.judging import changes_impact
from ..integrations.flow_helpers import TYPE, provided
from . import guards, loading, writing
from .configs import BLOCK, alone, config_of, split, without_type
from .identity import Identified, identify, identify_unedited, last_identified
from .impact import helpers_impact

_BLOCK_NOT_OPEN = "The owner has not opened all of its block to this client."
_AT_START: HassKey[dict[str, Any]] = HassKey(f"{DOMAIN}_helpers_at_start")
"""By id, the config of each edited helper before its first edit since Home Assistant started."""


def _item(workspace: Workspace, found: Identified) -> Item:
    definition = found.definition
    names = (it.name for it in definition.entities[:1] if it.name and "{" not in it.name)
    state = workspace.hass.states.get(found.id)
    return Item(
        id=found.id,
        name=next(names, state.name if state else ""),
        config=config_of(definition),
        entity_id=found.id if found.entity_ids else None,
        file=found.file,
        line=definition.line,
        facts=drop_empty(
            **{TYPE: definition.integration},
            other_entities=list(found.entity_ids[1:]),
            state=None if loading.is_loaded(workspace.hass, found) else "not loaded",
        ),
    )


def _about(every: Sequence[Identified], edit: Edit) -> Identified | None:
    """Find an edit's helper by its id, or by its config where the id is a line or was renamed."""
    named = next((it for it in every if it.id == edit.id), None)
    if named and named.entity_ids:
        return named
    in_file = [it for it in (*filter(None, [named]), *every) if it.file == edit.file]
    for config in (edit.after, edit.before):
        for it in in_file:
            if same(config_of(it.definition), config):
                return it
    return named if None not in (edit.before, edit.after) else None


def _only_moves(edit: Edit) -> bool:
    return bool(edit.moved_from) and same(edit.before, edit.after)


class YamlHelpers(Kind):
    """The helpers that are defined in YAML. A config is the helper's own mapping, as it is written."""

    name = "helper"

    def __init__(self) -> None:
        self._loaded: WeakKeyDictionary[Workspace, dict[Any, str]] = WeakKeyDictionary()
        """The ids of those that a change has loaded so far, by their places."""

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        items = [_item(workspace, it) async for it in yield_periodically(await identify(workspace))]
        # The order of loading shifts when another file gains a key.
        return sorted(items, key=lambda it: (it.file, it.line))

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        if item_id not in workspace.hidden:
            for it in await identify(workspace):
                if item_id == it.id or item_id in it.entity_ids:
                    return _item(workspace, it)
        return None

    @override
    async def current(self, workspace: Workspace, edit: Edit) -> Item | None:
        found = _about(await identify(workspace), edit)
        return _item(workspace, found) if found else None

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        edit = await self._staged(workspace, edit)
        if edit.file and not edit.restoring and any(tags_in(edit.after)):
            require_confined(workspace, edit.file)
        return edit

    async def _staged(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.before is None:
            return await self._create(workspace, edit)
        if edit.moved_from and edit.file and edit.after is not None:
            edit = await self._move(workspace, edit, edit.file)
            if same(edit.before, edit.after):
                return edit
        if writing.changes_options_only(edit) and not edit.moved_from:
            # Reading all definitions again at each step would make a large rename slow.
            known = (it for it in await last_identified(workspace) if edit.id in it.entity_ids)
            if any(writing.update_options(workspace.files, it.definition, edit) for it in known):
                return edit
        every = await identify(workspace)
        if (found := _about(every, replace(edit, moved_from=None).reversed())) is None:
            raise StewardError(Code.CONFLICT, f"{edit.id} is no longer in {edit.file}.")
        if edit.after is not None:
            return await self._update(workspace, edit, found, every)
        definition = found.definition
        if not edit.restoring:
            guards.require_no_heir(found, every)
        writing.remove(workspace.files, definition)
        domain = definition.entities[0].domain if definition.entities else None
        shares = bool(definition.shared) and len(loading.mates(found, every)) > 1
        kept = drop_empty(
            top_key=definition.top_key, domain=domain, slug=definition.slug, shares_block=shares
        )
        return replace(edit, kept=kept)

    async def _move(self, workspace: Workspace, edit: Edit, file: str) -> Edit:
        every, file = await identify(workspace), workspace.files.overlay.confined(file)
        if (found := _about(every, edit.reversed())) is None:
            raise StewardError(Code.CONFLICT, f"{edit.id} is no longer in {edit.moved_from}.")
        # An earlier step may have taken it along with its block.
        if found.file != file:
            for it in loading.mates(found, every) if found.definition.shared else [found]:
                guards.require_no_rival(it, every)
                if not workspace.hidden.isdisjoint(it.entity_ids):
                    raise StewardError(Code.DENIED, _BLOCK_NOT_OPEN)
            file = writing.move(workspace.files, found.definition, file).spot.file
        return replace(
            edit, file=file, moved_from=None if edit.moved_from == file else edit.moved_from
        )

    async def _create(self, workspace: Workspace, edit: Edit) -> Edit:
        config, kept = edit.after, edit.kept
        if not edit.restoring:
            if (
                edit.id in workspace.registries.entities
                and (edit.kind, edit.id) not in workspace.planned
            ):
                raise StewardError(Code.CONFLICT, f"The id {edit.id} is taken.")
            kept = _place_for(config[TYPE], edit.id)
            config = writing.completed(workspace, config[TYPE], edit.id, without_type(config))
        elif not kept:
            raise StewardError(Code.CONFLICT, f"{edit.file} has changed where {edit.id} stood.")
        own = writing.add(workspace.files, kept, config, edit.file)
        found = next(it for it in await identify(workspace) if it.definition.own.place == own.place)
        if found.is_duplicate:
            raise StewardError(Code.CONFLICT, f"Another helper has the unique_id of {edit.id}.")
        # One without entities lacks its blueprint, which `check` reports.
        if found.id != edit.id and found.definition.entities and not edit.restoring:
            would = f"would be {found.id}" if found.entity_ids else "cannot be foreseen"
            raise StewardError(
                Code.INVALID,
                f"Home Assistant makes its entity id from its name, so the id {would}.",
                next=f"Give it a name that makes {edit.id}, or rename it afterwards.",
            )
        return replace(edit, after=config_of(found.definition), file=found.file, kept=kept)

    async def _update(
        self, workspace: Workspace, edit: Edit, found: Identified, every: Sequence[Identified]
    ) -> Edit:
        definition, config = found.definition, edit.after
        if not edit.restoring:
            config = guards.with_identity(found, config)
        others = {name for it in loading.mates(found, every) for name in it.entity_ids}
        if not same(split(config)[1], definition.shared) and others & workspace.hidden:
            raise StewardError(Code.DENIED, _BLOCK_NOT_OPEN)
        writing.update(workspace.files, definition, config)
        places = {it.definition.own.place: it for it in await identify(workspace)}
        if (now := places.get(definition.own.place)) is None:
            raise StewardError(Code.INVALID, f"{edit.id} would no longer be a helper.")
        if not edit.restoring:
            for old in loading.mates(found, every):
                guards.require_same_entity(workspace, old, places[old.definition.own.place])
        return replace(edit, after=config_of(now.definition), file=now.file)

    @override
    async def side_edits(self, workspace: Workspace, edit: Edit) -> Sequence[Edit]:
        if None in (edit.before, edit.after):
            return []
        moves_block = edit.moved_from and BLOCK in edit.before
        if not moves_block and same(split(edit.before)[1], split(edit.after)[1]):
            return []
        every, edits = await identify(workspace), []
        found, old = _about(every, edit), drop_empty(**{BLOCK: edit.before.get(BLOCK)})
        for it in loading.mates(found, every) if found else ():
            if it is not found:
                after = config_of(it.definition)
                before = split(after)[0] | old
                mate = Edit(kind=self.name, id=it.id, before=before, after=after, file=it.file)
                edits.append(replace(mate, moved_from=edit.moved_from))
        return edits

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        if (found := _about(await identify(workspace), edit)) is None:
            return []
        issues = await loading.validate(
            workspace, found.definition, whole=not loading.is_loaded(workspace.hass, found)
        )
        if edit.restoring and (old := _about(await identify_unedited(workspace), edit.reversed())):
            issues += guards.lost_id(old, found)
        return issues

    async def _definition(self, workspace: Workspace, edit: Edit) -> Definition | None:
        """Return a staged edit's definition, which for a deletion is the one that goes."""
        every = await (identify_unedited if edit.after is None else identify)(workspace)
        return found.definition if (found := _about(every, edit)) else None

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        if _only_moves(edit):
            return Impact()
        if (definition := await self._definition(workspace, edit)) is None:
            raise StewardError(Code.CONFLICT, f"{edit.id} is no longer in {edit.file}.")
        files, file = workspace.files, definition.own.spot.file
        before, after = (
            None if config is None else side.expanded(file, alone(definition, config))
            for side, config in ((files.unedited(), edit.before), (files, edit.after))
        )
        change = KeyChange(
            package=None, key=definition.top_key, file=file, before=before, after=after
        )
        every = await identify(workspace)
        found = _about(every, edit)
        old = _about(await identify_unedited(workspace), edit.reversed())
        sides = (None if edit.before is None else old, None if edit.after is None else found)
        impact = helpers_impact(workspace, [sides], await changes_impact(workspace, [change]))
        together = loading.loaded_with(found, every) if found else []
        reloaded = [entity_id for it in together for entity_id in it.entity_ids]
        own = [entity_id for _, entity_id in self.provides(workspace, edit)]
        return replace(impact, entities=list(dict.fromkeys([*impact.entities, *own, *reloaded])))

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> list[tuple[str, str]]:
        return provided(edit)

    @override
    async def needing_restart(self, workspace: Workspace, edit: Edit) -> Sequence[str]:
        definition = await self._definition(workspace, edit)
        if definition is None or definition.integration in RELOADABLE:
            return []
        running = workspace.hass.data.get(_AT_START, {}).get(edit.id, edit.before)
        return [] if same(running, edit.after) else [definition.integration]

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        if _only_moves(edit):
            # What runs stays right, and a template with triggers keeps its state.
            return edit
        hass = workspace.hass
        hass.data.setdefault(_AT_START, {}).setdefault(edit.id, edit.before)
        # A rename in the same change has been applied by now.
        every = await identify(workspace, anew=workspace not in self._loaded)
        loaded = self._loaded.setdefault(workspace, {})
        if edit.before is not None and await loading.retire(workspace, edit.id, every):
            every = await identify(workspace, anew=True)
        if edit.after is None or (found := _about(every, edit)) is None:
            return edit
        if found.definition.integration not in RELOADABLE or found.is_duplicate:
            return replace(edit, id=found.id)
        if (place := found.definition.own.place) not in loaded:
            # One that did not load before may be mended step by step, and may follow a rename.
            must = not edit.restoring and (edit.before is None or loading.is_loaded(hass, found))
            for it in await loading.load(workspace, found, every, must=must):
                loaded[it.definition.own.place] = it.id
        return replace(edit, id=loaded[place])

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        await save(workspace.hass, lookups.registry(workspace.hass, "entity"))


def _place_for(integration: str, entity_id: str) -> dict[str, Any]:
    """Return the top-level key, domain and slug of a new helper."""
    if integration not in INTEGRATIONS:
        raise StewardError(Code.INVALID, "A helper of this type is stored; leave out `file`.")
    domain, _, object_id = entity_id.partition(".")
    domains = PLATFORMS.get(integration)
    if domain not in Platform:
        raise unknown("domain", domain, domains or [it.value for it in Platform])
    if not valid_entity_id(entity_id) or (domains and domain not in domains):
        example = domains[0] if domains else "sensor"
        raise StewardError(Code.INVALID, f"The id must look like {example}.my_name.")
    return drop_empty(
        top_key=domain if domains else integration,
        domain=domain,
        slug=object_id if integration in (*KEYED, TREND) else None,
    )
