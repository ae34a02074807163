"""Each app, in a home folder of its own, with its telemetry and its update checks turned off.

`paste` does what the panel says to do with its text. All else here only replaces the model, and
answers the app's own questions about trusting a folder or running a tool.
"""

import asyncio
from base64 import b64decode
from contextlib import asynccontextmanager
import json
import os
import re

from aiohttp.test_utils import RawTestServer
from mcp import Client, StdioServerParameters, stdio_client

from tests.counterparts.programs import NODE_BIN, NODE_MODULES, running

from .providers import Answer, ChatModel, GeminiModel, ResponsesModel


class App:
    """`name` is the app's name in the panel.

    Each app has a `complaint`, which is what a person can read there when it does not connect.
    """

    def __init__(self, home):
        self.home = home
        self.log = home / "output.log"
        self._options = {
            "cwd": home / "project",
            "env": {
                "HOME": str(home),
                "TMPDIR": str(home / "tmp"),
                "PATH": f"{NODE_BIN}{os.pathsep}{os.environ['PATH']}",
                # The tests open a sign-in page themselves.
                "BROWSER": "true",
            },
        }
        for folder in ("project", "tmp"):
            (home / folder).mkdir(parents=True)

    def _add(self, file, text):
        path = self.home / file
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as output:
            output.write(f"{text}\n")

    async def paste(self, steps, text):
        """Add the text to the file that the steps name."""
        self._add(re.search(r"~/(\S+\w)", steps)[1], text)

    async def shell(self, command):
        """Run a command to its end, and return what it printed."""
        self.log.write_text("")
        async with running("sh", "-c", command, log=self.log, **self._options) as process:
            await process.wait()
        return self.log.read_text()

    @asynccontextmanager
    async def chat(self):
        """Ask the app something, and yield its model."""
        model = self.model()

        async def watch(process):
            await process.wait()
            model.hang_up(self.log.read_text())

        async with (
            RawTestServer(model.handle) as provider,
            running(
                *self._command(str(provider.make_url(""))), log=self.log, **self._options
            ) as process,
        ):
            watching = asyncio.create_task(watch(process))
            await model.listen()
            yield model
            model.finish()
            await watching
            assert process.returncode == 0, self.log.read_text()


class GeminiCli(App):
    name, model = "Gemini CLI", GeminiModel

    def __init__(self, home):
        super().__init__(home)
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        self._add(".gemini/settings.json", json.dumps(settings))
        self._options["env"] |= {"GEMINI_CLI_TRUST_WORKSPACE": "true"}

    async def paste(self, _, text):
        await self.shell(text)

    def _command(self, provider):
        self._options["env"] |= {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": provider}
        # Without a model's name, it first asks another model which one to use.
        return "gemini", "--approval-mode=yolo", "--model=gemini-2.5-pro", "--prompt=Hello"

    async def complaint(self):
        return await self.shell("gemini mcp list")


class Codex(App):
    name, model = "Codex", ResponsesModel

    def _command(self, provider):
        (self.home / ".codex/scripted.config.toml").write_text(
            f"""
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            features.plugins = false
            model_provider = "scripted"
            model_providers.scripted = {{ name = "Scripted", base_url = "{provider}" }}
            mcp_servers.home-assistant.default_tools_approval_mode = "approve"
            """,
        )
        return "codex", "exec", "--profile=scripted", "--skip-git-repo-check", "Hello"

    async def complaint(self):
        async with self.chat():
            pass
        return self.log.read_text()


class OpenCode(App):
    name, model = "OpenCode", ChatModel

    def __init__(self, home):
        super().__init__(home)
        unwanted = ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH")
        self._options["env"] |= {f"OPENCODE_DISABLE_{it}": "1" for it in unwanted}
        self._options["env"] |= {"npm_config_offline": "true"}

    def _command(self, provider):
        scripted = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": provider},
            "models": {"model": {"modalities": {"input": ["text", "image"], "output": ["text"]}}},
        }
        config = {
            "model": "scripted/model",
            "provider": {"scripted": scripted},
            "share": "disabled",
        }
        self._options["env"] |= {"OPENCODE_CONFIG_CONTENT": json.dumps(config)}
        # Without a title, it asks the model for one.
        return "opencode", "run", "--title=Test", "Hello"

    async def complaint(self):
        return await self.shell("opencode mcp list")


class Bridged:
    """What a model would see through mcp-remote. The official SDK stands in for Claude Desktop."""

    def __init__(self, session):
        self._session = session

    async def instructions(self):
        return self._session.instructions

    async def tools(self):
        listed = (await self._session.list_tools()).tools
        return {it.name: (it.description, it.input_schema) for it in listed}

    async def call(self, tool, /, **arguments):
        words, *pictures = (await self._session.call_tool(tool, arguments)).content
        return Answer(words.text, [b64decode(it.data) for it in pictures])


class McpRemote(App):
    name = "Claude Desktop"

    async def paste(self, _, text):
        self._server = json.loads(text)["mcpServers"]["home-assistant"]
        # There npx finds the pinned version, and so fetches none.
        (self.home / "project/node_modules").symlink_to(NODE_MODULES)
        self._options["env"] |= {
            "npm_config_offline": "true",
            "npm_config_update_notifier": "false",
            **self._server.get("env", {}),
        }

    @asynccontextmanager
    async def chat(self):
        server = StdioServerParameters(**self._server | self._options)
        with self.log.open("a") as log:
            async with Client(stdio_client(server, log), mode="legacy", cache=None) as session:
                yield Bridged(session)

    async def complaint(self):
        command = self._server["command"], *self._server["args"]
        async with running(*command, log=self.log, **self._options) as process:
            await process.wait()
        return self.log.read_text()


APPS = (GeminiCli, Codex, OpenCode, McpRemote)
