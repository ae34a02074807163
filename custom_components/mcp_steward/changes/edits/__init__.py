"""Changes to configuration: composed, checked, applied as one, and undone."""
