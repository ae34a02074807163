"""Judging an edit of a file: by its keys if it is configuration, or else by its folder and type."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
import re
from typing import Any

from homeassistant.util import slugify

from ...automation.behavior import Behavior, Revision
from ...automation.parser import BLOCK_KEYS, parse_template_entity
from ...compat import lookups
from ...compat.collections import entity_id_of
from ...config_files.access import can_disclose, is_under, is_yaml
from ...config_files.keys import KeyChange
from ...config_files.old_keys import respelled
from ...config_files.overlay import tags_in
from ...const import DOMAIN
from ...helpers.thread_bridge import yield_periodically
from ...model.effects import Effect, Hazard
from ...model.values import as_list, strings
from ...policy.protection import by_nature
from ...yamledit import same
from ..base import Edit, Impact, Workspace
from ..common.collection import Collection, redefines
from ..common.passwords import unmasking
from ..lovelace.scripts import adds_script
from ..registries.group import Group, regrouped
from ..yaml_helpers.impact import changed_helpers, filled_in, helpers_impact, is_helper_block
from .spelling import dropped_entities, in_substance
from .texts import data_of

OBJECTS = ("automation", "script", "scene")
"""The keys whose changes are judged as edits of their own kinds."""
HELPERS = (
    *(f"input_{it}" for it in ("boolean", "button", "datetime", "number", "select", "text")),
    *("counter", "timer", "schedule", "group"),
)
PLAIN = (*HELPERS, "zone", "template", "sun", "logbook", "history", "utility_meter", "energy")
_SENSORS = ("sensor", "binary_sensor")
_SENSOR_PLATFORMS = frozenset(
    {"derivative", "filter", "history_stats", "integration", "min_max", "statistics"}
    | {"threshold", "time_date", "tod", "trend"}
)
_RECORDER_TUNING = frozenset(
    {"purge_keep_days", "auto_purge", "auto_repack", "commit_interval", "include", "exclude"}
)
_CODE = (
    "shell_command",
    "command_line",
    "python_script",
    "rest_command",
    "pyscript",
    "panel_custom",
)
_SETTINGS = ("homeassistant", "http", "frontend", "lovelace")
_GUARDED = ("lock", "cover", "alarm_control_panel", "valve", "siren")
_INERT = (".txt", ".md", ".csv", ".json", ".css")
_OFF_LIMITS = re.compile(rf"\.storage|secrets\.yaml|custom_components/{DOMAIN}", re.IGNORECASE)


def _effect(action: str, hazard: Hazard) -> Effect:
    return Effect(action=action, kind="file", hazard=hazard)


def differing(before: Any, after: Any) -> list[Any]:
    """Return the keys of two mappings under which they differ."""
    old, new = (it if isinstance(it, dict) else {} for it in (before, after))
    return [
        key
        for key in old | new
        if (key in old) != (key in new) or not same(old.get(key), new.get(key))
    ]


def _blocks(change: KeyChange) -> list[Any]:
    """Return the items of a list that go or come."""
    old, new = as_list(change.before), as_list(change.after)
    return [it for it in old if it not in new] + [it for it in new if it not in old]


def _is_part_of(new: Any, old: Any) -> bool:
    """Tell whether a block of the legacy template platform has only lost some of its sensors."""
    sensors = _get(new, "sensors")
    return (
        isinstance(sensors, dict)
        and differing(old, new) == ["sensors"]
        and sensors.keys().isdisjoint(differing(_get(old, "sensors"), sensors))
    )


def _new_sensors(change: KeyChange) -> list[Any]:
    """Return the sensors that are added or changed.

    One that is removed does nothing, whatever its platform.
    """
    kept = as_list(change.before)
    return [
        it
        for it in as_list(change.after)
        if it not in kept and not any(_is_part_of(it, old) for old in kept)
    ]


def _is_of_helpers(change: KeyChange) -> bool:
    """Tell whether all that changes under a key is groups, thermostats or derived sensors."""
    blocks = _new_sensors(change) if change.domain in _SENSORS else _blocks(change)
    return bool(blocks) and all(is_helper_block(change, it) for it in blocks)


def is_plain(change: KeyChange) -> bool:
    """Tell whether a key is known to add no code and to open nothing."""
    if change.domain in _SENSORS:
        return all(str(_get(it, "platform")) in _SENSOR_PLATFORMS for it in _new_sensors(change))
    if change.domain == "recorder":
        return _RECORDER_TUNING.issuperset(differing(change.before, change.after))
    if change.domain == "scene":
        return not any(isinstance(it, dict) and "platform" in it for it in _blocks(change))
    return change.domain in (*PLAIN, *OBJECTS)


def is_themes(change: KeyChange) -> bool:
    """Tell whether only the themes in the themes' own files change."""
    return change.key == "frontend" and differing(change.before, change.after) == ["themes"]


