"""Evaluates a caller's templates, conditions and backtests in a child process, on what that caller may see."""

from .lens import Lens
from .replays import Report
from .sandbox import Rendered, Sandbox

__all__ = ["Lens", "Rendered", "Report", "Sandbox"]
