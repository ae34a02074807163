"""What a template can give and what it can read, worked out on Jinja's syntax tree.

Nothing is rendered or compiled, so a caller's template cannot hold up Home Assistant here.
"""

from .context import Assumption, Context, Macros, Reading
from .interpreter import read_template
from .names import names_in
from .syntax import is_heavy

__all__ = ["Assumption", "Context", "Macros", "Reading", "is_heavy", "names_in", "read_template"]
