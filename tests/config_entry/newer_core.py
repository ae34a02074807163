"""Let the plugin run on our Home Assistant, which is newer than the one that it was cut from.

pytest loads this first. Home Assistant aliases some libraries when imported, which must precede the
plugin's use of them.
"""

from homeassistant.components import logger
from homeassistant.components.logger import helpers

logger._clear_logger_overwrites = helpers._clear_logger_overwrites
