"""Times MCP Steward beside Home Assistant's own MCP server. Run it with `scripts/benchmark`."""
