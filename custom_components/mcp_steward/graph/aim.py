"""The services and entities that one call in a body is aimed at."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
import re
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

from ..home.bodies import RUN, Body
from ..home.mirror import Mirror
from ..home.services import ServiceInfo
from ..home.targets import ALL, entity_ids, indirect
from ..model.const import DOMAIN
from ..model.effects import ANY
from ..model.values import as_list, strings
from .hazards import GENERIC
from .steps import Call, each_action, is_dynamic

_VARIABLE = re.compile(r"\s*\{\{\s*(\w+)\.entity_id\s*\}\}\s*")
_SCRIPT_SERVICES = ("turn_on", "turn_off", "toggle", "reload")


def services_named(hass: HomeAssistant, name: str) -> list[str]:
    """Expand `light.*` to the services that it may stand for."""
    domain, _, rest = name.partition(".")
    names = hass.services.async_services_for_domain(domain) if rest == ANY else ()
    return [f"{domain}.{it}" for it in names] or [name]


def script_entity(hass: HomeAssistant, service: str) -> str | None:
    """Return the script that `script.<key>` runs. Its entity may have been renamed."""
    domain, _, key = service.partition(".")
    if domain != "script" or key in _SCRIPT_SERVICES:
        return None
    return er.async_get(hass).async_get_entity_id("script", "script", key) or service


def flatten_groups(mirror: Mirror, ids: Iterable[str]) -> set[str]:
    """Replace old-style groups by their members, as every service does."""
    seen: set[str] = set()
    queue = list(ids)
    while queue:
        if (entity_id := queue.pop()) not in seen:
            seen.add(entity_id)
            if entity_id.startswith("group.") and (state := mirror.hass.states.get(entity_id)):
                queue.extend(state.attributes.get("entity_id", ()))
    return {entity_id for entity_id in seen if not entity_id.startswith("group.")}


def excluded_by(mirror: Mirror, exclude: Mapping[str, Any]) -> set[str]:
    """Return the entities that an exclusion takes out of a target."""
    named = entity_ids(mirror, exclude.get("entity_id"))
    return flatten_groups(mirror, named) | indirect(mirror, exclude, everything=True)


def known_targets(owner: str, body: Body) -> dict[str, list[str]]:
    """Return what `this.entity_id` and `trigger.entity_id` can be in an automation."""
    if not owner.startswith("automation."):
        return {}
    known = {"this": [owner]}
    watched = [it.get("entity_id") if isinstance(it, Mapping) else None for it in body.triggers]
    if all(watched) and not is_dynamic(watched):
        known["trigger"] = list(strings(watched))
    # A variable of the same name takes its place.
    definitions = [(body.raw or {}).get(key) for key in ("variables", "trigger_variables")]
    definitions += [
        it.get(key)
        for it in each_action(body.actions.get(RUN))
        for key in ("variables", "response_variable")
    ]
    defined = {
        name for it in definitions for name in (it if isinstance(it, Mapping) else [str(it)])
    }
    return {name: ids for name, ids in known.items() if name not in defined}


def with_known(call: Call, known: Mapping[str, list[str]]) -> Call:
    """Put the possible entities in the place of such a template."""
    texts = list(strings(call.target.get("entity_id")))
    found = _VARIABLE.fullmatch(texts[0]) if len(texts) == 1 else None
    if not found or found[1] not in known:
        return call
    return replace(call, target={**call.target, "entity_id": known[found[1]]})


def aimed_at(mirror: Mirror, call: Call) -> list[str]:
    """Return the entities that the call acts on, with `light.*` for any that a template picks."""
    target = {key: value for key, value in call.target.items() if key != "exclude"}
    fixed = {
        key: [it for it in as_list(value) if not is_dynamic(it)] for key, value in target.items()
    }
    named = entity_ids(mirror, fixed.get("entity_id"))
    found = flatten_groups(mirror, named) | indirect(mirror, fixed)
    domains = domains_of(mirror, call.service)
    if ALL in found:
        found |= everything_in(mirror, domains)
    exclude = call.target.get("exclude")
    if isinstance(exclude, Mapping) and not is_dynamic(exclude):
        found -= excluded_by(mirror, exclude)
    aimed = sorted(it for it in found if it.partition(".")[0] in domains)
    if call.open_ended or is_dynamic(target):
        aimed += [f"{domain}.{ANY}" for domain in sorted(domains)]
    return aimed


def everything_in(mirror: Mirror, domains: Iterable[str]) -> set[str]:
    """Return what `all` stands for. Our own switch answers only to being named."""
    return mirror.by_domain.union(domains) - mirror.by_platform[DOMAIN]


def has_component(mirror: Mirror, service: str) -> bool:
    """Tell whether a service's domain is one of entities."""
    return service.partition(".")[0] in mirror.hass.data.get("entity_components", ())


def domains_of(mirror: Mirror, service: str) -> set[str]:
    """Return the domains of the entities that a service can act on."""
    domain, _, name = service.partition(".")
    known = mirror.by_domain.sets
    if service in GENERIC:
        return {it for it in known if ServiceInfo.find(mirror.hass, f"{it}.{name}")}
    if domain in known or has_component(mirror, service):
        return {domain}
    # An integration's own service, such as `sonos.snapshot`, is for entities of any domain.
    return {mirror.cards[it].domain for it in mirror.by_platform[domain]} or set(known)


def named_in(mirror: Mirror, data: Mapping[str, Any]) -> list[str]:
    """Return the entities whose ids stand in service data, as a key or a whole value."""
    texts = [text for text in strings(data) if "." in text or len(text) == 32]
    return sorted({it for it in entity_ids(mirror, texts) if it in mirror.cards})
