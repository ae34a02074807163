"""Integrations that publish tools of their own, through the `llm` platform or an LLM API."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
import re
from typing import Any

import probatio

from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers import intent, llm
from homeassistant.helpers.integration_platform import LazyIntegrationPlatforms
from homeassistant.loader import async_get_custom_components

from ...const import DOMAIN
from ...model.errors import Code, StewardError

LIST_SECONDS = 3
_MOST_TOOLS = 200
_CORE_APIS = (llm.LLM_API_ASSIST, llm.LLM_API_HOME_ASSISTANT)
# The prefixes that the MCP client gives to this server and to core's, when it is pointed at them.
_LOOPED_BACK = re.compile(r"(mcp-steward|home-assistant)(-\w{4})?__")

type _Published = list[tuple[llm.Tool, bool, Callable[[Any], Any] | None, str | None]]
"""Tools, each with whether it is for administrators, what serialises its schema, and its prompt."""


@dataclass(frozen=True, kw_only=True, slots=True)
class ProvidedTool:
    """A tool as its source describes it."""

    name: str
    title: str
    description: str
    schema: dict[str, Any]
    annotations: llm.ToolAnnotations
    for_admins: bool
    prompt: str
    """What the source tells a model about all the tools that it publishes with this one."""


@dataclass(frozen=True, slots=True)
class ToolProvider:
    """One source of tools. Use it on Home Assistant's loop."""

    hass: HomeAssistant
    id: str
    name: str
    publish: Callable[[llm.LLMContext], Awaitable[_Published]]
    package: str = ""
    """For a source that ships with core, the package whose tools are its own."""

    def _context(self, context: Context, device_id: str | None = None) -> llm.LLMContext:
        return llm.LLMContext(DOMAIN, context, self.hass.config.language, "conversation", device_id)

    def _async_is_own(self, tool: llm.Tool) -> bool:
        """Tell whether a tool is the source's own.

        Core's tools and ours, passed on by another, would go around the policy.
        """
        while isinstance(tool, llm.NamespacedTool):
            if _LOOPED_BACK.match(tool.name):
                return False
            tool = tool.tool
        actor: object = tool
        if isinstance(tool, llm.IntentTool):
            handlers = intent.async_get(self.hass)
            actor = next((it for it in handlers if it.intent_type == tool.intent_type), tool)
        module = f"{type(actor).__module__}."
        return tool.integration != DOMAIN and (
            not module.startswith("homeassistant.")
            or (bool(self.package) and module.startswith(self.package))
        )

    async def async_provided_tools(self) -> list[ProvidedTool]:
        """Describe its tools. One whose schema cannot be written out is left out."""
        async with asyncio.timeout(LIST_SECONDS):
            published = await self.publish(self._context(Context()))
        provided_tools: dict[str, ProvidedTool] = {}
        for tool, for_admins, serializer, prompt in published[:_MOST_TOOLS]:
            await asyncio.sleep(0)
            if tool.name in provided_tools or not self._async_is_own(tool):
                continue
            try:
                schema = probatio.to_openapi(
                    tool.parameters, custom_serializer=serializer, openapi_version="3.1.0"
                )
            except Exception:  # noqa: BLE001, S112
                continue
            provided_tools[tool.name] = ProvidedTool(
                name=str(tool.name),
                title=str(tool.title or tool.name),
                description=str(tool.description or ""),
                schema=schema,
                annotations=tool.annotations,
                for_admins=for_admins,
                prompt=str(prompt or "").strip(),
            )
        return list(provided_tools.values())

    async def async_call(
        self,
        provided: ProvidedTool,
        arguments: dict[str, Any],
        context: Context,
        device_id: str | None,
    ) -> llm.ToolResult:
        """Call a tool as the source publishes it for this very context."""
        asking = self._context(context, device_id)
        found = (it for it in await self.publish(asking) if it[0].name == provided.name)
        tool, for_admins, *_ = next(found, (None, False, None, None))
        if tool is None or tool.annotations != provided.annotations or not self._async_is_own(tool):
            raise StewardError(Code.UNAVAILABLE, f"{self.name} does not offer that tool now.")
        if for_admins:
            user = await self.hass.auth.async_get_user(context.user_id or "")
            if not (user and user.is_admin):
                raise Unauthorized(context=context)
        result = await tool.async_call(self.hass, llm.ToolInput(tool.name, arguments), asking)
        return result if isinstance(result, llm.ToolResult) else llm.ToolResult(result)


class ToolProviders:
    """Finds the sources. Use it on Home Assistant's loop."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._platforms = LazyIntegrationPlatforms[Any](hass, "llm", lambda _, __, it: it)

    async def async_find(self) -> list[ToolProvider]:
        """List them. Core's own `llm` platforms are its control and admin tools, so none is here."""
        hass = self._hass
        found = [
            ToolProvider(
                hass, f"api:{api.id}", api.name, partial(_async_from_api, api), _package(api)
            )
            for api in llm.async_get_apis(hass)
            if api.id not in (*_CORE_APIS, DOMAIN, f"{DOMAIN}_full")
        ]
        for domain, integration in (await async_get_custom_components(hass)).items():
            if not integration.overwrites_built_in and integration.platforms_exists(("llm",)):
                platform = await self._platforms.async_get_platform(domain)
                if hasattr(platform, "async_get_tools"):
                    publish = partial(_async_from_platform, hass, platform)
                    found.append(ToolProvider(hass, domain, integration.name, publish))
        return sorted(found, key=lambda it: it.id)


def _package(api: llm.API) -> str:
    found = re.match(r"homeassistant\.components\.\w+", type(api).__module__)
    return f"{found[0]}." if found else ""


async def _async_from_api(api: llm.API, context: llm.LLMContext) -> _Published:
    instance = await api.async_get_api_instance(context)
    return [
        (it, api.requires_admin, instance.custom_serializer, instance.api_prompt)
        for it in instance.tools
    ]


async def _async_from_platform(
    hass: HomeAssistant, platform: Any, context: llm.LLMContext
) -> _Published:
    return [
        (tool, api_id == llm.LLM_API_HOME_ASSISTANT, llm.selector_serializer, published.prompt)
        for api_id in _CORE_APIS
        if (published := platform.async_get_tools(hass, context, api_id))
        for tool in published.tools
    ]
