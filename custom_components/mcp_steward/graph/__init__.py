"""What refers to what, and what a call can reach."""
