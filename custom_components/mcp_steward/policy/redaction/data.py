"""Masking values in data by the names of their fields."""

from collections.abc import Container, Iterable, Mapping
import re
from typing import Any

from ...const import MASK
from ...model.replies import Clean
from ...model.secret_names import is_secret_name, names_a_key
from ...model.trees import Path, at, leaves, rebuilt
from ...model.values import as_plain
from .files import FIELD_DEFINITION, mask_named, mask_value
from .text import CODE

_FIELD_VALUES = ("default", "example")
_SET_VALUE = re.compile(r"(?:(?:input_text|text|input_number)\.)?set_value", re.IGNORECASE)
_KEY_IN_TEXT = re.compile(
    r"(?:[0-9a-f]{2}[: ]?){15,}[0-9a-f]{2}|\d{1,3}(?:[\s,-]+\d{1,3}){15}\b", re.IGNORECASE
)


def mask_field(name: str, value: Any) -> Any:
    """Return the value of a field, masked if the name is a secret's."""
    return mask_secret(name, value) if is_secret_name(name) else value


def mask_secret(name: str, value: Any) -> Any:
    """Mask what a secret field holds literally. Tags, templates and field definitions stay."""
    if value is None or isinstance(value, (bool, Clean)):
        return value
    if isinstance(value, str):
        return mask_value(name, value)
    if isinstance(value, Mapping) and _is_definition(value):
        # A script's field named `code` is no secret, though its default is.
        return {
            **value,
            **{it: mask_secret(name, value[it]) for it in _FIELD_VALUES if it in value},
        }
    if isinstance(value, (dict, list)) and any(_is_source(it) for _, it in leaves(value)):
        return rebuilt(value, lambda _, it: mask_secret(name, it))
    return MASK


def _is_definition(value: Mapping[Any, Any]) -> bool:
    return bool(value) and value.keys() <= {*FIELD_DEFINITION, *_FIELD_VALUES}


def _is_source(value: Any) -> bool:
    return isinstance(value, str) and (value.startswith("!secret ") or bool(CODE.search(value)))


def mask_file_data(file: str, data: Any) -> Any:
    """Mask the data of a YAML file wherever its text is masked."""

    def masked(path: Path, leaf: Any) -> Any:
        is_typed = isinstance(leaf, (str, int, float))
        if is_typed and path[-1:] == ("initial",) and at(data, (*path[:-1], "mode")) == "password":
            return mask_secret("initial", leaf)
        return mask_named(file, leaf) if isinstance(leaf, str) else leaf

    return rebuilt(data, masked)


def mask_keys(data: Any) -> Any:
    """Mask network keys and Thread datasets by their names, and in text from 16 bytes on."""
    if isinstance(data, Mapping):
        return {
            name: MASK if it and names_a_key(name) else mask_keys(it) for name, it in data.items()
        }
    if isinstance(data, list):
        return [mask_keys(it) for it in data]
    return _KEY_IN_TEXT.sub(MASK, data) if isinstance(data, str) else data


def mask_options(options: Mapping[str, Any], secret: Container[str]) -> dict[str, Any]:
    """Mask the options that their owner says are secret, so that not even the journal has them."""
    return {name: MASK if it and name in secret else it for name, it in options.items()}


def restored_options(stored: Mapping[str, Any], sent: Mapping[str, Any]) -> dict[str, Any]:
    """Undo `mask_options`: a mask stands for what is stored under the same name."""
    return {name: stored.get(name) if it == MASK else it for name, it in sent.items()}


def mask_stored(report: Any, stored: Iterable[str]) -> Any:
    """Mask an entry's stored texts in its diagnostics. Not every integration knows its secrets."""
    texts = {it for it in stored if len(it) > 3}
    return rebuilt(as_plain(report), lambda _, it: MASK if it in texts else it)


def mask_typed_text(service: Any, data: Any) -> Any:
    """Mask the value of a call that sets a text or number helper, which may be a password."""
    is_typed = isinstance(service, str) and _SET_VALUE.fullmatch(service.strip())
    return (
        {**data, "value": MASK}
        if is_typed and isinstance(data, Mapping) and "value" in data
        else data
    )
