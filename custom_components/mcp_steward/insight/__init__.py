"""Answers that take work: search, the overview, descriptions."""
