"""A small client for Home Assistant's websocket API."""

import asyncio
from itertools import count
from typing import Any, Self

from aiohttp import ClientSession, ClientWebSocketResponse


class CommandError(Exception):
    """Home Assistant answered a command with an error."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message


class Websocket:
    """One signed-in connection. Commands may overlap; events gather in `events`."""

    def __init__(self, socket: ClientWebSocketResponse) -> None:
        self.events: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._socket = socket
        self._ids = count(1)
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, http: ClientSession, url: str, token: str) -> Self:
        """Connect to the Home Assistant at `url` and sign in."""
        socket = await http.ws_connect(f"{url}/api/websocket", max_msg_size=0)
        await socket.receive_json()
        await socket.send_json({"type": "auth", "access_token": token})
        if (reply := await socket.receive_json())["type"] != "auth_ok":
            await socket.close()
            raise CommandError(reply["type"], reply["message"])
        return cls(socket)

    async def command(self, command: str, /, **fields: Any) -> Any:
        """Return a command's result, or raise `CommandError`."""
        number = next(self._ids)
        answer = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            await self._socket.send_json({**fields, "id": number, "type": command})
            reply = await answer
        finally:
            del self._waiting[number]
        if not reply.get("success", True):
            raise CommandError(reply["error"]["code"], reply["error"]["message"])
        return reply.get("result")

    async def close(self) -> None:
        """Close the connection."""
        await self._socket.close()
        await self._reader

    async def _read(self) -> None:
        try:
            async for message in self._socket:
                reply = message.json()
                if reply["type"] == "event":
                    self.events.put_nowait(reply["event"])
                elif (answer := self._waiting.get(reply["id"])) and not answer.done():
                    answer.set_result(reply)
        finally:
            for answer in self._waiting.values():
                if not answer.done():
                    answer.set_exception(ConnectionError("the websocket closed"))
