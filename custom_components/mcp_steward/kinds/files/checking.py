"""Checking the configuration that staged edits of files would leave."""

from collections.abc import Collection
from typing import Any

from ...compat.config_check import async_config_errors
from ...config_files import Draft
from ...config_files.overlay import CONFIGURATION, INCLUDE_TAGS, tags_in
from ...helpers.thread_bridge import run_on
from ...model.errors import Code, StewardError
from ..base import Workspace
from .judging import OBJECTS, is_plain
from .texts import Configuration, data_of


def require_confined(workspace: Workspace, file: str) -> None:
    """Refuse new include tags that lead outside the allowed folders, or to nothing."""
    new, old = workspace.files, workspace.files.unedited()
    known = list(tags_in(data_of(old, file)))
    configuration = Configuration(workspace)
    for tag in tags_in(data_of(new, file)):
        if tag not in known and tag.tag in INCLUDE_TAGS:
            for target in new.targets(file, tag):
                configuration.open(target)
    # A file that was not loaded so far brings its own includes.
    for target in sorted(new.loaded() - old.loaded()):
        configuration.open(target)
    if file not in new.loaded():
        new.resolve(file, [it for it in tags_in(data_of(new, file)) if it not in known])


def require_loadable(workspace: Workspace) -> None:
    """Refuse what would keep Home Assistant from starting."""
    files = workspace.files
    if (fault := _load_error(files)) and str(fault) != str(_load_error(files.unedited())):
        message = f"Home Assistant could not load its configuration: {fault}"
        raise StewardError(Code.INVALID, message, **fault.details)


def _load_error(files: Draft) -> StewardError | None:
    try:
        if files.version(CONFIGURATION) is None:
            return StewardError(Code.INVALID, f"{CONFIGURATION} does not exist.")
        files.resolve(CONFIGURATION, files.document(CONFIGURATION).data)
    except StewardError as err:
        return err
    return None


def skipped(workspace: Workspace) -> list[str]:
    """Return the parts of the configuration that Home Assistant would now pass over in silence."""
    old, new = workspace.files.unedited(), workspace.files
    sides = []
    for side in (old, new):
        for domain in OBJECTS:
            side.objects(domain)
        sides.append(side.problems)
    known = {(it.file, it.message.rpartition(": ")[2]) for it in sides[0]}
    return [it.message for it in sides[1] if (it.file, it.message.rpartition(": ")[2]) not in known]


async def new_errors(workspace: Workspace, *, plain: bool) -> list[str]:
    """Run Home Assistant's validators on the plain keys that changed, or on all the others.

    Validating another key imports its integration and may install packages, and a validator may
    quote a secret that was moved into its way. Both have to wait until the change is allowed.
    """
    files = workspace.files
    changes = [it for it in files.key_changes() if it.domain not in OBJECTS or not is_plain(it)]
    domains = {it.domain for it in changes if not is_plain(it) or any(tags_in(it.after))}
    if plain:
        domains = {it.domain for it in changes} - domains
    if not domains or not (faults := await _faults(workspace, files, domains)):
        return []
    known = await _faults(workspace, files.unedited(), domains)
    return [it for it in faults if it not in known]


async def _faults(workspace: Workspace, files: Draft, domains: Collection[str]) -> list[str]:
    config: dict[str, Any] = {}
    packages: dict[str, Any] = {}
    for (package, key), (file, value) in files.keys().items():
        if key.partition(" ")[0] in domains:
            section = config if package is None else packages.setdefault(package, {})
            try:
                section[key] = files.resolve(file, value)
            except StewardError as err:
                return [str(err)]
    hass = workspace.hass
    return await run_on(hass.loop, async_config_errors(hass, config, packages, domains))
