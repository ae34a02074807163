"""The services and the entities that one action can be aimed at."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import filter as matching
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.loader import IntegrationNotLoaded

from ..compat import lookups
from ..compat.entities import is_entity_domain
from ..compat.services import ServiceInfo
from ..const import DOMAIN
from ..index.registries import RegistryIndex
from ..index.targets import ALL, TARGET_KEYS, entity_ids, indirect
from ..model.effects import ANY
from ..model.values import ENTITY_ID
from .actions import Action
from .behavior import RUNNABLE, is_dynamic
from .entity_sets import EVERYTHING, EntitySet
from .layout import Layout
from .parser import scene_state
from .services import GENERIC, is_harmless
from .states import predict, service_for
from .templates.functions import places
from .templates.values import (
    UNDEFINED,
    Fields,
    Items,
    Literal,
    Pattern,
    Source,
    Undefined,
    Value,
    as_data,
    as_text,
    entities,
    mapping,
    texts_in,
    union,
)

_SCRIPT_SERVICES = ("turn_on", "turn_off", "toggle", "reload")
# These take any data, so no field rules them out.
_TAKE_ANYTHING = ("script", "rest_command", "shell_command", "python_script", "pyscript")
_SET_TEXT = ("input_text.set_value", "text.set_value", "input_select.set_options")
_TAKE_TEXT = ("script", "automation", "input_text", "input_select", "text", "todo")


@dataclass(frozen=True, slots=True)
class Command:
    """One service on one entity."""

    service: str
    """`light.*` if it is not known which."""
    entity_id: str
    """`light.*` for any of the domain."""
    state: str | None = None
    guessed: bool = False
    """Whether it is only one of the entities that a template could pick."""
    from_client: bool = False
    """Whether it carries a text that a client has chosen."""
    data: Value | None = None
    """Its service data or a scene's attributes, where a walk wants them and they are known."""


def script_entity(hass: HomeAssistant, service: str) -> str | None:
    """Return the script that `script.<key>` runs. Its entity may have been renamed."""
    domain, _, key = service.partition(".")
    if domain != "script" or key in _SCRIPT_SERVICES:
        return None
    return lookups.entity_id(hass, "script", "script", key) or service


def services_of(hass: HomeAssistant, action: Action, *, written: bool = False) -> dict[str, bool]:
    """Return the services that an action can call, each with whether it is only a guess.

    `*` stands for any service of the entities that it targets, and for any that we do not know.
    """
    found: dict[str, bool] = {}
    for option in map(as_text, action.name):
        if isinstance(option, Literal):
            if ENTITY_ID.fullmatch(name := option.value.strip().lower()):
                found[name] = False
            continue
        if option.glob.startswith(ANY) and not written and _is_message(action):
            found[f"notify.{ANY}"] = True
            continue
        known = {it: lookups.services(hass, it) for it in lookups.service_domains(hass)}
        if option.glob.startswith(ANY):
            known.pop(DOMAIN, None)
        names = matching(
            (f"{domain}.{it}" for domain, own in known.items() for it in own), option.glob
        )
        domain = option.glob.partition(".")[0]
        if ANY in domain and (option.glob.endswith(ANY) or not names):
            has_data = bool(action.fields.keys() - {*TARGET_KEYS})
            names = [ANY] + [
                it
                for it in names
                if not (is_harmless(it) or takes_entities(hass, it))
                and (it.partition(".")[0] in _TAKE_ANYTHING or not (has_data or action.fields))
            ]
        for name in sorted(names) or [f"{domain}.{ANY}"]:
            found.setdefault(name, True)
    return found


def _is_message(action: Action) -> bool:
    """Tell whether a step sends a message, with only its notify service unknown.

    A client that chooses the service is judged when it does so.
    """
    aims = not action.fields.keys().isdisjoint(TARGET_KEYS) or action.is_open_ended
    return "message" in action.fields and not aims and action.name.source < Source.CLIENT


def is_wide_open(action: Action) -> bool:
    """Tell whether nothing is known of a step: neither which domain it acts on, nor on what."""
    if action.name.source is Source.CLIENT:
        return False
    entity_sets = [it for key in TARGET_KEYS[1:] for it in places(key[:-3], action.get(key))]
    entity_sets += (
        it for key in ("entity_id", "snapshot_entities") for it in entities(action.get(key))
    )
    if any(it.glob.startswith(ANY) for it in action.name if isinstance(it, Pattern)):
        return EVERYTHING in entity_sets or not entity_sets
    has_no_domain = not {*GENERIC, "scene.create"}.isdisjoint(action.name.texts or ())
    return has_no_domain and EVERYTHING in entity_sets and as_data(action.get("entity_id")) != ALL


