"""The analyses of `ha_analyze`, which read the recorded past."""
