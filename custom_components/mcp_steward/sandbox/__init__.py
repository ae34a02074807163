"""Evaluates a caller's templates, conditions and simulations in a child process, on what that caller may see."""

from .simulations import Report
from .tables import CallerScope
from .templates import Rendered, Sandbox

__all__ = ["CallerScope", "Rendered", "Report", "Sandbox"]
