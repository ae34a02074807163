"""Integrations and helpers."""

from ..base import Kind

KINDS: tuple[type[Kind], ...] = ()
