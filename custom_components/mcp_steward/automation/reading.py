"""What the templates of a config can read, whichever run they are part of."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from homeassistant.helpers.template import is_template_string

from ..model.values import ENTITY_ID, strings
from .entity_sets import EVERYTHING, EntitySet, Read
from .index import BehaviorIndex
from .templates import Context, Macros, Reading, read_template
from .templates.values import UNDEFINED, UNKNOWN, Entity, Value, mapping

TRIGGERING = EntitySet.of(["trigger:"])
"""Stands for the entity that has set an automation off."""

_STATE = Value(Entity(TRIGGERING, is_state=True))
_TRIGGER = mapping(
    {
        "entity_id": Value(Entity(TRIGGERING)),
        "from_state": _STATE,
        "to_state": _STATE,
        "event": _STATE,
    },
    UNKNOWN,
)
_VARIABLES = {
    "trigger": Reading(_TRIGGER),
    "wait": Reading(mapping({"trigger": _TRIGGER}, UNKNOWN)),
}


def templates_in(config: Any) -> set[str]:
    """Return the templates of a config."""
    return set(filter(is_template_string, set(strings(config))))


@lru_cache(maxsize=2048)
def reads_of(text: str, macros: Macros | None = None, others: Value = UNKNOWN) -> frozenset[Read]:
    """Return what a template reads. By default, a caller may have set any variable to anything."""
    context = Context(variables=_VARIABLES, others=others, macros=macros or Macros())
    return read_template(text, context).reads


def is_triggering(read: Read) -> bool:
    """Tell whether a read is of the entity that has set an automation off."""
    return TRIGGERING.tests[0] in read.entity_set.tests or "trigger:" in read.entity_set.index_keys


def entities_read(index: BehaviorIndex, config: Any) -> Iterator[str]:
    """Yield the entities that a config names, and those that its templates find by themselves."""
    for text in set(strings(config)):
        yield from (it for it in ENTITY_ID.findall(text.lower()) if it in index.registries.entities)
        if is_template_string(text):
            # What a variable holds is named where that variable is set.
            narrow = (it for it in reads_of(text, index.macros) if it.entity_set != EVERYTHING)
            for read in (*narrow, *reads_of(text, index.macros, UNDEFINED)):
                yield from index.layout.select(read.entity_set)
