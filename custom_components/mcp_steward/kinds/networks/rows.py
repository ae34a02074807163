"""The records from which each radio's table of commands is built, and sending a command."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import probatio

from homeassistant.core import Context, HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ...helpers.thread_bridge import run_on
from ...model.effects import Hazard
from ...model.errors import Code, StewardError, UnansweredError
from ...model.trees import leaves, rebuilt
from ..base import Handover

type Values = Mapping[str, Any]
type Test = Callable[[Any, Values], bool]

ANSWER_SECONDS = 300
_UNANSWERED = "The radio has not answered."
DEVICE = {"device_id": "$device_id"}
ENTRY = {"entry_id": "$entry_id"}
ADDRESSES = frozenset({"device_id", "entry_id", "ieee", "base_topic"})
"""The values that come from the id, not from the caller's data."""


def pick(*names: str) -> Callable[[Values], dict[str, Any]]:
    """Return a function that keeps only these fields of a result, so that no network key is shown."""
    return lambda result: {it: result[it] for it in names if result.get(it) is not None}


async def _as_given(_: HomeAssistant, values: Values) -> Values:
    return values


@dataclass(frozen=True)
class Row:
    """One command. In its message `$name` stands for a value, and `$name?` for an optional one.

    A function there is given all values, and returns the one for its place.
    """

    send: Callable[[HomeAssistant, Values, Context | None], Awaitable[Any]] | str
    """Most often a websocket `Command`. Text names a service, for what has no command."""
    message: dict[str, Any] = field(default_factory=dict)
    show: Callable[[Any], Any] = lambda _: {}
    prepare: Callable[[HomeAssistant, Values], Awaitable[Values]] = _as_given
    """Checks the values against the device before anyone is asked, and returns those to send."""
    optional: Sequence[str] = ()
    """Values that a caller may give or leave out, because `prepare` completes the message."""
    tells_of_others: bool = False
    """Its result names other devices, so a caller from whom one is hidden does not get it."""
    tells_states: bool = False
    """Its result is what the device's entities show, so it needs all of them to be visible."""
    hazard: Hazard | None = None
    """Without one, it waits only if a device that it touches is protected."""
    accepted: Test = lambda *_: True
    """Whether the command's own result means success."""
    check: tuple[Row, Test] | None = None
    """What to read afterwards, and what it must show."""
    unconfirmed: str = ""
    """Why the outcome is not known, if the check fails or there is none."""
    devices: int = 0
    """Done when a device has joined (1) or left (-1)."""
    close: Row | None = None
    """Ends the search for that device."""

    @cached_property
    def takes(self) -> dict[str, bool]:
        """The values that it uses, and whether each is required."""
        names = (it for _, it in leaves(self.message) if isinstance(it, str) and it[:1] == "$")
        own = {it.strip("$?"): not it.endswith("?") for it in names}
        own |= dict.fromkeys(self.optional, False)
        return own | ({"seconds": False} if self.close else {})

    def filled(self, values: Values) -> dict[str, Any]:
        """Return the message to send."""

        def fill(_: Any, it: Any) -> Any:
            if callable(it):
                return it(values)
            return values.get(it.strip("$?")) if isinstance(it, str) and it[:1] == "$" else it

        return {key: it for key, it in rebuilt(self.message, fill).items() if it is not None}


@dataclass(frozen=True)
class Side:
    """What can be read of, and done to, either a network or one of its devices."""

    reads: Mapping[str, Row] = field(default_factory=dict)
    operations: Mapping[str, Row] = field(default_factory=dict)
    handovers: Mapping[str, Handover] = field(default_factory=dict)
    """The operations that are left to the user. In a page, `{id}` stands for the device's id."""


@dataclass(frozen=True)
class Table:
    """One integration's commands."""

    network: Side
    device: Side
    notes: str
    address_steps: Sequence[str] = ()
    """The numbers that may follow a device's id, to read something inside it."""
    members: tuple[Row, Callable[[Any], list[str]]] | None = None
    """Reads the group `group_id`, and gives its devices' ids."""


async def send(
    hass: HomeAssistant, row: Row, values: Values, context: Context | None = None
) -> Any:
    """Return the command's own result."""
    message = row.filled(values)
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            if not isinstance(row.send, str):
                return await row.send(hass, message, context)
            domain, service = row.send.split(".")
            work = hass.services.async_call(
                domain, service, message, blocking=True, context=context
            )
            return await run_on(hass.loop, work)
    except TimeoutError as err:
        raise UnansweredError(Code.UNAVAILABLE, _UNANSWERED) from err
    # ZHA's services let Python's own errors through for a value that does not fit.
    except (HomeAssistantError, probatio.Invalid, ValueError, LookupError, TypeError) as err:
        if isinstance(err.__cause__, TimeoutError):
            raise UnansweredError(Code.UNAVAILABLE, _UNANSWERED) from err
        raise StewardError(Code.FAILED, f"The radio did not do it: {err}") from err
