"""The helpers that are config entries. All of it runs on Home Assistant's loop.

Their flows are tables of forms. Walking one without its last step checks a config exactly as the
user interface would, and changes nothing.
"""

import asyncio
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

import probatio

from homeassistant import config_entries as ce, data_entry_flow as flows
from homeassistant.core import HomeAssistant
from homeassistant.generated.config_flows import FLOWS
from homeassistant.helpers import config_validation as cv, entity_registry as er
from homeassistant.helpers.schema_config_entry_flow import SchemaFlowFormStep
from homeassistant.requirements import async_get_integration_with_requirements

from ..helpers.forms import Answers, Field, fields_of, flat
from ..model.errors import Code, StewardError
from ..model.validation import ValidationIssue
from . import lookups
from .entities import live_entity
from .flows import Step, async_texts
from .probes import Feature, Private
from .services import error_text, issues_of

_FLOWS = Private(Feature.HELPERS, "data_entry_flow", "_strip_hidden_fields")
_TABLES = Private(
    Feature.HELPERS,
    "helpers.schema_config_entry_flow",
    *("SchemaConfigFlowHandler._common_handler", "SchemaCommonFlowHandler._get_schema"),
    "SchemaConfigFlowHandler.async_config_flow_finished",
    "SchemaConfigFlowHandler.async_options_flow_finished",
    "SchemaConfigFlowHandler.async_config_entry_title",
)

# A one-time password is all secret, and its flow is no table.
DOMAINS = tuple(it for it in FLOWS["helper"] if it != "otp")
_MOST_STEPS = 20


@dataclass(slots=True)
class FlowDryRun:
    """The result of trying out a helper's flow: how far it got, and with what."""

    options: dict[str, Any] | None = None
    """What it would store, if it got to its end."""
    step: Step | None = None
    """Where it stopped, if not."""
    issues: list[ValidationIssue] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)


async def _async_handler(hass: HomeAssistant, domain: str) -> Any:
    _TABLES.require()
    integration = await async_get_integration_with_requirements(hass, domain)
    await integration.async_get_platform("config_flow")
    return ce.HANDLERS[domain]


async def _async_flow(hass: HomeAssistant, domain: str, entry: ce.ConfigEntry | None = None) -> Any:
    """Make a flow that no manager knows of."""
    handler = await _async_handler(hass, domain)
    flow = handler.async_get_options_flow(entry) if entry else handler()
    flow.hass, flow.flow_id, flow.context = hass, "", {"source": ce.SOURCE_USER}
    flow.handler = entry.entry_id if entry else domain
    flow.async_create_entry = lambda data: {"options": data}
    return flow


async def async_dry_run(
    hass: HomeAssistant,
    domain: str,
    entry: ce.ConfigEntry | None,
    answers: Answers,
    seen: Container[str] | None = None,
) -> FlowDryRun:
    """Walk the flow that creates a helper, or the options of an entry.

    With `seen`, it pauses at any other step that the answers do not concern.
    """
    flow, done = await _async_flow(hass, domain, entry), FlowDryRun()
    result = await getattr(flow, f"async_step_{'init' if entry else 'user'}")(None)
    for _ in range(_MOST_STEPS):
        if "options" in result:
            return FlowDryRun(dict(result["options"]), fields=done.fields)
        step = done.step = Step.of(result)
        done.fields += flat(step.fields)
        if step.errors:
            texts = await async_texts(hass, domain, "options" if entry else "config")
            done.issues = [
                ValidationIssue(step.say(texts, f"error.{it}", it)) for it in step.errors.values()
            ]
            break
        if step.menu:
            if (choice := answers.choice(list(step.menu))) is None:
                break
            result = await getattr(flow, f"async_step_{choice}")(None)
            continue
        if seen is not None and step.id not in seen and not answers.concern(step.fields):
            break
        filled = answers.fill(step.fields, {})
        done.issues = _issues(result["data_schema"], step, filled)
        if done.issues:
            break
        try:
            valid = _validated(result["data_schema"], filled)
            result = await getattr(flow, f"async_step_{step.id}")(valid)
        except (probatio.Invalid, flows.AbortFlow) as err:
            done.issues = [ValidationIssue(error_text(err))]
            break
    return done


