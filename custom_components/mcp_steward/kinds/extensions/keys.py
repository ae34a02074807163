"""Network keys and Thread datasets, which go by more names than a password does."""

from collections.abc import Mapping
import re
from typing import Any

from ...model.const import MASK
from ...model.near import words

_NAMES = frozenset({"key", "keys", "dataset", "tlv", "tlvs", "pskc", "dsk"})
_KEY_IN_TEXT = re.compile(
    r"(?:[0-9a-f]{2}[: ]?){15,}[0-9a-f]{2}|\d{1,3}(?:[\s,-]+\d{1,3}){15}\b", re.IGNORECASE
)


def names_a_key(name: str) -> bool:
    """Tell whether a field of this name holds key material, as `s2_access_control_key` does."""
    return not _NAMES.isdisjoint(words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))[-1:])


def without_keys(data: Any) -> Any:
    """Mask keys by their names, and in text by their shape: 16 bytes or more."""
    if isinstance(data, Mapping):
        return {
            name: MASK if it and names_a_key(name) else without_keys(it)
            for name, it in data.items()
        }
    if isinstance(data, list):
        return [without_keys(it) for it in data]
    return _KEY_IN_TEXT.sub(MASK, data) if isinstance(data, str) else data
