"""Planning a service call."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from homeassistant.core import Context, callback

from ...automation.actions import direct_call
from ...automation.behavior import is_dynamic
from ...automation.index import BehaviorIndex
from ...automation.reach import Reach
from ...automation.references import references
from ...automation.routes import DIRECT
from ...automation.services import GENERIC, acts_by_data
from ...automation.targets import script_entity
from ...compat import lookups
from ...compat.services import ServiceInfo, async_service_names
from ...const import DOMAIN, MASK
from ...helpers.thread_bridge import call_on, run_on, yield_periodically
from ...index.targets import ALL, entity_ids, indirect
from ...model import limits
from ...model.caller import Caller
from ...model.effects import Cause, Effect
from ...model.errors import Code, StewardError, raise_all
from ...model.near import unknown
from ...model.plan import Outcome, Plan, Status
from ...model.trees import at, leaves
from ...model.values import drop_empty, encode, strings, truncate
from ...policy.disclosure import reads_hidden
from ...policy.openings import Openings
from ...policy.scope import CallerScope
from ..wording.calls import call_story
from ..wording.names import Names
from .expectation import Expectation, expect, group_expectations, refuse_lacking, scene_expectations
from .fields import misfits
from .run import Batch, async_run
from .selection import Target, select_entities, service_of, without_shut

_SHOWN = 25
_TAKE_TEXT = (
    "input_text",
    "text",
    "input_select",
    "select",
    "notify",
    "persistent_notification",
    "todo",
    "logbook",
)


async def find_service(scope: CallerScope, name: str) -> ServiceInfo:
    """Look up a service. A hidden script's service is hidden with it."""
    hass = scope.registries.hass

    def visible(service: str) -> bool:
        script = script_entity(hass, service)
        return script is None or scope.sees(script)

    if (info := ServiceInfo.find(hass, name)) and visible(name):
        return info
    raise unknown(
        "service", name, filter(visible, await call_on(hass.loop, async_service_names, hass))
    )


async def plan_call(  # noqa: PLR0913
    openings: Openings,
    scope: CallerScope,
    caller: Caller,
    info: ServiceInfo,
    *,
    target: Target,
    exclude: Target,
    data: Mapping[str, Any],
) -> Plan:
    """Check a call against the home and return what it would do."""
    hass, service, behaviors = info.hass, str(info), openings.behaviors
    shut: list[str] = []
    _check_data(data)
    if info.takes_entities or service in GENERIC:
        entities = select_entities(behaviors, scope, info, target, exclude)
        if service == "cover.close_cover":
            entities, shut = without_shut(behaviors, entities, openings.protection.guards)
            if not entities:
                told = _told(scope, service, shut, data)
                return Plan(**told, effects=(), run=None, preview={"already_closed": shut})
        batches = _batches(info, entities, data)
    else:
        entities, data = _untargeted(scope, caller, info, target, data)
        batches = [Batch(info, data)]
    _check_named(scope, info, data)
    validated = await call_on(hass.loop, _async_validate, batches)

    expected: dict[str, Expectation] = {}
    errors: list[StewardError] = []
    for batch, values in zip(batches, validated, strict=True):
        aimed = batch.data.get("entity_id", ()) if batch.targeted else ()
        async for entity_id in yield_periodically(aimed):
            if state := hass.states.get(entity_id):
                errors.extend(misfits(state, values, alone=len(entities) == 1))
                expected[entity_id] = await expect(batch.service, values, state)
    raise_all(errors)
    refuse_lacking(expected, target.get("entity_id", ()))
    members = scene_expectations(hass, service, entities, validated[0])
    members |= await group_expectations(hass, expected)
    expected |= {entity_id: it for entity_id, it in members.items() if scope.has(entity_id)}

    watched = {**dict.fromkeys([*entities, *filter(scope.has, shut)], Expectation()), **expected}
    effects = await _effects(openings, service, batches, data)

    async def run(context: Context) -> Outcome:
        behaviors.unsettle(
            it.entity_id for it in effects if it.entity_id and it.cause is not Cause.PERMITTED
        )
        outcome = await run_on(
            hass.loop, async_run(hass, batches, watched, scope.state_of, context)
        )
        if outcome.status is Status.APPLIED:
            behaviors.settle(watched)
        if "response" in outcome.details and await _tells_too_much(behaviors, scope, effects):
            withheld = "Withheld: the script reads entities that are hidden or hold a secret."
            return replace(outcome, details={**outcome.details, "response": withheld})
        return outcome

    # What a toggle does depends on what it finds, so an approval holds for that only.
    found = [it.found for it in expected.values()] if service.endswith("toggle") else None
    return Plan(
        **_told(scope, service, entities, data),
        effects=effects,
        preview=drop_empty(entities=truncate(entities, _SHOWN)),
        payload=[data, found],
        run=run,
    )


async def _effects(
    openings: Openings, service: str, batches: list[Batch], data: Mapping[str, Any]
) -> list[Effect]:
    reach = Reach(openings.behaviors, openings.interest)
    for it in batches:
        aimed = it.data["entity_id"] if it.targeted else ()
        reach.action(direct_call(str(it.service), data, aimed), DIRECT)
    if service in GENERIC:
        reach.action(direct_call(service, {}), DIRECT)
    return await reach.effects()


