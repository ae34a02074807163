"""Recognising a field or an entity that holds a secret by its name."""

from collections.abc import Mapping
from functools import lru_cache
import re
from typing import Any

from .near import words

_SECRET_NAME = re.compile(
    r"(?:^|_)(?:password|passwd|passphrase|passcode|secret|token|credentials?|psk|pin|pincode|cookie"
    r"|authorization|bearer|webhook_id|cloudhook_url|apikey|usercode|credential_data"
    r"|key_table|tclk|tclk_seed"
    r"|(?:api|access|private|secret|encryption|network|link|local|auth|app|client)_key"
    r"|(?:default|pin|alarm|access|user|door|lock|entry|arm|disarm|unlock|pass|security|gate|garage"
    r"|admin|master)_code)$"
    r"|^code$"
)
_KEY_NAMES = frozenset({"key", "keys", "dataset", "tlv", "tlvs", "pskc", "dsk"})
_CODE_WORDS = frozenset({"code", "pin", "password", "passcode"})
_NO_SECRETS = frozenset({"error", "ir", "valid", "invalid"})
# Z-Wave's command classes User Code, Entry Control (keypads) and User Credential.
_CODE_CLASSES = frozenset({"99", "111", "131"})
_ZWAVE_NAMES = ("propertyName", "property_name", "property")
_ZWAVE_VALUES = frozenset(
    {
        *("value", "value_raw", "parameters", "event_data", "from", "to", "newValue", "prevValue"),
        *("current_value", "current_value_raw", "previous_value", "previous_value_raw"),
    }
)
_FREE_TEXT = ("input_number", "input_text", "number", "sensor", "text")


def is_secret_name(name: str) -> bool:
    """Tell whether a field of this name holds a secret."""
    return _ends_in_secret(name[-64:])


@lru_cache(maxsize=4096)
def _ends_in_secret(name: str) -> bool:
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", name).lower()
    return _SECRET_NAME.search(snake) is not None


def names_a_key(name: str) -> bool:
    """Tell whether a field of this name holds key material, as `s2_access_control_key` does."""
    return not _KEY_NAMES.isdisjoint(words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))[-1:])


def labels_a_code(label: str) -> bool:
    """Tell whether a device's setting with this label, such as "Master Code 1", holds a code.

    The last word decides, so "Wrong Code Lockout Time" holds none.
    """
    found = [it for it in words(label) if not (it.isdecimal() or it == "digit")]
    ends_in_code = not _CODE_WORDS.isdisjoint(found[-1:]) and _NO_SECRETS.isdisjoint(found)
    return ends_in_code or is_secret_name(label)


def is_zwave_code(key: str, holder: Mapping[Any, Any]) -> bool:
    """Tell whether a field of a Z-Wave call, event or value holds a code, as those beside it show."""
    # The trigger `zwave_js.event` hands over what was typed on a keypad without its class beside it.
    if key == "eventData":
        return "dataType" in holder
    if key not in _ZWAVE_VALUES:
        return False
    command_class = holder.get("command_class", holder.get("commandClass"))
    if command_class is None:
        return False
    names = [str(holder[it]) for it in _ZWAVE_NAMES if it in holder]
    return any(map(labels_a_code, names)) if names else str(command_class) in _CODE_CLASSES


def is_password_entity(entity_id: str, settings: Mapping[str, Any] | None) -> bool:
    """Tell from an entity's id, and its config or attributes, whether its state is a secret."""
    domain, _, name = entity_id.partition(".")
    return domain in _FREE_TEXT and (
        (settings or {}).get("mode") == "password" or is_secret_name(name)
    )
