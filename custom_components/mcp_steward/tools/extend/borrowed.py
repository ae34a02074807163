"""One tool of another integration, as a tool of ours."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, override

import orjson

from homeassistant.core import Context

from ...home.hop import run_on
from ...home.lenders import Lender, Loan
from ...model import limits
from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError
from ...model.plan import Outcome, Plan, Status
from ...model.replies import Clean
from ...model.trees import check_depth
from ...model.values import as_plain, encode
from ..base import Call, Tool
from ..coercion import coerce
from .schemas import portable, restored

CALL_SECONDS = 25
_DESCRIPTION_CHARACTERS = 500
_OURS = ("cursor", "dry_run", "reason")
"""The pipeline's arguments. A source's own of the same name is offered as `tool_<name>`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class BorrowedTool(Tool):
    """Its source judges the values, since our coercion would alter some that it means."""

    loan: Loan

    @override
    def accept(self, arguments: Any) -> dict[str, Any]:
        given = coerce(Arg("object"), arguments)
        theirs = {
            name: restored(schema, given[name])
            for own, schema in self.loan.schema.get("properties", {}).items()
            if given.get(name := _outer(own)) is not None
        }
        check_depth(theirs)
        # What is left is ours, unknown or missing, and gets the usual errors.
        rest = {name: it for name, it in (self.schema.fields or {}).items() if name not in theirs}
        left = {name: it for name, it in given.items() if name not in theirs}
        return coerce(Arg("object", fields=rest), left) | theirs


def _outer(name: str) -> str:
    return f"tool_{name}" if name in _OURS else name


def borrow(name: str, lender: Lender, loan: Loan, *, writes: bool) -> BorrowedTool:
    """Make the tool."""
    fields = portable(loan.schema).fields or {}
    return BorrowedTool(
        name=name,
        title=loan.title[:80],
        description=(
            f"From {lender.name[:60]}, in its own words: {loan.description[:_DESCRIPTION_CHARACTERS]}"
        ),
        arguments={_outer(own): it for own, it in fields.items()},
        run=partial(_plan if writes else _read, name, lender, loan),
        profile=Profile.CONTROL if writes else Profile.READ,
        idempotent=loan.annotations.idempotent or not writes,
        open_world=loan.annotations.open_world,
        for_guests=False,
        loan=loan,
    )


def _arguments(loan: Loan, call: Call) -> dict[str, Any]:
    names = loan.schema.get("properties", {})
    return {own: call.arguments[_outer(own)] for own in names if _outer(own) in call.arguments}


async def _read(name: str, lender: Lender, loan: Loan, call: Call) -> dict[str, Any]:
    context = Context(call.caller.user_id, call.caller.parent_context_id)
    try:
        return await _ask(lender, loan, call, context)
    except TimeoutError:
        raise StewardError(Code.UNAVAILABLE, f"{name} gave no answer in time.") from None


async def _plan(name: str, lender: Lender, loan: Loan, call: Call) -> Plan:
    arguments = _arguments(loan, call)

    async def run(context: Context) -> Outcome:
        try:
            answer = await _ask(lender, loan, call, context)
        except TimeoutError:
            advice = "It gave no answer in time, and may have acted. Check before repeating it."
            return Outcome(Status.UNKNOWN, {"next": advice})
        return Outcome(Status.APPLIED, answer | {"note": "On its source's word; not read back."})

    shown = as_plain(call.view.echo(arguments).value)
    return Plan(
        summary=f"Run {loan.name} of {lender.name}",
        effects=[Effect(action=name, hazard=Hazard.UNRESOLVED)],
        run=run,
        diff=orjson.dumps(shown, option=orjson.OPT_INDENT_2).decode() if shown else "",
        payload=[lender.id, loan.name, arguments],
    )


async def _ask(lender: Lender, loan: Loan, call: Call, context: Context) -> dict[str, Any]:
    arguments = _arguments(loan, call)
    # A tool that repeats its arguments must not tell which of them is a secret.
    view = replace(call.view, said=repr(arguments).lower())
    try:
        async with asyncio.timeout(CALL_SECONDS):
            result = await run_on(
                lender.hass.loop, lender.async_call(loan, arguments, context, call.caller.device_id)
            )
    except StewardError, TimeoutError:
        raise
    except Exception as err:  # noqa: BLE001
        data, failed = f"{type(err).__name__}: {err}", True
    else:
        data, failed = _unwrapped(result.data), result.error
    if len(text := encode(data)) > limits.BODY_BYTES:
        answer: dict[str, Any] = {"left_out": f"The result has {len(text)} bytes. Ask for less."}
    else:
        answer = {"untrusted_result": Clean(view.scrub(orjson.loads(text)))}
    if failed:
        raise StewardError(Code.FAILED, f"{lender.name} reports a failure.", **answer)
    return answer


def _unwrapped(data: Any) -> Any:
    """Take an MCP result out of its envelope, so that fields in its JSON are redacted by name."""
    blocks = data.get("content") if isinstance(data, Mapping) else None
    if not (
        isinstance(blocks, list) and all(isinstance(it, dict) and "type" in it for it in blocks)
    ):
        return data
    parts = [_block(it) for it in blocks]
    return data.get("structuredContent") or (parts[0] if len(parts) == 1 else parts)


def _block(block: dict[str, Any]) -> Any:
    inner = block.get("resource", block)
    if "data" in inner or "blob" in inner:
        return f"[{block['type']} left out]"
    text = inner.get("text")
    if not isinstance(text, str):
        return block
    return restored({}, text) if len(text) <= limits.BODY_BYTES else text
