"""ha_call_service."""

from collections.abc import Mapping
from dataclasses import replace
import re
from typing import Any

from ..automation.services import GENERIC
from ..automation.targets import domains_of
from ..changes.calls.plan import find_service, plan_call
from ..index.targets import TARGET_KEYS
from ..model import limits
from ..model.arguments import Arg, entities, texts
from ..model.caller import Profile
from ..model.errors import Code, StewardError
from ..model.plan import Plan
from .base import Call, Tool
from .coercion import coerce

_IDS = {
    key: texts(aliases=(key.removesuffix("_id"),), max_size=limits.SERVICE_VALUES)
    for key in TARGET_KEYS
}
_IDS["entity_id"] = entities(aliases=("entity", "entities", "name"))
_UNLISTED = {key: replace(arg, listed=False) for key, arg in _IDS.items()}
_EXCLUDE = Arg("object", "Same keys as target", fields=_IDS, shorthand="entity_id")
_READS_CONFIGURATION = re.compile(r"reload|check_config", re.IGNORECASE)
_IN_DATA = Arg("object", fields={**_IDS, "exclude": _EXCLUDE})


def _gather(*parts: Mapping[str, Any]) -> dict[str, list[str]]:
    """Join the ids, wherever among the arguments a model has put them."""
    found = {key: [it for part in parts for it in part.get(key, ())] for key in TARGET_KEYS}
    return {key: ids for key, ids in found.items() if ids}


async def _run(call: Call) -> Plan:
    arguments = call.arguments
    name = arguments["service"].lower()
    if domain := arguments.get("domain", "").lower():
        if name not in GENERIC and name.rpartition(".")[0] not in ("", domain):
            raise StewardError(
                Code.INVALID, f"{name} is not in the domain '{domain}'. Give only the service."
            )
        name = f"{domain}.{name.rpartition('.')[2]}"
    info = await find_service(call.scope, name)
    data = {key: value for key, value in arguments.get("data", {}).items() if value is not None}
    targets = [arguments.get("target", {}), arguments]
    if info.takes_entities or name in GENERIC:
        # Home Assistant reads a target from the data as well, where it would go unjudged.
        inside = {key: data.pop(key) for key in (*TARGET_KEYS, "exclude") if key in data}
        targets.append(coerce(_IN_DATA, inside, "data"))
    excludes = [it["exclude"] for it in targets if "exclude" in it]
    domains = domains_of(call.scope.registries, name)
    return await plan_call(
        await call.context.policy.openings(),
        call.scope,
        call.caller,
        info,
        target=await call.names.target(_gather(*targets), domains),
        exclude=await call.names.target(_gather(*excludes), domains),
        data=data,
    )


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
            "Ids or exact names",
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
        "domain": Arg("string", listed=False),
        **_UNLISTED,
    },
    run=_run,
    profile=Profile.CONTROL,
    idempotent=False,
    open_world=True,
    expensive=lambda arguments: bool(_READS_CONFIGURATION.search(arguments["service"])),
)
