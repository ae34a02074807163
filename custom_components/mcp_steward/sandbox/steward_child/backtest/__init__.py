"""Replays states through an automation's triggers, conditions and actions. No service is called."""

from . import clock

# Home Assistant's helpers keep the time functions that they find when they are imported.
clock.install()
