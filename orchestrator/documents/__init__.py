"""The letters and files that a draft becomes. Nothing here asks a server. Private."""
