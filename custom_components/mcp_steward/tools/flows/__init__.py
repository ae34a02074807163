"""The tool for Home Assistant's flows."""

from ..base import Tool

TOOLS: tuple[Tool, ...] = ()
