"""Helpers in YAML whose state is derived: template entities, groups, meters and the like."""
