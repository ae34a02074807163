"""Commands for an OAuth sign-in."""
