"""Validating a YAML helper, and making the running home match it."""

import asyncio
from collections.abc import Sequence
from typing import Any

import probatio

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er

from ...compat import lookups, yaml_helpers
from ...compat.entities import live_entity, live_platform
from ...compat.services import issues_of
from ...config_files.definitions import BLUEPRINT, KEYED, Definition
from ...config_files.overlay import tags_in
from ...helpers.thread_bridge import call_on, run_on
from ...model.errors import Code, StewardError
from ...model.trees import Path
from ...model.validation import ValidationIssue, pointer
from ..base import Workspace
from .configs import BLOCK, alone, resolved
from .identity import Identified, identify

_LOAD_SECONDS = 5
_POLL_SECONDS = 0.02


def _block(workspace: Workspace, definition: Definition, *, whole: bool) -> Any:
    """Return the helper's block with its tags resolved: whole, or without the other helpers."""
    if whole or not definition.inner:
        return workspace.files.resolve(definition.block.spot.file, definition.block.spot.value)
    return alone(definition, resolved(workspace.files, definition))[0]


async def validate(
    workspace: Workspace, definition: Definition, *, whole: bool
) -> list[ValidationIssue]:
    """Return what Home Assistant objects to. One issue keeps it from loading the whole block."""
    hass, key, inner = workspace.hass, definition.top_key, definition.inner
    if inner and not whole and definition.slug is None:
        inner = inner[0], 0
    try:
        block = _block(workspace, definition, whole=whole)
        value = {definition.slug: block} if key in KEYED else [block]
        await run_on(hass.loop, yaml_helpers.async_validated(hass, key, value))
    except StewardError as err:
        return [ValidationIssue(str(err))]
    except (probatio.Invalid, HomeAssistantError) as err:
        return [
            _in_config(definition, inner, it) for it in await call_on(hass.loop, issues_of, err)
        ]
    return []


def _in_config(definition: Definition, inner: Path, issue: ValidationIssue) -> ValidationIssue:
    """Point an issue of the block at the helper's config."""
    path, own = issue.path, definition.own.spot.value
    if path[:1] == (definition.top_key,):
        path = path[2:]
    if inner and path[:2] == inner:
        return ValidationIssue(issue.message, path[2:])
    if not inner and path and (BLUEPRINT not in own or path[0] in own):
        return ValidationIssue(issue.message, path)
    # Home Assistant reports `trigger` as `triggers`.
    if shared := next((it for it in definition.shared if path[:1] in ((it,), (f"{it}s",))), None):
        return ValidationIssue(issue.message, (BLOCK, shared, *path[1:]))
    if inner and path and path[0] in definition.block.spot.value:
        return ValidationIssue(f"Another entity in its block is not valid at {pointer(path[:3])}.")
    # Without a path to the tag, nothing else would keep a secret out of the message.
    if any(tags_in(own)) and BLUEPRINT in own:
        return ValidationIssue(
            f"Its blueprint is not valid with these inputs, at {pointer(path) or '/'}."
        )
    return ValidationIssue(issue.message, (BLUEPRINT,) if BLUEPRINT in own else ())


def is_loaded(hass: HomeAssistant, found: Identified) -> bool:
    """Tell whether Home Assistant has set up the helper's entity, or has it disabled."""
    entry = lookups.entity(hass, found.id)
    if entry and entry.disabled:
        return True
    state = hass.states.get(found.id)
    return bool(live_entity(hass, found.id) and state and not state.attributes.get("restored"))


def loaded_with(found: Identified, every: Sequence[Identified]) -> list[Identified]:
    """Return the helpers that can only be loaded together with one: those that share triggers."""
    if found.definition.shared.keys().isdisjoint(("trigger", "triggers")):
        return [found]
    return mates(found, every)


def mates(found: Identified, every: Sequence[Identified]) -> list[Identified]:
    """Return all the helpers in the same block as this one."""
    return [it for it in every if it.definition.block.place == found.definition.block.place]


async def retire(workspace: Workspace, entity_id: str, every: Sequence[Identified]) -> bool:
    """Remove a helper's entity if no definition gives it any more, and tell whether it went."""
    hass = workspace.hass
    entry = lookups.entity(hass, entity_id)
    platform = entry.platform if entry else live_platform(hass, entity_id)
    if (
        platform not in yaml_helpers.RELOADABLE
        or (entry and entry.config_entry_id)
        or any(entity_id in it.entity_ids for it in every)
    ):
        return False
    await run_on(hass.loop, yaml_helpers.async_unload(hass, [entity_id]))
    if entry:
        # The registry keeps its id, area and labels for an undo.
        await call_on(hass.loop, lambda: er.async_get(hass).async_remove(entity_id))
    return True


async def load(
    workspace: Workspace, found: Identified, every: Sequence[Identified], *, must: bool
) -> list[Identified]:
    """Load a helper anew, and return all that were loaded with it. `must` raises on failure."""
    # Namesakes are numbered as they are loaded, so the earlier ones have to be there first.
    for it in every[: every.index(found)] if isinstance(found.claim, str) else ():
        if (
            it.claim == found.claim
            and it.definition.integration in yaml_helpers.RELOADABLE
            and not is_loaded(workspace.hass, it)
        ):
            await _load(workspace, it, every, must=False)
    return await _load(workspace, found, every, must=must)


async def _load(
    workspace: Workspace, found: Identified, every: Sequence[Identified], *, must: bool
) -> list[Identified]:
    hass, definition = workspace.hass, found.definition
    block, together = mates(found, every), loaded_with(found, every)
    if not any(is_loaded(hass, it) for it in block):
        together = block
    awaited = [it for it in together if it is found or is_loaded(hass, it)]
    whole = len(together) == len(block)
    if problems := await validate(workspace, definition, whole=whole):
        if must:
            raise StewardError(Code.FAILED, f"It cannot be loaded. {problems[0].message}")
        together = block
    entity_ids = [entity_id for it in together for entity_id in it.entity_ids]
    await run_on(hass.loop, yaml_helpers.async_unload(hass, entity_ids))
    if problems:
        return together
    config = _block(workspace, definition, whole=whole)
    await run_on(hass.loop, yaml_helpers.async_load(hass, definition.top_key, config))
    if (missing := await _missing(workspace, awaited)) and must:
        raise StewardError(
            Code.FAILED, f"Home Assistant did not load {missing[0].id}; its log has the cause."
        )
    return _at_places(await identify(workspace), together)


def _at_places(every: Sequence[Identified], earlier: Sequence[Identified]) -> list[Identified]:
    places = {it.definition.own.place for it in earlier}
    return [it for it in every if it.definition.own.place in places]


async def _missing(workspace: Workspace, awaited: Sequence[Identified]) -> list[Identified]:
    """Wait for helpers to be loaded, and return those that are not."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + _LOAD_SECONDS
    while missing := [it for it in awaited if not is_loaded(workspace.hass, it)]:
        if loop.time() > deadline:
            break
        await asyncio.sleep(_POLL_SECONDS)
        # One whose id could not be foreseen is known only once it is there.
        awaited = _at_places(await identify(workspace, anew=True), awaited)
    return missing
