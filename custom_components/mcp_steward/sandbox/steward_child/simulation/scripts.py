"""Scripts and scenes, wired as Home Assistant's own entities are."""

import asyncio
from typing import TYPE_CHECKING, Any

from homeassistant.core import Context, State
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.script import script_stack_cv
from homeassistant.helpers.state import async_reproduce_state
from homeassistant.util import dt as dt_util

from .runs import Actions

if TYPE_CHECKING:
    from .home import Home


class Script:
    """A simulated script."""

    def __init__(self, home: Home, definition: Any) -> None:
        self._home, self._definition, self.entity_id = home, definition, definition["entity_id"]
        self._changed = asyncio.Event()
        self._context: Context | None = None
        variables = cv.SCRIPT_VARIABLES_SCHEMA(definition["variables"])
        self._actions = Actions(
            home, definition, "sequence", self._write_state, variables=variables
        )
        self._actions.script.last_triggered = definition["last_triggered"]

    async def load(self) -> None:
        """Get ready to run."""
        await self._actions.prepare()
        with self._home.history.quietly(self.entity_id):
            self._write_state()

    async def call(self, variables: dict[str, Any], context: Context) -> Any:
        """Run to the end, as its own service does, and return the response."""
        # Parallel branches that each call it must not take one another for recursion.
        script_stack_cv.set(list(script_stack_cv.get() or ()))
        result = await self._actions.run(self._begin(variables, context), context)
        return (result and result.service_response) or {}

    async def serve(self, name: str, data: dict[str, Any], context: Context) -> None:
        """Carry out a service of the domain `script`."""
        script = self._actions.script
        if name == "turn_off" or (name == "toggle" and script.is_running):
            await script.async_stop()
            return

        async def run() -> None:
            variables = self._begin(data.get("variables", {}), context)
            # As in Home Assistant, a start that the mode drops waits for the script's next change.
            if not await self._actions.run_alone(variables, context):
                self._changed.set()

        self._changed.clear()
        self._home.hass.async_create_task(run(), eager_start=True)
        await self._changed.wait()

    def _begin(self, variables: dict[str, Any], context: Context) -> dict[str, Any]:
        hass, self._context = self._home.hass, context
        data = {
            "name": self._definition["attributes"].get("friendly_name"),
            "entity_id": self.entity_id,
        }
        hass.bus.async_fire("script_started", data, context=context)
        state = hass.states.get(self.entity_id)
        return {"this": state and state.as_dict(), **variables}

    def _write_state(self) -> None:
        script = self._actions.script
        attributes = self._definition["attributes"] | {
            "last_triggered": script.last_triggered,
            "current": script.runs,
        }
        state = "on" if script.is_running else "off"
        self._home.history.async_set(self.entity_id, state, attributes, context=self._context)
        self._changed.set()


class Scene:
    """A scene, which Home Assistant's own code turns into service calls."""

    def __init__(self, home: Home, definition: Any) -> None:
        self._home, self.entity_id = home, definition["entity_id"]
        self._states = [_wanted(*it) for it in definition["entities"].items()]

    async def load(self) -> None:
        """Nothing has to be set up."""

    async def serve(self, _name: str, data: dict[str, Any], context: Context) -> None:
        """Turn it on. Without an entity id, it stands for the data of `scene.apply`."""
        history = self._home.history
        if self.entity_id:
            history.change(self.entity_id, dt_util.utcnow().isoformat(), {}, context)
        options = {key: data[key] for key in ("transition",) if key in data}
        known = [it for it in self._states if history.get(it.entity_id)]
        await async_reproduce_state(
            self._home.hass, known, context=context, reproduce_options=options
        )


def _wanted(entity_id: str, value: Any) -> State:
    attributes = dict(value) if isinstance(value, dict) else {"state": value}
    state = attributes.pop("state", None)
    text = ("off", "on")[state] if isinstance(state, bool) else str(state)
    return State(entity_id.lower(), text, attributes, validate_entity_id=False)
