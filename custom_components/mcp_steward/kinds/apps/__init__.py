"""Apps, which a Supervisor runs beside Home Assistant."""
