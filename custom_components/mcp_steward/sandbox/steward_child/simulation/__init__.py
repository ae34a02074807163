"""A simulated copy of the home, on a virtual clock. Its service calls reach only stand-ins."""

from . import clock

# Home Assistant's helpers keep the time functions that they find when they are imported.
clock.install()
