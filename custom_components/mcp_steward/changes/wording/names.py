"""Words for the things in a home, and for the values in a config."""

from collections.abc import Mapping
from contextlib import suppress
import re
from typing import Any

import probatio

from homeassistant.helpers import config_validation as cv

from ...automation.behavior import is_dynamic
from ...compat import lookups
from ...index.registries import RegistryIndex, device_name
from ...index.targets import ALL, entity_ids
from ...model.effects import ANY
from ...model.text import Text, from_core, known
from ...model.values import ENTITY_ID, REGISTRY_ID, VALUELESS, as_list, strings

_LONGEST_VALUE = 200
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_UNITS = (("days", 86400), ("hours", 3600), ("minutes", 60))
_PLACES = {"area_id": "area", "floor_id": "floor", "label_id": "label", "labels": "label"}


def spaced(identifier: Any) -> str:
    """Write an identifier, such as `open_gate`, as words."""
    return str(identifier).replace("_", " ").strip()


def word(group: str, identifier: Any) -> str:
    """Return our word for an identifier if there is one, or else the identifier as words."""
    return known(f"{group}.{identifier}", spaced(identifier))


def first_few(names: list[str], most: int = 3) -> list[str]:
    """Shorten a list for a title."""
    if len(names) <= most + 1:
        return names
    return [*names[:most], Text("name.others", count=len(names) - most)]


def duration(value: Any) -> str:
    """Word a length of time, in any form that Home Assistant takes. Its sign is dropped."""
    with suppress(probatio.Invalid, OverflowError):
        left, parts = abs(cv.time_period(value).total_seconds()), []
        for unit, seconds in _UNITS:
            count, left = divmod(left, seconds)
            parts += [Text(f"duration.{unit}", count=int(count))] if count else []
        if left or not parts:
            parts.append(Text("duration.seconds", count=left))
        return Text("list.and", items=parts)
    return Text("duration.template")


def state_words(entity_id: str, device_class: str | None, state: str) -> str:
    """Word a state as Home Assistant shows it, such as “Open” for a door that is on."""
    prefix = f"{entity_id.partition('.')[0]}.entity_component"
    words = from_core(f"{prefix}._.state.{state}", state)
    if state in VALUELESS:
        words = Text(f"value.{state}")
    elif device_class:
        words = from_core(f"{prefix}.{device_class}.state.{state}", words)
    return Text("value.quoted", value=words)


class Names:
    """Looks up the current display names of entities, devices, places and states."""

    def __init__(self, registries: RegistryIndex, *, verbatim: bool = False) -> None:
        self.registries = registries
        self._verbatim = verbatim
        """Whether texts are shown whole, as for a call: it has no diff, and renders no template."""

    def find(self, identifier: str) -> str | None:
        """Return the name of the entity or the device that has this id, if there is one."""
        if device := self.registries.devices.get(identifier):
            return device_name(device)
        if REGISTRY_ID.fullmatch(identifier):
            identifier = next(iter(entity_ids(self.registries, identifier)), "")
        info = self.registries.entities.get(identifier)
        return info.name if info else None

    def thing(self, identifier: Any) -> str:
        """Name an entity or a device, or say why it has no name."""
        text = str(identifier).strip()
        if is_dynamic(text):
            return Text("name.template")
        if text == ALL or text.endswith(ANY):
            return Text("name.any", domain=self.domain(text.partition(".")[0]))
        if name := self.find(text.lower()):
            return name
        return Text("name.missing") if REGISTRY_ID.fullmatch(text) else text

    def things(self, identifiers: Any) -> list[str]:
        """Name one entity or several, which YAML may also list in one string."""
        listed = isinstance(identifiers, str) and not is_dynamic(identifiers)
        return [
            self.thing(it) for it in (identifiers.split(",") if listed else as_list(identifiers))
        ]

    def domain(self, domain: str) -> str:
        """Name an integration."""
        return from_core(f"{domain}.title", spaced(domain))

    def place(self, kind: str, place_id: Any) -> str:
        """Name an area, a floor or a label."""
        if is_dynamic(place_id):
            return Text("name.template")
        place = getattr(self.registries, f"{kind}s").get(str(place_id))
        return str(place.name) if place else spaced(place_id)

    def targets(self, target: Mapping[str, Any]) -> list[str]:
        """Name all that a target holds."""
        found = [*self.things(target.get("entity_id")), *self.things(target.get("device_id"))]
        for kind in ("area", "floor", "label"):
            names = (self.place(kind, it) for it in as_list(target.get(f"{kind}_id")))
            found += [Text(f"name.{kind}", name=it) for it in names]
        return found

    def state(self, entity_id: Any, value: Any) -> str:
        """Word a state that a config gives for an entity."""
        state = ("off", "on")[value] if isinstance(value, bool) else str(value)
        if is_dynamic(state) or self.find(state) or not state.isidentifier():
            return self.value(value)
        own = next(iter(entity_ids(self.registries, entity_id)), str(entity_id))
        info = self.registries.entities.get(own)
        return state_words(own, info.device_class if info else None, state)

    def value(self, value: Any, key: Any = None) -> str:
        """Word any value of a config. `key` tells whether it is the id of a place, or a percentage."""
        if value in (None, "", [], {}):
            return Text("value.empty")
        if isinstance(value, bool):
            return Text("value.yes") if value else Text("value.no")
        if isinstance(value, list | tuple):
            return Text("list.comma", items=[self.value(it, key) for it in value])
        if isinstance(value, Mapping):
            pairs = [self.pair(spaced(name), it, name) for name, it in value.items()]
            return Text("value.group", values=Text("list.comma", items=pairs))
        unit = "%" if str(key).endswith("_pct") and _NUMBER.fullmatch(str(value)) else ""
        if isinstance(value, str) and not unit:
            return self._text(value, key)
        return str(value).removesuffix(".0") + unit

    def _text(self, value: str, key: Any) -> str:
        if is_dynamic(value) and not self._verbatim:
            return Text("value.template")
        if key in _PLACES:
            return self.place(_PLACES[key], value)
        if entry := lookups.config_entry(self.registries.hass, value):
            return entry.title
        if self.find(value) or (str(key).endswith("_id") and REGISTRY_ID.fullmatch(value)):
            return self.thing(value)
        text = " ".join(value.split())
        if len(text) > _LONGEST_VALUE and not self._verbatim:
            text = f"{text[:_LONGEST_VALUE]}…"
        return Text("value.quoted", value=text)

    def pair(self, label: str, value: Any, key: Any) -> str:
        """Word a field with its value."""
        return Text("value.pair", field=label, value=self.value(value, key))

    def read_by(self, template: Any) -> list[str]:
        """Name the entities that a template mentions."""
        texts = (it.replace("states.", " ") for it in strings(template))
        found = (self.find(it) for text in texts for it in ENTITY_ID.findall(text))
        return list(dict.fromkeys(filter(None, found)))
