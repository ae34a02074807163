"""One tool of another integration as a tool of ours, with a schema that every model provider accepts."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, override

import orjson

from homeassistant.core import Context

from ...helpers.thread_bridge import compute, run_on
from ...model import limits
from ...model.arguments import Arg
from ...model.caller import Profile
from ...model.effects import Effect, Hazard
from ...model.errors import Code, StewardError
from ...model.plan import Outcome, Plan, Status
from ...model.replies import Clean
from ...model.story import Story
from ...model.text import Text
from ...model.trees import check_depth
from ...model.values import as_list, as_plain, digest, encode, strings
from ..base import Call, Tool
from ..coercion import coerce
from .hiding import WITHHELD, require_open
from .mentions import Mentions
from .providers import ProvidedTool, ToolProvider

_TYPES = ("string", "integer", "number", "boolean", "object", "array")
_DEPTH = 5
_FIELD_DESCRIPTION_CHARACTERS = 1000
_MOST_CHOICES = 50


def _single(schema: Any) -> dict[str, Any]:
    """Reduce a union to its first typed arm. `type` is None where any value may do."""
    if not isinstance(schema, Mapping):
        return {"type": None}
    arms = (arm for key in ("anyOf", "oneOf", "allOf") for arm in as_list(schema.get(key)))
    merged = next((it for it in map(_single, arms) if it["type"]), {}) | dict(schema)
    return merged | {"type": next((it for it in as_list(merged.get("type")) if it in _TYPES), None)}


def portable(schema: Any, depth: int = _DEPTH, *, required: bool = False) -> Arg:
    """Declare a value with one type. What has none travels as JSON in a string."""
    one = _single(schema)
    kind = one["type"] if depth else None
    description = str(one.get("description") or "")[:_FIELD_DESCRIPTION_CHARACTERS]
    choices = [it for it in as_list(one.get("enum")) if it and isinstance(it, str)]
    fields = {
        str(name): portable(it, depth - 1, required=name in as_list(one.get("required")))
        for name, it in (one.get("properties", {}) if kind == "object" else {}).items()
    }
    return Arg(
        kind or "string",
        description if kind else f"{description} (text or JSON)".strip(),
        required=required,
        choices=tuple(choices) if kind == "string" and len(choices) <= _MOST_CHOICES else (),
        items=portable(one.get("items"), depth - 1) if kind == "array" else None,
        fields=fields or None,
    )


def restored(schema: Any, value: Any, depth: int = _DEPTH) -> Any:
    """Decode JSON that came as text where the source wants something else. The rest is untouched."""
    one = _single(schema)
    if isinstance(value, str) and one["type"] != "string":
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    if depth and isinstance(value, list) and one["type"] == "array":
        return [restored(one.get("items"), it, depth - 1) for it in value]
    if depth and isinstance(value, dict) and (known := one.get("properties")):
        return {
            key: restored(known[key], it, depth - 1) if key in known else it
            for key, it in value.items()
        }
    return value


CALL_SECONDS = 25
AGENT_NAME_CHARACTERS = 41
"""With the prefix that Home Assistant gives a merged API, the 64 that providers allow."""
_TAIL_CHARACTERS = 30
_HAS_PROMPT = " (ha_describe with this tool's name has its source's instructions.)"
_DESCRIPTION_CHARACTERS = 4000
_GUIDANCE_CHARACTERS = 16_000
_OURS = ("cursor", "dry_run", "reason")
"""The pipeline's arguments. A source's own of the same name is offered as `tool_<name>`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ExternalTool(Tool):
    """A tool of another integration.

    Its source validates the arguments, since our coercion would alter some on which it relies.
    """

    provided: ProvidedTool

    @override
    def accept(self, arguments: Any) -> dict[str, Any]:
        given = coerce(Arg("object"), arguments)
        theirs = {
            name: restored(schema, given[name])
            for own, schema in self.provided.schema.get("properties", {}).items()
            if given.get(name := _outer(own)) is not None
        }
        check_depth(theirs)
        # What is left is ours, unknown or missing, and gets the usual errors.
        rest = {name: it for name, it in (self.schema.fields or {}).items() if name not in theirs}
        left = {name: it for name, it in given.items() if name not in theirs}
        return coerce(Arg("object", fields=rest), left) | theirs


def _outer(name: str) -> str:
    return f"tool_{name}" if name in _OURS else name


def _abridged(text: str) -> str:
    """Leave out the middle of a long text, since warnings tend to come last."""
    half = _DESCRIPTION_CHARACTERS // 2
    is_long = len(text) > _DESCRIPTION_CHARACTERS
    return (
        f"{text[:half]} [ha_describe with this tool's name has the rest] {text[-half:]}"
        if is_long
        else text
    )


