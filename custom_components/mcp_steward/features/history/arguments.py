"""Arguments that the tools for the past share."""

from fnmatch import filter as matching
from typing import Any

from ...automation.behavior import RUNNABLE
from ...compat.recorder import first_recorded, has_recorder
from ...compat.statistics import metadata
from ...helpers.thread_bridge import yield_periodically
from ...kinds import KINDS
from ...model.arguments import Arg, entities
from ...model.errors import Code, StewardError, raise_all
from ...model.times import Span, parse_span
from ..base import Call

END = Arg("string", aliases=("end_time", "until", "to"))
_MOST_ENTITIES = 50
_MOST_MATCHES = 200


def start(default: str = "") -> Arg:
    """Declare the start of a stretch of time."""
    words = "ISO, 6h, last month" + (f". Default {default}" if default else "")
    return Arg("string", words, aliases=("start_time", "since", "from"))


def entity_list(description: str = "", **options: Any) -> Arg:
    """Declare a list of entities."""
    aliases = ("entities", "entity", "id", "ids", "statistic_ids")
    return entities(description, aliases=aliases, max_size=_MOST_ENTITIES, **options)


def span_of(call: Call, default: str = "24h") -> Span:
    """Read `start` and `end`."""
    return parse_span(call.arguments.get("start"), call.arguments.get("end"), default)


async def entities_of(call: Call) -> list[str]:
    """Resolve `entity_ids`. What is gone, or is only a statistic, counts if it has a past."""
    hass, found, errors = call.scope.registries.hass, [], []
    async for text in yield_periodically(call.arguments.get("entity_ids", ())):
        if "*" in text:
            found += _matches(call, text)
            continue
        try:
            found.append(await call.names.entity(text))
        except StewardError as err:
            key = text.lower()
            searchable = call.scope.sees(key) and has_recorder(hass) and key.isascii()
            if searchable and (await first_recorded(hass, key) or await metadata(hass, key)):
                found.append(key)
            else:
                errors.append(err)
    raise_all(errors)
    found = list(dict.fromkeys(found))
    if len(found) > _MOST_MATCHES:
        message = f"That is {len(found):,} entities, and the most is {_MOST_MATCHES}."
        raise StewardError(Code.LIMIT, message, next="Use a narrower pattern.")
    return found


def _matches(call: Call, pattern: str) -> list[str]:
    """Return the entities that a wildcard lists. The unlisted ones count only if it has no others."""
    entities = call.scope.registries.entities
    found = {
        it
        for it in matching(entities, pattern.strip().lower())
        if call.scope.has(it) and not entities[it].disabled
    }
    if not found:
        raise StewardError(
            Code.NOT_FOUND, f"No entity id matches '{pattern[:200]}'.", next="ha_search finds ids."
        )
    return sorted(found - call.context.policy.unlisted() or found)


async def subject_of(call: Call) -> str:
    """Resolve `id` to an entity. An automation or a script may be given by its config's id."""
    text = call.arguments["id"]
    for kind in () if call.scope.has(text) else RUNNABLE:
        item = await KINDS[kind].get(call.workspace(), text)
        if item and item.entity_id and call.scope.has(item.entity_id):
            return item.entity_id
    # Whoever asks about a change of state hardly means an automation.
    return await call.names.entity(text, () if "state" in call.arguments else RUNNABLE)
