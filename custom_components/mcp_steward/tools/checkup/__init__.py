"""The tool that looks for what is wrong."""

from ..base import Tool
from . import audit

TOOLS: tuple[Tool, ...] = (audit.TOOL,)
