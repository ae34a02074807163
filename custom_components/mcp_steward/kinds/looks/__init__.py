"""Dashboards, their resources, and themes."""

from ..base import Kind

KINDS: tuple[type[Kind], ...] = ()
