"""What edits of files amount to: edits of the objects in them, and what would load those."""

from collections import Counter
from itertools import filterfalse
from typing import Any

from homeassistant.core import HomeAssistant

from ...config_files import Draft
from ...config_files.access import is_under, is_yaml
from ...config_files.keys import KeyChange
from ...model.errors import Code, StewardError
from ...model.trees import at
from ...model.values import as_list
from ...yamledit import same
from ..base import Edit, Workspace
from ..common.blueprint_files import DOMAINS
from .judging import OBJECTS, differing, is_themes
from .texts import data_of

_PUBLIC = "Home Assistant serves www as /local to anyone, without a login. Tell the user."
_RELOADED_CORE = frozenset({"customize", "customize_domain", "customize_glob"})


def implied_edits(workspace: Workspace, files: list[str]) -> list[Edit]:
    """Return the automations, scripts, scenes and blueprints that change with the files."""
    new, old = workspace.files, workspace.files.unedited()
    edits = []
    for domain in sorted({it.domain for it in new.key_changes()}.intersection(OBJECTS)):
        before, after = _objects(old, domain), _objects(new, domain)
        for key, (file, _) in (before | after).items():
            sides = [side[key][1] if key in side else None for side in (before, after)]
            if not same(*sides):
                if key[1] and key not in before:
                    raise StewardError(Code.INVALID, f"Two {domain}s would have the id {key[0]}.")
                edits.append(
                    Edit(kind=domain, id=key[0], before=sides[0], after=sides[1], file=file)
                )
    for file in files:
        if is_yaml(file) and is_under(file, *(f"blueprints/{it}" for it in DOMAINS)):
            was, now = (
                None if it.read(file) is None else data_of(it, file) or {} for it in (old, new)
            )
            name = file.partition("/")[2]
            edits.append(Edit(kind="blueprint", id=name, before=was, after=now, file=file))
    return edits


def _objects(files: Draft, domain: str) -> dict[tuple[str, int], tuple[str, Any]]:
    """Return each object by its id, and by how many before it have that id."""
    seen: Counter[str] = Counter()
    found = {}
    for it in files.objects(domain):
        name = it.key or f"{it.file}:{it.line}"
        data = files.expanded(it.file, it.data)
        found[name, seen[name]] = it.file, data if isinstance(data, dict) else {}
        seen[name] += 1
    return found


def how_to_load(workspace: Workspace, files: list[str]) -> dict[str, Any]:
    """Say which services bring the written files into effect, or that it takes a restart."""
    services: set[str] = set()
    for change in filterfalse(_is_of_legacy_templates, workspace.files.key_changes()):
        if is_themes(change):
            services.add("frontend.reload_themes")
        elif change.key == "homeassistant" and _RELOADED_CORE.issuperset(
            differing(change.before, change.after)
        ):
            services.add("homeassistant.reload_core_config")
        else:
            services.add(f"{change.domain}.reload")
    for file in files:
        if is_under(file, "custom_templates"):
            services.add("homeassistant.reload_custom_templates")
        elif is_under(file, "blueprints"):
            services.add(f"{file.split('/')[1]}.reload")
        elif is_under(file, "www") and not _serves_www(workspace.hass):
            services.add("www.reload")
    has = workspace.hass.services.has_service
    is_public = any(is_under(it, "www") and workspace.files.read(it) is not None for it in files)
    notes = {"public": _PUBLIC} if is_public else {}
    if not all(has(*it.rsplit(".", 1)) for it in services):
        return {"takes_effect": "after a restart", **notes}
    if services:
        return {"takes_effect": "after a reload", "reload_with": sorted(services), **notes}
    return {"takes_effect": "without a reload", **notes}


def _is_of_legacy_templates(change: KeyChange) -> bool:
    """Home Assistant does not load `platform: template`, so there is nothing to unload."""
    old, new = as_list(change.before), as_list(change.after)
    blocks = [it for it in (*old, *new) if (it in old) != (it in new)]
    return bool(blocks) and all(at(it, ("platform",)) == "template" for it in blocks)


def _serves_www(hass: HomeAssistant) -> bool:
    """Tell whether the www folder is served, which it is only if it was there at the start."""
    return any(it.canonical == "/local" for it in hass.http.app.router.resources())