def _key_hazard(change: KeyChange) -> Hazard | None:
    inner = differing(change.before, change.after)
    if change.domain == DOMAIN or (
        change.domain == "homeassistant" and any(str(it).startswith("auth_") for it in inner)
    ):
        return Hazard.FORBIDDEN
    if is_plain(change) or is_themes(change) or _is_of_helpers(change):
        return None
    if any(map(_OFF_LIMITS.search, set(strings(change.after)) - set(strings(change.before)))):
        return Hazard.FORBIDDEN
    if change.domain in _CODE:
        return Hazard.CODE
    return Hazard.PROTECTION if change.domain in _SETTINGS else Hazard.UNRESOLVED


async def keys_impact(workspace: Workspace) -> Impact:
    """Judge each key of the configuration that the staged edits change."""
    changes = workspace.files.key_changes()
    impact = await changes_impact(workspace, changes)
    return helpers_impact(workspace, await changed_helpers(workspace, changes), impact)


async def changes_impact(workspace: Workspace, changes: Sequence[KeyChange]) -> Impact:
    """Judge changes of top-level keys, whether they are made as a file's or as a helper's."""
    hazards: list[Effect] = []
    revisions: list[Revision] = []
    moved: dict[str, list[tuple[str, str]]] = {}
    entities: list[str] = []
    legacy = list(dropped_entities(workspace.files, changes))
    judged = [_to_judge(workspace, it) async for it in yield_periodically(changes)]
    for change in filter(None, judged):
        action = f"change the key {change.key}"
        if hazard := _key_hazard(change):
            hazards.append(_effect(action, hazard))
        elif change.domain == "template":
            expanded = await _with_blueprints(workspace, change)
            if any(_get(it, "use_blueprint") for it in _blocks(expanded)):
                hazards.append(_effect(action, Hazard.UNRESOLVED))
            for revision in _template_revisions(workspace, expanded, legacy):
                entities.append(revision.owner)
                revisions.append(revision)
                hazards += _template_hazards(workspace, revision)
        elif change.domain == "zone":
            entities += (f"zone.{slugify(str(_get(it, 'name')))}" for it in _blocks(change))
        elif change.domain in HELPERS:
            for key, edit in _helper_edits(workspace, change):
                hazards += unmasking(workspace, edit, key)
                entities += [edit.id] if redefines(edit) else []
                for member, groups in (
                    regrouped(workspace, edit).items() if change.domain == Group.name else ()
                ):
                    moved.setdefault(member, []).extend(groups)
    return Impact(hazards=hazards, revisions=revisions, entities=entities, moved=moved)


def _to_judge(workspace: Workspace, change: KeyChange) -> KeyChange | None:
    """Automations, scripts and scenes are compared as behaviors, so their spelling needs no work."""
    return change if change.domain in OBJECTS else in_substance(workspace.files, change)


async def _with_blueprints(workspace: Workspace, change: KeyChange) -> KeyChange:
    """Fill in the blueprints of the template blocks that go or come."""
    old, new = as_list(change.before), as_list(change.after)
    before, after = [
        [it if it in other else await filled_in(workspace, files, it) for it in own]
        for files, own, other in (
            (workspace.files.unedited(), old, new),
            (workspace.files, new, old),
        )
    ]
    return replace(change, before=before, after=after)


def _template_hazards(workspace: Workspace, revision: Revision) -> Iterator[Effect]:
    owner = revision.owner
    domain = owner.partition(".")[0]
    if domain in _GUARDED and revision.by_owner and revision.after:
        known = workspace.registries.entities.get(owner)
        classes = (revision.after.config.get("device_class"), known and known.device_class)
        if any(by_nature(owner, str(it)) for it in [*filter(None, classes)] or [""]):
            yield _effect(f"put {owner} back in service", Hazard.PROTECTION)
    elif domain in _GUARDED:
        yield _effect(f"redefine {owner}", Hazard.PROTECTION)
    elif domain == "image":
        yield _effect(f"let {owner} fetch from an address", Hazard.DISCLOSURE)


