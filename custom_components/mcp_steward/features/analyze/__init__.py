"""Analyses of the recorded past, one a file."""
