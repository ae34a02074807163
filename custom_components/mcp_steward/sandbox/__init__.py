"""Evaluates a caller's templates, conditions and backtests in a child process, on what that caller may see."""

from .backtests import Report
from .tables import CallerScope
from .templates import Rendered, Sandbox

__all__ = ["CallerScope", "Rendered", "Report", "Sandbox"]
