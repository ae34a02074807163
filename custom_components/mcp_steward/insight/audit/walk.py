"""Following an automation's actions, and noting what in the home the result rests on."""

from typing import override

from ...graph.aim import script_entity
from ...graph.reach import DIRECT, Reach, Route
from ...graph.steps import Call
from ...graph.wiring import Wiring
from ...home.services import ServiceInfo
from ...home.targets import entity_ids
from ...model.effects import ANY
from ...model.values import ENTITY_ID, strings
from .routine import Routine

_REGISTRY_ID_LENGTH = 32


class Walk(Reach):
    """An automation that this one would set off is a matter of its own, and is not followed."""

    def __init__(self, wiring: Wiring, routine: Routine) -> None:
        super().__init__(wiring, follow_triggers=False)
        self.ties: set[str] = set()
        """The entities whose change could alter the effects: ids, `script.*`, or `ANY` for all."""
        self.body(routine.entity_id, routine.body)

    @override
    def _written_call(self, call: Call, route: Route) -> None:
        mirror = self._mirror
        named = entity_ids(mirror, call.target.get("entity_id"))
        self.ties.update(named, [call.service])
        for it in entity_ids(mirror, list(strings(call.data))):
            if ENTITY_ID.fullmatch(it):
                self.ties.add(it)
            elif len(it) == _REGISTRY_ID_LENGTH:
                self.ties.add(ANY)
        if not self._is_plain(call, named):
            self.ties.add(ANY)
        super()._written_call(call, route)

    def _is_plain(self, call: Call, named: list[str]) -> bool:
        """Tell whether a service that exists is aimed just at named entities of its own domain."""
        mirror, domain = self._mirror, call.service.partition(".")[0]
        if script := script_entity(mirror.hass, call.service):
            return script in mirror.cards
        return (
            not call.open_ended
            and call.target.keys() <= {"entity_id"}
            and domain != "group"
            and ServiceInfo.find(mirror.hass, call.service) is not None
            and all(it.startswith(f"{domain}.") and it in mirror.cards for it in named)
        )

    @override
    def command(
        self, service: str, entity_id: str, state: str | None = None, route: Route = DIRECT
    ) -> None:
        self.ties.add(entity_id)
        super().command(service, entity_id, state, route)
