"""Walking JSON-like data with paths."""

from collections.abc import Callable, Iterator
from typing import Any

from . import limits
from .errors import Code, StewardError

type Path = tuple[Any, ...]

_CONTAINERS = (dict, list, tuple)
_LARGE_VALUES = 1000
_LARGE_CHARACTERS = 10_000


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield each value that is neither a list nor a mapping."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, (*path, index))
    else:
        yield path, value


def rebuilt(value: Any, change: Callable[[Path, Any], Any], path: Path = ()) -> Any:
    """Copy data, with each leaf replaced by what `change` makes of it."""
    if isinstance(value, dict):
        return {key: rebuilt(item, change, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [rebuilt(item, change, (*path, index)) for index, item in enumerate(value)]
    return change(path, value)


def along(value: Any, path: Path) -> Iterator[Any]:
    """Yield the data at each step of a path, starting with the whole, for as far as it leads."""
    yield value
    for step in path:
        in_list = isinstance(value, list) and isinstance(step, int) and 0 <= step < len(value)
        if not (in_list or (isinstance(value, dict) and step in value)):
            return
        value = value[step]
        yield value


def at(value: Any, path: Path) -> Any:
    """Return the data at a path, or None."""
    steps = list(along(value, path))
    return steps[-1] if len(steps) > len(path) else None


def count_values(value: Any, most: int) -> int:
    """Count what the lists and mappings in the data hold, stopping once that is past `most`."""
    containers, count = [value] if isinstance(value, _CONTAINERS) else [], 0
    for container in containers:
        if (count := count + len(container)) > most:
            break
        inside = container.values() if isinstance(container, dict) else container
        containers += [it for it in inside if isinstance(it, _CONTAINERS)]
    return count


def is_large(value: Any) -> bool:
    """Tell whether walking or parsing the data may take more than a few milliseconds."""
    if count_values(value, _LARGE_VALUES) > _LARGE_VALUES:
        return True
    level, characters = [value], 0
    for item in level:
        if isinstance(item, (str, bytes)):
            characters += len(item)
        elif isinstance(item, _CONTAINERS):
            level += item.values() if isinstance(item, dict) else item
    return characters > _LARGE_CHARACTERS


def check_depth(value: Any) -> None:
    """Refuse data that is nested past the limit."""
    level = [value]
    for _ in range(limits.NESTING + 1):
        inside = (
            it.values() if isinstance(it, dict) else it
            for it in level
            if isinstance(it, (dict, list))
        )
        if not (level := [it for items in inside for it in items if isinstance(it, (dict, list))]):
            return
    raise StewardError(Code.LIMIT, f"The data is nested deeper than {limits.NESTING} levels.")
