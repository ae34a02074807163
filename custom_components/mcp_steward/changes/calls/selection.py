"""Turning a caller's target into the entities that get the call."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set as AbstractSet

from homeassistant.const import ATTR_ASSUMED_STATE, STATE_CLOSED

from ...automation.index import BehaviorIndex
from ...automation.services import GENERIC
from ...automation.targets import domains_of, everything_in, excluded_by
from ...compat.services import ServiceInfo
from ...index.targets import ALL, indirect
from ...model.errors import Code, StewardError, raise_all
from ...policy.scope import CallerScope

type Target = Mapping[str, Sequence[str]]


def service_of(info: ServiceInfo, entity_id: str) -> ServiceInfo | None:
    """Return the service that would act on this entity."""
    if str(info) in GENERIC:
        return ServiceInfo.find(info.hass, f"{entity_id.partition('.')[0]}.{info.name}")
    return info


def select_entities(
    behaviors: BehaviorIndex, scope: CallerScope, info: ServiceInfo, target: Target, exclude: Target
) -> list[str]:
    """Return the visible entities of the target that the service can act on."""
    registries = behaviors.registries
    if not target:
        raise StewardError(
            Code.INVALID, f"{info} needs a target.", example={"target": {"area_id": ["kitchen"]}}
        )

    def fits(entity_id: str) -> bool:
        service = service_of(info, entity_id)
        return (
            scope.has(entity_id)
            and service is not None
            and service.accepts(entity_id, registries.entities[entity_id].platform)
        )

    named = [it for it in target.get("entity_id", ()) if it != ALL]
    raise_all(
        [_misfit(scope, info, it) for it in named if not it.startswith("group.") and not fits(it)]
    )
    found = behaviors.layout.flattened(named) | indirect(registries, target)
    if ALL in target.get("entity_id", ()):
        found |= everything_in(registries, domains_of(registries, str(info)))
    unwanted = (
        scope.withheld | excluded_by(behaviors.layout, exclude) if exclude else scope.withheld
    )
    if unwanted:
        found = {
            it for each in found - scope.hidden for it in _without(behaviors, each, unwanted, set())
        }
    if chosen := sorted(filter(fits, found)):
        return chosen
    raise StewardError(
        Code.NOT_FOUND,
        f"The target holds no entity that {info} can act on.",
        next="ha_search with `area` or `floor` lists what is there.",
    )


def without_shut(
    behaviors: BehaviorIndex, entities: Sequence[str], guarded: Iterable[str]
) -> tuple[list[str], list[str]]:
    """Split the targets of `close_cover` into those that get it, and protected doors that are closed already.

    Many openers pulse one relay for both directions, so that a close would open them.
    """
    states = behaviors.registries.hass.states
    shut = {
        it
        for it in behaviors.layout.flattened(entities, every_group=True)
        .union(entities)
        .intersection(guarded)
        if behaviors.steady_state(it) == STATE_CLOSED
        and (state := states.get(it))
        and not state.attributes.get(ATTR_ASSUMED_STATE)
    }
    kept = {it for each in entities for it in _without(behaviors, each, shut, set())}
    return sorted(kept), sorted(shut)


def _misfit(scope: CallerScope, info: ServiceInfo, entity_id: str) -> StewardError:
    if scope.registries.entities[entity_id].disabled:
        return StewardError(Code.UNAVAILABLE, f"{entity_id} is disabled.")
    return StewardError(
        Code.INVALID,
        f"{entity_id} does not support {info}.",
        next=f"ha_describe with topic '{entity_id}' lists the services that it does.",
    )


def _without(
    behaviors: BehaviorIndex, entity_id: str, unwanted: AbstractSet[str], seen: set[str]
) -> Iterator[str]:
    """Yield the entity, or its other members if it is a group that would pass the call on."""
    if entity_id in unwanted or entity_id in seen:
        return
    members = behaviors.layout.members(entity_id)
    kept = [
        it for member in members for it in _without(behaviors, member, unwanted, seen | {entity_id})
    ]
    yield from [entity_id] if kept == members else kept
