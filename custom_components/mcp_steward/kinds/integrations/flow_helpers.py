"""The helpers that Home Assistant makes through a flow: templates, groups, meters and so on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, override

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context, valid_entity_id
from homeassistant.util import ensure_unique_string, slugify

from ...automation.behavior import Behavior, Revision
from ...automation.layout import GROUP
from ...automation.parser import parse_template_entity
from ...compat import helper_entries as entries, lookups
from ...compat.config_entries import save_entries, standing
from ...helpers.forms import MENU_CHOICE, Answers
from ...helpers.thread_bridge import call_on, run_on, yield_periodically
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError
from ...model.near import nearest
from ...model.trees import leaves, rebuilt
from ...model.validation import ValidationIssue
from ...model.values import as_list
from ...yamledit import Tagged, same
from ..base import Edit, Impact, Item, Kind, Workspace
from ..common.regulators import SWITCH_KEYS, regulating

TYPE = "helper_type"
SORT_KEYS = {"template": "template_type", "group": "group_type", "random": "entity_type"}
"""Where a helper that comes in sorts keeps the domain of its entity."""

_ENTITY_DOMAINS = {
    "generic_hygrostat": "humidifier",
    "generic_thermostat": "climate",
    "threshold": "binary_sensor",
    "tod": "binary_sensor",
    "trend": "binary_sensor",
}
_COMMANDED = {**SWITCH_KEYS, "group": "entities", "switch_as_x": "entity_id"}
_KEPT = (
    "entry_id",
    "title",
    "version",
    "minor_version",
    "pref_disable_new_entities",
    "pref_disable_polling",
)


def _options(config: Mapping[str, Any]) -> dict[str, Any]:
    return {key: it for key, it in config.items() if key != TYPE}


def _config(domain: str, options: Mapping[str, Any]) -> Any:
    # Flows store the members of enums, which are texts only to JSON.
    return rebuilt({TYPE: domain, **options}, lambda _, it: str(it) if isinstance(it, str) else it)


def _entity_domain(config: Mapping[str, Any]) -> str:
    if config.get("tariffs"):
        return "select"
    sort = config.get(SORT_KEYS.get(config[TYPE], "target_domain"))
    return str(sort or _ENTITY_DOMAINS.get(config[TYPE], "sensor"))


def _sorted_out(config: Mapping[str, Any], entity_id: str = "") -> dict[str, Any]:
    """Fill in a template's or a group's type, where its entity id or its members show it."""
    key = SORT_KEYS.get(config[TYPE])
    example = entity_id or str(next(iter(as_list(config.get("entities"))), ""))
    sort = config.get(MENU_CHOICE) or example.partition(".")[0]
    rest = {name: it for name, it in config.items() if name != MENU_CHOICE}
    return {key: sort} | rest if key and sort else rest


def entry_of(workspace: Workspace, item_id: str) -> ConfigEntry | None:
    """Return the entry of a helper, by its own id or that of one of its entities."""
    entity = lookups.entity(workspace.hass, item_id)
    entry_id = entity.config_entry_id if entity else item_id
    entry = lookups.config_entry(workspace.hass, entry_id or "")
    return entry if entry and entry.domain in entries.DOMAINS else None


def provided(edit: Edit) -> list[tuple[str, str]]:
    """Return a helper's entity, with the sensor of each tariff if it is a meter."""
    stem = edit.id.partition(".")[2]
    tariffs = as_list((edit.after or edit.before or {}).get("tariffs"))
    meters = (f"sensor.{stem}_{slugify(str(it))}" for it in tariffs)
    return [("entity", it) for it in (edit.id, *meters)]


