"""ha_operate: running an operation of a kind, such as enable, reload or install."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from homeassistant.core import Context

from ...changes.calls.plan import find_service, plan_call
from ...changes.edits.effects import impact_effects
from ...changes.edits.requests import find
from ...changes.wording.edits import operation_story
from ...helpers.urls import settings_handover
from ...kinds import kind_named
from ...kinds.base import Action, Handover, Operation, Query, ServiceCall
from ...model import limits
from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.effects import Effect
from ...model.errors import Code, StewardError, UnansweredError
from ...model.plan import Outcome, Plan, Status
from ..base import Call, Tool
from ..coercion import coerce
from .arguments import ID, KIND

# Room for a field that is a body of the usual size, beside the others.
_DATA = Arg("object", max_size=2 * limits.BODY_BYTES)
_OPERATION = Arg("string", required=True, example="run", aliases=("action", "op"))


def _operation(arguments: Mapping[str, Any]) -> Operation:
    kind, name = kind_named(arguments["kind"]), arguments["operation"].lower()
    if name not in kind.operations:
        raise StewardError(
            Code.NOT_FOUND,
            f"A {kind.name} has no operation '{name}'.",
            operations=list(kind.offered),
        )
    return kind.operations[name]


def _query(arguments: Mapping[str, Any]) -> Query | None:
    """Find the operation that only reads, in arguments that need not have been coerced."""
    kind, name = (
        next((str(arguments[it]) for it in (key, *arg.aliases) if arguments.get(it)), "")
        for key, arg in (("kind", KIND), ("operation", _OPERATION))
    )
    with suppress(StewardError):
        return kind_named(kind[:100]).queries.get(name.strip().lower())
    return None


def _with_declared_data(arguments: dict[str, Any]) -> dict[str, Any]:
    """Check the data on arrival, since the log cannot tell which unknown field holds a secret."""
    if _query(arguments):
        return arguments
    operation = _operation(arguments)
    if operation.hands_over and arguments.get("data"):
        raise StewardError(
            Code.INVALID,
            f"{arguments['operation']} takes no data: codes, passwords and datasets never pass "
            "through a client. What you sent was neither used nor stored.",
            next="Call it without data, and give the user the link.",
        )
    data = _data(operation, arguments)
    return arguments | {"data": data} if "data" in arguments else arguments


def _data(operation: Operation, arguments: Mapping[str, Any]) -> dict[str, Any]:
    declared = Arg("object", fields=operation.fields, max_size=_DATA.max_size)
    return coerce(declared, arguments.get("data"), "data")


async def _answer(call: Call) -> Mapping[str, Any]:
    arguments, workspace = call.arguments, call.workspace()
    if (query := _query(arguments)) is None:
        raise StewardError(Code.INVALID, "Give the kind and the operation once.")
    data = coerce(Arg("object", fields=query.fields), arguments.get("data"), "data")
    kind, name = kind_named(arguments["kind"]), arguments.get("id")
    item = await find(kind, workspace, call.scope, name) if name else None
    return await query.answer(workspace, item, data)


async def _run(call: Call) -> Plan:
    return await plan_operation(call, call.arguments)


async def plan_operation(call: Call, arguments: Mapping[str, Any]) -> Plan:
    """Plan an operation that is given as the arguments of `ha_operate`."""
    scope, planner = call.scope, call.planner()
    kind, operation = kind_named(arguments["kind"]), _operation(arguments)
    if operation.needs_id and "id" not in arguments:
        raise StewardError(Code.INVALID, f"{arguments['operation']} needs an id.")
    data = _data(operation, arguments)
    item = (
        await find(kind, planner.workspace, scope, arguments["id"]) if operation.needs_id else None
    )
    work = await operation.plan(planner.workspace, item, data)
    if isinstance(work, Handover):
        reply = settings_handover(planner.workspace.hass, work.needs, work.page)
        return Plan(summary="", effects=(), run=None, preview=reply)
    if isinstance(work, ServiceCall):
        target = {"entity_id": [work.entity_id]} if work.entity_id else {}
        info = await find_service(scope, work.service)
        return await plan_call(
            await call.context.policy.openings(),
            scope,
            call.caller,
            info,
            target=target,
            exclude={},
            data=work.data,
        )
    if not isinstance(work, Action):
        await planner.add(work)
        return await planner.plan()

    async def run(context: Context) -> Outcome:
        try:
            done = await work.run(context)
        except UnansweredError as err:
            advice = f"{err} It may have been carried out; check before repeating it."
            return Outcome(Status.UNKNOWN, {"next": advice})
        return done if isinstance(done, Outcome) else Outcome(Status.APPLIED, done)

    summary = f"{arguments['operation'].lower()} {kind.name} {item.id if item else ''}".strip()
    own = Effect(action=summary, kind=kind.name, subject=item.entity_id if item else None)
    effects = await impact_effects(
        call.context, planner.workspace, [(own, work.impact)], call.scope
    )
    return Plan(
        summary=summary,
        story=operation_story(scope, arguments["operation"].lower(), kind.name, item, data),
        effects=effects,
        run=run,
        payload=data,
        preview=work.preview,
        progress=work.progress,
    )


TOOL = Tool(
    name="ha_operate",
    title="Operate an object",
    description=(
        "Run an operation of a kind, such as enable, run, reload, restart, install, fire or "
        "create (a backup). ha_describe with the kind lists them."
    ),
    arguments={
        "kind": KIND,
        "id": ID,
        "operation": _OPERATION,
        "data": _DATA,
    },
    run=_run,
    profile=Profile.BUILD,
    idempotent=False,
    open_world=True,
    expensive=lambda arguments: arguments["operation"].lower() == "reload",
    needs_edit_lock=lambda arguments: _operation(arguments).edits,
    reads=(lambda arguments: _query(arguments) is not None, _answer),
    refine=_with_declared_data,
)
