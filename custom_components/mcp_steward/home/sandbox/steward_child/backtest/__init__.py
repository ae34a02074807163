"""Replays states through an automation's triggers and conditions. No service exists here."""

from . import clock

# Home Assistant's helpers keep the time functions that they find when they are imported.
clock.install()
