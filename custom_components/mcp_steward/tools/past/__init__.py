"""Tools that look at what has happened."""

from ..base import Tool

TOOLS: tuple[Tool, ...] = ()
