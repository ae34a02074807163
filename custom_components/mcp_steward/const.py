"""Names that are part of the public contract."""

DOMAIN = "mcp_steward"
NAME = "MCP Steward"
PANEL_PATH = "/mcp-steward"
MASK = "[redacted]"
HIDDEN = "[hidden]"
DATABASE_FILE = f"{DOMAIN}.db"
DATABASE_COMPANIONS = ("-wal", "-shm")
