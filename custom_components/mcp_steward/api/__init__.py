"""The ways in: webhook, LAN port, LLM API and admin commands."""
