"""One HTTP request to an app or to a service that the owner named, bounded in time and size."""

from dataclasses import dataclass
from typing import Any

from aiohttp import ClientConnectorError, ClientError, ClientSession, ClientTimeout
from yarl import URL

from ..model.errors import Code, StewardError, UnansweredError

_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Answer:
    """The status and the body of an HTTP response."""

    status: int
    body: bytes


async def exchange(
    session: ClientSession, method: str, url: URL, *, most: int, **options: Any
) -> Answer:
    """Make one request.

    It follows no redirect, and no error quotes the address, which may hold a credential.
    """
    body = bytearray()
    try:
        async with session.request(
            method, url, allow_redirects=False, timeout=ClientTimeout(_SECONDS), **options
        ) as response:
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > most:
                    raise UnansweredError(Code.LIMIT, f"The answer is over {most // 1024} KiB.")
            return Answer(response.status, bytes(body))
    except (ClientError, TimeoutError) as err:
        sent = not isinstance(err, ClientConnectorError)
        raise (UnansweredError if sent else StewardError)(
            Code.UNAVAILABLE, f"The request got no answer ({type(err).__name__})."
        ) from err


async def fetch(method: str, url: URL, **options: Any) -> Answer:
    """Make the request from our loop."""
    async with ClientSession() as session:
        return await exchange(session, method, url, **options)
