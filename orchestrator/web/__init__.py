"""The clerk's pages. Private."""
