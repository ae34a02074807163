"""One or more examples of each kind, for the contract that all kinds share.

Each module here has a list `SPECIMENS`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
import pkgutil
from typing import Any


@dataclass(kw_only=True)
class Specimen:
    kind: str
    label: str = ""
    """Tells apart several specimens of one kind."""
    create: dict | None = None
    """A config to create. None for a kind whose objects only exist, which then needs `id`."""
    id: str | Callable | None = None
    """The id to create or to use, or a function of the house that returns it."""
    update: dict | None = None
    """A part of the config, with other values. None for a kind that cannot be edited."""
    bad: dict = field(default_factory=dict)
    cause: str = ""
    """What the error for `bad` must mention."""
    outside: Callable[[Any, str], Any]
    """Reads the object by its id from Home Assistant itself, without the tools. None if absent."""
    deletes: bool = True
    same_id: bool = True
    """Whether undoing a delete brings back the id."""
    boot: dict = field(default_factory=dict)
    prepare: Callable | None = None
    """An async function of the house, run first."""


def all_specimens():
    modules = (import_module(f"{__name__}.{it.name}") for it in pkgutil.iter_modules(__path__))
    return [specimen for module in modules for specimen in module.SPECIMENS]
