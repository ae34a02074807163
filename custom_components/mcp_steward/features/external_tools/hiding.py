"""Keeping hidden entities out of the tools of other integrations, which know nothing of hiding.

Such a tool can read any state. So it is asked only about what the client may see, and an answer
that mentions a hidden entity is withheld whole, since the values beside a name cannot be told.
"""

from collections.abc import Mapping, Set as AbstractSet
from typing import Any

from ...compat import lookups
from ...index.registries import RegistryIndex
from ...model.errors import Code, StewardError
from ...model.values import ENTITY_ID, strings
from ...policy.scope import CallerScope

WITHHELD = "The answer is about something that is not open to this client."


def uses_hidden(registries: RegistryIndex, source: str, hidden: AbstractSet[str]) -> bool:
    """Tell whether the source's integration provides a hidden entity, or is set up with one."""
    domain = source.removeprefix("api:").partition("-")[0]
    entries = lookups.config_entries(registries.hass, domain)
    settings = [
        dict(part)
        for it in entries
        for part in (it.data, it.options, *(sub.data for sub in it.subentries.values()))
    ]
    named = (lookups.resolve_entity_id(registries.hass, it) for it in strings(settings))
    return not hidden.isdisjoint({*registries.by_platform[domain], *named})


def require_open(
    scope: CallerScope, schema: Mapping[str, Any], arguments: Mapping[str, Any], *, trusted: bool
) -> None:
    """Refuse a text that could point at a hidden entity. What is hidden does not alter the refusal."""
    if not scope.hidden:
        return
    entities = scope.registries.entities
    names = {it.name.casefold() for key, it in entities.items() if key not in scope.hidden}
    declared = set(strings(schema))
    for text in set(strings(arguments)) - declared:
        if ENTITY_ID.fullmatch(text.strip().lower()) and any(map(str.isalpha, text)):
            is_open = scope.has(text.strip().lower())
        else:
            is_open = trusted or text.casefold() in names or _is_figures(text)
        if not is_open:
            raise StewardError(
                Code.DENIED,
                "For this client, the tool takes only its own choices, numbers, times, and the "
                "exact id or name of an entity.",
                next="ha_search finds ids. The owner can allow free text for this integration.",
            )


def _is_figures(text: str) -> bool:
    """Tell whether it is such as a number, an ISO time or `24h`."""
    return not text.strip("0123456789 .,:+-TZdhms") and (not text or any(map(str.isdigit, text)))
