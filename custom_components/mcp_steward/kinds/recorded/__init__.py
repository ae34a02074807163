"""What the recorder keeps."""

from ..base import Kind

KINDS: tuple[type[Kind], ...] = ()
