"""Integrations and helpers."""

from ..base import Kind
from .entry_options import EntryOptions
from .helper import Helper
from .integration import Integration

KINDS: tuple[type[Kind], ...] = (Helper, Integration, EntryOptions)
