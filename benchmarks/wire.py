"""A bare keep-alive HTTP client: a full one would cost as much as the calls being timed."""

import asyncio
from collections.abc import Mapping
import time
from typing import NamedTuple
from urllib.parse import urlsplit


class Response(NamedTuple):
    """An HTTP response, and the time from the request's first byte to its own last."""

    status: int
    headers: dict[str, str]
    body: bytes
    seconds: float


class Connection:
    """Posts JSON to one URL, a request at a time."""

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._reader: asyncio.StreamReader | None = None
        self._writer: asyncio.StreamWriter | None = None

    async def post(self, body: bytes, headers: Mapping[str, str]) -> Response:
        """Send a request, connecting first, off the clock, if need be."""
        if self._reader is None or self._reader.at_eof():
            self.close()
            address = self._url.hostname, self._url.port
            self._reader, self._writer = await asyncio.open_connection(*address)
        lines = [
            f"POST {self._url.path} HTTP/1.1",
            f"Host: {self._url.netloc}",
            "Content-Type: application/json",
            "Accept: application/json, text/event-stream",
            f"Content-Length: {len(body)}",
            *(f"{name}: {value}" for name, value in headers.items()),
        ]
        head = "\r\n".join(lines).encode() + b"\r\n\r\n"

        started = time.perf_counter()
        # Copying a large body would hold up this process, and count as the server's delay.
        self._writer.writelines((head, body))
        status, *fields = (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        received = {name.lower(): value for name, _, value in (f.partition(": ") for f in fields)}
        if received.get("transfer-encoding") == "chunked":
            content = await self._read_chunks()
        else:
            content = await self._reader.readexactly(int(received.get("content-length", 0)))
        return Response(int(status.split()[1]), received, content, time.perf_counter() - started)

    async def _read_chunks(self) -> bytes:
        content = b""
        while size := int(await self._reader.readline(), 16):
            content += (await self._reader.readexactly(size + 2))[:-2]
        await self._reader.readline()
        return content

    def close(self) -> None:
        """Close the connection."""
        if self._writer:
            self._writer.close()
