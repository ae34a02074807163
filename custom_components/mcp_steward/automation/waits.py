"""The states that triggers and conditions wait for, and whether an entity can have them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..model.trees import Path
from ..model.values import ENTITY_ID, VALUELESS, as_list
from .behavior import Behavior, Condition, Trigger


class Wait(NamedTuple):
    """A trigger or a condition, and the states under one of its keys. For a number, neither."""

    path: Path
    part: Mapping[str, Any]
    key: str | None
    wanted: list[Any]


def waits(behavior: Behavior) -> Iterator[Wait]:
    """Yield the states and the numbers that triggers and conditions wait for."""
    parts: list[Trigger | Condition] = [*behavior.triggers, *behavior.conditions]
    for part in parts:
        kind, keys = (
            (part.platform, ["to", "from"]) if isinstance(part, Trigger) else (part.kind, ["state"])
        )
        if part.config.keys() & {"attribute", "value_template"}:
            continue
        if kind == "numeric_state":
            yield Wait(part.path, part.config, None, [])
        for key in keys if kind == "state" else ():
            if wanted := as_list(part.config.get(key)):
                yield Wait(part.path, part.config, key, wanted)


def can_be(possible: Sequence[str], wanted: list[Any]) -> bool:
    """Tell whether one of the wanted states is possible, or without any a number."""
    if not wanted:
        return any(char.isdecimal() for it in possible for char in it)
    return any(it in (*possible, *VALUELESS, "*") or ENTITY_ID.fullmatch(str(it)) for it in wanted)
