"""The files that a draft becomes. Everything here blocks, and nothing asks a server."""
