"""The same tools for conversation agents, as two of Home Assistant's LLM APIs.

Gemini has no free-form objects. Its agent declares each as `{"json": "<text>"}`, and hands that to
the tool. Ollama's client drops the keys of an object from the schema, and its agent parses each
string argument that looks like JSON.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
import json
import re
from typing import TYPE_CHECKING, Any, override

import orjson
import probatio

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import llm

from ..const import DOMAIN, NAME
from ..model.arguments import Arg
from ..model.caller import Caller
from ..model.errors import Code, StewardError
from ..model.plan import Status
from ..policy.callers import async_identify
from ..policy.store import PolicyStore
from ..server.thread import ServerThread

_TYPES: dict[str, Any] = {
    "string": str,
    "integer": int,
    "number": float,
    "boolean": bool,
    "object": dict,
}
_TO_SAY = {
    Status.PENDING: "Nothing was done yet. Tell the user that the owner was asked to approve it.",
    Status.SCHEDULED: "Nothing was done yet. Tell the user when it will be.",
}
# Each argument is sent with every round, and nobody asks for these aloud. They are still accepted.
_RARELY_SPOKEN = {
    "ha_search": ("kinds", "label", "limit", "exposed"),
    "ha_get_state": ("attributes", "cursor"),
    "ha_call_service": ("device_id", "label_id"),
    "ha_timer": (),
    "ha_announce": (),
}
_OLLAMA = "ollama"
# These pass schemas and arguments on as they are. Any other agent may be a fork of those that do not.
_FAITHFUL = frozenset({"anthropic", "mcp_server", "open_router", "openai_conversation"})


def parameters(schema: Arg, platform: str) -> probatio.Schema:
    """Express a tool's arguments for an agent, which turns them back into JSON Schema."""
    return probatio.Schema(_validator(schema, spell_out=platform not in _FAITHFUL))


def _validator(arg: Arg, *, spell_out: bool = False) -> Any:
    if arg.fields is not None:
        return {
            (probatio.Required if it.required else probatio.Optional)(
                name, description=(_with_keys(it) if spell_out else it.description) or None
            ): _validator(it)
            for name, it in arg.fields.items()
            if it.listed
        }
    if arg.items:
        return [_validator(arg.items)]
    return probatio.In(arg.choices) if arg.choices else _TYPES[arg.type]


def _with_keys(arg: Arg) -> str:
    """Name an object's keys in its description, which no provider drops."""
    if not arg.fields:
        return arg.description
    return f"{arg.description.rstrip('.')}. Keys: {_shape(arg)}".removeprefix(". ")


def _shape(arg: Arg) -> str:
    if arg.fields:
        keys = (
            f"{name}{'' if it.required else '?'}: {_shape(it)}"
            + (f" ({it.description})" if it.description else "")
            for name, it in arg.fields.items()
            if it.listed
        )
        return f"{{{', '.join(keys)}}}"
    return f"[{_shape(arg.items)}]" if arg.items else "|".join(arg.choices) or arg.type


def as_meant(schema: Arg, arguments: Mapping[str, Any], platform: str) -> Any:
    """Undo the changes that a conversation agent has made to the model's arguments."""
    if platform in _FAITHFUL:
        return arguments
    if platform != _OLLAMA:
        return _unwrapped(schema, arguments)
    texts = {name for name, it in (schema.fields or {}).items() if it.type == "string"}
    return {
        name: json.dumps(it, ensure_ascii=False) if name in texts and _was_text(it) else it
        for name, it in arguments.items()
    }


def _was_text(value: Any) -> bool:
    # A list of one is a model's usual slip for its item, and coercion reads it so.
    return isinstance(value, dict) or (isinstance(value, list) and len(value) != 1)


def _unwrapped(arg: Arg | None, value: Any) -> Any:
    match arg, value:
        case Arg(items=Arg() as item), list():
            return [_unwrapped(item, it) for it in value]
        case Arg(type="object", fields=None), {"json": str(text), **others} if not others:
            return _decoded(text)
        case Arg(), dict() if arg and arg.fields:
            return {name: _unwrapped(arg.fields.get(name), it) for name, it in value.items()}
    return value


def _decoded(text: str) -> Any:
    """Parse the JSON text that Gemini sends for an object.

    Its agent has undone the backslash escapes, except those that name a code point.
    """
    try:
        # So a string may hold a bare line break. `int` refuses NaN.
        return json.loads(text, strict=False, parse_constant=int)
    except (ValueError, RecursionError) as err:
        if not re.match(r'\s*\{\s*"', text):
            # Coercion reads it as YAML, or as an argument's short form.
            return text
        raise StewardError(
            Code.INVALID,
            f"The text under json is not JSON: {err}. Inside its strings, write a quotation mark "
            r"as \u0022 and a backslash as \u005c.",
        ) from None


