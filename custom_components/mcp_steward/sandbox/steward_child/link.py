"""The child's end of the pipes."""

from collections import namedtuple
from collections.abc import Awaitable, Mapping
from datetime import date, time
from enum import Flag
from functools import cache
import io
import json
import math
import os
import pickle
import sys
from typing import Any, NoReturn, override
import zlib

from .guard import Refusal


class Link:
    """Talks to the parent, and ends the process once the parent is gone."""

    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(1), "wb")
        # A stray print must not pass for a message.
        os.dup2(2, 1)

    def receive(self) -> Any:
        """Wait for the parent's next message."""
        try:
            return _Unpickler(sys.stdin.buffer).load()
        except EOFError:
            os._exit(0)

    def send(self, message: dict[str, Any]) -> None:
        """Send a message."""
        self._output.write(json.dumps(message).encode() + b"\n")
        self._output.flush()

    def ask(self, **question: Any) -> Any:
        """Send a question and return the first message of the answer."""
        self.send(question)
        return self.receive()

    async def reply(self, work: Awaitable[Any]) -> None:
        """Send the outcome of a request."""
        try:
            self.send({"value": await work})
        except Refusal as err:
            self._refuse(err)
        except Exception as err:  # noqa: BLE001
            # A condition can fail in any way on values that its schema lets through.
            self._refuse(Refusal("invalid", f"{type(err).__name__}: {str(err)[:2000]}"))

    def give_up(self, refusal: Refusal) -> NoReturn:
        """Refuse the request and end the process."""
        self._refuse(refusal)
        os._exit(0)

    def _refuse(self, refusal: Refusal) -> None:
        self.send({"code": refusal.code, "error": str(refusal), "details": refusal.details})


def decompressed(packed: bytes) -> Any:
    """Read a message that the parent has compressed."""
    return _Unpickler(io.BytesIO(zlib.decompress(packed))).load()


class _Unpickler(pickle.Unpickler):
    @override
    def persistent_load(self, pid: Any) -> Any:
        """Make a look-alike of a value whose class belongs to an integration."""
        form, description, value = pid
        if form == "tuple":
            return _named_tuple(*description)(*value)
        kind = _enum(*description)
        return kind(value) if issubclass(kind, Flag) else kind[value]


@cache
def _enum(base: Any, mixin: type | None, name: str, members: tuple[Any, ...]) -> Any:
    return base(name, members, type=mixin)


@cache
def _named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields, rename=True)  # noqa: PYI024


def jsonable(value: Any) -> Any:
    """Return the value in JSON's types; what has no such form becomes text."""
    if isinstance(value, Mapping):
        return {
            key if isinstance(key, str | int | None) else str(key): jsonable(item)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple | set | frozenset):
        return [jsonable(item) for item in value]
    if isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return value.isoformat() if isinstance(value, date | time) else str(value)
