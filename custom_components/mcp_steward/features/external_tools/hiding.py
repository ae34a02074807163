"""Keeping hidden entities out of the tools of other integrations, which know nothing of hiding.

Such a tool can read any state, and can tell of it in a sum or in words of its own. So a client
from which anything is hidden gets only the sources that the owner vouches for. The checks here
catch the plain slips of such a source, and cannot stand in for the owner's word.
"""

from collections.abc import Mapping
from typing import Any

from ...model.errors import Code, StewardError
from ...model.values import ENTITY_ID, strings
from ...policy.scope import CallerScope

WITHHELD = "The answer is about something that is not open to this client."


def require_open(scope: CallerScope, schema: Mapping[str, Any], arguments: Any) -> None:
    """Refuse the id of a hidden entity, and in the same words one that does not exist."""
    for text in set(strings(arguments)) - set(strings(schema)) if scope.hidden else ():
        entity_id = text.strip().lower()
        if (
            ENTITY_ID.fullmatch(entity_id)
            and any(map(str.isalpha, text))
            and not scope.has(entity_id)
        ):
            raise StewardError(
                Code.DENIED,
                "For this client, the tool takes only the id of an entity that ha_search finds.",
            )
