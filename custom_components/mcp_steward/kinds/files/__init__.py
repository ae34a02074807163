"""Files in the configuration folder."""

from ..base import Kind
from .commit import GitCommit
from .file import File

KINDS: tuple[type[Kind], ...] = (File, GitCommit)
