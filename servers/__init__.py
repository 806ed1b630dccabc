"""The three MCP servers. Their tools are public; of the modules, only `servers.common` is."""
