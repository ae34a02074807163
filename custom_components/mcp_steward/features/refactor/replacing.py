"""Replacing one entity or device by another: pairing entities, and finding steps tied to a domain."""

from collections.abc import Hashable, Iterable, Mapping
import re
from typing import Any

from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.template import is_template_string
from homeassistant.util import slugify

from ...automation.behavior import is_dynamic
from ...automation.entity_sets import IDENTITY, STATE
from ...automation.reading import reads_of
from ...automation.references import SERVICE_KEYS, references
from ...automation.services import GENERIC
from ...automation.states import STATES
from ...automation.swap import Swap
from ...compat import lookups
from ...config_files.definitions import PLATFORMS
from ...model.trees import Path
from ...model.values import as_list
from ...policy.scope import CallerScope

type Move = tuple[str, str]
"""An entity, and its replacement in another domain."""

_VALUES = frozenset({"use_blueprint", "variables", "trigger_variables"})
_OTHER = "a {} has other states or attributes"
_STATE_KEYS = frozenset({"to", "from", "not_to", "not_from", "state"})
_DOMAIN_CARDS = {
    "alarm_control_panel": "alarm",
    "climate": "thermostat",
    "media_player": "media",
}


def domains(move: Move) -> tuple[str, str]:
    """Return the old domain and the new."""
    return move[0].partition(".")[0], move[1].partition(".")[0]


def _states_differ(move: Move) -> bool:
    old, new = domains(move)
    return STATES.get(old) != STATES.get(new)


def misfit_of_part(path: Path, part: Mapping[Any, Any], move: Move) -> str | None:
    """Say why a trigger, a condition, a platform or a card that names the entity does not fit."""
    old, new = domains(move)
    sort = part.get("trigger") or part.get("condition") or part.get("platform")
    if isinstance(sort, str) and re.fullmatch(r"\w+\.\w+", sort):
        return f"{sort} may not apply to a {new}"
    under = path or PLATFORMS.get(str(sort), ())
    if "platform" in part and (sort == "group" or old in under):
        return f"this {sort} platform is for a {old}"
    card_type = part.get("type")
    if isinstance(card_type, str) and (
        _DOMAIN_CARDS.get(old, old) in card_type or "features" in part
    ):
        return f"this card is for a {old}"
    reads_more = "attribute" in part or part.keys() >= {"entity_id", "value_template"}
    if reads_more or (_states_differ(move) and not _STATE_KEYS.isdisjoint(part)):
        return _OTHER.format(new)
    return None


def misfit_of_value(path: Path, texts: Iterable[str], move: Move) -> str | None:
    """Say why the texts under one key, which name the entity, do not fit."""
    old, new = domains(move)
    if path[-1] == move[0]:
        return _OTHER.format(new) if _states_differ(move) else None
    is_value = not _VALUES.isdisjoint(path)
    # A target is judged with its service.
    if path[-1] == "entity_id" and not is_value and "data" not in path[:-2]:
        return None
    if path[-1] == old and not is_value:
        return f"only a {old} can stand here"
    handed_on = is_value or path[-1] == "default" or "data" in path
    for text in texts:
        parts = {it.part for it in reads_of(text) if move[0] in (it.entity_set.named or ())}
        if not parts and (handed_on or is_template_string(text)):
            return f"it is handed on, to steps that may need a {old}"
        if parts and (parts - {STATE, IDENTITY} or _states_differ(move)):
            return _OTHER.format(new)
    return None


_DATA = ("data", "data_template", "service_data")


def paired(scope: CallerScope, old: str, new: str) -> dict[str, str]:
    """Match the entities of two devices, by the closest likeness that leaves no choice."""
    registries = scope.registries
    sides = [
        [
            entry
            for it in sorted(registries.by_device[at] - scope.hidden)
            if (entry := lookups.entity(registries.hass, it))
        ]
        for at in (old, new)
    ]
    pairs: dict[str, str] = {}
    for depth in (5, 4, 3):
        left: dict[Hashable, list[str]] = {}
        right: dict[Hashable, list[str]] = {}
        for groups, side in zip((left, right), sides, strict=True):
            for it in side:
                if it.entity_id not in pairs and it.entity_id not in pairs.values():
                    groups.setdefault(_likeness(it)[:depth], []).append(it.entity_id)
        for mark, ids in left.items():
            if len(ids) == len(right.get(mark, ())) == 1:
                pairs[ids[0]] = right[mark][0]
    return pairs


def _likeness(entry: er.RegistryEntry) -> tuple[Hashable, ...]:
    kind = entry.domain, entry.entity_category, entry.original_device_class
    return *kind, entry.translation_key, entry.original_name


def _texts(value: Any) -> list[str]:
    return [it for it in as_list(value) if isinstance(it, str)]


