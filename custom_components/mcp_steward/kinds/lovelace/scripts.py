"""Spotting JavaScript in a dashboard, whichever kind edits it."""

import re
from typing import Any

from ...model.values import strings

# The ways in which custom cards and links take it.
_SCRIPT = re.compile(
    r"""\[\[\[|\$\{|(?:^|[("'=])\s*javascript:|<(?:script|iframe)\b""", re.IGNORECASE
)


def adds_script(before: Any, after: Any) -> bool:
    """Tell whether a text that looks like JavaScript is new."""
    found = set(filter(_SCRIPT.search, set(strings(after))))
    return bool(found and found - set(strings(before)))
