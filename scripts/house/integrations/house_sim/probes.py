"""Admin websocket commands for looking inside a house that runs as another process."""

import asyncio
import gc
import time
from typing import Any

import probatio

from homeassistant.components.recorder import get_instance
from homeassistant.components.websocket_api import (
    ActiveConnection,
    async_register_command,
    async_response,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import llm

from . import registries
from .const import CALLS, DOMAIN

type Message = dict[str, Any]

_TICK = 0.001


class _StallProbe:
    """Measures how late a one-millisecond timer fires on Home Assistant's loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._longest = self._collection = self._collection_began = 0.0
        gc.callbacks.append(self._note_collection)
        self._arm()

    def _note_collection(self, phase: str, _: object) -> None:
        if phase == "start":
            self._collection_began = time.perf_counter()
        else:
            self._collection = max(self._collection, time.perf_counter() - self._collection_began)

    def _arm(self) -> None:
        self._timer = self._loop.call_later(_TICK, self._tick)

    def _tick(self) -> None:
        self._note_delay()
        self._arm()

    def _note_delay(self) -> None:
        self._longest = max(self._longest, self._loop.time() - self._timer.when())

    def stop(self) -> dict[str, float]:
        """Return the longest stall, and the longest garbage collection, which may explain it."""
        self._note_delay()
        self._timer.cancel()
        gc.callbacks.remove(self._note_collection)
        return {"seconds": self._longest, "collection": self._collection}


@require_admin
@websocket_command({"type": "house_sim/settle"})
@async_response
async def _settle(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    """Answer once the registries and the history are on disk."""
    # At the first start Assist stores each entity's exposure, which makes it report again.
    for entry in hass.config_entries.async_loaded_entries(DOMAIN):
        entry.runtime_data.backdate_silent_entities()
    await registries.save(hass)
    if "recorder" in hass.config.components:
        await get_instance(hass).async_block_till_done()
    connection.send_result(msg["id"], {"entities": hass.states.async_entity_ids_count()})


@require_admin
@websocket_command({"type": "house_sim/calls"})
@callback
def _take_calls(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    """Return the commands that devices received since this was last asked."""
    calls = hass.data[CALLS]
    connection.send_result(msg["id"], [list(call) for call in calls])
    calls.clear()


@require_admin
@websocket_command({"type": "house_sim/stall/start"})
@callback
def _start_probe(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    hass.data[_StallProbe] = _StallProbe(hass.loop)
    connection.send_result(msg["id"])


@require_admin
@websocket_command({"type": "house_sim/stall/stop"})
@callback
def _stop_probe(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    connection.send_result(msg["id"], hass.data.pop(_StallProbe).stop())


@require_admin
@websocket_command(
    {
        "type": "house_sim/llm_call",
        probatio.Required("api"): str,
        probatio.Required("tool"): str,
        probatio.Required("arguments"): dict,
    }
)
@async_response
async def _call_llm_tool(hass: HomeAssistant, connection: ActiveConnection, msg: Message) -> None:
    """Time one tool call as a conversation agent makes it, having fetched the API for its turn."""
    context = llm.LLMContext(
        platform=DOMAIN,
        context=connection.context(msg),
        language="en",
        assistant="conversation",
        device_id=None,
    )
    api = await llm.async_get_api(hass, msg["api"], context)
    started = time.perf_counter()
    result = await api.async_call_tool(
        llm.ToolInput(tool_name=msg["tool"], tool_args=msg["arguments"])
    )
    seconds = time.perf_counter() - started
    connection.send_result(
        msg["id"], {"seconds": seconds, "data": result.data, "error": result.error}
    )


def register(hass: HomeAssistant) -> None:
    """Register the commands."""
    for handler in (_settle, _take_calls, _start_probe, _stop_probe, _call_llm_tool):
        async_register_command(hass, handler)
