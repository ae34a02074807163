"""Importing kinds, tools and audit checks one by one, so that one which fails leaves the rest."""

from importlib import import_module
import logging
from typing import Any

_LOGGER = logging.getLogger(__name__)

FAILED_PARTS: dict[str, str] = {}
"""Why each part could not be imported, by the name that its users know."""


def load_part(name: str, package: str | None, path: str) -> Any:
    """Return what `module.Name` stands for in a package, or None if it cannot be imported."""
    module, _, attribute = path.rpartition(".")
    try:
        return getattr(import_module(f"{package}.{module}"), attribute)
    except Exception as err:
        _LOGGER.exception("%s could not be imported, and is switched off", name)
        FAILED_PARTS[name] = f"{type(err).__name__}: {err}"
        return None
