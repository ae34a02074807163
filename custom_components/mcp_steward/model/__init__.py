"""Records and protocols that every layer shares."""
