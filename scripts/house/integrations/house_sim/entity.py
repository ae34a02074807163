"""What every simulated entity shares."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, NamedTuple

from homeassistant.const import EntityCategory
from homeassistant.helpers.device_registry import DeviceInfo
from homeassistant.helpers.entity import Entity

from .const import CALLS, DOMAIN


class Call(NamedTuple):
    """A command that reached a device, such as ("lock.front_door", "unlock")."""

    entity_id: str
    method: str


class SimEntity(Entity):
    """An entity whose properties come from the plan: `attrs` names each `_attr_*` to set."""

    _attr_should_poll = False
    _attr_has_entity_name = True

    def __init__(self, spec: dict[str, Any], device: str | None) -> None:
        super().__init__()
        self.entity_id = self._attr_unique_id = spec["entity_id"]
        self._attr_name = spec["name"]
        if device:
            self._attr_device_info = DeviceInfo(identifiers={(DOMAIN, device)})
        self._assign(spec["attrs"])

    def report(self, **attrs: Any) -> None:
        """Change as the device itself would, with no command: `report(is_on=True)`."""
        self._assign(attrs)
        self.async_write_ha_state()

    def _assign(self, attrs: dict[str, Any]) -> None:
        for name, value in attrs.items():
            is_category = name == "entity_category" and value
            setattr(self, f"_attr_{name}", EntityCategory(value) if is_category else value)


def command(method: Callable[..., dict[str, Any]]) -> Callable[..., Awaitable[None]]:
    """Turn a method that returns changed properties into a logged device command."""
    return _command(method.__name__.removeprefix("async_"), method)


class Sets:
    """A command that always ends the same way: `async_lock = Sets(is_locked=True)`."""

    def __init__(self, **attrs: Any) -> None:
        self._attrs = attrs

    def __set_name__(self, owner: type, name: str) -> None:
        setattr(owner, name, _command(name.removeprefix("async_"), lambda *_, **__: self._attrs))


def _command(name: str, changes: Callable[..., dict[str, Any]]) -> Callable[..., Awaitable[None]]:
    @wraps(changes)
    async def receive(self: SimEntity, *args: Any, **kwargs: Any) -> None:
        self.hass.data[CALLS].append(Call(self.entity_id, name))
        self.report(**changes(self, *args, **kwargs))

    return receive
