"""Indexes of the home's registries and configs, kept current on the server thread."""
