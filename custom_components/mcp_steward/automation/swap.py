"""Putting other ids in the place of some, wherever a config means them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..model.trees import Path
from .mentions import Sense, in_text, is_list_of_ids
from .references import references


@dataclass(frozen=True, slots=True)
class Swap:
    """Replaces ids throughout a config. What is left unchanged comes back as the same object."""

    entities: Mapping[str, str]
    opaque: Mapping[str, str] = field(default_factory=dict)
    """Ids of devices and of registry entries, which nothing else looks like."""
    adapt: Callable[[Path, dict[Any, Any], dict[Any, Any]], dict[Any, Any]] | None = None
    """Adjusts each mapping that changes, given the old one and the new, and returns the final one."""
    renaming: bool = True
    """Whether the entities get the other ids, so that their own definitions follow."""

    def __call__(self, value: Any, path: Path = ()) -> Any:
        """Return the value with the ids swapped."""
        if isinstance(value, dict):
            new: Any = self._mapping(value, path)
            # A device's step can need another device though none of its ids is swapped.
            if self.adapt and (new != value or "device_id" in value):
                new = self.adapt(path, value, new)
        elif isinstance(value, list):
            new = _once(value, [self(it, (*path, index)) for index, it in enumerate(value)])
        elif isinstance(value, str):
            new = self._text(value, path)
        else:
            return value
        return value if new == value else new

    def _mapping(self, value: dict[Any, Any], path: Path) -> dict[Any, Any]:
        found = {}
        for key, item in value.items():
            # Home Assistant reads an id in any case.
            new = self.entities.get(key.lower(), key) if isinstance(key, str) else key
            if new == key or new not in value or new in self.entities:
                found[new] = self(item, (*path, key))
        return found

    def _text(self, text: str, path: Path) -> str:
        new = text
        for it in reversed(in_text(text, path)):
            follows = it.sense is Sense.ENTITY or (self.renaming and it.sense is Sense.OWN)
            if follows and it.id in self.entities:
                domain, _, name = self.entities[it.id].partition(".")
                start, end = it.name
                if it.attribute and name[0].isdigit():
                    start, name = start - 1, f"['{name}']"
                new = new[: it.domain[0]] + domain + new[it.domain[1] : start] + name + new[end:]
        for old in self.opaque:
            new = new.replace(old, self.opaque[old])
        if new != text and "," in text and is_list_of_ids(text):
            return ",".join(_once(text.split(","), new.split(","))).strip()
        return new


def _once(old: list[Any], new: list[Any]) -> list[Any]:
    """Leave out a member that has become one which the list has already."""
    there = {_member(it) for it, now in zip(old, new, strict=True) if it == now} - {None}
    return [now for it, now in zip(old, new, strict=True) if it == now or _member(now) not in there]


def _member(item: Any) -> str | None:
    """Return the entity id of a list item that is only an id, or a card's row with only an id."""
    if isinstance(item, dict) and list(item) == ["entity"]:
        item = item["entity"]
    if not isinstance(item, str) or "{" in item:
        return None
    return item.strip().lower() if any(references(item, key="entity_id")) else None
