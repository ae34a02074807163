"""Files in the configuration folder."""

from ..base import Kind

KINDS: tuple[type[Kind], ...] = ()