async def _tells_too_much(
    behaviors: BehaviorIndex, scope: CallerScope, effects: list[Effect]
) -> bool:
    """Tell whether a called script could reveal a secret or a hidden entity.

    It renders its templates on the real home, and a caller's variables may steer them.
    """
    ids = [it.entity_id for it in effects if it.entity_id and it.entity_id.startswith("script.")]
    if any(map(scope.redactor.has_secret_variable, ids)):
        return True
    return await reads_hidden(
        behaviors,
        scope,
        [behavior.config for behavior in map(behaviors.loaded.get, ids) if behavior],
    )


def _check_data(data: Mapping[str, Any]) -> None:
    if next(islice(leaves(data), limits.SERVICE_VALUES, None), None):
        raise StewardError(Code.LIMIT, f"Service data has at most {limits.SERVICE_VALUES} values.")
    if any(MASK in text for text in strings(data)):
        raise StewardError(
            Code.INVALID, f"{MASK} stands for a secret, and cannot be sent as a value."
        )


def with_value_masked(
    scope: CallerScope, entities: Iterable[str], data: Mapping[str, Any]
) -> Mapping[str, Any]:
    """Mask a call's `value` if it is for an entity whose state is a secret, such as a password."""
    states = filter(None, map(scope.registries.hass.states.get, entities))
    is_secret = "value" in data and any(map(scope.redactor.masks_state, states))
    return {**data, "value": MASK} if is_secret else data


def _told(
    scope: CallerScope, service: str, entities: list[str], data: Mapping[str, Any]
) -> dict[str, Any]:
    """Return a plan's summary, for a model, and its story, for the owner."""
    data = with_value_masked(scope, entities, data)
    names = ", ".join(truncate(entities, 5))
    data = scope.scrub(data)
    shown = encode(data)[:300].decode(errors="ignore") if data else ""
    return {
        "summary": " ".join(filter(None, (service, names and f"on {names}", shown))),
        "story": call_story(Names(scope.registries), service, entities, data),
    }


def _batches(info: ServiceInfo, entities: list[str], data: Mapping[str, Any]) -> list[Batch]:
    """Build the calls from the checked entity ids, not the target, so that no unjudged entity can join."""
    groups: dict[str, tuple[ServiceInfo, list[str]]] = {}
    for entity_id in entities:
        if service := service_of(info, entity_id):
            groups.setdefault(str(service), (service, []))[1].append(entity_id)
    return [
        Batch(service, {**data, "entity_id": ids}, targeted=True)
        for service, ids in groups.values()
    ]


def _untargeted(
    scope: CallerScope, caller: Caller, info: ServiceInfo, target: Target, data: Mapping[str, Any]
) -> tuple[list[str], Mapping[str, Any]]:
    """Handle a service that takes its entities, if any, as plain data."""
    service = str(info)
    script = script_entity(info.hass, service)
    if caller.guest and not (
        script or service == "scene.apply" or (target and acts_by_data(service))
    ):
        raise StewardError(
            Code.DENIED, "You may only control the entities that are exposed to Assist."
        )
    if ALL in target.get("entity_id", ()) or (
        scope.hidden and indirect(scope.registries, target) & scope.hidden
    ):
        raise StewardError(Code.INVALID, f"{service} needs its entities named one by one.")
    flat = {key: ids[0] if len(ids) == 1 else list(ids) for key, ids in target.items()}
    data = {**data, **flat}
    own = {entry.entry_id for entry in lookups.config_entries(info.hass, DOMAIN)}
    if own.intersection(strings(data)):
        raise StewardError(
            Code.DENIED, "This integration's own entry is never open to an assistant."
        )
    return [script] if script else list(target.get("entity_id", ())), data


def _check_named(scope: CallerScope, info: ServiceInfo, data: Mapping[str, Any]) -> None:
    """Refuse unknown ids in the data. A hidden entity is refused in the same words."""
    if info.domain in _TAKE_TEXT:
        return
    registries = scope.registries
    named = {
        it.id
        for it in references(data, ("data",))
        if it.kind in ("entity", "maybe") and not is_dynamic(at(data, it.path[1:]))
    }
    missing = [
        it
        for it in entity_ids(registries, sorted(named))
        if not scope.has(it)
        and (script_entity(info.hass, it) or not ServiceInfo.find(info.hass, it))
    ]
    raise_all(
        [
            unknown("entity", it, registries.by_domain[it.partition(".")[0]] - scope.hidden)
            for it in missing[:25]
        ]
    )


@callback
def _async_validate(batches: list[Batch]) -> list[Mapping[str, Any]]:
    # One id is enough for the schema, and thousands would hold up Home Assistant.
    return [
        batch.service.async_validate(
            {**batch.data, "entity_id": batch.data["entity_id"][:1]}
            if batch.targeted
            else batch.data
        )
        for batch in batches
    ]
