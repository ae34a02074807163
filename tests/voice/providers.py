"""A scripted model behind the HTTP APIs of OpenAI, Anthropic, Gemini and Ollama, on loopback."""

import json

from aiohttp import web

ANSWER = "Done."


def _events(*events):
    text = ""
    for event in events:
        text += f"event: {event['type']}\n" if "type" in event else ""
        text += f"data: {json.dumps(event)}\n\n"
    return web.Response(text=text, content_type="text/event-stream")


def as_declared(schema, value):
    """Write a value as a model must that keeps to Gemini's schema."""
    if schema["type"] == "ARRAY":
        return [as_declared(schema["items"], it) for it in value]
    if schema["type"] != "OBJECT":
        return value
    if schema["properties"].keys() == {"json"}:
        return {"json": json.dumps(value, ensure_ascii=False)}
    return {key: as_declared(schema["properties"][key], it) for key, it in value.items()}


class Provider:
    """Makes the calls of `script`, one a round, and then answers. Keeps each request's body."""

    def __init__(self):
        self.script, self.requests = [], []
        self.app = web.Application()
        self.app.add_routes(
            [
                web.post("/openai/responses", self._openai),
                web.post("/anthropic/v1/messages", self._anthropic),
                web.post("/gemini/{version}/models/{model}", self._gemini),
                web.post("/api/chat", self._ollama),
                web.get("/{listing:.*}", self._models),
            ]
        )

    async def _models(self, _):
        return web.json_response({"data": [], "models": [{"model": "scripted"}], "has_more": False})

    async def _next(self, request):
        self.requests.append(await request.json())
        return self.script.pop(0) if self.script else (None, None)

    async def _openai(self, request):
        name, arguments = await self._next(request)
        if name is None:
            return _events(
                {
                    "type": "response.output_item.added",
                    "item": {"type": "message", "role": "assistant", "content": []},
                },
                {"type": "response.output_text.delta", "delta": ANSWER},
            )
        call = {"type": "function_call", "call_id": f"c{len(self.requests)}", "name": name}
        return _events(
            {"type": "response.output_item.added", "item": call | {"arguments": ""}},
            {"type": "response.function_call_arguments.delta", "delta": json.dumps(arguments)},
            {"type": "response.function_call_arguments.done", "arguments": json.dumps(arguments)},
        )

    async def _anthropic(self, request):
        name, arguments = await self._next(request)
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": ANSWER}
        if name:
            block = {"type": "tool_use", "id": f"c{len(self.requests)}", "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        stop = {"stop_reason": "tool_use" if name else "end_turn"}
        return _events(
            {
                "type": "message_start",
                "message": {"role": "assistant", "content": [], "usage": usage},
            },
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        )

    async def _gemini(self, request):
        name, arguments = await self._next(request)
        part = {"text": ANSWER}
        if name:
            tools = self.requests[-1]["tools"]
            declared = {it["name"]: it for tool in tools for it in tool["functionDeclarations"]}
            sent = as_declared(declared[name]["parameters"], arguments)
            part = {"functionCall": {"name": name, "args": sent}}
        content = {"role": "model", "parts": [part]}
        return _events({"candidates": [{"content": content, "finishReason": "STOP"}]})

    async def _ollama(self, request):
        name, arguments = await self._next(request)
        message = {"role": "assistant", "content": "" if name else ANSWER}
        if name:
            message["tool_calls"] = [{"function": {"name": name, "arguments": arguments}}]
        return web.json_response({"message": message, "done": True})
