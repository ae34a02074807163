"""Finding YAML that Home Assistant has deprecated or removed, and bringing it up to date."""
