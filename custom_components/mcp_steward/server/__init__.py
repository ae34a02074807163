"""The server thread, the MCP SDK glue and the pipeline that every call passes."""
