"""ha_call_service: calling a service, now or later, and reading the result back."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
import re
from typing import Any

from ..automation.services import GENERIC, READS
from ..automation.targets import domains_of
from ..changes.calls.plan import find_service, plan_call
from ..index.targets import TARGET_KEYS
from ..model import limits
from ..model.arguments import Arg, entities, texts
from ..model.caller import Profile
from ..model.errors import Code, StewardError
from ..model.plan import Plan, Schedule
from ..model.times import parse_due
from ..model.values import drop_empty
from .base import Call, Tool
from .call_data import completed
from .coercion import coerce
from .objects.operate import plan_operation
from .reads import answer

_IDS = {
    key: texts(aliases=(key.removesuffix("_id"),), max_size=limits.SERVICE_VALUES)
    for key in TARGET_KEYS
}
_IDS["entity_id"] = entities(aliases=("entity", "entities", "name"))
_UNLISTED = {key: replace(arg, listed=False) for key, arg in _IDS.items()}
_EXCLUDE = Arg("object", "Same keys as target", fields=_IDS, shorthand="entity_id")
_CANCEL = "scheduled_call.cancel"
_READS_CONFIGURATION = re.compile(r"reload|check_config", re.IGNORECASE)
_IN_DATA = Arg("object", fields={**_IDS, "exclude": _EXCLUDE})


def _gather(*parts: Mapping[str, Any]) -> dict[str, list[str]]:
    """Join the ids, wherever among the arguments a model has put them."""
    found = {key: [it for part in parts for it in part.get(key, ())] for key in TARGET_KEYS}
    return {key: ids for key, ids in found.items() if ids}


def _service(arguments: Mapping[str, Any]) -> str:
    name: str = arguments["service"].lower()
    if domain := arguments.get("domain", "").lower():
        if name not in GENERIC and name.rpartition(".")[0] not in ("", domain):
            raise StewardError(
                Code.INVALID, f"{name} is not in the domain '{domain}'. Give only the service."
            )
        name = f"{domain}.{name.rpartition('.')[2]}"
    return name


def _only_reads(raw: Mapping[str, Any]) -> bool:
    name = str(raw.get("service") or raw.get("action")).strip().lower()
    return not (raw.get("at") or raw.get("when")) and bool(
        {name, f"{raw.get('domain')}.{name}"} & READS
    )


async def _read(call: Call) -> dict[str, Any]:
    # The arguments have been coerced since they were told to be a read.
    if _service(call.arguments) not in READS or "at" in call.arguments:
        raise StewardError(Code.INVALID, "Give the service once, and no time for a read.")
    return {"response": await answer(call, await _run(call))}


async def _run(call: Call) -> Plan:
    arguments, names = call.arguments, call.names
    if (name := _service(arguments)) == _CANCEL:
        return await _plan_cancelling(call)
    due = parse_due(arguments["at"]) if arguments.get("at", "now").lower() != "now" else None
    info = await find_service(call.scope, name)
    data = {key: value for key, value in arguments.get("data", {}).items() if value is not None}
    targets = [arguments.get("target", {}), arguments]
    if info.takes_entities or name in GENERIC:
        # Home Assistant reads a target from the data as well, where it would go unjudged.
        inside = {key: data.pop(key) for key in (*TARGET_KEYS, "exclude") if key in data}
        targets.append(coerce(_IN_DATA, inside, "data"))
    excludes = [it["exclude"] for it in targets if "exclude" in it]
    domains = domains_of(call.scope.registries, name)
    resolved: dict[str, Any] = {
        "target": await names.target(_gather(*targets), domains),
        "exclude": await names.target(_gather(*excludes), domains),
        "data": data,
    }
    resolved["target"], resolved["data"] = await completed(call, names, info, **resolved)
    openings = await call.context.policy.openings()
    plan = await plan_call(openings, call.scope, call.caller, info, **resolved)
    plan = _scheduled(plan, due, {"service": name, **resolved}) if due else plan
    if names.understood:
        plan = replace(plan.saying(understood=names.understood), guessed=list(names.understood))
    return plan


def _scheduled(plan: Plan, due: datetime, resolved: Mapping[str, Any]) -> Plan:
    """Keep the call by its ids, since a name may mean something else by then."""
    preview = drop_empty(
        entities=plan.preview.get("entities") or plan.preview.get("already_closed"),
        at=due,
        cancel_with=f"service {_CANCEL}, data {{id: change_id}}",
    )
    return replace(plan, schedule=Schedule(due, drop_empty(**resolved)), preview=preview)


async def _plan_cancelling(call: Call) -> Plan:
    """Plan to cancel a scheduled call.

    Whoever can schedule one may, though `ha_delete` needs the `build` profile.
    """
    data = call.arguments.get("data", {})
    if not isinstance(change_id := data.get("id") or data.get("change_id"), str):
        raise StewardError(
            Code.INVALID,
            f"{_CANCEL} needs data.id, the change_id of the call.",
            next="ha_get_changes lists it with the status scheduled.",
        )
    kind, _, operation = _CANCEL.partition(".")
    return await plan_operation(call, {"kind": kind, "id": change_id, "operation": operation})


TOOL = Tool(
    name="ha_call_service",
    title="Control devices",
    description=(
        "Call a service (action) and read the result back. Locks, alarms, garage doors and "
        "whatever could reach them return pending_approval: tell the user, and do not retry."
    ),
    arguments={
        "service": Arg(
            "string",
            "Such as light.turn_on",
            required=True,
            example="light.turn_on",
            aliases=("action",),
        ),
        "target": Arg(
            "object",
            "Ids or names",
            fields={**_IDS, "exclude": replace(_EXCLUDE, listed=False)},
            shorthand="entity_id",
            example={"area_id": ["kitchen"]},
        ),
        "data": Arg(
            "object",
            "The service's fields",
            example={"brightness_pct": 40},
            aliases=("service_data",),
            max_values=limits.SERVICE_VALUES,
        ),
        "exclude": _EXCLUDE,
        "at": Arg("string", "Do it later: in 20m, 07:30 or ISO", aliases=("when",)),
        "domain": Arg("string", listed=False),
        **_UNLISTED,
    },
    run=_run,
    reads=(_only_reads, _read),
    profile=Profile.CONTROL,
    idempotent=False,
    open_world=True,
    expensive=lambda arguments: bool(_READS_CONFIGURATION.search(arguments["service"])),
)
