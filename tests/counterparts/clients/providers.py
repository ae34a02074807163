"""The three vendors' APIs, spoken by a model that does only what a test tells it."""

import asyncio
from base64 import b64decode
from dataclasses import dataclass
from itertools import count
import json
import re

from aiohttp import web


@dataclass
class Answer:
    """What a model is given as the result of a tool call."""

    text: str
    pictures: list[bytes]

    @property
    def reply(self):
        """Our JSON, without the words that an app puts around it."""
        return json.JSONDecoder().raw_decode(self.text, self.text.index('{"'))[0]


def _events(*events):
    body = "".join(f"data: {json.dumps(it)}\n\n" for it in events)
    return web.Response(text=body, content_type="text/event-stream")


def _found(value, key):
    """Yield what a key holds, at any depth."""
    if isinstance(value, dict):
        if key in value:
            yield value[key]
        value = list(value.values())
    if isinstance(value, list):
        for it in value:
            yield from _found(it, key)


def _data_urls(value):
    return [
        b64decode(it) for it in re.findall(r"data:image/\w+;base64,([^\"]+)", json.dumps(value))
    ]


class Model:
    """Holds each request of an app until the test says what the model answers.

    `request` is the body of the one that is held.
    """

    prefix = ""
    """What the app puts before the name of each of our tools."""

    def __init__(self):
        self.request = self._response = None
        self._requests = asyncio.Queue()
        self._ids = (f"call_{it}" for it in count())

    async def handle(self, request):
        response = asyncio.get_running_loop().create_future()
        self._requests.put_nowait((await request.json(), response))
        return await response

    def hang_up(self, output):
        """Fail whoever waits for the app's next request, since the app has ended."""
        self._requests.put_nowait(AssertionError(f"The app has ended:\n{output}"))

    async def listen(self):
        """Wait for the app's next request."""
        if isinstance(item := await self._requests.get(), Exception):
            raise item
        self.request, self._response = item

    async def _respond(self, response):
        self._response.set_result(response)
        await self.listen()

    async def instructions(self):
        """Return text that holds what the model can read of a server's instructions."""
        return "\n".join(it for key in ("text", "content") for it in _texts(self.request, key))

    def _ours(self, tools, schema_key):
        return {
            it["name"].removeprefix(self.prefix): (it["description"], it[schema_key])
            for it in tools
            if it["name"].startswith(self.prefix)
        }


def _texts(value, key):
    return [it for it in _found(value, key) if isinstance(it, str)]


class GeminiModel(Model):
    """The Gemini API's `streamGenerateContent`."""

    prefix = "mcp_home-assistant_"

    async def handle(self, request):
        if request.path.endswith(":countTokens"):
            return web.json_response({"totalTokens": 1})
        return await super().handle(request)

    async def tools(self):
        declared = self._ours(
            self.request["tools"][0]["functionDeclarations"], "parametersJsonSchema"
        )
        for _, schema in declared.values():
            # Gemini CLI adds this to every tool.
            del schema["properties"]["wait_for_previous"]
        return declared

    async def call(self, tool, /, **arguments):
        arguments["wait_for_previous"] = True
        call = {"id": next(self._ids), "name": self.prefix + tool, "args": arguments}
        known = len(self.request["contents"])
        await self._respond(self._saying({"functionCall": call}))
        new = self.request["contents"][known:]
        (result,) = (it["response"] for it in _found(new, "functionResponse"))
        pictures = [b64decode(it["data"]) for it in _found(new, "inlineData")]
        if "error" in result:
            # The whole MCP result follows a sentence of Gemini CLI's.
            return Answer(
                "".join(_texts(json.loads(result["error"].split("response: ", 1)[1]), "text")),
                pictures,
            )
        return Answer(result["output"], pictures)

    def finish(self):
        self._response.set_result(self._saying({"text": "Done."}))

    @staticmethod
    def _saying(part):
        content = {"role": "model", "parts": [part]}
        return _events({"candidates": [{"content": content, "finishReason": "STOP"}]})


class ChatModel(Model):
    """OpenAI's chat completions, as OpenCode uses them."""

    prefix = "home-assistant_"

    async def tools(self):
        declared = self._ours([it["function"] for it in self.request["tools"]], "parameters")
        for _, schema in declared.values():
            # OpenCode adds this to every tool.
            del schema["additionalProperties"]
        return declared

    async def call(self, tool, /, **arguments):
        function = {"name": self.prefix + tool, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": next(self._ids), "type": "function", "function": function}
        known = len(self.request["messages"])
        await self._respond(self._saying({"tool_calls": [call]}, "tool_calls"))
        new = self.request["messages"][known:]
        (text,) = (it["content"] for it in new if it["role"] == "tool")
        return Answer(text, _data_urls(new))

    def finish(self):
        self._response.set_result(self._saying({"content": "Done."}, "stop"))

    @staticmethod
    def _saying(delta, reason):
        choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
        return _events({"id": "scripted", "choices": [choice]})


class ResponsesModel(Model):
    """OpenAI's Responses API. Codex has its model find and call tools by writing JavaScript."""

    prefix = "mcp__home_assistant__"

    async def tools(self):
        """Return each tool's description, which ends in its arguments as a TypeScript type."""
        listed = []
        # Codex cuts the middle out of an output as long as the whole list.
        while part := json.loads(
            (await self._run(f"text(ALL_TOOLS.slice({len(listed)}).slice(0, 10))")).text
        ):
            listed += part
        return self._ours([it | {"schema": None} for it in listed], "schema")

    async def instructions(self):
        return "\n".join(description for description, _ in (await self.tools()).values())

    async def call(self, tool, /, **arguments):
        return await self._run(
            f"const result = await tools.{self.prefix}{tool}({json.dumps(arguments)});\n"
            "for (const it of result.content) it.type === 'image' ? image(it) : text(it.text);"
        )

    async def _run(self, code):
        options = json.dumps({"yield_time_ms": 100_000})
        call = {"type": "custom_tool_call", "call_id": next(self._ids), "name": "exec"}
        await self._respond(self._saying(call | {"input": f"// @exec: {options}\n{code}"}))
        (output,) = (
            it["output"]
            for it in self.request["input"]
            if it["type"] == "custom_tool_call_output" and it["call_id"] == call["call_id"]
        )
        # The first text says how the script ended.
        return Answer("\n".join(_texts(output, "text")[1:]), _data_urls(output))

    def finish(self):
        content = [{"type": "output_text", "text": "Done."}]
        message = {"type": "message", "role": "assistant", "content": content}
        self._response.set_result(self._saying(message))

    @staticmethod
    def _saying(item):
        return _events(
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "scripted"}},
        )
