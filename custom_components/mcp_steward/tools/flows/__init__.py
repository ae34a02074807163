"""The tool for Home Assistant's flows."""

from ..base import Tool
from . import run_flow

TOOLS: tuple[Tool, ...] = (run_flow.TOOL,)
