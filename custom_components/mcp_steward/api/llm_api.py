"""The same tools for conversation agents, as two of Home Assistant's LLM APIs."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, override

import orjson
import probatio

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import device_registry as dr, llm

from ..const import DOMAIN, NAME
from ..model.caller import Caller
from ..model.errors import Code, StewardError
from ..policy.callers import async_identify
from ..policy.store import PolicyStore
from ..server.instructions import instructions
from ..server.thread import ServerThread
from .llm_arguments import as_meant, parameters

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

        async def listed(app: App) -> list[Tool]:
            return app.tool_registry.listed(caller)

        try:
            caller = await self.async_caller(llm_context)
            tools = await self.thread.run(listed)
        except StewardError as err:
            raise HomeAssistantError(str(err)) from err
        return llm.APIInstance(
            self,
            instructions(self.store.settings) + self._whereabouts(llm_context),
            llm_context,
            [_Tool(self, it, llm_context.platform) for it in tools],
        )

    def _whereabouts(self, llm_context: llm.LLMContext) -> str:
        device = dr.async_get(self.hass).async_get(llm_context.device_id or "")
        area_id = dr.async_get_effective_area_id(self.hass, device) if device else None
        return (
            f" The user is in the area '{area_id}', which is meant when no room is named."
            if area_id
            else ""
        )


class _Tool(llm.Tool):
    integration = DOMAIN

    def __init__(self, api: _Api, tool: Tool, platform: str) -> None:
        self._api, self._schema = api, tool.schema
        self.name, self.title, self.description = tool.name, tool.title, tool.description
        self.parameters = _parameters(tool, platform)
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
                lambda app: app.pipeline.call(caller, self.name, arguments)
            )
        except StewardError as err:
            return llm.ToolResult({"code": err.code, "error": str(err)}, error=True)
        if reply.image:
            refusal = "A picture cannot be sent this way, only to an MCP client."
            return llm.ToolResult({"code": Code.UNAVAILABLE, "error": refusal}, error=True)
        return llm.ToolResult(orjson.loads(reply.text), error=reply.is_error)


@lru_cache(maxsize=128)
def _parameters(tool: Tool, platform: str) -> probatio.Schema:
    return parameters(tool.schema, platform)
