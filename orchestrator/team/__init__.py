"""The three agents: kalkulation, texter and pruefer. Private."""
