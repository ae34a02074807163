"""The running system: its health, backups, updates, repairs and events."""
