"""One caller's view of the home."""

from collections.abc import Hashable
from typing import Any, Protocol

from homeassistant.core import State


class Lens(Protocol):
    """Decides what reaches the child. What never gets there, no template can reveal."""

    @property
    def key(self) -> Hashable:
        """Equal for equal views; changes with the visible set or the secrets."""

    def sees(self, entity_id: str) -> bool:
        """Tell whether the entity exists for this caller."""

    def sees_device(self, device_id: str) -> bool:
        """Tell whether the device exists for this caller."""

    def scrub(self, value: Any) -> Any:
        """Return the value with secrets masked and hidden entity ids dropped, at any depth."""

    def scrub_state(self, state: State, *, past: bool = False) -> tuple[str, dict[str, Any]]:
        """Return the state and attributes to show for a visible entity, now or in its past."""
