"""Following an automation's actions, and noting what in the home the result rests on."""

from typing import override

from ...graph.aim import has_component, script_entity
from ...graph.hazards import GENERIC
from ...graph.reach import DIRECT, Reach, Route
from ...graph.references import REGISTRY_ID
from ...graph.steps import Call, is_dynamic
from ...graph.wiring import Wiring
from ...home.services import ServiceInfo
from ...home.targets import TARGET_KEYS, entity_ids
from ...model.effects import ANY
from ...model.values import ENTITY_ID, as_list, strings
from .routine import Routine

PLACES = "places"
"""The tie of what depends on the floors and labels of areas."""


class Walk(Reach):
    """An automation that this one would set off is a matter of its own, and is not followed."""

    def __init__(self, wiring: Wiring, routine: Routine) -> None:
        super().__init__(wiring, follow_triggers=False)
        self.ties: set[str] = set()
        """Entities whose change could alter the effects, in the terms of `Wiring.keys_of`."""
        self.body(routine.entity_id, routine.body)

    @override
    def _written_call(self, call: Call, route: Route) -> None:
        named = entity_ids(self._mirror, call.target.get("entity_id"))
        self.ties.update(named, [call.service])
        for key in TARGET_KEYS[1:]:
            self.ties.update(f"{key}:{it}" for it in as_list(call.target.get(key)))
        if call.target.keys() & {"floor_id", "label_id"}:
            self.ties.add(PLACES)
        for it in entity_ids(self._mirror, list(strings(call.data))):
            if ENTITY_ID.fullmatch(it) or REGISTRY_ID.fullmatch(it):
                self.ties.add(it)
        if not self._is_plain(call, named):
            self.ties.add(ANY)
        super()._written_call(call, route)

    def _is_plain(self, call: Call, named: list[str]) -> bool:
        """Tell whether all that the call names exists, and it reaches just what it names."""
        mirror, service, target = self._mirror, call.service, call.target
        if script := script_entity(mirror.hass, service):
            return script in mirror.cards
        return (
            ServiceInfo.find(mirror.hass, service) is not None
            and not (call.open_ended or is_dynamic(target) or "exclude" in target)
            and all(it in mirror.cards and not it.startswith("group.") for it in named)
            and all(it in mirror.devices for it in strings(target.get("device_id")))
            # Which domains an integration's own service is for depends on its entities.
            and (not target or service in GENERIC or has_component(mirror, service))
        )

    @override
    def command(
        self, service: str, entity_id: str, state: str | None = None, route: Route = DIRECT
    ) -> None:
        self.ties.add(entity_id)
        super().command(service, entity_id, state, route)
