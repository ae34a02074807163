"""Integrations and helpers."""
