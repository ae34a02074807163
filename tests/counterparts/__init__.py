"""Tests against the real programs that the integration meets. `scripts/test-counterparts` runs them."""
