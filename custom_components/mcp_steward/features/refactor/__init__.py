"""Changing an id everywhere that it is used."""
