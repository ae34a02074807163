"""What the recorder keeps."""

from ..base import Kind
from .statistic import Statistic

KINDS: tuple[type[Kind], ...] = (Statistic,)
