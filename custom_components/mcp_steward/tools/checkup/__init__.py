"""The tool that looks for what is wrong."""

from ..base import Tool

TOOLS: tuple[Tool, ...] = ()
