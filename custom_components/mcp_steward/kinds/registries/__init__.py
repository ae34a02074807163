"""What is in Home Assistant's registries, and the people and places of a home."""
