"""What a simulated service call is aimed at, and what an ideal device makes of it.

The answers come from the services' own schemas and from the table by which real calls are read
back. No service is called.
"""

from collections.abc import Mapping
from typing import Any

from homeassistant.core import State

from ...automation.index import BehaviorIndex
from ...automation.services import GENERIC
from ...automation.targets import domains_of, everything_in, excluded_by, script_entity
from ...changes.calls.contents import has_contents
from ...changes.calls.expectation import Expectation
from ...changes.calls.fields import misfits
from ...changes.calls.readings import STATE
from ...changes.calls.selection import service_of
from ...compat.services import ServiceInfo
from ...const import MASK
from ...helpers.thread_bridge import call_on
from ...index.targets import ALL, TARGET_KEYS, entity_ids, indirect
from ...model.errors import StewardError
from ...policy.scope import CallerScope

type Data = Mapping[str, Any]

_NUMBERS = {"counter": int, "input_number": float, "number": float}
_LIGHT_WHEN_OFF = dict.fromkeys(
    ("brightness", "color_mode", "color_temp_kelvin", "hs_color", "rgb_color", "xy_color")
)
# Their entities are made in the simulation too, by `scene.create` or a draft.
_MADE_THERE = ("automation", "scene", "script")


class StandIns:
    """Answers the simulation's service calls, for one caller.

    A hidden entity is treated like one that does not exist.
    """

    def __init__(self, behaviors: BehaviorIndex, scope: CallerScope) -> None:
        self._behaviors, self._scope = behaviors, scope
        self._registries, self._hass = scope.registries, scope.registries.hass

    async def call(self, name: str, data: Data) -> dict[str, Any]:
        """Return the entities that get a call, or the error with which it would fail."""
        info = ServiceInfo.find(self._hass, name)
        script = script_entity(self._hass, name)
        if info is None or script:
            # A service that only the simulation knows is that of a drafted script.
            return {"entity_ids": [script or name], "targeted": False, "script": script or name}
        if not (info.takes_entities or name in GENERIC):
            return {"entity_ids": self._named(data), "targeted": False, "script": None}
        try:
            await self._valid(info, data)
        except StewardError as err:
            return {"error": str(err)}
        return {"entity_ids": self._aimed_at(info, data), "targeted": True, "script": None}

    def _named(self, data: Data) -> list[str]:
        """Read the entity ids. A registry id must not give away the id of a hidden entity."""
        given = data.get("entity_id", ())
        found = entity_ids(self._registries, given)
        return [it for it in found if it not in self._scope.hidden or it in str(given).lower()]

    async def _valid(self, info: ServiceInfo, data: Data) -> Data:
        """Validate a call's data without its masked values, which would not pass for a number or a choice."""
        known = {key: it for key, it in data.items() if MASK not in str(it)}
        try:
            return await call_on(self._hass.loop, info.async_validate, known)
        except StewardError:
            if known == data:
                raise
            return {}

    def _aimed_at(self, info: ServiceInfo, data: Data) -> list[str]:
        scope, layout, named = self._scope, self._behaviors.layout, self._named(data)
        domains = domains_of(self._registries, str(info))
        target = {key: data[key] for key in TARGET_KEYS[1:] if key in data}
        found = layout.flattened(filter(scope.has, named)) | indirect(self._registries, target)
        if ALL in named:
            found |= everything_in(self._registries, domains)
        if isinstance(exclude := data.get("exclude"), Mapping):
            found -= excluded_by(layout, exclude)

        def fits(entity_id: str) -> bool:
            service, platform = (
                service_of(info, entity_id),
                self._registries.entities[entity_id].platform,
            )
            return service is not None and service.accepts(entity_id, platform)

        own = [it for it in named if it != ALL and not it.startswith("group.")]
        own = [it for it in own if str(info) in GENERIC or it.partition(".")[0] in domains]
        others = sorted(it for it in found.difference(own) if scope.has(it) and fits(it))
        return [*dict.fromkeys(own), *others]

    async def obey(self, name: str, entity_id: str, data: Data, before: Any) -> dict[str, Any]:
        """Return the state and the attributes that change, and the members that get the call too."""
        nothing: dict[str, Any] = {"state": None, "attributes": {}, "members": []}
        scope, info = self._scope, ServiceInfo.find(self._hass, name)
        live = self._hass.states.get(entity_id) if scope.has(entity_id) else None
        before = before or (live and scope.scrub_state(live))
        if not (before and info) or has_contents(name) or entity_id.startswith(_MADE_THERE):
            return nothing
        state = State(entity_id, *before)
        try:
            valid = await self._valid(info, {**data, "entity_id": entity_id})
            if error := next(misfits(state, valid, alone=state.domain != "light"), None):
                return {"error": str(error)}
            readings = Expectation.of(name, valid, state).readings
        except StewardError, LookupError, TypeError, ValueError:
            return nothing
        changed = {it.name: it.value for it in readings if it.value is not None and not it.read}
        value = changed.pop(STATE, state.state)
        if convert := _NUMBERS.get(state.domain):
            value = convert(float(value)) if readings else value
        if state.domain == "light" and value == "off":
            changed |= {key: None for key in _LIGHT_WHEN_OFF if key in state.attributes}
        elif state.domain == "light" and state.attributes.get("brightness", 0) is None:
            changed.setdefault("brightness", 255)
        members = self._behaviors.layout.members(entity_id) if live else []
        return {
            "state": str(value),
            "attributes": changed,
            "members": [
                it
                for it in self._behaviors.layout.flattened(members, every_group=True)
                if scope.has(it) and it.startswith(f"{state.domain}.")
            ],
        }
