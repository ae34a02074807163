"""Small helpers on Home Assistant's public interfaces, shared by every layer."""