def takes_entities(hass: HomeAssistant, service: str) -> bool:
    """Tell whether a service acts on the entities of its target. One that is not loaded may."""
    if info := ServiceInfo.find(hass, service):
        return service in GENERIC or info.takes_entities
    return service in GENERIC or has_component(hass, service)


def has_component(hass: HomeAssistant, service: str) -> bool:
    """Tell whether a service's domain is one of entities."""
    return is_entity_domain(hass, service.partition(".")[0])


def _is_an_integrations(registries: RegistryIndex, service: str) -> bool:
    """Tell whether a service belongs to an integration, and not to a domain of entities."""
    domain = service.partition(".")[0]
    is_shared = domain in (ANY, "homeassistant") or domain in registries.by_domain.sets
    return not (is_shared or has_component(registries.hass, service))


def domains_of(registries: RegistryIndex, service: str) -> set[str]:
    """Return the domains of the entities that a service can act on."""
    domain, _, name = service.partition(".")
    known = registries.by_domain.sets
    if service in GENERIC:
        return {it for it in known if ServiceInfo.find(registries.hass, f"{it}.{name}")}
    if domain in known or has_component(registries.hass, service):
        return {domain}
    # An integration's own service, such as `sonos.snapshot`, is for its entities of any domain.
    own = registries.by_platform[domain] if _is_an_integrations(registries, service) else ()
    return {registries.entities[it].domain for it in own} or set(known)


def everything_in(registries: RegistryIndex, domains: Iterable[str]) -> set[str]:
    """Return the entities that the target `all` stands for. Our own switch is not among them."""
    return registries.by_domain.union(domains) - registries.by_platform[DOMAIN]


def excluded_by(layout: Layout, exclude: Mapping[str, Any]) -> set[str]:
    """Return the entities that an exclusion takes out of a target."""
    named = entity_ids(layout.registries, exclude.get("entity_id"))
    return layout.flattened(named) | indirect(layout.registries, exclude, everything=True)


def _literals(value: Value) -> tuple[list[str], Value]:
    """Split a value into the texts that it lists, and the rest."""
    flat = [own for it in value for own in (union(it.items) if isinstance(it, Items) else [it])]
    rest = Value(*(it for it in flat if not isinstance(it, (Literal, Undefined))))
    return [str(it.value) for it in flat if isinstance(it, Literal) and it.value], rest


def aimed_at(
    layout: Layout, service: str, action: Action, *, written: bool = False
) -> dict[str, bool]:
    """Return the entities that a call acts on, each with whether it is only a guess.

    `light.*` stands for any light. `written` is for a step that a client writes.
    """
    registries = layout.registries
    names, rest = _literals(action.get("entity_id"))
    entity_sets, fixed = entities(rest, Source.FIXED if written else Source.HOME), {}
    for key in TARGET_KEYS[1:]:
        if key in action.fields or action.is_open_ended:
            fixed[key], rest = _literals(action.get(key))
            entity_sets += places(key[:-3], rest)
    if not (names or entity_sets or any(fixed.values())):
        return {}
    domains = domains_of(registries, service)
    sure = layout.flattened(entity_ids(registries, names))
    if fixed:
        sure |= layout.placed(fixed)
    if ALL in sure:
        sure |= everything_in(registries, domains)
    if entity_sets and not written and _is_an_integrations(registries, service):
        # Such as `sonos.restore`, which acts only on that integration's entities.
        own = sorted(registries.by_platform[service.partition(".")[0]])
        guessed = {
            it for it in own if any(layout.covers(entity_set, it) for entity_set in entity_sets)
        }
    else:
        guessed = _guessed(layout, entity_sets, domains)
    found = dict.fromkeys(sorted(guessed), True) | dict.fromkeys(sorted(sure), False)
    exclude = as_data(action.get("exclude"))
    if isinstance(exclude, Mapping) and not is_dynamic(exclude):
        found = {key: it for key, it in found.items() if key not in excluded_by(layout, exclude)}
    return {key: it for key, it in found.items() if key.partition(".")[0] in domains}