class Replacement:
    """Swaps entities or devices for others, and leaves alone each part that would then not work."""

    def __init__(
        self, scope: CallerScope, entities: Mapping[str, str], devices: Mapping[str, str]
    ) -> None:
        self._hass = scope.registries.hass
        self._entities = entities
        self._moves = [it for it in entities.items() if len({*domains(it)}) > 1]
        self.held: list[tuple[Path, str]] = []
        """The parts that were left alone, each with the reason."""
        ids = {
            entry.id: other.id if (other := lookups.entity(self._hass, new)) else new
            for old, new in entities.items()
            if (entry := lookups.entity(self._hass, old))
        }
        self.swap = Swap(entities, ids | dict(devices), self._adapt, renaming=False)

    def _adapt(self, path: Path, old: dict[Any, Any], new: dict[Any, Any]) -> dict[Any, Any]:
        if self._defines_replacement(path, old):
            result: dict[Any, Any] | str = "it defines the replacement, which would read itself"
        elif any(old.get(to, old[it]) != old[it] for it, to in self._entities.items() if it in old):
            result = "it has the replacement already, with other settings"
        elif isinstance(old.get("device_id"), str) and "domain" in old and "entity_id" in old:
            result = self._device_step(old, new)
        else:
            result = self._misfit(path, old) or self._call(
                old, self._made_compatible(path, old, new)
            )
        if isinstance(result, str):
            self.held.append((path, result))
            return old
        return result

    def _named(self, value: Any, path: Path) -> list[Move]:
        """Return the changes of domain that concern a value."""
        return [it for it in self._moves if Swap(dict([it]))(value, path) != value]

    def _misfit(self, path: Path, part: dict[Any, Any]) -> str | None:
        own = {key: it for key, it in part.items() if key == "target" or _texts(it)}
        found = (misfit_of_part(path, part, it) for it in self._named(own, path))
        return next(filter(None, found), None)

    def _made_compatible(
        self, path: Path, old: dict[Any, Any], new: dict[Any, Any]
    ) -> dict[Any, Any]:
        """Take back the changes under those keys where an entity of another domain does not fit."""
        for key, value in old.items():
            for move in self._moves:
                texts = [it for it in _texts(value) if move in self._named(it, (*path, key))]
                if (texts or key == move[0]) and (
                    why := misfit_of_value((*path, key), texts, move)
                ):
                    self.held.append(((*path, key), why))
                    now = move[1] if key == move[0] and move[1] not in old else key
                    new = dict((key, value) if it[0] == now else it for it in new.items())
                    new.setdefault(key, value)
        return new

    def _defines_replacement(self, path: Path, config: dict[Any, Any]) -> bool:
        """Tell whether a piece of YAML defines one of the new entities, by its unique id or its name."""
        for new in self._entities.values():
            domain, _, name = new.partition(".")
            entry = lookups.entity(self._hass, new)
            if entry and str(config.get("unique_id")) == entry.unique_id:
                return True
            if (domain in path or "platform" in config) and slugify(
                str(config.get("name"))
            ) == name:
                return True
        return False

    def _device_step(self, old: dict[Any, Any], new: dict[Any, Any]) -> dict[Any, Any] | str:
        """Point a device's trigger, condition or action at the new entity's device, or say why that cannot be done."""
        if old["entity_id"] == new["entity_id"]:
            return "its entity has no counterpart on the new device"
        entry = lookups.entity(self._hass, str(new["entity_id"]))
        if entry is None or entry.device_id is None:
            return "a device's step needs an entity that belongs to a device"
        if entry.domain != old["domain"]:
            return f"a device's step for a {old['domain']} does not fit a {entry.domain}"
        return new | {"device_id": entry.device_id}

    def _call(self, old: dict[Any, Any], new: dict[Any, Any]) -> dict[Any, Any] | str:
        """Adapt a service call to the new entity's domain, or say why that cannot be done.

        `light.turn_on` would silently skip a switch.
        """
        keys = (*SERVICE_KEYS, "service_template")
        if (key := next((it for it in keys if isinstance(old.get(it), str)), None)) is None:
            return new
        domain, dot, service = old[key].partition(".")
        aimed = {it: old[it] for it in ("target", "entity_id", *_DATA) if it in old}
        targets = {
            lookups.resolve_entity_id(self._hass, it.id) or it.id
            for it in references(aimed)
            if it.path[0] not in _DATA or it.path[1:2] == ("entity_id",)
        }
        moved = [it for it in self._moves if it[0] in targets and domains(it)[1] != domain]
        # Without a dot, it is a card's action such as `toggle`.
        if not moved or not (dot or is_dynamic(domain)):
            return new
        generic = old[key] in GENERIC
        if domain == "homeassistant" and not (generic or is_dynamic(service)):
            return new
        own, other = domains(moved[0])
        data = [old[it] for it in _DATA if old.get(it)]
        extra = any(not isinstance(it, dict) or it.keys() - {"entity_id"} for it in data)
        alone = domain == own and len(targets) == 1 and not is_dynamic(aimed)
        if extra or not (generic or alone) or not self._hass.services.has_service(other, service):
            return f"{old[key][:60]}, as it is called here, may not work on a {other}"
        return new if generic else new | {key: f"{other}.{service}"}
