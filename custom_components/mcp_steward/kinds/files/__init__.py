"""Files in the configuration folder."""
