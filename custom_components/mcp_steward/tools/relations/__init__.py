"""Tools for what refers to what."""

from . import find_references, refactor

TOOLS = (find_references.TOOL, refactor.TOOL)
