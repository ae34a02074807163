"""Tools for what refers to what."""

from ..base import Tool

TOOLS: tuple[Tool, ...] = ()
