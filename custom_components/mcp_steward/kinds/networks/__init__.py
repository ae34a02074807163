"""Zigbee, Z-Wave, Matter, Thread and KNX, as tables over their integrations' own commands."""
