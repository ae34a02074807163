"""What an assistant can do: each tool beside its logic."""
