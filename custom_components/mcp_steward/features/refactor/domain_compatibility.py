"""Which parts of a config would stop working with an entity of another domain in them."""

from collections.abc import Iterable, Mapping
import re
from typing import Any

from homeassistant.helpers.template import is_template_string

from ...automation.entity_sets import IDENTITY, STATE
from ...automation.reading import reads_of
from ...automation.states import STATES
from ...config_files.definitions import PLATFORMS
from ...model.trees import Path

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
    info = part.get("type")
    if isinstance(info, str) and (_DOMAIN_CARDS.get(old, old) in info or "features" in part):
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
