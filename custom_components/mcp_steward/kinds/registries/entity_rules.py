"""What an entity can be given, which depends on the entity."""

from collections.abc import Iterator
from typing import Any

import attr

from homeassistant.components.binary_sensor import BinarySensorDeviceClass
from homeassistant.components.cover import CoverDeviceClass
from homeassistant.components.number import const as number
from homeassistant.components.sensor import const as sensor
from homeassistant.components.switch import SwitchDeviceClass
from homeassistant.const import ATTR_RESTORED
from homeassistant.core import valid_entity_id
from homeassistant.helpers import entity_registry as er

from ...home import entities, places
from ...model.errors import Code, StewardError
from ...model.faults import Fault
from ...model.near import nearest
from ..base import Edit, Workspace
from .fields import changed

_CLASSES: dict[str, Any] = {
    "binary_sensor": BinarySensorDeviceClass,
    "cover": CoverDeviceClass,
    "number": number.NumberDeviceClass,
    "sensor": sensor.SensorDeviceClass,
    "switch": SwitchDeviceClass,
}
_MEASURING: dict[str, Any] = {"sensor": sensor, "number": number}


def entity_faults(workspace: Workspace, entity_id: str, edit: Edit) -> list[Fault]:
    """Return a fault for each new value that this entity cannot take."""
    entry = places.entry(workspace.hass, "entity", entity_id)
    if entry is None:
        message = f"{entity_id} has no unique id, so only exposed_to can be set."
        return [Fault(message, (it,)) for it in sorted(changed(edit) - {"exposed_to"})]
    return list(_faults(entry, edit.after, changed(edit)))


def _faults(entry: er.RegistryEntry, config: Any, fields: set[str]) -> Iterator[Fault]:
    if (
        fields & {"area_id", "name"}
        and "area_id" in config
        and entry.device_id
        and not attr.evolve(entry, name=config.get("name")).entity_name
    ):
        yield Fault(
            f"{entry.entity_id} goes by its device's name, so it shares its area. Set area_id on "
            f"the device {entry.device_id}, or give the entity a name too.",
            ("area_id",),
        )
    given = fields.intersection(config)
    if "device_class" in given and entry.domain in _CLASSES:
        known = [it.value for it in _CLASSES[entry.domain]]
        if (wanted := str(config["device_class"])) not in known:
            message = f"A {entry.domain} has no device class '{wanted}'."
            yield Fault(message, ("device_class",), nearest(wanted, known))
    if "precision" in given and entry.domain != "sensor":
        yield Fault("Only a sensor has a precision.", ("precision",))
    if "code" in given and entry.domain not in ("lock", "alarm_control_panel"):
        yield Fault("Only a lock or an alarm panel has a code.", ("code",))
    if "unit" in given and config["unit"] not in (units := _units(entry)):
        choice = f"only to {', '.join(units)}" if units else "to no other unit"
        yield Fault(f"{entry.entity_id} converts {choice}.", ("unit",))
    if "options" in given and isinstance(config["options"], dict):
        for field, option in entities.OPTIONS.items():
            if {option, f"suggested_{option}"} & config["options"].keys():
                yield Fault(f"Set {field} in place of this option.", ("options",))


def _units(entry: er.RegistryEntry) -> list[str]:
    """Home Assistant stores any unit, and ignores one that it cannot convert to."""
    domain, measure = _MEASURING.get(entry.domain), entry.original_device_class
    if domain is None or measure not in domain.UNIT_CONVERTERS:
        return []
    return sorted(str(it) for it in domain.DEVICE_CLASS_UNITS.get(measure, ()) if it)


def require_orphan(workspace: Workspace, entity_id: str) -> None:
    """Refuse to remove an entity that would only come back."""
    entry, state = (
        places.entry(workspace.hass, "entity", entity_id),
        workspace.hass.states.get(entity_id),
    )
    if entry is None or entry.disabled or (state and not state.attributes.get(ATTR_RESTORED)):
        raise StewardError(
            Code.INVALID,
            f"{entity_id} is disabled or still provided by its integration, so it would come back.",
            next="Set disabled, or delete the helper, automation or device that it comes from.",
        )


def require_free(workspace: Workspace, old: str, new: str) -> None:
    """Refuse an id that an entity cannot be given."""
    if not valid_entity_id(new) or new.partition(".")[0] != old.partition(".")[0]:
        raise StewardError(
            Code.INVALID, f"The new id must look like {old.partition('.')[0]}.my_name."
        )
    if old != new and places.entry(workspace.hass, "entity", old) is None:
        raise StewardError(Code.INVALID, f"{old} has no unique id, so its id cannot be changed.")
    step = workspace.planned.get(("entity", new))
    vacated = step and (step.after is None or step.after.get("entity_id", new) != new)
    if new in workspace.mirror.cards and not vacated:
        raise StewardError(Code.CONFLICT, f"The id {new} is taken.")
