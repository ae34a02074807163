"""Showing what an automation would do, without touching the home."""
