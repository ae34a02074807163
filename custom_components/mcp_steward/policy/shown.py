"""A config as a caller is shown it, and the way back from what a caller sends."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from datetime import date
import re
from typing import Any

from ..home.hop import paced
from ..model.const import MASK
from ..model.errors import Code, StewardError, raise_all
from ..model.faults import pointer
from ..model.trees import Path, along, at, leaves, rebuilt
from ..model.values import encode
from ..yamledit import Tagged
from .view import View

VARIABLES = frozenset({"variables", "trigger_variables", "fields", "for_each", "use_blueprint"})
"""Keys under which a value is within reach of the body's templates."""
_NOT_STEPS = VARIABLES | {"data", "event_data"}
_TAG = re.compile(r"(!(?:secret|env_var|input|include\w*)) +(\S.*)")


def as_text(config: Any) -> Any:
    """Write tags as the text that they are in a file."""
    return rebuilt(
        config, lambda _, leaf: f"{leaf.tag} {leaf.value}" if isinstance(leaf, Tagged) else leaf
    )


def redacted(view: View, config: Any) -> Any:
    """Return a config with its secrets masked. Its shape is kept, so nothing is concealed."""
    return replace(view, hidden=frozenset()).scrub(as_text(config))


async def redacted_in_steps(view: View, config: Any) -> Any:
    """Return the same, a dashboard's views one at a time, so that Home Assistant runs between."""
    if isinstance(views := at(config, ("views",)), list):
        shown = redacted(view, config | {"views": []})
        if "views" in shown:
            return shown | {"views": [redacted(view, it) async for it in paced(views)]}
    return redacted(view, config)


def setting(config: Any, path: Path) -> Hashable:
    """Say where a value stands, in terms that survive a step being added before it.

    That is the service whose step it is in, and the keys from there down. A secret moved to
    another setting would be used for something else.
    """
    service, start = None, 0
    for depth, node in enumerate(along(config, path[:-1])):
        name = node.get("action", node.get("service")) if isinstance(node, dict) else None
        if isinstance(name, str) and _NOT_STEPS.isdisjoint(path[:depth]):
            service, start = name, depth
    return service, tuple(step for step in path[start:] if not isinstance(step, int))


def masks(shown: Any) -> Iterator[tuple[Path, str]]:
    """Yield the places of a shown config that hold a mask."""
    return ((path, leaf) for path, leaf in leaves(shown) if isinstance(leaf, str) and MASK in leaf)


def restored(before: Any, shown: Any, sent: Any) -> Any:
    """Turn a caller's config into the real one: masks become their values, and tags become tags."""
    known: dict[Hashable, dict[Path, Any]] = {}
    for path, text in masks(shown):
        known.setdefault((setting(shown, path), text), {})[path] = at(before, path)
    strays: list[Path] = []

    def restore(path: Path, leaf: Any) -> Any:
        if not isinstance(leaf, str):
            return leaf
        if MASK in leaf:
            places = known.get((setting(sent, path), leaf), {})
            if path in places or len(set(map(repr, places.values()))) == 1:
                return places.get(path, next(iter(places.values())))
            strays.append(path)
        elif leaf[:1] == "!" and (tag := _TAG.fullmatch(leaf)) and at(before, path) != leaf:
            return Tagged(tag[1], tag[2])
        return leaf

    result = rebuilt(sent, restore)
    strays += [(key,) for key in _keys(sent) if MASK in str(key)]
    message = f"{MASK} keeps a secret only where it was shown, unchanged."
    raise_all([StewardError(Code.INVALID, message, path=pointer(path)) for path in strays])
    return result


def retyped(shown: Any, sent: Any) -> Any:
    """Give back their types to the keys and dates that JSON could carry only as text."""
    known = dict(_typed(shown, None))
    return _converted(sent, None, known) if known else sent


def _typed(value: Any, parent: Any) -> Iterator[tuple[tuple[Any, str], Any]]:
    """Yield what is no text but is sent as one, by its parent's key and that text."""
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


def overwrites_secret(shown: Any, sent: Any) -> bool:
    """Tell whether a value was sent for a mask. If it goes unasked, "unchanged" confirms a guess."""
    masked = {setting(shown, path) for path, _ in masks(shown)}
    plain = {(setting(shown, path), leaf) for path, leaf in leaves(shown)} if masked else set()
    return bool(masked) and any(
        (where := setting(sent, path)) in masked
        and (where, leaf) not in plain
        and not _TAG.fullmatch(str(leaf))
        for path, leaf in leaves(sent)
    )


def _keys(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        yield from value
    if isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _keys(item)
