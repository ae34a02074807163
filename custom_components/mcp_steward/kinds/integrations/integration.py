"""Integrations: their config entries, the flows that wait for someone, and those that can be added."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, override

import orjson

from homeassistant import generated
from homeassistant.config_entries import (
    SOURCE_IGNORE,
    SOURCE_REAUTH,
    ConfigEntry,
    ConfigEntryDisabler,
)
from homeassistant.core import Context, HomeAssistant
from homeassistant.loader import async_get_custom_components

from ...compat import config_entries, helper_entries, lookups
from ...compat.flows import async_offered
from ...const import DOMAIN
from ...helpers.thread_bridge import call_on, run_on, yield_periodically
from ...model.errors import Code, StewardError
from ...model.near import nearest, words
from ...model.validation import ValidationIssue
from ...model.values import drop_empty
from ...policy.redaction.data import mask_stored
from ..base import Edit, Impact, Item, Reporting, Undo, Workspace
from .entry_impact import entry_impact
from .operations import OPERATIONS

_MOST = 10


@cache
def _built_in() -> dict[str, dict[str, Any]]:
    # Home Assistant's own function parses all of this on its loop, at every call.
    listed = orjson.loads((Path(generated.__path__[0]) / "integrations.json").read_bytes())
    return dict(_each(listed["integration"] | listed["helper"]))


def _each(listed: Mapping[str, Any], brand: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for domain, it in listed.items():
        name = it.get("name") or domain.replace("_", " ").title()
        if "integrations" in it:
            yield from _each(it["integrations"], name)
            continue
        by = it.get("supported_by") or ", ".join(it.get("iot_standards", ()))
        yield (
            domain,
            drop_empty(
                name=name if brand.lower() in name.lower() else f"{name} ({brand})",
                iot_class=it.get("iot_class"),
                works_through=by,
                yaml_only=None if it.get("config_flow") or by else True,
            ),
        )


async def find_integrations(workspace: Workspace, text: str) -> dict[str, Any]:
    """Return the best matches for some words."""
    hass = workspace.hass
    custom = await run_on(hass.loop, async_get_custom_components(hass))
    known = await asyncio.to_thread(_built_in) | dict(
        _each({domain: it.manifest for domain, it in custom.items()})
    )
    wanted = words(text)
    hits = []
    async for domain, it in yield_periodically(known.items()):
        have = words(f"{domain} {it['name']}")
        if all(any(word.startswith(start) for word in have) for start in wanted):
            hits.append((len(set(have) - set(wanted)) - (domain in wanted), domain))
    domains = [domain for _, domain in sorted(hits)] or nearest(text, known)
    return {
        "integrations": [{"domain": it, **known[it]} for it in domains[:_MOST]],
        **drop_empty(more=max(len(domains) - _MOST, 0) or None),
        "next": "ha_run_flow with a domain as `integration` adds it.",
    }


_SWITCHES = ("disabled", "disable_new_entities", "disable_polling")


def config_of(entry: ConfigEntry) -> dict[str, Any]:
    """Return the few settings of an entry that are changed without a flow."""
    values = (bool(entry.disabled_by), entry.pref_disable_new_entities, entry.pref_disable_polling)
    return {"title": entry.title, **dict(zip(_SWITCHES, values, strict=True))}


def _item(workspace: Workspace, entry: ConfigEntry, *, whole: bool = False) -> Item:
    own = lookups.config_entry_entity_ids(workspace.hass, entry.entry_id)
    entities = workspace.registries.entities
    devices = {entities[it].device_id for it in own if it in entities}
    facts = {"domain": entry.domain} | config_entries.standing(entry)
    if entry.source == SOURCE_IGNORE:
        facts["state"] = "ignored"
    if whole:
        can = {"options": entry.supports_options, "reconfigure": entry.supports_reconfigure}
        facts |= drop_empty(
            flows=[name for name, there in can.items() if there],
            subentry_types=list(entry.supported_subentry_types),
            subentries=[
                {"id": it.subentry_id, "type": it.subentry_type, "title": it.title}
                for it in entry.subentries.values()
            ],
        )
    return Item(
        id=entry.entry_id,
        name=entry.title or entry.domain,
        config=config_of(entry),
        # An entry for one thing is named after it, and is hidden with it.
        entity_id=own[0] if len(own) == 1 else None,
        device_id=next(iter(devices)) if len(devices) == 1 else None,
        facts=facts,
    )


def _offered_item(workspace: Workspace, flow: Mapping[str, Any]) -> Item:
    context = flow["context"]
    entry = lookups.config_entry(workspace.hass, context.get("entry_id", ""))
    about = _item(workspace, entry) if entry else None
    name = context.get("title_placeholders", {}).get("name")
    return Item(
        id=flow["flow_id"],
        name=f"{name or flow['handler']} ({context['source']})",
        config={},
        entity_id=about.entity_id if about else None,
        device_id=about.device_id if about else None,
        facts={
            "domain": flow["handler"],
            "state": "needs sign-in" if context["source"] == SOURCE_REAUTH else "discovered",
            "flow_id": flow["flow_id"],
        },
    )


class Integration(Reporting):
    """The kind `integration`. An entry's stored data is never part of its config."""

    name = "integration"
    description = (
        "Its id is its entry id, its title or, if it has one entry, its domain. Discoveries and "
        "sign-ins that wait are listed too, with a flow_id. ha_run_flow adds one or changes its "
        "options; the topic integration:<words> finds one to add. ha_get with the path "
        "/diagnostics, or one below it, reads its diagnostics."
    )
    fields = {
        "title": "",
        "disabled": "true stops it",
        "disable_new_entities": "true adds new entities as disabled",
        "disable_polling": "true stops polling for updates",
    }
    example = {"disable_polling": True}
    synonyms = (("title", "name"), *((it, f"pref_{it}") for it in _SWITCHES[1:]))
    operations = OPERATIONS
    reports = ("diagnostics",)

    @override
    async def items(self, workspace: Workspace) -> Sequence[Item]:
        hass = workspace.hass
        every = await call_on(hass.loop, hass.config_entries.async_entries)
        own = (it for it in every if it.domain not in helper_entries.DOMAINS)
        offers = await call_on(hass.loop, async_offered, hass)
        return [
            *(_offered_item(workspace, it) for it in offers),
            *[_item(workspace, it) async for it in yield_periodically(own)],
        ]

    @override
    async def get(self, workspace: Workspace, item_id: str) -> Item | None:
        hass = workspace.hass
        entry = lookups.config_entry(hass, item_id)
        if entry is None:
            found = await call_on(hass.loop, hass.config_entries.async_entries, item_id.lower())
            entry = found[0] if len(found) == 1 else None
        if entry is None:
            offers = await call_on(hass.loop, async_offered, hass)
            return next(
                (_offered_item(workspace, it) for it in offers if it["flow_id"] == item_id), None
            )
        if entry.domain in helper_entries.DOMAINS:
            return None
        # Asking what it supports runs the integration's code.
        return await call_on(hass.loop, lambda: _item(workspace, entry, whole=True))

    @override
    async def describe(self, workspace: Workspace, topic: str) -> Any:
        sort, colon, text = topic.partition(":")
        return await find_integrations(workspace, text) if colon and sort == self.name else None

    @override
    async def report(self, workspace: Workspace, item: Item, name: str) -> Any:
        hass, entry = workspace.hass, config_entries.known(workspace.hass, item.id)
        if entry.domain == DOMAIN or not workspace.hidden.isdisjoint(
            lookups.config_entry_entity_ids(hass, item.id)
        ):
            raise StewardError(Code.DENIED, "These diagnostics are not open to this client.")
        report = await run_on(hass.loop, config_entries.async_diagnostics(hass, entry))
        return mask_stored(report, config_entries.stored_texts(entry))

    @override
    async def new_id(self, workspace: Workspace, config: Any) -> str:
        return ""

    @override
    async def stage(self, workspace: Workspace, edit: Edit) -> Edit:
        if edit.before is None:
            raise StewardError(Code.INVALID, "An integration is added with ha_run_flow.")
        config_entries.known(workspace.hass, edit.id)
        if edit.after is None:
            return edit
        return replace(edit, after=edit.before | dict.fromkeys(_SWITCHES, False) | edit.after)

    @override
    async def check(self, workspace: Workspace, edit: Edit) -> list[ValidationIssue]:
        issues = []
        for key, value in edit.after.items():
            if key not in self.fields:
                message = f"An integration has no field '{key}'; ha_run_flow changes its options."
                issues.append(ValidationIssue(message, (key,), nearest(key, self.fields)))
            elif not isinstance(value, str if key == "title" else bool):
                wanted = "a text" if key == "title" else "true or false"
                issues.append(ValidationIssue(f"{key} must be {wanted}.", (key,)))
        return issues

    @override
    async def impact(self, workspace: Workspace, edit: Edit) -> Impact:
        entry = config_entries.known(workspace.hass, edit.id)
        if edit.after is None:
            return entry_impact(workspace, entry, "remove", undo=Undo.NONE)
        if edit.after["disabled"] != edit.before["disabled"]:
            return entry_impact(workspace, entry, "disable" if edit.after["disabled"] else "enable")
        if edit.after["disable_polling"] != edit.before["disable_polling"]:
            return entry_impact(workspace, entry, "reload")
        return entry_impact(workspace, entry, None)

    @override
    def provides(self, workspace: Workspace, edit: Edit) -> list[tuple[str, str]]:
        own = lookups.config_entry_entity_ids(workspace.hass, edit.id)
        return [("entity", it) for it in own if it not in workspace.hidden]

    @override
    async def apply(self, workspace: Workspace, edit: Edit, context: Context) -> Edit:
        await run_on(workspace.hass.loop, _async_apply(workspace.hass, edit))
        return edit

    @override
    async def flush(self, workspace: Workspace, edits: Sequence[Edit]) -> None:
        await config_entries.save_entries(workspace.hass)


async def _async_apply(hass: HomeAssistant, edit: Edit) -> None:
    manager, config = hass.config_entries, edit.after
    if config is None:
        if manager.async_get_entry(edit.id):
            await manager.async_remove(edit.id)
        return
    entry = config_entries.known(hass, edit.id)
    was = config_of(entry)
    manager.async_update_entry(
        entry,
        title=config["title"],
        pref_disable_new_entities=config["disable_new_entities"],
        pref_disable_polling=config["disable_polling"],
    )
    if config["disabled"] != was["disabled"]:
        by = ConfigEntryDisabler.USER if config["disabled"] else None
        if not await manager.async_set_disabled_by(edit.id, by) and by:
            raise StewardError(
                Code.FAILED, f"'{entry.title}' cannot stop while Home Assistant runs."
            )
    elif config["disable_polling"] != was["disable_polling"] and entry.state.recoverable:
        await manager.async_reload(edit.id)