if TYPE_CHECKING:
    from ..features.base import Tool
    from ..server.app import App


@callback
def async_register(
    hass: HomeAssistant, store: PolicyStore, thread: ServerThread
) -> list[CALLBACK_TYPE]:
    """Register the compact API and the full one."""
    apis = ((DOMAIN, NAME, True), (f"{DOMAIN}_full", f"{NAME} (all tools)", False))
    return [
        llm.async_register_api(
            hass, _Api(hass=hass, id=api_id, name=name, store=store, thread=thread, compact=compact)
        )
        for api_id, name, compact in apis
    ]


@dataclass(slots=True, kw_only=True)
class _Api(llm.API):
    store: PolicyStore
    thread: ServerThread
    compact: bool

    async def async_caller(self, llm_context: llm.LLMContext) -> Caller:
        context = llm_context.context
        caller = await async_identify(
            self.hass, self.store, context.user_id if context else None, llm_context.device_id
        )
        return replace(
            caller, compact=self.compact, parent_context_id=context.id if context else None
        )

    @override
    async def async_get_api_instance(self, llm_context: llm.LLMContext) -> llm.APIInstance:
        # Core's MCP server offers every API to anyone who holds a token of Home Assistant's.
        if llm_context.platform == "mcp_server" and not self.store.settings.llm_republish:
            return llm.APIInstance(self, "", llm_context, [])

        async def offer(app: App) -> tuple[list[Tool], str]:
            tools = app.tool_registry.listed(caller)
            return tools, await app.speaker_prompt(caller, {it.name for it in tools})

        try:
            caller = await self.async_caller(llm_context)
            tools, prompt = await self.thread.run(offer)
        except StewardError as err:
            raise HomeAssistantError(str(err)) from err
        short = {it.name: it.short_name for it in tools if it.short_name}
        offered: list[llm.Tool] = [_Tool(self, it, llm_context.platform, short) for it in tools]
        return llm.APIInstance(self, prompt, llm_context, offered)


class _Tool(llm.Tool):
    integration = DOMAIN

    def __init__(self, api: _Api, tool: Tool, platform: str, short: Mapping[str, str]) -> None:
        self._api, self._schema, self._own_name = api, tool.schema, tool.name
        self.name, self.title = short.get(tool.name, tool.name), tool.title
        self.description = re.sub(
            r"\bext_\w+", lambda it: short.get(it[0], it[0]), tool.description
        )
        self.parameters = _parameters(tool, platform, compact=api.compact)
        self.annotations = llm.ToolAnnotations(
            read_only=not tool.writes,
            destructive=tool.writes,
            idempotent=tool.idempotent,
            open_world=tool.open_world,
        )

    @override
    async def async_call(
        self, hass: HomeAssistant, tool_input: llm.ToolInput, llm_context: llm.LLMContext
    ) -> llm.ToolResult:
        try:
            arguments = as_meant(self._schema, tool_input.tool_args, llm_context.platform)
            caller = await self._api.async_caller(llm_context)
            reply = await self._api.thread.run(
                lambda app: app.pipeline.call(caller, self._own_name, arguments)
            )
        except StewardError as err:
            return llm.ToolResult({"code": err.code, "error": str(err)}, error=True)
        if reply.image:
            refusal = "A picture cannot be sent this way, only to an MCP client."
            return llm.ToolResult({"code": Code.UNAVAILABLE, "error": refusal}, error=True)
        data = orjson.loads(reply.text)
        if (advice := _TO_SAY.get(data.get("status"))) and llm_context.platform != "mcp_server":
            # A link cannot be read aloud, and the owner has it in a notification.
            data = {key: it for key, it in data.items() if key not in ("link", "expires")}
            data["next"] = advice
        return llm.ToolResult(data, error=reply.is_error)


@lru_cache(maxsize=128)
def _parameters(tool: Tool, platform: str, *, compact: bool) -> probatio.Schema:
    rare = (*_RARELY_SPOKEN.get(tool.name, ()), "dry_run", "reason")
    is_trimmed = compact and tool.name in _RARELY_SPOKEN
    return parameters(_without(tool.schema, rare) if is_trimmed else tool.schema, platform)


def _without(arg: Arg, names: tuple[str, ...]) -> Arg:
    if arg.fields is None:
        return arg
    fields = {name: _without(it, names) for name, it in arg.fields.items() if name not in names}
    return replace(arg, fields=fields)
