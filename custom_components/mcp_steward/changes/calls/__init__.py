"""Service calls: choosing their targets, checking their values, and reading back the result."""
