"""Keeping a reply within its cap, with a cursor to the rest."""

from collections.abc import Callable
from dataclasses import dataclass
import re
from typing import Any

from ..helpers.thread_bridge import yield_periodically
from ..model import limits
from ..model.errors import Code, StewardError
from ..model.replies import Page
from ..model.values import encode

_ROOM = limits.REPLY_BYTES - 200
_CURSOR = re.compile(r"(\d{1,9})(?:\+(\d{1,9}))?")


@dataclass(frozen=True, slots=True)
class Cursor:
    """How many items of a list were read, and how many characters of one too long for a reply."""

    items: int = 0
    characters: int = 0

    @classmethod
    def parse(cls, text: str | None) -> Cursor:
        """Read the `cursor` argument."""
        if (found := _CURSOR.fullmatch(text or "0")) is None:
            raise StewardError(Code.INVALID, "That cursor is not one that a reply gave.")
        return cls(int(found[1]), int(found[2] or 0))


async def read_reply(answer: Any, cursor: Cursor, scrub: Callable[[Any], Any]) -> str:
    """Write an answer as JSON: as many items as fit, and a text that is still too long in parts."""
    data = encode(await _fill(answer, cursor, scrub) if isinstance(answer, Page) else scrub(answer))
    text = data.decode()
    if len(data) <= limits.REPLY_BYTES:
        return text
    # Quoting may double the part's length.
    piece = _beginning(text[cursor.characters :], _ROOM // 2)
    part: dict[str, Any] = {"json_part": piece}
    if (end := cursor.characters + len(piece)) < len(text):
        part |= {"remaining_characters": len(text) - end, "cursor": f"{cursor.items}+{end}"}
    return encode(part).decode()


def _beginning(text: str, size: int) -> str:
    """Return as many whole characters as fit in so many bytes."""
    return text[:size].encode()[:size].decode(errors="ignore")


async def _fill(page: Page, cursor: Cursor, scrub: Callable[[Any], Any]) -> dict[str, Any]:
    extra = scrub(page.extra)
    room = _ROOM - len(encode(extra))
    items: list[Any] = []
    async for item in yield_periodically(page.items):
        shown = scrub(item)
        room -= len(encode(shown)) + 1
        if room < 0 and items:
            break
        items.append(shown)
    reply = {page.key: items, **extra}
    if (remaining := page.total - cursor.items - len(items)) > 0:
        reply |= {"remaining": remaining, "cursor": str(cursor.items + len(items))}
    return reply


def whole_reply(reply: dict[str, Any]) -> str:
    """Write a reply that has no further pages, cutting its largest parts if it is too long."""
    where = "ha_get_changes has all of it" if "change_id" in reply else "too long"
    shown, kept = dict(reply), dict.fromkeys(reply, _ROOM // 4)
    while len(data := encode(shown)) > limits.REPLY_BYTES and any(kept.values()):
        largest = max(filter(kept.get, kept), key=lambda key: len(encode(shown[key])))
        value = reply[largest]
        # Quoting lengthens a part, and there may be many, so one may have to be cut again.
        kept[largest] //= 2
        text = value if isinstance(value, str) else encode(value).decode()
        if len(start := _beginning(text, kept[largest])) < len(text):
            shown[largest] = f"{start}... [cut: {where}]"
    return data.decode()
