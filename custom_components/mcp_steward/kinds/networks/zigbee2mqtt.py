"""The table of commands for Zigbee2MQTT, whose bridge takes requests through the MQTT broker."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
import re
from typing import Any
from uuid import uuid4

import orjson

from homeassistant.core import Context, HomeAssistant, callback

from ...compat.mqtt import CLIENT
from ...helpers.thread_bridge import run_on
from ...model.effects import Hazard
from ...model.errors import Code, StewardError, UnansweredError
from .rows import Row, Side, Table, Values, pick

BROKER_SECONDS = 10
_BASE = {"base_topic": "$base_topic"}
# The device's topic would be taken for a command, for one of the bridge's, or for a pattern.
_RESERVED = re.compile(r"^bridge|(?:^|/)(?:set|get)(?:/|$)|/bridge/|[+#*]")


@asynccontextmanager
async def _async_listening(hass: HomeAssistant, *topics: str) -> AsyncIterator[asyncio.Queue[Any]]:
    """Subscribe, and wait until the broker has confirmed it, so that no answer is missed."""
    if not CLIENT.is_connected(hass):
        raise StewardError(Code.UNAVAILABLE, "Home Assistant is not connected to the MQTT broker.")
    messages, confirmed = asyncio.Queue[Any](), asyncio.Event()

    @callback
    def keep(message: Any) -> None:
        messages.put_nowait(message)

    async with AsyncExitStack() as stack:
        for topic in topics:
            stack.callback(await CLIENT.async_subscribe(hass, topic, keep, encoding=None))
        stack.callback(CLIENT.async_on_subscribe_done(hass, topics[-1], 0, confirmed.set))
        try:
            await asyncio.wait_for(confirmed.wait(), BROKER_SECONDS)
        except TimeoutError:
            raise StewardError(Code.UNAVAILABLE, "The MQTT broker does not answer.") from None
        yield messages


async def _async_exchange(hass: HomeAssistant, base: str, name: str, request: Values) -> Values:
    """Send a request, and return the response that has its transaction."""
    transaction, state = uuid4().hex, f"{base}/bridge/state"
    async with _async_listening(hass, state, f"{base}/bridge/response/{name}") as messages:
        payload = orjson.dumps({**request, "transaction": transaction})
        await CLIENT.async_publish(hass, f"{base}/bridge/request/{name}", payload)
        while True:
            message = await messages.get()
            if message.topic == state and b"offline" in message.payload:
                raise UnansweredError(Code.UNAVAILABLE, "Zigbee2MQTT went offline.")
            if transaction.encode() in message.payload and message.topic != state:
                return dict(orjson.loads(message.payload))


async def _request(name: str, hass: HomeAssistant, message: Values, _: Context | None) -> Any:
    request = dict(message)
    base = request.pop("base_topic")
    response = await run_on(hass.loop, _async_exchange(hass, base, name, request))
    if response.get("status") != "ok":
        raise StewardError(Code.FAILED, f"Zigbee2MQTT did not do it: {response.get('error')}")
    return response.get("data")


async def _async_retained(hass: HomeAssistant, topic: str) -> bytes:
    async with _async_listening(hass, topic) as messages:
        with suppress(TimeoutError):
            return bytes((await asyncio.wait_for(messages.get(), BROKER_SECONDS)).payload)
    raise StewardError(Code.UNAVAILABLE, f"Zigbee2MQTT has left no message on {topic}.")


async def _read(name: str, hass: HomeAssistant, message: Values, _: Context | None) -> Any:
    topic = f"{message['base_topic']}/bridge/{name}"
    return orjson.loads(await run_on(hass.loop, _async_retained(hass, topic)))


async def _read_network(hass: HomeAssistant, message: Values, context: Context | None) -> Values:
    # The bridge's whole configuration is in this message, so only these fields leave it.
    info = await _read("info", hass, message, context)
    return {
        "base_topic": message["base_topic"],
        **pick("version", "permit_join", "restart_required")(info),
        "radio_type": info["coordinator"]["type"],
        **pick("channel", "pan_id", "extended_pan_id")(info["network"]),
    }


async def _read_device(hass: HomeAssistant, message: Values, context: Context | None) -> Values:
    """Return a device as the bridge lists it, or nothing if it does not."""
    devices = await _read("devices", hass, message, context)
    return next((it for it in devices if it["ieee_address"] == message["ieee"]), {})


def _device_status(device: Values) -> Values:
    if not device:
        raise StewardError(Code.NOT_FOUND, "Zigbee2MQTT no longer lists this device.")
    return pick(
        *("ieee_address", "friendly_name", "network_address", "type", "power_source"),
        *("interview_state", "supported", "disabled", "software_build_id"),
    )(device)


async def _with_valid_name(_: HomeAssistant, values: Values) -> Values:
    name = values["name"].strip()
    if not name or _RESERVED.search(name):
        raise StewardError(
            Code.INVALID,
            "A name cannot be empty, begin with 'bridge', hold +, # or *, "
            "or have a part 'set', 'get' or 'bridge'.",
        )
    return {**values, "name": name}


_PERMIT = partial(_request, "permit_join")
_DEVICE = Row(_read_device, {**_BASE, "ieee": "$ieee"}, _device_status)

ZIGBEE2MQTT = Table(
    notes="A rename changes the device's MQTT topic, and keeps its entity ids. A battery device "
    "must be awake for an interview or a removal. force forgets one that does not answer.",
    network=Side(
        {"status": Row(_read_network, _BASE, dict)},
        {
            "pair": Row(
                _PERMIT,
                {**_BASE, "time": "$seconds"},
                hazard=Hazard.PAIRING,
                devices=1,
                close=Row(_PERMIT, {**_BASE, "time": 0}),
            ),
        },
    ),
    device=Side(
        {"status": _DEVICE},
        {
            "remove": Row(
                partial(_request, "device/remove"),
                {**_BASE, "id": "$ieee", "force": "$force?"},
                hazard=Hazard.FINAL,
                check=(_DEVICE, lambda listed, _: not listed),
                unconfirmed="Zigbee2MQTT accepted the request, but still lists the device.",
            ),
            "rename": Row(
                partial(_request, "device/rename"),
                # New entity ids would escape every setting that names the old ones.
                {**_BASE, "from": "$ieee", "to": "$name", "homeassistant_rename": False},
                pick("from", "to"),
                prepare=_with_valid_name,
                check=(_DEVICE, lambda listed, it: listed.get("friendly_name") == it["name"]),
                unconfirmed="Zigbee2MQTT accepted the name, but does not list the device under it.",
            ),
            # The bridge answers only when the interview has ended.
            "interview": Row(partial(_request, "device/interview"), {**_BASE, "id": "$ieee"}),
        },
    ),
)
