"""What a to-do list, a timer list or a calendar holds after a command.

Their states are only counts, so these read the `items` that `contents.py` adds.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from homeassistant.core import State

from ...model.values import as_list
from .contents import ITEMS
from .readings import Finding, NoReceipt, Reading

type Data = Mapping[str, Any]
type Item = Mapping[str, Any]

_TIMER_SLACK = timedelta(seconds=1)


def _items(state: State) -> list[Item]:
    return state.attributes.get(ITEMS) or []


def _such_that(test: Callable[[list[Item]], bool]) -> Reading:
    return Reading(ITEMS, None, lambda state: ITEMS in state.attributes and test(_items(state)))


def _saying(done: str, finding: Finding) -> Finding:
    return replace(finding, done=done) if isinstance(finding, Reading) else finding


def _has(item: Item, fields: Item) -> bool:
    def plain(value: Any) -> Any:
        # Some providers capitalise or trim what they store.
        return value.strip().casefold() or None if isinstance(value, str) else value

    return all(plain(item.get(name)) == plain(value) for name, value in fields.items())


def one_more(before: State, **fields: Any) -> Finding:
    """Expect one more item with these fields than there was."""
    if ITEMS not in before.attributes:
        return NoReceipt()

    def count(items: list[Item]) -> int:
        return sum(_has(item, fields) for item in items)

    added = f"added {fields.get('summary') or fields.get('name') or 'it'}"
    return _saying(added, _such_that(lambda items: count(items) > count(_items(before))))


def one_with(**fields: Any) -> Reading:
    """Expect an item with these fields."""
    return _such_that(lambda items: any(_has(item, fields) for item in items))


def none_with(**fields: Any) -> Reading:
    """Expect no item with these fields."""
    return _such_that(lambda items: not any(_has(item, fields) for item in items))


def _todo_fields(data: Data) -> dict[str, Any]:
    names = {"status": "status", "description": "description"}
    names |= {"due_date": "due", "due_datetime": "due"}
    return {field: data[key] for key, field in names.items() if key in data}


def _todo_item(before: State, key: str) -> Item:
    return next((it for it in _items(before) if key in (it["uid"], it["summary"])), {})


def todo_added(data: Data, before: State) -> Iterator[Finding]:
    """Expect the new item among the open ones."""
    yield one_more(before, summary=data["item"], status="needs_action", **_todo_fields(data))


def todo_updated(data: Data, before: State) -> Iterator[Finding]:
    """Expect the item to have the new fields."""
    item, fields = _todo_item(before, data["item"]), _todo_fields(data)
    fields["summary"] = data.get("rename") or item.get("summary")
    verb = "completed" if data.get("status") == "completed" else "updated"
    # Counted, since some lists give an item a new uid when it changes.
    finding = one_with(**fields) if _has(item, fields) else one_more(before, **fields)
    yield _saying(f"{verb} {fields['summary']}", finding)


def todo_removed(data: Data, before: State) -> Iterator[Finding]:
    """Expect each of the items to be gone."""
    for key in as_list(data["item"]):
        item = _todo_item(before, key)
        yield _saying(f"removed {item.get('summary', key)}", none_with(uid=item.get("uid", key)))


def timer_moved(data: Data, before: State, sign: int) -> Iterator[Finding]:
    """Expect a timer to end later or sooner, or to have ended by it."""

    def end(items: list[Item]) -> Any:
        timer = next((it for it in items if it["timer_id"] == data["timer_id"]), {})
        return timer.get("finishes_at") or timer.get("paused_remaining")

    def moved(items: list[Item]) -> bool:
        old, new = end(_items(before)), end(items)
        if old is None or new is None:
            return old is not None and sign < 0
        return type(old) is type(new) and abs(new - old - sign * data["duration"]) < _TIMER_SLACK

    yield _such_that(moved)
