"""MCP Steward: an MCP server inside Home Assistant."""