class FlowHelpers(Kind):
    """The helpers that are config entries. A config is the entry's options, and its type."""

    name = "helper"

    def _item(self, workspace: Workspace, entry: ConfigEntry) -> Item:
        entity = entries.main_entity(workspace.hass, entry)
        state = standing(entry)
        return Item(
            id=entity or entry.entry_id,
            name=entry.title,
            config=_config(entry.domain, entry.options),
            entity_id=entity,
            facts={TYPE: entry.domain} | ({} if state["state"] == "loaded" else state),
        )

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        every = await call_on(workspace.hass.loop, workspace.hass.config_entries.async_entries)
        own = (it for it in every if it.domain in entries.DOMAINS)
        return [self._item(workspace, it) async for it in yield_periodically(own)]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        entry = None if item_id in workspace.hidden else entry_of(workspace, item_id)
        return self._item(workspace, entry) if entry else None

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        wrapped = str(config.get("entity_id", "")).partition(".")[2]
        stem = slugify(str(config.get("name") or wrapped or config[TYPE]))[:100]
        config = _sorted_out(config)
        if (key := SORT_KEYS.get(config[TYPE])) and key not in config:
            raise StewardError(
                Code.INVALID,
                f"It needs a {key}: the domain of its entity, such as sensor.",
                next=f"ha_describe with helper:{config[TYPE]} lists them.",
            )
        domain = _entity_domain(config)
        taken = {*workspace.registries.by_domain[domain], *(key for _, key in workspace.planned)}
        return ensure_unique_string(f"{domain}.{stem}", taken)

    async def _dry_run(self, workspace: Workspace, edit: Edit) -> tuple[Any, list[ValidationIssue]]:
        """Return the config as the flow would store it, and what stands in the way."""
        hass, domain = workspace.hass, edit.after[TYPE]
        entry = None if edit.before is None else entry_of(workspace, edit.id)
        wanted = _options(edit.after)
        answers = Answers(wanted, keep=False)
        done = await run_on(hass.loop, entries.async_dry_run(hass, domain, entry, answers))
        names = [it.name for it in done.fields]
        if done.step and done.step.menu:
            sorts = ", ".join(done.step.menu)
            return edit.after, [ValidationIssue(f"It needs a {SORT_KEYS[domain]}: {sorts}.")]
        had = entry.options if entry else {}
        fixed = {it.name for it in done.fields if it.settings.get("read_only")}
        fixed |= had.keys() - {*names, "name"}
        issues = done.issues + [
            ValidationIssue(f"{key} is fixed once the helper exists; make a new one.", (key,))
            for key in sorted(fixed)
            if key in had and wanted.get(key, had[key]) != had[key]
        ]
        # Forms that were not reached may take the others, so then only likely slips are named.
        ended = done.options is not None
        unused = [it for it in answers.unused if it not in had and (ended or nearest(it, names))]
        issues += [
            ValidationIssue(f"A {domain} has no option '{key}' here.", (key,), nearest(key, names))
            for key in unused
        ]
        if issues or done.options is None:
            return edit.after, issues
        name = {"name": str(wanted["name"])} if "name" in had and "name" in wanted else {}
        return _config(domain, done.options | name), []

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.before is None and edit.id in workspace.registries.entities:
            raise StewardError(Code.CONFLICT, f"The id {edit.id} is taken.")
        if edit.after is None:
            entry = entry_of(workspace, edit.id)
            return replace(edit, kept={it: getattr(entry, it) for it in _KEPT} if entry else None)
        if edit.restoring or same(edit.before, edit.after):
            return edit
        if any(isinstance(leaf, Tagged) for _, leaf in leaves(edit.after)):
            raise StewardError(Code.INVALID, "A tag such as !secret works only in a YAML file.")
        if edit.before is None:
            edit = replace(edit, after=_sorted_out(edit.after, edit.id))
        after, _ = await self._dry_run(workspace, edit)
        return replace(edit, after=after)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        if edit.restoring:
            return []
        _, issues = await self._dry_run(workspace, edit)
        domain = _entity_domain(edit.after)
        fits = valid_entity_id(edit.id) and edit.id.startswith(f"{domain}.")
        if edit.before is None and not (issues or fits):
            return [ValidationIssue(f"The id must look like {domain}.my_name.")]
        return issues

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        sides = [it for it in (edit.before, edit.after) if it is not None]
        if len(sides) == 2 and same(*({**it, "name": None} for it in sides)):
            return Impact()
        domain = sides[0][TYPE]
        old, new = (
            {
                lookups.resolve_entity_id(workspace.hass, it) or it
                for it in as_list((side or {}).get(_COMMANDED.get(domain)))
            }
            for side in (edit.before, edit.after)
        )
        if domain == GROUP:
            return Impact(
                entities=[edit.id], moved={it: [(GROUP, edit.id)] for it in sorted(old ^ new)}
            )
        impact = Impact(entities=[edit.id, *sorted(old | new)])
        if domain in SWITCH_KEYS and new:
            regulator = Behavior(wrapped=sorted(new), regulates=True)
            return replace(impact, revisions=[regulating(edit.id, regulator)])
        if domain != "template":
            return impact
        before, after = (it and parse_template_entity(it, {}) for it in (edit.before, edit.after))
        url = (edit.after or {}).get("url")
        fetches = Effect(action=f"let {edit.id} fetch from an address", hazard=Hazard.DISCLOSURE)
        return replace(
            impact,
            revisions=[Revision(edit.id, before, after)],
            hazards=[fetches] if url not in (None, (edit.before or {}).get("url")) else [],
        )

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> list[tuple[str, str]]:
        return provided(edit)

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await run_on(workspace.hass.loop, _async_apply(workspace, edit))
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        await save_entries(workspace.hass)


async def _async_apply(workspace: Workspace, edit: Edit) -> None:
    hass, entry = workspace.hass, entry_of(workspace, edit.id)
    if edit.after is None:
        if entry:
            await hass.config_entries.async_remove(entry.entry_id)
    elif entry:
        await entries.async_update(hass, entry, _options(edit.after))
        if not edit.restoring and edit.id != entry.entry_id:
            await entries.async_running_as(hass, entry, edit.id)
    else:
        options, kept = _options(edit.after), edit.kept or {}
        entry = await entries.async_create(hass, edit.after[TYPE], options, kept)
        try:
            await entries.async_running_as(hass, entry, edit.id)
        except Exception:
            if not edit.restoring:
                # Without its entity, a rollback would not find it.
                await hass.config_entries.async_remove(entry.entry_id)
                raise
