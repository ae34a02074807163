"""The kinds of object that can be listed, read and changed, one a file."""

from ..model.near import unknown
from . import extensions, files, household, integrations, looks, recorded, registries, system
from .automation import Automation, AutomationSwitch
from .base import Kind
from .blueprint import Blueprint
from .passage import Passage
from .scene import Scene
from .script import Script

_OWN = (Automation, AutomationSwitch, Script, Scene, Blueprint, Passage)
_GROUPS = (integrations, registries, looks, files, household, recorded, system, extensions)
KINDS: dict[str, Kind] = {
    kind.name: kind() for kind in (*_OWN, *(it for group in _GROUPS for it in group.KINDS))
}
LISTED = [name for name, kind in KINDS.items() if kind.listed]


def kind_named(text: str) -> Kind:
    """Look up the kind that a caller names, in any case or number."""
    word = text.strip().lower().replace(" ", "_")
    for name in (word, word.removesuffix("s"), word.removesuffix("ies") + "y"):
        if name in LISTED:
            return KINDS[name]
    error = unknown("kind", text, LISTED)
    error.details.setdefault("kinds", LISTED)
    raise error