@lru_cache(maxsize=64)
def with_prompt(tool: ExternalTool) -> ExternalTool:
    """Add the source's prompt to the description. One tool of a source carries it for all."""
    prompt = _abridged(tool.provided.prompt)
    own = tool.description.removesuffix(_HAS_PROMPT)
    return replace(tool, description=f"{own}\n\nOn all its tools, in its own words: {prompt}")


def external_tool(
    name: str, provider: ToolProvider, provided: ProvidedTool, *, writes: bool
) -> ExternalTool:
    """Wrap a tool of another integration as one of ours."""
    whole = provided.description if len(provided.description) > _DESCRIPTION_CHARACTERS else ""
    fields = portable(provided.schema).fields or {}
    return ExternalTool(
        name=name,
        title=provided.title[:80],
        description=(
            f"From {provider.name[:60]}, in its own words: {_abridged(provided.description)}"
            + (_HAS_PROMPT if provided.prompt else "")
        ),
        guidance="\n\n".join(it[:_GUIDANCE_CHARACTERS] for it in (whole, provided.prompt) if it),
        short_name=f"ext_{digest(name, size=3)}_{name.rpartition('__')[2][-_TAIL_CHARACTERS:]}"
        if len(name) > AGENT_NAME_CHARACTERS
        else "",
        arguments={_outer(own): it for own, it in fields.items()},
        run=partial(_plan if writes else _read, name, provider, provided),
        profile=Profile.CONTROL if writes else Profile.READ,
        idempotent=provided.annotations.idempotent or not writes,
        open_world=provided.annotations.open_world,
        for_guests=False,
        provided=provided,
    )


def _arguments(provided: ProvidedTool, call: Call) -> dict[str, Any]:
    names = provided.schema.get("properties", {})
    given = {own: call.arguments[_outer(own)] for own in names if _outer(own) in call.arguments}
    require_open(call.scope, provided.schema, given)
    return given


async def _read(
    name: str, provider: ToolProvider, provided: ProvidedTool, call: Call
) -> dict[str, Any]:
    context = Context(call.caller.user_id, call.caller.parent_context_id)
    try:
        return await _ask(provider, provided, call, context)
    except TimeoutError:
        raise StewardError(Code.UNAVAILABLE, f"{name} gave no answer in time.") from None


async def _plan(name: str, provider: ToolProvider, provided: ProvidedTool, call: Call) -> Plan:
    arguments = _arguments(provided, call)

    async def run(context: Context) -> Outcome:
        try:
            answer = await _ask(provider, provided, call, context)
        except TimeoutError:
            advice = "It gave no answer in time, and may have acted. Check before repeating it."
            return Outcome(Status.UNKNOWN, {"next": advice})
        return Outcome(Status.APPLIED, answer | {"note": "On its source's word; not read back."})

    shown = as_plain(call.scope.echo(arguments).value)
    return Plan(
        summary=f"Run {provided.name} of {provider.name}",
        story=Story(Text("title.tool", tool=provided.name, provider=provider.name)),
        effects=[Effect(action=name, hazard=Hazard.UNRESOLVED)],
        run=run,
        diff=orjson.dumps(shown, option=orjson.OPT_INDENT_2).decode() if shown else "",
        payload=[provider.id, provided.name, arguments],
    )


async def _ask(
    provider: ToolProvider, provided: ProvidedTool, call: Call, context: Context
) -> dict[str, Any]:
    arguments = _arguments(provided, call)
    # A tool that repeats its arguments must not tell which of them is a secret.
    scope = replace(call.scope, said=repr(arguments).lower())
    try:
        async with asyncio.timeout(CALL_SECONDS):
            result = await run_on(
                provider.hass.loop,
                provider.async_call(provided, arguments, context, call.caller.device_id),
            )
    except StewardError, TimeoutError:
        raise
    except Exception as err:  # noqa: BLE001
        data, failed = f"{type(err).__name__}: {err}", True
    else:
        data, failed = _unwrapped(result.data), result.error
    if len(text := encode(data)) > limits.BODY_BYTES:
        answer: dict[str, Any] = {"left_out": f"The result has {len(text)} bytes. Ask for less."}
    elif bool(call.scope.hidden) and await compute(
        Mentions.of(call.scope), "\n".join(strings(orjson.loads(text)))
    ):
        answer = {"left_out": WITHHELD}
    else:
        answer = {"untrusted_result": Clean(scope.scrub(orjson.loads(text)))}
    if failed:
        raise StewardError(Code.FAILED, f"{provider.name} reports a failure.", **answer)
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
