"""ha_describe: a kind, an operation, a service, a trigger, a condition or a guide."""

from collections import Counter
from collections.abc import Mapping
import re
from typing import Any

from homeassistant.helpers import condition, trigger

from ...compat.services import ServiceInfo
from ...helpers.thread_bridge import run_on
from ...kinds import KINDS, LISTED
from ...kinds.base import Kind, Operation, Query, Workspace
from ...model.arguments import Arg
from ...model.near import unknown
from ...model.replies import Clean
from ...model.values import drop_empty, truncate
from ...policy.scope import CallerScope
from ..base import Call, Tool
from . import syntax
from .guides import GUIDES, guide, guide_for
from .services import describe_service, descriptions, fields, prose, summary

_PREFIXED = re.compile(r"(kind|service|trigger|condition|action|guide)s?(?:[\s:/.]+(.+))?")
_SUFFIXED = re.compile(r"([\w.]+?)[\s_]+(service|trigger|condition|guide)s?")
_HITS = 20
_SYNTAX = {
    "trigger": (syntax.TRIGGERS, trigger.async_get_all_descriptions),
    "condition": (syntax.CONDITIONS, condition.async_get_all_descriptions),
}


async def describe(workspace: Workspace, scope: CallerScope, topic: str) -> Any:
    """Describe a topic, which may say what sort it is: `trigger:state`."""
    for kind in KINDS.values():
        if (answer := await kind.describe(workspace, topic.lower())) is not None:
            return answer
    sort, name = "", topic.lower()
    if found := _SUFFIXED.fullmatch(name):
        name, sort = found.groups()
    elif found := _PREFIXED.fullmatch(name):
        sort, name = found[1], found[2] or ""
    if sort in _SYNTAX:
        return await _syntax(scope, sort, name)
    if sort == "guide" or (not sort and name in GUIDES):
        return _guide(name)
    if sort == "action" and not name:
        return Clean(
            {"steps": syntax.ACTIONS, "every_step_takes": "alias, enabled, continue_on_error"}
        )
    if not name and sort != "service":
        return {
            "kinds": LISTED,
            "other_topics": ["services", "triggers", "conditions", "actions", "light.turn_on"],
            "guides": [f"guide:{it}" for it in GUIDES],
        }
    known = _of_kind(scope, name) if sort in ("", "kind") else None
    return Clean(known) if known else await _services(scope, name, search=sort == "service")


def _guide(topic: str) -> Clean:
    if not topic:
        return Clean({f"guide:{it}": guide(it).summary for it in GUIDES})
    if name := guide_for(topic):
        return Clean({"guide": guide(name).text})
    raise unknown("guide", topic, GUIDES)


def _of_kind(scope: CallerScope, name: str) -> dict[str, Any] | None:
    kind, _, operation = name.partition(".")
    if kind not in LISTED:
        return None
    if not operation:
        return _kind(KINDS[kind])
    if operation in KINDS[kind].offered and not ServiceInfo.find(scope.registries.hass, name):
        return {"operation": _operation(KINDS[kind].offered[operation])}
    return None


def _kind(kind: Kind) -> dict[str, Any]:
    return drop_empty(
        kind=kind.name,
        description=kind.description,
        fields=[f"{name}: {text}".rstrip(": ") for name, text in kind.fields.items()],
        example=kind.example,
        operations={name: _operation(it) for name, it in kind.offered.items()},
        see_also=f"guide:{topic}" if (topic := guide_for(kind.name)) else None,
    )


def _operation(operation: Operation | Query) -> str:
    def field(name: str, arg: Arg) -> str:
        notes = ", ".join(filter(None, ("required" if arg.required else "", arg.description)))
        return f"{name} ({notes})" if notes else name

    data = ", ".join(field(*it) for it in (operation.fields or {}).items())
    return operation.description + (f". data: {data}" if data else "")


