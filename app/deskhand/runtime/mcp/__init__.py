"""Tools of MCP servers. The SDK is imported only when a server is first used."""
