"""As much of an MQTT 5 broker as Home Assistant's own integration needs, and a way to connect it."""

import asyncio
from contextlib import asynccontextmanager, suppress
import json

from paho.mqtt.client import topic_matches_sub

from homeassistant.config_entries import ConfigEntry

_CONNECT, _PUBLISH, _SUBSCRIBE, _UNSUBSCRIBE, _PING = 1, 3, 8, 10, 12


async def connect_mqtt(hass, port):
    """Set the MQTT integration up for a broker on loopback."""
    entry = ConfigEntry(
        domain="mqtt",
        title="Broker",
        data={"broker": "127.0.0.1", "port": port, "protocol": "5"},
        options={"birth_message": {}},
        source="user",
        version=2,
        minor_version=1,
        unique_id=None,
        discovery_keys={},
        subentries_data=None,
    )
    await hass.config_entries.async_add(entry)
    return entry


def _length(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _length(number // 128)


def _text(data):
    """Split a text off the front of some bytes."""
    end = 2 + int.from_bytes(data[:2])
    return data[2:end].decode(), data[end:]


def _properties(data):
    """Split the properties off, which are short in all that Home Assistant sends."""
    return data[: data[0] + 1], data[data[0] + 1 :]


class Broker:
    """Serves one client. `heard` has what that has published, and `on_message` is told of each."""

    def __init__(self):
        self.heard, self.retained, self.on_message = [], {}, []
        self._subscriptions, self._writer = {}, None

    @asynccontextmanager
    async def serving(self):
        server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            server.close()
            server.close_clients()

    def publish(self, topic, payload, *, retain=False):
        payload = payload if isinstance(payload, str) else json.dumps(payload)
        if retain:
            self.retained[topic] = payload
        for subscription in self._subscriptions:
            self._deliver(subscription, topic, payload)

    def _deliver(self, subscription, topic, payload, *, retained=False):
        if topic_matches_sub(subscription, topic):
            name = len(topic.encode()).to_bytes(2) + topic.encode()
            self._send(0x30 | retained, name + self._subscriptions[subscription] + payload.encode())

    def _send(self, first, body):
        self._writer.write(bytes([first]) + _length(len(body)) + body)

    async def _serve(self, reader, writer):
        self._writer, self._subscriptions = writer, {}
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                (first,), size, shift, byte = await reader.readexactly(1), 0, 0, 128
                while byte & 128:
                    (byte,) = await reader.readexactly(1)
                    size, shift = size | (byte & 127) << shift, shift + 7
                self._handle(first, await reader.readexactly(size))
        writer.close()

    def _handle(self, first, body):
        sort = first >> 4
        if sort == _CONNECT:
            self._send(0x20, bytes(3))
        elif sort == _PING:
            self._send(0xD0, b"")
        elif sort == _PUBLISH:
            topic, rest = _text(body)
            payload = _properties(rest)[1].decode()
            self.heard.append((topic, payload))
            self.publish(topic, payload, retain=bool(first & 1))
            for it in self.on_message:
                it(topic, payload)
        elif sort in (_SUBSCRIBE, _UNSUBSCRIBE):
            self._subscribe(body, ends=sort == _UNSUBSCRIBE)

    def _subscribe(self, body, *, ends):
        (properties, rest), topics = _properties(body[2:]), []
        while rest:
            topic, rest = _text(rest)
            topics.append(topic)
            rest = rest if ends else rest[1:]
        self._send(0xB0 if ends else 0x90, body[:2] + bytes(1 + len(topics)))
        for subscription in topics:
            if ends:
                self._subscriptions.pop(subscription, None)
                continue
            # The only property is the subscription's id, which goes back with each message.
            self._subscriptions[subscription] = properties
            for topic, payload in self.retained.items():
                self._deliver(subscription, topic, payload, retained=True)
