"""Following an automation's actions, and noting what in the home the result rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

from ...graph.aim import has_component, script_entity
from ...graph.hazards import GENERIC
from ...graph.reach import DIRECT, Reach, Route
from ...graph.references import REGISTRY_ID
from ...graph.steps import Call, is_dynamic
from ...graph.wiring import Wiring
from ...home.services import ServiceInfo
from ...home.targets import TARGET_KEYS, entity_ids
from ...model.effects import Effect
from ...model.values import ENTITY_ID, as_list, strings
from .routine import Routine

PLACES = "places"
"""The tie of what depends on the floors and labels of areas."""
_MOST_TIES = 128


class TooWideError(Exception):
    """The effects rest on more of the home than is worth remembering."""


@dataclass(frozen=True, slots=True)
class Walked:
    """An automation, and all that its actions do."""

    routine: Routine
    wiring: Wiring
    effects: Sequence[Effect]


class Walk(Reach):
    """An automation that this one would set off is a matter of its own, and is not followed."""

    def __init__(self, wiring: Wiring, ties: set[str]) -> None:
        """`ties` gets what could alter the effects: keys of `Wiring.keys_of`, or `PLACES`."""
        super().__init__(wiring, follow_triggers=False)
        self._ties = ties

    async def through(self, routine: Routine) -> Walked:
        """Follow the actions to their end."""
        self.body(routine.entity_id, routine.body)
        return Walked(routine, self._wiring, await self.effects())

    @override
    def _written_call(self, call: Call, route: Route) -> None:
        mirror, ties = self._mirror, self._ties
        script = script_entity(mirror.hass, call.service)
        named = [script] if script else entity_ids(mirror, call.target.get("entity_id"))
        ties.update(named)
        for key in TARGET_KEYS[1:]:
            ties.update(f"{key}:{it}" for it in as_list(call.target.get(key)))
        if call.target.keys() & {"floor_id", "label_id"}:
            ties.add(PLACES)
        for it in entity_ids(mirror, list(strings(call.data))):
            if ENTITY_ID.fullmatch(it) or REGISTRY_ID.fullmatch(it):
                ties.add(it)
        exist = all(it in mirror.cards and not it.startswith("group.") for it in named)
        if not (exist and (script or self._is_plain(call))):
            raise TooWideError
        super()._written_call(call, route)

    def _is_plain(self, call: Call) -> bool:
        """Tell whether the service exists, and reaches just what its target names."""
        mirror, service, target = self._mirror, call.service, call.target
        return (
            ServiceInfo.find(mirror.hass, service) is not None
            and not (call.open_ended or is_dynamic(target) or "exclude" in target)
            and all(it in mirror.devices for it in strings(target.get("device_id")))
            # Which domains an integration's own service is for depends on its entities.
            and (not target or service in GENERIC or has_component(mirror, service))
        )

    @override
    def command(
        self, service: str, entity_id: str, state: str | None = None, route: Route = DIRECT
    ) -> None:
        self._ties.add(entity_id)
        if len(self._ties) > _MOST_TIES:
            raise TooWideError
        super().command(service, entity_id, state, route)
