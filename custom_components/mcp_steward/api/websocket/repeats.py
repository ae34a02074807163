"""Answering a repeated command with its first answer, as after a double click or a lost reply."""

import asyncio
from collections.abc import Callable, Hashable
from typing import Any

import probatio

from ..runtime import Runtime
from .base import Handler

ONCE = {"once": probatio.All(str, probatio.Length(min=1, max=64))}
_KEPT_SECONDS = 600


def answered_once(key_field: str) -> Callable[[Handler], Handler]:
    """Run a handler once for each admin and set of fields, if the field `key_field` is given."""

    def declare(handler: Handler) -> Handler:
        async def run(runtime: Runtime, fields: dict[str, Any], user_id: str) -> Any:
            if key_field not in fields:
                return await handler(runtime, fields, user_id)
            key: Hashable = (handler, user_id, repr(sorted(fields.items())))
            answers, now = runtime.answers, runtime.hass.loop.time()
            for old in [it for it, (at, _) in answers.items() if at < now - _KEPT_SECONDS]:
                del answers[old]
            if key not in answers:
                answers[key] = now, asyncio.ensure_future(handler(runtime, fields, user_id))
            try:
                return await asyncio.shield(answers[key][1])
            except Exception:
                # A refusal is not kept, since its cause may be gone by the next try.
                answers.pop(key, None)
                raise

        return run

    return declare