def _validated(schema: probatio.Schema, filled: Mapping[str, Any]) -> Any:
    visible, values = _FLOWS._strip_hidden_fields(schema, filled)
    return visible(values)


def _issues(
    schema: probatio.Schema, step: Step, filled: Mapping[str, Any]
) -> list[ValidationIssue]:
    found = []
    # A form takes any actions, and the entity then fails to load.
    actions = {it.name: filled.get(it.name, []) for it in step.fields if it.kind == "action"}
    for check, values in ((schema, filled), (probatio.Schema({str: cv.SCRIPT_SCHEMA}), actions)):
        try:
            _validated(check, values)
        except probatio.Invalid as err:
            found += issues_of(err)
    return found


async def async_forms(hass: HomeAssistant, domain: str) -> dict[str, list[Field] | None]:
    """Return the forms that create a helper. None is one that depends on earlier answers."""
    flow = await _async_flow(hass, domain)
    found: dict[str, list[Field] | None] = {}
    for name, step in flow.config_flow.items():
        if isinstance(step, SchemaFlowFormStep):
            try:
                found[str(name)] = fields_of(await flow._common_handler._get_schema(step))
            except KeyError:
                found[str(name)] = None
    return found


async def async_create(
    hass: HomeAssistant, domain: str, options: Mapping[str, Any], kept: Mapping[str, Any]
) -> ce.ConfigEntry:
    """Do what the flow's last step does, but with the id of a deleted entry if there is one."""
    flow = await _async_flow(hass, domain)
    flow.async_config_flow_finished(options)
    new = {
        "title": flow.async_config_entry_title(options),
        "version": flow.VERSION,
        "minor_version": flow.MINOR_VERSION,
    }
    entry = ce.ConfigEntry(
        data={},
        discovery_keys=MappingProxyType({}),
        domain=domain,
        options=options,
        source=ce.SOURCE_USER,
        subentries_data=None,
        unique_id=None,
        **(new | dict(kept)),
    )
    await hass.config_entries.async_add(entry)
    return entry


async def async_update(
    hass: HomeAssistant, entry: ce.ConfigEntry, options: Mapping[str, Any]
) -> None:
    """Do what the last step of the options does, and wait for the reload."""
    (await _async_handler(hass, entry.domain)).async_options_flow_finished(hass, options)
    renamed = options.get("name") != entry.options.get("name")
    title = str(options["name"]) if renamed else entry.title
    if hass.config_entries.async_update_entry(entry, options=options, title=title):
        await hass.config_entries.async_reload(entry.entry_id)


def main_entity(hass: HomeAssistant, entry: ce.ConfigEntry) -> str | None:
    """Return a helper's entity: of a meter with tariffs, the select. Safe on any thread."""
    return next(iter(lookups.config_entry_entity_ids(hass, entry.entry_id)), None)


async def async_running_as(hass: HomeAssistant, entry: ce.ConfigEntry, entity_id: str) -> None:
    """Give a helper the id that its plan promised, and raise unless it runs."""
    entity = lookups.entity(hass, main_entity(hass, entry) or "")
    if entity and entity.entity_id != entity_id:
        # Home Assistant puts the area and the device of its source before its name.
        er.async_get(hass).async_update_entity(entity.entity_id, new_entity_id=entity_id)
        for _ in range(200):
            if live_entity(hass, entity_id) and hass.states.get(entity_id):
                break
            await asyncio.sleep(0.005)
    if not (entry.disabled_by or (entity and (entity.disabled or live_entity(hass, entity_id)))):
        cause = entry.reason or "its log has the cause"
        raise StewardError(Code.FAILED, f"Home Assistant did not load {entity_id}: {cause}.")
