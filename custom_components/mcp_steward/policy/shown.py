"""A config as a caller is shown it."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from ..const import MASK
from ..helpers.thread_bridge import compute
from ..model.secret_names import is_zwave_code
from ..model.trees import Path, along, leaves, rebuilt
from ..model.values import encode
from ..yamledit import Tagged
from .redaction.places import VARIABLES
from .redaction.redactor import targets_of
from .scope import CallerScope

_NOT_STEPS = VARIABLES | {"data", "event_data"}
_ALIKE = {
    **dict.fromkeys(("trigger", "platform"), "triggers"),
    **dict.fromkeys(("action", "service", "service_template"), "actions"),
    "condition": "conditions",
    "data_template": "data",
    "event_data_template": "event_data",
}
"""One name for the keys that old and new syntax have for the same thing."""


def as_text(config: Any) -> Any:
    """Write tags as the text that they are in a file."""
    return rebuilt(
        config, lambda _, leaf: f"{leaf.tag} {leaf.value}" if isinstance(leaf, Tagged) else leaf
    )


def redacted(scope: CallerScope, config: Any) -> Any:
    """Return a config with its secrets masked.

    Its shape is kept, so hidden entities are not removed.
    """
    return replace(scope, hidden=frozenset()).scrub(as_text(config))


async def redacted_in_steps(scope: CallerScope, config: Any) -> Any:
    """Do what `redacted` does, without holding up other calls if the config is large."""
    return await compute(redacted, scope, config)


def setting(config: Any, path: Path) -> Hashable:
    """Say where a value stands, in terms that survive a step being added before it.

    That is the service whose step it is in, and the keys from there down, however they are spelt.
    A secret moved to another setting would be used for something else.
    """
    spelt: list[Any] = []
    for key in path:
        # Within data and variables, the keys are the user's own.
        spelt.append(_ALIKE.get(key, key) if _NOT_STEPS.isdisjoint(spelt) else key)
    service, start, step, is_code = None, 0, None, False
    for depth, node in enumerate(along(config, path[:-1])):
        # A lock's code would show if the fields beside it no longer said what it is.
        is_code |= bool(path) and isinstance(node, dict) and is_zwave_code(str(path[depth]), node)
        names = (
            map(node.get, ("action", "service", "service_template"))
            if isinstance(node, dict)
            else ()
        )
        name = next(filter(None, names), None)
        if isinstance(name, str) and _NOT_STEPS.isdisjoint(spelt[:depth]):
            service, start, step = name, depth, node
    keys = tuple(it for it in spelt[start:] if not isinstance(it, int))
    # A password that is set on another helper would show in that one's state.
    targets = frozenset(targets_of(step) if step and keys[-1:] == ("value",) else ())
    return service, keys, targets, is_code


def masks(shown: Any) -> Iterator[tuple[Path, str]]:
    """Yield the places of a shown config that hold a mask."""
    return ((path, leaf) for path, leaf in leaves(shown) if isinstance(leaf, str) and MASK in leaf)


def retyped(shown: Any, sent: Any) -> Any:
    """Restore the types of the keys and dates that JSON could carry only as text."""
    known = dict(_typed(shown, None))
    return _converted(sent, None, known) if known else sent


def _typed(value: Any, parent: Any) -> Iterator[tuple[tuple[Any, str], Any]]:
    """Yield the dates and keys that JSON carries as text, each under its parent's key and that text."""
    if isinstance(value, date):
        yield (parent, str(value)), value
        yield (parent, encode(value).decode().strip('"')), value
    for key, item in value.items() if isinstance(value, dict) else ():
        if not isinstance(key, str):
            yield (parent, encode(key).decode().strip('"')), key
        yield from _typed(item, key)
    for item in value if isinstance(value, list) else ():
        yield from _typed(item, parent)


def _converted(value: Any, parent: Any, known: dict[tuple[Any, str], Any]) -> Any:
    if isinstance(value, dict):
        return {
            (own := known.get((parent, key), key)): _converted(item, own, known)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_converted(item, parent, known) for item in value]
    return known.get((parent, value), value) if isinstance(value, str) else value
