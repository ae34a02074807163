"""Recognising a field that holds a secret by its name."""

from functools import lru_cache
import re

_SECRET_NAME = re.compile(
    r"(?:^|_)(?:password|passwd|passphrase|passcode|secret|token|credentials?|psk|pin|pincode|cookie"
    r"|authorization|bearer|webhook_id|cloudhook_url|apikey|usercode"
    r"|(?:api|access|private|secret|encryption|network|local|auth|app|client)_key"
    r"|(?:default|pin|alarm|access|user|door|lock|entry|arm|disarm|unlock|pass|security|gate|garage)_code)$"
    r"|^code$"
)


def is_secret_name(name: str) -> bool:
    """Tell whether a field of this name holds a secret."""
    return _ends_in_secret(name[-64:])


@lru_cache(maxsize=4096)
def _ends_in_secret(name: str) -> bool:
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", name).lower()
    return _SECRET_NAME.search(snake) is not None