async def _services(scope: CallerScope, name: str, *, search: bool) -> dict[str, Any]:
    hass, known = scope.registries.hass, await descriptions(scope)
    if not name:
        return {
            "service_domains": Counter(it.partition(".")[0] for it in sorted(known)),
            "next": "Describe 'service:light' for a domain, or 'service:<words>' to search.",
        }
    if name in known:
        return describe_service(scope, name, known[name], await prose(scope, "services", [name]))
    if scope.has(name):
        platform = scope.registries.entities[name].platform
        infos = (ServiceInfo.find(hass, it) for it in known)
        names = [str(it) for it in infos if it and it.takes_entities and it.accepts(name, platform)]
    elif not (names := [it for it in known if name in it.split(".")]):
        for sort in _SYNTAX:
            if name in _SYNTAX[sort][0] or name in await _registered(scope, sort):
                return await _syntax(scope, sort, name)
        if search and "." not in name:
            lines = scope.scrub(await _summaries(scope, "services", known))
            if hits := [it for it in lines if all(word in it.lower() for word in name.split())]:
                return {"services": truncate(hits, _HITS)}
        raise unknown("topic", name, {*known, *LISTED, *(it.partition(".")[0] for it in known)})
    return {"services": await _summaries(scope, "services", {it: known[it] for it in names})}


async def _summaries(scope: CallerScope, category: str, described: Mapping[str, Any]) -> list[str]:
    texts = await prose(scope, category, list(described))
    return [
        f"{name}: {summary(name, it, texts)}".rstrip(": ") for name, it in sorted(described.items())
    ]


async def _registered(scope: CallerScope, sort: str) -> dict[str, Any]:
    hass = scope.registries.hass
    found = await run_on(hass.loop, _SYNTAX[sort][1](hass))
    return {name: it for name, it in found.items() if it is not None}


async def _syntax(scope: CallerScope, sort: str, name: str) -> dict[str, Any]:
    general, known = _SYNTAX[sort][0], await _registered(scope, sort)
    by_domain: dict[str, list[str]] = {}
    for key in sorted(known):
        by_domain.setdefault(key.partition(".")[0], []).append(key)
    if not name:
        return {
            "general": list(general),
            "for_a_purpose": list(by_domain),
            "next": f"Describe one, as '{sort}:state', or a group, as '{sort}:light'.",
        }
    reply: dict[str, Any] = {}
    if name in general:
        reply = drop_empty(example=Clean({sort: name, **general[name][0]}), also=general[name][1])
    elif name in known:
        texts = await prose(scope, f"{sort}s", [name])
        lines, options = fields(name, known[name], texts)
        target = (
            {"area_id": next(iter(scope.registries.areas), "kitchen")}
            if "target" in known[name]
            else None
        )
        example = {sort: name} | drop_empty(target=target, options=options)
        return drop_empty(
            description=summary(name, known[name], texts), options=lines, example=example
        )
    if name in by_domain:
        reply[f"{sort}s"] = await _summaries(
            scope, f"{sort}s", {it: known[it] for it in by_domain[name]}
        )
    if not reply:
        raise unknown(sort, name, {*general, *known, *by_domain})
    return reply


async def _run(call: Call) -> Any:
    topic = call.arguments.get("topic", "")
    for tool in call.context.usable(call.caller) if topic.startswith("ext_") else ():
        if topic in (tool.name, tool.short_name):
            about = drop_empty(description=tool.description, in_its_own_words=tool.guidance)
            return Clean({**about, "arguments": tool.schema.json_schema()})
    return await describe(call.workspace(), call.scope, topic)


TOOL = Tool(
    name="ha_describe",
    title="Describe",
    description=(
        "Fields and an example of a kind ('automation'), a service ('light.turn_on'), 'trigger:state', "
        "'condition:time', 'actions' or 'guides'; or the services of an entity or of 'service:light'."
    ),
    arguments={"topic": Arg("string", aliases=("service", "domain", "name", "kind"))},
    run=_run,
)
