"""The YAML files that Home Assistant loads, and where each object lives in them.

Everything here blocks on the disk, so none of it may run on Home Assistant's loop.
"""

from .draft import Draft, FileChange
from .objects import Located, Problem, id_of, names_for, unnumbered
from .store import Sources

__all__ = [
    "Draft",
    "FileChange",
    "Located",
    "Problem",
    "Sources",
    "id_of",
    "names_for",
    "unnumbered",
]
