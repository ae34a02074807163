"""What refers to what, and changing an id everywhere."""
