"""Putting changes into words that the owner can decide from."""
