"""Code that is kept for `ha_run_code`."""

from typing import Any, override

import probatio

from ..helpers.json_store import SNIPPETS
from ..model.values import drop_empty
from ..sandbox.interpreter import SOURCE_CHARACTERS
from .base import Item
from .common.stored import StoredKind


def _text(most: int) -> Any:
    return probatio.All(str, probatio.Length(min=1, max=most))


class Snippet(StoredKind):
    """The kind `snippet`. Saving one runs nothing, and it has only the rights of whoever runs it."""

    name = "snippet"
    description = (
        "Saved Python for ha_run_code, which runs it with the rights of whoever calls. Anyone's "
        "assistant may have written it: read it before you run it."
    )
    # A field named `code` would be masked as a secret.
    fields = {
        "name": "Unique enough to call it by",
        "description": "What it does, and which keys of `inputs` it reads",
        "source": f"Python, up to {SOURCE_CHARACTERS} characters",
    }
    example = {
        "name": "Lights on",
        "description": "The lights that are on in inputs['area']",
        "source": "ha_search(domain='light', state='on', area=inputs['area'])",
    }
    store = SNIPPETS
    most = 50
    schema = probatio.Schema(
        {
            probatio.Required("name"): _text(64),
            probatio.Optional("description"): _text(300),
            probatio.Required("source"): _text(SOURCE_CHARACTERS),
        }
    )

    @override
    def item(self, key: str, config: dict[str, Any]) -> Item:
        facts = drop_empty(description=config.get("description"), untrusted=True)
        return Item(id=key, name=config["name"], config=config, facts=facts)
