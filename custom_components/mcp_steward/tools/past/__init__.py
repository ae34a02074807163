"""Tools that look at what has happened."""

from ..base import Tool
from . import analyze, explain, get_history, get_logbook, get_logs, get_traces, watch

TOOLS: tuple[Tool, ...] = tuple(
    it.TOOL for it in (get_history, get_logbook, get_logs, get_traces, explain, analyze, watch)
)
