"""A service call or an event, with every value that each of its fields can have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from homeassistant.helpers import config_validation as cv

from ..index.targets import TARGET_KEYS
from ..model.values import drop_empty
from .behavior import Call, Step
from .templates import Reading
from .templates.values import BOOLEAN, UNDEFINED, Source, Value, as_data, constant, mapping


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Action:
    """A service call or an event, as a run can make it."""

    step: Step
    name: Value
    """The service, or the type of the event."""
    fields: Mapping[str, Reading]
    """Its target and its data in one, as Home Assistant merges them."""
    rest: Reading
    """What any other field can be, where a template gives whole data."""
    gate: Reading
    """What decides whether and when it runs, and which service it is."""
    version: int
    """Equal for two actions that do the same."""

    def get(self, key: str) -> Value:
        """Return one field."""
        return self.fields[key].value if key in self.fields else self.rest.value

    @property
    def data(self) -> Value:
        """All fields as one mapping."""
        return mapping({key: it.value for key, it in self.fields.items()}, self.rest.value)

    @property
    def plain(self) -> dict[str, Any]:
        """The fields as plain data, with a template for each part that is not known."""
        return {key: as_data(it.value) for key, it in self.fields.items()}

    @property
    def is_open_ended(self) -> bool:
        """Whether it can have fields that are not known by name."""
        return self.rest.value != UNDEFINED

    @property
    def parts(self) -> Sequence[Reading]:
        """The readings that the action depends on."""
        return (self.gate, self.rest, *self.fields.values())


def direct_call(service: str, data: Mapping[str, Any], entity_ids: Sequence[str] = ()) -> Action:
    """Return a client's own call, in whose data nothing is rendered."""
    target = {key: data[key] for key in TARGET_KEYS if key in data} | drop_empty(
        entity_id=list(entity_ids)
    )
    fields = {key: Reading(constant(it, Source.CLIENT)) for key, it in {**data, **target}.items()}
    return Action(
        step=Step(
            kind=cv.SCRIPT_ACTION_CALL_SERVICE, config={}, path=(), call=Call(service, target, data)
        ),
        name=constant(service),
        fields=fields,
        rest=Reading(UNDEFINED),
        gate=Reading(BOOLEAN),
        version=0,
    )
