"""Noticing that a template has read a masked value, so that no number is made from the mask."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
import re
from typing import Any, override

from homeassistant.core import State
from homeassistant.util.read_only_dict import ReadOnlyDict

_STATE_SLOT: Any = State.__dict__["state"]
_DIGIT = re.compile(r"\d")


@dataclass
class MaskedReads:
    """What one request has done with masked values."""

    mask: str | None = None
    read: dict[tuple[str, str], None] = field(default_factory=dict)
    """The entities, each with the attribute, or with "" for its state."""
    is_measured: bool = False
    """Whether one was converted to a number, or had its length taken."""

    def begin(self, mask: str) -> None:
        """Start a request."""
        self.mask, self.is_measured = mask, False
        self.read.clear()

    def warnings(self) -> list[str]:
        """Say what was read."""
        names = [f"{part} of {entity_id}" if part else entity_id for entity_id, part in self.read]
        return [f"{it} is kept secret, and was read as {self.mask}" for it in names[:5]]

    def without_numbers(self, result: Any, request: str, looked_up: Collection[str]) -> Any:
        """Mask the numbers in a result that may depend on a mask.

        Counting the entities that are on or unavailable reads masked states among many others,
        and still gives the right answer. Such a read counts only if the mask was measured.
        """
        read = {entity_id for entity_id, _ in self.read}
        is_meant = any(it in request for it in read) or (looked_up and read.issuperset(looked_up))
        return self._masked(result) if is_meant or self.is_measured else result

    def _masked(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: self._masked(it) for key, it in value.items()}
        if isinstance(value, list):
            return [self._masked(it) for it in value]
        is_quoted = isinstance(value, str) and str(self.mask) in value and not self.is_measured
        return self.mask if _DIGIT.search(str(value)) and not is_quoted else value


READS = MaskedReads()


class _MaskedText(str):
    __slots__ = ()

    def __float__(self) -> float:
        # Jinja's `int` also ends up here, when the text is no whole number.
        READS.is_measured = True
        return float(str(self))

    @override
    def __len__(self) -> int:
        READS.is_measured = True
        return super().__len__()

    def __bool__(self) -> bool:
        return True


def _noted(entity_id: str, part: str, value: Any) -> Any:
    READS.read[entity_id, part] = None
    return _MaskedText(value) if isinstance(value, str) else value


class _MaskedState(State):
    __slots__ = ()

    @property
    def state(self) -> Any:  # type: ignore[override]
        return _noted(self.entity_id, "", _STATE_SLOT.__get__(self))


class _Attributes(ReadOnlyDict[str, Any]):  # type: ignore[misc]
    entity_id: str
    masked: set[str]

    def __getitem__(self, name: Any) -> Any:
        value = super().__getitem__(name)
        return _noted(self.entity_id, name, value) if name in self.masked else value

    def get(self, name: Any, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401


def watched(state: State) -> State:
    """Have a state tell when one of its masked values is read."""
    if READS.mask is None:
        return state
    if masked := {name for name, it in state.attributes.items() if READS.mask in str(it)}:
        state.attributes = attributes = _Attributes(state.attributes)
        attributes.entity_id, attributes.masked = state.entity_id, masked
    if READS.mask in state.state:
        state.__class__ = _MaskedState
    return state
