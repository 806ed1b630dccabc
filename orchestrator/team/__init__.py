"""The three agents, and the code that reads an Anfrage and writes an Entwurf. Private."""
