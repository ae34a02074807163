"""Real MCP clients, set up with the text that the panel gives."""
