"""The tool that replays history through an automation."""

from ..base import Tool

TOOLS: tuple[Tool, ...] = ()
