"""Recording what people change in Home Assistant's own editors and in the files."""
