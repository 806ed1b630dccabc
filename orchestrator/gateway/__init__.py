"""The guards in front of anyone's MCP server. It speaks English, and all of it is private."""