def _helper_edits(workspace: Workspace, change: KeyChange) -> Iterator[tuple[str, Edit]]:
    """Yield the helpers or groups that differ, as their own kind would see them, by key."""
    home = Group() if change.domain == Group.name else Collection(change.domain)
    for key in differing(change.before, change.after):
        before, after = (
            home.written(side[key]) if isinstance(side, dict) and key in side else None
            for side in (change.before, change.after)
        )
        entity_id = entity_id_of(workspace.hass, change.domain, slugify(str(key)))
        yield str(key), Edit(kind="", id=entity_id, before=before, after=after, file=change.file)


def _get(value: Any, key: Any) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _template_revisions(
    workspace: Workspace, change: KeyChange, legacy: Sequence[tuple[str, Any]]
) -> Iterator[Revision]:
    """Yield the template entities that differ, in themselves or in their blocks' triggers and actions.

    A new one that is among the `legacy` entities is the owner's own, which only starts to load again.
    """
    revived: set[Behavior] = set()
    old, new = (list(_template_entities(it)) for it in (change.before, change.after))
    sides: tuple[dict[str, list[Behavior]], ...] = ({}, {})
    for side, own, other in zip(sides, (old, new), (new, old), strict=True):
        for domain, config, block in (it for it in own if it not in other):
            parsed = parse_template_entity(*workspace.files.resolve(change.file, [config, block]))
            side.setdefault(_template_entity(workspace, domain, config), []).append(parsed)
            if not block and (domain, config) in legacy:
                revived.add(parsed)
    for owner in sides[0] | sides[1]:
        for before, after in zip_longest(sides[0].get(owner, ()), sides[1].get(owner, ())):
            yield Revision(owner, before, after, by_owner=before is None and after in revived)


def _template_entities(blocks: Any) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Yield each entity's domain and config, and what it shares with its block."""
    for block in (it for it in as_list(blocks) if isinstance(it, dict)):
        shared = {key: it for key, it in block.items() if key in BLOCK_KEYS}
        configs = [
            (str(domain), config)
            for domain, listed in block.items()
            if domain not in shared
            for config in as_list(listed)
            if isinstance(config, dict)
        ]
        for domain, config in configs or [("template", {})]:
            yield domain, config, shared


def _template_entity(workspace: Workspace, domain: str, config: Mapping[str, Any]) -> str:
    known = lookups.entity_id(workspace.hass, domain, "template", str(config.get("unique_id")))
    return known or str(
        config.get("default_entity_id") or f"{domain}.{slugify(str(config.get('name', '')))}"
    )


def file_hazards(workspace: Workspace, file: str) -> Iterator[Effect]:
    """Judge what a file is apart from the keys that it adds to the configuration."""
    new, old = workspace.files, workspace.files.unedited()
    before, after = data_of(old, file), data_of(new, file)
    tags = [
        Counter(f"{it.tag} {it.value}" for it in filter(can_disclose, tags_in(side)))
        for side in (before, after)
    ]
    for tag in tags[1] - tags[0]:
        yield _effect(f"{file} adds {tag}", Hazard.DISCLOSURE)
    action = f"write {file}"
    if is_under(file, "dashboards", "themes") or file == "ui-lovelace.yaml":
        if not is_yaml(file) or adds_script(before, after):
            yield _effect(action, Hazard.CODE)
    elif is_yaml(file):
        is_blueprint = is_under(file, "blueprints/automation", "blueprints/script")
        is_respelled = (
            is_under(file, "blueprints/template")
            and same(
                respelled(old, "template", file, before), respelled(new, "template", file, after)
            )
            and not same(before, after)
        )
        if not (is_blueprint or is_respelled or file in new.loaded() or file in old.loaded()):
            yield _effect(action, Hazard.UNRESOLVED)
    elif not (is_under(file, "www") and file.lower().endswith(_INERT)):
        yield _effect(action, Hazard.CODE)
