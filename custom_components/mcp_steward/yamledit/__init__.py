"""Edit YAML text so that only the bytes of the edit change."""

from .document import Document
from .patch import Patch
from .values import Path, Tagged, YamlEditError, same
from .writer import dump

__all__ = ["Document", "Patch", "Path", "Tagged", "YamlEditError", "dump", "same"]
