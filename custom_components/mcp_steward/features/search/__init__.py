"""Searching the home by words and filters."""
