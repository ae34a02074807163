"""Calendars, lists, preferences and what an assistant keeps for later."""

from ..base import Kind

KINDS: tuple[type[Kind], ...] = ()
