"""Integrations that only the simulated house loads."""