def _guessed(layout: Layout, entity_sets: Iterable[EntitySet], domains: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for entity_set in entity_sets:
        if entity_set == EVERYTHING:
            found.update(f"{it}.{ANY}" for it in domains)
        else:
            found |= (
                layout.flattened(layout.select(entity_set)) - layout.registries.by_platform[DOMAIN]
            )
    return found


def commands_of(  # noqa: PLR0913
    layout: Layout,
    service: str,
    action: Action,
    *,
    written: bool = False,
    current: Callable[[str], str | None] | None = None,
    with_data: bool = False,
) -> list[Command]:
    """Return what a call asks of each entity. `current` gives the state that a toggle finds."""
    registries, (domain, _, name) = layout.registries, service.partition(".")
    if service in ("scene.apply", "scene.create"):
        states = action.get("entities")
        return list(_scene_commands(layout, states, written=written, with_data=with_data))
    targets, data = aimed_at(layout, service, action, written=written), action.plain
    typed = written or max(action.get(it).source for it in ("value", "options")) is Source.CLIENT
    sent = data_of(action) if with_data else None
    found = []
    for entity_id, guessed in targets.items():
        own_domain = entity_id.partition(".")[0]
        own = f"{own_domain}.{name or ANY}" if service in (*GENERIC, ANY) else service
        before = current(entity_id) if current else None
        state = None if action.is_open_ended else predict(own, data, before)
        found.append(Command(own, entity_id, state, guessed, typed and own in _SET_TEXT, sent))
    if domain not in _TAKE_TEXT and service != ANY:
        # Such as `media_player_entity_id`, or the entity of a service that has no target.
        rest = union(
            [it.value for key, it in action.fields.items() if key not in (*TARGET_KEYS, "exclude")]
        )
        texts = [
            it.value
            for it in texts_in(rest)
            if isinstance(it, Literal) and ("." in it.value or len(it.value) == 32)
        ]
        texts += (str(key) for it in rest if isinstance(it, Fields) for key, _ in it.fields)
        named = {it for it in entity_ids(registries, texts) if it in registries.entities}
        found += (_any_command(it) for it in sorted(named - targets.keys()))
    return found


def _any_command(entity_id: str, *, guessed: bool = False) -> Command:
    return Command(f"{entity_id.partition('.')[0]}.{ANY}", entity_id, guessed=guessed)


def data_of(action: Action) -> Value:
    """Return what a call sends beside its target."""
    fields = {key: it.value for key, it in action.fields.items() if key not in TARGET_KEYS}
    return mapping(fields, action.rest.value)


def _attributes(state: Value) -> Value:
    """Return a scene's entry for an entity as a mapping. It can also be just the state."""
    return union(
        mapping({"state": Value(it)}) if isinstance(it, Literal) else Value(it) for it in state
    )


def _scene_commands(
    layout: Layout, states: Value, *, written: bool = False, with_data: bool = False
) -> Iterator[Command]:
    """Yield what bringing entities to some states asks of each."""
    for it in states:
        if isinstance(it, Fields) and it.rest == UNDEFINED:
            for key, value in it.fields:
                entity_id, state = str(key).lower(), scene_state(as_data(value))
                domain = entity_id.partition(".")[0]
                typed = (written or value.source is Source.CLIENT) and domain in (
                    "input_text",
                    "text",
                )
                data = _attributes(value) if with_data else None
                service = service_for(domain, state)
                yield Command(service, entity_id, state, from_client=typed, data=data)
        elif not isinstance(it, (Literal, Undefined)):
            yield from restoring(layout, Value(Pattern()), written=written)


def _restores(hass: HomeAssistant, domain: str) -> bool:
    """Tell whether a scene can set the entities of a domain."""
    try:
        return bool(lookups.integration(hass, domain).platforms_exists(["reproduce_state"]))
    except IntegrationNotLoaded:
        return True


def restoring(layout: Layout, named: Value, *, written: bool = False) -> list[Command]:
    """Return the commands that put entities back in whatever states a snapshot has."""
    names, rest = _literals(named)
    entity_sets = entities(rest, Source.FIXED if written else Source.HOME)
    domains = layout.registries.by_domain.sets.keys() - {*RUNNABLE} if entity_sets else ()
    guessed = _guessed(
        layout, entity_sets, [it for it in domains if _restores(layout.registries.hass, it)]
    )
    found = (*entity_ids(layout.registries, names), *sorted(guessed))
    return [_any_command(it, guessed=it in guessed) for it in found]
