"""Dashboards, their resources, and themes."""
