"""The service registry of a simulation: each call is noted, and goes to a live entity or a stand-in."""

from collections.abc import Iterable
from functools import cache
import json
from typing import TYPE_CHECKING, Any, override

from homeassistant.const import EVENT_CALL_SERVICE, STATE_UNAVAILABLE
from homeassistant.core import Context, ServiceRegistry, SupportsResponse
from homeassistant.exceptions import ServiceNotFound, ServiceValidationError
from homeassistant.util import dt as dt_util

from ..link import jsonable
from .runs import run_of
from .scripts import Scene

if TYPE_CHECKING:
    from .home import Home

_TARGET_KEYS = ("entity_id", "device_id", "area_id", "floor_id", "label_id", "exclude")
_PRESSED = ("button.press", "input_button.press", "scene.turn_on")
_CALL_BYTES = 100_000
_FINDINGS_BYTES = 3_000_000


class Services(ServiceRegistry):
    """A service registry that asks the parent what each call would do. Nothing is sent to a device.

    What is registered here belongs to the live entities, such as timers and template lights.
    """

    def __init__(self, home: Home, responses: dict[str, str]) -> None:
        super().__init__(home.hass)
        self._home, self._responses = home, responses
        self._ask = cache(lambda question: home.link.ask(**json.loads(question)))

    @override
    def has_service(self, domain: str, service: str) -> bool:
        return f"{domain}.{service}".lower() in self._responses

    @override
    def supports_response(self, domain: str, service: str) -> SupportsResponse:
        return SupportsResponse(self._responses[f"{domain}.{service}".lower()])

    @override
    async def async_call(
        self,
        domain: str,
        service: str,
        service_data: dict[str, Any] | None = None,
        blocking: bool = False,
        context: Context | None = None,
        target: dict[str, Any] | None = None,
        return_response: bool = False,
    ) -> Any:
        home, context, name = self._home, context or Context(), f"{domain}.{service}".lower()
        if name not in self._responses:
            raise ServiceNotFound(domain, service)
        data = {**(service_data or {}), **(target or {})}
        answer = self._question(context, call=name, data=data)
        await home.load(answer["load"])
        fields = {
            key: it for key, it in data.items() if key not in _TARGET_KEYS or not answer["targeted"]
        }
        self._note(name, answer["entity_ids"], fields, context)
        event: Any = {"domain": domain, "service": service, "service_data": data}
        self._hass.bus.async_fire_internal(EVENT_CALL_SERVICE, event, context=context)
        if script := answer["script"]:
            if script not in home.objects:
                home.engine.give_up(context, f"calls {script}, which cannot be simulated")
            return await home.objects[script].call(data, context)
        if return_response:
            home.engine.give_up(context, f"needs the response of {name}")
        if name in ("scene.apply", "scene.create"):
            await self._make_scene(data, context)
        elif domain == "homeassistant" and answer["targeted"]:
            await self._fan_out(service, answer["entity_ids"], fields, context)
        elif answer["targeted"]:
            for entity_id in answer["entity_ids"]:
                await self._serve(name, entity_id, fields, context)
        return None

    def _question(self, context: Context, **question: Any) -> Any:
        if len(text := json.dumps(jsonable(question))) > _CALL_BYTES:
            self._home.engine.give_up(context, "has too much data")
        answer = self._ask(text)
        if "error" in answer:
            raise ServiceValidationError(answer["error"])
        return answer

    def _note(self, name: str, entity_ids: list[str], data: Any, context: Context) -> None:
        run, tally = run_of(context), self._home.tally
        tally.call(run.entity_id if run else None, name, entity_ids, data)
        if tally.size > _FINDINGS_BYTES:
            self._home.halt("It has made too many calls. Try a shorter period.")

    async def _fan_out(
        self, service: str, entity_ids: Iterable[str], data: dict[str, Any], context: Context
    ) -> None:
        by_domain: dict[str, list[str]] = {}
        for entity_id in sorted(entity_ids):
            by_domain.setdefault(entity_id.partition(".")[0], []).append(entity_id)
        for domain, own in by_domain.items():
            if domain != "homeassistant" and self.has_service(domain, service):
                await self.async_call(domain, service, data | {"entity_id": own}, context=context)

    async def _make_scene(self, data: dict[str, Any], context: Context) -> None:
        home, entities = self._home, dict(data.get("entities") or {})
        if "scene_id" not in data:
            await Scene(home, {"entity_id": None, "entities": entities}).serve("", data, context)
            return
        kept = data.get("snapshot_entities") or ()
        for state in filter(None, map(home.history.get, [kept] if isinstance(kept, str) else kept)):
            entities[state.entity_id] = {**state.attributes, "state": state.state}
        entity_id = f"scene.{data['scene_id']}"
        home.objects[entity_id] = Scene(home, {"entity_id": entity_id, "entities": entities})
        home.history.change(entity_id, "unknown", {"entity_id": list(entities)}, context)

    async def _serve(
        self, name: str, entity_id: str, data: dict[str, Any], context: Context
    ) -> None:
        home, (domain, _, service) = self._home, name.partition(".")
        if entity_id in home.objects:
            await home.objects[entity_id].serve(service, data, context)
        elif entity_id in home.history.live and service in self.async_services_for_domain(domain):
            # Past the event of the call, which has been fired.
            await home.entities.call(domain, service, data | {"entity_id": entity_id}, context)
        elif name in _PRESSED:
            home.history.change(entity_id, dt_util.utcnow().isoformat(), {}, context)
        else:
            await self._obey(name, entity_id, data, context)

    async def _obey(
        self, name: str, entity_id: str, data: dict[str, Any], context: Context
    ) -> None:
        history = self._home.history
        state = history.peek(entity_id)
        if state and state.state == STATE_UNAVAILABLE:
            return
        before = state and [state.state, dict(state.attributes)]
        answer = self._question(context, obey=name, entity_id=entity_id, data=data, before=before)
        if answer["state"] is not None:
            history.change(entity_id, answer["state"], answer["attributes"], context)
        for member in answer["members"]:
            await self._serve(name, member, data, context)
