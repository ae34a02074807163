"""Tool arguments on their way through a conversation agent, whose provider may reshape them.

Gemini has no free-form objects. Its agent declares each as `{"json": "<text>"}`, and hands that to
the tool. Ollama's client drops the keys of an object from the schema, and its agent parses each
string argument that looks like JSON.
"""

from collections.abc import Mapping
import json
import re
from typing import Any

import probatio

from ..model.arguments import Arg
from ..model.errors import Code, StewardError

_TYPES: dict[str, Any] = {
    "string": str,
    "integer": int,
    "number": float,
    "boolean": bool,
    "object": dict,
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
    """Take back what the agent did to the model's arguments."""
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
    """Gemini's agent undoes the backslash escapes in the text, all but those that name a code point."""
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
