"""Evaluates a caller's templates and conditions in a child process, on what that caller may see."""

from .lens import Lens
from .sandbox import Rendered, Sandbox

__all__ = ["Lens", "Rendered", "Sandbox"]
