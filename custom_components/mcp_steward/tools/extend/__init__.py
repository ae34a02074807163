"""Tools that run what others wrote: code, and the tools of other integrations."""

from . import run_code

TOOLS = (run_code.TOOL,)
