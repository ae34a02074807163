"""The tool that replays history through an automation."""

from . import backtest

TOOLS = (backtest.TOOL,)
