"""Turns an outcome into JSON, with the warnings that it gave rise to."""

from collections.abc import Mapping
import logging
from typing import override

from homeassistant.core import State

_WARNINGS = 25


class Warnings(logging.Handler):
    """Collects what Home Assistant would have logged."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.logged: dict[str, None] = {}

    @override
    def emit(self, record: logging.LogRecord) -> None:
        if record.name.startswith("homeassistant.helpers.template"):
            # The rest repeats the template, which the caller has.
            self._add(record.getMessage().partition(" when rendering '")[0])

    def finish(self, read: Mapping[str, State | None]) -> list[str]:
        """Return the warnings, with those about the states that were read."""
        for entity_id, state in read.items():
            if state is None:
                self._add(f"{entity_id} does not exist")
            elif any(isinstance(state.attributes.get(k), str) for k in ("latitude", "longitude")):
                self._add(f"{entity_id} has a masked position, so it counts as having none")
        return list(self.logged)

    def _add(self, warning: str) -> None:
        if len(self.logged) < _WARNINGS:
            self.logged[warning[:300]] = None
