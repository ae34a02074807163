"""States and events that a caller makes up.

They replace all that is recorded for that entity or event type.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from homeassistant.core import valid_entity_id

from ...model import limits
from ...model.errors import Code, StewardError, raise_all
from ...model.times import Span, parse_within
from ...model.trees import count_values
from ...model.values import truncate
from ...policy.scope import CallerScope

type Given = Mapping[str, Any]

_POSITION = ("latitude", "longitude")
# Long enough before any run-up for every `for` to be satisfied.
ALWAYS_SECONDS = 366 * 86400


@dataclass(slots=True)
class Invented:
    """Rows of `(entity id, time, state, attributes)`, oldest first."""

    rows: list[tuple[str, float, str, dict[str, Any]]] = field(default_factory=list)
    events: list[tuple[float, str, dict[str, Any]]] = field(default_factory=list)
    """Each with its time and its type."""
    notes: list[str] = field(default_factory=list)

    @property
    def entity_ids(self) -> set[str]:
        """The entities that they are of."""
        return {row[0] for row in self.rows}


class Beginning(NamedTuple):
    """How an entity is before its first invented state."""

    value: str
    attributes: dict[str, Any]
    since: float | None = None


def _as_now(scope: CallerScope, entity_id: str) -> Beginning | None:
    live = scope.registries.hass.states.get(entity_id) if scope.has(entity_id) else None
    return Beginning(*scope.scrub_state(live)) if live else None


def invent(
    scope: CallerScope,
    span: Span,
    states: Sequence[Given],
    events: Sequence[Given] = (),
    beginning: Callable[[str], Beginning | None] | None = None,
) -> Invented:
    """Read the caller's states. Attributes carry over, by default from those the entity has now."""
    always = span.start.timestamp() - ALWAYS_SECONDS
    made, assumed, strangers = Invented(events=_events(events, span)), [], []
    room = limits.REQUEST_VALUES
    latest: dict[str, dict[str, Any]] = {}
    for time, given in _with_people(scope, _in_order(states, span, always)):
        entity_id = given["entity_id"].lower()
        if entity_id not in latest:
            first = beginning(entity_id) if beginning else _as_now(scope, entity_id)
            value, latest[entity_id], since = first or Beginning("unknown", {})
            if first is None:
                strangers.append(entity_id)
            if time != always:
                made.rows.append((entity_id, since or always, value, latest[entity_id]))
                assumed.append(f"{entity_id} as '{value}'")
        carried = _moved(scope, entity_id, latest[entity_id], given["state"])
        latest[entity_id] = carried | given.get("attributes", {})
        made.rows.append((entity_id, time, given["state"], latest[entity_id]))
        # Each state carries the attributes of all before it.
        if (room := room - count_values(latest[entity_id], room)) < 0:
            message = f"states takes at most {limits.REQUEST_VALUES:,} values of attributes in all."
            raise StewardError(Code.LIMIT, message)
    made.rows.sort(key=lambda it: it[1])
    if strangers:
        made.notes.append(f"Invented, but not in the home: {', '.join(truncate(strangers, 5))}.")
    if assumed:
        made.notes.append(
            f"Began with {', '.join(truncate(assumed, 5))}. A state without 'at' sets another beginning."
        )
    return made


def _events(events: Sequence[Given], span: Span) -> list[tuple[float, str, dict[str, Any]]]:
    timed = []
    for given in events:
        if (event_type := given["event_type"]).startswith(("state_", "homeassistant_")):
            raise StewardError(Code.INVALID, f"Only Home Assistant fires {event_type}. Use states.")
        at = parse_within(given["at"], span) if "at" in given else span.start
        timed.append((at.timestamp(), event_type, given.get("data", {})))
    return sorted(timed, key=lambda it: it[0])


def _with_people(
    scope: CallerScope, timed: list[tuple[float, Given]]
) -> Iterator[tuple[float, Given]]:
    """Move a person along with an invented tracker of theirs, unless the person is invented too."""
    invented = {given["entity_id"].lower() for _, given in timed}
    people = sorted(scope.registries.by_domain["person"] - scope.hidden - invented)
    states = list(filter(None, map(scope.registries.hass.states.get, people)))
    for time, given in timed:
        yield time, given
        for person in states:
            if given["entity_id"].lower() in person.attributes.get("device_trackers", ()):
                yield time, {"entity_id": person.entity_id, "state": given["state"]}


def _in_order(
    states: Sequence[Mapping[str, Any]], span: Span, always: float
) -> list[tuple[float, Mapping[str, Any]]]:
    """Return each state with its time, oldest first, or raise with the faults of all."""
    timed, errors = [], []
    for index, given in enumerate(states):
        try:
            if not valid_entity_id(given["entity_id"].lower()):
                raise StewardError(Code.INVALID, f"'{given['entity_id'][:99]}' is no entity id.")  # noqa: TRY301
            timed.append(
                (parse_within(given["at"], span).timestamp() if "at" in given else always, given)
            )
        except StewardError as err:
            errors.append(StewardError(err.code, str(err), path=f"/states/{index}"))
    raise_all(errors)
    return sorted(timed, key=lambda pair: pair[0])


def _moved(
    scope: CallerScope, entity_id: str, attributes: dict[str, Any], state: str
) -> dict[str, Any]:
    """Put a person or a tracker in the zone that its state names, since zones go by attributes."""
    if not entity_id.startswith(("person.", "device_tracker.")):
        return attributes
    kept = {key: it for key, it in attributes.items() if key not in _POSITION}
    zones = map(
        scope.registries.hass.states.get, sorted(scope.registries.by_domain["zone"] - scope.hidden)
    )
    for zone in filter(None, zones):
        if state.casefold() in (zone.name.casefold(), zone.object_id):
            place = scope.scrub_state(zone)[1]
            centre = {key: place[key] for key in _POSITION if key in place}
            return kept | centre | {"in_zones": [zone.entity_id]}
    return kept | {"in_zones": []}
