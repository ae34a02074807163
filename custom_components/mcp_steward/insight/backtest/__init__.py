"""When an automation would have run."""

from .invented import invent
from .run import backtest, period
from .subject import draft, saved

__all__ = ["backtest", "draft", "invent", "period", "saved"]
