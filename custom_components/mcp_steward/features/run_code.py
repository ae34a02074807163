"""ha_run_code: running a caller's Python in a sandbox, with the other tools as functions."""

from collections import Counter
from dataclasses import replace
from typing import Any

import orjson

from ..changes.edits.requests import find
from ..helpers.thread_bridge import run_on
from ..kinds import kind_named
from ..model.arguments import Arg
from ..model.caller import Profile
from ..model.errors import Code, StewardError
from ..model.plan import Status
from ..model.replies import Clean, Reply
from ..model.request import Request
from ..model.values import drop_empty, encode
from ..policy.callers import async_identify_again
from ..policy.rules import live_rules
from ..sandbox.interpreter import CALLS, COMPUTE_SECONDS, SOURCE_CHARACTERS, Program
from .base import PROGRESS, WRITE_ARGUMENTS, Call, Tool
from .compact import COMPACT_TOOLS

_WRITES_SHOWN = 20
_KEPT = ("status", "change_id", "link", "needs_approval", "error")


class _Run:
    """Passes the code's calls on, and keeps its own account of the writes, whatever the code says."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.tools = {it.name: it for it in (*call.context.usable(call.caller), *COMPACT_TOOLS)}
        self._imposed = {key: it for key in WRITE_ARGUMENTS if (it := call.arguments.get(key))}
        self._writes: list[dict[str, Any]] = []

    async def call(self, name: str, arguments: Any) -> Reply:
        context, began_as = self._call.context, self._call.caller
        hass = self._call.scope.registries.hass
        # The owner may have revoked or curbed the client since the code began.
        now = await run_on(hass.loop, async_identify_again(hass, context.policy.store, began_as))
        if not now.code:
            raise StewardError(Code.DENIED, "The owner has turned code mode off.")
        caller = replace(now, code=False, parent_context_id=began_as.parent_context_id)
        write: dict[str, Any] = {"tool": name, "status": Status.UNKNOWN}
        if writes := self.tools[name].for_arguments(arguments).writes:
            self._writes.append(write)
        with PROGRESS.set(None):
            reply = await context.call(caller, name, arguments, self._imposed)
        if reply.image:
            advice = "Code cannot take a picture in or pass it on. Call ha_get_image directly."
            return Reply(encode({"code": Code.INVALID, "error": advice}).decode(), is_error=True)
        if writes:
            body = {"status": Status.FAILED if reply.is_error else None} | orjson.loads(reply.text)
            write |= {key: body[key] for key in _KEPT if key in body}
        return reply

    def account(self, program: Program) -> dict[str, Any]:
        """Return what the code printed and which writes it made.

        It has seen only redacted data, so its output is not masked again.
        """
        notable = sorted(self._writes, key=lambda it: it["status"] == Status.APPLIED)
        shown = self._writes if len(self._writes) <= _WRITES_SHOWN else notable[:_WRITES_SHOWN]
        statuses = Counter(str(it["status"]) for it in self._writes)
        return drop_empty(
            printed=Clean("".join(program.printed)) if program.printed else None,
            writes=Clean(shown) if shown else None,
            all_writes=dict(statuses) if len(shown) < len(self._writes) else None,
            next="A write that waits was not done; an admin must approve it at its link."
            if statuses[Status.PENDING]
            else None,
        )


async def _source(call: Call) -> str:
    if ("code" in call.arguments) == ("snippet" in call.arguments):
        raise StewardError(Code.INVALID, "Give either code or snippet.")
    if "code" in call.arguments:
        return str(call.arguments["code"])
    item = await find(
        kind_named("snippet"), call.workspace(), call.scope, call.arguments["snippet"]
    )
    # As this caller would read it: code could spell out a masked value in any form.
    return str(call.scope.scrub(item.config["source"]))


async def _run(call: Call) -> dict[str, Any]:
    request = Request(call.caller, TOOL.name, call.arguments)
    rules = live_rules(
        call.scope.registries, call.context.policy.store.settings.rules, request, None
    )
    if any(it.rule.decision == "ask" and TOOL.name in it.rule.tools for it in rules):
        raise StewardError(
            Code.DENIED,
            "The owner wants to be asked, and code cannot wait. Call the tools directly.",
        )
    run = _Run(call)
    program = Program(
        source=await _source(call),
        inputs=call.arguments.get("inputs", {}),
        tools=list(run.tools),
        call=run.call,
    )
    try:
        value = await call.context.interpreter.run(program)
    except StewardError as err:
        raise StewardError(err.code, str(err), **err.details, **run.account(program)) from err
    status = Status.DRY_RUN if call.arguments.get("dry_run") else None
    return drop_empty(status=status) | {"result": Clean(value)} | run.account(program)


TOOL = Tool(
    name="ha_run_code",
    title="Run code",
    description=(
        "Run sandboxed Python in which your other tools are functions, without await: "
        "ha_search(domain='light') returns its reply or raises RuntimeError. Returns the last "
        f"expression. Each write is judged alone and stays if later code fails. {CALLS} calls, "
        f"{COMPUTE_SECONDS} s of computing; no files or network."
    ),
    arguments={
        "code": Arg(
            "string",
            example="ha_get_overview()",
            aliases=("source", "python"),
            max_size=SOURCE_CHARACTERS,
        ),
        "snippet": Arg("string", "A saved snippet to run in place of code"),
        "inputs": Arg("object", "The code reads it as the variable inputs"),
        **WRITE_ARGUMENTS,
    },
    run=_run,
    profile=Profile.CONTROL,
    idempotent=False,
    open_world=True,
    for_guests=False,
    forwards=True,
    runs_code=True,
)
