"""The two graphs, and typed file access over the MCP client."""
