"""Whether this Home Assistant is new enough.

An older one lacks modules that we import, and may run on a Python that cannot parse our code. So
this file, `__init__.py`, `config_flow.py` and the platforms that Home Assistant imports unasked
keep to older syntax, and import the rest only if `IS_SUPPORTED`.
"""

from homeassistant.const import MAJOR_VERSION, MINOR_VERSION, __version__

_OLDEST = (2026, 12)

IS_SUPPORTED = (MAJOR_VERSION, MINOR_VERSION) >= _OLDEST
VERSIONS = {"needed": ".".join(map(str, _OLDEST)), "running": __version__}
"""The placeholders of the message `too_old`."""
