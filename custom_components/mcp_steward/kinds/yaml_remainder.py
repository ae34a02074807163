"""What a configuration file holds beside the objects that have kinds of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, override

from homeassistant.core import Context, HomeAssistant

from ..compat.entities import live_entity
from ..config_files import Draft, Located
from ..config_files.access import is_yaml
from ..config_files.definitions import definitions
from ..config_files.keys import KeyChange, compared
from ..helpers.thread_bridge import call_on
from ..model.effects import Effect, Hazard
from ..model.errors import Code, StewardError
from ..model.trees import Path, at
from ..model.validation import ValidationIssue
from ..model.values import ENTITY_ID, as_list, strings
from ..yamledit import YamlEditError, same
from .base import Edit, Impact, Item, Kind, Workspace
from .files.checking import new_errors
from .files.file import writable
from .files.judging import HELPERS, OBJECTS, file_hazards, is_themes, keys_impact

_CORE = "homeassistant.reload_core_config"


def located_objects(files: Draft) -> list[Located]:
    """Return the automations, scripts, scenes, groups and helpers that are known by a key."""
    return [it for domain in (*OBJECTS, *HELPERS) for it in files.objects(domain)]


def owned(files: Draft) -> dict[str, list[Path]]:
    """Return the paths of all that is edited through a kind of its own, by file."""
    places = [(it.file, it.path) for it in located_objects(files)]
    for it in definitions(files):
        file, block = it.block.place
        places += [it.own.place, *((file, (*block, key)) for key in it.shared)]
    found: dict[str, list[Path]] = {}
    for file, path in places:
        found.setdefault(file, []).append(path)
    return found


def rest_of(files: Draft, file: str, paths: Sequence[Path]) -> Any:
    """Return a file's data with None at each of these paths, or its text if it is not YAML."""
    if (version := files.version(file)) is None:
        return None
    if not is_yaml(file):
        return version.text
    return _without(version.document.data, paths)


def _without(data: Any, paths: Sequence[Path]) -> Any:
    if not paths:
        return data
    if () in paths:
        return None
    inner: dict[Any, list[Path]] = {}
    for path in paths:
        inner.setdefault(path[0], []).append(path[1:])
    if isinstance(data, list):
        return [_without(it, inner.get(index, ())) for index, it in enumerate(data)]
    return {key: _without(it, inner.get(key, ())) for key, it in data.items()}


def _onto(data: Any, before: Any, after: Any) -> Any:
    """Return `after`, with the objects that it leaves out taken from the data."""
    if same(before, after):
        return data
    if isinstance(after, dict) and isinstance(before, dict):
        return {
            key: _onto(data[key], before[key], it) if key in before else it
            for key, it in after.items()
        }
    if isinstance(after, list) and isinstance(before, list) and len(before) == len(after):
        return list(map(_onto, data, before, after, strict=True))
    return after


def _reloads(change: KeyChange) -> Iterator[str]:
    if is_themes(change):
        yield "frontend.reload_themes"
    elif change.domain == "homeassistant":
        yield _CORE
    else:
        for block in as_list(change.after):
            if block not in as_list(change.before):
                platform = block.get("platform") if isinstance(block, dict) else None
                yield f"{platform or change.domain}.reload"


def needing_restart(hass: HomeAssistant, edit: Edit) -> list[str]:
    """Name the integrations that a staged edit concerns, and that cannot reload."""
    services = (it.rpartition(".") for it in edit.kept["reload"])
    return [domain for domain, _, name in services if not hass.services.has_service(domain, name)]


class YamlRemainder(Kind):
    """The kind `configuration`.

    Unlike a `file`, it is loaded after an edit, and shares its file with the edits of objects.
    """

    name = "configuration"
    # A reload of all templates returns before they are loaded, so single ones go before it.
    load_order = 1
    description = ""
    listed = False

    @override
    async def current(self, workspace: Workspace, edit: Edit) -> Item | None:
        files = workspace.files
        # An edit that release 1.0.0 made holds the helpers in YAML too, which had no kind then.
        left_out = [it for it in owned(files).get(edit.id, ()) if at(edit.after, it) is None]
        rest = rest_of(files, edit.id, left_out)
        return None if rest is None else Item(id=edit.id, name="", config=rest, file=edit.id)

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        files, file = workspace.files, writable(workspace, edit.id)
        if not is_yaml(file):
            files.write(file, edit.after)
            # Entities go on watching what a macro read before, until they are set up again.
            users = ["template.reload"] if "template" in workspace.hass.config.components else []
            return replace(edit, kept={"reload": ["homeassistant.reload_custom_templates", *users]})
        keys, document = files.keys(), files.document(file)
        try:
            files.write(file, document.set((), _onto(document.data, edit.before, edit.after)))
        except YamlEditError as err:
            raise StewardError(Code.INVALID, f"{file} cannot be edited: {err}.") from err
        services = {it for change in compared(keys, files.keys()) for it in _reloads(change)}
        return replace(edit, kept={"reload": sorted(services)})

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        # The configuration is checked once for all such edits of a change.
        first = next(it for it in workspace.planned.values() if it.kind == self.name)
        issues = await new_errors(workspace, plain=True) if first.id == edit.id else []
        return [ValidationIssue(it) for it in issues]

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        impact = await keys_impact(workspace)
        hazards = [*impact.hazards, *file_hazards(workspace, edit.id)]
        if any(it.partition(".")[0] in OBJECTS for it in edit.kept["reload"]):
            action = f"change what an automation, script or scene includes from {edit.id}"
            hazards.append(Effect(action=action, kind="file", hazard=Hazard.UNRESOLVED))
        return replace(impact, hazards=hazards)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        hass = workspace.hass
        for domain, _, name in (it.rpartition(".") for it in edit.kept["reload"]):
            if hass.services.has_service(domain, name):
                await workspace.reload(f"{domain}.{name}", context)
        if _CORE in edit.kept["reload"]:
            # What `customize` gives an entity shows only with its next state.
            for text in set(strings(edit.after)) - set(strings(edit.before)):
                if ENTITY_ID.fullmatch(text) and (entity := live_entity(hass, text)):
                    await call_on(hass.loop, entity.async_write_ha_state)
        return edit
